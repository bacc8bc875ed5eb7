// Suggests the reruns that would resolve an undecided verdict.
#pragma once

#include "core/diagnose/diagnose.h"

namespace rundiff {

/// More seeds for each side that needs them, or a lockstep rerun; empty if neither would add evidence.
std::vector<RerunSuggestion> suggestFollowUpReruns(std::span<const Run> a, std::span<const Run> b,
                                                   const Comparison& comparison);

} // namespace rundiff
