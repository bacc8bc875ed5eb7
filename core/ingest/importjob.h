// Imports all runs under a list of paths into a workspace.
#pragma once

#include "core/store/workspace.h"

#include <stop_token>

namespace rundiff {

struct ImportOutcome {
    /// All new, updated and unchanged runs, in discovery order.
    std::vector<RunEntry> runs;
    /// Corrupt records and files without data. Each message names its file.
    std::vector<Message> warnings;
    /// Paths that contain no run, and runs that could not be stored.
    std::vector<Message> errors;
    /// Runs stored before the cancellation remain in the workspace.
    bool isCancelled = false;
};

/// Receives the fraction of bytes read, from 0 to 1. Calls are serialized but may come from any thread.
using ImportProgress = std::function<void(double)>;

struct ImportOptions {
    /// '.' or ',' for tables in which a number such as 1,234 is ambiguous.
    char decimalMark = 0;
    /// Loads the stored runs of unchanged logs, and reimports the corrupt ones.
    bool repairsCorruptRuns = false;
};

/// Blocks and uses all cores. Throws Error only if the workspace is not writable.
ImportOutcome importPaths(const Workspace& workspace, const std::vector<std::filesystem::path>& paths,
                          const std::stop_token& stopToken = {}, const ImportProgress& progress = {},
                          ImportOptions options = {});

/// Adds the files' settings, packages and hardware to a stored run. Throws Error.
RunEntry attachMetadata(const Workspace& workspace, const RunEntry& entry,
                        const std::vector<std::filesystem::path>& files);

/// The last of a source's `runs` if they are attempts of one training, or the only run.
std::optional<RunEntry> findLatestAttempt(const std::vector<RunEntry>& runs);

} // namespace rundiff
