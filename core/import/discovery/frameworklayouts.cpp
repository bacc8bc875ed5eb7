#include "core/import/discovery/frameworklayouts.h"

#include "core/import/formats/trackers/monitor.h"
#include "core/import/formats/trackers/openmmlab.h"
#include "core/import/io/textfile.h"

namespace rundiff {
namespace {

namespace fs = std::filesystem;

bool hasFormat(const std::vector<LogFile>& logs, const Format& format)
{
    return std::ranges::count(logs, &format, &LogFile::format) > 0;
}

/// If `logs` has a file with `name` and `format`, marks the other logs that match `isCopy` as fallbacks.
void preferLog(std::vector<LogFile>& logs, const Format& format, std::string_view name,
               const std::function<bool(const LogFile&)>& isCopy)
{
    const auto isPreferred = [&](const LogFile& log) {
        return log.format == &format && getUncompressedName(log.path) == name;
    };
    if (std::ranges::any_of(logs, isPreferred)) {
        for (LogFile& log : logs) {
            log.fallbackLevel = std::max<int>(log.fallbackLevel, !isPreferred(log) && isCopy(log));
        }
    }
}

void preferMainLogs(std::vector<LogFile>& logs)
{
    const auto makeFormatFilter = [](const Format& first, const Format& second) {
        return [&](const LogFile& log) { return log.format == &first || log.format == &second; };
    };
    preferLog(logs, formats::openMmLab, "scalars.json",
              makeFormatFilter(formats::openMmLab, formats::tensorBoardEvents));
    preferLog(logs, formats::sacred, "metrics.json", makeFormatFilter(formats::sacred, formats::sacred));
    // Ray's CSV file has only the keys of the first result, and its event file duplicates the values under other names.
    const bool hasResults =
        std::ranges::any_of(logs, [](const LogFile& log) { return getUncompressedName(log.path) == "result.json"; });
    preferLog(logs, formats::rayTune, hasResults ? "result.json" : "progress.csv",
              makeFormatFilter(formats::rayTune, formats::tensorBoardEvents));
}

void addSacredStatusFile(const fs::path& directory, DirectoryLayout& layout)
{
    const bool isSacredRun =
        std::ranges::any_of(layout.scan.runs, [](const auto& run) { return hasFormat(run.second, formats::sacred); });
    if (std::error_code error; isSacredRun && fs::is_regular_file(directory / "run.json", error)) {
        layout.scan.settingsFiles.push_back(directory / "run.json");
    }
}

/// The metric "train/loss" is the file train/loss.tsv.
void addDvcliveMetrics(const fs::path& directory, const std::string& prefix, DirectoryLayout& layout)
{
    layout.watchedDirectories.push_back(directory);
    std::error_code error;
    std::vector<fs::directory_entry> entries(fs::directory_iterator(directory, error), {});
    std::ranges::sort(entries);
    for (const fs::directory_entry& entry : entries) {
        const std::string name = entry.path().filename();
        if (entry.is_directory(error) && !entry.is_symlink(error)) {
            addDvcliveMetrics(entry.path(), prefix + name + '/', layout);
        } else if (getExtension(name) == ".tsv" && !name.starts_with('.')) {
            layout.scan.runs[""].emplace_back(makeLogFile(entry.path(), formats::dvclive)).prefix = prefix;
            layout.mergedPaths.push_back(entry.path());
        }
    }
}

void applyDvcliveLayout(const fs::path& directory, DirectoryLayout& layout)
{
    std::error_code error;
    const auto hasSubdirectory = [&](const char* name) {
        return std::ranges::count(layout.scan.subdirectories, directory / name) > 0;
    };
    // Releases before 1.0 wrote to scalars/.
    const bool isLegacyLayout = directory.filename() == "dvclive" && hasSubdirectory("scalars");
    const fs::path metrics = directory / (isLegacyLayout ? "scalars" : "plots/metrics");
    if (!isLegacyLayout && !(hasSubdirectory("plots") && fs::is_directory(metrics, error))) {
        return;
    }
    const std::size_t mergedCount = layout.mergedPaths.size();
    addDvcliveMetrics(metrics, "", layout);
    if (layout.mergedPaths.size() > mergedCount) {
        std::erase(layout.scan.subdirectories, directory / (isLegacyLayout ? "scalars" : "plots"));
    }
}

/// Adds the logs in `launch`/vis_data if they are MMEngine logs. Returns whether they were added.
bool addVisualizerLogs(const fs::path& launch, DirectoryLayout& layout)
{
    const fs::path directory = launch / "vis_data";
    if (std::error_code error; !fs::is_directory(directory, error)) {
        return false;
    }
    layout.watchedDirectories.push_back(directory);
    DirectoryScan scan = scanDirectory(directory);
    std::vector<LogFile>& logs = scan.runs[""];
    std::ranges::copy(scan.unrecognizedFiles, std::back_inserter(layout.scan.unrecognizedFiles));
    if (!hasFormat(logs, formats::openMmLab)) {
        return false;
    }
    preferMainLogs(logs);
    std::ranges::move(logs, std::back_inserter(layout.scan.runs[""]));
    const std::string name = launch.filename();
    layout.mergedPaths.insert(layout.mergedPaths.end(),
                              {directory, directory / (name + ".json"), launch / (name + ".log")});
    return true;
}

/// Merges the run `name` into the directory's main run.
void mergeNamedRun(const std::string& name, DirectoryLayout& layout)
{
    if (auto run = layout.scan.runs.extract(name)) {
        layout.mergedPaths.push_back(run.mapped().front().path);
        std::ranges::move(run.mapped(), std::back_inserter(layout.scan.runs[""]));
    }
}

/// A work directory has a subdirectory for each launch, with a text log and vis_data/.
void applyMmengineLayout(const fs::path& directory, DirectoryLayout& layout)
{
    // A directory that contains vis_data/ is itself a launch directory.
    const bool isLaunch = std::ranges::count(layout.scan.subdirectories, directory / "vis_data") > 0;
    std::erase_if(layout.scan.subdirectories, [&](const fs::path& subdirectory) {
        if (subdirectory.filename() == "vis_data") {
            return addVisualizerLogs(directory, layout);
        }
        return !isLaunch && isLaunchTimestamp(subdirectory.filename().native()) &&
               addVisualizerLogs(subdirectory, layout);
    });
    if (isLaunchTimestamp(directory.filename().native())) {
        mergeNamedRun(directory.filename(), layout);
    }
}

/// A work directory has TIMESTAMP.log and TIMESTAMP.log.json for each launch, and the same values in tf_logs/.
void applyMmcvLayout(const fs::path& directory, DirectoryLayout& layout)
{
    std::vector<std::string> launches;
    for (const LogFile& log : layout.scan.runs[""]) {
        if (const fs::path stem = getUncompressedName(log.path).stem();
            log.format == &formats::openMmLab && stem.extension() == ".log") {
            launches.push_back(stem.stem());
            layout.mergedPaths.push_back(log.path);
        }
    }
    for (const std::string& launch : launches) {
        mergeNamedRun(launch, layout);
    }
    if (!launches.empty() && std::erase(layout.scan.subdirectories, directory / "tf_logs") > 0) {
        layout.mergedPaths.push_back(directory / "tf_logs");
    }
}

} // namespace

void applyFrameworkLayouts(const fs::path& directory, DirectoryLayout& layout)
{
    addSacredStatusFile(directory, layout);
    preferMainLogs(layout.scan.runs[""]);
    applyDvcliveLayout(directory, layout);
    applyMmengineLayout(directory, layout);
    applyMmcvLayout(directory, layout);
    for (LogFile& log : layout.scan.runs[""]) {
        if (log.format == &formats::monitor) {
            log.prefix = getMonitorPrefix(log.path);
            layout.mergedPaths.push_back(log.path);
        }
    }
    if (layout.scan.runs[""].empty()) {
        layout.scan.runs.erase("");
    }
}

} // namespace rundiff
