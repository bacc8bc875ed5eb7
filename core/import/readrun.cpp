#include "core/import/readrun.h"

#include "core/base/error.h"
#include "core/import/assembly/attempts.h"
#include "core/import/assembly/logmerge.h"
#include "core/import/columnutils.h"
#include "core/import/formats/journal/journalformat.h"
#include "core/import/formats/journal/recordedtexts.h"
#include "core/import/io/archives.h"
#include "core/import/metadata/runmetadata.h"
#include "core/run/forwardonly.h"
#include "core/run/secrets.h"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <atomic>
#include <ranges>
#include <set>
#include <utility>

namespace rundiff {
namespace {

void addRestartWarning(Run& run)
{
    constexpr std::size_t maxNameCount = 8;
    std::size_t pointCount = 0;
    std::size_t nameCount = 0;
    std::size_t maxSupersededCount = 0;
    std::int64_t restartStep = 0;
    std::string names;
    for (const Series& series : run.series) {
        const std::vector<std::int64_t> steps = findRestartSteps(series);
        const std::size_t supersededCount = steps.empty() ? 0 : series.getRawPoints().size() - series.points.size();
        if (supersededCount > maxSupersededCount) {
            maxSupersededCount = supersededCount;
            restartStep = steps.back();
        }
        pointCount += supersededCount;
        if (supersededCount > 0 && nameCount++ <= maxNameCount) {
            names.append(names.empty() ? "" : ", ").append(nameCount > maxNameCount ? "…" : series.name);
        }
    }
    if (pointCount > 0) {
        run.info.warnings.push_back(
            defineMessage(
                "import.restarted",
                "%1 restarted from step %2, which supersedes %3 points of %4. \"rundiff export --raw\" includes them.")
                .arg(run.info.source, restartStep, pointCount, names));
    }
}

void overwriteProperties(Properties& target, Properties overrides)
{
    overrides.merge(target);
    target = std::move(overrides);
}

void mergeRunInfo(RunInfo& info, RunInfo laterInfo)
{
    overwriteProperties(info.settings, std::move(laterInfo.settings));
    // The first rank's packages and hardware represent the run.
    info.packages.merge(laterInfo.packages);
    info.hardware.merge(laterInfo.hardware);
    info.sourceTexts.merge(laterInfo.sourceTexts);
    std::ranges::move(laterInfo.warnings, std::back_inserter(info.warnings));
    info.status = std::max(info.status, laterInfo.status);
    if (info.recipe.empty()) {
        info.recipe = laterInfo.recipe;
    }
    // One rank's failure propagates to the others, and only the original failure has suggested settings.
    if (info.failure.empty() || (info.suggestedSettings.empty() && !laterInfo.suggestedSettings.empty())) {
        info.failure = laterInfo.failure;
        info.suggestedSettings = laterInfo.suggestedSettings;
    }
}

const SecretMasker& getImportMasker()
{
    static const SecretMasker masker = SecretMasker::fromEnvironment();
    return masker;
}

/// A forward-only process beside a training is its launcher, a dry run or an evaluation.
void dropAuxiliaryProcesses(std::vector<ParsedLog>& parsedLogs)
{
    const auto isForwardOnlyLog = [](const ParsedLog& log) { return log.trace && isForwardOnly(*log.trace); };
    if (std::ranges::any_of(parsedLogs,
                            [&](const ParsedLog& log) { return log.process && log.trace && !isForwardOnlyLog(log); })) {
        std::erase_if(parsedLogs, isForwardOnlyLog);
    }
}

void overwriteMetadata(RunInfo& info, RunInfo overrides)
{
    overwriteProperties(info.settings, std::move(overrides.settings));
    overwriteProperties(info.packages, std::move(overrides.packages));
    overwriteProperties(info.hardware, std::move(overrides.hardware));
}

RunInfo readMetadataFiles(const std::vector<std::filesystem::path>& files)
{
    RunInfo info;
    for (const std::filesystem::path& file : files) {
        try {
            RunInfo metadata = readMetadata(file);
            if (metadata.status != RunStatus::Imported) {
                info.status = metadata.status;
                info.failure = metadata.failure;
            }
            overwriteMetadata(info, std::move(metadata));
        } catch (const Error& error) {
            info.warnings.push_back(error.getMessage());
        }
    }
    return info;
}

/// Reads the logs by ascending fallback level, up to the first level that has points.
std::vector<LoadedLog> readLogs(const RunSource& source, const ReadContext& context, ReadPositions* positions,
                                std::atomic<bool>& isIncomplete)
{
    std::map<int, std::vector<std::pair<const LogFile*, ReadPosition*>>> filesByLevel;
    for (const LogFile& log : source.logs) {
        filesByLevel[log.fallbackLevel].emplace_back(&log, positions ? &(*positions)[log.path] : nullptr);
    }
    std::vector<LoadedLog> logs;
    for (const auto& [fallbackLevel, files] : filesByLevel) {
        const std::size_t begin = logs.size();
        logs.resize(begin + files.size());
        tbb::parallel_for(std::size_t{0}, files.size(), [&](std::size_t index) {
            LoadedLog& loadedLog = logs[begin + index];
            loadedLog.file = files[index].first;
            try {
                loadedLog.content = readLog(*loadedLog.file, context, files[index].second);
            } catch (const Error& error) {
                loadedLog.content.info.warnings.push_back(error.getMessage());
                isIncomplete = true;
            }
        });
        if (std::ranges::any_of(logs, [](const LoadedLog& loadedLog) {
                return !loadedLog.content.columns.empty() || !loadedLog.content.additionalRuns.empty();
            })) {
            break;
        }
    }
    return logs;
}

/// Only the last launch determines the status, so a crash that was resumed is no failure. Journals are handled
/// separately.
void keepLastLaunchStatus(std::vector<LoadedLog>& logs)
{
    std::set<const Format*> laterFormats;
    for (auto& [file, content] : logs | std::views::reverse) {
        if (file->format != &formats::journal && !laterFormats.insert(file->format).second) {
            content.info.status = RunStatus::Imported;
            content.info.failure.clear();
        }
    }
}

/// For a series that spans several files, the origin in the first file.
std::map<std::string, SeriesOrigin> collectOrigins(const std::vector<ParsedLog>& parsedLogs)
{
    std::map<std::string, SeriesOrigin> origins;
    for (const ParsedLog& parsedLog : parsedLogs) {
        for (const auto& [name, column] : parsedLog.columns) {
            origins.try_emplace(name, column.stepAxis, column.sampleLine);
        }
    }
    return origins;
}

struct Subrun {
    std::string key;
    std::string name;
    std::vector<LoadedLog> logs;
};

/// Extracts the additional runs of multi-run files. A run without warnings inherits those of its file.
std::vector<Subrun> extractSubruns(std::vector<LoadedLog>& logs)
{
    std::vector<Subrun> subruns;
    std::map<std::string, std::size_t> indicesByKey;
    for (auto& [file, content] : logs) {
        for (ParsedLog& additionalRun : std::exchange(content.additionalRuns, {})) {
            if (indicesByKey.emplace(additionalRun.info.id, subruns.size()).second) {
                subruns.push_back({additionalRun.info.id, additionalRun.info.name});
            }
            if (additionalRun.info.warnings.empty()) {
                additionalRun.info.warnings = content.info.warnings;
            }
            subruns[indicesByKey[additionalRun.info.id]].logs.push_back({file, std::move(additionalRun)});
        }
    }
    return subruns;
}

} // namespace

Run mergeParsedLogs(std::vector<ParsedLog> parsedLogs)
{
    dropAuxiliaryProcesses(parsedLogs);
    Trace trace = mergeJournalTraces(parsedLogs);
    ParsedLog mergedLog;
    for (ParsedLog& parsedLog : parsedLogs) {
        mergeRunInfo(mergedLog.info, std::move(parsedLog.info));
        appendColumns(mergedLog.columns, std::exchange(parsedLog.columns, {}));
    }
    Run run{.info = std::move(mergedLog.info)};
    for (auto& [name, column] : mergedLog.columns) {
        if (std::optional<Series> series = resolveColumn(name, std::move(column))) {
            run.series.push_back(*std::move(series));
        } else {
            run.info.warnings.push_back(
                defineMessage("import.series_purged", "A restart's purge_step supersedes every point of %1.")
                    .arg(name));
        }
    }
    addTrace(run, std::move(trace));
    run.info.metrics = summarizeMetrics(run.series);
    return run;
}

std::vector<ParsedRun> readRuns(const RunSource& source, const ReadContext& context, ReadPositions* positions)
{
    std::atomic<bool> isIncomplete = false;
    std::vector<LoadedLog> logs = readLogs(source, context, positions, isIncomplete);
    // With several files, the attempts of one file cannot be matched to the points of another.
    if (logs.size() == 1) {
        splitAppendedTable(logs.front());
    }
    std::vector<Subrun> embeddedRuns = extractSubruns(logs);
    std::vector<Subrun> subruns;
    for (std::vector<LoadedLog>& attempt : splitAttempts(std::move(logs))) {
        const std::string name = subruns.empty() ? "" : formatAttemptSuffix(subruns.size());
        subruns.push_back({name, name, std::move(attempt)});
    }
    // Each attempt overwrites the settings files of the previous one.
    const bool hasEmbeddedAttempts = !embeddedRuns.empty() && embeddedRuns.back().key.starts_with(attemptPrefix);
    const std::size_t firstMetadataIndex = subruns.size() - 1 + (hasEmbeddedAttempts ? embeddedRuns.size() : 0);
    std::ranges::move(embeddedRuns, std::back_inserter(subruns));
    const RunInfo metadata = readMetadataFiles(source.settingsFiles);

    std::vector<ParsedRun> runs;
    for (Subrun& subrun : subruns) {
        keepLastLaunchStatus(subrun.logs);
        mergeLogs(subrun.logs);
        resolveDuplicateMetrics(subrun.logs);
        std::vector<ParsedLog> parsedLogs;
        std::ranges::transform(subrun.logs, std::back_inserter(parsedLogs),
                               [](LoadedLog& loadedLog) { return std::move(loadedLog.content); });
        if (runs.size() >= firstMetadataIndex) {
            parsedLogs.push_back({.info = metadata});
        }
        auto origins = collectOrigins(parsedLogs);
        Run& run =
            runs.emplace_back(mergeParsedLogs(std::move(parsedLogs)), isIncomplete, subrun.key, std::move(origins)).run;
        run.info.name = subrun.name;
        run.info.source = source.path;
        addRestartWarning(run);
        for (Message& warning : run.info.warnings) {
            warning = source.archive ? source.archive->replaceTemporaryPath(warning) : warning;
        }
        getImportMasker().maskRunInfo(run.info);
        maskRecordedTexts(run, getImportMasker());
    }
    if (runs.size() > 1 && runs.front().run.series.empty()) {
        runs.erase(runs.begin());
    }
    return runs;
}

ParsedRun readLastRun(const RunSource& source, const ReadContext& context)
{
    return std::move(readRuns(source, context).back());
}

void attachMetadata(RunInfo& info, const std::filesystem::path& file)
{
    RunInfo metadata = readMetadata(file);
    if (metadata.settings.empty() && metadata.packages.empty() && metadata.hardware.empty()) {
        throw Error(
            defineMessage("import.no_metadata",
                          "%1 contains no settings, package versions or hardware information in a supported format.")
                .arg(file));
    }
    getImportMasker().maskRunInfo(metadata);
    for (const Properties* properties : {&metadata.settings, &metadata.packages, &metadata.hardware}) {
        std::ranges::copy(std::views::keys(*properties), std::back_inserter(info.attachedKeys));
    }
    overwriteMetadata(info, std::move(metadata));
}

} // namespace rundiff
