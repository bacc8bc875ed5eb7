#include "core/compare/evidence/uncomparedtail.h"

#include "core/compare/align/alignment.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <iterator>
#include <optional>
#include <string>
#include <vector>

namespace rundiff {
namespace {

/// A regression exceeds the range of the last compared values, and these fractions of the improvement and the level.
constexpr double minImprovementFraction = 0.5;
constexpr double minLevelFraction = 0.2;
/// A training metric's final value is the median of `finalPointCount` points, so that one hard batch does not count.
constexpr std::size_t finalPointCount = 5;

std::vector<double> getFiniteValues(std::span<const double> values)
{
    std::vector<double> finiteValues;
    std::ranges::copy_if(values, std::back_inserter(finiteValues), [](double value) { return std::isfinite(value); });
    return finiteValues;
}

/// Sets `value` to the final value of `series`, and `expectedValue` to its last one up to `lastComparedStep`.
std::optional<MissingEvidence> findRegression(const Series& series, std::int64_t lastComparedStep)
{
    const Points& points = series.points;
    const BetterDirection direction = getBetterDirection(series.name);
    const std::size_t comparedCount = std::ranges::upper_bound(points.steps, lastComparedStep) - points.steps.begin();
    if (comparedCount == points.size() || direction == BetterDirection::Unknown) {
        return std::nullopt;
    }
    const std::span<const double> values = points.values;
    const std::size_t tailCount =
        std::min(isValidationMetric(series.name) ? 1 : finalPointCount, values.size() - comparedCount);
    const std::vector<double> comparedValues = getFiniteValues(values.first(comparedCount));
    const std::vector<double> tailValues = getFiniteValues(values.last(tailCount));
    if (comparedValues.empty() || tailValues.empty()) {
        return std::nullopt;
    }
    const auto [minValue, maxValue] = std::ranges::minmax(std::span(comparedValues).subspan(comparedValues.size() / 2));
    const double finalValue = computeMedian(tailValues);
    const bool isLowerBetter = direction == BetterDirection::Lower;
    const double worstValue = isLowerBetter ? maxValue : minValue;
    const double sign = isLowerBetter ? 1 : -1;
    const double improvement = sign * (comparedValues.front() - worstValue);
    if (sign * (finalValue - worstValue) <= std::max({maxValue - minValue, minImprovementFraction * improvement,
                                                      minLevelFraction * std::abs(worstValue)})) {
        return std::nullopt;
    }
    return MissingEvidence{.kind = MissingEvidence::Kind::MetricStoppedEarly,
                           .metric = series.name,
                           .step = lastComparedStep,
                           .expectedStep = points.steps.back(),
                           .value = finalValue,
                           .expectedValue = comparedValues.back()};
}

std::optional<std::int64_t> getLastStep(const Run& run, const std::string& metric)
{
    const Series* series = run.findSeries(metric);
    return series && !series->points.empty() ? std::optional(series->points.steps.back()) : std::nullopt;
}

} // namespace

std::vector<MissingEvidence> findUncomparedRegressions(std::span<const Run> a, std::span<const Run> b,
                                                       const Comparison& comparison)
{
    std::vector<MissingEvidence> entries;
    for (const MetricComparison& metric : comparison.metrics) {
        const Run& baseline =
            *std::ranges::max_element(a, {}, [&](const Run& run) { return getLastStep(run, metric.name); });
        const std::optional<std::int64_t> lastStep = getLastStep(baseline, metric.name);
        if (!metric.isDeciding || !lastStep || baseline.info.stoppedOnRequest) {
            continue;
        }
        for (const Run& run : b) {
            const Series* series = run.findSeries(metric.nameInB);
            if (auto entry = series ? findRegression(*series, *lastStep) : std::nullopt) {
                entry->run = baseline.info.name;
                entry->referenceRun = run.info.name;
                entries.push_back(std::move(*entry));
            }
        }
    }
    return entries;
}

} // namespace rundiff
