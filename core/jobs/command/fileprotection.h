// Configures write protection of existing files for a rerun. app/supervisor/protection.h enforces it.
#pragma once

#include "core/jobs/command/writtenfiles.h"
#include "core/jobs/jobdirectory.h"
#include "core/plan/jobspec.h"

#include <string>

namespace rundiff {

/// Writes the list of exempt files, and returns the value of RUNDIFF_PROTECTION. Throws Error.
std::string prepareFileProtection(const Workspace& workspace, const CommandSpec& command,
                                  const JobDirectory& directory);

/// Describes the operation that the protection blocked; empty if there was none.
///
/// A script that ignores the error may then load its baseline's checkpoint, so the run must not count as finished.
Message describeProtectionError(const WrittenFiles& writtenFiles);

} // namespace rundiff
