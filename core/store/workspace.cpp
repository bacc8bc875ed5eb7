#include "core/store/workspace.h"

#include "core/base/error.h"
#include "core/store/filenames.h"
#include "core/store/privatestore.h"
#include "core/store/rawfile.h"
#include "core/store/runfile.h"
#include "core/store/writebatch.h"

#include <QCryptographicHash>
#include <QRandomGenerator>
#include <QStandardPaths>

#include <algorithm>
#include <map>

#include <sys/stat.h>

namespace rundiff {
namespace {

namespace fs = std::filesystem;

constexpr const char* trashDirectoryName = ".trash";
constexpr std::chrono::weeks trashRetention(1);

void sortByName(std::vector<RunEntry>& entries)
{
    std::ranges::sort(entries, [](const RunEntry& a, const RunEntry& b) {
        return a.name == b.name ? a.file < b.file : filenames::isNaturallyLess(a.name, b.name);
    });
}

/// The inode change time. Unlike the other timestamps, copying and moving cannot preserve it.
std::pair<std::time_t, long> getChangeTime(const fs::path& file)
{
    struct stat status{};
    ::stat(file.c_str(), &status);
    return {status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
}

/// Manually copied files may have a missing or duplicate id or name. The oldest file keeps its id and name.
void deduplicateEntries(std::vector<RunEntry>& entries)
{
    filenames::NameSet ids;
    filenames::NameSet names;
    for (RunEntry& entry : entries) {
        entry.id = entry.id.empty() ? Workspace::deriveId(entry.file.filename().string()) : entry.id;
        ids.insert(entry.id);
        names.insert(entry.name);
    }
    if (ids.size() == entries.size() && names.size() == entries.size()) {
        return;
    }
    std::multimap<std::pair<std::time_t, long>, RunEntry*> entriesByChangeTime;
    for (RunEntry& entry : entries) {
        entriesByChangeTime.emplace(getChangeTime(entry.file), &entry);
    }
    filenames::NameSet unassignedNames = names;
    for (const auto& [changeTime, entry] : entriesByChangeTime) {
        if (ids.erase(entry->id) == 0) {
            entry->id = Workspace::deriveId(entry->file.filename().string());
        }
        if (unassignedNames.erase(entry->name) == 0) {
            entry->name = filenames::reserveUniqueName(entry->name, names);
        }
    }
    sortByName(entries);
}

template <typename Field>
std::optional<RunEntry> findEntry(const std::vector<RunEntry>& entries, std::string_view key, Field field)
{
    const auto it = std::ranges::find(entries, key, field);
    return it == entries.end() ? std::nullopt : std::optional(*it);
}

/// A rerun's name lists its changes, and may contain a secret that an earlier release did not recognize.
std::string maskRerunName(std::string name)
{
    const bool listsChanges = name.find(",env.") != std::string::npos || name.find(",arg.") != std::string::npos;
    return listsChanges ? SecretMasker().maskText(name) : std::move(name);
}

/// Moves the file into `directory` and names it after `entry`.
RunEntry moveEntry(const fs::path& directory, RunEntry entry)
{
    const fs::path target = directory / filenames::joinParts({entry.name, entry.id});
    moveFile(std::exchange(entry.file, target), target);
    flushToDisk({&directory, 1});
    return entry;
}

void movePrivateData(const fs::path& source, const std::string& id, const fs::path& target, const std::string& targetId)
{
    PrivateStore(source).moveRunData(id, PrivateStore(target), targetId);
}

/// Removes the private data of runs that expired from the trash or were deleted manually.
void removeOrphanedPrivateData(const Workspace& workspace)
{
    filenames::NameSet ids;
    for (const RunEntry& entry : workspace.listEntries()) {
        ids.insert(entry.id);
    }
    PrivateStore(workspace.getDirectory()).removeOrphans([&](const std::string& id) { return ids.contains(id); });
}

} // namespace

Workspace::Workspace(const fs::path& directory) : m_directory(fs::absolute(directory)) {}

fs::path Workspace::getDefaultDirectory()
{
    if (const QByteArray configuredDirectory = qgetenv("RUNDIFF_WORKSPACE"); !configuredDirectory.isEmpty()) {
        return configuredDirectory.toStdString();
    }
    return fs::path(QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation).toStdString()) / "rundiff";
}

std::string Workspace::generateId()
{
    return deriveId(std::to_string(QRandomGenerator::global()->generate64()));
}

std::string Workspace::deriveId(std::string_view source)
{
    return QCryptographicHash::hash(source, QCryptographicHash::Sha1).toHex().left(filenames::idLength).toStdString();
}

void Workspace::validateName(const std::string& name)
{
    if (name.find_first_not_of(' ') == std::string::npos) {
        throw Error(defineMessage("store.empty_run_name", "A run name cannot be empty."));
    }
    if (!filenames::fitsInFileName(name)) {
        throw Error(defineMessage("store.run_name_too_long", "Run name \"%1\" is too long.").arg(name));
    }
}

std::vector<RunEntry> Workspace::listEntries() const
{
    std::vector<RunEntry> entries;
    std::error_code error;
    for (const fs::directory_entry& item : fs::directory_iterator(m_directory, error)) {
        std::error_code ignoredError;
        if (auto parts = filenames::parseFileName(item.path().filename().native());
            parts && item.is_regular_file(ignoredError)) {
            entries.push_back({std::move(parts->id), maskRerunName(std::move(parts->name)), item.path(),
                               item.last_write_time(ignoredError)});
        }
    }
    if (error && error != std::errc::no_such_file_or_directory) {
        throw Error(
            defineMessage("store.open_workspace_failed", "Cannot open the workspace %1: %2").arg(m_directory, error));
    }
    sortByName(entries);
    // A file that is replaced during directory iteration may be listed twice.
    entries.erase(std::ranges::unique(entries, {}, &RunEntry::file).begin(), entries.end());
    deduplicateEntries(entries);
    return entries;
}

std::vector<RunEntry> Workspace::listNormalizedEntries() const
{
    std::vector<RunEntry> entries = listEntries();
    for (RunEntry& entry : entries) {
        const std::string file = entry.file.filename();
        const filenames::FileNameParts fileNameParts = filenames::parseFileName(file).value();
        if ((fileNameParts.name != entry.name || (!fileNameParts.id.empty() && fileNameParts.id != entry.id)) &&
            filenames::fitsInFileName(fileNameParts.name)) {
            entry = moveEntry(m_directory, entry);
        }
    }
    return entries;
}

std::optional<RunEntry> Workspace::findByName(std::string_view name) const
{
    return findEntry(listEntries(), name, &RunEntry::name);
}

std::optional<RunEntry> Workspace::findById(std::string_view id) const
{
    return findEntry(listEntries(), id, &RunEntry::id);
}

RunInfo Workspace::loadInfo(const RunEntry& entry)
{
    return loadRun(entry, [](const std::string&) { return false; }).info;
}

Run Workspace::loadRun(const RunEntry& entry, const MetricFilter& metricFilter)
{
    Run run;
    try {
        run = runfile::readRun(entry.file, metricFilter);
    } catch (const Error&) {
        std::error_code ignoredError;
        const auto renamedEntry = fs::exists(entry.file, ignoredError)
                                      ? std::nullopt
                                      : Workspace(entry.file.parent_path()).findById(entry.id);
        if (!renamedEntry) {
            throw;
        }
        run = loadRun(*renamedEntry, metricFilter);
    }
    const PrivateStore privateStore(entry.file.parent_path());
    privateStore.loadVariables(entry.id, run.info);
    if (run.trace) {
        privateStore.loadSourceTexts(entry.id, run.info);
    }
    run.info.id = entry.id;
    run.info.name = entry.name;
    return run;
}

RunEntry Workspace::saveRun(const Run& run) const
{
    WriteBatch batch(*this);
    batch.stageRun(run);
    return batch.publishRuns().front();
}

RunEntry Workspace::renameRun(std::string_view id, const std::string& name) const
{
    validateName(name);
    const FileLock lock = acquireLock();
    RunEntry entry = requireEntry(id);
    if (name != entry.name && findByName(name)) {
        throw Error(defineMessage("store.duplicate_run_name", "A run named \"%1\" already exists.").arg(name));
    }
    entry.name = name;
    return moveEntry(m_directory, entry);
}

RunEntry Workspace::annotateRun(std::string_view id, const Annotations& annotations) const
{
    const WriteBatch batch(*this);
    const FileLock lock = acquireLock();
    const fs::path file = requireEntry(id).file;
    const fs::path temporaryFile = batch.makeTemporaryPath();
    if (std::error_code error; !fs::copy_file(file, temporaryFile, error)) {
        throw Error(defineMessage("store.write_failed", "Cannot write %1: %2").arg(file, error));
    }
    // A copied file may be read-only.
    fs::permissions(temporaryFile, fs::perms::owner_write, fs::perm_options::add);
    runfile::writeAnnotations(temporaryFile, annotations);
    flushToDisk({&temporaryFile, 1});
    moveFile(temporaryFile, file);
    flushToDisk({&m_directory, 1});
    return requireEntry(id);
}

bool Workspace::detachRun(const RunEntry& expectedEntry) const
{
    const FileLock lock = acquireLock();
    std::optional<RunEntry> entry = findEntry(listNormalizedEntries(), expectedEntry.id, &RunEntry::id);
    if (!entry || entry->modificationTime != expectedEntry.modificationTime) {
        return false;
    }
    entry->id = generateId();
    moveEntry(m_directory, *entry);
    movePrivateData(m_directory, expectedEntry.id, m_directory, entry->id);
    return true;
}

void Workspace::removeRun(std::string_view id) const
{
    const FileLock lock = acquireLock();
    const RunEntry entry = requireEntry(id);
    const Workspace trash(m_directory / trashDirectoryName);
    const auto now = fs::file_time_type::clock::now();
    makeDirectory(trash.getDirectory());
    std::error_code ignoredError;
    for (RunEntry& trashedEntry : trash.listEntries()) {
        if (trashedEntry.modificationTime < now - trashRetention) {
            if (!findById(trashedEntry.id)) {
                fs::remove_all(getJobsDirectory() / trashedEntry.id, ignoredError);
            }
            fs::remove(trashedEntry.file, ignoredError);
        } else if (trashedEntry.id == id) {
            // The trashed run with this id may be a different run from the same logs.
            trashedEntry.id = generateId();
            moveEntry(trash.getDirectory(), trashedEntry);
            movePrivateData(trash.getDirectory(), entry.id, trash.getDirectory(), trashedEntry.id);
        }
    }
    // Updated before the move, so that a kill in between cannot shorten the retention period.
    fs::last_write_time(entry.file, now, ignoredError);
    moveEntry(trash.getDirectory(), entry);
    movePrivateData(m_directory, entry.id, trash.getDirectory(), entry.id);
    removeOrphanedPrivateData(*this);
    removeOrphanedPrivateData(trash);
}

RunEntry Workspace::restoreRun(std::string_view id) const
{
    const FileLock lock = acquireLock();
    filenames::NameSet names;
    for (const RunEntry& entry : listNormalizedEntries()) {
        if (entry.id == id) {
            return entry;
        }
        names.insert(entry.name);
    }
    RunEntry entry = Workspace(m_directory / trashDirectoryName).requireEntry(id);
    entry.name = filenames::reserveUniqueName(entry.name, names);
    movePrivateData(m_directory / trashDirectoryName, entry.id, m_directory, entry.id);
    return moveEntry(m_directory, entry);
}

FileLock Workspace::acquireLock() const
{
    makeDirectory(m_directory);
    return FileLock::acquire(getLockFile());
}

RunEntry Workspace::requireEntry(std::string_view id) const
{
    if (auto entry = findEntry(listNormalizedEntries(), id, &RunEntry::id)) {
        return *entry;
    }
    throw Error(defineMessage("store.run_not_found", "The run no longer exists in workspace %1.").arg(m_directory));
}

} // namespace rundiff
