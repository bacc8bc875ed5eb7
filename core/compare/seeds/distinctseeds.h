// Determines from the first logged values which runs have the same seed.
#pragma once

#include "core/run/run.h"

#include <span>
#include <vector>

namespace rundiff {

/// A cheap test that avoids a full comparison of two long runs with different seeds.
bool mayShareSeed(const Run& a, const Run& b);

/// One run for each distinct seed of `group`. Reruns of a seed would underestimate the seed variance.
std::vector<const Run*> selectDistinctSeeds(std::span<const Run> group);

} // namespace rundiff
