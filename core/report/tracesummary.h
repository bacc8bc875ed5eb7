// Formats the verdicts on traces.
#pragma once

#include "core/compare/trace/tracecomparison.h"

namespace rundiff {

/// "in the backward pass of features.3, on rank 1"
std::string formatTraceLocation(const DivergencePoint& point);

/// Empty if the verdict is based on curves.
std::optional<std::string> formatTraceVerdict(const Comparison& comparison);

/// For the verdict Rounding: the smallest relative error that the traces rule out up to the last verified step.
std::optional<double> findRuledOutError(const Comparison& comparison);

/// One line for each of the first few origins, with faults preferred. Empty if the verdict names the only one.
std::vector<std::string> formatErrorOrigins(const Comparison& comparison);

/// Notes on an RNG mismatch and on code that was not traced.
std::vector<std::string> formatTraceCaveats(const Comparison& comparison);

} // namespace rundiff
