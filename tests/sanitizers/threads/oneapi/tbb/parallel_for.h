// Replaces oneTBB under ThreadSanitizer, which cannot see that library's synchronization.
#pragma once

#include <algorithm>
#include <future>
#include <vector>

namespace tbb {

/// Exceeds the core count of a small machine, so that tasks overlap there too.
constexpr int standInThreads = 4;

template <typename Index, typename Body>
void parallel_for(Index first, Index last, const Body& body)
{
    const Index threads = std::min<Index>(standInThreads, std::max(first, last) - first);
    std::vector<std::future<void>> workers;
    // Static partitioning: one fast thread that ran all iterations would hide every race.
    for (Index thread = 0; thread < threads; ++thread) {
        workers.push_back(std::async(std::launch::async, [&, thread] {
            for (Index index = first + thread; index < last; index += threads) {
                body(index);
            }
        }));
    }
    std::ranges::for_each(workers, &std::future<void>::get);
}

} // namespace tbb
