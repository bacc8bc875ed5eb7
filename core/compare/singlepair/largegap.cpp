#include "core/compare/singlepair/largegap.h"

#include "core/compare/align/metricmatching.h"
#include "core/compare/singlepair/pairthresholds.h"

#include <algorithm>
#include <cmath>

namespace rundiff {
namespace {

using namespace pairthresholds;

/// The onset that each test found in one metric, in decreasing order of precision.
struct PairTestResults {
    std::optional<Onset> jump;
    std::optional<Onset> generalizationJump;
    std::optional<Onset> slowdown;
    std::optional<NoiseChange> noiseChange;
    std::optional<Onset> persistentGap;
    std::optional<Onset> generalizationDifference;
    bool isRunningMean = false;

    bool hasLevelDifference() const
    {
        return jump || generalizationJump || slowdown || persistentGap || generalizationDifference;
    }

    /// The most precise onset, unless another test shows that the gap began before it.
    std::optional<Onset> selectOnset() const
    {
        const std::optional<Onset> noiseOnset = noiseChange ? std::optional(noiseChange->onset) : std::nullopt;
        std::optional<Onset> selectedOnset;
        for (const std::optional<Onset>& onset :
             {jump, generalizationJump, slowdown, noiseOnset, persistentGap, generalizationDifference}) {
            if (onset && (!selectedOnset || onset->interval.latest < selectedOnset->interval.earliest)) {
                selectedOnset = onset;
            }
        }
        return selectedOnset;
    }
};

double computeNegligibleLoss(const SeedTable& table)
{
    return negligibleLossFraction * std::exp(std::min(table.rows[0].front(), table.rows[1].front()));
}

/// Adds `offset` to the losses of a logarithmic table.
SeedTable addOffset(SeedTable table, double offset)
{
    for (std::vector<double>& row : table.rows) {
        std::ranges::for_each(row, [&](double& value) { value = std::log(std::exp(value) + offset); });
    }
    return table;
}

std::optional<Onset> findGapInShortCurves(const SeedTable& table, const ThresholdScale& scale)
{
    const auto [lowA, highA] = std::ranges::minmax(table.rows[0]);
    const auto [lowB, highB] = std::ranges::minmax(table.rows[1]);
    const bool differs = table.isLogarithmic && table.getBinCount() > 1 &&
                         std::max(lowA - highB, lowB - highA) > scale.factor * std::log(minRatioOfShortCurves);
    const std::int64_t firstStep = table.firstSteps.front();
    return differs ? std::optional(Onset{firstStep, {std::min<std::int64_t>(0, firstStep), firstStep}}) : std::nullopt;
}

PairTestResults testMetric(const PairMetric& metric)
{
    const auto& [name, role, table, scale] = metric;
    if (table.getBinCount() < minBinCount) {
        return {.persistentGap = findGapInShortCurves(table, scale)};
    }
    const std::vector<double> finalMeans = table.computeFinalMeans();
    const bool isHigherBetter =
        role == MetricRole::Quality && finalMeans[0] + finalMeans[1] > table.rows[0][0] + table.rows[1][0];
    const CurvePair pair(table.isLogarithmic ? addOffset(table, computeNegligibleLoss(table)) : table, isHigherBetter);
    PairTestResults results{.jump = findJump(pair, scale),
                            .persistentGap = findPersistentGap(pair, isValidationMetric(name), scale),
                            .isRunningMean = pair.randomWalk.has_value()};
    // These tests do not measure a gap in the level, so they cannot apply a floor to it.
    if (scale.minRelativeGap == 0 && table.isLogarithmic) {
        results.slowdown = findSlowdown(pair, scale);
        results.noiseChange = table.noiseResolution ? findNoiseChange(pair, scale) : std::nullopt;
    }
    return results;
}

/// The absolute change of the gap between the runs, from the bins before `step` to those from it on.
double computeGapChange(const SeedTable& table, std::int64_t step)
{
    const auto computeGap = [&](std::size_t begin, std::size_t end) {
        const std::vector<double> means = table.computeMeans(begin, end);
        return begin < end ? means[1] - means[0] : 0;
    };
    const std::size_t bin = table.findBin(step);
    return std::abs(computeGap(bin, table.getBinCount()) - computeGap(bin / 2, bin));
}

/// A seed's convergence speed and final level affect both losses equally, and cancel in their ratio. An onset is
/// attributed to the loss whose gap changes more.
void testGeneralizationGap(const PairMetric& validation, const PairMetric& training, PairTestResults& validationResults,
                           PairTestResults& trainingResults)
{
    const double offset = computeNegligibleLoss(validation.table);
    const CurvePair pair(
        computeGeneralizationGap(addOffset(validation.table, offset), addOffset(training.table, offset)), false);
    const auto recordOnset = [&](const std::optional<Onset>& onset, std::optional<Onset> PairTestResults::* member) {
        if (onset) {
            const bool isInTraining =
                computeGapChange(training.table, onset->step) > computeGapChange(validation.table, onset->step);
            (isInTraining ? trainingResults : validationResults).*member = onset;
        }
    };
    // A running mean lags behind an abrupt change in the validation loss, which would look like a jump in their ratio.
    if (!trainingResults.isRunningMean) {
        recordOnset(findGeneralizationJump(pair, validation.scale), &PairTestResults::generalizationJump);
    }
    recordOnset(findGeneralizationDifference(pair, validation.scale), &PairTestResults::generalizationDifference);
}

} // namespace

std::vector<std::optional<MetricVerdict>> findLargeGaps(std::span<const PairMetric> metrics)
{
    std::vector<PairTestResults> results(metrics.size());
    std::ranges::transform(metrics, results.begin(), testMetric);
    const auto isTestableLoss = [](const PairMetric& metric) {
        return metric.table.isLogarithmic && metric.table.getBinCount() >= minBinCount;
    };
    std::vector<std::string> names;
    std::ranges::transform(metrics, std::back_inserter(names), &PairMetric::name);
    const auto counterparts = findTrainingCounterparts(names);
    for (std::size_t index = 0; index < metrics.size(); ++index) {
        const PairMetric& validation = metrics[index];
        if (!isTestableLoss(validation) || !isValidationMetric(validation.name)) {
            continue;
        }
        const auto training = std::ranges::find_if(counterparts[index], [&](std::size_t otherIndex) {
            return isTestableLoss(metrics[otherIndex]) && validation.table.hasSameAxis(metrics[otherIndex].table);
        });
        if (training != counterparts[index].end()) {
            testGeneralizationGap(validation, metrics[*training], results[index], results[*training]);
        }
    }
    std::vector<std::optional<MetricVerdict>> verdicts(metrics.size());
    for (std::size_t index = 0; index < metrics.size(); ++index) {
        if (const std::optional<Onset> onset = results[index].selectOnset()) {
            verdicts[index] = makeDivergedVerdict(*onset, metrics[index].table, metrics[index].name);
            if (!results[index].hasLevelDifference()) {
                verdicts[index]->noiseRatio = results[index].noiseChange->ratio;
            }
        }
    }
    return verdicts;
}

} // namespace rundiff
