// not_learning: the training loss plateaus at its initial value, typically the cross-entropy of a uniform prediction.
#include "core/base/translation.h"
#include "core/compare/align/alignment.h"
#include "core/compare/align/metricmatching.h"
#include "core/compare/align/seedtable.h"
#include "core/compare/config/techniques.h"
#include "core/diagnose/curves/thresholds.h"
#include "core/diagnose/rulehelpers.h"
#include "core/run/importkeys.h"
#include "core/settings/settings.h"

#include <algorithm>

#include <cmath>

namespace rundiff::rules {
namespace {

struct CurveSummary {
    double initialMean = 0;
    /// The means of the third and the last quarter of the points.
    double thirdQuarterMean = 0;
    double finalMean = 0;
    /// The standard errors of a quarter's mean and of `initialMean`.
    double quarterStandardError = 0;
    double initialStandardError = 0;
    std::int64_t lastStep = 0;

    double computeDecrease() const { return initialMean - finalMean; }
    double computeTolerance() const { return threshold::flatLossFraction * std::abs(finalMean); }
    bool hasFlatTail() const
    {
        return std::abs(thirdQuarterMean - finalMean) <=
                   computeTolerance() / 2 + threshold::standardErrorFactor * quarterStandardError &&
               quarterStandardError < threshold::maxFinalErrorFactor * computeTolerance();
    }
    bool isFlatThroughout() const
    {
        return hasFlatTail() &&
               std::abs(computeDecrease()) <=
                   computeTolerance() + threshold::standardErrorFactor * initialStandardError &&
               initialStandardError < threshold::maxInitialErrorFactor * computeTolerance();
    }
};

/// Summarizes the points up to `lastStep`.
std::optional<CurveSummary> summarizeCurve(const Series& series, std::int64_t lastStep)
{

    const std::size_t firstRow = findFirstMeasuredRow(series);
    const std::size_t endRow = std::ranges::upper_bound(series.points.steps, lastStep) - series.points.steps.begin();
    if (endRow < firstRow + threshold::minLossPointCount || !std::isfinite(series.points.values[endRow - 1])) {
        return std::nullopt;
    }
    const auto values = std::span(series.points.values).first(endRow).subspan(firstRow);
    const std::size_t quarterSize = std::max<std::size_t>(1, values.size() / 4);

    const std::size_t initialWindowSize =
        std::clamp<std::size_t>(values.size() / threshold::earlyPartDivisor, 1, threshold::maxInitialWindowSize);
    std::vector<double> changes;
    for (std::size_t row = values.size() - std::min<std::size_t>(values.size() / 2, threshold::maxNoiseWindowSize);
         row < values.size(); ++row) {
        const double change = std::abs(values[row] - values[row - 1]);
        changes.push_back(std::isfinite(change) ? change : 0);
    }
    // The median absolute difference of two normal samples is about their standard deviation.
    const double deviation = computeMedian(changes);
    return CurveSummary{.initialMean = computeFiniteMean(values.first(initialWindowSize)),
                        .thirdQuarterMean = computeFiniteMean(values.last(2 * quarterSize).first(quarterSize)),
                        .finalMean = computeFiniteMean(values.last(quarterSize)),
                        .quarterStandardError = deviation / std::sqrt(quarterSize),
                        .initialStandardError = deviation / std::sqrt(initialWindowSize),
                        .lastStep = series.points.steps[endRow - 1]};
}

/// The class count for which a uniform prediction has the final loss, if there is a plausible one.
std::optional<double> inferClassCount(const CurveSummary& summary)
{
    const double perplexity = std::exp(summary.finalMean);
    const double unit =
        perplexity <= threshold::maxArbitraryClassCount ? 1 : std::pow(10, std::round(std::log10(perplexity)));
    const double classCount = std::round(perplexity / unit) * unit;
    const bool isMatch =
        classCount >= 2 && std::abs(summary.finalMean - std::log(classCount)) <= threshold::chanceLevelTolerance;
    return isMatch ? std::optional(classCount) : std::nullopt;
}

bool isAtChanceLevel(const CurveSummary& summary)
{
    return summary.hasFlatTail() && inferClassCount(summary) &&
           std::abs(summary.computeDecrease()) <= threshold::maxChangeAtChanceLevel * summary.finalMean +
                                                      threshold::standardErrorFactor * summary.initialStandardError &&
           summary.initialStandardError < threshold::maxInitialErrorFactor * summary.computeTolerance();
}

/// Adversarial and reinforcement learning losses can stay flat during learning, and so can one loss among several.
bool hasOtherLearningSignal(const Run& run, std::int64_t lastStep)
{
    return isReinforcementLearning(run) || std::ranges::any_of(run.series, [&](const Series& series) {
               if (isAdversarialMetric(series.name)) {
                   return true;
               }
               const MetricRole role = classifyMetric(series.name);
               const auto summary = role <= MetricRole::Quality ? summarizeCurve(series, lastStep) : std::nullopt;
               if (!summary) {
                   return false;
               }
               // A quality metric may improve in either direction.
               const double improvement =
                   role == MetricRole::Loss ? summary->computeDecrease() : std::abs(summary->computeDecrease());
               return improvement >
                      (role == MetricRole::Loss ? threshold::minLossImprovement : threshold::minQualityImprovement) *
                              std::max(std::abs(summary->initialMean), std::abs(summary->finalMean)) +
                          threshold::standardErrorFactor * summary->initialStandardError;
           });
}

std::optional<Cause> makeNotLearningCause(const Run& run, const Series& loss, const CurveSummary& summary)
{
    // Only a cross-entropy in nats equals the logarithm of the class count.
    const bool isAtChance = isAtChanceLevel(summary) &&
                            !containsTokens(loss.name, {"mse", "rmse", "mae", "perplexity", "ppl", "bpc", "bpb"});
    if ((!isAtChance && !summary.isFlatThroughout()) || hasOtherLearningSignal(run, summary.lastStep)) {
        return std::nullopt;
    }
    const std::string& name = run.info.name;
    Cause cause{.id = cause_id::notLearning,
                .summary = translate("Causes", "Suspected: %1 is not learning. Its loss stays at %2.")
                               .arg(name, formatSignificant(summary.finalMean, 3)),
                .evidence = {translate("Causes", "%1 starts at %2 and plateaus at %3 through step %4.")
                                 .arg(loss.name, formatSignificant(summary.initialMean, 4),
                                      formatSignificant(summary.finalMean, 4), summary.lastStep)},
                .nextAction =
                    translate("Causes",
                              "Check for a detached or overwritten tensor, frozen parameters, dead ReLUs or a "
                              "learning rate of 0. Trace the run with rundiff record to find the module.")
                        .str(),
                .location = DivergencePoint{summary.lastStep, loss.name}};
    if (isAtChance) {
        const double classCount = *inferClassCount(summary);
        cause.summary =
            translate("Causes",
                      "Suspected: %1 is not learning. Its loss stays at ln %2, the chance level for %2 classes.")
                .arg(name, classCount);
        cause.evidence.push_back(translate("Causes", "A uniform prediction has cross-entropy ln %1 = %2.")
                                     .arg(classCount, formatSignificant(std::log(classCount), 4)));
    }
    return cause;
}

} // namespace

std::optional<Cause> detectNotLearningFlatLoss(const Run& run)
{
    const Series* loss = findTrainingLoss(run);
    const auto summary = loss ? summarizeCurve(*loss, loss->points.steps.back()) : std::nullopt;
    if (!summary) {
        return std::nullopt;
    }

    const std::vector<std::int64_t>& steps = loss->points.steps;
    const bool isLoggedByEpoch =
        getSettingOrNull(run.info.settings, loggedByEpochKey) == Value(true) ||
        std::ranges::any_of(run.series, [](const Series& series) {
            return isEpochAxis(series.name, series.points.steps) && classifyMetric(series.name) <= MetricRole::Other;
        });
    // A resumed run may have converged before its log starts.
    const bool isFromScratch =
        steps[findFirstMeasuredRow(*loss)] <= threshold::maxStartDelayIntervals * (steps[1] - steps[0]);
    return (isLoggedByEpoch || summary->lastStep >= threshold::minLastStepForPlateau) &&
                   (isFromScratch || isAtChanceLevel(*summary))
               ? makeNotLearningCause(run, *loss, *summary)
               : std::nullopt;
}

std::optional<Cause> detectNotLearning(const RuleInput& input)
{
    const PerSide<const Series*> losses{findTrainingLoss(input.a), findTrainingLoss(input.b)};
    if (!losses.a || !losses.b || input.comparison.lateStartStep) {
        return std::nullopt;
    }
    const std::int64_t lastStep = std::min(losses.a->points.steps.back(), losses.b->points.steps.back());
    for (const Side side : sidesByPriority) {
        // Use all steps of this run: a slow seed may start to learn after the other run ends.
        const Series& loss = *selectSide(losses, side);
        const auto summary = summarizeCurve(loss, loss.points.steps.back());
        const auto referenceSummary = summarizeCurve(*selectSide(losses, getOtherSide(side)), lastStep);
        if (summary && referenceSummary &&
            referenceSummary->computeDecrease() >
                threshold::minReferenceDecrease * std::abs(referenceSummary->initialMean) +
                    threshold::standardErrorFactor * referenceSummary->initialStandardError &&
            referenceSummary->finalMean < summary->finalMean) {
            if (auto cause = makeNotLearningCause(selectSide(input, side), loss, *summary)) {
                cause->evidence.push_back(translate("Causes", "In %1 the loss decreases to %2.")
                                              .arg(selectSide(input, getOtherSide(side)).info.name,
                                                   formatSignificant(referenceSummary->finalMean, 4)));
                return cause;
            }
        }
    }
    return std::nullopt;
}

} // namespace rundiff::rules
