// Finds a transient rise of a loss that only one side has.
#pragma once

#include "core/compare/comparison.h"

#include <span>

namespace rundiff {

/// The relatively largest one in the deciding losses of `comparison`, in any run of `a` or `b`.
std::optional<LossSpike> findLossSpike(std::span<const Run> a, std::span<const Run> b, const Comparison& comparison);

} // namespace rundiff
