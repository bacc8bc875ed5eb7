#include "core/compare/effect/lossspike.h"

#include "core/compare/align/alignment.h"
#include "core/compare/config/techniques.h"
#include "core/compare/effect/effectthresholds.h"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>
#include <vector>

namespace rundiff {
namespace {

/// The search measures from the lowest median of `medianWindowSize` consecutive points so far.
constexpr std::size_t medianWindowSize = 3;
/// Its result is measured again, from the median of the preceding 1 / `baseWindowDivisor` of the series' points.
constexpr std::size_t baseWindowDivisor = 20;
constexpr std::size_t maxBaseWindowSize = 15;
constexpr std::size_t maxSampledChanges = 1000;
/// The search skips `scanBlockSize` points at once where their extremes cannot change its result.
constexpr std::size_t scanBlockSize = 32;

struct SpikeCandidate {
    LossSpike spike;
    /// The last step before the spike, and the step at which it has ended.
    std::int64_t stepBefore = 0;
    std::int64_t stepAfter = 0;

    double getHalfLevel() const { return (spike.peak + spike.baseLevel) / 2; }
};

double computeMedianChange(std::span<const double> values)
{
    std::vector<double> changes{0};
    for (std::size_t row = 1; row < values.size(); row += 1 + values.size() / maxSampledChanges) {
        if (const double change = std::abs(values[row] / values[row - 1] - 1); std::isfinite(change)) {
            changes.push_back(change);
        }
    }
    return computeMedian(std::move(changes));
}

/// The minimum and the maximum, ignoring NaN. Independent lanes let the compiler vectorize the loop.
std::pair<double, double> findExtremes(std::span<const double, scanBlockSize> block)
{
    constexpr std::size_t laneCount = 4;
    std::array<double, laneCount> minima{};
    std::array<double, laneCount> maxima{};
    minima.fill(HUGE_VAL);
    maxima.fill(-HUGE_VAL);
    for (std::size_t row = 0; row < scanBlockSize; row += laneCount) {
        for (std::size_t lane = 0; lane < laneCount; ++lane) {
            const double value = block[row + lane];
            minima[lane] = value < minima[lane] ? value : minima[lane];
            maxima[lane] = value > maxima[lane] ? value : maxima[lane];
        }
    }
    return {std::ranges::min(minima), std::ranges::max(maxima)};
}

/// The last row before `peakRow` whose value is below `level`, or 0.
std::size_t findLastRowBelow(std::span<const double> values, std::size_t peakRow, double level)
{
    while (peakRow > 0 && !(values[peakRow] < level)) {
        --peakRow;
    }
    return peakRow;
}

/// The median just before the rise to `peakRow`; NaN if no value there is finite.
double computeBaseLevel(std::span<const double> values, std::size_t peakRow, double halfLevel)
{
    // The lower half of the rise is assumed to take as many rows as its upper half.
    const std::size_t riseLength = 2 * (peakRow - findLastRowBelow(values, peakRow, halfLevel) - 1);
    const std::size_t end = std::max(peakRow - std::min(peakRow, riseLength), medianWindowSize);
    const std::size_t size =
        std::min(end, std::clamp(values.size() / baseWindowDivisor, medianWindowSize, maxBaseWindowSize));
    std::vector<double> window;
    std::ranges::copy_if(values.subspan(end - size, size), std::back_inserter(window),
                         [](double value) { return std::isfinite(value); });
    return window.empty() ? std::nan("") : computeMedian(std::move(window));
}

/// The highest rise of `series` over its earlier level, if it is large and the loss falls back afterwards.
std::optional<SpikeCandidate> findHighestRise(const Series& series)
{
    const std::vector<double>& values = series.points.values;
    const std::size_t firstRow = findFirstMeasuredRow(series);
    const double minRatio = 1 + std::max(effectthresholds::spike::minRelativeRise,
                                         effectthresholds::spike::minTypicalChanges * computeMedianChange(values));
    SpikeCandidate bestCandidate{.spike = {.peak = minRatio, .baseLevel = 1}};
    std::size_t peakRow = 0;
    double level = HUGE_VAL;
    for (std::size_t begin = firstRow + medianWindowSize; begin < values.size(); begin += scanBlockSize) {
        const std::size_t end = std::min(values.size(), begin + scanBlockSize);
        // Most blocks of a long series neither lower `level` nor hold a higher peak. A median is below `level` only if
        // one of its last two values is.
        if (end - begin == scanBlockSize && values[begin - 2] >= level && values[begin - 1] >= level) {
            const auto [minimum, maximum] = findExtremes(std::span(values).subspan(begin).first<scanBlockSize>());
            if (minimum >= level && maximum * bestCandidate.spike.baseLevel <= bestCandidate.spike.peak * level) {
                continue;
            }
        }
        for (std::size_t row = begin; row < end; ++row) {
            if (values[row - 2] < level || values[row - 1] < level) {
                const auto [low, high] = std::minmax(values[row - 3], values[row - 2]);
                level = std::min(level, std::max(low, std::min(high, values[row - 1])));
            }
            if (level > 0 && std::isfinite(values[row]) &&
                values[row] * bestCandidate.spike.baseLevel > bestCandidate.spike.peak * level &&
                values[row] - level > effectthresholds::spike::minDescentFraction * (values[firstRow] - level)) {
                bestCandidate.spike = {.step = series.points.steps[row], .peak = values[row], .baseLevel = level};
                peakRow = row;
            }
        }
    }
    if (peakRow == 0) {
        return std::nullopt;
    }
    // The lowest median of a noisy loss is far below its typical value.
    LossSpike& spike = bestCandidate.spike;
    spike.baseLevel = std::fmax(spike.baseLevel, computeBaseLevel(values, peakRow, bestCandidate.getHalfLevel()));
    if (spike.peak <= minRatio * spike.baseLevel) {
        return std::nullopt;
    }
    std::size_t rowAfter = peakRow;
    const double endLevel = std::lerp(bestCandidate.spike.baseLevel, bestCandidate.spike.peak,
                                      effectthresholds::spike::maxRemainingFraction);
    while (rowAfter < values.size() && !(values[rowAfter] < endLevel)) {
        ++rowAfter;
    }
    if (rowAfter == values.size()) {
        return std::nullopt;
    }
    bestCandidate.stepBefore = series.points.steps[findLastRowBelow(values, peakRow, bestCandidate.getHalfLevel())];
    bestCandidate.stepAfter = series.points.steps[rowAfter];
    return bestCandidate;
}

/// Whether `series` has points during the spike, and all of them are well below it.
bool isBelowSpike(const Series* series, const SpikeCandidate& candidate)
{
    if (!series) {
        return false;
    }
    const std::vector<std::int64_t>& steps = series->points.steps;
    const auto begin = std::ranges::lower_bound(steps, candidate.stepBefore) - steps.begin();
    const auto end = std::ranges::upper_bound(steps, candidate.stepAfter) - steps.begin();
    return begin < end && std::ranges::all_of(
                              std::span(series->points.values).subspan(begin, end - begin),
                              [&](double value) { return value < candidate.getHalfLevel(); });
}

bool isSmallerSpike(const std::optional<LossSpike>& a, const std::optional<LossSpike>& b)
{
    return b && (!a || a->peak / a->baseLevel < b->peak / b->baseLevel);
}

/// The largest spike in metric `name` of `runs` that is absent from metric `otherName` of all `otherRuns`.
std::optional<LossSpike> findLargestSpike(std::span<const Run> runs, const std::string& name,
                                          std::span<const Run> otherRuns, const std::string& otherName)
{
    std::optional<LossSpike> largestSpike;
    for (const Run& run : runs) {
        const Series* series = run.findSeries(name);
        const std::optional<SpikeCandidate> candidate = series ? findHighestRise(*series) : std::nullopt;
        const auto isSpikeAbsent = [&](const Run& otherRun) {
            return isBelowSpike(otherRun.findSeries(otherName), *candidate);
        };
        if (candidate && isSmallerSpike(largestSpike, candidate->spike) &&
            std::ranges::all_of(otherRuns, isSpikeAbsent)) {
            largestSpike = candidate->spike;
            largestSpike->run = run.info.name;
            largestSpike->metric = name;
        }
    }
    return largestSpike;
}

} // namespace

std::optional<LossSpike> findLossSpike(std::span<const Run> a, std::span<const Run> b, const Comparison& comparison)
{
    // Reinforcement learning and GAN losses have spikes in correct runs.
    if (isReinforcementLearning(a.front())) {
        return std::nullopt;
    }
    std::vector<std::optional<LossSpike>> spikes(comparison.metrics.size());
    tbb::parallel_for(std::size_t{0}, spikes.size(), [&](std::size_t index) {
        const MetricComparison& metric = comparison.metrics[index];
        if (metric.isDeciding && metric.role == MetricRole::Loss && metric.verdict > Verdict::Rounding &&
            !isAdversarialMetric(metric.name)) {
            spikes[index] = std::max(findLargestSpike(b, metric.nameInB, a, metric.name),
                                     findLargestSpike(a, metric.name, b, metric.nameInB), isSmallerSpike);
        }
    });
    return spikes.empty() ? std::nullopt : *std::ranges::max_element(spikes, isSmallerSpike);
}

} // namespace rundiff
