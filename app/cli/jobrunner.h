// Runs jobs in the foreground.
#pragma once

#include "app/cli/commands.h"
#include "core/plan/jobspec.h"

namespace rundiff::cli {

struct JobsResult {
    ExitStatus status = Success;
    bool hasStartedCommand = false;
    /// The waitpid() status of the first recorded command that failed, or else of the last command.
    std::optional<int> waitStatus;
    bool isInterrupted = false;
};

/// If `onFinished` is set, prints each run's name when it ends, and calls `onFinished` for each successful run.
JobsResult runJobs(const Workspace& workspace, const std::vector<JobSpec>& jobs,
                   const std::function<void(const Run&)>& onFinished = {});

/// As runJobs(), but falls back to a temporary workspace if `workspace` fails before a command starts. Returns the
/// command's exit status, or terminates this process with the signal that terminated the command.
ExitStatus recordCommands(const Workspace& workspace, const std::vector<JobSpec>& jobs,
                          const std::function<void(const Run&)>& onFinished);

/// Throws Error if --name is in use. With a silent suffix, a script that uses the name would get the older run.
void requireUnusedNames(const Workspace& workspace, const std::vector<JobSpec>& jobs,
                        const CommandArguments& arguments);

} // namespace rundiff::cli
