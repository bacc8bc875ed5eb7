// The causes that a replay finds, and when to suggest one.
#pragma once

#include "core/compare/replay/replayresult.h"
#include "core/diagnose/diagnose.h"

namespace rundiff::replay {

/// Puts the first fault of `diagnosis.comparison.replay` first, or drops the suspicions that the replay refutes.
void applyReplayToCauses(const Run& a, const Run& b, Diagnosis& diagnosis);

/// The `rundiff replay` line if a replay would decide the verdict or narrow down its fault; otherwise empty.
std::string suggestReplayCommand(const Run& a, const Run& b, const Comparison& comparison);

/// One cause for each module that loses precision in the replay of `run` against itself in fp32.
std::vector<Cause> listPrecisionLosses(const RunInfo& run, const ReplayResult& result);

} // namespace rundiff::replay
