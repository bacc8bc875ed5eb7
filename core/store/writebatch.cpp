#include "core/store/writebatch.h"

#include "core/base/error.h"
#include "core/store/filenames.h"
#include "core/store/lockowners.h"
#include "core/store/privatestore.h"
#include "core/store/rawfile.h"
#include "core/store/runfile.h"

#include <algorithm>
#include <unordered_map>

#include <unistd.h>

namespace rundiff {
namespace {

namespace fs = std::filesystem;

constexpr const char* livenessFileName = "alive";

fs::path getStagingDirectory(const Workspace& workspace)
{
    return workspace.getDirectory() / ".staging";
}

/// Requires the workspace lock, which a new batch holds until it has acquired its liveness lock.
void removeAbandonedBatches(const fs::path& stagingDirectory)
{
    std::error_code ignoredError;
    for (const fs::path& directory : fs::directory_iterator(stagingDirectory, ignoredError)) {
        if (!FileLock::isHeld(directory / livenessFileName) &&
            lockowners::getState(directory / livenessFileName) != lockowners::State::Running) {
            fs::remove_all(directory, ignoredError);
        }
    }
}

void copyAnnotations(const RunEntry& oldEntry, const fs::path& newFile)
{
    Annotations annotations;
    try {
        annotations = Workspace::loadInfo(oldEntry).annotations;
    } catch (const Error&) {
        // A corrupt file may be overwritten, but a file with a newer format version must not be.
        if (runfile::hasNewerFormat(oldEntry.file)) {
            throw;
        }
    }
    if (annotations != Annotations()) {
        runfile::writeAnnotations(newFile, annotations);
        flushToDisk({&newFile, 1});
    }
}

} // namespace

WriteBatch::WriteBatch(Workspace workspace) : m_workspace(std::move(workspace))
{
    const FileLock lock = m_workspace.acquireLock();
    removeAbandonedBatches(getStagingDirectory(m_workspace));
    m_directory = getStagingDirectory(m_workspace) / Workspace::generateId();
    makeDirectory(m_directory);
    m_livenessLock.emplace(FileLock::acquire(m_directory / livenessFileName));
    lockowners::addOwner(m_directory / livenessFileName, ::getpid());
}

void WriteBatch::removeStaleBatches(const Workspace& workspace)
{
    std::error_code ignoredError;
    if (fs::directory_iterator(getStagingDirectory(workspace), ignoredError) != fs::directory_iterator()) {
        // If the lock is held, the next command or batch removes them.
        if (const auto lock = FileLock::tryAcquireExisting(workspace.getLockFile())) {
            removeAbandonedBatches(getStagingDirectory(workspace));
        }
    }
}

WriteBatch::~WriteBatch()
{
    std::error_code ignoredError;
    fs::remove_all(m_directory, ignoredError);
}

fs::path WriteBatch::makeTemporaryPath() const
{
    return m_directory / Workspace::generateId();
}

void WriteBatch::stageRun(const Run& run, std::size_t order, ReplacePredicate canReplace)
{
    StagedRun stagedRun{order,
                        run.info.id,
                        filenames::truncateName(run.info.name),
                        makeTemporaryPath(),
                        std::move(canReplace),
                        PrivateStore::serializeRunData(run.info)};
    try {
        runfile::writeRun(stagedRun.file, run);
    } catch (const Error& error) {
        // Frees the space, since a smaller run may still fit on a full disk.
        std::error_code ignoredError;
        fs::remove(stagedRun.file, ignoredError);
        throw Error(
            defineMessage("store.run_not_stored", "\"%1\" was not stored. %2").arg(stagedRun.name, error.getMessage()));
    }
    const std::scoped_lock lock(m_mutex);
    m_stagedRuns.push_back(std::move(stagedRun));
}

std::vector<RunEntry> WriteBatch::publishRuns()
{
    std::vector<StagedRun> stagedRuns;
    {
        const std::scoped_lock lock(m_mutex);
        stagedRuns.swap(m_stagedRuns);
    }
    if (stagedRuns.empty()) {
        return {};
    }
    std::ranges::stable_sort(stagedRuns, {}, &StagedRun::order);
    std::vector<fs::path> files;
    std::ranges::transform(stagedRuns, std::back_inserter(files), &StagedRun::file);
    flushToDisk(files);

    const FileLock lock = m_workspace.acquireLock();
    std::unordered_map<std::string, RunEntry> entriesById;
    filenames::NameSet names;
    for (RunEntry& entry : m_workspace.listNormalizedEntries()) {
        names.insert(entry.name);
        entriesById[entry.id] = std::move(entry);
    }
    const PrivateStore privateStore(m_workspace.getDirectory());
    std::vector<RunEntry> publishedEntries;
    for (const StagedRun& stagedRun : stagedRuns) {
        RunEntry& entry = entriesById[stagedRun.id];
        if (stagedRun.canReplace && !stagedRun.canReplace(entry)) {
            continue;
        }
        if (entry.file.empty()) {
            entry = {.id = stagedRun.id, .name = filenames::reserveUniqueName(stagedRun.name, names)};
            entry.file = m_workspace.getDirectory() / filenames::joinParts({entry.name, entry.id});
        } else {
            copyAnnotations(entry, stagedRun.file);
        }
        privateStore.saveRunData(stagedRun.id, stagedRun.privateFiles, makeTemporaryPath());
        entry.modificationTime = fs::last_write_time(stagedRun.file);
        moveFile(stagedRun.file, entry.file);
        publishedEntries.push_back(entry);
    }
    flushToDisk({&m_workspace.getDirectory(), 1});
    return publishedEntries;
}

} // namespace rundiff
