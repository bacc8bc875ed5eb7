// One metric of two groups of runs, averaged over a common grid of bins.
#pragma once

#include "core/run/metricrole.h"
#include "core/run/series.h"

#include <optional>
#include <span>

namespace rundiff {

struct SeedTable {
    std::size_t runCountA = 0;
    /// One row per run, the baseline's first, and one column per bin with the mean of the bin's points.
    std::vector<std::vector<double>> rows;
    /// The first and the last step of each bin.
    std::vector<std::int64_t> firstSteps;
    std::vector<std::int64_t> lastSteps;
    /// The number of points per run, over all bins.
    std::int64_t pointCount = 0;
    /// The rows hold logarithms. That applies to positive losses, whose noise is proportional to their value.
    bool isLogarithmic = false;
    /// For each run that ends in NaN or infinity, the first step of that tail. In `rows`, NaN is replaced by the worst
    /// value of any run.
    std::vector<std::optional<std::int64_t>> nonFiniteSteps;
    /// One run is so short that the table omits most of the steps that other runs of both sides have.
    bool isTruncated = false;
    /// The sides log their first points at different steps.
    bool firstStepsDiffer = false;
    /// Set if the runs' point-to-point noise is comparable: for a positive validation loss that is not interpolated.
    /// The noise of a training loss depends on the batch size per rank and on how it is averaged for logging. The value
    /// is the relative resolution of the most coarsely logged run.
    std::optional<double> noiseResolution;
    /// For the rotation test: a lower bound on the variance of any mean over bins, and a factor on the statistic.
    double varianceFloor = 0;
    double statisticWeight = 1;

    std::size_t getBinCount() const { return firstSteps.size(); }
    std::size_t getRunCountB() const { return rows.size() - runCountA; }
    /// The number of runs with a non-finite tail, in A and in B.
    std::pair<std::size_t, std::size_t> countNonFiniteRuns() const;
    bool hasNonFiniteRun() const { return countNonFiniteRuns() != std::pair<std::size_t, std::size_t>(); }
    /// Each run's mean over the bins [`begin`, `end`).
    std::vector<double> computeMeans(std::size_t begin, std::size_t end) const;
    /// Each run's mean over the last quarter of the bins.
    std::vector<double> computeFinalMeans() const { return computeMeans(getBinCount() * 3 / 4, getBinCount()); }
    /// The means of A's and of B's entries in `values`, which has one entry per run.
    std::pair<double, double> computeGroupMeans(std::span<const double> values) const;
    /// The standard deviation of `values` about their group means. Requires at least three runs.
    double computePooledDeviation(std::span<const double> values) const;
    /// B's mean minus A's, for each bin.
    std::vector<double> computeGaps() const;
    double toMetricUnits(double value) const;
    /// The bin that contains `step`, or the next one; the last bin for any later step.
    std::size_t findBin(std::int64_t step) const;
    /// Whether both tables use the same step unit, as opposed to steps and epochs.
    bool hasSameAxis(const SeedTable& otherTable) const;
};

/// The moving average of `values`, with up to `radius` entries on each side.
std::vector<double> smoothValues(std::span<const double> values, std::size_t radius);

/// The variance of a second difference of white noise with the variance 1.
constexpr double secondDifferenceVariance = 6;

/// Uses the bins `first`, `first + lag` and `first + 2 * lag`.
inline double computeSecondDifference(std::span<const double> row, std::size_t first, std::size_t lag = 1)
{
    return row[first + 2 * lag] - 2 * row[first + lag] + row[first];
}

/// For each bin, a robust estimate of the noise's standard deviation, from second differences at `lag`. A trend or a
/// single jump does not affect it.
std::vector<double> estimateLocalNoise(std::span<const double> row, std::size_t lag = 1);

/// Bins the steps that all of `series` cover; empty if there are none.
std::optional<SeedTable> tabulateSeries(std::span<const Series* const> series, std::size_t runCountA, MetricRole role);

/// Each run's validation metric minus its training metric, in which most of the seed effect cancels.
SeedTable computeGeneralizationGap(const SeedTable& validation, const SeedTable& training);

/// The absolute second differences of row `run`, which never fall below what `table.noiseResolution` resolves.
std::vector<double> computePointNoise(const SeedTable& table, std::size_t run);

/// The logarithm of each run's point-to-point noise, or of `minNoise` if that is higher, in wider bins.
/// Empty without `noiseResolution` or enough bins.
std::optional<SeedTable> tabulateNoise(const SeedTable& table, double minNoise);

} // namespace rundiff
