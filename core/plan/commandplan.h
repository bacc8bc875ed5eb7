// Plans jobs for recorded commands. Invalid input throws Error before any process starts.
#pragma once

#include "core/base/message.h"
#include "core/command/commandline.h"
#include "core/plan/jobspec.h"

namespace rundiff {

/// `name` defaults to the script's name.
JobSpec planRecording(const ArgumentList& argv, const std::filesystem::path& directory, const Properties& settings,
                      const std::string& name = {});

/// Adds `settings` to the job, and applies those that the probe does not handle to its arguments and environment.
/// `observedSettings` come from an earlier run of the command, and may be empty.
void applySettings(JobSpec& job, const Properties& settings, const Properties& observedSettings);

/// Throws Error unless the command's working directory and program exist.
void requireRunnable(const CommandSpec& command);

/// Returns an error message if `setting` cannot be applied to the run's command. For an unfinished run, only the
/// arguments are checked.
std::optional<Message> checkSettingApplicable(const RunInfo& run, std::string_view setting);

/// Resolves `name` against the command's PATH and working directory.
std::optional<std::string> findProgram(const std::string& name, const CommandSpec& command);

} // namespace rundiff
