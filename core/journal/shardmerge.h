// Sums the ranks' shards, so that the traces of a sharded run look like those of a data-parallel one.
#pragma once

#include "core/journal/shardsummary.h"

namespace rundiff {

struct ShardedTrace {
    Trace trace;
    /// By step.
    std::span<const journal::ShardSummary> summaries;
};

/// Gives each rank's Sharded records, and its step summaries, the fingerprints of the global tensors. What lacks a
/// shard is removed. Returns whether that was a weight, or a gradient that an optimizer reads. `ranks` have equal step
/// counts.
[[nodiscard]] bool mergeShards(std::span<ShardedTrace> ranks);

} // namespace rundiff
