#include "core/journal/shardmerge.h"

#include "core/fingerprint/arithmetic.h"
#include "core/journal/recordkeys.h"

#include <map>
#include <utility>

namespace rundiff {
namespace {

using journal::ShardGroup;
using journal::ShardSummary;

bool isSharded(const TensorRecord& record)
{
    return record.flags & TensorRecord::Sharded;
}

/// Returns the record of the global tensor.
TensorRecord sumShardRecords(std::span<TensorRecord* const> shards)
{
    // An empty shard has neither the dtype nor the row count.
    const auto nonEmptyShard =
        std::ranges::find_if(shards, [](const TensorRecord* shard) { return shard->fingerprint.hash != 0; });
    if (nonEmptyShard == shards.end()) {
        return {.flags = TensorRecord::NoGradient};
    }
    TensorRecord total = **nonEmptyShard;
    Fingerprint sum;
    for (const TensorRecord* shard : shards) {
        addShard(sum, shard->fingerprint);
    }
    total.fingerprint = {fingerprint::mix64(sum.hash), sum.norm, sum.nonFiniteCount, sum.sketch};
    return total;
}

/// The probe infers the layout of an activation from its shape, and may take a replicated one for a shard.
template <typename Shards, typename NormGetter>
bool areReplicas(const Shards& shards, const NormGetter& getNorm)
{
    // The squares of padded shards are summed in different orders.
    constexpr float normTolerance = 5e-7F;
    const float norm = getNorm(shards.front());
    return norm > 0 && std::ranges::all_of(shards, [&](const auto& shard) {
               return std::abs(getNorm(shard) - norm) <= normTolerance * norm;
           });
}

class ShardMerger {
public:
    explicit ShardMerger(std::span<ShardedTrace> ranks) : m_ranks(ranks)
    {
        SiteTable siteTable;
        for (const ShardedTrace& rank : ranks) {
            m_keyMakers.emplace_back(rank.trace, siteTable);
        }
    }

    bool lacksParameters() const { return m_lacksParameters; }

    void mergeRecords(std::int64_t step)
    {
        struct Shards {
            const TraceSite* site = nullptr;
            std::vector<TensorRecord*> records;
        };
        std::map<std::pair<RecordKey, ShardGroup>, Shards> tensors;
        for (std::size_t rank = 0; rank < m_ranks.size(); ++rank) {
            Trace& trace = m_ranks[rank].trace;
            for (TensorRecord& record : getStepRecords(trace, step)) {
                if (isSharded(record) && record.siteIndex < trace.sites.size()) {
                    Shards& shards = tensors[{m_keyMakers[rank].makeKey(record), journal::getShardGroup(record)}];
                    shards.site = &trace.sites[record.siteIndex].site;
                    shards.records.push_back(&record);
                }
            }
        }
        const auto getNorm = [](const TensorRecord* record) { return record->fingerprint.norm; };
        for (const auto& [key, shards] : tensors) {
            if (shards.records.size() != key.second.rankCount ||
                (isActivation(*shards.site) && areReplicas(shards.records, getNorm))) {
                m_lacksParameters |= shards.site->role == TensorRole::Weight;
                std::ranges::for_each(shards.records, markForRemoval);
                continue;
            }
            const TensorRecord total = sumShardRecords(shards.records);
            for (TensorRecord* record : shards.records) {
                *record = {record->step,        total.rowCount,    total.width, record->siteIndex, 0,
                           record->updateIndex, record->passIndex, total.type,  total.flags,       0,
                           total.fingerprint};
                record->flags &= total.fingerprint.hash != 0 ? ~TensorRecord::NoGradient : ~0;
            }
        }
    }

    void mergeSummaries(std::int64_t step)
    {
        std::map<std::pair<Phase, ShardGroup>, std::vector<std::pair<StepSummary*, const ShardSummary*>>> groups;
        for (ShardedTrace& rank : m_ranks) {
            for (const ShardSummary& summary :
                 std::ranges::equal_range(rank.summaries, step, {}, &ShardSummary::step)) {
                groups[{summary.phase, summary.group}].emplace_back(&rank.trace.steps[step], &summary);
            }
        }
        std::vector<FingerprintSummary*> incompleteSummaries;
        for (const auto& [key, members] : groups) {
            const auto& [phase, group] = key;
            FingerprintSummary total;
            std::vector<std::uint64_t> hashes(members.front().second->hashTerms.size());
            const bool hasActivations = phase == Phase::Forward || phase == Phase::Eval;
            const auto getNorm = [](const auto& member) { return member.second->sums.norm; };
            bool isComplete = members.size() == group.rankCount && (!hasActivations || !areReplicas(members, getNorm));
            for (const auto& [stepSummary, shard] : members) {
                addShard(total, shard->sums);
                isComplete &= shard->hashTerms.size() == hashes.size();
                for (std::size_t index = 0; isComplete && index < hashes.size(); ++index) {
                    hashes[index] += shard->hashTerms[index];
                }
            }
            total.hash = 0;
            // An absent gradient has no terms, and the mix of 0 is 0.
            for (const std::uint64_t hash : hashes) {
                total.hash += fingerprint::mix64(hash);
            }
            for (const auto& [stepSummary, shard] : members) {
                addShard(stepSummary->getPhase(phase), total);
                if (!isComplete) {
                    incompleteSummaries.push_back(&stepSummary->getPhase(phase));
                }
            }
            m_lacksParameters |= !isComplete && (phase == Phase::Gradient || phase == Phase::Update);
        }
        for (FingerprintSummary* summary : incompleteSummaries) {
            *summary = {};
        }
    }

private:
    std::span<ShardedTrace> m_ranks;
    std::vector<RecordKeyMaker> m_keyMakers;
    bool m_lacksParameters = false;
};

} // namespace

bool mergeShards(std::span<ShardedTrace> ranks)
{
    ShardMerger merger(ranks);
    for (std::int64_t step = 0; step < std::ssize(ranks.front().trace.steps); ++step) {
        merger.mergeRecords(step);
        merger.mergeSummaries(step);
    }
    for (ShardedTrace& rank : ranks) {
        removeMarkedRecords(rank.trace);
    }
    return merger.lacksParameters();
}

} // namespace rundiff
