// The files that a command writes, parsed from the preloaded library's log (app/supervisor/writeinterposer.cpp).
#pragma once

#include <QFile>

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace rundiff {

struct WrittenFile {
    /// The bytes before this offset predate the command.
    std::uint64_t startOffset = 0;
    /// The file was created or truncated.
    bool isReplaced = false;
    /// A non-empty file was opened for random-access writing, as a database is.
    bool isUpdatedInPlace = false;
    /// Another process also wrote the file.
    bool isShared = false;
    /// The file was renamed to this path, so its content may predate the command.
    bool isMoved = false;
};

class WrittenFiles {
public:
    /// Files under `excludedDirectory` are Rundiff's own and are ignored.
    WrittenFiles(const std::filesystem::path& logPath, const std::filesystem::path& excludedDirectory);

    void poll();
    /// Sets `isShared` on the files that are also in `otherFiles`.
    void markSharedFiles(const WrittenFiles& otherFiles);
    /// Sets `isShared` on the files modified after `endTime`, when the command had exited.
    void markFilesModifiedAfter(std::filesystem::file_time_type endTime);

    /// Excludes caches. Some files may have been deleted since.
    const std::map<std::filesystem::path, WrittenFile>& getFiles() const { return m_files; }
    /// The protected files that the command tried to change.
    const std::set<std::filesystem::path>& getRefusedPaths() const { return m_refusedPaths; }
    /// The last program that was blocked because the protection cannot cover it, or an empty string.
    const std::string& getRefusedProgram() const { return m_refusedProgram; }
    /// The existing files that the command created or replaced.
    std::vector<std::string> listCreatedFiles() const { return listExistingFiles(true); }
    /// The existing files that the command only appended to.
    std::vector<std::string> listAppendedFiles() const { return listExistingFiles(false); }

private:
    void addRecord(const std::string& path, char kind, std::uint64_t size);
    /// wandb-core is statically linked, so only the debug log that Python writes reveals a run's directory.
    void addWandbFiles();
    /// Finds the renamed checkpoint by `inode`. Returns false if `temporaryPath` has not been renamed yet.
    bool addRenamedFile(const std::filesystem::path& temporaryPath, std::uint64_t inode);
    std::vector<std::string> listExistingFiles(bool isReplaced) const;

    /// Kept open, since another job's write log is deleted when that job ends.
    QFile m_logFile;
    std::string m_excludedPrefix;
    QByteArray m_partialRecord;
    std::map<std::filesystem::path, WrittenFile> m_files;
    std::set<std::filesystem::path> m_refusedPaths;
    std::string m_refusedProgram;
    std::map<std::filesystem::path, std::uint64_t> m_temporaryInodes;
    std::set<std::filesystem::path> m_wandbDirectories;
};

} // namespace rundiff
