// The input and the output of rerun planning.
#pragma once

#include "core/command/commandline.h"
#include "core/plan/confirmations.h"
#include "core/plan/jobspec.h"

namespace rundiff {

struct RerunRequest {
    Properties changes;
    int seedCount = 1;
    /// Defaults to makeRerunName().
    std::string name;
    /// Replaces the run's command, and runs in the current directory and environment. An imported run stores it.
    ArgumentList command;
    bool stopsOnDivergence = false;
    bool isLockstep = false;
    /// Defaults to the run itself.
    std::optional<RunInfo> lockstepLeader;
    /// Never plans an additional rerun of the baseline.
    bool skipsBaselineRerun = false;
    Confirmations confirmations;
};

struct RerunPlan {
    /// In submission order.
    std::vector<JobSpec> jobs;
    /// The id of the run or first job that the other jobs are compared with.
    std::string baselineId;
    /// Explanations of jobs or settings that were added to the request.
    std::vector<std::string> notes;
    /// If not empty, plan again with the user's confirmations.
    RequiredConfirmations required;
    /// Applied by approveJobs(): the confirmed runs, and the id and new command of an imported run.
    std::vector<RunInfo> runsToTrust;
    std::optional<std::pair<std::string, ArgumentList>> commandToAttach;
};

} // namespace rundiff
