// Plans the rerun of a recipe, recorded or imported run, and approves it once the user has confirmed it.
#pragma once

#include "core/plan/rerunrequest.h"
#include "core/store/workspace.h"

namespace rundiff {

/// Has no side effects. Throws Error if `request` is invalid for `run`.
RerunPlan planReruns(const Workspace& workspace, const RunInfo& run, const RerunRequest& request);

/// Returns the jobs to submit. Throws Error, naming the option to pass, if a confirmation is missing.
std::vector<JobSpec> approveJobs(const Workspace& workspace, const RerunPlan& plan);

/// Stores the command for reruns of an imported run. The run is then no longer updated from its logs.
void attachCommand(const Workspace& workspace, const std::string& id, const ArgumentList& argv,
                   const std::filesystem::path& directory);

/// Whether a rerun with `trace=true` would produce a trace.
bool canBeTraced(const RunInfo& run);
/// Whether a rerun can be compared with `run` step by step.
bool isSeededAndTraced(const RunInfo& run);

} // namespace rundiff
