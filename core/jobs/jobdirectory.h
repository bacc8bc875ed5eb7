// A job's directory of journals and logs, and the marker file that indicates that the job is running.
#pragma once

#include "core/store/workspace.h"

namespace rundiff {

/// The marker is outside the directory. It is created first and removed last, so a killed process always leaves an
/// unlocked marker. It lists the job's owner processes (core/store/lockowners.h).
class JobDirectory {
public:
    /// Creates an empty directory. Throws Error on failure, or if another process is running job `id`.
    JobDirectory(const Workspace& workspace, const std::string& id);
    JobDirectory(JobDirectory&& other) noexcept;
    ~JobDirectory();
    /// Locks a job whose owners have exited or are unresponsive. Returns nullopt if an owner is running or the
    /// workspace is read-only.
    static std::optional<JobDirectory> tryTakeOver(const Workspace& workspace, const std::string& id);

    /// The ids of all jobs with a marker, whether running or abandoned.
    static std::vector<std::string> listUnfinishedJobs(const Workspace& workspace);
    static bool isAlive(const Workspace& workspace, const std::string& id);

    const std::filesystem::path& getPath() const { return m_path; }
    std::filesystem::path getRankLogPath(int rank) const;
    std::filesystem::path getRendezvousPath() const { return m_path / "rendezvous"; }
    /// A command's output log and write log.
    std::filesystem::path getOutputPath() const { return makeOutputPath(m_path); }
    std::filesystem::path getWriteLogPath() const { return makeWriteLogPath(m_path); }
    static std::filesystem::path makeOutputPath(const std::filesystem::path& directory)
    {
        return directory / "output.log";
    }
    static std::filesystem::path makeWriteLogPath(const std::filesystem::path& directory)
    {
        return directory / "writes";
    }

    const std::filesystem::path& getMarkerPath() const { return m_markerPath; }
    /// The job counts as running until `process` exits. Throws Error.
    void addOwner(pid_t process) const;
    void updateHeartbeat() const;
    std::filesystem::file_time_type getLastHeartbeat() const;

    /// Removes all files but logs and backups. Call it after the run is stored.
    void close() const;
    /// Removes the directory of a job that stored no run.
    void discard() const;
    /// Removes only the marker.
    void release() const;

private:
    JobDirectory(const Workspace& workspace, const std::string& id, FileLock markerLock);

    std::filesystem::path m_path;
    std::filesystem::path m_markerPath;
    FileLock m_markerLock;
    bool m_isOwner = false;
};

} // namespace rundiff
