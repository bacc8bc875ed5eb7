// Stores several runs with one disk flush.
#pragma once

#include "core/store/workspace.h"

#include <mutex>

namespace rundiff {

/// Runs are staged in a hidden directory and published by an atomic rename. Thread-safe.
class WriteBatch {
public:
    /// Also removes the staging directories of killed processes. Throws Error if the workspace is not writable.
    explicit WriteBatch(Workspace workspace);
    /// Removes the staging directories of killed processes without starting a batch. Ignores errors.
    static void removeStaleBatches(const Workspace& workspace);
    /// Discards unpublished runs.
    ~WriteBatch();

    /// Called during publishRuns() with the stored run of the same id, or with an empty entry if there is none.
    using ReplacePredicate = std::function<bool(const RunEntry&)>;

    /// Writes the run's file. Among new runs with the same name, the one with the lowest `order` keeps the name.
    void stageRun(const Run& run, std::size_t order = 0, ReplacePredicate canReplace = {});

    /// Publishes the staged runs as Workspace::saveRun() describes, and returns their entries.
    std::vector<RunEntry> publishRuns();

    /// An unused path on the workspace's file system.
    std::filesystem::path makeTemporaryPath() const;

private:
    struct StagedRun {
        std::size_t order = 0;
        std::string id;
        std::string name;
        std::filesystem::path file;
        ReplacePredicate canReplace;
        std::map<std::string, std::string> privateFiles;
    };

    Workspace m_workspace;
    std::filesystem::path m_directory;
    std::optional<FileLock> m_livenessLock;
    std::mutex m_mutex;
    std::vector<StagedRun> m_stagedRuns;
};

} // namespace rundiff
