#include "core/journal/processmerge.h"

#include "core/base/message.h"
#include "core/journal/replicamerge.h"
#include "core/journal/tracemerge.h"
#include "core/run/resumestep.h"
#include "core/run/variableprivacy.h"
#include "core/settings/settingnames.h"

#include <algorithm>
#include <ranges>
#include <string>
#include <utility>

namespace rundiff {
namespace {

/// The processes that trained together, by rank. Never empty.
using Training = std::map<std::size_t, ProcessTrace>;

const ProcessTrace& getFirstRank(const Training& training)
{
    return training.begin()->second;
}

bool hasStatus(const Training& training, RunStatus status)
{
    return std::ranges::any_of(training, [&](const auto& entry) { return entry.second.info->status == status; });
}

bool hasEnded(const Training& training)
{
    return !hasStatus(training, RunStatus::Running) && !hasStatus(training, RunStatus::Imported);
}

/// Sorted by ProcessIdentity::sortKey.
std::vector<Training> groupProcessesByTraining(std::vector<ProcessTrace> processes)
{
    // A journal that could not be written has no key, and sorts last.
    const auto isBefore = [](const ProcessTrace& a, const ProcessTrace& b) {
        const auto& [keyA, keyB] = std::tie(a.process->sortKey, b.process->sortKey);
        return keyA.empty() || keyB.empty() ? !keyA.empty() : keyA < keyB;
    };
    std::ranges::stable_sort(processes, isBefore);
    std::vector<Training> trainings;
    std::map<std::string, std::size_t> indexByRendezvous;
    // In reverse, since a rank of a restarted attempt may have died before it opened a journal.
    for (const ProcessTrace& process : processes | std::views::reverse) {
        const auto [entry, isNew] = indexByRendezvous.try_emplace(process.process->rendezvous);
        if (isNew || trainings[entry->second].contains(process.rank)) {
            entry->second = trainings.size();
            trainings.emplace_back();
        }
        trainings[entry->second][process.rank] = process;
    }
    std::ranges::stable_sort(trainings, isBefore, getFirstRank);
    return trainings;
}

bool isRestart(const Training& training, const Training& previous)
{
    const journal::ProcessIdentity& process = *getFirstRank(training).process;
    const ProcessTrace& predecessor = getFirstRank(previous);
    const bool hasFailed = !hasEnded(previous) || hasStatus(previous, RunStatus::Failed);
    const bool isLater = predecessor.trace && !predecessor.trace->steps.empty() &&
                         process.startTime > predecessor.trace->steps.back().wallTime;
    // The journal of a parent that waits for its child has no End record either.
    return process.restartCount > predecessor.process->restartCount ||
           (hasFailed && isLater && process.parentId != predecessor.process->id);
}

/// The settings that every process contributes to: the variables that it read, and whether its ranks print.
bool isCumulativeSetting(const std::string& key)
{
    return key.starts_with(variableReadPrefix) || key == setting::ranksPrint;
}

bool hasShards(const ProcessTrace& process)
{
    return (process.shardSummaries && !process.shardSummaries->empty()) ||
           std::ranges::any_of(process.trace->tensorRecords,
                               [](const TensorRecord& record) { return record.flags & TensorRecord::Sharded; });
}

/// Concatenates traces and merges their site tables.
class TraceConcatenator {
public:
    Trace trace;

    void append(Trace nextTrace)
    {
        if (trace.sites.empty() && trace.omissions.empty()) {
            trace = std::move(nextTrace);
            return;
        }
        for (std::size_t index = m_siteTable.size(); index < trace.sites.size(); ++index) {
            m_siteTable.emplace(trace.sites[index].site, index);
        }
        const std::vector<std::uint32_t> siteIndices = mergeTraceMetadata(trace, m_siteTable, nextTrace);
        const auto appendItems = [&](auto& items, const auto& newItems) {
            for (auto item : newItems) {
                item.siteIndex = siteIndices[item.siteIndex];
                item.step += std::ssize(trace.steps);
                items.push_back(item);
            }
        };
        appendItems(trace.tensorRecords, nextTrace.tensorRecords);
        appendItems(trace.scalarRecords, nextTrace.scalarRecords);
        trace.rankCount = trace.steps.empty() ? nextTrace.rankCount : std::max(trace.rankCount, nextTrace.rankCount);
        trace.steps.insert(trace.steps.end(), nextTrace.steps.begin(), nextTrace.steps.end());
    }

    void truncate(std::int64_t stepCount)
    {
        trace.steps.resize(stepCount);
        trace.tensorRecords.erase(std::ranges::lower_bound(trace.tensorRecords, stepCount, {}, &TensorRecord::step),
                                  trace.tensorRecords.end());
        trace.scalarRecords.erase(std::ranges::lower_bound(trace.scalarRecords, stepCount, {}, &ScalarRecord::step),
                                  trace.scalarRecords.end());
    }

private:
    SiteTable m_siteTable;
};

class TrainingMerger {
public:
    explicit TrainingMerger(std::vector<Message>& warnings) : m_warnings(warnings) {}

