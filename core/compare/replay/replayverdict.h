// Decides which steps to replay, and what a replay's result means for the verdict.
#pragma once

#include "core/compare/methodverdict.h"
#include "core/compare/replay/replayresult.h"

namespace rundiff::replay {

/// Returns the reason if `run` has no command that trains with PyTorch.
std::optional<Message> checkReplayable(const RunInfo& run);

/// Whether a replay measures the code that `traces` blames. It shares A's state and data, so it cannot find those.
bool coversFault(const tracing::TraceComparison& traces);

/// The step of the fault. Otherwise the suspected or the first step, and the last. `traces` may be null.
std::vector<std::int64_t> chooseReplaySteps(const Trace& traceA, const tracing::TraceComparison* traces);

/// The first finding that exceeds rounding error, but by too little to be a fault.
std::optional<StepFinding> findBorderlineFinding(const ReplayResult& result);

/// `otherVerdict` is that of the other methods. Empty if the replay neither finds a fault nor settles that verdict.
std::optional<MethodVerdict> computeReplayVerdict(const ReplayResult& result, const Run& a,
                                                  const tracing::TraceComparison* traces, MethodVerdict otherVerdict);

} // namespace rundiff::replay
