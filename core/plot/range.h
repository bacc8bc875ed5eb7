// A closed interval that starts empty and grows.
#pragma once

#include <algorithm>
#include <limits>

namespace rundiff {

struct Range {
    double lo = std::numeric_limits<double>::infinity();
    double hi = -std::numeric_limits<double>::infinity();

    bool empty() const { return lo > hi; }
    double getSpan() const { return hi - lo; }
    bool contains(double value) const { return lo <= value && value <= hi; }

    /// Ignores NaN.
    void extend(double value) { extend(Range{value, value}); }

    void extend(const Range& other)
    {
        lo = std::min(lo, other.lo);
        hi = std::max(hi, other.hi);
    }

    bool operator==(const Range&) const = default;
};

} // namespace rundiff
