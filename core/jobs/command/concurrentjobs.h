// Detects files that are also written by other running commands in the same workspace.
#pragma once

#include "core/jobs/command/writtenfiles.h"
#include "core/store/workspace.h"

namespace rundiff {

/// A log that two commands write concurrently is imported for neither.
class ConcurrentJobs {
public:
    ConcurrentJobs(const Workspace& workspace, std::string ownId) : m_workspace(workspace), m_ownId(std::move(ownId)) {}

    /// Registers newly started jobs, and marks the files in `ownFiles` that exited jobs also wrote. Inexpensive.
    void poll(WrittenFiles& ownFiles);
    /// Marks the files in `ownFiles` that any other job has written so far.
    void markSharedFiles(WrittenFiles& ownFiles);

private:
    const Workspace& m_workspace;
    std::string m_ownId;
    std::map<std::string, WrittenFiles> m_filesByJobId;
};

} // namespace rundiff
