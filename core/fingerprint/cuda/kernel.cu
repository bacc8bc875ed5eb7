// The fingerprint kernel: each block copies its tiles to shared memory and sums their pieces.
#include "core/fingerprint/cuda/piecesums.h"
#include "core/fingerprint/cuda/tilecopy.h"

namespace rundiff::fingerprint {
namespace {

constexpr int threadsPerBlock = 512;
constexpr int warpsPerBlock = threadsPerBlock / threadsPerWarp;
/// One block copies while the other sums. More blocks would leave too little memory for a channels_last tile.
constexpr int blocksPerProcessor = 2;
constexpr int taskCount = 128;

struct SharedMemory {
    union {
        std::uint32_t keys[keyCount];
        Word warpSums[warpsPerBlock][FinishedBlockCount];
    };
    PieceTask tasks[taskCount];
    /// The current tile and the next.
    Tile tiles[2];
    bool isLastBlock;
};

__shared__ SharedMemory sharedMemory;
extern __shared__ Vector tileBuffer[];

__device__ TiledTensor makeTiledTensor(const Job& job, const Axis* axes)
{
    return {job.data, axes + job.firstAxis, job.axisCount, job.width, job.tiling};
}

// These three are not inlined: types of one size share them, and they take no registers from the sums.
template <typename Bits>
__device__ __noinline__ void gatherSlot(const Job& job, const Axis* axes, const Tile& tile, int slot)
{
    const TiledTensor tensor = makeTiledTensor(job, axes);
    gatherPiece(tensor, findPiece(tensor, tile, slot), reinterpret_cast<Bits*>(tileBuffer),
                threadIdx.x % threadsPerWarp);
    __syncwarp();
}

template <typename Bits>
__device__ __noinline__ void prepareTile(const Job& job, const Axis* axes, unsigned tileIndex, int parity)
{
    sharedMemory.tiles[parity] = findTile<Bits>(makeTiledTensor(job, axes), tileIndex);
}

template <typename Bits>
__device__ __noinline__ void startTileCopy(const Job& job, const Axis* axes, int parity)
{
    copyTile(makeTiledTensor(job, axes), Tile(sharedMemory.tiles[parity]), reinterpret_cast<Bits*>(tileBuffer),
             threadIdx.x, threadsPerBlock);
    __pipeline_commit();
}

template <typename Type>
__device__ void sumTiles(const Job& job, const Axis* axes, unsigned block, unsigned blockCount)
{
    using Bits = typename Type::Bits;
    const TiledTensor tensor = makeTiledTensor(job, axes);
    auto* buffer = reinterpret_cast<Bits*>(tileBuffer);
    const int thread = threadIdx.x;
    const bool preparesTiles = thread == threadsPerBlock - 1;
    PieceSums<Type> sums;
    if (preparesTiles) {
        prepareTile<Bits>(job, axes, block, 0);
    }
    __syncthreads();
    int parity = 0;
    for (unsigned tileIndex = block; tileIndex < job.tiling.tileCount; tileIndex += blockCount, parity ^= 1) {
        const Tile& tile = sharedMemory.tiles[parity];
        const int slotCount = tile.segmentCount * tile.slotsPerSegment;
        startTileCopy<Bits>(job, axes, parity);
        if (preparesTiles && tileIndex + blockCount < job.tiling.tileCount) {
            prepareTile<Bits>(job, axes, tileIndex + blockCount, parity ^ 1);
        }
        for (int firstSlot = 0; firstSlot < slotCount; firstSlot += taskCount) {
            const int batchSize = min(taskCount, slotCount - firstSlot);
            bool needsGather = false;
            if (thread < batchSize) {
                sharedMemory.tasks[thread] =
                    sums.makeTask(findPiece(tensor, tile, firstSlot + thread), job.indexOffset);
                needsGather = sharedMemory.tasks[thread].needsGather;
            }
            __pipeline_wait_prior(0);
            needsGather = __syncthreads_or(needsGather);
#pragma unroll 1
            for (int index = thread / threadsPerWarp; needsGather && index < batchSize; index += warpsPerBlock) {
                if (sharedMemory.tasks[index].needsGather) {
                    gatherSlot<Bits>(job, axes, tile, firstSlot + index);
                }
            }
            // These stay in registers, whereas the copy spills the totals.
            PieceSums<Type> batchSums;
#pragma unroll 1
            for (int index = thread / threadsPerWarp; index < batchSize; index += warpsPerBlock) {
                batchSums.addPiece(sharedMemory.tasks[index], buffer, sharedMemory.keys, job.indexOffset);
            }
            sums.addSums(batchSums);
            __syncthreads();
        }
    }
    sums.publishSums(sharedMemory.warpSums[thread / threadsPerWarp]);
}

/// Reduces over warps and then blocks, one field per thread. The last block writes the result to host memory.
__device__ void reduceAndStoreSums(const Job& job, unsigned blockCount)
{
    const int field = threadIdx.x;
    Word word = 0;
    if (field < FinishedBlockCount) {
        for (const auto& fields : sharedMemory.warpSums) {
            word = field < Hash ? bitCast<Word>(bitCast<double>(word) + bitCast<double>(fields[field]))
                                : word + fields[field];
        }
    }
    if (blockCount > 1) {
        if (field < Hash) {
            atomicAdd(reinterpret_cast<double*>(job.deviceSums + field), bitCast<double>(word));
        } else if (field < FinishedBlockCount) {
            atomicAdd(job.deviceSums + field, word);
        }
        __threadfence();
        __syncthreads();
        if (field == FinishedBlockCount) {
            sharedMemory.isLastBlock = atomicAdd(job.deviceSums + FinishedBlockCount, 1) == blockCount - 1;
            __threadfence();
        }
        __syncthreads();
        if (!sharedMemory.isLastBlock) {
            return;
        }
        if (field <= FinishedBlockCount) {
            word = atomicExch(job.deviceSums + field, 0);
        }
    }
    if (field == Hash) {
        job.hostSums[HashTop] = word >> 32;
        word &= 0xffffffffU;
    }
    if (field <= FinishedBlockCount) {
        job.hostSums[field] = word;
    }
}

__global__ __launch_bounds__(threadsPerBlock,
                             blocksPerProcessor) void fingerprintTensors(const __grid_constant__ Launch launch)
{
    for (int index = threadIdx.x; index < keyCount; index += threadsPerBlock) {
        sharedMemory.keys[index] = computeHashKey(index % blockLength);
    }
    int jobIndex = 0;
    while (blockIdx.x >= launch.jobs[jobIndex].endBlock) {
        ++jobIndex;
    }
    const Job& job = launch.jobs[jobIndex];
    const unsigned firstBlock = jobIndex == 0 ? 0 : launch.jobs[jobIndex - 1].endBlock;
    const unsigned blockCount = job.endBlock - firstBlock;
    visitType(job.type,
              [&]<typename Type>(Type) { sumTiles<Type>(job, launch.axes, blockIdx.x - firstBlock, blockCount); });
    __syncthreads();
    reduceAndStoreSums(job, blockCount);
}

} // namespace

cudaError_t configureKernel(int device, TilingLimits& limits)
{
    int processorCount = 0;
    int processorBytes = 0;
    int reservedBytes = 0;
    for (const auto& [attribute, value] : {std::pair{cudaDevAttrMultiProcessorCount, &processorCount},
                                           {cudaDevAttrMaxSharedMemoryPerMultiprocessor, &processorBytes},
                                           {cudaDevAttrReservedSharedMemoryPerBlock, &reservedBytes}}) {
        if (const cudaError_t error = cudaDeviceGetAttribute(value, attribute, device); error != cudaSuccess) {
            return error;
        }
    }
    const int bufferBytes =
        processorBytes / blocksPerProcessor - reservedBytes - static_cast<int>(sizeof(SharedMemory));
    limits = {.bufferBytes = bufferBytes, .blockCount = processorCount * blocksPerProcessor};
    return cudaFuncSetAttribute(fingerprintTensors, cudaFuncAttributeMaxDynamicSharedMemorySize, bufferBytes);
}

cudaError_t launchKernel(const Launch& launch, unsigned blockCount, std::size_t bufferBytes, cudaStream_t stream)
{
    static_assert(sizeof launch <= 4096);
    void* arguments[] = {const_cast<Launch*>(&launch)};
    return cudaLaunchKernel(fingerprintTensors, blockCount, threadsPerBlock, arguments, bufferBytes, stream);
}

} // namespace rundiff::fingerprint
