#include "core/import/assembly/resumedruns.h"

#include "core/import/discovery/loggerlayouts.h"
#include "core/import/readrun.h"

#include <oneapi/tbb/parallel_for.h>

#include <atomic>

namespace rundiff {
namespace {

bool isNumberedLaunch(const RunSource& run)
{
    return run.path.filename().native().starts_with("version_") || isTrainerRunDirectory(run.path);
}

/// Two points may be two test runs at an arbitrary distance.
bool isCurveSeries(const Series& series)
{
    return series.points.size() > 2;
}

double computeStepInterval(const Points& points)
{
    return (static_cast<double>(points.steps.back()) - static_cast<double>(points.steps.front())) /
           static_cast<double>(points.size() - 1);
}

/// A training from scratch has a curve that starts within two logging intervals of step 0.
bool startsAfterFirstInterval(const Run& run)
{
    return std::ranges::any_of(run.series, isCurveSeries) && std::ranges::all_of(run.series, [&](const Series& series) {
               return !isCurveSeries(series) ||
                      static_cast<double>(series.points.steps.front()) > 2 * computeStepInterval(series.points);
           });
}

bool headStartsAfterFirstInterval(const RunSource& source)
{
    constexpr std::uint64_t sampleBytes = 1 << 16;
    std::stop_source stopSource;
    std::atomic<std::uint64_t> readByteCount = 0;
    RunSource sourceWithoutSettings = source;
    sourceWithoutSettings.settingsFiles.clear();
    return startsAfterFirstInterval(
        readLastRun(sourceWithoutSettings, {stopSource.get_token(),
                                            [&](std::uint64_t byteCount) {
                                                if (readByteCount.fetch_add(byteCount) + byteCount >= sampleBytes) {
                                                    stopSource.request_stop();
                                                }
                                            }})
            .run);
}

/// Whether each curve of `laterRun` starts after that of `earlierRun` starts, and no later than it ends.
bool isResumedRun(const Run& laterRun, const Run& earlierRun)
{
    const auto isContinuation = [&](const Series& series) {
        const Series* earlierSeries = earlierRun.findSeries(series.name);
        if (!isCurveSeries(series) || !earlierSeries) {
            return !isCurveSeries(series);
        }
        const auto firstStep = static_cast<double>(series.points.steps.front());
        const double interval = computeStepInterval(series.points);
        return firstStep > static_cast<double>(earlierSeries->points.steps.front()) + interval / 2 &&
               firstStep <= static_cast<double>(earlierSeries->points.steps.back()) + 2 * interval;
    };
    return startsAfterFirstInterval(laterRun) && std::ranges::all_of(laterRun.series, isContinuation);
}

void appendResumedRun(RunSource& firstRun, const RunSource& laterRun)
{
    if (!firstRun.path.native().ends_with("+resumed")) {
        firstRun.mergedPaths.push_back(firstRun.path);
        firstRun.path += "+resumed";
    }
    firstRun.mergedPaths.push_back(laterRun.path);
    firstRun.logs.insert(firstRun.logs.end(), laterRun.logs.begin(), laterRun.logs.end());
    firstRun.settingsFiles.insert(firstRun.settingsFiles.end(), laterRun.settingsFiles.begin(),
                                  laterRun.settingsFiles.end());
}

} // namespace

void mergeResumedRuns(std::vector<RunSource>& runs, const std::stop_token& stopToken)
{
    std::vector<char> isResumed(runs.size());
    tbb::parallel_for(std::size_t{1}, std::max<std::size_t>(runs.size(), 1), [&](std::size_t index) {
        const RunSource& run = runs[index];
        const RunSource& previousRun = runs[index - 1];
        isResumed[index] = static_cast<char>(
            !stopToken.stop_requested() && run.inputIndex == previousRun.inputIndex && isNumberedLaunch(run) &&
            isNumberedLaunch(previousRun) && run.path.parent_path() == previousRun.path.parent_path() &&
            headStartsAfterFirstInterval(run) &&
            isResumedRun(readLastRun(run, {stopToken}).run, readLastRun(previousRun, {stopToken}).run));
    });
    std::vector<RunSource> mergedRuns;
    std::map<std::pair<std::size_t, std::filesystem::path>, std::size_t> indicesByWandbId;
    for (std::size_t index = 0; index < runs.size(); ++index) {
        RunSource& run = runs[index];
        std::size_t firstIndex = mergedRuns.size() - isResumed[index];
        if (const std::string id = parseWandbRunId(run.path); !id.empty()) {
            firstIndex =
                indicesByWandbId.try_emplace({run.inputIndex, run.path.parent_path() / id}, firstIndex).first->second;
        }
        if (firstIndex < mergedRuns.size()) {
            appendResumedRun(mergedRuns[firstIndex], run);
        } else {
            mergedRuns.push_back(std::move(run));
        }
    }
    runs = std::move(mergedRuns);
}

} // namespace rundiff
