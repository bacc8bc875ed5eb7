// Runs a planned replay.
#pragma once

#include "core/replay/passrunner.h"

namespace rundiff::replay {

struct ReplayOutcome {
    /// For two runs, with the steps of their earlier replays.
    std::shared_ptr<const ReplayResult> result;
    /// Why ReplayRequest::reproducerDirectory was not written, if it was set.
    std::optional<Message> reproducerFailure;
};

/// Blocks until the replay ends, and stores the result of a pair; see replaystore.h. Calls `onProgress` on this thread.
/// Throws Error if a confirmation is missing, if a run cannot be replayed, or with the id "replay.cancelled".
ReplayOutcome runReplay(const Workspace& workspace, const ReplayPlan& plan, const std::stop_token& stopToken,
                        const ReplayProgress& onProgress);

} // namespace rundiff::replay
