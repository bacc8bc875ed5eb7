#include "core/compare/align/runalignment.h"

#include "core/base/error.h"
#include "core/base/stringlist.h"
#include "core/compare/align/metricselection.h"
#include "core/compare/align/resampling.h"
#include "core/compare/values/valuethresholds.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <span>

namespace rundiff {
namespace {

std::string formatMetricNames(const std::vector<std::string>& names)
{
    constexpr std::size_t maxNameCount = 8;
    const std::string text = joinWithCommas(std::span(names).first(std::min(names.size(), maxNameCount)));
    return names.empty() ? translate("Compare", "no measured values").str()
                         : text + (names.size() > maxNameCount ? ", …" : "");
}

void requireMetric(const Run& run, const std::vector<std::string>& names, const std::string& metric)
{
    if (!std::ranges::binary_search(names, metric)) {
        throw Error(translate("Compare", "%1 has no metric \"%2\". Available metrics: %3.")
                        .arg(run.info.name, metric, formatMetricNames(names)));
    }
}

/// Sets each curve's role, and whether it decides. A requested metric is evidence beside those that decide by default.
void selectCurves(const Run& a, const Run& b, const CompareOptions& options, std::vector<AlignedSeries>& curves)
{
    std::vector<MetricSeries> series;
    std::ranges::transform(curves, std::back_inserter(series), [&](const AlignedSeries& curve) {
        return MetricSeries{a.findSeries(curve.name), b.findSeries(curve.nameInB)};
    });
    const std::vector<SelectedMetric> selection = selectMetrics(series);
    for (std::size_t index = 0; index < curves.size(); ++index) {
        AlignedSeries& curve = curves[index];
        curve.role = selection[index].role;
        curve.isDeciding = options.metrics.empty()
                               ? selection[index].isDeciding
                               : affectsVerdict(curve.role) || isRequestedMetric(curve.name, options);
    }
}

/// Runs with different logging intervals may share their first steps, whose equality is no evidence for the rest.
bool sharesOnlyInitialSteps(const AlignedSeries& curve, const Series& a, const Series& b)
{
    const std::span<const std::int64_t> commonSteps = findCommonSteps(std::array{&a, &b});
    const std::ptrdiff_t laterStepCount = commonSteps.end() - std::ranges::upper_bound(commonSteps, curve.steps.back());
    return 2 * laterStepCount > std::ssize(commonSteps) && !curve.findFirstRowAbove(valuethresholds::float32Tolerance);
}

/// Whether the value ranges of the runs' second halves are further apart than interpolation error explains.
bool hasDisjointFinalRanges(const AlignedSeries& curve, const Series& a, const Series& b)
{
    // The range of the logged points that enclose the second half.
    const auto computeFinalRange = [&](const Points& points) {
        const auto first = std::ranges::upper_bound(points.steps, curve.steps[(curve.size() - 1) / 2]) - 1;
        const auto last = std::ranges::lower_bound(points.steps, curve.steps.back());
        return std::ranges::minmax(std::span(points.values).subspan(first - points.steps.begin(), last + 1 - first));
    };
    const auto [lowA, highA] = computeFinalRange(a.points);
    const auto [lowB, highB] = computeFinalRange(b.points);
    const double level = std::max(std::abs(highA), std::abs(highB));
    return curve.role <= MetricRole::Quality && curve.size() > 2 &&
           std::max(lowA - highB, lowB - highA) >
               std::max({valuethresholds::minInterpolatedGap * level, highA - lowA, highB - lowB});
}

/// Adds the metrics without common steps to `curves`, by interpolation. With `hasDecidingCurve`, only those with a
/// large final gap.
void interpolateUnalignedMetrics(const Run& a, const Run& b, const MetricPairs& pairs, bool hasDecidingCurve,
                                 std::vector<AlignedSeries>& curves, Comparison& comparison)
{
    std::erase_if(comparison.unalignedMetrics, [&](const std::string& name) {
        const Series& seriesA = *a.findSeries(name);
        const Series& seriesB = *b.findSeries(pairs.at(name));
        AlignedSeries curve = alignByInterpolation(seriesA, seriesB);
        const bool isUsable = curve.role <= MetricRole::Other && curve.size() > 1 &&
                              curve.findFirstRowAbove(valuethresholds::float32Tolerance) &&
                              (!hasDecidingCurve || hasDisjointFinalRanges(curve, seriesA, seriesB));
        if (isUsable) {
            curves.push_back(std::move(curve));
        }
        return isUsable;
    });
}

} // namespace

bool isRequestedMetric(const std::string& metric, const CompareOptions& options)
{
    return options.metrics.empty() || std::ranges::find(options.metrics, metric) != options.metrics.end();
}

std::vector<AlignedSeries> alignRuns(const Run& a, const Run& b, const CompareOptions& options, Comparison& comparison)
{
    const std::vector<std::string> namesA = listMeasuredMetrics(a);
    const std::vector<std::string> namesB = listMeasuredMetrics(b);
    const MetricPairs pairs = matchMetrics(namesA, namesB, options.pairs);
    for (const std::string& metric : options.metrics) {
        requireMetric(a, namesA, metric);
        requireMetric(b, namesB, pairs.contains(metric) ? pairs.at(metric) : metric);
    }
    std::set<std::string> unpairedB(namesB.begin(), namesB.end());
    std::vector<AlignedSeries> curves;
    for (const std::string& name : namesA) {
        const auto pair = pairs.find(name);
        if (pair == pairs.end()) {
            comparison.onlyInA.push_back(name);
            continue;
        }
        unpairedB.erase(pair->second);
        AlignedSeries curve = alignSeries(*a.findSeries(name), *b.findSeries(pair->second));
        if (curve.size() > 0 && !sharesOnlyInitialSteps(curve, *a.findSeries(name), *b.findSeries(pair->second))) {
            curves.push_back(std::move(curve));
        } else {
            comparison.unalignedMetrics.push_back(name);
        }
    }
    comparison.onlyInB.assign(unpairedB.begin(), unpairedB.end());
    const auto isDecidingCurve = [&](const AlignedSeries& curve) {
        return affectsVerdict(inferRole({a.findSeries(curve.name), b.findSeries(curve.nameInB)}));
    };
    interpolateUnalignedMetrics(a, b, pairs, std::ranges::any_of(curves, isDecidingCurve), curves, comparison);
    selectCurves(a, b, options, curves);
    std::ranges::stable_sort(curves, {}, &AlignedSeries::role);
    comparison.usesUnknownMetrics =
        options.metrics.empty() && std::ranges::any_of(curves, [](const AlignedSeries& curve) {
            return curve.isDeciding && curve.role == MetricRole::Other;
        });
    if (std::ranges::none_of(curves, [&](const AlignedSeries& curve) {
            return curve.isDeciding && isRequestedMetric(curve.name, options);
        })) {
        const TranslatableString errorText =
            std::ranges::any_of(comparison.unalignedMetrics, affectsVerdict, classifyMetric)
                ? translate("Compare",
                            "Nothing to compare: %1 and %2 never logged a loss or quality metric at the same step.")
                : translate("Compare",
                            "Nothing to compare: %1 and %2 share no loss or quality metric. %1 has: %3. %2 has: %4.");
        throw Error(errorText.arg(a.info.name, b.info.name, formatMetricNames(namesA), formatMetricNames(namesB)));
    }
    if (!options.metrics.empty()) {
        std::erase_if(comparison.unalignedMetrics,
                      [&](const std::string& name) { return !isRequestedMetric(name, options); });
        comparison.onlyInA.clear();
        comparison.onlyInB.clear();
    }
    return curves;
}

} // namespace rundiff
