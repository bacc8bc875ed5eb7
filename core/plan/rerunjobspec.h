// Builds the JobSpec of one rerun: the run's recipe, or its command, directory and environment, with changed settings.
#pragma once

#include "core/plan/rerunrequest.h"
#include "core/store/workspace.h"

namespace rundiff {

/// Adds the confirmations that the job requires to `plan`. Throws Error.
JobSpec planRerunJob(const Workspace& workspace, const RunInfo& run, const Properties& changes,
                     const RerunRequest& request, RerunPlan& plan);

} // namespace rundiff
