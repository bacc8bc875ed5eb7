#include "core/compare/singlepair/curvepair.h"

#include "core/compare/align/alignment.h"
#include "core/compare/singlepair/pairthresholds.h"

#include <algorithm>
#include <cmath>

namespace rundiff {
namespace {

using namespace pairthresholds;
using Vector = std::vector<double>;

Vector subtractCurves(const Vector& b, const Vector& a)
{
    Vector differences(b.size());
    std::ranges::transform(b, a, differences.begin(), std::minus());
    return differences;
}

std::optional<CurvePair::RandomWalk> detectRandomWalk(const Vector& gaps)
{
    const Vector stepSizes = estimateLocalNoise(gaps, random_walk::lag);
    if (gaps.size() < random_walk::minBinCount ||
        computeMedian(stepSizes) <= random_walk::minGrowth * computeMedian(estimateLocalNoise(gaps))) {
        return std::nullopt;
    }
    const double maxGrowth = std::sqrt(random_walk::lag);
    const double growth =
        gaps.size() < 3 * random_walk::minBinCount
            ? maxGrowth
            : computeMedian(estimateLocalNoise(gaps, random_walk::lag * random_walk::lag)) / computeMedian(stepSizes);
    return CurvePair::RandomWalk{stepSizes, random_walk::rangeFactor * std::pow(std::clamp(growth, 1.0, maxGrowth), 2)};
}

double computeTotalProgress(const CurvePair::Curve& run)
{
    return run.smoothedValues.front() - std::ranges::min(run.smoothedValues);
}

double computePlateauIndex(const CurvePair::Curve& run)
{
    const auto countBinsTo = [&](double fraction) {
        const double target = run.smoothedValues.front() - fraction * computeTotalProgress(run);
        const auto it = std::ranges::find_if(run.smoothedValues, [&](double value) { return value <= target; });
        return static_cast<double>(it - run.smoothedValues.begin());
    };
    // The last bin above the first target, so that a curve that falls within one bin has the index 0.
    return std::max(0.0, countBinsTo(plateauProgressFractions[0]) - 1) /
           (countBinsTo(plateauProgressFractions[1]) + 0.5);
}

} // namespace

double CurvePair::Curve::computeMean(std::size_t begin, std::size_t width) const
{
    return computeFiniteMean(std::span(values).subspan(begin, width));
}

CurvePair::CurvePair(SeedTable source, bool isHigherBetter)
    : table(std::move(source)),
      smoothingRadius(table.getBinCount() / smoothingRadiusDivisor),
      progress(table.getBinCount())
{
    for (std::size_t side = 0; side < runs.size(); ++side) {
        Curve& run = runs.at(side);
        run.values = table.rows[side];
        if (isHigherBetter) {
            std::ranges::transform(run.values, run.values.begin(), std::negate());
        }
        run.smoothedValues = smoothValues(run.values, smoothingRadius);
        run.noise = estimateLocalNoise(run.values);
        double minValue = run.values.front();
        for (std::size_t bin = 0; bin < table.getBinCount(); ++bin) {
            minValue = std::min(minValue, run.smoothedValues[bin]);
            progress[bin] = std::max(progress[bin], run.values.front() - minValue);
        }
    }
    smoothedGaps = subtractCurves(runs[1].smoothedValues, runs[0].smoothedValues);
    drift = estimateLocalNoise(smoothedGaps, 2 * smoothingRadius + 1);
    plateauIndex = computePlateauIndex(*std::ranges::max_element(runs, {}, computeTotalProgress));
    randomWalk = detectRandomWalk(subtractCurves(runs[1].values, runs[0].values));
    const Vector finalMeans = table.computeFinalMeans();
    level = table.isLogarithmic ? 1 : std::max(std::abs(finalMeans[0]), std::abs(finalMeans[1]));
}

double CurvePair::estimateGapNoise(std::size_t bin, std::size_t width) const
{
    return std::hypot(runs[0].noise[bin], runs[1].noise[bin]) / std::sqrt(width);
}

double CurvePair::estimateWalkDistance(std::size_t bin, std::size_t binCount) const
{
    return randomWalk ? randomWalk->stepSizes[bin] * std::min(std::sqrt(binCount), randomWalk->range) : 0;
}

std::int64_t CurvePair::getFirstStep(std::size_t bin) const
{
    return bin > 0 ? table.lastSteps[bin - 1] + 1 : table.firstSteps.front();
}

} // namespace rundiff
