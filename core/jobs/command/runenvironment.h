// Collects the metadata of a command's run that is not in its journals: git state, hardware and packages.
#pragma once

#include "core/plan/jobspec.h"

namespace rundiff {

/// `git.commit`, `git.branch`, `git.remote` and, as a digest, `git.changes`. Empty outside a repository.
Properties readGitState(const CommandSpec& command);

/// A subset of the probe's hardware keys, for a command in which the probe finds no training.
Properties readHardwareInfo();

/// Queries the command's interpreter, which may be too old for the probe. Empty if the command has no interpreter.
Properties listInstalledPackages(const CommandSpec& command);

} // namespace rundiff
