// A permutation test on three seeds a side has ten splits, and cannot go below p = 0.1. So the split is compared with
// random contrasts of the runs, which is exact for normally distributed seeds and keeps every correlation along a
// curve.
#include "core/compare/seeds/rotationtest.h"

#include "core/compare/seeds/seedthresholds.h"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>
#include <random>

// Without fused multiplication, so that every processor gives the same bits.
#ifdef __x86_64__
#define RUNDIFF_WIDE [[gnu::target_clones("avx2", "default")]]
#else
#define RUNDIFF_WIDE
#endif

namespace rundiff {
namespace {

using namespace seedthresholds;
using Vector = std::vector<double>;

/// Contrasts are processed in blocks that stay in the L1 cache.
constexpr std::size_t blockSize = 32;
constexpr std::size_t blockCount = rotationCount / blockSize + 1;
using Block = std::array<double, blockSize>;

double sumSquares(const Vector& values)
{
    return std::inner_product(values.begin(), values.end(), values.begin(), 0.0);
}

Vector subtractMean(Vector values)
{
    const double mean = std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
    std::ranges::for_each(values, [&](double& value) { value -= mean; });
    return values;
}

/// The subspace in which the null distribution is spherical: the runs about their mean, or the pairs' differences.
struct TestDesign {
    const SeedPairs& pairs;
    std::size_t runCount = 0;

    double getDimension() const { return static_cast<double>(pairs.empty() ? runCount - 1 : pairs.size()); }

    /// The differences of the pairs for a `sign` of -1, and their sums for 1.
    Vector combinePairs(const Vector& values, double sign) const
    {
        Vector combinedValues(pairs.size());
        for (std::size_t run = 0; run < pairs.size(); ++run) {
            combinedValues[run] = (values[pairs[run]] + sign * values[run]) / std::numbers::sqrt2;
        }
        return combinedValues;
    }

    Vector projectValues(const Vector& values) const
    {
        return pairs.empty() ? subtractMean(values) : combinePairs(values, -1);
    }

