#include "core/jobs/command/writtenfiles.h"

#include "core/supervision/cachepaths.h"

#include <QRegularExpression>

#include <algorithm>
#include <sstream>
#include <utility>

#include <sys/stat.h>

namespace rundiff {
namespace {

namespace fs = std::filesystem;

bool isCachePath(const std::string& path)
{
    static const QRegularExpression systemFilePattern(R"(^/(proc/|sys/|dev/shm/(torch_|sem\.|nccl)))");
    return isInCacheDirectory(path.c_str()) || systemFilePattern.match(QString::fromStdString(path)).hasMatch();
}

/// The directory of the W&B run whose debug log is `path`, or an empty path.
fs::path findWandbRunDirectory(const std::string& path)
{
    static const QRegularExpression directoryPattern(R"(^.*/(offline-)?run-\d{8}_\d{6}-[^/]+(?=/logs/debug\.log$))");
    return path.ends_with("/debug.log") ? directoryPattern.match(QString::fromStdString(path)).captured().toStdString()
                                        : "";
}

} // namespace

WrittenFiles::WrittenFiles(const fs::path& logPath, const fs::path& excludedDirectory)
    : m_logFile(logPath), m_excludedPrefix(fs::weakly_canonical(excludedDirectory) / "")
{
}

void WrittenFiles::poll()
{
    if (!m_logFile.isOpen() && !m_logFile.open(QIODevice::ReadOnly | QIODevice::Unbuffered)) {
        return;
    }
    QByteArrayList records = (m_partialRecord + m_logFile.readAll()).split('\0');
    m_partialRecord = records.takeLast();
    for (const QByteArray& bytes : records) {
        const std::string record = bytes.toStdString();
        char kind = 0;
        std::uint64_t size = 0;
        std::istringstream(record) >> kind >> size;
        const std::string path = record.substr(std::min(record.find('/'), record.size()));
        if (kind == 'x') {
            m_refusedPaths.insert(path);
        } else if (kind == 'e') {
            m_refusedProgram = fs::path(path).filename();
        } else if (kind == 't') {
            m_temporaryInodes[path] = size;
        } else if (std::error_code errorCode; kind == 'm' && fs::is_directory(path, errorCode)) {
            // A checkpoint is often saved in a temporary directory that is then renamed.
            for (fs::recursive_directory_iterator entry(path, errorCode), end; !errorCode && entry != end;
                 entry.increment(errorCode)) {
                if (std::error_code ignoredError; entry->is_regular_file(ignoredError)) {
                    addRecord(entry->path(), kind, 0);
                }
            }
        } else {
            addRecord(path, kind, size);
            if (fs::path directory = findWandbRunDirectory(path); !directory.empty()) {
                m_wandbDirectories.insert(std::move(directory));
            }
        }
    }
    addWandbFiles();
    std::erase_if(m_temporaryInodes, [this](const auto& entry) { return addRenamedFile(entry.first, entry.second); });
}

void WrittenFiles::addWandbFiles()
{
    std::error_code ignoredError;
    for (const fs::path& runDirectory : m_wandbDirectories) {
        for (const fs::path& directory : {runDirectory, runDirectory / "files"}) {
            for (const fs::directory_entry& entry : fs::directory_iterator(directory, ignoredError)) {
                // wandb.save() puts links to other files there.
                if (!m_files.contains(entry.path()) && fs::is_regular_file(entry.symlink_status(ignoredError))) {
                    addRecord(entry.path(), 'w', 0);
                }
            }
        }
    }
}

bool WrittenFiles::addRenamedFile(const fs::path& temporaryPath, std::uint64_t inode)
{
    std::error_code ignoredError;
    if (fs::exists(temporaryPath, ignoredError)) {
        return false;
    }
    for (const fs::path& sibling : fs::directory_iterator(temporaryPath.parent_path(), ignoredError)) {
        if (struct stat status{};
            sibling.extension() == ".safetensors" && ::stat(sibling.c_str(), &status) == 0 && status.st_ino == inode) {
            addRecord(sibling, 'w', 0);
        }
    }
    return true;
}

void WrittenFiles::addRecord(const std::string& path, char kind, std::uint64_t size)
{
    if (m_files.contains(path) || (!path.starts_with(m_excludedPrefix) && !isCachePath(path))) {
        const WrittenFile initialState{.startOffset = size, .isUpdatedInPlace = kind == 'u' && size > 0};
        WrittenFile& file = m_files.try_emplace(path, initialState).first->second;
        if (kind == 'w' || kind == 'm' || size < file.startOffset) {
            file = {.isReplaced = true, .isShared = file.isShared, .isMoved = kind == 'm'};
        }
    }
}

void WrittenFiles::markSharedFiles(const WrittenFiles& otherFiles)
{
    for (auto& [path, file] : m_files) {
        file.isShared |= otherFiles.getFiles().contains(path);
    }
}

void WrittenFiles::markFilesModifiedAfter(fs::file_time_type endTime)
{
    for (auto& [path, file] : m_files) {
        std::error_code errorCode;
        file.isShared |= fs::last_write_time(path, errorCode) > endTime;
    }
}

std::vector<std::string> WrittenFiles::listExistingFiles(bool isReplaced) const
{
    // The list is part of RunInfo, which is read for every listing.
    constexpr std::size_t maxFileCount = 2000;
    std::vector<std::string> paths;
    for (const auto& [path, file] : m_files) {
        std::error_code errorCode;
        const bool hasGrown = fs::file_size(path, errorCode) > file.startOffset && !file.isShared;
        if (!errorCode && file.isReplaced == isReplaced && (isReplaced || hasGrown)) {
            paths.push_back(path);
        }
    }
    if (paths.size() > maxFileCount) {
        // Prefer small directories, so that many sample images do not displace a checkpoint.
        std::map<fs::path, std::size_t> fileCountsByDirectory;
        for (const fs::path path : paths) {
            ++fileCountsByDirectory[path.parent_path()];
        }
        std::ranges::stable_sort(paths, {},
                                 [&](const fs::path& path) { return fileCountsByDirectory[path.parent_path()]; });
        paths.resize(maxFileCount);
    }
    return paths;
}

} // namespace rundiff
