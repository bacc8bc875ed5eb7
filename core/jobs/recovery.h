// Recovers the jobs of a Rundiff process that was killed.
#pragma once

#include "core/base/message.h"
#include "core/store/workspace.h"

namespace rundiff {

/// Stores the runs of abandoned jobs and removes partially written files. Call it after opening a workspace. Throws
/// Error if a job cannot be recovered.
void recoverJobs(const Workspace& workspace);

/// As recoverJobs(), but returns the errors; the message is empty on success.
Message tryToRecoverJobs(const Workspace& workspace);

} // namespace rundiff
