// The arguments and results of one launch of the fingerprint kernel.
#pragma once

#include "core/fingerprint/cuda/tiling.h"

#include <cuda_runtime.h>

namespace rundiff::fingerprint {

using Word = unsigned long long;

/// The fields of Sums as words. A GPU writes them directly to host memory, and they are complete once none equals
/// `pendingWord`, which needs no copy, event or fence. The hash can have any value, so it is split into halves.
enum Field {
    Sketch = 0,
    Spread = laneCount,
    Order = 2 * laneCount,
    SumOfSquares = 3 * laneCount,
    Hash,
    NonFiniteCount,
    FinishedBlockCount,
    HashTop,
    FieldCount
};
constexpr Word pendingWord = ~Word{0};

struct Job {
    const void* data;
    /// Device memory in which several blocks accumulate. All zeros before and after a launch.
    Word* deviceSums;
    Word* hostSums;
    std::int64_t width;
    std::int64_t indexOffset;
    Tiling tiling;
    /// The job's blocks range from the previous job's `endBlock` to this one.
    std::uint32_t endBlock;
    std::uint8_t firstAxis;
    std::uint8_t axisCount;
    DType type;
};

/// Fits the 4 KB limit for kernel arguments.
struct Launch {
    static constexpr int maxJobCount = 42;
    static constexpr int maxAxisCount = 63;

    Job jobs[maxJobCount];
    Axis axes[maxAxisCount];
};

/// Prepares the kernel for the current device, and computes what a block may use there.
cudaError_t configureKernel(int device, TilingLimits& limits);

/// `bufferBytes` is the largest that any job's tiling needs.
cudaError_t launchKernel(const Launch& launch, unsigned blockCount, std::size_t bufferBytes, cudaStream_t stream);

} // namespace rundiff::fingerprint
