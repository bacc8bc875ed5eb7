#include "core/compare/seeds/outlierseeds.h"

#include "core/compare/align/alignment.h"
#include "core/compare/align/seedtable.h"
#include "core/compare/seeds/seedthresholds.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <set>

namespace rundiff {
namespace {

struct SeedSample {
    const Run* run = nullptr;
    std::size_t side = 0;
    bool isDistinct = false;
    /// The mean over the last quarter, on the table's scale.
    double finalMean = 0;
};

using SideValues = std::array<std::vector<double>, 2>;

SideValues getDistinctFinalMeans(std::span<const SeedSample> samples)
{
    SideValues finalMeans;
    for (const SeedSample& sample : samples) {
        if (sample.isDistinct) {
            finalMeans.at(sample.side).push_back(sample.finalMean);
        }
    }
    return finalMeans;
}

std::optional<MissingEvidence> testOutlier(const SeedSample& candidate, const SideValues& otherMeans,
                                           const seedthresholds::outlier::Threshold& threshold, const SeedTable& table)
{
    const std::size_t count = otherMeans[0].size() + otherMeans[1].size();
    if (otherMeans.at(candidate.side).empty() || count < seedthresholds::outlier::minDegreesOfFreedom + 2) {
        return std::nullopt;
    }
    double sumOfSquares = 0;
    for (const std::vector<double>& finalMeans : otherMeans) {
        const double mean = computeFiniteMean(finalMeans);
        for (const double finalMean : finalMeans) {
            sumOfSquares += (finalMean - mean) * (finalMean - mean);
        }
    }
    const double deviation = std::sqrt(sumOfSquares / static_cast<double>(count - 2));
    const double expectedMean = computeFiniteMean(otherMeans.at(candidate.side));
    const double level = table.isLogarithmic ? 1 : std::abs(expectedMean);
    if (std::abs(candidate.finalMean - expectedMean) <=
        std::max(threshold.deviationCount * deviation, threshold.levelFraction * level)) {
        return std::nullopt;
    }
    return MissingEvidence{.kind = MissingEvidence::Kind::OutlierSeed,
                           .run = candidate.run->info.name,
                           .value = table.toMetricUnits(candidate.finalMean),
                           .expectedValue = table.toMetricUnits(expectedMean)};
}

/// Outliers mask each other, so each run is tested against those that lie closer to their group's median.
std::optional<MissingEvidence> findOutlier(std::vector<SeedSample> samples, const SeedTable& table)
{
    const SideValues allMeans = getDistinctFinalMeans(samples);
    if (allMeans[0].empty() || allMeans[1].empty()) {
        return std::nullopt;
    }
    const std::array medians{computeMedian(allMeans[0]), computeMedian(allMeans[1])};
    std::ranges::stable_sort(samples, std::greater(), [&](const SeedSample& sample) {
        return std::abs(sample.finalMean - medians.at(sample.side));
    });
    for (std::size_t index = 0; index < samples.size() / seedthresholds::outlier::minRunsPerOutlier; ++index) {
        const SideValues otherMeans = getDistinctFinalMeans(std::span(samples).subspan(index + 1));
        const seedthresholds::outlier::Threshold& threshold =
            index == 0 ? seedthresholds::outlier::singleSeed : seedthresholds::outlier::multipleSeeds;
        if (std::optional<MissingEvidence> outlier = testOutlier(samples[index], otherMeans, threshold, table)) {
            return outlier;
        }
    }
    return std::nullopt;
}

} // namespace

std::vector<MissingEvidence> findOutlierSeeds(std::span<const Run> a, std::span<const Run> b,
                                              std::span<const Run* const> distinctSeeds, const Comparison& comparison,
                                              SeedTableCache& tableCache)
{
    const std::set<const Run*> distinctRuns(distinctSeeds.begin(), distinctSeeds.end());
    std::vector<MissingEvidence> outliers;
    for (const MetricComparison& metric : comparison.metrics) {
        std::vector<SeedSample> samples;
        std::vector<const Series*> series;
        for (const std::size_t side : {0U, 1U}) {
            for (const Run& run : side == 0 ? a : b) {
                const Series* runSeries = run.findSeries(side == 0 ? metric.name : metric.nameInB);
                // A truncated rerun is reported separately, and must not shorten the table.
                if (runSeries && findFirstMeasuredRow(*runSeries) < runSeries->points.size() &&
                    runSeries->points.steps.back() >= metric.lastSharedStep) {
                    samples.push_back({&run, side, distinctRuns.contains(&run)});
                    series.push_back(runSeries);
                }
            }
        }
        const std::size_t countA = std::ranges::count(samples, 0U, &SeedSample::side);
        const bool isUsable = metric.isDeciding && countA > 0 && countA < samples.size();
        const std::optional<SeedTable> table =
            isUsable ? tableCache.getTable(series, countA, metric.role) : std::nullopt;
        if (!table || table->hasNonFiniteRun()) {
            continue;
        }
        const std::vector<double> finalMeans = table->computeFinalMeans();
        for (std::size_t index = 0; index < samples.size(); ++index) {
            samples[index].finalMean = finalMeans[index];
        }
        if (std::optional<MissingEvidence> outlier = findOutlier(samples, *table)) {
            outlier->metric = metric.name;
            outliers.push_back(std::move(*outlier));
        }
    }
    return outliers;
}

} // namespace rundiff
