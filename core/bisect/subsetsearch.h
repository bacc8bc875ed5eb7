// Binary searches whose predicate may not be evaluable yet, because its trial has still to run.
//
// A predicate returns nullopt in that case, and the search then returns nullopt. The caller repeats the search later.
#pragma once

#include <functional>
#include <optional>
#include <vector>

namespace rundiff {

/// Candidate indices in ascending order.
using Subset = std::vector<std::size_t>;

/// The indices from 0 to `count` - 1.
Subset makePrefixSubset(std::size_t count);

/// The first index at which `isFailing` is true. It must be monotonic and true for the last index.
std::optional<std::size_t> findFirstFailingIndex(std::size_t candidateCount,
                                                 const std::function<std::optional<bool>(std::size_t)>& isFailing);

/// A minimal subset for which `isFailing` is true; empty if the full set passes. For k causes, `isFailing` is called
/// about k (log2(candidateCount) + 1) times, possibly twice with the same subset.
std::optional<Subset> findMinimalFailingSubset(std::size_t candidateCount,
                                               const std::function<std::optional<bool>(const Subset&)>& isFailing);

} // namespace rundiff
