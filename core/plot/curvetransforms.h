// Curve transforms: smoothing, subtraction, and the mean and range over seeds.
#pragma once

#include "core/plot/curve.h"

#include <optional>

namespace rundiff {

/// TensorBoard's debiased exponential moving average, for `weight` in [0, 1). Non-finite values are unchanged.
Curve smoothCurve(const Curve& curve, double weight);

/// Returns `b` - `a` at their shared x positions. If they share few, `a` is interpolated at the positions of `b`.
Curve subtractCurves(const Curve& a, const Curve& b);

struct Band {
    Curve mean;
    Curve low;
    Curve high;
};

/// Returns the mean, minimum and maximum of the finite, interpolated values at the union of the members' x positions.
Band computeBand(std::span<const Curve> members);

/// Linear interpolation for a non-decreasing sequence of queries.
template <typename X>
class Interpolator {
public:
    Interpolator(const std::vector<X>& x, const std::vector<double>& y) : m_x(x), m_y(y) {}

    /// Returns nullopt if `x` is outside the range of the points.
    std::optional<double> interpolate(double x)
    {
        while (m_row < m_x.size() && m_x[m_row] < x) {
            ++m_row;
        }
        if (m_row < m_x.size() && m_x[m_row] == x) {
            return m_y[m_row];
        }
        if (m_row == 0 || m_row == m_x.size()) {
            return std::nullopt;
        }
        const double previousX = m_x[m_row - 1];
        return m_y[m_row - 1] + (m_y[m_row] - m_y[m_row - 1]) * (x - previousX) / (m_x[m_row] - previousX);
    }

private:
    std::span<const X> m_x;
    std::span<const double> m_y;
    std::size_t m_row = 0;
};

} // namespace rundiff
