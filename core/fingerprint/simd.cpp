#include "core/fingerprint/simd.h"

#include <algorithm>
#include <utility>

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace rundiff::fingerprint {
namespace {

#if defined(__AVX512F__)
constexpr int lanesPerVector = 16;
#elif defined(__AVX2__)
constexpr int lanesPerVector = 8;
#else
constexpr int lanesPerVector = 4;
#endif
/// The number of vectors that hold all lanes.
constexpr int vectorCount = laneCount / lanesPerVector;

using Floats [[gnu::vector_size(4 * lanesPerVector)]] = float;
using Words [[gnu::vector_size(4 * lanesPerVector)]] = std::uint32_t;
using Integers [[gnu::vector_size(4 * lanesPerVector)]] = std::int32_t;
using Longs [[gnu::vector_size(4 * lanesPerVector)]] = std::uint64_t;

/// A chunk stays in the L1 cache between the hash and the sketch, and is short enough to be summed as floats.
constexpr int chunkLength = 8 * pieceLength;
constexpr int maxChunkRowCount = 32;
constexpr int columnLength = 1024;

template <int Length, typename Function>
consteval std::array<std::uint32_t, Length> makeTable(Function function)
{
    std::array<std::uint32_t, Length> table{};
    for (int i = 0; i < Length; ++i) {
        table[i] = function(i);
    }
    return table;
}

alignas(64) constexpr auto hashKeys = makeTable<blockLength + 2 * laneCount>([](int i) { return computeHashKey(i); });
alignas(64) constexpr auto laneIndices = makeTable<laneCount>([](int i) { return i; });
alignas(64) constexpr auto firstPieceSigns = makeTable<laneCount>([](std::uint32_t lane) {
    return computeElementSigns(0, lane);
});
alignas(64) constexpr auto tailMask = makeTable<2 * laneCount>([](int i) { return i < laneCount ? ~0U : 0U; });

template <typename Vector>
Vector loadUnaligned(const void* source)
{
    Vector vector;
    std::memcpy(&vector, source, sizeof vector);
    return vector;
}

template <typename Vector>
auto sumVector(Vector vector)
{
    auto sum = vector[0];
    for (std::size_t i = 1; i < sizeof vector / sizeof sum; ++i) {
        sum += vector[i];
    }
    return sum;
}

Words getLaneIndices(int vectorIndex)
{
    return loadUnaligned<Words>(&laneIndices[vectorIndex * lanesPerVector]);
}

Floats applySigns(Floats values, Words signs)
{
    return bitCast<Floats>(bitCast<Words>(values) ^ (signs & signBit));
}

Floats computeAbsolute(Floats values)
{
    return bitCast<Floats>(bitCast<Words>(values) & ~signBit);
}

/// Multiplies the lower halves. Compilers do not find these instructions on their own.
Longs multiplyLowHalves(Longs a, Longs b)
{
#if defined(__AVX512F__)
    return bitCast<Longs>(_mm512_maskz_mul_epu32(0xff, bitCast<__m512i>(a), bitCast<__m512i>(b)));
#elif defined(__AVX2__)
    return bitCast<Longs>(_mm256_mul_epu32(bitCast<__m256i>(a), bitCast<__m256i>(b)));
#elif defined(__x86_64__)
    return bitCast<Longs>(_mm_mul_epu32(bitCast<__m128i>(a), bitCast<__m128i>(b)));
#else
    return (a & 0xffffffffU) * (b & 0xffffffffU);
#endif
}

std::uint64_t hashWords(const void* data, std::uint64_t firstIndex, int count)
{
    const auto* words = static_cast<const char*>(data);
    std::uint64_t hash = 0;
    while (count > 0) {
        const int indexInBlock = static_cast<int>(firstIndex % blockLength);
        const int length = std::min(count, blockLength - indexInBlock);
        Longs evenSums{};
        Longs oddSums{};
        int i = 0;
#pragma GCC unroll 4
        for (; i + lanesPerVector <= length; i += lanesPerVector) {
            const auto pairs = loadUnaligned<Longs>(words + 4 * i);
            const auto pairedKeys = loadUnaligned<Longs>(&hashKeys[indexInBlock + i]);
            evenSums += multiplyLowHalves(pairs, pairedKeys);
            oddSums += multiplyLowHalves(pairs >> 32, pairedKeys >> 32);
        }
        std::uint64_t sum = sumVector(evenSums + oddSums);
        for (; i < length; ++i) {
            sum += std::uint64_t{loadUnaligned<std::uint32_t>(words + 4 * i)} * hashKeys[indexInBlock + i];
        }
        hash += sum * computeBlockFactor(firstIndex / blockLength);
        words += 4 * length;
        firstIndex += length;
        count -= length;
    }
    return hash;
}

/// Whole rows, or some pieces of one.
struct Chunk {
    const float* values;
    int rowCount;
    int width;
    std::uint32_t firstRow;
    std::uint32_t firstPiece;
    /// The byte offset from an element of `values` to the one that is prefetched while it is summed.
    std::uintptr_t prefetchOffset;
    std::uint64_t indexOffset;
};

struct LaneValues {
    Floats vectors[vectorCount]{};
};

struct ChunkSums {
    LaneValues sketch;
    LaneValues spread;
    LaneValues order;
    Floats squares{};
};

/// The first `count` values and then zeros, without reading at or past `end`.
LaneValues loadPartial(const float* source, int count, const float* end)
{
    LaneValues laneValues;
    if (end - source >= laneCount) [[likely]] {
        for (int p = 0; p < vectorCount; ++p) {
            const auto mask = loadUnaligned<Words>(&tailMask[laneCount - count + p * lanesPerVector]);
            laneValues.vectors[p] = bitCast<Floats>(loadUnaligned<Words>(source + p * lanesPerVector) & mask);
        }
        return laneValues;
    }
    float paddedValues[laneCount];
    for (int i = 0; i < laneCount; ++i) {
        paddedValues[i] = i < count ? source[i] : 0;
    }
    return loadUnaligned<LaneValues>(paddedValues);
}

/// Adds to `squares`, and returns the piece's lanes.
LaneValues sumPiece(const Chunk& chunk, const float* source, int length, std::uint32_t piece, Floats& squares)
{
    // Independent accumulators hide the latency of additions.
    constexpr int accumulatorCount = 4 / vectorCount;
    LaneValues sums[accumulatorCount];
    LaneValues squareSums[accumulatorCount];
    Words signs[vectorCount];
    for (int p = 0; p < vectorCount; ++p) {
        signs[p] = (piece | chunk.indexOffset) == 0 ? loadUnaligned<Words>(&firstPieceSigns[p * lanesPerVector])
                                                    : computeShiftedSigns(piece, getLaneIndices(p), chunk.indexOffset);
    }
    const auto addValues = [&](int accumulator, int p, Floats values) {
        sums[accumulator].vectors[p] += applySigns(values, signs[p]);
        squareSums[accumulator].vectors[p] += values * values;
        signs[p] += signs[p];
    };
    const auto addNextLanes = [&](int accumulator) {
        const std::uintptr_t prefetchAddress = reinterpret_cast<std::uintptr_t>(source) + chunk.prefetchOffset;
        // NOLINTNEXTLINE(performance-no-int-to-ptr): the address may lie outside any object.
        __builtin_prefetch(reinterpret_cast<const void*>(prefetchAddress));
        for (int p = 0; p < vectorCount; ++p) {
            addValues(accumulator, p, loadUnaligned<Floats>(source + p * lanesPerVector));
        }
        source += laneCount;
        length -= laneCount;
    };
    while (length >= accumulatorCount * laneCount) {
        for (int accumulator = 0; accumulator < accumulatorCount; ++accumulator) {
            addNextLanes(accumulator);
        }
    }
    for (int accumulator = 1; accumulator < accumulatorCount; ++accumulator) {
        for (int p = 0; p < vectorCount; ++p) {
            sums[0].vectors[p] += sums[accumulator].vectors[p];
            squareSums[0].vectors[p] += squareSums[accumulator].vectors[p];
        }
    }
    while (length >= laneCount) {
        addNextLanes(0);
    }
    if (length > 0) {
        const LaneValues tailValues = loadPartial(source, length, chunk.values + chunk.rowCount * chunk.width);
        for (int p = 0; p < vectorCount; ++p) {
            addValues(0, p, tailValues.vectors[p]);
        }
    }
    for (int p = 1; p < vectorCount; ++p) {
        squareSums[0].vectors[0] += squareSums[0].vectors[p];
    }
    squares += squareSums[0].vectors[0];
    return sums[0];
}

ChunkSums sumRows(const Chunk& chunk)
{
    std::uint32_t signsByRow[maxChunkRowCount];
    for (int row = 0; row < chunk.rowCount; row += lanesPerVector) {
        const Words signs = computeRowSigns(getLaneIndices(0) + (chunk.firstRow + row));
        std::memcpy(signsByRow + row, &signs, sizeof signs);
    }
    ChunkSums sums;
    for (int row = 0; row < chunk.rowCount; ++row) {
        for (int column = 0; column < chunk.width; column += pieceLength) {
            const LaneValues piece =
                sumPiece(chunk, chunk.values + row * chunk.width + column, std::min(pieceLength, chunk.width - column),
                         chunk.firstPiece + column / pieceLength, sums.squares);
            for (int p = 0; p < vectorCount; ++p) {
                sums.sketch.vectors[p] += piece.vectors[p];
                sums.spread.vectors[p] += computeAbsolute(piece.vectors[p]);
                sums.order.vectors[p] += applySigns(piece.vectors[p], (Words{} + signsByRow[row]) << getLaneIndices(p));
            }
        }
    }
    return sums;
}

/// Rows of one element, such as labels, fill only the first lane; so a vector takes many rows.
ChunkSums sumColumn(const Chunk& chunk)
{
    ChunkSums columnSums;
    for (int row = 0; row < chunk.rowCount; row += laneCount) {
        const LaneValues values =
            loadPartial(chunk.values + row, std::min(laneCount, chunk.rowCount - row), chunk.values + chunk.rowCount);
        for (int p = 0; p < vectorCount; ++p) {
            const Floats value = applySigns(values.vectors[p], Words{} + firstPieceSigns[0]);
            columnSums.sketch.vectors[p] += value;
            columnSums.spread.vectors[p] += computeAbsolute(value);
            columnSums.order.vectors[p] +=
                applySigns(value, computeRowSigns(getLaneIndices(p) + (chunk.firstRow + row)));
            columnSums.squares += value * value;
        }
    }
    const auto reduceToFirstLane = [](const LaneValues& sums) {
        double sum = 0;
        for (const Floats& vector : sums.vectors) {
            for (int i = 0; i < lanesPerVector; ++i) {
                sum += vector[i];
            }
        }
        return LaneValues{{Floats{static_cast<float>(sum)}}};
    };
    return {reduceToFirstLane(columnSums.sketch), reduceToFirstLane(columnSums.spread),
            reduceToFirstLane(columnSums.order), columnSums.squares};
}

void addScaled(double* sums, const LaneValues& addends, double scale)
{
    const auto values = bitCast<std::array<float, laneCount>>(addends);
    for (int lane = 0; lane < laneCount; ++lane) {
        sums[lane] += scale * values[lane];
    }
}

/// Copies the finite values, scaled to a range that floats can sum. Returns the divisor, or 0 if all are zero.
float rescaleFiniteValues(const float* values, int count, float* rescaledValues, Sums& sums)
{
    constexpr std::int32_t infinity = 0x7f800000;
    Integers maxMagnitudes{};
    Integers nonFiniteCounts{};
    for (int i = 0; i < count; i += laneCount) {
        LaneValues laneValues = loadPartial(values + i, std::min(laneCount, count - i), values + count);
        for (Floats& vector : laneValues.vectors) {
            const Integers finiteMask = bitCast<Integers>(computeAbsolute(vector)) < infinity;
            vector = bitCast<Floats>(bitCast<Integers>(vector) & finiteMask);
            const auto magnitudes = bitCast<Integers>(computeAbsolute(vector));
            maxMagnitudes = magnitudes > maxMagnitudes ? magnitudes : maxMagnitudes;
            nonFiniteCounts += 1 + finiteMask;
        }
        std::memcpy(rescaledValues + i, &laneValues, sizeof laneValues);
    }
    sums.nonFiniteCount += sumVector(nonFiniteCounts);
    const auto maxMagnitude =
        bitCast<float>(std::ranges::max(bitCast<std::array<std::int32_t, lanesPerVector>>(maxMagnitudes)));
    if (maxMagnitude == 0) {
        return 0;
    }
    const float scale = maxMagnitude > 0x1p32F ? 0x1p80F : maxMagnitude < 0x1p-32F ? 0x1p-90F : 1.0F;
    const float factor = 1 / scale;
    for (int i = 0; i < count; ++i) {
        rescaledValues[i] *= factor;
    }
    return scale;
}

[[gnu::noinline, gnu::flatten]] void addChunk(Chunk chunk, float* scratchBuffer, Sums& sums)
{
    for (double scale = 1; scale != 0;) {
        const ChunkSums chunkSums =
            chunk.width == 1 && (chunk.firstPiece | chunk.indexOffset) == 0 ? sumColumn(chunk) : sumRows(chunk);
        double squares = 0;
        for (int i = 0; i < lanesPerVector; ++i) {
            squares += chunkSums.squares[i];
        }
        if (chunk.values == scratchBuffer || isSafeInFloat(static_cast<float>(squares))) {
            addScaled(sums.sketch, chunkSums.sketch, scale);
            addScaled(sums.spread, chunkSums.spread, scale);
            addScaled(sums.order, chunkSums.order, scale);
            sums.sumOfSquares += scale * scale * squares;
            return;
        }
        scale = rescaleFiniteValues(std::exchange(chunk.values, scratchBuffer), chunk.rowCount * chunk.width,
                                    scratchBuffer, sums);
    }
}

template <typename Type>
void addElements(const ElementRange& range, Sums& sums)
{
    using Bits = typename Type::Bits;
    alignas(64) float values[chunkLength];
    alignas(64) float scratchBuffer[chunkLength];
    const std::int64_t width = range.width;
    const std::int64_t rowsPerChunk =
        width == 1 ? columnLength : std::min<std::int64_t>(maxChunkRowCount, chunkLength / width);
    std::int64_t row = range.firstIndex / width;
    std::int64_t column = range.firstIndex % width;
    for (std::int64_t processedCount = 0; processedCount < range.count;) {
        const std::int64_t remainingCount = range.count - processedCount;
        const int rowCount =
            column > 0 ? 1
                       : static_cast<int>(std::max<std::int64_t>(1, std::min(rowsPerChunk, remainingCount / width)));
        const int length = static_cast<int>(std::min({width - column, remainingCount, std::int64_t{chunkLength}}));
        const int count = rowCount * length;
        const Bits* bits = static_cast<const Bits*>(range.data) + processedCount;
        const std::int64_t globalIndex = range.indexOffset + range.firstIndex + processedCount;
        if constexpr (sizeof(Bits) >= 4) {
            constexpr int words = sizeof(Bits) / 4;
            sums.hash += hashWords(bits, globalIndex * words, count * words);
        } else {
            alignas(64) std::uint32_t words[chunkLength];
            std::copy_n(bits, count, words);
            sums.hash += hashWords(words, globalIndex, count);
        }
        const float* floats = values;
        if constexpr (std::is_same_v<Type, Float32>) {
            floats = reinterpret_cast<const float*>(bits);
        } else {
            for (int i = 0; i < count; ++i) {
                values[i] = Type::toFloat(bits[i]);
            }
        }
        const auto prefetchOffset =
            reinterpret_cast<std::uintptr_t>(bits + count) - reinterpret_cast<std::uintptr_t>(floats);
        addChunk({floats, rowCount, length, static_cast<std::uint32_t>(row),
                  static_cast<std::uint32_t>(column / pieceLength), prefetchOffset,
                  static_cast<std::uint64_t>(range.indexOffset)},
                 scratchBuffer, sums);
        processedCount += count;
        column += length;
        if (column == width) {
            column = 0;
            row += rowCount;
        }
    }
}

} // namespace

// Flattened, so that the linker cannot pick a standard library function that was compiled for this instruction set.
[[gnu::flatten]] void RUNDIFF_ADD(const ElementRange& range, Sums& sums)
{
    visitType(range.type, [&]<typename Type>(Type) { addElements<Type>(range, sums); });
}

} // namespace rundiff::fingerprint
