// Tests whether two curves have an equal prefix beyond chance, which implies the same seed and data order.
#pragma once

#include "core/compare/align/alignment.h"

namespace rundiff {

bool hasMatchingPrefix(const AlignedSeries& curve, double tolerance);

} // namespace rundiff
