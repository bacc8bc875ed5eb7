// Tests whether the gap between two drifting curves is within their point-to-point noise.
#pragma once

#include "core/compare/align/alignment.h"

namespace rundiff {

/// Tests the rows from `firstRow` on: window by window, and with a stricter bound over their second half.
bool isWithinNoise(const AlignedSeries& curve, std::size_t firstRow);

} // namespace rundiff
