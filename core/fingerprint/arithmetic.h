// The arithmetic that defines a fingerprint, shared by CPU and GPU. Changing it makes stored traces incomparable.
#pragma once

#include "core/run/fingerprint.h"

#include <cfloat>
#include <cstring>
#include <type_traits>

// Always inlined, since a copy that was compiled for one instruction set must not be linked into another's code.
#ifdef __CUDACC__
#define RUNDIFF_HOST_DEVICE __host__ __device__ __forceinline__
#else
#define RUNDIFF_HOST_DEVICE [[gnu::always_inline]] inline
#endif

namespace rundiff::fingerprint {

constexpr int laneCount = Fingerprint::laneCount;
/// A lane's signs in one piece are the bits of one word.
constexpr int pieceLength = 32 * laneCount;
constexpr std::uint32_t signBit = 0x80000000U;

/// A bijection of 32-bit words, or of vectors of them.
template <typename Word>
RUNDIFF_HOST_DEVICE constexpr Word mix32(Word word)
{
    word = (word ^ word >> 16) * 0x85ebca6bU;
    word = (word ^ word >> 13) * 0xc2b2ae35U;
    return word ^ word >> 16;
}

RUNDIFF_HOST_DEVICE constexpr std::uint64_t mix64(std::uint64_t word)
{
    word = (word ^ word >> 30) * 0xbf58476d1ce4e5b9U;
    word = (word ^ word >> 27) * 0x94d049bb133111ebU;
    return word ^ word >> 31;
}

/// The signs of a lane's elements in `piece`, from the most significant bit down; 1 negates.
template <typename Word>
RUNDIFF_HOST_DEVICE constexpr Word computeElementSigns(std::uint32_t piece, Word lane)
{
    return mix32(lane + (piece * laneCount + 0x9e3779b9U));
}

/// As computeElementSigns(), for a shard whose first element has the global index `indexOffset`. `piece` and `lane` are
/// local, and the lane's sum belongs to the global lane (lane + indexOffset) mod 16.
template <typename Word>
RUNDIFF_HOST_DEVICE constexpr Word computeShiftedSigns(std::uint32_t piece, Word lane, std::uint64_t indexOffset)
{
    const auto globalPiece = static_cast<std::uint32_t>(piece + indexOffset / pieceLength);
    const auto offsetInPiece = static_cast<std::uint32_t>(indexOffset % pieceLength);
    if (offsetInPiece == 0) {
        return computeElementSigns(globalPiece, lane);
    }
    // The lane's elements span two global pieces. `shift` ranges from 0 to 32, so each shift is done in two parts.
    const Word globalLane = (lane + offsetInPiece) % laneCount;
    const Word shift = (lane + offsetInPiece) / laneCount;
    const Word complement = 32 - shift;
    return computeElementSigns(globalPiece, globalLane) << shift / 2 << (shift + 1) / 2 |
           computeElementSigns(globalPiece + 1, globalLane) >> complement / 2 >> (complement + 1) / 2;
}

/// The signs of a row's lanes in `order`, from the most significant bit down; 1 negates.
template <typename Word>
RUNDIFF_HOST_DEVICE constexpr Word computeRowSigns(Word row)
{
    return mix32(row + 0x3c6ef372U);
}

/// The hash splits each element into one or two 32-bit words, and sums word × key × factor modulo 2^64. The key depends
/// on the index in a block, and the factor on the block. Both are odd, so any change of one word changes the hash, and
/// the sum can be computed in any order.
constexpr int blockLength = 1024;

RUNDIFF_HOST_DEVICE constexpr std::uint32_t computeHashKey(std::uint32_t indexInBlock)
{
    return mix32(indexInBlock + 0xdaa66d2bU) | 1U;
}

RUNDIFF_HOST_DEVICE constexpr std::uint64_t computeBlockFactor(std::uint64_t block)
{
    return mix64(block + 0x9e3779b97f4a7c15U) | 1U;
}

template <typename To, typename From>
RUNDIFF_HOST_DEVICE To bitCast(From source)
{
    static_assert(sizeof(To) == sizeof(From));
    To target;
    std::memcpy(&target, &source, sizeof target);
    return target;
}

/// Keeps finite values finite: attention masks contain the lowest float, and their sums must not overflow.
RUNDIFF_HOST_DEVICE float saturateToFloat(double value)
{
    const double magnitude = value < 0 ? -value : value;
    const double limit = value < 0 ? -FLT_MAX : FLT_MAX;
    return static_cast<float>(magnitude > FLT_MAX && magnitude <= DBL_MAX ? limit : value);
}

/// For each dtype, its bit representation and the conversion to float.
template <typename Number, typename Unsigned>
struct NativeType {
    using Bits = Unsigned;
    RUNDIFF_HOST_DEVICE static float toFloat(Bits bits) { return static_cast<float>(bitCast<Number>(bits)); }
};

using Float32 = NativeType<float, std::uint32_t>;

struct Float64 {
    using Bits = std::uint64_t;
    RUNDIFF_HOST_DEVICE static float toFloat(Bits bits) { return saturateToFloat(bitCast<double>(bits)); }
};

struct BFloat16 {
    using Bits = std::uint16_t;
    RUNDIFF_HOST_DEVICE static float toFloat(Bits bits) { return bitCast<float>(std::uint32_t{bits} << 16); }
};

struct Float16 {
    using Bits = std::uint16_t;
    RUNDIFF_HOST_DEVICE static float toFloat(Bits bits)
    {
#ifdef __CUDA_ARCH__
        float result;
        asm("cvt.f32.f16 %0, %1;" : "=f"(result) : "h"(bits));
        return result;
#else
        const std::uint32_t word = bits;
        const auto magnitude = static_cast<std::int32_t>(word & 0x7fffU);
        const std::uint32_t normal = (magnitude << 13) + (magnitude >= 0x7c00 ? 224 << 23 : 112 << 23);
        const auto subnormal = bitCast<std::uint32_t>(static_cast<float>(magnitude) * 0x1p-24F);
        return bitCast<float>((magnitude < 0x400 ? subnormal : normal) | (word << 16 & signBit));
#endif
    }
};

/// The upper byte of a Float16.
struct Float8E5M2 {
    using Bits = std::uint8_t;
    RUNDIFF_HOST_DEVICE static float toFloat(Bits bits)
    {
        return Float16::toFloat(static_cast<std::uint16_t>(bits << 8));
    }
};

/// PyTorch's float8_e4m3fn: no infinity, and NaN if all but the sign bit are set.
struct Float8E4M3 {
    using Bits = std::uint8_t;
    RUNDIFF_HOST_DEVICE static float toFloat(Bits bits)
    {
        // In a Float16 with the same exponent and fraction, the exponent's bias is larger by 8.
        const int magnitude = bits & 0x7f;
        const int half = (bits & 0x80) << 8 | (magnitude == 0x7f ? 0x7e00 : magnitude << 7);
        return Float16::toFloat(static_cast<std::uint16_t>(half)) * 0x1p8F;
    }
};

/// Calls `visitor` with the traits object for `type`.
template <typename Visitor>
RUNDIFF_HOST_DEVICE auto visitType(DType type, Visitor&& visitor)
{
    switch (type) {
    case DType::Float32:
        return visitor(Float32{});
    case DType::Float64:
        return visitor(Float64{});
    case DType::Float16:
        return visitor(Float16{});
    case DType::BFloat16:
        return visitor(BFloat16{});
    case DType::Int64:
        return visitor(NativeType<std::int64_t, std::uint64_t>{});
    case DType::Int32:
        return visitor(NativeType<std::int32_t, std::uint32_t>{});
    case DType::Int16:
        return visitor(NativeType<std::int16_t, std::uint16_t>{});
    case DType::Int8:
        return visitor(NativeType<std::int8_t, std::uint8_t>{});
    case DType::Float8E4M3:
        return visitor(Float8E4M3{});
    case DType::Float8E5M2:
        return visitor(Float8E5M2{});
    default:
        return visitor(NativeType<std::uint8_t, std::uint8_t>{});
    }
}

/// Short chunks are summed as floats. If the sum of squares shows underflow, overflow or a non-finite value, the chunk
/// is summed again on a slower path.
RUNDIFF_HOST_DEVICE bool isSafeInFloat(float sumOfSquares)
{
    return sumOfSquares >= 0x1p-90F && sumOfSquares <= FLT_MAX;
}

/// The accumulated sums of a tensor. Plain arrays, since a GPU writes them too.
struct Sums {
    double sketch[laneCount];
    double spread[laneCount];
    double order[laneCount];
    double sumOfSquares;
    unsigned long long hash;
    unsigned long long nonFiniteCount;
};

} // namespace rundiff::fingerprint
