// The sums of one thread over pieces in shared memory. A warp takes a piece, and each of its halves every other row
// of sixteen lanes.
#pragma once

#include "core/fingerprint/cuda/kernel.h"

namespace rundiff::fingerprint {

/// The hash keys are stored twice, so that a piece's indices never wrap around.
constexpr int keyCount = 2 * blockLength;

/// The per-piece values that all threads of a warp share.
struct alignas(vectorBytes) PieceTask {
    std::uint64_t hashFactor;
    /// The factor of the next hash block, minus `hashFactor`.
    std::uint64_t hashFactorChange;
    std::uint32_t indexInRow;
    std::uint32_t bufferIndex;
    std::uint16_t length;
    std::uint16_t keyIndex;
    /// The top half of computeRowSigns(), which has a bit for each lane.
    std::uint16_t rowSignBits;
    bool needsGather;
};

template <typename Type>
class PieceSums {
    using Bits = typename Type::Bits;
    using LoadedBits = std::conditional_t<sizeof(Bits) == 8, std::uint64_t, std::uint32_t>;
    static constexpr int wordsPerElement = sizeof(LoadedBits) / 4;

public:
    __device__ static PieceTask makeTask(const Piece& piece, std::int64_t indexOffset)
    {
        const std::uint64_t word = (piece.first + indexOffset) * wordsPerElement;
        const std::uint64_t factor = computeBlockFactor(word / blockLength);
        return {.hashFactor = factor,
                .hashFactorChange = computeBlockFactor(word / blockLength + 1) - factor,
                .indexInRow = static_cast<std::uint32_t>(piece.indexInRow),
                .bufferIndex = static_cast<std::uint32_t>(piece.bufferIndex),
                .length = static_cast<std::uint16_t>(piece.length),
                .keyIndex = static_cast<std::uint16_t>(word % blockLength),
                .rowSignBits = static_cast<std::uint16_t>(computeRowSigns<std::uint32_t>(piece.row) >> 16),
                .needsGather = piece.copiedLength < piece.length};
    }

    __device__ void addPiece(const PieceTask& task, const Bits* buffer, const std::uint32_t* keys,
                             std::int64_t indexOffset)
    {
        const int thread = threadIdx.x % threadsPerWarp;
        const int lane = thread % laneCount;
        const int length = task.length;
        Cursor cursor{.elements = buffer + task.bufferIndex + thread,
                      .keys = keys + task.keyIndex + thread * wordsPerElement,
                      .signs = computeShiftedSigns<std::uint32_t>(task.indexInRow, lane, indexOffset)
                               << thread / laneCount,
                      .remainingCount = length};
        if (const int firstBlockLength = (blockLength - task.keyIndex) / wordsPerElement; firstBlockLength < length) {
            std::uint64_t hash = 0;
#pragma unroll 4
            for (int index = firstBlockLength; index < length - thread; index += threadsPerWarp) {
                hash += hashElement(cursor.elements[index], cursor.keys + index * wordsPerElement);
            }
            m_hash += hash * task.hashFactorChange;
        }
        double sum = 0;
        if (length == pieceLength) {
            sum = addChunk<pieceLength, false>(task, cursor);
        } else {
            if (length >= pieceLength / 2) {
                sum = addChunk<pieceLength / 2, false>(task, cursor);
            }
#pragma unroll 1
            while (cursor.remainingCount > 0) {
                sum += addChunk<pieceLength / 4, true>(task, cursor);
            }
        }
        sum += __shfl_xor_sync(~0U, sum, laneCount);
        m_sketch += sum;
        m_spread += fabs(sum);
        m_order += task.rowSignBits & 0x8000U >> lane ? -sum : sum;
    }

    __device__ void addSums(const PieceSums& other)
    {
        m_sketch += other.m_sketch;
        m_spread += other.m_spread;
        m_order += other.m_order;
        m_squares += other.m_squares;
        m_hash += other.m_hash;
        m_nonFiniteCount += other.m_nonFiniteCount;
    }

