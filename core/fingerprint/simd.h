// The SIMD loops of a fingerprint, compiled once for each instruction set.
#pragma once

#include "core/fingerprint/arithmetic.h"

namespace rundiff::fingerprint {

/// Contiguous elements that begin and end at piece boundaries.
struct ElementRange {
    const void* data = nullptr;
    DType type = DType::Float32;
    /// The first element's index in the tensor.
    std::int64_t firstIndex = 0;
    std::int64_t count = 0;
    /// The length of the tensor's rows.
    std::int64_t width = 0;
    /// TensorView::getIndexOffset()
    std::int64_t indexOffset = 0;
};

void addWithBaseline(const ElementRange& range, Sums& sums);
void addWithAvx2(const ElementRange& range, Sums& sums);
void addWithAvx512(const ElementRange& range, Sums& sums);

} // namespace rundiff::fingerprint
