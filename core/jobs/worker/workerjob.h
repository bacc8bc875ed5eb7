// Runs a recipe as a job, with one worker process per rank.
#pragma once

#include "core/jobs/joboptions.h"
#include "core/jobs/jobstate.h"
#include "core/plan/jobspec.h"
#include "core/store/workspace.h"

#include <stop_token>

namespace rundiff {

/// runJob() for a recipe.
JobState runWorkerJob(const Workspace& workspace, const JobSpec& spec, const JobOptions& options,
                      const std::stop_token& stopToken, const JobProgress& onProgress);

} // namespace rundiff
