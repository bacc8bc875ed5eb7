#include "core/ingest/logtailer.h"

#include "core/base/error.h"
#include "core/import/io/archives.h"
#include "core/ingest/sourceimport.h"

#include <algorithm>
#include <set>
#include <utility>

namespace rundiff {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

struct TailedSource {
    RunSource source;
    /// The file signature at the last read.
    std::string signature;
    ReadPositions readPositions;
    /// The last stored or reported version of each subrun.
    std::map<std::string, std::shared_ptr<const Run>> runs;
    /// The ids that have been stored at least once.
    std::set<std::string> storedIds;
    bool isIncomplete = false;
    bool hasUnsavedChanges = false;
    Clock::time_point firstUnsavedTime;
    Clock::time_point lastGrowthTime = Clock::now();
};

namespace {

/// Appended to the source signature, so that the next import rereads the run, including an unterminated last line.
constexpr const char* tailedSuffix = "followed";

/// Compares only both ends of each series: comparing all points would cost more than reading the new ones.
bool isLikelyContinuation(const Run& newRun, const Run& oldRun)
{
    return std::ranges::all_of(oldRun.series, [&](const Series& series) {
        const Series* newSeries = newRun.findSeries(series.name);
        const Points& oldPoints = series.getRawPoints();
        const auto isSamePoint = [&](std::size_t row) {
            return newSeries->getRawPoints().steps[row] == oldPoints.steps[row] &&
                   isSameValue(newSeries->getRawPoints().values[row], oldPoints.values[row]);
        };
        return newSeries && newSeries->getRawPoints().size() >= oldPoints.size() &&
               (oldPoints.size() < 2 || (isSamePoint(0) && isSamePoint(oldPoints.size() - 2)));
    });
}

} // namespace

struct LogTailer::State {
    Workspace workspace;
    std::chrono::milliseconds storeInterval;
    std::vector<fs::path> paths;
    /// A run that appears under one of these paths is new.
    std::set<fs::path> scannedPaths;
    bool havePathsChanged = false;
    std::vector<std::pair<fs::path, std::string>> watchedSignatures;
    Clock::time_point nextScanTime;
    std::map<std::string, TailedSource> tailedSources;

    /// The scan interval grows with the scan time, since a directory tree that contains a dataset is slow to traverse.
    void scanIfDue(PollResult& pollResult, const std::stop_token& stopToken)
    {
        constexpr int idleTimeFactor = 10;
        const Clock::time_point start = Clock::now();
        if (!havePathsChanged && start < nextScanTime) {
            return;
        }
        if (havePathsChanged || std::ranges::any_of(watchedSignatures, [](const auto& entry) {
                return getFileSignature(entry.first) != entry.second;
            })) {
            scanPaths(pollResult, stopToken);
        }
        nextScanTime = Clock::now() + idleTimeFactor * (Clock::now() - start);
    }

    void scanPaths(PollResult& pollResult, const std::stop_token& stopToken)
    {
        DiscoveryResult discovery = findRuns(paths, workspace.getJobsDirectory(), stopToken);
        const SourceImporter importer(workspace, discovery.runs);
        std::map<std::string, TailedSource> nextSources;
        for (std::size_t index = 0; index < discovery.runs.size(); ++index) {
            const RunSource& source = discovery.runs[index];
            if (auto existingNode = tailedSources.extract(source.getIdentity())) {
                nextSources.insert(std::move(existingNode)).position->second.source = source;
                continue;
            }
            TailedSource& tailedSource = nextSources[source.getIdentity()] = {.source = source};
            const std::string currentSignature = computeFilesSignature(source);
            tailedSource.signature = scannedPaths.contains(paths[source.inputIndex]) ? "" : currentSignature;
            for (const RunInfo& run : importer.listStoredRuns(index)) {
                tailedSource.signature =
                    tailedSource.storedIds.empty() || run.sourceSignature.starts_with(currentSignature)
                        ? run.sourceSignature.substr(0, currentSignature.size())
                        : tailedSource.signature;
                tailedSource.storedIds.insert(run.id);
            }
        }
        saveAllSources(pollResult);
        tailedSources = std::move(nextSources);
        watchedSignatures = std::move(discovery.watchedPaths);
        scannedPaths = {paths.begin(), paths.end()};
        havePathsChanged = false;
    }

