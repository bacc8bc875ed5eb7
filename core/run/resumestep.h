// Finds the step at which one trace resumed another, by comparing weight hashes.
#pragma once

#include "core/run/trace.h"

#include <optional>

namespace rundiff {

/// The number of steps after which `originalTrace` had the initial weights of `resumedTrace`; 0 if both traces
/// have the same initial weights.
std::optional<std::int64_t> findResumeStep(const Trace& resumedTrace, const Trace& originalTrace);

} // namespace rundiff
