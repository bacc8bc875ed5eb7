// Compares two groups of seeds.
#pragma once

#include "core/compare/compare.h"

#include <span>

namespace rundiff {

/// `a` is the baseline. Groups with pairwise equal seeds are compared pair by pair if all pairs agree on whether they
/// diverge. Other groups are tested against their seed variance. Throws Error if they have no comparable metric.
Comparison compareGroups(std::span<const Run> a, std::span<const Run> b, const CompareOptions& options = {});

} // namespace rundiff
