#include "core/import/assembly/logmerge.h"

#include "core/import/columnutils.h"
#include "core/import/formats/trackers/stepmetrics.h"
#include "core/import/io/numberparser.h"

#include <re2/re2.h>

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

namespace rundiff {
namespace {

using LogList = std::vector<LoadedLog*>;

/// Groups the logs of `format` by prefix and stream.
std::vector<LogList> groupLogs(std::vector<LoadedLog>& logs, const Format& format)
{
    std::map<std::pair<std::string, std::string>, LogList> groups;
    for (LoadedLog& log : logs) {
        if (log.file->format == &format) {
            groups[{log.file->prefix, log.file->stream}].push_back(&log);
        }
    }
    const auto lists = std::views::values(groups);
    return {lists.begin(), lists.end()};
}

/// Moves all columns into the first log.
Columns& concatenateLogs(const LogList& logs)
{
    Columns& columns = logs.front()->content.columns;
    for (LoadedLog* log : logs | std::views::drop(1)) {
        appendColumns(columns, std::exchange(log->content.columns, {}));
    }
    return columns;
}

void mergeEventFiles(const LogList& logs)
{
    std::optional<std::int64_t> laterPurgeStep;
    for (std::size_t index = logs.size(); index-- > 0;) {
        ParsedLog& parsedLog = logs[index]->content;
        for (auto& [name, column] : parsedLog.columns) {
            if (laterPurgeStep) {
                addPurge(column.purges, {column.points.size(), *laterPurgeStep});
            }
        }
        // Each rank may open a writer with the same purge_step, and only the first writes scalars.
        const bool isOtherRank =
            index > 0 && parsedLog.columns.empty() && parsedLog.purgeStep == logs[index - 1]->content.purgeStep;
        if (parsedLog.purgeStep && !isOtherRank) {
            laterPurgeStep = std::min(*parsedLog.purgeStep, laterPurgeStep.value_or(*parsedLog.purgeStep));
        }
    }
    renumberSteplessPoints(concatenateLogs(logs));
}

/// In offline mode, W&B cannot query the server for the last step, so each resumed part restarts at step 0.
void continueWandbSteps(const LogList& logs)
{
    std::int64_t nextStep = 0;
    for (LoadedLog* log : logs) {
        const auto range = log->content.trackerStepRange;
        if (!range || !toInteger(static_cast<double>(range->second))) {
            continue;
        }
        const std::int64_t offset = range->first == 0 ? nextStep : 0;
        for (auto& [name, column] : log->content.columns) {
            for (std::size_t index = 0;
                 offset != 0 && column.stepAxis == trackerStepKey && index < column.points.size(); ++index) {
                column.points.steps[index] = std::min(column.points.steps[index], range->second) + offset;
            }
        }
        nextStep = offset + range->second + 1;
    }
}

/// Orders the episodes by their end time, as Stable-Baselines3's load_results() does.
void mergeMonitorFiles(const LogList& logs)
{
    if (logs.size() == 1) {
        return;
    }
    Columns& columns = concatenateLogs(logs);
    const std::vector<double>* episodeTimes = nullptr;
    for (auto& [name, column] : columns) {
        renumberPoints(column);
        sortByTime(column.points);
        episodeTimes =
            !episodeTimes || column.points.size() > episodeTimes->size() ? &column.points.wallTimes : episodeTimes;
    }
    // A key that is missing in some episodes uses the indices of the episodes that have it.
    for (auto& [name, column] : columns) {
        std::size_t episodeIndex = 0;
        for (std::size_t index = 0; index < column.points.size(); ++index) {
            while (episodeIndex < episodeTimes->size() &&
                   (*episodeTimes)[episodeIndex] < column.points.wallTimes[index]) {
                ++episodeIndex;
            }
            column.points.steps[index] = static_cast<std::int64_t>(episodeIndex++);
        }
    }
}

/// TensorBoard resamples a long series for each download, so two downloads share some points. Returns false and leaves
/// `points` unchanged if the shared points do not outnumber the conflicting ones.
bool mergeDownload(Points& points, const Points& otherPoints)
{
    constexpr double relativeTolerance = 1e-6;
    std::multimap<std::int64_t, double> valuesByStep;
    for (std::size_t index = 0; index < points.size(); ++index) {
        valuesByStep.emplace(points.steps[index], points.values[index]);
    }
    std::vector<std::size_t> newIndices;
    std::size_t conflictCount = 0;
    for (std::size_t index = 0; index < otherPoints.size(); ++index) {
        const double value = otherPoints.values[index];
        const auto [begin, end] = valuesByStep.equal_range(otherPoints.steps[index]);
        if (std::none_of(begin, end, [&](const auto& point) {
                return isSameValue(point.second, value) ||
                       std::abs(point.second - value) <= relativeTolerance * std::abs(value);
            })) {
            newIndices.push_back(index);
            conflictCount += begin != end;
        }
    }
    if (otherPoints.size() - newIndices.size() <= conflictCount) {
        return false;
    }
    if (!newIndices.empty()) {
        points.append(selectPoints(otherPoints, newIndices));
        sortByTime(points);
    }
    return true;
}

/// Browsers save a second download as "NAME (1)". A download that is a different series keeps its own name.
void mergeDownloads(const LogList& logs)
{
    static const RE2 copySuffixPattern(R"( ?\(\d+\)$)");
    LogList sortedLogs = logs;
    std::ranges::stable_sort(sortedLogs, {},
                             [](const LoadedLog* log) { return log->file->path.stem().native().size(); });
    Columns mergedColumns;
    for (LoadedLog* log : sortedLogs) {
        for (auto& [name, column] : std::exchange(log->content.columns, {})) {
            std::string originalName = name;
            RE2::Replace(&originalName, copySuffixPattern, "");
            const auto it = mergedColumns.find(originalName);
            if (it == mergedColumns.end() || !mergeDownload(it->second.points, column.points)) {
                const std::string fileSuffix = " (" + log->file->path.filename().string() + ')';
                mergedColumns.emplace(mergedColumns.contains(name) ? name + fileSuffix : name, std::move(column));
            }
        }
    }
    logs.front()->content.columns = std::move(mergedColumns);
}

} // namespace

void mergeLogs(std::vector<LoadedLog>& logs)
{
    for (const auto& [format, mergeGroup] : {std::pair(&formats::tensorBoardEvents, &mergeEventFiles),
                                             {&formats::wandb, &continueWandbSteps},
                                             {&formats::monitor, &mergeMonitorFiles},
                                             {&formats::tensorBoardExport, &mergeDownloads}}) {
        std::ranges::for_each(groupLogs(logs, *format), mergeGroup);
    }
}

} // namespace rundiff
