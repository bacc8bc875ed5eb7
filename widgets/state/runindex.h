// An immutable index of a workspace's runs. It holds metadata only; series are loaded on demand.
#pragma once

#include "core/plot/seedgroups.h"
#include "core/store/workspace.h"

#include <mutex>

namespace rundiff {

/// One version of a run. Thread-safe.
class RunSnapshot {
public:
    /// Reads the run's metadata. Throws Error on failure.
    explicit RunSnapshot(RunEntry entry);
    /// The data of `liveRun`, with the name and annotations of `storedSnapshot`.
    RunSnapshot(const RunSnapshot& storedSnapshot, std::shared_ptr<const Run> liveRun);

    const RunEntry& getEntry() const { return m_entry; }
    const RunInfo& getInfo() const { return m_info; }
    bool isRunning() const { return m_info.status == RunStatus::Running; }

    /// Cached while any caller holds the pointer. Null if the run has no such metric.
    std::shared_ptr<const Series> loadSeries(const std::string& metric) const;
    Run loadRun() const;

private:
    RunEntry m_entry;
    RunInfo m_info;
    std::shared_ptr<const Run> m_liveRun;
    mutable std::mutex m_mutex;
    mutable std::map<std::string, std::weak_ptr<const Series>> m_seriesCache;
};

using Snapshot = std::shared_ptr<const RunSnapshot>;

std::vector<const RunInfo*> getRunInfos(const std::vector<Snapshot>& runs);

/// Identifies a group among run ids, in the runs table and in the saved colors.
inline std::string makeGroupKey(const std::string& groupName)
{
    return "group:" + groupName;
}

struct RunIndex {
    /// In workspace order.
    std::vector<Snapshot> runs;
    std::map<std::string, Snapshot, std::less<>> runsById;
    SeedGroups groups;
    /// Names of the settings that differ between runs, by descending run count.
    std::vector<std::string> variedSettings;
    /// Loss and quality metrics first, then by descending run count.
    std::vector<std::string> metrics;
    /// The error for each run file that could not be read.
    std::map<std::filesystem::path, Message> readErrors;
    /// False while some run files have not been read yet.
    bool isComplete = false;
};

/// Reads the run files that changed since `previousIndex`, always including `priorityIds`. Each call reads a limited,
/// growing number of new files, so that a large workspace shows its first runs immediately.
RunIndex readRunIndex(const Workspace& workspace, const RunIndex& previousIndex,
                      const std::vector<std::string>& priorityIds);

} // namespace rundiff
