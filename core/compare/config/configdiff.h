// Finds the differences between two runs' settings, packages and hardware.
#pragma once

#include "core/compare/comparison.h"

namespace rundiff {

/// Sorted by relevance. A DifferenceKind for which either run has no entries is skipped.
std::vector<Difference> findDifferences(const RunInfo& a, const RunInfo& b);

/// Splits `rankedDifferences` into `comparison.differences` and `comparison.incidentalDifferences`.
void storeDifferences(std::vector<Difference> rankedDifferences, Comparison& comparison);

} // namespace rundiff
