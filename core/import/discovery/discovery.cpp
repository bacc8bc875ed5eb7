#include "core/import/discovery/discovery.h"

#include "core/import/assembly/resumedruns.h"
#include "core/import/discovery/loggerlayouts.h"
#include "core/import/formats/table/csvdetection.h"
#include "core/import/io/archives.h"
#include "core/import/io/textfile.h"
#include "core/import/metadata/packagelists.h"
#include "core/import/metadata/runmetadata.h"
#include "core/import/warnings.h"

#include <set>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace rundiff {
namespace {

namespace fs = std::filesystem;

bool isIgnoredDirectory(const fs::path& directory)
{
    return isOneOf(directory.filename().native(), {".git", "site-packages", "node_modules", "__pycache__", "__MACOSX",
                                                   ".trash", ".ipynb_checkpoints"});
}

bool isHexDigest(std::string_view name)
{
    constexpr std::size_t minLength = 24;
    return name.size() >= minLength && name.find_first_not_of("0123456789abcdef-") == std::string_view::npos &&
           name.find_first_of("abcdef") != std::string_view::npos;
}

RunSource makeDirectoryRun(const fs::path& directory, const DirectoryLayout& layout, int depth)
{
    const auto logs = layout.scan.runs.find("");
    return {.path = directory,
            .nameDepth =
                layout.name.empty() ? std::max(depth, 1) : 1 + static_cast<int>(std::ranges::count(layout.name, '/')),
            .logs = logs == layout.scan.runs.end() ? std::vector<LogFile>() : logs->second,
            .settingsFiles = layout.scan.settingsFiles,
            .displayPath =
                layout.name.empty() ? fs::path() : fs::path(directory.parent_path().native() + '/' + layout.name),
            .mergedPaths = layout.mergedPaths};
}

RunSource makeNamedRun(const fs::path& directory, const DirectoryLayout& layout, const std::string& name,
                       std::vector<LogFile> logs, int depth)
{
    if (logs.front().format == &formats::tensorBoardExport || (name == wandbExportsRunName && logs.size() > 1)) {
        // An export's file name contains the run name, so the parent directories are omitted from it.
        return {directory / name, 1, std::move(logs)};
    }
    const bool isOnlyRun = layout.scan.runs.size() == 1;
    RunSource run{logs.front().path, depth + 1, logs, isOnlyRun ? layout.scan.settingsFiles : std::vector<fs::path>()};
    constexpr std::size_t digestPrefixLength = 8;
    run.displayPath = directory / (isHexDigest(name) ? name.substr(0, digestPrefixLength) : name);
    if (isOnlyRun && isHexDigest(name)) {
        run.displayPath = directory;
        run.nameDepth = std::max(depth, 1);
    }
    return run;
}

class RunFinder {
public:
    RunFinder(const fs::path& excludedDirectory, std::stop_token stopToken) : m_stopToken(std::move(stopToken))
    {
        std::error_code ignoredError;
        m_excludedDirectory = fs::canonical(excludedDirectory, ignoredError);
    }

    /// `explicitPaths` are all input paths. Returns the reason why `path` contains no log, or an empty message.
    Message addPath(const fs::path& inputPath, const fs::path& path, const std::set<fs::path>& explicitPaths)
    {
        m_inputIndex = m_inputCount++;
        m_hint.clear();
        std::error_code error;
        const fs::file_status status = fs::status(inputPath, error);
        if (!fs::is_directory(status)) {
            watchPath(path);
        }
        if (error) {
            return makeReadFailedMessage(inputPath, toMessage(error));
        }
        if (fs::is_directory(status)       ? addTree(path, 0)
            : !fs::is_regular_file(status) ? false
            : isArchive(path)              ? addArchive(path)
                                           : addFile(path, explicitPaths)) {
            return {};
        }
        if (fs::is_directory(status) && fs::is_empty(path, error)) {
            return defineMessage("import.empty_directory", "%1 is an empty directory.").arg(inputPath);
        }
        const Message defaultHint = defineMessage(
            "import.hint_name_file",
            "To import a table or text log that is not detected in its directory, pass the file's path explicitly.");
        return joinMessages(
            defineMessage("import.no_logs", "%1 contains no logs in a supported format.").arg(inputPath),
            m_hint.empty() ? defaultHint : m_hint);
    }

