// Queries on a single trace that several rules share.
#pragma once

#include "core/run/trace.h"

#include <map>
#include <optional>

namespace rundiff::rules {

/// The value of each scalar site on rank 0 at `step`.
std::map<TraceSite, double> getScalarValues(const Trace& trace, std::int64_t step);

/// The first fully traced step at or after `step`.
std::optional<std::int64_t> findNextFullTraceStep(const Trace& trace, std::int64_t step);

/// Whether all ranks have the same weights before step 0. Model-parallel ranks do not.
bool hasEqualInitialWeights(const Trace& trace);

/// Whether the trace omits sharded parameters or tensors of an unsupported kind.
bool hasUntracedTensors(const Trace& trace);

/// The number of backward passes per rank and update. `step` must be fully traced.
int countBackwardPasses(const Trace& trace, std::int64_t step);

} // namespace rundiff::rules
