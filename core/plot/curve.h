// A curve with a min/max pyramid, so that drawing time depends on the pixel count and no spike is lost.
#pragma once

#include "core/plot/range.h"

#include <memory>
#include <span>
#include <vector>

namespace rundiff {

/// Shared between a series, its curve and the smoothed curve.
using SharedValues = std::shared_ptr<const std::vector<double>>;

SharedValues makeSharedValues(std::vector<double> values);

/// A polyline vertex. A NaN `y` breaks the line.
struct Vertex {
    double x = 0;
    double y = 0;
};

class Curve {
public:
    /// `x` must be finite, non-decreasing and of the same size as `y`.
    Curve(SharedValues x, SharedValues y);

    const std::vector<double>& getX() const { return *m_x; }
    const std::vector<double>& getY() const { return *m_y; }
    const SharedValues& getSharedX() const { return m_x; }
    std::size_t size() const { return m_x->size(); }
    Range getExtent() const;

    /// Returns the index of the point closest to `x`. The curve must not be empty.
    std::size_t findNearestRow(double x) const;

    /// Decimates the curve to at most four vertices per column between `edges`, plus one point beyond each end. An
    /// extreme value may move by one column, but is never dropped.
    std::vector<Vertex> computeOutline(std::span<const double> edges) const;

    /// Estimates the 5th to 95th percentile range of the finite values within `x`, from a few hundred samples.
    Range estimateCentralRange(Range x) const;

    /// A range of consecutive points. `first`, `last` and `y` cover only finite values.
    struct Block {
        Range x;
        Range y;
        double first = 0;
        double last = 0;
    };

private:
    template <typename Sink>
    void visitBlocks(std::size_t level, std::size_t index, std::size_t begin, std::size_t end, Sink& sink) const;

    SharedValues m_x;
    SharedValues m_y;
    std::vector<std::vector<Block>> m_levels;
};

} // namespace rundiff
