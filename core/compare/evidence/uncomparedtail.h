// Checks the steps that B has after the baseline's last, which no comparison covers.
#pragma once

#include "core/compare/comparison.h"

#include <span>

namespace rundiff {

/// An entry for each run of `b` and deciding metric that becomes much worse after the last step of `a`. Its kind is
/// MetricStoppedEarly, for the baseline. Unlike other entries of that kind, it has a `value` and an `expectedValue`.
std::vector<MissingEvidence> findUncomparedRegressions(std::span<const Run> a, std::span<const Run> b,
                                                       const Comparison& comparison);

} // namespace rundiff
