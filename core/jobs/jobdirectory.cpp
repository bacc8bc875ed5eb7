#include "core/jobs/jobdirectory.h"

#include "core/base/error.h"
#include "core/store/lockowners.h"
#include "core/store/rawfile.h"

#include <unistd.h>

namespace rundiff {
namespace {

namespace fs = std::filesystem;

fs::path getMarkerDirectory(const Workspace& workspace)
{
    return workspace.getDirectory() / ".running";
}

FileLock acquireMarkerLock(const Workspace& workspace, const std::string& id)
{
    const fs::path markerDirectory = getMarkerDirectory(workspace);
    makeDirectory(markerDirectory);
    // Job recovery in another process may briefly hold the lock.
    std::optional<FileLock> lock = FileLock::acquireWithTimeout(markerDirectory / id, std::chrono::seconds(3));
    if (!lock || lockowners::getState(markerDirectory / id) == lockowners::State::Running) {
        throw Error(defineMessage("launch.job_already_running", "Job %1 is already running in another Rundiff process.")
                        .arg(id));
    }
    // Discard the exit status of a previous attempt.
    std::error_code ignoredError;
    fs::resize_file(markerDirectory / id, 0, ignoredError);
    // If a power failure lost the marker, the run would keep the status Running indefinitely.
    flushToDisk({&markerDirectory, 1});
    return *std::move(lock);
}

} // namespace

JobDirectory::JobDirectory(const Workspace& workspace, const std::string& id, FileLock markerLock)
    : m_path(workspace.getJobsDirectory() / id),
      m_markerPath(getMarkerDirectory(workspace) / id),
      m_markerLock(std::move(markerLock))
{
}

JobDirectory::JobDirectory(const Workspace& workspace, const std::string& id)
    : JobDirectory(workspace, id, acquireMarkerLock(workspace, id))
{
    addOwner(::getpid());
    m_isOwner = true;
    // An unfinished bisection trial is rerun with the same id. Its backups contain the files' original content.
    std::error_code ignoredError;
    for (const fs::path& file : fs::directory_iterator(m_path, ignoredError)) {
        if (file.filename() != "backup") {
            fs::remove_all(file, ignoredError);
        }
    }
    makePrivateDirectory(m_path);
}

JobDirectory::JobDirectory(JobDirectory&& other) noexcept
    : m_path(std::move(other.m_path)),
      m_markerPath(std::move(other.m_markerPath)),
      m_markerLock(std::move(other.m_markerLock)),
      m_isOwner(std::exchange(other.m_isOwner, false))
{
}

JobDirectory::~JobDirectory()
{
    if (m_isOwner) {
        lockowners::releaseOwner(m_markerPath, ::getpid());
    }
}

std::optional<JobDirectory> JobDirectory::tryTakeOver(const Workspace& workspace, const std::string& id)
{
    const fs::path markerPath = getMarkerDirectory(workspace) / id;
    std::optional<FileLock> lock = FileLock::tryAcquireExisting(markerPath);
    if (!lock || lockowners::getState(markerPath) == lockowners::State::Running) {
        return std::nullopt;
    }
    return JobDirectory(workspace, id, *std::move(lock));
}

std::vector<std::string> JobDirectory::listUnfinishedJobs(const Workspace& workspace)
{
    std::vector<std::string> ids;
    std::error_code errorCode;
    for (const fs::path& markerPath : fs::directory_iterator(getMarkerDirectory(workspace), errorCode)) {
        // NFS renames a deleted file to a hidden name while it is open.
        if (!markerPath.filename().native().starts_with('.')) {
            ids.push_back(markerPath.filename());
        }
    }
    return ids;
}

bool JobDirectory::isAlive(const Workspace& workspace, const std::string& id)
{
    const fs::path markerPath = getMarkerDirectory(workspace) / id;
    return FileLock::isHeld(markerPath) || lockowners::getState(markerPath) == lockowners::State::Running;
}

fs::path JobDirectory::getRankLogPath(int rank) const
{
    return m_path / ("rank" + std::to_string(rank) + ".log");
}

void JobDirectory::addOwner(pid_t process) const
{
    if (!lockowners::addOwner(m_markerPath, process)) {
        throw Error(defineMessage("launch.write_failed", "Cannot write %1: %2").arg(m_markerPath, describeErrno()));
    }
}

void JobDirectory::updateHeartbeat() const
{
    lockowners::sendHeartbeat(m_markerPath);
}

fs::file_time_type JobDirectory::getLastHeartbeat() const
{
    std::error_code errorCode;
    return fs::last_write_time(m_markerPath, errorCode);
}

void JobDirectory::close() const
{
    std::error_code ignoredError;
    for (const fs::path& file : fs::directory_iterator(m_path, ignoredError)) {
        if (file.extension() != ".log" && file.filename() != "backup") {
            fs::remove_all(file, ignoredError);
        }
    }
    release();
}

void JobDirectory::discard() const
{
    std::error_code ignoredError;
    fs::remove_all(m_path, ignoredError);
    release();
}

void JobDirectory::release() const
{
    std::error_code ignoredError;
    fs::remove(m_markerPath, ignoredError);
}

} // namespace rundiff
