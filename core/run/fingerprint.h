// A fixed-size summary of a tensor that distinguishes bitwise equality, rounding error and larger differences.
#pragma once

#include <array>
#include <cstdint>

namespace rundiff {

/// The enumerators' values are stored in run files.
enum class DType : std::uint8_t {
    Float32,
    Float64,
    Float16,
    BFloat16,
    Int64,
    Int32,
    Int16,
    Int8,
    UInt8,
    Bool,
    Float8E4M3,
    Float8E5M2
};

constexpr DType lastDType = DType::Float8E5M2;

constexpr bool isFloatingPoint(DType type)
{
    return type <= DType::BFloat16 || type >= DType::Float8E4M3;
}

/// A tensor is read in logical order as rows of equal width: one per sample, or a single row without a batch
/// dimension. Each row is split into fixed-length chunks. Lane j of a chunk sums its elements i ≡ j (mod 16), each
/// with a pseudo-random sign derived from i, the index in the row. Non-finite values count as 0 except in `hash`.
struct Fingerprint {
    static constexpr std::size_t laneCount = 16;
    static constexpr std::size_t foldedLaneCount = 4;

    /// Hash of the bits in logical order. Independent of the device, the strides and the row count.
    std::uint64_t hash = 0;
    float norm = 0;
    std::uint32_t nonFiniteCount = 0;
    /// Sum of the chunks' lanes. It is linear, so shards add up, and the distance between two sketches approximates
    /// the distance between their tensors.
    std::array<float, laneCount> sketch{};
    /// Sum of the absolute values of the chunks' lanes. Detects errors that cancel across rows.
    std::array<float, laneCount> absoluteSketch{};
    /// As `sketch`, with a second sign derived from the row index and lanes j ≡ k (mod 4) summed. Detects permuted
    /// rows.
    std::array<float, foldedLaneCount> orderSketch{};
};

} // namespace rundiff
