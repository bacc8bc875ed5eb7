// learning_rate_differs: the logged learning rates diverge no later than the curves; or no rate is logged, the setting
// differs and the curves differ from the start.
#include "core/base/translation.h"
#include "core/compare/align/alignment.h"
#include "core/diagnose/curves/thresholds.h"
#include "core/diagnose/rulehelpers.h"

#include <algorithm>
#include <cmath>

namespace rundiff::rules {
namespace {

bool isLearningRateMetric(std::string_view name)
{
    return containsAlias(name, SettingKind::LearningRate) && classifyMetric(name) == MetricRole::Schedule &&
           !containsTokens(name, {"momentum", "decay"});
}

/// Ignores an offset of one step, which results from logging before instead of after scheduler.step().
std::optional<std::size_t> findFirstSignificantRateGap(const AlignedSeries& rates)
{
    const double peakRate = std::ranges::max(rates.a, {}, [](double rate) { return std::isfinite(rate) ? rate : 0; });
    const auto isSignificant = [&](std::size_t row) {
        return rates.relativeGaps[row] > threshold::minLearningRateError &&
               std::abs(rates.a[row] - rates.b[row]) > threshold::minFractionOfPeakRate * peakRate;
    };
    const auto isWithinAdjacentRates = [&](std::size_t row) {
        const auto [minRate, maxRate] =
            std::ranges::minmax(std::span(rates.a).first(std::min(rates.size(), row + 2)).subspan(row - (row > 0)));
        return rates.size() > 1 && minRate * (1 - threshold::adjacentRateTolerance) <= rates.b[row] &&
               rates.b[row] <= maxRate * (1 + threshold::adjacentRateTolerance);
    };
    for (std::size_t row = 0; row < rates.size(); ++row) {
        if (isSignificant(row) && !isWithinAdjacentRates(row) && (row > 0 || rates.size() == 1 || isSignificant(1))) {
            return row;
        }
    }
    return std::nullopt;
}

/// The row at which the rates diverge, if it is early enough to explain the divergence of the curves.
std::optional<std::size_t> findCausalRateGap(const AlignedSeries& rates, const Comparison& comparison)
{
    if (hasMatchingPrefix(comparison)) {
        // A rate affects the next step's loss, so a gap in the same row is causal only after unlogged steps.
        auto row = rates.findFirstRowAbove(threshold::learningRateTolerance);
        // If the losses keep matching, one run only logs its rate a step earlier.
        if (row && comparison.basis < Basis::Trace &&
            comparison.lastVerifiedStep > rates.steps[*row] + threshold::maxRateEffectDelay) {
            row = findFirstSignificantRateGap(rates);
        }
        const std::int64_t divergenceStep = getDivergencePoint(comparison).value_or(DivergencePoint()).step;
        const bool hasUnloggedSteps = row > 0U && rates.steps[*row] - rates.steps[*row - 1] > 1;
        return row && rates.steps[*row] < divergenceStep + (hasUnloggedSteps || comparison.basis >= Basis::Trace)
                   ? row
                   : std::nullopt;
    }
    const auto row = findFirstSignificantRateGap(rates);
    if (!row || comparison.stepMap) {
        return std::nullopt;
    }
    // A schedule driven by the validation loss eventually diverges between any two seeds.
    const std::optional<OnsetInterval> onset = getOnset(comparison);
    const bool isBeforeOnset = onset && rates.steps[*row] <= onset->latest;
    return *row <= rates.size() / threshold::earlyPartDivisor || isBeforeOnset ? row : std::nullopt;
}

} // namespace

std::optional<Cause> detectLearningRateDiffers(const RuleInput& input)
{
    const Comparison& comparison = input.comparison;
    const std::vector<Difference> settings =
        findSettingDifferences(comparison, {SettingKind::LearningRate, SettingKind::LearningRateSchedule});
    Cause cause{
        .id = cause_id::learningRateDiffers,
        .nextAction =
            translate("Causes", "Rerun %1 with the learning rate and schedule of %2.").arg(comparison.b, comparison.a),
        .rerun = suggestRevertRerun(input, settings)};
    const auto rateSeries = findSharedSeries(input, isLearningRateMetric);
    for (const auto& [a, b] : rateSeries) {
        AlignedSeries rates = alignSeries(*a, *b);
        rates = rates.size() > 0 ? std::move(rates) : alignByInterpolation(*a, *b);
        const auto row = rates.size() > 0 ? findCausalRateGap(rates, comparison) : std::nullopt;
        if (row && (!cause.location || rates.steps[*row] < cause.location->step)) {
            cause.location = rates.getDivergencePoint(*row);
        }
    }
    if (const auto& point = cause.location) {
        cause.summary = translate("Causes", "Suspected: the learning rate differs from step %1.").arg(point->step);
        cause.evidence = {translate("Causes", "%1 is %2 in %3 and %4 in %5 at step %6.")
                              .arg(point->metric, point->a, comparison.a, point->b, comparison.b, point->step)};
    } else if (rateSeries.empty() && differsFromStart(comparison) &&
               !findSettingDifferences(comparison, {SettingKind::LearningRate}).empty()) {
        cause.summary = translate("Causes", "Suspected: the runs are configured with different learning rates.").str();
        cause.evidence = {
            translate("Causes",
                      "The curves diverge early in training. The actual learning rate is not logged by both runs.")
                .str()};
        cause.location = getDivergencePoint(comparison);
    } else {
        return std::nullopt;
    }
    for (const Difference& setting : settings) {
        cause.evidence.push_back(describeSettingDifference(setting, comparison));
    }
    return cause;
}

} // namespace rundiff::rules