    double computeBetweenPairVariance(const Vector& values) const
    {
        return pairs.empty() ? 0 : sumSquares(subtractMean(combinePairs(values, 1))) / (getDimension() - 1);
    }
};

/// Unit vectors in the design's subspace, indexed by block and coordinate. The first is the real split.
using Contrasts = std::array<std::vector<Block>, blockCount>;

Contrasts makeContrasts(const TestDesign& design, std::size_t runCountA)
{
    std::mt19937_64 generator(1);
    std::normal_distribution<double> normal;
    Contrasts contrasts;
    for (std::size_t index = 0; index <= rotationCount; ++index) {
        Vector weights(design.runCount);
        for (std::size_t run = 0; run < weights.size(); ++run) {
            weights[run] = index == 0 ? run >= runCountA : normal(generator);
        }
        weights = design.projectValues(weights);
        const double norm = std::sqrt(sumSquares(weights));
        std::vector<Block>& block = contrasts.at(index / blockSize);
        block.resize(weights.size());
        for (std::size_t coordinate = 0; coordinate < weights.size(); ++coordinate) {
            block[coordinate][index % blockSize] = weights[coordinate] / norm;
        }
    }
    return contrasts;
}

/// The variance of a bin about its curve, from second differences so that a slope adds nothing.
Vector estimateBinVariances(const SeedTable& table, const TestDesign& design)
{
    Vector variances(table.getBinCount());
    Vector differences(table.rows.size());
    for (std::size_t bin = 0; bin < table.getBinCount() && table.getBinCount() >= 3; ++bin) {
        const std::size_t first = std::clamp<std::size_t>(bin, 1, table.getBinCount() - 2) - 1;
        std::ranges::transform(table.rows, differences.begin(),
                               [&](const Vector& row) { return computeSecondDifference(row, first); });
        variances[bin] =
            sumSquares(design.projectValues(differences)) / (secondDifferenceVariance * design.getDimension());
    }
    return variances;
}

/// One value of each run, such as its mean over a window, projected onto the design's subspace.
struct WindowFeature {
    Vector values;
    double sumOfSquares = 0;
    /// Prevents a variance that is small by chance from making any gap significant.
    double varianceFloor = 0;
};

WindowFeature makeFeature(const Vector& runValues, double varianceFloor, const TestDesign& design)
{
    // Relative to the squared value and to the sum of squares; above the rounding errors in a residual.
    constexpr double valueEpsilon = 1e-12;
    constexpr double sumEpsilon = 1e-9;
    WindowFeature feature{design.projectValues(runValues)};
    feature.sumOfSquares = sumSquares(feature.values);
    feature.varianceFloor = varianceFloor + betweenPairVarianceWeight * design.computeBetweenPairVariance(runValues) +
                            valueEpsilon * runValues.front() * runValues.front() + sumEpsilon * feature.sumOfSquares +
                            std::numeric_limits<double>::min();
    return feature;
}

/// Raises each contrast's entry of `maxima` to its largest squared t among `features`, times `weight`. The features are
/// of consecutive windows of one width, whose residual variances are pooled.
RUNDIFF_WIDE void updateMaxima(const std::vector<WindowFeature>& features, double weight, const Contrasts& contrasts,
                               double degreesOfFreedom, std::vector<Block>& maxima)
{
    std::vector<Block> squaredGaps(features.size());
    std::vector<Block> cumulativeResiduals(features.size() + 1);
    for (std::size_t block = 0; block < blockCount; ++block) {
        for (std::size_t index = 0; index < features.size(); ++index) {
            const WindowFeature& feature = features[index];
            Block gaps{};
            for (std::size_t coordinate = 0; coordinate < feature.values.size(); ++coordinate) {
                for (std::size_t lane = 0; lane < blockSize; ++lane) {
                    gaps[lane] += contrasts[block][coordinate][lane] * feature.values[coordinate];
                }
            }
            for (std::size_t lane = 0; lane < blockSize; ++lane) {
                const double squaredGap = gaps[lane] * gaps[lane];
                squaredGaps[index][lane] = squaredGap;
                cumulativeResiduals[index + 1][lane] =
                    cumulativeResiduals[index][lane] + std::max(feature.sumOfSquares - squaredGap, 0.0);
            }
        }
        Block blockMaxima = maxima[block];
        for (std::size_t index = 0; index < features.size(); ++index) {
            const WindowFeature& feature = features[index];
            const std::size_t begin = index - std::min(index, pooledWindowRadius);
            const std::size_t end = std::min(features.size(), index + pooledWindowRadius + 1);
            const double windowWeight = (1 - pooledVarianceWeight) / degreesOfFreedom;
            const double pooledWeight = pooledVarianceWeight / (degreesOfFreedom * static_cast<double>(end - begin));
            for (std::size_t lane = 0; lane < blockSize; ++lane) {
                const double squaredGap = squaredGaps[index][lane];
                const double pooledResidual = cumulativeResiduals[end][lane] - cumulativeResiduals[begin][lane];
                const double variance = windowWeight * (feature.sumOfSquares - squaredGap) +
                                        pooledWeight * pooledResidual + feature.varianceFloor;
                blockMaxima[lane] = std::max(blockMaxima[lane], weight * squaredGap / variance);
            }
        }
        maxima[block] = blockMaxima;
    }
}

/// Each contrast's statistic: the maximum over the means of windows of every width, and over the changes from one
/// window to the next, in which a seed's constant offset cancels.
std::vector<Block> computeStatistics(const SeedTable& table, const TestDesign& design, const Contrasts& contrasts)
{
    Block minimum{};
    minimum.fill(design.pairs.empty() ? 0 : minPairedStatistic);
    std::vector<Block> maxima(blockCount, minimum);
    const Vector binVariances = estimateBinVariances(table, design);
    const std::size_t binCount = table.getBinCount();
    for (std::size_t width = binCount; width >= std::max<std::size_t>(1, binCount / narrowestWindowDivisor);
         width /= 2) {
        std::vector<WindowFeature> levels;
        std::vector<WindowFeature> changes;
        // From the end, where a lasting gap is largest.
        for (std::size_t end = binCount; end >= width; end -= std::max<std::size_t>(1, width / 2)) {
            const std::size_t begin = end - width;
            const std::size_t previousBegin = begin - std::min(begin, width);
            const double binVariance = std::accumulate(&binVariances[previousBegin], &binVariances[end - 1] + 1, 0.0) /
                                       static_cast<double>(end - previousBegin);
            const double floor = table.varianceFloor + binVariance / static_cast<double>(width);
            Vector values = table.computeMeans(begin, end);
            levels.push_back(makeFeature(values, floor, design));
            if (begin > 0) {
                std::ranges::transform(values, table.computeMeans(previousBegin, begin), values.begin(), std::minus());
                changes.push_back(
                    makeFeature(values, floor + binVariance / static_cast<double>(begin - previousBegin), design));
            }
        }
        const double weight =
            table.statisticWeight *
            std::pow(static_cast<double>(width) / static_cast<double>(binCount), windowWeightExponent);
        updateMaxima(levels, weight, contrasts, design.getDimension() - 1, maxima);
        updateMaxima(changes, weight, contrasts, design.getDimension() - 1, maxima);
    }
    return maxima;
}

} // namespace

std::vector<double> computePValues(std::span<const SeedTable> tables, const SeedPairs& pairs)
{
    const TestDesign design{pairs, tables.front().rows.size()};
    const Contrasts contrasts = makeContrasts(design, tables.front().runCountA);
    std::vector<std::vector<Block>> statistics(tables.size());
    tbb::parallel_for(std::size_t{0}, tables.size(), [&](std::size_t index) {
        statistics[index] = computeStatistics(tables[index], design, contrasts);
    });
    Vector nullMaxima(rotationCount);
    for (const std::vector<Block>& blocks : statistics) {
        for (std::size_t index = 1; index <= rotationCount; ++index) {
            nullMaxima[index - 1] = std::max(nullMaxima[index - 1], blocks[index / blockSize][index % blockSize]);
        }
    }
    Vector pValues;
    for (const std::vector<Block>& blocks : statistics) {
        const auto exceedingCount =
            std::ranges::count_if(nullMaxima, [&](double nullMaximum) { return nullMaximum >= blocks[0][0]; });
        pValues.push_back(static_cast<double>(exceedingCount + 1) / (rotationCount + 1));
    }
    return pValues;
}

} // namespace rundiff
