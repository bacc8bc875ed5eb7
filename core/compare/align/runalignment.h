// Matches, aligns and selects the metrics of two runs.
#pragma once

#include "core/compare/align/alignment.h"
#include "core/compare/compare.h"

namespace rundiff {

/// True for every metric if `options.metrics` is empty.
bool isRequestedMetric(const std::string& metric, const CompareOptions& options);

/// The curves that both runs logged, losses first, including unrequested ones. Stores the names of the other metrics
/// in `comparison`. Throws Error unless a requested curve is deciding.
std::vector<AlignedSeries> alignRuns(const Run& a, const Run& b, const CompareOptions& options, Comparison& comparison);

} // namespace rundiff