    /// Call it before sources are dropped, since their logs may have been deleted.
    void saveAllSources(PollResult& pollResult)
    {
        for (auto& [identity, tailedSource] : tailedSources) {
            try {
                if (tailedSource.hasUnsavedChanges) {
                    saveSource(tailedSource, pollResult);
                }
            } catch (const std::exception& error) {
                pollResult.errors.push_back(toMessage(error));
            }
        }
    }

    /// Stores the last reported version of each run.
    void saveSource(TailedSource& tailedSource, PollResult& pollResult)
    {
        SourceImporter importer(workspace, {&tailedSource.source, 1});
        std::vector<ParsedRun> runs;
        for (const auto& [subrunKey, run] : tailedSource.runs) {
            // Do not restore a run that the user has deleted.
            if (!tailedSource.storedIds.contains(run->info.id) || workspace.findById(run->info.id)) {
                runs.push_back({*run, tailedSource.isIncomplete, subrunKey});
            }
        }
        tailedSource.hasUnsavedChanges = false;
        // Once a run has a command, new log entries may come from its reruns.
        if (std::ranges::any_of(importer.listStoredRuns(0),
                                [](const RunInfo& run) { return !run.command.arguments.empty(); })) {
            return;
        }
        const SourceImporter::Result result = importer.storeRuns(
            0, std::move(runs), tailedSource.signature + computeReaderSignature(tailedSource.source) + tailedSuffix);
        importer.publishRuns();
        pollResult.errors.insert(pollResult.errors.end(), result.errors.begin(), result.errors.end());
        for (const std::string& id : result.ids) {
            if (tailedSource.storedIds.insert(id).second ||
                std::ranges::find(result.replacedIds, id) != result.replacedIds.end()) {
                pollResult.newRunIds.push_back(id);
            }
        }
    }

    void readSource(TailedSource& tailedSource, const std::string& signature, PollResult& pollResult,
                    const std::stop_token& stopToken)
    {
        std::vector<ParsedRun> runs = readRuns(tailedSource.source, {stopToken}, &tailedSource.readPositions);
        if (stopToken.stop_requested()) {
            return;
        }
        // Load the stored run, so that reporting the first new point does not wait for a full rewrite.
        for (const ParsedRun& parsedRun : runs) {
            const auto entry = tailedSource.runs.contains(parsedRun.subrunKey)
                                   ? std::nullopt
                                   : workspace.findById(makeSubrunId(tailedSource.source, parsedRun.subrunKey));
            if (entry) {
                tailedSource.runs[parsedRun.subrunKey] = std::make_shared<const Run>(Workspace::loadRun(*entry));
                tailedSource.storedIds.insert(entry->id);
            }
        }
        const auto isContinued = [&](const ParsedRun& parsedRun) {
            return tailedSource.runs.contains(parsedRun.subrunKey) &&
                   isLikelyContinuation(parsedRun.run, *tailedSource.runs[parsedRun.subrunKey]);
        };
        // A file that is being rewritten or copied is temporarily truncated.
        const auto isTruncated = [&](const ParsedRun& parsedRun) {
            const Run& previousRun = *tailedSource.runs[parsedRun.subrunKey];
            return parsedRun.isIncomplete ||
                   (countPoints(parsedRun.run) < countPoints(previousRun) && extendsRun(previousRun, parsedRun.run));
        };
        std::erase_if(runs, [&](const ParsedRun& parsedRun) {
            return parsedRun.run.series.empty() || (tailedSource.runs.contains(parsedRun.subrunKey) &&
                                                    !isContinued(parsedRun) && isTruncated(parsedRun));
        });
        const bool areAllContinued = std::ranges::all_of(runs, isContinued);
        if (!areAllContinued && tailedSource.hasUnsavedChanges) {
            saveSource(tailedSource, pollResult);
        }
        tailedSource.signature = signature;
        tailedSource.isIncomplete = std::ranges::any_of(runs, &ParsedRun::isIncomplete);
        for (ParsedRun& parsedRun : runs) {
            RunInfo& info = parsedRun.run.info;
            info.id = makeSubrunId(tailedSource.source, parsedRun.subrunKey);
            info.sourceSignature = signature + computeReaderSignature(tailedSource.source) + tailedSuffix;
            const bool isUnchanged = isContinued(parsedRun) &&
                                     countPoints(parsedRun.run) == countPoints(*tailedSource.runs[parsedRun.subrunKey]);
            if (isUnchanged && isMetadataNewerThanLogs(tailedSource.source)) {
                preferStoredMetadata(info, tailedSource.runs[parsedRun.subrunKey]->info);
            } else if (isContinued(parsedRun)) {
                mergeStoredMetadata(info, tailedSource.runs[parsedRun.subrunKey]->info);
            } else if (tailedSource.runs.contains(parsedRun.subrunKey) &&
                       !isContinuation(parsedRun.run, *tailedSource.runs[parsedRun.subrunKey])) {
                // A new run is stored even if the previous run with this id was deleted.
                tailedSource.storedIds.erase(info.id);
            }
            if (!isUnchanged || !areAllContinued || runs.size() == 1) {
                pollResult.updatedRuns.push_back(tailedSource.runs[parsedRun.subrunKey] =
                                                     std::make_shared<const Run>(std::move(parsedRun.run)));
                tailedSource.firstUnsavedTime =
                    std::exchange(tailedSource.hasUnsavedChanges, true) ? tailedSource.firstUnsavedTime : Clock::now();
            }
        }
        tailedSource.lastGrowthTime = Clock::now();
        if (!areAllContinued) {
            saveSource(tailedSource, pollResult);
        }
    }

