// Normalizes logging conventions that would otherwise appear as differences between runs.
#pragma once

#include "core/run/run.h"

namespace rundiff {

/// A copy of `run` without NaN placeholders, if a series is NaN in most rows and has periodic measurements.
std::optional<Run> removeNanPlaceholders(const Run& run);

/// Throws Error if one run logs by epoch and the other by step.
void requireSameStepUnit(const Run& a, const Run& b);

/// The last step of the run's losses and quality metrics.
std::int64_t getRunLength(const Run& run);

} // namespace rundiff
