#include "core/compare/align/seedtable.h"

#include "core/compare/align/alignment.h"
#include "core/compare/align/nonfinitetail.h"
#include "core/compare/align/resampling.h"
#include "core/compare/seeds/seedthresholds.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <ranges>

namespace rundiff {
namespace {

constexpr std::size_t maxBinCount = 200;
/// A value is a percentage if its ratio to the other side's fraction is within a factor of two of 100.
constexpr double minPercentRatio = 50;
constexpr double maxPercentRatio = 200;
/// The local noise is a median over a radius of the bin count divided by this, and of at least `minNoiseRadius` lags.
constexpr std::size_t noiseRadiusDivisor = 10;
constexpr std::size_t minNoiseRadius = 7;

std::span<const double> getNeighborhood(std::span<const double> values, std::size_t index, std::size_t radius)
{
    return values.first(std::min(values.size(), index + radius + 1)).subspan(index - std::min(index, radius));
}

std::int64_t getMaxLastStep(std::span<const Series* const> side)
{
    return std::ranges::max(
        side | std::views::transform([](const Series* runSeries) { return runSeries->points.steps.back(); }));
}

/// Divides one side by 100 if it logs a percentage and the other a fraction, at both the first and the final bins.
void convertPercentToFraction(SeedTable& table)
{
    const auto [firstA, firstB] = table.computeGroupMeans(table.computeMeans(0, 1));
    const auto [finalMeanA, finalMeanB] = table.computeGroupMeans(table.computeFinalMeans());
    const auto isPercent = [](double x, double fraction) {
        return fraction > 0 && fraction <= 1 && x > minPercentRatio * fraction && x < maxPercentRatio * fraction;
    };
    const bool isPercentA = finalMeanA > 1 && isPercent(firstA, firstB) && isPercent(finalMeanA, finalMeanB);
    const bool isPercentB = finalMeanB > 1 && isPercent(firstB, firstA) && isPercent(finalMeanB, finalMeanA);
    for (std::size_t run = 0; run < table.rows.size(); ++run) {
        if (run < table.runCountA ? isPercentA : isPercentB) {
            std::ranges::for_each(table.rows[run], [](double& value) { value /= 100; });
        }
    }
}

/// The coarsest power of `base` that all of `values` are multiples of, or 0 if there is none above `minimum`.
double findGridSpacing(std::span<const double> values, double base, double minimum)
{
    // Decimal values are inexact in binary.
    constexpr double tolerance = 0.25;
    const auto isOnGrid = [&](double spacing) {
        return std::ranges::all_of(
            values, [&](double value) { return std::abs(std::remainder(value, spacing)) < tolerance * minimum; });
    };
    double spacing = 1;
    while (spacing >= minimum && !isOnGrid(spacing)) {
        spacing /= base;
    }
    return spacing >= minimum ? spacing : 0;
}

/// The relative spacing of the last values of `series`, which may be rounded to decimals or to half precision.
double findResolution(const Series& series)
{
    constexpr std::size_t sampleCount = 16;
    // Single precision has about this spacing.
    constexpr double minResolution = 1e-6;
    const std::span values = std::span(series.points.values).last(std::min(sampleCount, series.points.size()));
    const double level = computeFiniteMean(values);
    if (!(level > 0)) {
        return minResolution;
    }
    const double minimum = minResolution * level;
    return std::max({minimum, findGridSpacing(values, 10, minimum), findGridSpacing(values, 2, minimum)}) / level;
}

} // namespace

std::pair<std::size_t, std::size_t> SeedTable::countNonFiniteRuns() const
{
    const auto countNonFinite = [](auto steps) {
        return steps.size() - std::ranges::count(steps, std::optional<std::int64_t>());
    };
    return {countNonFinite(std::span(nonFiniteSteps).first(runCountA)),
            countNonFinite(std::span(nonFiniteSteps).subspan(runCountA))};
}

std::vector<double> SeedTable::computeMeans(std::size_t begin, std::size_t end) const
{
    std::vector<double> values;
    values.reserve(rows.size());
    for (const std::vector<double>& row : rows) {
        values.push_back(computeFiniteMean(std::span(row).subspan(begin, end - begin)));
    }
    return values;
}

std::pair<double, double> SeedTable::computeGroupMeans(std::span<const double> values) const
{
    return {computeFiniteMean(values.first(runCountA)), computeFiniteMean(values.subspan(runCountA))};
}

double SeedTable::computePooledDeviation(std::span<const double> values) const
{
    const auto [a, b] = computeGroupMeans(values);
    double sumOfSquares = 0;
    for (std::size_t run = 0; run < values.size(); ++run) {
        sumOfSquares += std::pow(values[run] - (run < runCountA ? a : b), 2);
    }
    return std::sqrt(sumOfSquares / static_cast<double>(values.size() - 2));
}

double SeedTable::toMetricUnits(double value) const
{
    return isLogarithmic ? std::exp(value) : value;
}

std::vector<double> SeedTable::computeGaps() const
{
    std::vector<double> values;
    for (std::size_t bin = 0; bin < getBinCount(); ++bin) {
        const auto [a, b] = computeGroupMeans(computeMeans(bin, bin + 1));
        values.push_back(b - a);
    }
    return values;
}

std::size_t SeedTable::findBin(std::int64_t step) const
{
    return std::min<std::size_t>(std::ranges::lower_bound(lastSteps, step) - lastSteps.begin(), getBinCount() - 1);
}

bool SeedTable::hasSameAxis(const SeedTable& otherTable) const
{
    const auto [minLastStep, maxLastStep] = std::minmax(lastSteps.back(), otherTable.lastSteps.back());
    return minLastStep > maxLastStep / 2;
}

std::vector<double> smoothValues(std::span<const double> values, std::size_t radius)
{
    std::vector<double> means;
    means.reserve(values.size());
    for (std::size_t bin = 0; bin < values.size(); ++bin) {
        means.push_back(computeFiniteMean(getNeighborhood(values, bin, radius)));
    }
    return means;
}

std::vector<double> estimateLocalNoise(std::span<const double> row, std::size_t lag)
{
    // The median of |x - 2y + z| over standard normal values.
    constexpr double medianNormalSecondDifference = 1.652;
    std::vector<double> secondDifferences;
    for (std::size_t bin = 2 * lag; bin < row.size(); ++bin) {
        secondDifferences.push_back(std::abs(computeSecondDifference(row, bin - 2 * lag, lag)) /
                                    medianNormalSecondDifference);
    }
    const std::size_t radius = std::max({minNoiseRadius * lag, row.size() / noiseRadiusDivisor});
    std::vector<double> localNoise(row.size());
    for (std::size_t bin = 0; bin < row.size() && !secondDifferences.empty(); ++bin) {
        const auto window = getNeighborhood(secondDifferences,
                                            std::min(bin - std::min(bin, lag), secondDifferences.size() - 1), radius);
        localNoise[bin] = computeMedian({window.begin(), window.end()});
    }
    return localNoise;
}

std::optional<SeedTable> tabulateSeries(std::span<const Series* const> series, std::size_t runCountA, MetricRole role)
{
    const std::span<const std::int64_t> steps = findCommonSteps(series);
    SeedTable table{.runCountA = runCountA, .pointCount = std::ssize(steps)};
    const std::size_t binCount = std::min(maxBinCount, steps.size());
    const auto getFirstRow = [&](std::size_t bin) { return steps.size() * bin / binCount; };
    for (std::size_t bin = 0; bin < binCount; ++bin) {
        table.firstSteps.push_back(steps[getFirstRow(bin)]);
        table.lastSteps.push_back(steps[getFirstRow(bin + 1) - 1]);
    }
    double minMean = std::numeric_limits<double>::infinity();
    double maxMean = -minMean;
    // Stays empty if every run has points at exactly `steps`.
    std::vector<double> resampledValues;
    for (const Series* runSeries : series) {
        const std::span<const double> values = resampleValues(runSeries->points, steps, resampledValues);
        std::vector<double>& row = table.rows.emplace_back();
        for (std::size_t bin = 0; bin < binCount; ++bin) {
            const double mean = row.emplace_back(
                computeFiniteMean(values.subspan(getFirstRow(bin), getFirstRow(bin + 1) - getFirstRow(bin))));
            minMean = std::fmin(minMean, mean);
            maxMean = std::fmax(maxMean, mean);
        }
    }
    if (minMean > maxMean) {
        return std::nullopt;
    }
    if (role == MetricRole::Quality && runCountA < series.size()) {
        convertPercentToFraction(table);
    }
    table.firstStepsDiffer = series.front()->points.steps.front() != series.back()->points.steps.front();
    // Average before taking logarithms: a mean of logarithms is biased low for smaller batches, such as one rank's.
    table.isLogarithmic = role == MetricRole::Loss && minMean > 0;
    if (table.isLogarithmic && resampledValues.empty() && isValidationMetric(series.front()->name)) {
        table.noiseResolution = std::ranges::max(
            series | std::views::transform([](const Series* metric) { return findResolution(*metric); }));
    }
    // NaN counts as the worst value of any run.
    const double worstValue = role == MetricRole::Quality ? minMean : maxMean;
    table.isTruncated =
        runCountA < series.size() &&
        2 * steps.back() < std::min(getMaxLastStep(series.first(runCountA)), getMaxLastStep(series.subspan(runCountA)));
    for (std::vector<double>& row : table.rows) {
        const Series& runSeries = *series[table.nonFiniteSteps.size()];
        table.nonFiniteSteps.push_back(role == MetricRole::Loss || std::isnan(row.back()) ? findNonFiniteTail(runSeries)
                                                                                          : std::nullopt);
        for (double& value : row) {
            value = std::isnan(value) ? worstValue : value;
            value = table.isLogarithmic ? std::log(value) : value;
        }
    }
    // Some loggers end every run with one row of NaN.
    if (std::ranges::count(table.nonFiniteSteps, std::optional(series.front()->points.steps.back())) ==
        std::ssize(series)) {
        std::ranges::fill(table.nonFiniteSteps, std::nullopt);
    }
    return table;
}

SeedTable computeGeneralizationGap(const SeedTable& validation, const SeedTable& training)
{
    SeedTable table = validation;
    for (std::size_t bin = 0; bin < table.getBinCount(); ++bin) {
        const std::size_t last = training.findBin(table.lastSteps[bin]);
        const std::size_t first = bin > 0 ? std::min(last, training.findBin(table.lastSteps[bin - 1] + 1)) : 0;
        const std::vector<double> trainingMeans = training.computeMeans(first, last + 1);
        for (std::size_t run = 0; run < trainingMeans.size(); ++run) {
            table.rows[run][bin] -= trainingMeans[run];
        }
    }
    return table;
}

std::vector<double> computePointNoise(const SeedTable& table, std::size_t run)
{
    // Rounding each of three values changes their second difference by at most twice the resolution.
    const double floor = 2 * *table.noiseResolution;
    std::vector<double> noise;
    for (std::size_t bin = 0; bin + 2 < table.getBinCount(); ++bin) {
        noise.push_back(std::max(floor, std::abs(computeSecondDifference(table.rows[run], bin))));
    }
    return noise;
}

std::optional<SeedTable> tabulateNoise(const SeedTable& table, double minNoise)
{
    using namespace seedthresholds;
    const std::size_t count = table.getBinCount() - std::min<std::size_t>(table.getBinCount(), 2);
    const std::size_t binCount = std::min(maxNoiseBinCount, count / minPointsPerNoiseBin);
    if (!table.noiseResolution || binCount < minNoiseBinCount) {
        return std::nullopt;
    }
    SeedTable result{.runCountA = table.runCountA, .isLogarithmic = true, .varianceFloor = logNoiseVarianceFloor};
    const auto getEdge = [&](std::size_t bin) { return count * bin / binCount; };
    for (std::size_t bin = 0; bin < binCount; ++bin) {
        // A second difference is assigned to the last of its three bins, the first at which a change affects it.
        result.firstSteps.push_back(table.firstSteps[bin > 0 ? getEdge(bin) + 2 : 0]);
        result.lastSteps.push_back(table.lastSteps[getEdge(bin + 1) + 1]);
    }
    for (std::size_t run = 0; run < table.rows.size(); ++run) {
        const std::vector<double> noise = computePointNoise(table, run);
        std::vector<double>& row = result.rows.emplace_back();
        for (std::size_t bin = 0; bin < binCount; ++bin) {
            const std::span values = std::span(noise).first(getEdge(bin + 1)).subspan(getEdge(bin));
            const double sumOfSquares = std::inner_product(values.begin(), values.end(), values.begin(), 0.0);
            row.push_back(std::log(std::max(minNoise, std::sqrt(sumOfSquares / static_cast<double>(values.size())))));
        }
    }
    return result;
}

} // namespace rundiff
