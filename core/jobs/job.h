// Runs one training job to completion.
#pragma once

#include "core/jobs/joboptions.h"
#include "core/jobs/jobstate.h"
#include "core/plan/jobspec.h"
#include "core/store/workspace.h"

#include <stop_token>

namespace rundiff {

/// Blocks until the job's processes have exited, calling `onProgress` a few times per second. The run is stored from
/// the start, whatever its final status. Throws Error if the job cannot be started or stored; the message is empty if
/// it was cancelled before it started.
JobState runJob(const Workspace& workspace, const JobSpec& spec, const JobOptions& options,
                const std::stop_token& stopToken, const JobProgress& onProgress);

} // namespace rundiff
