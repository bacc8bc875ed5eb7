#include "core/compare/effect/effectsize.h"

#include "core/compare/align/alignment.h"
#include "core/compare/config/techniques.h"
#include "core/compare/effect/effectthresholds.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>

namespace rundiff {
namespace {

/// One side's mean curve, negated if necessary so that lower is better.
struct MeanCurve {
    std::vector<std::int64_t> steps;
    std::vector<double> values;

    double computeMean(double beginFraction, double endFraction) const
    {
        const auto size = static_cast<double>(values.size());
        const auto begin = static_cast<std::size_t>(beginFraction * size);
        return computeFiniteMean(std::span(values).subspan(
            begin, std::max(begin + 1, static_cast<std::size_t>(endFraction * size)) - begin));
    }

    double computeFinalMean() const { return computeMean(effectthresholds::finalWindowPercent / 100.0, 1); }

    std::optional<double> countStepsToLevel(double level) const
    {
        const std::vector<double> smoothedValues =
            smoothValues(values, values.size() / effectthresholds::smoothingRadiusDivisor);
        const auto it = std::ranges::find_if(smoothedValues, [&](double value) { return value <= level; });
        return it == smoothedValues.end() ? std::nullopt
                                          : std::optional(static_cast<double>(steps[it - smoothedValues.begin()]) + 1);
    }
};

MeanCurve computeMeanCurve(const SeedTable& table, std::size_t firstRun, std::size_t runCount, double sign)
{
    MeanCurve curve{table.lastSteps};
    for (std::size_t bin = 0; bin < table.getBinCount(); ++bin) {
        const std::vector<double> values = table.computeMeans(bin, bin + 1);
        curve.values.push_back(sign * computeFiniteMean(std::span(values).subspan(firstRun, runCount)));
    }
    return curve;
}

/// 1 if lower is better, -1 if higher is better, and 0 if the direction is unknown.
double getLossSign(const SeedTable& table, std::string_view name, MetricRole role)
{
    const auto computeTrendSign = [&](std::size_t firstRun, std::size_t runCount) {
        const MeanCurve curve = computeMeanCurve(table, firstRun, runCount, 1);
        const double decrease = curve.values.front() - curve.computeFinalMean();
        return std::abs(decrease) > effectthresholds::minTrendDeviations * estimateLocalNoise(curve.values).front()
                   ? std::copysign(1, decrease)
                   : 0;
    };
    const double a = computeTrendSign(0, table.runCountA);
    const double b = computeTrendSign(table.runCountA, table.getRunCountB());
    const BetterDirection direction = getBetterDirection(name);
    if (isAdversarialMetric(name) || !affectsVerdict(role)) {
        return 0;
    }
    if (direction != BetterDirection::Unknown) {
        return direction == BetterDirection::Lower ? 1 : -1;
    }
    if (role == MetricRole::Loss) {
        return a > 0 && b > 0 ? 1 : 0;
    }
    if (isPreferenceTuningDiagnostic(name)) {
        return 0;
    }
    // A collapsing run has the opposite trend, so the other run must have the same trend or none.
    return a == b || a + b < 0 ? std::clamp(a + b, -1.0, 1.0) : 0;
}

/// The largest gap between the final means that still counts as equal.
double computeFinalTolerance(const SeedTable& table, const MeanCurve& a, const MeanCurve& b)
{
    const std::size_t binCount = table.getBinCount();
    const std::size_t width = binCount - binCount * effectthresholds::finalWindowPercent / 100;
    double variance =
        (std::pow(estimateLocalNoise(a.values).back(), 2) + std::pow(estimateLocalNoise(b.values).back(), 2)) /
        static_cast<double>(width);
    double maxEqualGap =
        effectthresholds::maxEqualRelativeGap * (table.isLogarithmic ? 1 : std::abs(a.computeFinalMean()));
    if (table.rows.size() > 2) {
        const double deviation = table.computePooledDeviation(table.computeMeans(binCount - width, binCount));
        variance = deviation * deviation * (1.0 / table.runCountA + 1.0 / table.getRunCountB());
        maxEqualGap = effectthresholds::maxEqualDeviations * deviation;
    }
    const double progress = std::max(a.values.front() - a.computeFinalMean(), b.values.front() - b.computeFinalMean());
    return std::max(effectthresholds::maxEqualStandardErrors * std::sqrt(variance),
                    std::min(effectthresholds::maxEqualProgressFraction * progress, maxEqualGap));
}

std::optional<double> computeSlowdown(double level, const MeanCurve& a, const MeanCurve& b)
{
    const auto stepsA = a.countStepsToLevel(level);
    const auto stepsB = b.countStepsToLevel(level);
    const bool startsAboveLevel = level < std::min(a.values.front(), b.values.front());
    return stepsA && stepsB && startsAboveLevel && *stepsA > 0 ? std::optional(*stepsB / *stepsA) : std::nullopt;
}

/// Whether `trailingCurve` is still improving, and would close `gap` by extrapolation.
bool canConverge(const MeanCurve& trailingCurve, double gap, double tolerance)
{
    const double improvement =
        trailingCurve.computeMean(effectthresholds::middleWindowBegin, effectthresholds::middleWindowEnd) -
        trailingCurve.computeFinalMean();
    const double recentImprovement =
        trailingCurve.computeMean(effectthresholds::lateWindowBegin, effectthresholds::lateWindowEnd) -
        trailingCurve.computeFinalMean();
    return improvement > tolerance && effectthresholds::maxExtrapolation * improvement >= gap &&
           recentImprovement > improvement / effectthresholds::recentImprovementDivisor;
}

/// The mean of the runs' last finite values. Some loggers end every run with one row of NaN.
double getMeanLastValue(std::span<const Series* const> series)
{
    std::vector<double> values;
    for (const Series* runSeries : series) {
        const auto last = std::ranges::find_if(runSeries->points.values | std::views::reverse,
                                               [](double value) { return std::isfinite(value); });
        values.push_back(last == runSeries->points.values.rend() ? std::nan("") : *last);
    }
    return computeFiniteMean(values);
}

/// The outcome is computed from the steps that all runs cover. Returns Unknown if the last values contradict it.
ConvergenceOutcome reconcileWithLastValues(const EffectSize& effect, double sign, double tolerance, bool isLogarithmic)
{
    using enum ConvergenceOutcome;
    const double gap = sign * (isLogarithmic ? std::log(effect.lastValueB / effect.lastValueA)
                                             : effect.lastValueB - effect.lastValueA);
    switch (effect.convergence) {
    case Worse:
    case Behind:
        return gap > 0 ? effect.convergence : Unknown;
    case Better:
    case Ahead:
        return gap < 0 ? effect.convergence : Unknown;
    default:
        return std::abs(gap) <= effectthresholds::lateToleranceFactor * tolerance ? effect.convergence : Unknown;
    }
}

} // namespace

EffectSize computeEffectSize(const SeedTable& table, std::span<const Series* const> series, MetricRole role)
{
    using enum ConvergenceOutcome;
    const auto [finalMeanA, finalMeanB] = table.computeGroupMeans(table.computeFinalMeans());
    const auto [nonFiniteCountA, nonFiniteCountB] = table.countNonFiniteRuns();
    EffectSize effect{nonFiniteCountA > 0 ? std::nan("") : table.toMetricUnits(finalMeanA),
                      nonFiniteCountB > 0 ? std::nan("") : table.toMetricUnits(finalMeanB)};
    effect.lastValueA = nonFiniteCountA > 0 ? std::nan("") : getMeanLastValue(series.first(table.runCountA));
    effect.lastValueB = nonFiniteCountB > 0 ? std::nan("") : getMeanLastValue(series.subspan(table.runCountA));
    const double sign =
        table.getBinCount() < effectthresholds::minTrendBinCount ? 0 : getLossSign(table, series.front()->name, role);
    if (sign == 0 || table.hasNonFiniteRun()) {
        return effect;
    }
    MeanCurve a = computeMeanCurve(table, 0, table.runCountA, sign);
    MeanCurve b = computeMeanCurve(table, table.runCountA, table.getRunCountB(), sign);
    const double tolerance = computeFinalTolerance(table, a, b);
    const bool isBTrailing = b.computeFinalMean() > a.computeFinalMean();
    MeanCurve& trailingCurve = isBTrailing ? b : a;
    const MeanCurve& leadingCurve = isBTrailing ? a : b;
    const auto trailingSeries = isBTrailing ? series.subspan(table.runCountA) : series.first(table.runCountA);
    if (trailingCurve.computeFinalMean() - leadingCurve.computeFinalMean() > tolerance &&
        trailingSeries.front()->points.steps.back() > table.lastSteps.back()) {
        if (const auto fullTable = tabulateSeries(trailingSeries, trailingSeries.size(), role);
            fullTable && fullTable->isLogarithmic == table.isLogarithmic) {
            trailingCurve = computeMeanCurve(*fullTable, 0, trailingSeries.size(), sign);
        }
    }
    const double gap = trailingCurve.computeFinalMean() - leadingCurve.computeFinalMean();
    if (gap <= tolerance) {
        // The curves are flat near the end, where noise would determine which reaches a level first.
        const double level =
            std::lerp(std::max(a.computeFinalMean(), b.computeFinalMean()),
                      std::min(a.values.front(), b.values.front()), effectthresholds::speedLevelFraction);
        effect.slowdown = computeSlowdown(level, a, b);
        const double slowdown = effect.slowdown.value_or(1);
        effect.convergence = slowdown > effectthresholds::minSlowdown ? Slower : SameFinalValue;
        effect.convergence = slowdown < 1 / effectthresholds::minSlowdown ? Faster : effect.convergence;
        // The curves converge only in their last bins.
        if (const double lateGap = sign * (finalMeanB - finalMeanA);
            effect.convergence == SameFinalValue &&
            std::abs(lateGap) > effectthresholds::lateToleranceFactor * tolerance) {
            effect.convergence = lateGap > 0 ? Slower : Faster;
        }
    } else if (canConverge(trailingCurve, gap, tolerance)) {
        effect.slowdown = computeSlowdown(trailingCurve.computeFinalMean(), a, b);
        effect.convergence = isBTrailing ? Behind : Ahead;
    } else {
        effect.convergence = isBTrailing ? Worse : Better;
    }
    if (isValidationMetric(series.front()->name)) {
        effect.convergence = reconcileWithLastValues(effect, sign, tolerance, table.isLogarithmic);
    }
    return effect;
}

} // namespace rundiff
