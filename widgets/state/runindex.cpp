#include "widgets/state/runindex.h"

#include "core/base/error.h"
#include "core/ingest/sourceimport.h"
#include "core/run/metricrole.h"

#include <algorithm>
#include <set>

namespace rundiff {
namespace {

template <typename Rank>
std::vector<std::string> sortByRankAndCount(const std::map<std::string_view, int>& counts, const Rank& getRank)
{
    std::set<std::tuple<int, int, std::string_view>> order;
    for (const auto& [name, count] : counts) {
        order.emplace(getRank(name), -count, name);
    }
    std::vector<std::string> names;
    names.reserve(order.size());
    for (const auto& entry : order) {
        names.emplace_back(std::get<std::string_view>(entry));
    }
    return names;
}

void summarizeRuns(RunIndex& runIndex)
{
    std::map<std::string_view, int> settings;
    std::map<std::string_view, int> metrics;
    std::map<std::string_view, const Value*> firstValues;
    std::set<std::string_view> variedKeys;
    for (const Snapshot& run : runIndex.runs) {
        for (const auto& [key, value] : run->getInfo().settings) {
            ++settings[key];
            if (!isSameValue(*firstValues.emplace(key, &value).first->second, value)) {
                variedKeys.insert(key);
            }
        }
        for (const MetricSummary& metric : run->getInfo().metrics) {
            ++metrics[metric.name];
        }
    }
    std::erase_if(settings, [&](const auto& setting) { return !variedKeys.contains(setting.first); });
    runIndex.variedSettings = sortByRankAndCount(settings, [](std::string_view) { return 0; });
    runIndex.metrics =
        sortByRankAndCount(metrics, [](std::string_view name) { return classifyMetric(name) > MetricRole::Quality; });
    runIndex.groups = detectSeedGroups(getRunInfos(runIndex.runs));
}

} // namespace

RunSnapshot::RunSnapshot(RunEntry entry) : m_entry(std::move(entry)), m_info(Workspace::loadInfo(m_entry)) {}

RunSnapshot::RunSnapshot(const RunSnapshot& storedSnapshot, std::shared_ptr<const Run> liveRun)
    : m_entry(storedSnapshot.m_entry), m_info(liveRun->info), m_liveRun(std::move(liveRun))
{
    m_info.name = storedSnapshot.m_info.name;
    m_info.annotations = storedSnapshot.m_info.annotations;
    mergeStoredMetadata(m_info, storedSnapshot.m_info);
    m_info.metrics = summarizeMetrics(m_liveRun->series);
}

std::shared_ptr<const Series> RunSnapshot::loadSeries(const std::string& metric) const
{
    const auto findSeries = [&](const std::shared_ptr<const Run>& run) {
        const Series* foundSeries = run->findSeries(metric);
        return foundSeries ? std::shared_ptr<const Series>(run, foundSeries) : nullptr;
    };
    if (m_liveRun) {
        return findSeries(m_liveRun);
    }
    const std::scoped_lock lock(m_mutex);
    std::shared_ptr<const Series> series = m_seriesCache[metric].lock();
    if (!series) {
        Run run = Workspace::loadRun(m_entry, [&](const std::string& name) { return name == metric; });
        series = findSeries(std::make_shared<const Run>(Run{.series = std::move(run.series)}));
        m_seriesCache[metric] = series;
    }
    return series;
}

Run RunSnapshot::loadRun() const
{
    return m_liveRun ? Run{m_info, m_liveRun->series, m_liveRun->trace} : Workspace::loadRun(m_entry);
}

std::vector<const RunInfo*> getRunInfos(const std::vector<Snapshot>& runs)
{
    std::vector<const RunInfo*> infos(runs.size());
    std::ranges::transform(runs, infos.begin(), [](const Snapshot& run) { return &run->getInfo(); });
    return infos;
}

RunIndex readRunIndex(const Workspace& workspace, const RunIndex& previousIndex,
                      const std::vector<std::string>& priorityIds)
{
    constexpr std::size_t firstBatchSize = 32;
    std::size_t remainingReads = firstBatchSize + 4 * previousIndex.runs.size() + previousIndex.readErrors.size();
    RunIndex runIndex{.isComplete = true};
    for (const RunEntry& entry : workspace.listEntries()) {
        const auto previousEntry = previousIndex.runsById.find(entry.id);
        Snapshot run = previousEntry == previousIndex.runsById.end() ? nullptr : previousEntry->second;
        if (!run && remainingReads == 0 && std::ranges::find(priorityIds, entry.id) == priorityIds.end()) {
            runIndex.isComplete = false;
        } else if (!run || run->getEntry() != entry) {
            remainingReads -= remainingReads > 0 ? 1 : 0;
            try {
                run = std::make_shared<const RunSnapshot>(entry);
            } catch (const Error& error) {
                // A missing file was just renamed or deleted; the directory watcher will trigger another refresh.
                if (std::filesystem::exists(entry.file)) {
                    runIndex.readErrors[entry.file] = error.getMessage();
                }
            }
        }
        if (run) {
            runIndex.runs.push_back(run);
            runIndex.runsById[entry.id] = run;
        }
    }
    summarizeRuns(runIndex);
    return runIndex;
}

} // namespace rundiff
