#include "core/compare/values/noisebound.h"

#include "core/compare/values/valuethresholds.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace rundiff {
namespace {

namespace drift = valuethresholds::drift;

/// The standard deviation of a point about the curve, from first differences. It is bounded by the less noisy run,
/// so that an unstable run cannot raise its own limit.
double estimatePointNoise(const AlignedSeries& curve, std::size_t begin, std::size_t end)
{
    double squaresA = 0;
    double squaresB = 0;
    std::size_t count = 0;
    for (std::size_t row = begin + 1; row < end; ++row) {
        const double changeA = curve.a[row] - curve.a[row - 1];
        const double changeB = curve.b[row] - curve.b[row - 1];
        if (std::isfinite(changeA + changeB)) {
            squaresA += changeA * changeA;
            squaresB += changeB * changeB;
            ++count;
        }
    }
    const double sumOfSquares = std::min((squaresA + squaresB) / 2, 2 * std::min(squaresA, squaresB));
    return count == 0 ? 0 : std::sqrt(sumOfSquares / (2 * count));
}

bool isMonotonic(std::span<const double> values)
{
    return std::ranges::is_sorted(values) || std::ranges::is_sorted(values, std::greater());
}

/// The largest mean gap over [`begin`, `end`) that is within `deviations` standard deviations of the noise.
double computeNoiseBound(const AlignedSeries& curve, std::size_t begin, std::size_t end, double deviations)
{
    const auto expandWindow = [&](std::size_t rowCount) {
        return std::pair(begin - std::min(begin, rowCount), std::min(curve.size(), end + rowCount));
    };
    const auto [outerBegin, outerEnd] = expandWindow(drift::windowMargin);
    const double noise = deviations * estimatePointNoise(curve, outerBegin, outerEnd);
    if (!isMonotonic(std::span(curve.a).subspan(outerBegin, outerEnd - outerBegin)) &&
        !isMonotonic(std::span(curve.b).subspan(outerBegin, outerEnd - outerBegin))) {
        return noise;
    }
    // First differences of a monotonic curve measure its slope, which explains only a lag of `maxLagPoints`.
    const auto [innerBegin, innerEnd] = expandWindow(1);
    return std::min(noise, drift::maxLagPoints * std::numbers::sqrt2 * estimatePointNoise(curve, innerBegin, innerEnd));
}

/// `minDeviations` is the allowed mean gap, in standard deviations, for arbitrarily long windows.
bool isWindowWithinNoise(const AlignedSeries& curve, std::size_t begin, std::size_t end, double minDeviations)
{
    double gap = 0;
    double level = 0;
    for (std::size_t row = begin; row < end; ++row) {
        gap += curve.relativeGaps[row] > 0 ? curve.b[row] - curve.a[row] : 0;
        level += std::isfinite(curve.a[row]) ? std::abs(curve.a[row]) : 0;
    }
    const auto count = static_cast<double>(end - begin);
    const double deviations = std::max(minDeviations, drift::maxPointDeviations / std::sqrt(count));
    return std::abs(gap) <=
           std::max(computeNoiseBound(curve, begin, end, deviations) * count, drift::minRelativeGap * level);
}

/// Shared batch noise cancels in B − A, so a gap of constant sign is detectable even if each curve is noisy.
bool hasSystematicGap(const AlignedSeries& curve, std::size_t begin)
{
    double sum = 0;
    double sumOfSquares = 0;
    double level = 0;
    for (std::size_t row = begin; row < curve.size(); ++row) {
        const double gap = curve.relativeGaps[row] > 0 ? curve.b[row] - curve.a[row] : 0;
        sum += gap;
        sumOfSquares += gap * gap;
        level += std::isfinite(curve.a[row]) ? std::abs(curve.a[row]) : 0;
    }
    const auto count = static_cast<double>(curve.size() - begin);
    const double deviation = std::sqrt(std::max(0.0, sumOfSquares - sum * sum / count) / (count - 1));
    return count >= drift::minSystematicRowCount && std::abs(sum) > drift::minRelativeGap * level &&
           std::abs(sum) > count * deviation * std::max(1.0, drift::maxPointDeviations / std::sqrt(count));
}

} // namespace

bool isWithinNoise(const AlignedSeries& curve, std::size_t firstRow)
{
    const std::size_t rowCount = curve.size() - firstRow;
    const std::size_t count = std::min(rowCount, drift::windowCount);
    for (std::size_t index = 0; index < count; ++index) {
        if (!isWindowWithinNoise(curve, firstRow + rowCount * index / count, firstRow + rowCount * (index + 1) / count,
                                 drift::maxWindowDeviations)) {
            return false;
        }
    }
    return isWindowWithinNoise(curve, firstRow + rowCount / 2, curve.size(), drift::maxFinalDeviations) &&
           !hasSystematicGap(curve, firstRow + rowCount / 2);
}

} // namespace rundiff
