// Imports the logs among the files that a command wrote, excluding content that predates it.
#pragma once

#include "core/jobs/command/writtenfiles.h"
#include "core/run/run.h"

namespace rundiff {

/// Adds their series and settings to `run`, whose existing ones take precedence. `output` may be empty.
/// `temporaryDirectory` is created and removed by this call.
void mergeScriptLogs(Run& run, const WrittenFiles& writtenFiles, const std::filesystem::path& output,
                     const std::filesystem::path& temporaryDirectory);

} // namespace rundiff