    void updateSource(TailedSource& tailedSource, PollResult& pollResult, const std::stop_token& stopToken)
    {
        constexpr std::chrono::minutes idleTimeout(30);
        if (const std::string signature = computeFilesSignature(tailedSource.source);
            signature != tailedSource.signature) {
            readSource(tailedSource, signature, pollResult, stopToken);
        }
        if (tailedSource.hasUnsavedChanges && Clock::now() - tailedSource.firstUnsavedTime >= storeInterval) {
            saveSource(tailedSource, pollResult);
        } else if (!tailedSource.hasUnsavedChanges && Clock::now() - tailedSource.lastGrowthTime > idleTimeout) {
            tailedSource.readPositions.clear();
            tailedSource.runs.clear();
        }
    }
};

LogTailer::LogTailer(Workspace workspace, std::chrono::milliseconds storeInterval)
    : m_state(std::make_unique<State>(std::move(workspace), storeInterval))
{
}

LogTailer::~LogTailer()
{
    PollResult discardedResult;
    m_state->saveAllSources(discardedResult);
}

void LogTailer::setPaths(std::vector<fs::path> paths)
{
    std::erase_if(paths, isArchive);
    m_state->havePathsChanged |= paths != m_state->paths;
    m_state->paths = std::move(paths);
}

LogTailer::PollResult LogTailer::poll(const std::stop_token& stopToken)
{
    PollResult pollResult;
    m_state->scanIfDue(pollResult, stopToken);
    for (auto& [identity, tailedSource] : m_state->tailedSources) {
        try {
            m_state->updateSource(tailedSource, pollResult, stopToken);
        } catch (const Error& error) {
            pollResult.errors.push_back(toMessage(error));
            tailedSource.hasUnsavedChanges = false;
        }
    }
    return pollResult;
}

fs::path findReloadPath(const std::string& source)
{
    std::error_code errorCode;
    if (source.empty() || fs::exists(source, errorCode)) {
        return source;
    }
    // The source path of a download, of merged directories or of an archive member does not exist as a file.
    fs::path parentPath = fs::path(source).parent_path();
    for (fs::path ancestor = parentPath; ancestor.has_relative_path(); ancestor = ancestor.parent_path()) {
        parentPath = isArchive(ancestor) && fs::is_regular_file(ancestor, errorCode) ? ancestor : parentPath;
    }
    const DiscoveryResult discovery =
        fs::is_directory(parentPath, errorCode) ? findRuns({parentPath}) : DiscoveryResult();
    const bool containsSource =
        std::ranges::find(discovery.runs, fs::path(source), &RunSource::path) != discovery.runs.end();
    return containsSource || fs::is_regular_file(parentPath, errorCode) ? parentPath : fs::path();
}

bool hasSameSourceFiles(const RunInfo& a, const RunInfo& b)
{
    return a.sourceSignature.substr(0, a.id.size()) == b.sourceSignature.substr(0, a.id.size());
}

} // namespace rundiff
