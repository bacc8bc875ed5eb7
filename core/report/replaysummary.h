// Describes a replay's result for the terminal, reports and the window.
#pragma once

#include "core/compare/comparison.h"
#include "core/compare/replay/replayresult.h"
#include "core/diagnose/replay/findingtext.h"

namespace rundiff {

/// For Basis::Replay.
std::string formatReplayVerdict(const Comparison& comparison);

/// What the replay left out, and why it does not decide the verdict. Empty without a replay.
std::vector<std::string> formatReplayCaveats(const Comparison& comparison);

/// The findings that are more than rounding error, the faults first, up to a limit for reading.
std::vector<replay::StepFinding> selectShownFindings(const replay::ReplayResult& result);

/// "Step 3, in the forward pass of fc1: …."
std::string formatFindingLine(const replay::StepFinding& entry, const replay::RunNames& names);

/// How many modules were replayed, and how many of them have only rounding error or are not shown.
std::vector<std::string> formatReplayTotals(const replay::ReplayResult& result);

} // namespace rundiff
