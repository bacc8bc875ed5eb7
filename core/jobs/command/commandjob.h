// Runs a recorded command as a job and builds its run.
#pragma once

#include "core/jobs/command/writtenfiles.h"
#include "core/jobs/jobdirectory.h"
#include "core/jobs/joboptions.h"
#include "core/jobs/jobstate.h"
#include "core/plan/jobspec.h"
#include "core/supervision/protocol.h"

#include <stop_token>

namespace rundiff {

/// A shell reports termination by signal N as exit status 128 + N.
constexpr int signalExitStatusBase = 128;

/// runJob() for a command. There is no hang timeout, and a run is stored even if the command exits immediately.
JobState runCommandJob(const Workspace& workspace, const JobSpec& spec, const JobOptions& options,
                       const std::stop_token& stopToken, const JobProgress& onProgress);

/// The failure of a job whose exit status was lost with the process that ran it.
Message describeKilledRecorder();

/// Converts a waitpid() status to a shell exit status.
int convertToExitStatus(int waitStatus);

/// Sets the status, failure and exit status in `info`. `result` is empty if the supervisor was killed.
void applyCommandResult(RunInfo& info, const std::optional<supervisor::CommandResult>& result);

/// If file protection blocked an operation, marks a finished run as failed; any other run gets a warning.
void applyProtectionFailure(RunInfo& info, const WrittenFiles& writtenFiles);

/// Adds `initialInfo`, the script's logs and its output to `run`, which was built from the journals.
void completeCommandRun(Run& run, const RunInfo& initialInfo, WrittenFiles& writtenFiles,
                        const std::filesystem::path& directory);

} // namespace rundiff
