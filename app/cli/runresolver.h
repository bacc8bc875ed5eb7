// Resolves RUN arguments to stored runs.
#pragma once

#include "core/ingest/importjob.h"

namespace rundiff::cli {

/// With progress, warnings and errors on stderr. Throws Error when it is interrupted.
ImportOutcome importWithProgress(const Workspace& workspace, const std::vector<std::string>& paths,
                                 ImportOptions options = {});

/// Caches the workspace listing, and refreshes it after each import. Every call may throw Error.
class RunResolver {
public:
    explicit RunResolver(const Workspace& workspace) : m_workspace(workspace), m_entries(workspace.listEntries()) {}

    std::optional<RunEntry> findRun(const std::string& name) const;
    /// Accepts only a run name, not a path.
    RunEntry requireRun(const std::string& name) const;

    /// Imports the arguments that are paths. Call before loading any run, since an import may reassign a run's id.
    void importPathArguments(const std::vector<std::string>& arguments);
    /// Each argument is a run name or a path. A path is imported and may contain any number of runs.
    std::vector<RunEntry> resolveRuns(const std::vector<std::string>& arguments);
    /// Throws Error unless `argument` identifies exactly one run.
    RunEntry resolveSingleRun(const std::string& argument);

private:
    std::vector<RunEntry> resolveArgument(const std::string& argument);

    Workspace m_workspace;
    std::vector<RunEntry> m_entries;
    std::map<std::string, std::vector<RunEntry>> m_runsByPath;
};

} // namespace rundiff::cli
