#include "core/fingerprint/cpu.h"

#include "core/fingerprint/axes.h"
#include "core/fingerprint/openmp.h"
#include "core/fingerprint/simd.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace rundiff::fingerprint {
namespace {

using SumFunction = void (*)(const ElementRange&, Sums&);

SumFunction selectSumFunction([[maybe_unused]] InstructionSet instructionSet)
{
#ifdef __x86_64__
    if (instructionSet != InstructionSet::Baseline) {
        return instructionSet == InstructionSet::Avx512 ? addWithAvx512 : addWithAvx2;
    }
#endif
    return addWithBaseline;
}

std::int64_t countElements(std::span<const Axis> axes)
{
    std::int64_t count = 1;
    for (const Axis& axis : axes) {
        count *= axis.size;
    }
    return count;
}

template <typename Bits>
void transposeFourByFour(const Bits* source, std::int64_t sourceStride, Bits* target, std::int64_t targetStride)
{
    using Vector4 [[gnu::vector_size(4 * sizeof(Bits))]] = Bits;
    Vector4 inputRows[4];
#pragma GCC unroll 4
    for (int i = 0; i < 4; ++i) {
        std::memcpy(&inputRows[i], source + i * sourceStride, sizeof(Vector4));
    }
    const Vector4 a = __builtin_shufflevector(inputRows[0], inputRows[1], 0, 4, 1, 5);
    const Vector4 b = __builtin_shufflevector(inputRows[2], inputRows[3], 0, 4, 1, 5);
    const Vector4 c = __builtin_shufflevector(inputRows[0], inputRows[1], 2, 6, 3, 7);
    const Vector4 d = __builtin_shufflevector(inputRows[2], inputRows[3], 2, 6, 3, 7);
    const Vector4 outputRows[4] = {__builtin_shufflevector(a, b, 0, 1, 4, 5), __builtin_shufflevector(a, b, 2, 3, 6, 7),
                                   __builtin_shufflevector(c, d, 0, 1, 4, 5),
                                   __builtin_shufflevector(c, d, 2, 3, 6, 7)};
#pragma GCC unroll 4
    for (int i = 0; i < 4; ++i) {
        std::memcpy(target + i * targetStride, &outputRows[i], sizeof(Vector4));
    }
}

/// Lines of the packed output that are adjacent in the source.
struct LineGroup {
    std::int64_t lineCount = 1;
    std::int64_t targetStride = 0;
};

template <typename Bits>
void packLines(const Bits* source, Axis axis, LineGroup lineGroup, Bits* target)
{
    if (axis.stride == 1 && lineGroup.lineCount == 1) {
        std::copy_n(source, axis.size, target);
        return;
    }
    if (axis.stride == 0) {
        for (std::int64_t line = 0; line < lineGroup.lineCount; ++line) {
            std::fill_n(target + line * lineGroup.targetStride, axis.size, source[line]);
        }
        return;
    }
    // Tiled, so that each cache line is fully used while it is resident.
    const std::int64_t tileLength = lineGroup.lineCount == 1 ? axis.size : 64 / sizeof(Bits);
    for (std::int64_t begin = 0; begin < axis.size; begin += tileLength) {
        const std::int64_t end = std::min(begin + tileLength, axis.size);
        for (std::int64_t line = 0; line < lineGroup.lineCount; line += 4) {
            const std::int64_t endLine = std::min(line + 4, lineGroup.lineCount);
            std::int64_t i = begin;
            for (; endLine == line + 4 && i + 4 <= end; i += 4) {
                transposeFourByFour(source + i * axis.stride + line, axis.stride,
                                    target + line * lineGroup.targetStride + i, lineGroup.targetStride);
            }
            for (std::int64_t tailLine = line; i < end && tailLine < endLine; ++tailLine) {
#pragma GCC unroll 4
                for (std::int64_t j = i; j < end; ++j) {
                    target[tailLine * lineGroup.targetStride + j] = source[j * axis.stride + tailLine];
                }
            }
        }
    }
}

/// Copies the elements into their logical order.
template <typename Bits>
void packElements(const Bits* source, std::span<const Axis> axes, LineGroup lineGroup, Bits* target)
{
    if (axes.size() == 1) {
        return packLines(source, axes[0], lineGroup, target);
    }
    const auto innerAxes = axes.subspan(1);
    const std::int64_t targetStride = countElements(innerAxes);
    if (axes[0].stride == 1 && lineGroup.lineCount == 1 && axes.back().stride != 1) {
        return packElements(source, innerAxes, {axes[0].size, targetStride}, target);
    }
    for (std::int64_t i = 0; i < axes[0].size; ++i) {
        packElements(source + i * axes[0].stride, innerAxes, lineGroup, target + i * targetStride);
    }
}

/// Packs a strided tensor slab by slab, and sums the complete pieces of each slab.
template <typename Bits>
class SlabPacker {
public:
    SlabPacker(const TensorView& tensor, std::span<Axis> axes, std::vector<std::uint64_t>& packBuffer,
               SumFunction addRange, Sums& sums)
        : m_addRange(addRange),
          m_sums(sums),
          m_range{.type = tensor.type, .width = tensor.getWidth(), .indexOffset = tensor.getIndexOffset()}
    {
        // A slab fits the L2 cache, unless it must be larger to use whole cache lines of the source.
        constexpr std::int64_t defaultCapacity = (128 << 10) / sizeof(Bits);
        constexpr std::int64_t maxCapacity = (16 << 20) / sizeof(Bits);
        const auto unitStrideAxis = std::ranges::find(axes, 1, &Axis::stride);
        const std::int64_t preferredCapacity =
            unitStrideAxis == axes.end() ? 0 : countElements({unitStrideAxis + 1, axes.end()}) * 64 / sizeof(Bits);
        m_capacity = std::min(std::clamp(preferredCapacity, defaultCapacity, maxCapacity), countElements(axes));
        packBuffer.resize(
            std::max(packBuffer.size(), (m_capacity + pieceLength) * sizeof(Bits) / sizeof(packBuffer[0]) + 1));
        m_packBuffer = reinterpret_cast<Bits*>(packBuffer.data());
        m_range.data = m_packBuffer;
    }