    /// Writes the warp's sums to `fields`.
    __device__ void publishSums(Word* fields) const
    {
        const int thread = threadIdx.x % threadsPerWarp;
        if (thread < laneCount) {
            fields[Sketch + thread] = bitCast<Word>(m_sketch);
            fields[Spread + thread] = bitCast<Word>(m_spread);
            fields[Order + thread] = bitCast<Word>(m_order);
        }
        const auto publishTotal = [&](int field, auto sum) {
            for (int distance = threadsPerWarp / 2; distance > 0; distance /= 2) {
                sum += __shfl_xor_sync(~0U, sum, distance);
            }
            if (thread == 0) {
                fields[field] = bitCast<Word>(sum);
            }
        };
        publishTotal(SumOfSquares, m_squares);
        publishTotal(Hash, m_hash);
        publishTotal(NonFiniteCount, Word{m_nonFiniteCount});
    }

private:
    struct Cursor {
        const Bits* elements;
        const std::uint32_t* keys;
        std::uint32_t signs;
        /// Counted for the whole warp.
        int remainingCount;
    };

    /// Returns this thread's signed sum of the next `Length` elements, and moves the cursor past them.
    template <int Length, bool IsPartial>
    __device__ double addChunk(const PieceTask& task, Cursor& cursor)
    {
        constexpr int loadCount = Length / threadsPerWarp;
        const int thread = threadIdx.x % threadsPerWarp;
        LoadedBits loadedBits[loadCount];
#pragma unroll
        for (int i = 0; i < loadCount; ++i) {
            const bool exists = !IsPartial || i * threadsPerWarp < cursor.remainingCount - thread;
            loadedBits[i] = exists ? cursor.elements[i * threadsPerWarp] : 0;
        }
        std::uint64_t hash = 0;
#pragma unroll
        for (int i = 0; i < loadCount; ++i) {
            hash += hashElement(loadedBits[i], cursor.keys + i * threadsPerWarp * wordsPerElement);
        }
        m_hash += hash * task.hashFactor;
        const double sum = sumElements(loadedBits, cursor, thread);
        cursor = {cursor.elements + Length, cursor.keys + Length * wordsPerElement,
                  cursor.signs << Length / laneCount % 32, cursor.remainingCount - Length};
        return sum;
    }

    __device__ static std::uint64_t hashElement(LoadedBits bits, const std::uint32_t* keys)
    {
        std::uint64_t hash = std::uint64_t{static_cast<std::uint32_t>(bits)} * keys[0];
        if constexpr (wordsPerElement == 2) {
            hash += (bits >> 32) * keys[1];
        }
        return hash;
    }

    __device__ static float applySign(float value, std::uint32_t signs, int index)
    {
        return signs & signBit >> index * (threadsPerWarp / laneCount) ? -value : value;
    }

    template <int LoadCount>
    __device__ double sumElements(const LoadedBits (&loadedBits)[LoadCount], const Cursor& cursor, int thread)
    {
        float sum = 0;
        float sumOfSquares = 0;
#pragma unroll
        for (int i = 0; i < LoadCount; ++i) {
            const float value = Type::toFloat(static_cast<Bits>(loadedBits[i]));
            sum += applySign(value, cursor.signs, i);
            sumOfSquares += value * value;
        }
        if (isSafeInFloat(sumOfSquares)) {
            m_squares += sumOfSquares;
            return sum;
        }
        // Most GPUs are slow at doubles, and zeros are common.
        LoadedBits setBits = 0;
#pragma unroll
        for (int i = 0; i < LoadCount; ++i) {
            setBits |= loadedBits[i];
        }
        constexpr auto magnitudeBits = static_cast<Bits>(static_cast<Bits>(~Bits{0}) >> 1);
        if (sumOfSquares == 0 && (setBits & magnitudeBits) == 0) {
            return 0;
        }
        double exactSum = 0;
#pragma unroll 1
        for (int i = 0; i < LoadCount && i * threadsPerWarp < cursor.remainingCount - thread; ++i) {
            const float value = applySign(Type::toFloat(cursor.elements[i * threadsPerWarp]), cursor.signs, i);
            const double finiteValue = isfinite(value) ? value : 0;
            m_nonFiniteCount += !isfinite(value);
            m_squares += finiteValue * finiteValue;
            exactSum += finiteValue;
        }
        return exactSum;
    }

    double m_sketch = 0;
    double m_spread = 0;
    double m_order = 0;
    double m_squares = 0;
    Word m_hash = 0;
    std::uint32_t m_nonFiniteCount = 0;
};

} // namespace rundiff::fingerprint
