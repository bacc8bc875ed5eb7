#include "core/compare/seeds/distinctseeds.h"

#include "core/compare/align/metricselection.h"
#include "core/compare/align/nonfinitetail.h"
#include "core/compare/seeds/seedthresholds.h"
#include "core/compare/values/prefixmatch.h"
#include "core/compare/values/valuethresholds.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace rundiff {
namespace {

/// The first points of the run's most frequently logged loss or, without a loss, quality metric.
std::optional<Series> extractPrefix(const Run& run)
{
    const auto getSortKey = [](const Series& series) {
        return std::pair(inferRole({&series}), -std::ssize(series.points.steps));
    };
    const auto bestSeries = std::ranges::min_element(run.series, {}, getSortKey);
    if (bestSeries == run.series.end() || !affectsVerdict(getSortKey(*bestSeries).first)) {
        return std::nullopt;
    }
    Series prefix{.name = bestSeries->name, .printPrecision = bestSeries->printPrecision};
    for (std::size_t row = 0; row < std::min(seedthresholds::prefixLength, bestSeries->points.size()); ++row) {
        prefix.points.append(bestSeries->points.steps[row], 0, bestSeries->points.values[row]);
    }
    return prefix;
}

bool hasNonFiniteLossTail(const Run& run)
{
    return std::ranges::any_of(run.series, [](const Series& series) {
        return !series.points.empty() && !std::isfinite(series.points.values.back()) &&
               classifyMetric(series.name) == MetricRole::Loss && findNonFiniteTail(series);
    });
}

} // namespace

bool mayShareSeed(const Run& a, const Run& b)
{
    const std::optional<Series> prefixA = extractPrefix(a);
    const std::optional<Series> prefixB = extractPrefix(b);
    if (!prefixA || !prefixB || prefixA->name != prefixB->name || (a.trace && b.trace) ||
        (!a.info.recipe.empty() && !b.info.recipe.empty())) {
        return true;
    }
    // Match any two values, since one run's steps may be shifted.
    return std::ranges::find_first_of(prefixA->points.values, prefixB->points.values, [&](double x, double y) {
               const double printResolution =
                   std::max(prefixA->printPrecision.getResolution(x), prefixB->printPrecision.getResolution(y));
               return !(std::abs(x - y) > std::max(printResolution, valuethresholds::float32Tolerance * std::abs(x)));
           }) != prefixA->points.values.end();
}

std::vector<const Run*> selectDistinctSeeds(std::span<const Run> group)
{
    const double tolerance = valuethresholds::float32Tolerance;
    std::vector<const Run*> runs;
    // Each prefix with the index in `runs` of its seed's representative.
    std::vector<std::pair<Series, std::size_t>> prefixes;
    for (const Run& run : group) {
        const std::optional<Series> prefix = extractPrefix(run);
        const auto hasSamePrefix = [&](const auto& earlierEntry) {
            const AlignedSeries curve = alignSeries(earlierEntry.first, *prefix);
            // Among many pairs of seeds, a single first value can be equal by chance.
            return curve.findFirstRowAbove(tolerance).value_or(curve.size()) > 1 && hasMatchingPrefix(curve, tolerance);
        };
        const auto match = prefix ? std::ranges::find_if(prefixes, hasSamePrefix) : prefixes.end();
        const std::size_t seedIndex = match == prefixes.end() ? runs.size() : match->second;
        if (seedIndex == runs.size()) {
            runs.push_back(&run);
        } else if (hasNonFiniteLossTail(run)) {
            runs[seedIndex] = &run;
        }
        if (prefix) {
            prefixes.emplace_back(*prefix, seedIndex);
        }
    }
    return runs;
}

} // namespace rundiff