    void addElements(const Bits* source, std::span<Axis> axes)
    {
        const Axis outerAxis = axes[0];
        const std::int64_t innerCount = countElements(axes.subspan(1));
        const std::int64_t indicesPerSlab = std::max<std::int64_t>(1, m_capacity / innerCount);
        for (std::int64_t i = 0; i < outerAxis.size; i += indicesPerSlab) {
            if (innerCount > m_capacity) {
                addElements(source + i * outerAxis.stride, axes.subspan(1));
            } else {
                axes[0].size = std::min(indicesPerSlab, outerAxis.size - i);
                packElements(source + i * outerAxis.stride, axes, {}, m_packBuffer + m_pendingCount);
                flushPieces(m_pendingCount + axes[0].size * innerCount);
            }
        }
        axes[0] = outerAxis;
    }

private:
    void flushPieces(std::int64_t count)
    {
        m_pendingCount = (m_range.firstIndex + count) % m_range.width % pieceLength;
        m_range.count = count - m_pendingCount;
        m_addRange(m_range, m_sums);
        std::memmove(m_packBuffer, m_packBuffer + m_range.count, m_pendingCount * sizeof(Bits));
        m_range.firstIndex += m_range.count;
    }

    SumFunction m_addRange;
    Sums& m_sums;
    ElementRange m_range;
    Bits* m_packBuffer = nullptr;
    std::int64_t m_capacity = 0;
    std::int64_t m_pendingCount = 0;
};

/// The chunks depend only on the shape, so the sums are bit-identical for any thread count.
void addInChunks(const ElementRange& range, std::size_t elementBytes, SumFunction addRange, bool usesOpenMp, Sums& sums)
{
    constexpr std::int64_t minChunkLength = 1 << 16;
    constexpr std::int64_t maxChunkCount = 256;
    const std::int64_t chunkCount = std::min(range.count / minChunkLength, maxChunkCount);
    if (chunkCount < 2) {
        return addRange(range, sums);
    }
    const auto computeChunkStart = [&](std::int64_t index) {
        const std::int64_t unalignedStart = range.count * index / chunkCount;
        return unalignedStart - unalignedStart % range.width % pieceLength;
    };
    std::vector<Sums> chunkSums(chunkCount);
    const auto addChunk = [&](std::size_t index) {
        ElementRange chunk = range;
        chunk.firstIndex = computeChunkStart(static_cast<std::int64_t>(index));
        chunk.count = computeChunkStart(static_cast<std::int64_t>(index) + 1) - chunk.firstIndex;
        chunk.data = static_cast<const char*>(range.data) + chunk.firstIndex * elementBytes;
        // A local copy avoids false sharing.
        Sums localSums{};
        addRange(chunk, localSums);
        chunkSums[index] = localSums;
    };
    if (usesOpenMp) {
        parallelFor(chunkSums.size(), addChunk);
    } else {
        std::ranges::for_each(std::views::iota(std::size_t{0}, chunkSums.size()), addChunk);
    }
    for (const Sums& chunk : chunkSums) {
        for (int lane = 0; lane < laneCount; ++lane) {
            sums.sketch[lane] += chunk.sketch[lane];
            sums.spread[lane] += chunk.spread[lane];
            sums.order[lane] += chunk.order[lane];
        }
        sums.sumOfSquares += chunk.sumOfSquares;
        sums.hash += chunk.hash;
        sums.nonFiniteCount += chunk.nonFiniteCount;
    }
}

} // namespace

