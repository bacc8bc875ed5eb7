// A parallel loop on PyTorch's OpenMP threads, which are idle while a tensor is fingerprinted.
#pragma once

#include <functional>

namespace rundiff {

/// Calls `runIteration`, which must not throw, for each index below `count`; serially if the process has no OpenMP.
void parallelFor(std::size_t count, const std::function<void(std::size_t)>& runIteration);

} // namespace rundiff
