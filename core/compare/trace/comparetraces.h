// Compares two traces step by step.
#pragma once

#include "core/compare/trace/rngmismatch.h"
#include "core/compare/trace/tracecomparison.h"

namespace rundiff::tracing {

/// Empty if the traces have no weights or module outputs in common, as for two different models.
std::optional<TraceComparison> compareTraces(const Trace& a, const Trace& b, const NumericContext& context,
                                             const ModulePairs& modulePairs = {});

} // namespace rundiff::tracing
