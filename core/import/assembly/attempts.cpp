#include "core/import/assembly/attempts.h"

#include "core/base/message.h"
#include "core/import/columnutils.h"
#include "core/run/metricrole.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>
#include <utility>

namespace rundiff {
namespace {

struct StepRange {
    std::int64_t first = 0;
    std::int64_t last = 0;
};

/// Whether the first point is one logging interval from step 0.
bool startsAtFirstInterval(const std::vector<std::int64_t>& steps)
{
    return steps.size() > 1 && steps[0] <= steps[1] / 2;
}

/// With `intervalMayDiffer`, also detects an attempt with a longer logging interval than the previous one.
bool startsNewAttempt(const ParsedLog& parsedLog, bool intervalMayDiffer,
                      const std::map<std::string, StepRange>& previousRanges)
{
    int restartedCount = 0;
    int continuedCount = 0;
    for (const auto& [name, column] : parsedLog.columns) {
        const auto it = previousRanges.find(name);
        const bool isPreviousCurve = it != previousRanges.end() && it->second.last > it->second.first;
        // Lightning writes "epoch" and "hp_metric" to every file, including that of a test run.
        // A single evaluation of a checkpoint is not a new attempt.
        if (name == "hp_metric" || (column.points.size() == 1 && isValidationMetric(name)) ||
            (isPreviousCurve && classifyMetric(name) == MetricRole::Counter)) {
            continue;
        }
        const std::vector<std::int64_t>& steps = column.points.steps;
        if (isPreviousCurve &&
            (steps.front() <= it->second.first || (intervalMayDiffer && startsAtFirstInterval(steps)))) {
            ++restartedCount;
        } else {
            continuedCount += isPreviousCurve;
        }
    }
    return restartedCount > continuedCount;
}

double getStartTime(const ParsedLog& parsedLog)
{
    double startTime = HUGE_VAL;
    for (const auto& [name, column] : parsedLog.columns) {
        startTime = std::fmin(startTime, column.points.wallTimes.front());
    }
    return startTime;
}

bool hasEqualPoints(const Points& a, const Points& b)
{
    return a.steps == b.steps && std::memcmp(a.values.data(), b.values.data(), a.size() * sizeof(double)) == 0;
}

/// The index of each attempt's first point, followed by the point count. Empty if the steps also decrease elsewhere.
std::vector<std::size_t> findAttemptBounds(const std::vector<std::int64_t>& steps)
{
    std::vector<std::size_t> bounds{0};
    for (std::size_t index = 1; index < steps.size(); ++index) {
        if (steps[index] < steps[index - 1]) {
            if (steps[index] != steps.front() || index + 1 == steps.size()) {
                return {};
            }
            bounds.push_back(index);
        }
    }
    bounds.push_back(steps.size());
    return bounds;
}

} // namespace

std::string formatAttemptSuffix(std::size_t attemptIndex)
{
    return std::string(attemptPrefix).append(std::to_string(attemptIndex + 1));
}

Message makeAttemptsWarning(const std::filesystem::path& file, std::size_t attemptCount)
{
    return defineMessage(
               "import.multiple_attempts",
               "The step counter in %1 resets to its first value, so the file is imported as %2 runs, one per attempt.")
        .arg(file, attemptCount);
}

void splitAppendedTable(LoadedLog& table)
{
    ParsedLog& parsedLog = table.content;
    const Format* format = table.file->format;
    if ((format != &formats::table && format != &formats::jsonLines) || !parsedLog.additionalRuns.empty() ||
        parsedLog.columns.empty()) {
        return;
    }
    std::vector<std::vector<std::size_t>> bounds;
    for (const auto& [name, column] : parsedLog.columns) {
        const std::size_t boundCount = bounds.emplace_back(findAttemptBounds(column.points.steps)).size();
        if (boundCount <= 2 || boundCount > maxAttemptCount + 1 || boundCount != bounds.front().size()) {
            return;
        }
    }
    const std::size_t attemptCount = bounds.front().size() - 1;
    parsedLog.info.warnings.push_back(makeAttemptsWarning(table.file->path, attemptCount));
    const Columns columns = std::exchange(parsedLog.columns, {});
    for (std::size_t attemptIndex = 0; attemptIndex < attemptCount; ++attemptIndex) {
        ParsedLog& attemptLog = attemptIndex == 0 ? parsedLog : parsedLog.additionalRuns.emplace_back();
        if (attemptIndex > 0) {
            attemptLog.info.id = attemptLog.info.name = formatAttemptSuffix(attemptIndex);
            attemptLog.info.settings = parsedLog.info.settings;
        }
        auto columnBounds = bounds.begin();
        for (const auto& [name, column] : columns) {
            std::vector<std::size_t> indices((*columnBounds)[attemptIndex + 1] - (*columnBounds)[attemptIndex]);
            std::iota(indices.begin(), indices.end(), (*columnBounds++)[attemptIndex]);
            attemptLog.columns[name] = {selectPoints(column.points, indices), column.printPrecision, column.stepAxis,
                                        column.sampleLine};
        }
    }
}

std::vector<std::vector<LoadedLog>> splitAttempts(std::vector<LoadedLog> logs)
{
    // Each data split has separate files, so only the wall time gives a common order.
    std::vector<std::pair<double, std::size_t>> order;
    std::map<std::string, double> latestTimes;
    for (std::size_t index = 0; index < logs.size(); ++index) {
        const auto& [file, content] = logs[index];
        if ((file->format == &formats::tensorBoardEvents || file->format == &formats::openMmLab) &&
            !content.columns.empty()) {
            double& time = latestTimes.try_emplace(file->prefix + '\n' + file->stream, -HUGE_VAL).first->second;
            order.emplace_back(time = std::max(time, getStartTime(content)), index);
        }
    }
    std::ranges::sort(order);
    std::vector<std::optional<std::size_t>> attemptIndices(logs.size());
    std::size_t attemptIndex = 0;
    std::map<std::string, StepRange> stepRanges;
    for (const auto& [time, index] : order) {
        const auto& [file, content] = logs[index];
        if (file->stream.empty()) {
            if (startsNewAttempt(content, file->format == &formats::openMmLab, stepRanges)) {
                ++attemptIndex;
                stepRanges.clear();
            }
            for (const auto& [name, column] : content.columns) {
                stepRanges.try_emplace(name, column.points.steps.front()).first->second.last =
                    column.points.steps.back();
            }
        }
        attemptIndices[index] = attemptIndex;
    }
    std::vector<std::vector<LoadedLog>> attempts(attemptIndex + 1);
    for (std::size_t index = 0; index < logs.size(); ++index) {
        attempts[attemptIndices[index].value_or(attemptIndex)].push_back(std::move(logs[index]));
    }
    return attempts;
}

void resolveDuplicateMetrics(std::vector<LoadedLog>& logs)
{
    std::vector<LoadedLog*> logsByPriority;
    std::ranges::transform(logs, std::back_inserter(logsByPriority), [](LoadedLog& log) { return &log; });
    std::ranges::stable_sort(logsByPriority, {}, [](const LoadedLog* loadedLog) {
        return std::pair(std::ranges::find(getFormatTable(), loadedLog->file->format),
                         isValidationMetric(loadedLog->file->stream));
    });
    std::map<std::string, const LoadedLog*> owners;
    for (LoadedLog* loadedLog : logsByPriority) {
        const LogFile& log = *loadedLog->file;
        for (auto& [name, column] : std::exchange(loadedLog->content.columns, {})) {
            const LoadedLog& owner = *owners.emplace(name, loadedLog).first->second;
            if (owner.file->format == log.format && owner.file->stream == log.stream) {
                loadedLog->content.columns.emplace(name, std::move(column));
            } else if (owner.file->format == log.format &&
                       !hasEqualPoints(column.points, owner.content.columns.at(name).points)) {
                loadedLog->content.columns.emplace(log.stream + '/' + name, std::move(column));
            }
        }
    }
}

} // namespace rundiff