InstructionSet detectInstructionSet()
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512vl")) {
        return InstructionSet::Avx512;
    }
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
        return InstructionSet::Avx2;
    }
#endif
    return InstructionSet::Baseline;
}

Fingerprint finalizeFingerprint(const Sums& sums, std::int64_t count)
{
    Fingerprint fingerprint{.hash = mix64(sums.hash + computeBlockFactor(~count)),
                            .norm = saturateToFloat(std::sqrt(sums.sumOfSquares)),
                            .nonFiniteCount =
                                static_cast<std::uint32_t>(std::min<std::uint64_t>(sums.nonFiniteCount, UINT32_MAX))};
    std::array<double, Fingerprint::foldedLaneCount> order{};
    for (int lane = 0; lane < laneCount; ++lane) {
        fingerprint.sketch[lane] = saturateToFloat(sums.sketch[lane]);
        fingerprint.absoluteSketch[lane] = saturateToFloat(sums.spread[lane]);
        order[lane % order.size()] += sums.order[lane];
    }
    std::ranges::transform(order, fingerprint.orderSketch.begin(), [](double sum) { return saturateToFloat(sum); });
    return fingerprint;
}

Fingerprint finalizeShard(const Sums& sums, const ShardPosition& shard, std::int64_t indexOffset)
{
    const Fingerprint local = finalizeFingerprint(sums, 0);
    const bool holdsFirstElement = shard.firstIndex == 0 && shard.elementCount > 0;
    Fingerprint fingerprint{sums.hash + (holdsFirstElement ? computeBlockFactor(~shard.globalElementCount) : 0),
                            local.norm, local.nonFiniteCount};
    for (int lane = 0; lane < laneCount; ++lane) {
        fingerprint.sketch[(lane + indexOffset) % laneCount] = local.sketch[lane];
    }
    return fingerprint;
}

Fingerprint CpuFingerprinter::computeFingerprint(const TensorView& tensor, bool usesOpenMp)
{
    Sums sums{};
    const std::int64_t width = tensor.getWidth();
    const std::int64_t count = tensor.getRowCount() * width;
    if (count == 0) {
        return tensor.shard ? Fingerprint() : finalizeFingerprint(sums, 0);
    }
    CoalescedAxes axes(tensor);
    visitType(tensor.type, [&]<typename Type>(Type) {
        using Bits = typename Type::Bits;
        if (axes.isContiguous()) {
            addInChunks({tensor.data, tensor.type, 0, count, width, tensor.getIndexOffset()}, sizeof(Bits),
                        selectSumFunction(m_instructionSet), usesOpenMp, sums);
        } else {
            SlabPacker<Bits>(tensor, axes.getAxes(), m_packBuffer, selectSumFunction(m_instructionSet), sums)
                .addElements(static_cast<const Bits*>(tensor.data), axes.getAxes());
        }
    });
    return tensor.shard ? finalizeShard(sums, *tensor.shard, tensor.getIndexOffset())
                        : finalizeFingerprint(sums, count);
}

} // namespace rundiff::fingerprint
