// How a journal describes one rank's shards, in tensor records and in step summaries.
#pragma once

#include "core/run/fingerprintops.h"

#include <algorithm>
#include <vector>

namespace rundiff::journal {

/// The ranks that together hold one copy of a tensor.
struct ShardGroup {
    /// Equal on those ranks.
    std::uint32_t key = 0;
    /// 0 for a tensor that is no concatenation of its ranks' elements, such as a partial sum.
    std::uint16_t rankCount = 0;

    auto operator<=>(const ShardGroup&) const = default;
};

/// A Sharded record holds its group in the two fields that journals do not use otherwise. Its hash is a term of the sum
/// that the import finalizes.
inline void setShardGroup(TensorRecord& record, ShardGroup group)
{
    record.flags |= TensorRecord::Sharded;
    record.padding = group.key;
    record.rank = group.rankCount;
}

inline ShardGroup getShardGroup(const TensorRecord& record)
{
    return {record.padding, record.rank};
}

/// What one rank's shards of one group add to a phase of a StepSummary.
struct ShardSummary {
    std::int64_t step = 0;
    Phase phase = Phase::Init;
    ShardGroup group;
    /// Without a meaningful hash.
    FingerprintSummary sums;
    /// One for each tensor, in the same order on all ranks, since the final mix is not linear.
    std::vector<std::uint64_t> hashTerms;
};

/// `summaries` belong to one step, and `record` is Sharded.
inline void addToShardSummaries(std::vector<ShardSummary>& summaries, Phase phase, const TensorRecord& record)
{
    const ShardGroup group = getShardGroup(record);
    auto summary = std::ranges::find_if(
        summaries, [&](const ShardSummary& candidate) { return candidate.phase == phase && candidate.group == group; });
    if (summary == summaries.end()) {
        summary = summaries.insert(summary, {.phase = phase, .group = group});
    }
    addShard(summary->sums, summarizeFingerprint(record.fingerprint));
    summary->hashTerms.push_back(record.fingerprint.hash);
}

} // namespace rundiff::journal
