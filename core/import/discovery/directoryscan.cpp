#include "core/import/discovery/directoryscan.h"

#include "core/import/formats/journal/recordedtexts.h"
#include "core/import/io/textfile.h"
#include "core/import/metadata/runmetadata.h"
#include "core/import/warnings.h"

#include <cstring>

#include <dirent.h>

namespace rundiff {
namespace {

namespace fs = std::filesystem;

struct DirectoryEntry {
    std::string name;
    unsigned char type = DT_UNKNOWN;
};

/// Uses readdir: constructing a path for each image of a dataset would take longer than listing the directory.
std::vector<DirectoryEntry> listDirectoryEntries(const fs::path& directory, std::vector<Message>& warnings)
{
    const std::unique_ptr<DIR, int (*)(DIR*)> directoryStream(::opendir(directory.c_str()), ::closedir);
    if (!directoryStream) {
        warnings.push_back(makeReadFailedMessage(directory, describeErrno()));
        return {};
    }
    std::vector<DirectoryEntry> entries;
    while (const dirent* entry = ::readdir(directoryStream.get())) {
        const std::string_view name = entry->d_name;
        if (name != "." && name != ".." && (entry->d_type == DT_DIR || mayBeLog(name))) {
            entries.push_back({std::string(name), entry->d_type});
        }
    }
    std::ranges::sort(entries, [](const DirectoryEntry& a, const DirectoryEntry& b) {
        return ::strverscmp(a.name.c_str(), b.name.c_str()) < 0;
    });
    return entries;
}

class DirectoryScanner {
public:
    void addFile(const fs::path& file)
    {
        // Bounds the files that are opened in a dataset directory, which has thousands of non-log files of one type.
        constexpr int maxMissCount = 32;
        const std::string extension = getExtension(file);
        int& missCount = m_missCounts[extension];
        if (missCount >= maxMissCount && isOneOf(extension, {".txt", ".json", ".jsonl", ".csv", ".tsv"}) &&
            !isNamedLikeLog(file) && !isMetadataFile(file)) {
            return;
        }
        if (isArchive(file)) {
            scan.archives.push_back(file);
        } else if (const Format* format = detectFormat(file)) {
            scan.runs[format->getRunName ? format->getRunName(file) : ""].push_back(makeLogFile(file, *format));
            missCount = 0;
        } else if (isMetadataFile(file)) {
            scan.settingsFiles.push_back(file);
        } else if (++missCount < maxMissCount || extension == ".log" || extension == ".out") {
            scan.unrecognizedFiles.push_back(file);
        }
    }

    DirectoryScan scan;

private:
    std::map<std::string, int> m_missCounts;
};

} // namespace

bool mayBeLog(std::string_view fileName)
{
    // macOS stores a resource fork beside each file.
    if (fileName.starts_with("._")) {
        return false;
    }
    const std::string_view extension = fileName.substr(std::min(fileName.rfind('.'), fileName.size()));
    return !isOneOf(extension,
                    {".jpg",  ".JPEG", ".png",  ".jpeg", ".JPG", ".gif",  ".bmp",    ".tif",      ".tiff",
                     ".webp", ".wav",  ".flac", ".mp3",  ".mp4", ".avi",  ".npy",    ".npz",      ".pt",
                     ".pth",  ".ckpt", ".bin",  ".h5",   ".pkl", ".onnx", ".arrow",  ".parquet",  ".safetensors",
                     ".py",   ".pyc",  ".xml",  ".so",   ".dcm", ".pb",   ".distcp", ".tfrecord", ".ipynb"});
}

LogFile makeLogFile(const fs::path& file, const Format& format)
{
    std::error_code error;
    const std::uintmax_t size = fs::file_size(file, error);
    LogFile log{file, &format, error ? 0 : size};
    if (&format == &formats::table || &format == &formats::jsonLines || &format == &formats::json ||
        &format == &formats::textLog) {
        log.stream = getUncompressedName(file).stem();
    }
    log.fallbackLevel = &format == &formats::textLog ? 2 : 0;
    return log;
}

DirectoryScan scanDirectory(const fs::path& directory)
{
    DirectoryScanner scanner;
    std::vector<fs::path> links;
    for (const auto& [name, type] : listDirectoryEntries(directory, scanner.scan.warnings)) {
        const fs::path path = directory / name;
        std::error_code ignoredError;
        const fs::file_type fileType = type == DT_DIR   ? fs::file_type::directory
                                       : type == DT_REG ? fs::file_type::regular
                                                        : fs::status(path, ignoredError).type();
        try {
            if (fileType == fs::file_type::directory) {
                (type == DT_LNK ? links : scanner.scan.subdirectories).push_back(path);
            } else if (fileType == fs::file_type::regular) {
                scanner.addFile(path);
            }
        } catch (const Error& error) {
            scanner.scan.warnings.push_back(error.getMessage());
        }
    }
    std::ranges::move(links, std::back_inserter(scanner.scan.subdirectories));
    // The source texts beside a journal may contain lines that look like a log.
    if (std::ranges::any_of(scanner.scan.runs, [](const auto& entry) {
            return std::ranges::count(entry.second, &formats::journal, &LogFile::format) > 0;
        })) {
        std::erase(scanner.scan.subdirectories, directory / sourceDirectoryName);
    }
    // Lightning's hparams file overrides the configuration from which it was derived.
    std::ranges::stable_partition(scanner.scan.settingsFiles,
                                  [](const fs::path& file) { return file.stem() != "hparams"; });
    return std::move(scanner.scan);
}

} // namespace rundiff
