#include "core/jobs/command/scriptlogs.h"

#include "core/base/error.h"
#include "core/import/assembly/attempts.h"
#include "core/import/discovery/directoryscan.h"
#include "core/import/readrun.h"
#include "core/plan/jobspec.h"
#include "core/run/trace.h"
#include "core/store/rawfile.h"

#include <QDateTime>
#include <QFileInfo>

#include <algorithm>
#include <fstream>

#include <unistd.h>

namespace rundiff {
namespace {

namespace fs = std::filesystem;

/// Copies `file` from offset `start`. For a table, prepends the header line if the appended rows have none.
void copyAppendedBytes(const fs::path& file, std::uint64_t start, const fs::path& copyPath)
{
    std::ifstream input(file, std::ios::binary);
    std::ofstream output(copyPath, std::ios::binary);
    if (file.extension() == ".csv" || file.extension() == ".tsv") {
        std::string headerLine;
        std::string firstNewLine;
        std::getline(input, headerLine);
        std::getline(input.seekg(static_cast<std::streamoff>(start)), firstNewLine);
        const auto getFirstCell = [](const std::string& row) { return row.substr(0, row.find_first_of(",;\t")); };
        if (getFirstCell(firstNewLine) != getFirstCell(headerLine)) {
            output << headerLine << '\n';
        }
        input.clear();
    }
    input.seekg(static_cast<std::streamoff>(start));
    // A partial copy would be imported as a shorter run.
    if (std::copy(std::istreambuf_iterator(input), {}, std::ostreambuf_iterator(output)).failed() || !output.flush()) {
        throw Error(defineMessage("launch.write_failed", "Cannot write %1: %2").arg(copyPath, describeErrno()));
    }
}

/// Whether `path` is an earlier run's log that the script only renamed.
bool isRenamedOldLog(const fs::path& path, const WrittenFile& file, const RunInfo& run)
{
    // File timestamps come from a coarse clock that lags behind.
    constexpr double clockLagSeconds = 0.02;
    return file.isMoved && static_cast<double>(QFileInfo(path).lastModified().toMSecsSinceEpoch()) / 1000 <
                               run.creationTime - clockLagSeconds;
}

/// Recreates the absolute paths of the written files under `root`, so that the importers see no other files.
void mirrorWrittenFiles(const WrittenFiles& writtenFiles, const RunInfo& run, const fs::path& root)
{
    for (const auto& [path, file] : writtenFiles.getFiles()) {
        std::error_code ignoredError;
        const fs::path mirrorPath = root / path.relative_path();
        if (file.isShared || !fs::is_regular_file(path, ignoredError) || isRenamedOldLog(path, file, run)) {
            continue;
        }
        makeDirectory(mirrorPath.parent_path());
        if (file.startOffset > 0 && !file.isUpdatedInPlace) {
            copyAppendedBytes(path, file.startOffset, mirrorPath);
        } else if (::symlink(path.c_str(), mirrorPath.c_str()) != 0) {
            throw Error(defineMessage("launch.write_failed", "Cannot write %1: %2").arg(mirrorPath, describeErrno()));
        }
    }
}

/// Turns the paths under the mirror directory `root` that `message` names back into the original paths.
Message removeMirrorPrefix(Message message, const QString& root)
{
    message.text = QString::fromStdString(message.text).remove(root).toStdString();
    for (Message& argument : message.arguments) {
        argument = removeMirrorPrefix(std::move(argument), root);
    }
    return message;
}

/// A database also contains earlier runs.
bool predatesRun(const Run& loggedRun, const RunInfo& run)
{
    return !loggedRun.series.empty() && std::ranges::all_of(loggedRun.series, [&](const Series& series) {
        return series.getRawPoints().wallTimes.back() < run.creationTime - 1;
    });
}

int getFallbackLevel(const RunSource& source)
{
    return source.logs.empty() ? 0 : std::ranges::min(source.logs, {}, &LogFile::fallbackLevel).fallbackLevel;
}

/// If several ranks print a metric, their interleaved lines would look like a divergence. With buffered output,
/// each rank's lines are contiguous and are parsed as separate attempts.
void removeMultiRankSeries(Run& loggedRun, const Run& run, bool hasAttempts)
{
    if (run.trace && run.trace->rankCount > 1) {
        std::erase_if(loggedRun.series, [&](const Series& series) {
            return hasAttempts || !series.rawPoints.empty() || series.points.size() > run.trace->steps.size() + 1;
        });
    }
}

/// Two loggers often record the same series at different precisions.
bool areDuplicateSeries(const Series& a, const Series& b)
{
    return a.points.steps == b.points.steps &&
           std::ranges::equal(a.points.values, b.points.values, [&](double x, double y) {
               const double resolution =
                   std::max({a.printPrecision.getResolution(x), b.printPrecision.getResolution(y), 1e-6 * std::abs(x)});
               return isSameValue(x, y) || std::abs(x - y) <= resolution;
           });
}

void mergeLoggedRun(Run& run, Run loggedRun, const fs::path& sourcePath)
{
    for (Series& series : loggedRun.series) {
        // Some scripts have a loss in train/ and another in val/.
        for (fs::path ancestor = sourcePath; ancestor.has_filename(); ancestor = ancestor.parent_path()) {
            const Series* existingSeries = run.findSeries(series.name);
            if (!existingSeries || areDuplicateSeries(*existingSeries, series)) {
                break;
            }
            series.name = ancestor.filename().string() + '/' + series.name;
        }
        if (!run.findSeries(series.name)) {
            run.series.insert(std::ranges::lower_bound(run.series, series.name, {}, &Series::name), std::move(series));
        }
    }
    for (auto& [key, value] : loggedRun.info.settings) {
        // A logged key must not override a setting that a rerun executes or that the probe reports.
        const bool isReserved = findSettingScope(key).value_or(SettingScope::Recipes) != SettingScope::Recipes &&
                                (run.info.command.isProbeAttached || !needsProbe(key)) &&
                                !isSameValue(getSettingOrNull(run.info.settings, key), value);
        run.info.settings.emplace(isReserved ? "config." + key : key, std::move(value));
    }
}

} // namespace

void mergeScriptLogs(Run& run, const WrittenFiles& writtenFiles, const fs::path& output,
                     const fs::path& temporaryDirectory)
{
    std::error_code ignoredError;
    fs::remove_all(temporaryDirectory, ignoredError);
    mirrorWrittenFiles(writtenFiles, run.info, temporaryDirectory);
    const QString root = QString::fromStdString(fs::weakly_canonical(temporaryDirectory, ignoredError));
    const bool hasSharedDatabase =
        std::ranges::any_of(writtenFiles.getFiles(), [](const auto& entry) { return entry.second.isUpdatedInPlace; });
    std::vector<RunSource> sources = findRuns({temporaryDirectory}).runs;
    if (fs::exists(output, ignoredError) && formats::textLog.matchesFile(output)) {
        sources.push_back({.path = output, .logs = {makeLogFile(output, formats::textLog)}});
        ++sources.back().logs.front().fallbackLevel;
    }
    // Console output is less precise than a logger's files, and is used only if they contain no series.
    std::ranges::stable_sort(sources, {}, getFallbackLevel);
    std::optional<int> usedFallbackLevel;
    for (const RunSource& source : sources) {
        const int fallbackLevel = getFallbackLevel(source);
        std::vector<ParsedRun> runs =
            fallbackLevel > usedFallbackLevel.value_or(fallbackLevel) ? std::vector<ParsedRun>() : readRuns(source);
        for (ParsedRun& parsedRun : runs) {
            if (hasSharedDatabase && predatesRun(parsedRun.run, run.info)) {
                continue;
            }
            if (fallbackLevel > 0) {
                removeMultiRankSeries(parsedRun.run, run, runs.back().subrunKey.starts_with(attemptPrefix));
            }
            if (!parsedRun.run.series.empty()) {
                usedFallbackLevel = fallbackLevel;
                for (const Message& warning : parsedRun.run.info.warnings) {
                    run.info.warnings.push_back(removeMirrorPrefix(warning, root));
                }
            }
            mergeLoggedRun(run, std::move(parsedRun.run), source.path);
        }
    }
    run.info.metrics = summarizeMetrics(run.series);
    fs::remove_all(temporaryDirectory, ignoredError);
}

} // namespace rundiff
