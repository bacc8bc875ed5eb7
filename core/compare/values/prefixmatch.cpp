#include "core/compare/values/prefixmatch.h"

#include "core/compare/values/valuethresholds.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace rundiff {
namespace {

/// The value of the lowest set mantissa bit: 0.5 matches by chance far more often than 0.5012783.
double getLowestBitValue(double value)
{
    constexpr int fractionBits = 52;
    const int trailingZeroCount =
        std::countr_zero(std::bit_cast<std::uint64_t>(value) | std::uint64_t{1} << fractionBits);
    return value == 0 ? 1 : std::ldexp(1, std::ilogb(value) - fractionBits + trailingZeroCount);
}

/// A model with a zero-initialized last layer has the loss ln(class count) for every seed.
bool isUniformPredictionLoss(double loss, double resolution)
{
    const double classCount = std::round(std::exp(loss));
    return classCount >= 2 && std::abs(loss - std::log(classCount)) <=
                                  std::max(resolution, valuethresholds::fullPrecisionResolution) * loss;
}

/// The information in a match at `row`. A first validation may be of pretrained weights, so it gives 0 bits.
double estimateEvidenceBits(const AlignedSeries& curve, std::size_t row)
{
    const std::vector<double>& values = curve.a;
    const double value = values[row];
    if (!std::isfinite(value) || (row > 0 && value == values[row - 1]) ||
        (row == 0 &&
         (isValidationMetric(curve.name) || isUniformPredictionLoss(value, curve.getRelativeResolution(row))))) {
        return 0;
    }
    // Fractions such as 98/1000 recur by chance regardless of their digit count.
    if (curve.role == MetricRole::Quality) {
        return 1;
    }
    const double spread = row < 2 ? valuethresholds::prefix::initialSeedSpread * std::abs(value)
                                  : std::abs(value - 2 * values[row - 1] + values[row - 2]) / 2;
    // A few trailing zero bits occur by chance, and do not indicate a round number.
    const double resolution = std::max(
        {std::abs(value) * std::max({valuethresholds::prefix::float32Epsilon, curve.getRelativeResolution(row),
                                     2 * curve.relativeGaps[row]}),
         getLowestBitValue(value) > valuethresholds::prefix::roundNumberBit * std::abs(value) ? getLowestBitValue(value)
                                                                                              : 0});
    return spread > 2 * resolution && std::isfinite(spread) ? std::log2(spread / resolution) : 1;
}

} // namespace

bool hasMatchingPrefix(const AlignedSeries& curve, double tolerance)
{
    const std::size_t matchingRowCount = curve.findFirstRowAbove(tolerance).value_or(curve.size());
    double evidenceBits = 0;
    for (std::size_t row = 0; row < matchingRowCount && evidenceBits < valuethresholds::prefix::minEvidenceBits;
         ++row) {
        evidenceBits += estimateEvidenceBits(curve, row);
    }
    return evidenceBits >= valuethresholds::prefix::minEvidenceBits;
}

} // namespace rundiff
