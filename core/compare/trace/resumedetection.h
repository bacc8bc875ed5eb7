// Aligns a resumed traced run, whose trace restarts at step 0 from the weights of a checkpoint.
#pragma once

#include "core/run/run.h"

namespace rundiff::tracing {

/// If `run` was resumed from a step of `originalRun`: a copy without its trace, whose trace metrics are shifted to the
/// step numbers of `originalRun`.
std::optional<Run> alignResumedRun(const Run& run, const Run& originalRun);

} // namespace rundiff::tracing