    Trace mergeTrainings(const std::vector<Training>& trainings)
    {
        std::size_t index = 0;
        for (; index < trainings.size(); ++index) {
            if (index > 0 && isRestart(trainings[index], trainings[index - 1])) {
                addRestart(trainings[index], trainings[index - 1]);
            } else if (index == 0 || hasEnded(trainings[index - 1])) {
                flushAttempts();
                m_attempts.append(mergeTrainingRanks(trainings[index]));
            } else {
                // The previous training's step count depends on timing, so later steps would not align across runs.
                reportOmission(
                    defineMessage(
                        "import.later_trainings_excluded",
                        "Later training processes (%1) are excluded from the trace, because the journal of an earlier one has no end record.")
                        .arg(trainings.size() - index));
                break;
            }
        }
        flushAttempts();
        if (hasStatus(trainings[index - 1], RunStatus::Imported)) {
            m_omissions.push_back(defineMessage("import.unterminated_journal",
                                                "The trace ends after %1 steps, because a journal has no end record.")
                                      .arg(m_merged.trace.steps.size()));
        }
        if (m_firstSteps.size() > 1) {
            m_warnings.push_back(
                defineMessage("import.multiple_trainings",
                              "The trace concatenates %1 training processes. The second begins at step %2.")
                    .arg(m_firstSteps.size(), m_firstSteps[1]));
        }
        for (const Message& message : m_omissions) {
            addOmission(m_merged.trace, message);
        }
        return std::move(m_merged.trace);
    }

private:
    void reportOmission(const Message& message)
    {
        m_warnings.push_back(message);
        m_omissions.push_back(message);
    }

    Trace mergeShardedTraining(const Training& training)
    {
        std::vector<ShardedTrace> ranks;
        for (const auto& [rank, process] : training) {
            if (process.trace) {
                ranks.push_back({*process.trace, process.shardSummaries ? std::span(*process.shardSummaries)
                                                                        : std::span<const journal::ShardSummary>()});
            }
        }
        std::vector<Message> omissions;
        const std::vector<Trace> replicas = mergeShardedRanks(std::move(ranks), omissions);
        for (const Message& message : omissions) {
            reportOmission(message);
        }
        std::vector<const Trace*> replicaPointers(replicas.size());
        std::ranges::transform(replicas, replicaPointers.begin(), [](const Trace& replica) { return &replica; });
        return mergeRankTraces(replicaPointers);
    }

    /// Empty if a rank's trace is missing.
    Trace mergeTrainingRanks(const Training& training)
    {
        std::vector<const Trace*> ranks;
        std::size_t rankCount = 0;
        bool isSharded = false;
        for (const auto& [rank, process] : training) {
            if (process.trace) {
                ranks.push_back(process.trace);
                isSharded |= hasShards(process);
                rankCount = std::max({rankCount, rank + 1, static_cast<std::size_t>(process.trace->rankCount)});
            }
        }
        // The shards of only some ranks would be mistaken for a smaller batch.
        if (ranks.size() < rankCount) {
            reportOmission(
                defineMessage("import.missing_rank_traces", "The trace is excluded: only %1 of %2 ranks wrote one.")
                    .arg(ranks.size(), rankCount));
            return {};
        }
        if (ranks.empty()) {
            return {};
        }
        Trace mergedTrace = isSharded ? mergeShardedTraining(training) : mergeRankTraces(ranks);
        const auto hasMoreSteps = [&](const Trace* rank) { return rank->steps.size() > mergedTrace.steps.size(); };
        const auto hasFinished = [](const auto& entry) { return entry.second.info->status == RunStatus::Finished; };
        if (std::ranges::any_of(ranks, hasMoreSteps) && std::ranges::all_of(training, hasFinished)) {
            reportOmission(
                defineMessage("import.partial_rank_steps_excluded",
                              "Only some ranks continued after %1 steps; the later steps are excluded from the trace.")
                    .arg(mergedTrace.steps.size()));
        }
        return mergedTrace;
    }

    void addRestart(const Training& training, const Training& previous)
    {
        for (const auto& [rank, process] : previous) {
            process.info->status = RunStatus::Imported;
            process.info->failure.clear();
        }
        Trace restart = mergeTrainingRanks(training);
        if (restart.steps.empty()) {
            return;
        }
        const std::optional<std::int64_t> resumeStep = findResumeStep(restart, m_attempts.trace);
        if (resumeStep) {
            m_warnings.push_back(defineMessage("import.training_restarted", "The training was restarted from step %1.")
                                     .arg(*resumeStep));
        } else if (!m_attempts.trace.steps.empty()) {
            reportOmission(
                defineMessage(
                    "import.restart_from_untraced_weights",
                    "The training was restarted from weights that match no traced step. The %1 steps before the restart are excluded from the trace.")
                    .arg(m_attempts.trace.steps.size()));
        }
        m_attempts.truncate(resumeStep.value_or(0));
        m_attempts.append(std::move(restart));
    }

    void flushAttempts()
    {
        if (!m_attempts.trace.steps.empty()) {
            m_firstSteps.push_back(m_merged.trace.steps.size());
        }
        m_merged.append(std::exchange(m_attempts, {}).trace);
    }

    std::vector<Message>& m_warnings;
    std::vector<Message> m_omissions;
    TraceConcatenator m_merged;
    /// The latest training with its restarts.
    TraceConcatenator m_attempts;
    /// The first step of each training in `m_merged`.
    std::vector<std::size_t> m_firstSteps;
};

} // namespace

Trace mergeProcessTraces(std::vector<ProcessTrace> processes)
{
    if (processes.empty()) {
        return {};
    }
    std::vector<Message>& warnings = processes.front().info->warnings;
    const std::vector<Training> trainings = groupProcessesByTraining(std::move(processes));
    // The run's metadata comes from rank 0 of the first training.
    bool hasMetadata = false;
    for (const Training& training : trainings) {
        if (std::exchange(hasMetadata, hasMetadata || training.contains(0))) {
            for (const auto& [rank, process] : training) {
                std::erase_if(process.info->settings,
                              [](const auto& entry) { return !isCumulativeSetting(entry.first); });
                process.info->packages.clear();
                process.info->hardware.clear();
            }
        }
    }
    return TrainingMerger(warnings).mergeTrainings(trainings);
}

} // namespace rundiff
