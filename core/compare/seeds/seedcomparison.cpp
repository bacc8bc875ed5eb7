#include "core/compare/seeds/seedcomparison.h"

#include "core/base/error.h"
#include "core/base/stringlist.h"
#include "core/compare/align/alignment.h"
#include "core/compare/align/lognormalization.h"
#include "core/compare/align/metricselection.h"
#include "core/compare/effect/effectsize.h"
#include "core/compare/seeds/seedthresholds.h"
#include "core/compare/seeds/seedverdict.h"

#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <utility>

namespace rundiff {
namespace {

using RunFilter = std::function<bool(std::vector<const Run*>&, std::vector<const Run*>&)>;

/// Keyed by the first run's metric names. Each entry has one series for each run that has the metric.
std::map<std::string, std::vector<const Series*>> groupSeriesByMetric(const std::vector<const Run*>& runs,
                                                                      std::size_t runCountA, const MetricPairs& pairs)
{
    const std::vector<std::string> names = listMeasuredMetrics(*runs.front());
    std::map<std::string, std::vector<const Series*>> seriesByMetric;
    for (std::size_t index = 0; index < runs.size(); ++index) {
        const std::vector<std::string> runMetricNames = listMeasuredMetrics(*runs[index]);
        std::set<std::string> unpairedNames(runMetricNames.begin(), runMetricNames.end());
        for (const auto& [name, runMetricName] :
             matchMetrics(names, runMetricNames, index < runCountA ? MetricPairs() : pairs)) {
            seriesByMetric[name].push_back(runs[index]->findSeries(runMetricName));
            unpairedNames.erase(runMetricName);
        }
        for (const std::string& runMetricName : unpairedNames) {
            seriesByMetric.try_emplace(runMetricName);
        }
    }
    return seriesByMetric;
}

struct TabulatedMetric {
    MetricSeries series;
    SeedTable table;
};

/// The candidate metrics that all runs logged over common steps. Adds the others to `comparison.unalignedMetrics`.
std::vector<TabulatedMetric> tabulateMetrics(const std::vector<const Run*>& runs, const CompareOptions& options,
                                             SeedTableCache& tableCache, Comparison& comparison)
{
    std::vector<TabulatedMetric> metrics;
    for (auto& [name, series] : groupSeriesByMetric(runs, comparison.runCountA, options.pairs)) {
        const MetricRole role = classifyMetric(name);
        if (options.metrics.empty() ? role > MetricRole::Other : std::ranges::count(options.metrics, name) == 0) {
            continue;
        }
        if (auto table =
                series.size() == runs.size() ? tableCache.getTable(series, comparison.runCountA, role) : std::nullopt) {
            metrics.push_back({std::move(series), std::move(*table)});
        } else {
            comparison.unalignedMetrics.push_back(name);
        }
    }
    std::ranges::stable_sort(metrics, {},
                             [](const TabulatedMetric& metric) { return classifyMetric(metric.series.front()->name); });
    return metrics;
}

MetricComparison summarizeMetric(const TabulatedMetric& metric, const SelectedMetric& selectedMetric)
{
    const auto& [series, table] = metric;
    const auto [a, b] = table.computeGroupMeans(table.computeMeans(0, table.getBinCount()));
    return {.name = series.front()->name,
            .nameInB = series.back()->name,
            .role = selectedMetric.role,
            .sharedStepCount = table.pointCount,
            .lastSharedStep = table.lastSteps.back(),
            .meanA = table.toMetricUnits(a),
            .meanB = table.toMetricUnits(b),
            .effect = computeEffectSize(table, series, selectedMetric.role),
            .isDeciding = selectedMetric.isDeciding};
}

/// The error names the runs that have no loss or quality metric, if any.
[[noreturn]] void throwNoCommonMetric(const std::vector<const Run*>& runs)
{
    std::string names;
    for (const Run* run : runs) {
        if (std::ranges::none_of(listMeasuredMetrics(*run), affectsVerdict, classifyMetric)) {
            appendToList(names, run->info.name);
        }
    }
    if (!names.empty()) {
        throw Error(translate("Compare", "Nothing to compare: there is no loss or quality metric in %1.").arg(names));
    }
    throw Error(
        translate("Compare", "Nothing to compare: no loss or quality metric is in every run over the same steps."));
}

SeedComparison testSeeds(const std::vector<const Run*>& a, const std::vector<const Run*>& b,
                         const CompareOptions& options, SeedTableCache& tableCache, Comparison comparison)
{
    comparison.runCountA = a.size();
    comparison.runCountB = b.size();
    std::vector<const Run*> runs = a;
    runs.insert(runs.end(), b.begin(), b.end());
    std::vector<TabulatedMetric> metrics = tabulateMetrics(runs, options, tableCache, comparison);
    std::vector<MetricSeries> series;
    std::ranges::transform(metrics, std::back_inserter(series), &TabulatedMetric::series);
    std::vector<SelectedMetric> selection = selectMetrics(series);
    std::vector<SeedTable> tables;
    std::vector<SeedTable> nonDecidingTables;
    std::vector<MetricComparison> nonDecidingMetrics;
    for (std::size_t index = 0; index < metrics.size(); ++index) {
        SelectedMetric& selectedMetric = selection[index];
        comparison.usesUnknownMetrics |=
            options.metrics.empty() && selectedMetric.isDeciding && selectedMetric.role == MetricRole::Other;
        selectedMetric.isDeciding |= !options.metrics.empty();
        (selectedMetric.isDeciding ? comparison.metrics : nonDecidingMetrics)
            .push_back(summarizeMetric(metrics[index], selectedMetric));
        if (selectedMetric.isDeciding) {
            for (const Series* runSeries : series[index]) {
                comparison.lastStepB = std::max(comparison.lastStepB, runSeries->points.steps.back());
            }
            comparison.lastStepA = std::max(comparison.lastStepA, metrics[index].table.lastSteps.back());
        }
        (selectedMetric.isDeciding ? tables : nonDecidingTables).push_back(std::move(metrics[index].table));
    }
    for (const std::string& name : options.metrics) {
        if (std::ranges::count(comparison.metrics, name, &MetricComparison::name) == 0) {
            throw Error(
                translate("Compare", "Metric \"%1\" is not logged over a common step range by all runs.").arg(name));
        }
    }
    if (tables.empty()) {
        throwNoCommonMetric(runs);
    }
    std::ranges::move(nonDecidingTables, std::back_inserter(tables));
    std::ranges::move(nonDecidingMetrics, std::back_inserter(comparison.metrics));
    MethodVerdict result = computeSeedVerdict(tables, comparison.metrics);
    return {std::move(comparison), std::move(result)};
}

/// Removes runs that are shorter than both groups' median. False if there are none, or a group has under two left.
bool dropShortRuns(std::vector<const Run*>& a, std::vector<const Run*>& b)
{
    const auto computeMedianLength = [](const std::vector<const Run*>& runs) {
        std::vector<double> lengths;
        std::ranges::transform(runs, std::back_inserter(lengths), [](const Run* run) { return getRunLength(*run); });
        return computeMedian(std::move(lengths));
    };
    const double minLength =
        seedthresholds::minCompleteLengthFraction * std::min(computeMedianLength(a), computeMedianLength(b));
    const auto isShort = [&](const Run* run) { return static_cast<double>(getRunLength(*run)) < minLength; };
    return std::erase_if(a, isShort) + std::erase_if(b, isShort) > 0 && std::min(a.size(), b.size()) > 1;
}

/// Removes runs that lack one of `metrics` that at least two runs of each group have. False if there are none.
bool dropRunsMissingMetrics(const std::vector<std::string>& metrics, std::vector<const Run*>& a,
                            std::vector<const Run*>& b)
{
    std::size_t droppedCount = 0;
    for (const std::string& name : metrics) {
        const auto isMetricMissing = [&](const Run* run) {
            const Series* series = run->findSeries(name);
            return !series || findFirstMeasuredRow(*series) == series->points.size();
        };
        const auto countRunsWithMetric = [&](const auto& runs) {
            return std::ranges::count_if(runs, std::not_fn(isMetricMissing));
        };
        if (countRunsWithMetric(a) > 1 && countRunsWithMetric(b) > 1 && affectsVerdict(classifyMetric(name))) {
            droppedCount += std::erase_if(a, isMetricMissing) + std::erase_if(b, isMetricMissing);
        }
    }
    return droppedCount > 0;
}

} // namespace

SeedComparison compareSeeds(const std::vector<const Run*>& a, const std::vector<const Run*>& b,
                            const CompareOptions& options, SeedTableCache& tableCache, const Comparison& baseSummary)
{
    SeedComparison fullTest = testSeeds(a, b, options, tableCache, baseSummary);
    const auto dropIncompleteRuns = [&](auto& runsA, auto& runsB) {
        return dropRunsMissingMetrics(fullTest.summary.unalignedMetrics, runsA, runsB);
    };
    for (const auto& dropRuns : {RunFilter(dropShortRuns), RunFilter(dropIncompleteRuns)}) {
        std::vector<const Run*> retainedA = a;
        std::vector<const Run*> retainedB = b;
        if (fullTest.result.verdict == Verdict::Diverged || !dropRuns(retainedA, retainedB)) {
            continue;
        }
        if (SeedComparison filteredTest = testSeeds(retainedA, retainedB, options, tableCache, baseSummary);
            filteredTest.result.verdict == Verdict::Diverged) {
            for (const auto& [allRuns, retainedRuns] :
                 {std::tie(a, std::as_const(retainedA)), std::tie(b, std::as_const(retainedB))}) {
                for (const Run* run : allRuns) {
                    if (std::ranges::find(retainedRuns, run) == retainedRuns.end()) {
                        filteredTest.summary.excludedRuns.push_back(run->info.name);
                    }
                }
            }
            return filteredTest;
        }
    }
    return fullTest;
}

} // namespace rundiff
