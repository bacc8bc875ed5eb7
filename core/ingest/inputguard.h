// Prevents an output file from overwriting an imported log.
#pragma once

#include "core/store/workspace.h"

namespace rundiff {

/// Throws Error if `output` is the log of a stored run, one of `inputs`, or a log or settings file under `inputs`.
void requireNotInput(const std::filesystem::path& output, const Workspace& workspace,
                     const std::vector<std::filesystem::path>& inputs = {});

} // namespace rundiff
