// The seeds method: tests the gap between two groups of runs against their seed variance.
#pragma once

#include "core/compare/align/seedtable.h"
#include "core/compare/methodverdict.h"

#include <span>

namespace rundiff {

/// `tables` has one entry for each of `metrics`, whose `effect` must be set. The deciding metrics come first, and
/// there is at least one.
MethodVerdict computeSeedVerdict(std::span<const SeedTable> tables, std::span<const MetricComparison> metrics);

} // namespace rundiff
