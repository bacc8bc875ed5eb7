// A directory of run files that several processes may use concurrently.
#pragma once

#include "core/run/run.h"
#include "core/store/filelock.h"

#include <filesystem>
#include <functional>
#include <span>

namespace rundiff {

/// A run's directory entry. The file is named NAME.ID.h5, so a lookup opens no file.
struct RunEntry {
    std::string id;
    std::string name;
    std::filesystem::path file;
    /// Changes whenever the run is saved.
    std::filesystem::file_time_type modificationTime;

    bool operator==(const RunEntry&) const = default;
};

/// Selects series by name.
using MetricFilter = std::function<bool(const std::string&)>;

/// Cheap to copy and thread-safe. Every call may throw Error.
class Workspace {
public:
    /// The first write creates `directory`.
    explicit Workspace(const std::filesystem::path& directory);

    /// RUNDIFF_WORKSPACE, or else the user's data directory.
    static std::filesystem::path getDefaultDirectory();

    /// A random id, for a run without a source.
    static std::string generateId();
    /// Deterministic, so that importing `source` again replaces the earlier run.
    static std::string deriveId(std::string_view source);
    /// Throws Error if `name` is empty or too long.
    static void validateName(const std::string& name);

    const std::filesystem::path& getDirectory() const { return m_directory; }

    /// Sorted by name, with numbers in their natural order.
    std::vector<RunEntry> listEntries() const;
    std::optional<RunEntry> findByName(std::string_view name) const;
    std::optional<RunEntry> findById(std::string_view id) const;

    /// Reads no points.
    static RunInfo loadInfo(const RunEntry& entry);
    /// With `metricFilter`, reads only the matching series, and no trace or source texts; `info.metrics` still lists
    /// all. Falls back to `entry.id` if the run was renamed after listing.
    static Run loadRun(const RunEntry& entry, const MetricFilter& metricFilter = {});

    /// Saves atomically, replacing the run with the same id but keeping its name and annotations. A new run with a
    /// duplicate name gets a numeric suffix.
    RunEntry saveRun(const Run& run) const;

    /// Throws Error if `name` is in use.
    RunEntry renameRun(std::string_view id, const std::string& name) const;
    RunEntry annotateRun(std::string_view id, const Annotations& annotations) const;
    /// Assigns a new id, so that saving under the old id does not replace the run. Returns false without changes if
    /// the run was saved or removed since `expectedEntry` was listed.
    bool detachRun(const RunEntry& expectedEntry) const;
    /// Moves the run to the trash, where restoreRun() can recover it for a week.
    void removeRun(std::string_view id) const;
    RunEntry restoreRun(std::string_view id) const;

    /// Contains one journal directory per run, named by the run id.
    std::filesystem::path getJobsDirectory() const { return m_directory / "jobs"; }

private:
    friend class WriteBatch;

    std::filesystem::path getLockFile() const { return m_directory / ".lock"; }
    FileLock acquireLock() const;
    /// Requires the lock. Renames the files whose name or id was changed by deduplication, so that it stays stable.
    std::vector<RunEntry> listNormalizedEntries() const;
    RunEntry requireEntry(std::string_view id) const;

    std::filesystem::path m_directory;
};

} // namespace rundiff
