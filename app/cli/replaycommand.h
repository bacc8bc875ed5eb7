// Runs a replay in the foreground.
#pragma once

#include "app/cli/commands.h"
#include "core/replay/replayjob.h"

namespace rundiff::cli {

/// Asks for confirmations, and prints the progress. Without `b`, replays `a` against itself in fp32.
replay::ReplayOutcome replayRuns(const Workspace& workspace, Run a, std::optional<Run> b,
                                 const CommandArguments& arguments);

} // namespace rundiff::cli
