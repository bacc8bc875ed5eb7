#include "core/journal/replicamerge.h"

#include "core/journal/recordkeys.h"

#include <map>
#include <numeric>

namespace rundiff {
namespace {

/// Above the nondeterminism of 16-bit kernels, and far below the distance between two shards.
constexpr double replicaTolerance = 0.05;

/// Activations and a pass's parameter gradients, which data-parallel ranks compute separately.
bool isComputedInPass(const TraceSite& site)
{
    return isActivation(site) || site.phase == Phase::Backward;
}

/// For each rank, the first rank with which it shares a tensor of the first step's passes, and the batch.
std::vector<std::size_t> findFirstPeers(std::span<const ShardedTrace> ranks)
{
    std::vector<std::size_t> firstPeers(ranks.size());
    std::iota(firstPeers.begin(), firstPeers.end(), 0);
    std::map<journal::ShardGroup, std::size_t> firstMembers;
    for (std::size_t rank = 0; rank < ranks.size(); ++rank) {
        const Trace& trace = ranks[rank].trace;
        for (const TensorRecord& record : trace.getTensorRecords(0)) {
            if (record.flags & TensorRecord::Sharded && journal::getShardGroup(record).rankCount > 1 &&
                isComputedInPass(trace.sites[record.siteIndex].site)) {
                const std::size_t member = firstMembers.try_emplace(journal::getShardGroup(record), rank).first->second;
                firstPeers[rank] = std::min(firstPeers[rank], firstPeers[member]);
            }
        }
    }
    return firstPeers;
}

bool havePeersEqualData(std::span<const ShardedTrace> ranks, std::span<const std::size_t> firstPeers)
{
    for (std::size_t rank = 0; rank < ranks.size(); ++rank) {
        const auto getDataHash = [&](std::size_t index) {
            return ranks[index].trace.steps.front().getPhase(Phase::Data).hash;
        };
        if (getDataHash(rank) != getDataHash(firstPeers[rank])) {
            return false;
        }
    }
    return true;
}

/// Removes from `first` what should be replicated in a pass but differs on `peer`: it is a shard of unknown layout.
void removeUnequalReplicas(Trace& first, Trace& peer)
{
    SiteTable siteTable;
    RecordKeyMaker firstKeys(first, siteTable);
    RecordKeyMaker peerKeys(peer, siteTable);
    for (std::int64_t step = 0; step < std::ssize(first.steps); ++step) {
        std::map<RecordKey, FingerprintSummary> peerSummaries;
        for (const TensorRecord& record : getStepRecords(peer, step)) {
            peerSummaries[peerKeys.makeKey(record)] = summarizeFingerprint(record.fingerprint);
        }
        for (TensorRecord& record : getStepRecords(first, step)) {
            const auto entry = peerSummaries.find(firstKeys.makeKey(record));
            if (entry != peerSummaries.end() && isComputedInPass(first.sites[record.siteIndex].site) &&
                computeRelativeDistance(summarizeFingerprint(record.fingerprint), entry->second) > replicaTolerance) {
                markForRemoval(&record);
            }
        }
        StepSummary& summary = first.steps[step];
        const StepSummary& peerSummary = peer.steps[step];
        summary.flags |= computeSynchronizationFlags(summary, peerSummary);
        for (const Phase phase : {Phase::Forward, Phase::Backward, Phase::Eval}) {
            if (computeRelativeDistance(summary.getPhase(phase), peerSummary.getPhase(phase)) > replicaTolerance) {
                summary.getPhase(phase) = {};
            }
        }
    }
    removeMarkedRecords(first);
}

/// Ranks with different batches, as in expert parallelism, do not compute parts of one activation.
void removeShardedPassRecords(Trace& trace)
{
    std::erase_if(trace.tensorRecords, [&](const TensorRecord& record) {
        return record.flags & TensorRecord::Sharded && isComputedInPass(trace.sites[record.siteIndex].site);
    });
    for (StepSummary& step : trace.steps) {
        step.getPhase(Phase::Backward) = {};
    }
}

std::size_t countPassRecords(const Trace& trace)
{
    return std::ranges::count_if(trace.tensorRecords, [&](const TensorRecord& record) {
        return isComputedInPass(trace.sites[record.siteIndex].site);
    });
}

/// Truncates the traces to the steps that all ranks have, and to the full traces that all of them have.
void keepCommonSteps(std::span<ShardedTrace> ranks)
{
    const std::size_t stepCount = std::ranges::min_element(ranks, {}, [](const ShardedTrace& rank) {
                                      return rank.trace.steps.size();
                                  })->trace.steps.size();
    std::vector<bool> isFullTrace(stepCount);
    for (std::int64_t step = 0; step < std::ssize(isFullTrace); ++step) {
        isFullTrace[step] = std::ranges::none_of(
            ranks, [&](const ShardedTrace& rank) { return rank.trace.getTensorRecords(step).empty(); });
    }
    for (ShardedTrace& rank : ranks) {
        rank.trace.steps.resize(stepCount);
        std::erase_if(rank.trace.tensorRecords, [&](const TensorRecord& record) {
            const auto step = static_cast<std::size_t>(record.step);
            return step >= stepCount || !isFullTrace[step];
        });
        removeMarkedRecords(rank.trace);
    }
}

} // namespace

std::vector<Trace> mergeShardedRanks(std::vector<ShardedTrace> ranks, std::vector<Message>& omissions)
{
    keepCommonSteps(ranks);
    const std::vector<std::size_t> firstPeers = findFirstPeers(ranks);
    const bool sharesBatches = ranks.front().trace.steps.empty() || havePeersEqualData(ranks, firstPeers);
    const std::size_t passRecordCount = countPassRecords(ranks.front().trace);
    if (mergeShards(ranks)) {
        omissions.push_back(defineMessage(
            "import.sharded_parameters_incomplete",
            "Some sharded weights or gradients are not traced: they are partial sums, or a rank could not read its shard."));
    }
    for (std::size_t rank = 0; rank < ranks.size(); ++rank) {
        if (!sharesBatches) {
            removeShardedPassRecords(ranks[rank].trace);
        } else if (firstPeers[rank] != rank) {
            removeUnequalReplicas(ranks[firstPeers[rank]].trace, ranks[rank].trace);
        }
    }
    if (countPassRecords(ranks.front().trace) < passRecordCount) {
        omissions.push_back(defineMessage(
            "import.sharded_activations_untraced",
            "Some activations and their gradients are not traced: their layout across the tensor-parallel ranks is unknown."));
    }
    std::vector<Trace> replicas;
    for (std::size_t rank = 0; rank < ranks.size(); ++rank) {
        if (!sharesBatches || firstPeers[rank] == rank) {
            replicas.push_back(std::move(ranks[rank].trace));
        } else {
            std::ranges::for_each(ranks[rank].trace.omissions,
                                  [&](const Message& message) { addOmission(replicas.front(), message); });
        }
    }
    return replicas;
}

} // namespace rundiff