    DiscoveryResult takeResult()
    {
        mergeResumedRuns(m_result.runs, m_stopToken);
        return std::move(m_result);
    }

private:
    /// Returns whether the tree contains a run, including one that was found under an earlier input path.
    bool addTree(const fs::path& directory, int depth, std::set<fs::path> mergedDirectories = {})
    {
        std::error_code error;
        const fs::path canonicalPath = fs::canonical(directory, error);
        if (m_stopToken.stop_requested() || (depth > 0 && canonicalPath == m_excludedDirectory)) {
            return false;
        }
        if (const auto [it, isNew] = m_hasRunsByDirectory.emplace(canonicalPath, false); !isNew) {
            return it->second;
        }
        watchPath(directory);
        DirectoryLayout layout = detectLayout(directory);
        DirectoryScan& scan = layout.scan;
        recordScanResults(layout);
        bool hasRuns = !scan.runs.empty() || layout.isRun;
        if (mergedDirectories.contains(directory)) {
            std::erase_if(scan.runs[""], [](const LogFile& log) {
                return log.format == &formats::tensorBoardEvents || log.fallbackLevel > 0;
            });
            std::erase_if(scan.runs, [](const auto& run) { return run.second.empty(); });
        }
        if (scan.runs.contains("") || layout.isRun) {
            addRun(makeDirectoryRun(directory, layout, depth));
        }
        for (const auto& [name, logs] : scan.runs) {
            if (!name.empty()) {
                addRun(makeNamedRun(directory, layout, name, logs, depth));
            }
        }
        mergedDirectories.insert(layout.mergedPaths.begin(), layout.mergedPaths.end());
        for (const fs::path& subdirectory : scan.subdirectories) {
            if (!isIgnoredDirectory(subdirectory)) {
                hasRuns |= addTree(subdirectory, depth + 1, mergedDirectories);
            }
        }
        return m_hasRunsByDirectory[canonicalPath] = hasRuns;
    }

    bool addFile(const fs::path& file, const std::set<fs::path>& explicitPaths)
    {
        const fs::path directory = file.parent_path();
        const auto [layoutIt, isNew] = m_layouts.try_emplace(directory);
        const DirectoryLayout& layout = isNew ? layoutIt->second = detectLayout(directory) : layoutIt->second;
        for (auto [name, logs] : layout.scan.runs) {
            const auto it = std::ranges::find(logs, file, &LogFile::path);
            if (it == logs.end()) {
                continue;
            }
            const auto isImplicit = [&, fallbackLevel = it->fallbackLevel](const LogFile& log) {
                return log.fallbackLevel <= fallbackLevel && !explicitPaths.contains(log.path);
            };
            if (name.empty() || name == wandbExportsRunName) {
                std::erase_if(logs, isImplicit);
            }
            RunSource run =
                name.empty() ? makeDirectoryRun(directory, layout, 1) : makeNamedRun(directory, layout, name, logs, 0);
            if (logs.size() < run.logs.size()) {
                std::erase_if(logs, [&](const LogFile& log) { return !explicitPaths.contains(log.path); });
                run = {logs.front().path, 2, logs, run.settingsFiles};
            }
            addRun(std::move(run));
            return true;
        }
        if (isMetadataFile(file) || parseEnvironment(readFileHead(file))) {
            setAttachHint(file);
            return false;
        }
        // An explicitly named file may have been renamed, or may be indistinguishable from a dataset file.
        const Format* format = guessFormat(file);
        if (format) {
            const std::string name = deriveRunName(file);
            addRun({file,
                    name.empty() ? 2 : 1,
                    {makeLogFile(file, *format)},
                    {},
                    0,
                    name.empty() ? file : directory / name});
        }
        return format != nullptr;
    }

    bool addArchive(const fs::path& file)
    {
        const auto shouldExtract = [](const fs::path& entryPath) {
            return mayBeLog(entryPath.filename().native()) && !isArchive(entryPath) &&
                   std::ranges::none_of(entryPath, isIgnoredDirectory);
        };
        const auto archive = std::make_shared<const ExtractedArchive>(file, shouldExtract, m_stopToken);
        RunFinder archiveFinder({}, m_stopToken);
        const bool hasRuns = archiveFinder.addTree(archive->getContentPath(), 0);
        m_hint = archive->replaceTemporaryPath(archiveFinder.m_hint);
        for (RunSource& run : archiveFinder.m_result.runs) {
            run.path = archive->toArchivePath(run.path);
            run.displayPath = archive->toArchivePath(run.displayPath);
            run.mergedPaths.clear();
            run.archive = archive;
            addRun(std::move(run));
        }
        for (const Message& warning : archiveFinder.m_result.warnings) {
            m_result.warnings.push_back(archive->replaceTemporaryPath(warning));
        }
        if (!archive->getWarning().empty()) {
            m_result.warnings.push_back(archive->getWarning());
        }
        return hasRuns;
    }

