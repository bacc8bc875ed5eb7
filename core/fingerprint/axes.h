// A tensor's layout with adjacent axes coalesced, preserving the element order.
#pragma once

#include "core/fingerprint/tensorview.h"

namespace rundiff::fingerprint {

struct Axis {
    std::int64_t size;
    std::int64_t stride;
};

class CoalescedAxes {
public:
    /// `tensor` must not be empty. The result has at least one axis.
    explicit CoalescedAxes(const TensorView& tensor)
    {
        for (std::size_t i = 0; i < tensor.sizes.size(); ++i) {
            const Axis axis{tensor.sizes[i], tensor.strides[i]};
            if (axis.size == 1) {
                continue;
            }
            if (m_axisCount > 0 && m_axes[m_axisCount - 1].stride == axis.size * axis.stride) {
                m_axes[m_axisCount - 1] = {m_axes[m_axisCount - 1].size * axis.size, axis.stride};
            } else {
                m_axes.at(m_axisCount++) = axis;
            }
        }
        if (m_axisCount == 0) {
            m_axes[m_axisCount++] = {1, 1};
        }
    }

    std::span<Axis> getAxes() { return std::span(m_axes).first(m_axisCount); }
    bool isContiguous() const { return m_axisCount == 1 && m_axes[0].stride == 1; }

private:
    /// Each axis has a size of at least 2, so a 64-bit element count needs at most 63.
    std::array<Axis, 63> m_axes;
    std::size_t m_axisCount = 0;
};

} // namespace rundiff::fingerprint
