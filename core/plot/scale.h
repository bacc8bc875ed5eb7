// Maps values to normalized axis positions, and computes tick marks.
#pragma once

#include "core/plot/range.h"

#include <cmath>
#include <string>
#include <vector>

namespace rundiff {

/// Positions range from 0 at the low end to 1 at the high end. A logarithmic scale is symmetric (symlog): mirrored for
/// negative values and linear around zero.
class Scale {
public:
    /// An empty range or a single value is widened.
    explicit Scale(Range range, bool isLogScale = false);
    Scale() : Scale(Range{}) {}

    Range getRange() const { return m_range; }
    bool isLogarithmic() const { return m_linearThreshold > 0; }

    double toPosition(double value) const { return (transformValue(value) - m_origin) * m_positionPerUnit; }
    double toValue(double position) const;

    /// Returns the scale of the positions `from` to `to`: (-0.1, 1.1) adds a margin.
    Scale makeSubscale(double from, double to) const;

private:
    double transformValue(double value) const
    {
        return isLogarithmic() ? std::copysign(std::log(1 + std::abs(value) / m_linearThreshold), value) : value;
    }

    void setRange(Range range);

    Range m_range;
    double m_linearThreshold = 0;
    double m_origin = 0;
    double m_positionPerUnit = 1;
};

struct Tick {
    double value = 0;
    std::string label;
};

enum class TickStyle { Number, Count, Duration };

/// Returns at most `maxTickCount` round values in ascending order, with distinct labels. Durations are in seconds.
std::vector<Tick> computeTicks(const Scale& scale, int maxTickCount, TickStyle style = TickStyle::Number);

/// Like printf's %g, with 1e-5 for 1e-05.
std::string formatDigits(double value, int digits);

} // namespace rundiff