    void recordScanResults(DirectoryLayout& layout)
    {
        std::ranges::move(layout.scan.warnings, std::back_inserter(m_result.warnings));
        for (const fs::path& path : layout.watchedDirectories) {
            watchPath(path);
        }
        for (const fs::path& path : layout.scan.unrecognizedFiles) {
            watchPath(path);
        }
        if (!layout.scan.archives.empty()) {
            m_hint =
                defineMessage("import.hint_name_archive", "To import an archive such as %1, pass its path explicitly.")
                    .arg(layout.scan.archives.front());
        } else if (m_hint.empty() && !layout.scan.settingsFiles.empty()) {
            setAttachHint(layout.scan.settingsFiles.front());
        }
    }

    void setAttachHint(const fs::path& file)
    {
        m_hint =
            defineMessage("import.hint_attach",
                          "%1 contains settings or packages but no metrics. Move it to a run's log directory, or use "
                          "\"rundiff attach RUN FILE\".")
                .arg(file);
    }

    void watchPath(const fs::path& path) { m_result.watchedPaths.emplace_back(path, getFileSignature(path)); }

    void addRun(RunSource source)
    {
        source.inputIndex = m_inputIndex;
        if (m_identities.insert(source.getIdentity()).second) {
            m_result.runs.push_back(std::move(source));
        }
    }

    std::stop_token m_stopToken;
    fs::path m_excludedDirectory;
    std::size_t m_inputCount = 0;
    std::size_t m_inputIndex = 0;
    /// A suggestion based on the non-log files under the current input path.
    Message m_hint;
    std::map<fs::path, bool> m_hasRunsByDirectory;
    std::map<fs::path, DirectoryLayout> m_layouts;
    std::set<std::string> m_identities;
    DiscoveryResult m_result;
};

/// The absolute path without "..". A symbolic link in the last component is not resolved.
fs::path normalizeInputPath(const fs::path& path)
{
    std::error_code ignoredError;
    const fs::path absolutePath = fs::absolute(path, ignoredError);
    const fs::path trimmedPath = absolutePath.has_filename() ? absolutePath : absolutePath.parent_path();
    return trimmedPath.filename() == "." || trimmedPath.filename() == ".."
               ? fs::weakly_canonical(trimmedPath, ignoredError)
               : fs::weakly_canonical(trimmedPath.parent_path(), ignoredError) / trimmedPath.filename();
}

} // namespace

std::string getFileSignature(const fs::path& file)
{
    const int descriptor = ::open(file.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) {
        return "";
    }
    struct stat status = {};
    ::fstat(descriptor, &status);
    ::close(descriptor);
    return std::to_string(status.st_size) + ' ' + std::to_string(status.st_mtim.tv_sec) + '.' +
           std::to_string(status.st_mtim.tv_nsec);
}

std::string RunSource::getIdentity() const
{
    std::error_code ignoredError;
    return fs::weakly_canonical(path, ignoredError);
}

std::string RunSource::getSignature() const
{
    if (archive) {
        return getFileSignature(archive->getFile());
    }
    std::vector<fs::path> files = settingsFiles;
    for (const LogFile& log : logs) {
        files.push_back(log.path);
        if (log.format->isDatabase) {
            files.emplace_back(log.path.native() + "-wal");
        }
    }
    std::string signature;
    for (const fs::path& file : files) {
        signature += file.filename().string() + ' ' + getFileSignature(file) + '\n';
    }
    return signature;
}

DiscoveryResult findRuns(const std::vector<fs::path>& paths, const fs::path& excludedDirectory,
                         const std::stop_token& stopToken)
{
    std::set<fs::path> explicitPaths;
    std::ranges::transform(paths, std::inserter(explicitPaths, explicitPaths.end()), normalizeInputPath);
    RunFinder finder(excludedDirectory, stopToken);
    std::vector<Message> emptyReasons;
    for (const fs::path& inputPath : paths) {
        try {
            emptyReasons.push_back(finder.addPath(inputPath, normalizeInputPath(inputPath), explicitPaths));
        } catch (const Error& error) {
            emptyReasons.push_back(error.getMessage());
        }
    }
    DiscoveryResult result = finder.takeResult();
    result.emptyReasons = std::move(emptyReasons);
    return result;
}

} // namespace rundiff
