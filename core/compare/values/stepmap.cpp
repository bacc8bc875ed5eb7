#include "core/compare/values/stepmap.h"

#include "core/compare/values/loggingmismatch.h"
#include "core/compare/values/prefixmatch.h"
#include "core/compare/values/valuethresholds.h"

#include <algorithm>
#include <cmath>

namespace rundiff {
namespace {

namespace stepaxis = valuethresholds::stepaxis;

struct StepMatch {
    double stepA = 0;
    double stepB = 0;
};

/// The first steps of `a` whose value occurs exactly once in `b`.
std::vector<StepMatch> findStepMatches(const Series& a, const Series& b, double tolerance)
{
    const auto valuesB = std::span(b.points.values).first(std::min(stepaxis::maxSearchedRowCount, b.points.size()));
    std::vector<StepMatch> matches;
    for (std::size_t row = 0;
         row < std::min(stepaxis::maxSearchedRowCount, a.points.size()) && matches.size() < stepaxis::maxMatchCount;
         ++row) {
        const double value = a.points.values[row];
        const double maxDifference =
            tolerance * std::abs(value) +
            std::max(a.printPrecision.getResolution(value), b.printPrecision.getResolution(value)) / 2;
        const auto isNear = [&](double valueB) { return std::abs(valueB - value) <= maxDifference; };
        if (std::ranges::count_if(valuesB, isNear) == 1) {
            const std::int64_t stepB = b.points.steps[std::ranges::find_if(valuesB, isNear) - valuesB.begin()];
            matches.push_back({static_cast<double>(a.points.steps[row]), static_cast<double>(stepB)});
        }
    }
    return matches;
}

/// `b` on the baseline's step axis, without the points that map to fractional steps.
Series remapSteps(const Series& b, const StepMap& map)
{
    Series series{.name = b.name, .printPrecision = b.printPrecision};
    for (std::size_t row = 0; row < b.points.size(); ++row) {
        const double step = (static_cast<double>(b.points.steps[row]) - map.shift) / map.factor;
        if (std::abs(step - std::round(step)) < stepaxis::absoluteStepError * std::min(1.0, 1 / map.factor) +
                                                    stepaxis::relativeStepError * std::abs(step)) {
            series.points.append(std::llround(step), 0, b.points.values[row]);
        }
    }
    return series;
}

std::optional<StepMap> findStepMap(const Series& a, const Series& b, double tolerance)
{
    // The tolerance of half precision would give every value several matches.
    const std::vector<StepMatch> matches =
        findStepMatches(a, b, std::min(tolerance, valuethresholds::float32Tolerance));
    if (matches.size() < stepaxis::minMatchCount) {
        return std::nullopt;
    }
    std::vector<double> factors;
    for (std::size_t index = 1; index < matches.size(); ++index) {
        const auto& [previous, current] = std::tie(matches[index - 1], matches[index]);
        factors.push_back((current.stepB - previous.stepB) / (current.stepA - previous.stepA));
    }
    StepMap map{.metric = a.name, .factor = computeMedian(factors)};
    std::vector<double> shifts;
    std::ranges::transform(matches, std::back_inserter(shifts),
                           [&](const StepMatch& match) { return match.stepB - map.factor * match.stepA; });
    map.shift = computeMedian(shifts);
    if (map.factor <= 0 || (map.factor == 1 && map.shift == 0)) {
        return std::nullopt;
    }
    const AlignedSeries curve = alignSeries(a, remapSteps(b, map));
    map.matchingPointCount = curve.findFirstRowAbove(tolerance).value_or(curve.size());
    if (map.matchingPointCount < stepaxis::minMatchCount || !hasMatchingPrefix(curve, tolerance)) {
        return std::nullopt;
    }
    map.lastMatchingStep = curve.steps[map.matchingPointCount - 1];
    map.matchesAllPoints = map.matchingPointCount == curve.size();
    return map;
}

} // namespace

std::optional<StepAxisVerdict> computeStepAxisVerdict(const Run& a, const Run& b,
                                                      const std::vector<AlignedSeries>& curves, double tolerance,
                                                      const ValueVerdict& values)
{
    for (std::size_t index = 0; index < curves.size() && curves[index].role == MetricRole::Loss; ++index) {
        const AlignedSeries& curve = curves[index];
        // Step 0 is a fixed point of a scale factor, so the first row may be equal.
        const std::size_t row = curve.findFirstRowAbove(tolerance).value_or(curve.size());
        if (row > 1 || row == curve.size()) {
            continue;
        }
        if (const auto stepMap = findStepMap(*a.findSeries(curve.name), *b.findSeries(curve.nameInB), tolerance)) {
            return StepAxisVerdict{makeLoggedValueVerdict(values, index, curve.getDivergencePoint(row)), *stepMap};
        }
    }
    return std::nullopt;
}

} // namespace rundiff
