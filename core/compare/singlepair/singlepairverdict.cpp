#include "core/compare/singlepair/singlepairverdict.h"

#include "core/compare/config/techniques.h"
#include "core/compare/singlepair/largegap.h"
#include "core/compare/singlepair/pairthresholds.h"
#include "core/compare/values/jumpdetector.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace rundiff {
namespace {

ThresholdScale computeThresholdScale(MetricRole role, std::size_t metricCount, bool isStrict, bool rankCountDiffers)
{
    namespace scaling = pairthresholds::scaling;
    const double countRatio = std::max(1.0, static_cast<double>(metricCount) / scaling::baseMetricCount);
    ThresholdScale scale{.factor = (isStrict ? scaling::strictFactor : 1) *
                                   (1 + std::log(countRatio) / scaling::metricCountDivisor)};
    if (isStrict || rankCountDiffers) {
        scale.minRelativeGap = role == MetricRole::Loss ? scaling::minStrictLossGap : scaling::minStrictQualityGap;
    }
    return scale;
}

/// The undecided losses and quality metrics.
std::vector<std::size_t> listTestedMetrics(const std::vector<AlignedSeries>& curves, const MethodVerdict& values)
{
    std::vector<std::size_t> indices;
    for (std::size_t index = 0; index < curves.size(); ++index) {
        if (curves[index].role <= MetricRole::Quality && values.metrics[index].verdict == Verdict::Undecided) {
            indices.push_back(index);
        }
    }
    return indices;
}

/// One entry for each of `curves`, which is set if the metric has diverged.
std::vector<std::optional<MetricVerdict>> findDivergedMetrics(const Run& a, const Run& b,
                                                              const std::vector<AlignedSeries>& curves,
                                                              const ComparisonHints& hints, const MethodVerdict& values)
{
    const std::vector<std::size_t> testedIndices = listTestedMetrics(curves, values);
    const bool isStrict = hints.rngStreamDiffers || values.basis != Basis::SinglePair;
    const bool isAgent = isReinforcementLearning(a);
    const bool isGan = std::ranges::count_if(a.series, isAdversarialMetric, &Series::name) > 1;
    std::vector<std::optional<MetricVerdict>> divergences(curves.size());
    std::vector<PairMetric> pairMetrics;
    std::vector<std::size_t> pairMetricIndices;
    for (const std::size_t index : testedIndices) {
        const AlignedSeries& curve = curves[index];
        auto table = tabulateSeries(std::array{a.findSeries(curve.name), b.findSeries(curve.nameInB)}, 1, curve.role);
        const bool isSeedVarianceBounded = !isAgent && !(isGan && isAdversarialMetric(curve.name));
        const auto blowUpRow = findLossBlowUp(curve);
        if (blowUpRow && (isSeedVarianceBounded || curve.relativeGaps.back() == AlignedSeries::maxRelativeGap)) {
            divergences[index] = {Verdict::Diverged, curve.getDivergencePoint(*blowUpRow)};
        } else if (table && isSeedVarianceBounded) {
            pairMetrics.push_back(
                {curve.name, curve.role, std::move(*table),
                 computeThresholdScale(curve.role, testedIndices.size(), isStrict, hints.rankCountDiffers)});
            pairMetricIndices.push_back(index);
        }
    }
    std::vector<std::optional<MetricVerdict>> largeGaps = findLargeGaps(pairMetrics);
    for (std::size_t index = 0; index < largeGaps.size(); ++index) {
        divergences[pairMetricIndices[index]] = std::move(largeGaps[index]);
    }
    return divergences;
}

/// The diverged deciding metric whose onset has the earliest upper bound, relative to its length.
std::size_t findDecisivePairMetric(const std::vector<AlignedSeries>& curves, const std::vector<MetricVerdict>& metrics)
{
    const auto getRelativeOnset = [&](const MetricVerdict& metric) {
        const AlignedSeries& curve = curves[&metric - metrics.data()];
        if (!curve.isDeciding || !metric.firstDivergence) {
            return HUGE_VAL;
        }
        const auto onsetStep = static_cast<double>(metric.onset ? metric.onset->latest : metric.firstDivergence->step);
        return onsetStep / (std::abs(static_cast<double>(curve.steps.back())) + 1);
    };
    return std::ranges::min_element(metrics, {}, getRelativeOnset) - metrics.begin();
}

/// Runs with a matching prefix show the exact step of each first gap, which replaces the estimated onset.
void moveOnsetsToFirstGaps(const std::vector<AlignedSeries>& curves, double tolerance, const DivergencePoint& firstGap,
                           std::vector<MetricVerdict>& metrics)
{
    for (std::size_t index = 0; index < curves.size(); ++index) {
        const AlignedSeries& curve = curves[index];
        MetricVerdict& metric = metrics[index];
        const auto row = curve.findFirstRowAbove(tolerance);
        if (row && (metric.onset || curve.name == firstGap.metric)) {
            metric = {.verdict = Verdict::Diverged,
                      .firstDivergence = curve.getDivergencePoint(*row),
                      .noiseRatio = metric.noiseRatio};
        }
    }
}

} // namespace

std::optional<MethodVerdict> computeSinglePairVerdict(const Run& a, const Run& b,
                                                      const std::vector<AlignedSeries>& curves,
                                                      const ComparisonHints& hints, const ValueVerdict& values)
{
    // In an unstable training, drift from rounding error can reach any size.
    if (values.result.verdict != Verdict::Undecided ||
        values.result.undecidedReason == UndecidedReason::DriftBeyondNoise) {
        return std::nullopt;
    }
    const auto divergences = findDivergedMetrics(a, b, curves, hints, values.result);
    if (std::ranges::none_of(divergences, [](const auto& divergence) { return divergence.has_value(); })) {
        return std::nullopt;
    }
    MethodVerdict result{.verdict = Verdict::Diverged, .basis = values.result.basis};
    for (std::size_t index = 0; index < curves.size(); ++index) {
        result.metrics.push_back(divergences[index].value_or(values.result.metrics[index]));
    }
    if (result.basis == Basis::SinglePair) {
        result.decisiveMetricIndex = findDecisivePairMetric(curves, result.metrics);
        result.firstDivergence = result.metrics[result.decisiveMetricIndex].firstDivergence;
    } else {
        moveOnsetsToFirstGaps(curves, hints.getTolerance(), *values.firstGap, result.metrics);
        result.firstDivergence = values.firstGap;
    }
    return result;
}

} // namespace rundiff
