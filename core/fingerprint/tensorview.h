// A non-owning view of a tensor: data pointer, shape and dtype.
#pragma once

#include "core/run/fingerprint.h"

#include <optional>
#include <span>

namespace rundiff {

/// Locates a shard in its global tensor. The shard's view is either unbatched and holds consecutive elements, or it has
/// the global shape and zeros in place of the other ranks' elements.
struct ShardPosition {
    /// The global index of the first element that this rank holds, and their count.
    std::int64_t firstIndex = 0;
    std::int64_t elementCount = 0;
    std::int64_t globalElementCount = 0;
    /// As in journal::ShardGroup.
    std::uint32_t groupKey = 0;
    std::uint16_t rankCount = 0;
};

struct TensorView {
    const void* data = nullptr;
    DType type = DType::Float32;
    std::span<const std::int64_t> sizes;
    /// In elements, and not negative.
    std::span<const std::int64_t> strides;
    /// Whether it has a batch axis, as activations do and weights do not.
    bool isBatched = false;
    /// The GPU that holds it, or -1 for host memory; and the cudaStream_t on which it is valid.
    int device = -1;
    void* stream = nullptr;
    std::optional<ShardPosition> shard{};

    /// The batch axis is unknown. With three axes it is the first or, in time-major layout, the second, so both count
    /// as rows; the sketches of shards then add up in either case.
    std::size_t getRowAxisCount() const { return !isBatched || sizes.empty() ? 0 : sizes.size() == 3 ? 2 : 1; }
    std::int64_t getRowCount() const { return computeProduct(sizes.first(getRowAxisCount())); }
    std::int64_t getWidth() const { return computeProduct(sizes.subspan(getRowAxisCount())); }
    /// The global index of the view's first element.
    std::int64_t getIndexOffset() const
    {
        return shard && computeProduct(sizes) < shard->globalElementCount ? shard->firstIndex : 0;
    }

private:
    static std::int64_t computeProduct(std::span<const std::int64_t> factors)
    {
        std::int64_t result = 1;
        for (const std::int64_t factor : factors) {
            result *= factor;
        }
        return result;
    }
};

} // namespace rundiff
