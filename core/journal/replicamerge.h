// Reduces the traces of a sharded run to one for each data-parallel replica.
#pragma once

#include "core/journal/shardmerge.h"

namespace rundiff {

/// Sums the shards, and keeps only the first of the tensor-parallel ranks that compute one batch together. Adds a
/// message to `omissions` for what cannot be summed. `ranks` is in rank order and not empty.
std::vector<Trace> mergeShardedRanks(std::vector<ShardedTrace> ranks, std::vector<Message>& omissions);

} // namespace rundiff
