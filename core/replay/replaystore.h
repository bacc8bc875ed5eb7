// Stores the replay of two runs with the private data of the second, since it holds lines of their source.
#pragma once

#include "core/compare/replay/replayresult.h"
#include "core/store/workspace.h"

#include <memory>

namespace rundiff::replay {

/// For CompareOptions::replay. Null if the runs have not been replayed in either order, or have changed since.
std::shared_ptr<const ReplayResult> loadReplayResult(const Workspace& workspace, const RunInfo& a, const RunInfo& b);

/// Returns `result` with the stored results of other steps and modules. Throws Error.
std::shared_ptr<const ReplayResult> saveReplayResult(const Workspace& workspace, const RunInfo& a, const RunInfo& b,
                                                     ReplayResult result);

} // namespace rundiff::replay
