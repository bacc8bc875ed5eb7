// Tests whether two groups of curves differ anywhere, with false alarms controlled over all steps and metrics.
#pragma once

#include "core/compare/seeds/seedpairs.h"

namespace rundiff {

/// For each table, the probability that seeds alone would show so large a gap in any of the tables. All have the same
/// groups, of three runs or more together. The result is deterministic.
std::vector<double> computePValues(std::span<const SeedTable> tables, const SeedPairs& pairs);

} // namespace rundiff
