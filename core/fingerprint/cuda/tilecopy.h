// One thread's part of copying a tile to its buffer, in logical order. Plain C++, so that it is tested on a CPU.
#pragma once

#include "core/fingerprint/cuda/tiling.h"

#ifdef __CUDACC__
#include <cuda_pipeline_primitives.h>
#define RUNDIFF_UNROLL _Pragma("unroll")
#else
#define RUNDIFF_UNROLL
#endif

namespace rundiff::fingerprint {

struct alignas(vectorBytes) Vector {
    std::uint32_t words[vectorBytes / 4];
};

/// On a GPU the copy is complete after __pipeline_wait_prior().
RUNDIFF_HOST_DEVICE void startVectorCopy(Vector* target, const Vector* source)
{
#ifdef __CUDA_ARCH__
    __pipeline_memcpy_async(target, source, vectorBytes);
#else
    std::memcpy(target, source, vectorBytes);
#endif
}

RUNDIFF_HOST_DEVICE Vector loadVector(const void* source)
{
#ifdef __CUDA_ARCH__
    const uint4 words = __ldg(static_cast<const uint4*>(source));
    return {{words.x, words.y, words.z, words.w}};
#else
    Vector vector;
    std::memcpy(&vector, source, vectorBytes);
    return vector;
#endif
}

template <typename Value>
RUNDIFF_HOST_DEVICE void storeAligned(void* target, Value value)
{
#ifdef __CUDA_ARCH__
    *static_cast<Value*>(target) = value;
#else
    std::memcpy(target, &value, sizeof value);
#endif
}

template <typename Bits>
RUNDIFF_HOST_DEVICE Bits getElement(const Vector& vector, int index)
{
    if constexpr (sizeof(Bits) == 8) {
        return Bits{vector.words[2 * index + 1]} << 32 | vector.words[2 * index];
    } else {
        constexpr int perWord = 4 / sizeof(Bits);
        return static_cast<Bits>(vector.words[index / perWord] >> index % perWord * 8 * sizeof(Bits));
    }
}

template <typename Bits>
RUNDIFF_HOST_DEVICE void copyLines(const Bits* source, const Tile& tile, Bits* buffer, int thread, int threadCount)
{
    constexpr int vectorLength = vectorBytes / sizeof(Bits);
    const int vectorsPerLine = (tile.bufferShift + tile.copiedPositionCount) / vectorLength;
    const int vectorCount = tile.lineCount * vectorsPerLine;
    const auto* sourcePointer = reinterpret_cast<const Vector*>(source - tile.bufferShift);
    auto* targetPointer = reinterpret_cast<Vector*>(buffer);
    if (tile.lineCount == 1) {
        for (int index = thread; index < vectorCount; index += threadCount) {
            startVectorCopy(targetPointer + index, sourcePointer + index);
        }
        return;
    }
    const std::int64_t gap = tile.lineStride / vectorLength - vectorsPerLine;
    // Exact while index × vectorsPerLine is below 2^31.
    const std::uint32_t reciprocal = 0x7fffffffU / vectorsPerLine + 1;
    for (int index = thread; index < vectorCount; index += threadCount) {
        const auto line = static_cast<std::uint32_t>(std::uint64_t{2U * index} * reciprocal >> 32);
        startVectorCopy(targetPointer + index, sourcePointer + index + line * gap);
    }
}

/// Two threads read one sector of a position. One store writes `StoredLength` adjacent positions of a line.
template <typename Bits, int StoredLength>
RUNDIFF_HOST_DEVICE void transposeLines(const Bits* source, const Tile& tile, int pitch, Bits* buffer, int thread,
                                        int threadCount)
{
    constexpr int vectorLength = vectorBytes / sizeof(Bits);
    using StoredType = std::conditional_t<StoredLength == 2, std::uint32_t, Bits>;
    constexpr int loadCount = 4;
    constexpr int halfWarp = threadsPerWarp / 2;
    constexpr int positionsPerTask = halfWarp * loadCount;
    const int sectorCount = (tile.lineCount / vectorLength + 1) / 2;
    const int taskCount = sectorCount * ((tile.copiedPositionCount + positionsPerTask - 1) / positionsPerTask);
    const std::uint32_t reciprocal = 0x7fffffffU / sectorCount + 1;
    const auto getDistance = [](int load) {
        return load / StoredLength * halfWarp * StoredLength + load % StoredLength;
    };
    for (int task = thread / threadsPerWarp; task < taskCount; task += threadCount / threadsPerWarp) {
        const auto group = static_cast<int>(std::uint64_t{2U * task} * reciprocal >> 32);
        const int line = ((task - group * sectorCount) * 2 + thread % 2) * vectorLength;
        const int position = group * positionsPerTask + thread % threadsPerWarp / 2 * StoredLength;
        const int remainingCount = line < tile.lineCount ? tile.copiedPositionCount - position : 0;
        const Bits* sourcePointer = source + line + position * tile.positionStride;
        Vector vectors[loadCount]{};
        RUNDIFF_UNROLL
        for (int load = 0; load < loadCount; ++load) {
            if (getDistance(load - load % StoredLength) < remainingCount) {
                vectors[load] = loadVector(sourcePointer + getDistance(load) * tile.positionStride);
            }
        }
        RUNDIFF_UNROLL
        for (int element = 0; element < vectorLength; ++element) {
            Bits* targetPointer = buffer + (line + element) * pitch + position;
            RUNDIFF_UNROLL
            for (int load = 0; load < loadCount; load += StoredLength) {
                StoredType storedValue = getElement<Bits>(vectors[load], element);
                if constexpr (StoredLength == 2) {
                    storedValue |= StoredType{getElement<Bits>(vectors[load + 1], element)} << 8 * sizeof(Bits);
                }
                if (getDistance(load) < remainingCount) {
                    storeAligned(targetPointer + getDistance(load), storedValue);
                }
            }
        }
    }
}

/// `thread` counts the block's threads, of which there are whole warps.
template <typename Bits>
RUNDIFF_HOST_DEVICE void copyTile(const TiledTensor& tensor, const Tile& tile, Bits* buffer, int thread,
                                  int threadCount)
{
    const Bits* source = static_cast<const Bits*>(tensor.data) + tile.offset;
    const auto pitch = static_cast<int>(tensor.tiling.pitch);
    if (tensor.tiling.kind != CopyKind::Transposed) {
        copyLines(source, tile, buffer, thread, threadCount);
        return;
    }
    if constexpr (sizeof(Bits) == 2) {
        if (tile.lineLength % 2 == 0) {
            transposeLines<Bits, 2>(source, tile, pitch, buffer, thread, threadCount);
            return;
        }
    }
    transposeLines<Bits, 1>(source, tile, pitch, buffer, thread, threadCount);
}

/// Completes a piece in the buffer. `thread` counts one warp's threads.
template <typename Bits>
RUNDIFF_HOST_DEVICE void gatherPiece(const TiledTensor& tensor, const Piece& piece, Bits* buffer, int thread)
{
    constexpr int loadCount = 8;
    const std::int64_t stride = threadsPerWarp * tensor.axes[tensor.axisCount - 1].stride;
    Location location{0, 0};
    for (int start = piece.copiedLength + thread; start < piece.length; start += loadCount * threadsPerWarp) {
        Bits elements[loadCount]{};
        RUNDIFF_UNROLL
        for (int load = 0; load < loadCount; ++load) {
            if (const int index = start + load * threadsPerWarp; index < piece.length) {
                if (location.remainingCount <= 0) {
                    location = locateElement(tensor, piece.first + index);
                }
                elements[load] = static_cast<const Bits*>(tensor.data)[location.offset];
                location = {location.offset + stride, location.remainingCount - threadsPerWarp};
            }
        }
        RUNDIFF_UNROLL
        for (int load = 0; load < loadCount; ++load) {
            if (const int index = start + load * threadsPerWarp; index < piece.length) {
                buffer[piece.bufferIndex + index] = elements[load];
            }
        }
    }
}

} // namespace rundiff::fingerprint
