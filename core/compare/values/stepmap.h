// Finds a loss that matches only after one run's steps are scaled or shifted.
#pragma once

#include "core/compare/values/valueverdict.h"

namespace rundiff {

struct StepAxisVerdict {
    MethodVerdict result;
    StepMap stepMap;
};

/// `values` is the result of the values method for `curves`, which are sorted with the losses first.
std::optional<StepAxisVerdict> computeStepAxisVerdict(const Run& a, const Run& b,
                                                      const std::vector<AlignedSeries>& curves, double tolerance,
                                                      const ValueVerdict& values);

} // namespace rundiff
