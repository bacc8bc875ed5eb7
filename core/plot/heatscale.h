// The heat map's scales: from relative distance to error level, and from pixels to cells.
#pragma once

#include "core/plot/range.h"

#include <cstdint>
#include <vector>

namespace rundiff {

/// A relative distance quantized to one byte. When cells are merged, the higher level is shown.
using ErrorLevel = std::uint8_t;

namespace errorlevel {

/// The step has only per-phase summaries, so there is no per-module data.
constexpr ErrorLevel summaryOnly = 0;
/// There is no comparable tensor.
constexpr ErrorLevel none = 1;
constexpr ErrorLevel bitwiseEqual = 2;
/// Logarithmic scale, from `minDistance` or below to 1 or above.
constexpr ErrorLevel minimum = 3;
constexpr ErrorLevel maximum = 254;
/// Only one run has NaN or infinity.
constexpr ErrorLevel nonFiniteMismatch = 255;

constexpr double minDistance = 1e-8;

} // namespace errorlevel

/// For tensors that are not bitwise equal.
ErrorLevel toErrorLevel(double distance);
/// The inverse of toErrorLevel() for `level` from `minimum` to `maximum`, accurate to 4%.
double toDistance(ErrorLevel level);

/// The half-open range [first, end) of steps or rows.
struct CellRange {
    std::int64_t first = 0;
    std::int64_t end = 0;

    bool empty() const { return first >= end; }
    bool operator==(const CellRange&) const = default;
};

/// Returns the cell range of each pixel. Cell i covers [i - 0.5, i + 0.5]; every cell in `view` maps to a pixel.
std::vector<CellRange> mapPixelsToCells(Range view, int pixelCount, std::int64_t cellCount);

} // namespace rundiff
