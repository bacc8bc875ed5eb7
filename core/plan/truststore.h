// Records which runs may execute their stored command: those that the user created or confirmed.
//
// Run files and workspaces are untrusted input, so the record is kept in the user's state directory: an empty token
// file, named by a digest of the workspace path, the run id and all executable fields.
#pragma once

#include "core/store/workspace.h"

namespace rundiff {

/// Also true for a run without executable fields, such as a recipe run without `env.NAME` settings.
bool isTrusted(const Workspace& workspace, const RunInfo& run);

/// Ignores write errors: the user is then prompted again.
void markTrusted(const Workspace& workspace, const RunInfo& run);

} // namespace rundiff
