// The trace method: decides from the traced tensors, and checks the logged metrics against them.
#pragma once

#include "core/compare/trace/tracecomparison.h"
#include "core/compare/values/valueverdict.h"

namespace rundiff::tracing {

struct TraceVerdict {
    /// Empty if the runs use different random numbers and have no fault, so that only their curves can decide.
    std::optional<MethodVerdict> result;
    /// Its fault may be a logged value, unlike that of compareTracedRuns().
    TraceComparison traces;
    /// In a traced tensor or, if all of those are bit-identical, in a logged value.
    std::optional<DivergencePoint> firstDifference;
};

/// Empty unless both runs have comparable traces. `hasLateStart` says that one run lacks the other's first steps.
std::optional<TraceComparison> compareTracedRuns(const Run& a, const Run& b, bool hasLateStart,
                                                 const ModulePairs& modulePairs);

/// `hints`, with the assumptions about random numbers and rounding replaced by what `traces` show.
ComparisonHints refineHints(ComparisonHints hints, const TraceComparison& traces);

/// `values` is the result of the values method for `curves`, with the hints from refineHints().
TraceVerdict computeTraceVerdict(const Run& b, const std::vector<AlignedSeries>& curves, double tolerance,
                                 const ValueVerdict& values, TraceComparison traces);

} // namespace rundiff::tracing
