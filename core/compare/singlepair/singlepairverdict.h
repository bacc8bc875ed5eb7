// The single-pair method: tests the metrics that the values method left undecided against the typical seed variance.
#pragma once

#include "core/compare/values/valueverdict.h"

namespace rundiff {

/// Diverged, or empty if no gap exceeds its limit: one pair can never show that a gap is only seed variance.
/// `values` is the result of the values method for `curves`.
std::optional<MethodVerdict> computeSinglePairVerdict(const Run& a, const Run& b,
                                                      const std::vector<AlignedSeries>& curves,
                                                      const ComparisonHints& hints, const ValueVerdict& values);

} // namespace rundiff
