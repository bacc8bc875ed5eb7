// The visible part of a figure: its scales, and its lines decimated to the pixel width.
#pragma once

#include "core/plot/figure.h"
#include "core/plot/scale.h"

namespace rundiff {

struct ChartOptions {
    XAxis axis = XAxis::Step;
    double smoothing = 0;
    bool logX = false;
    bool logY = false;
    bool ignoreOutliers = false;
    bool showDifference = true;

    bool operator==(const ChartOptions&) const = default;
};

struct Outline {
    /// In drawing order.
    enum class Kind { Raw, Band, Front };

    const Line* line = nullptr;
    Kind kind = Kind::Front;
    const Curve* curve = nullptr;
    std::vector<Vertex> vertices;
    /// The lower edge of a band.
    std::vector<Vertex> lowerVertices;
};

struct Panel {
    Scale y;
    std::vector<Outline> outlines;
};

/// Holds pointers into the figure from which it was computed.
struct Viewport {
    Scale x;
    Panel values;
    /// Each line minus the baseline, with zero in the middle.
    std::optional<Panel> differences;
    /// The largest absolute difference in view.
    double maxDifference = 0;
};

struct Zoom {
    /// Unset: all points.
    std::optional<Range> x;
    /// Unset: fits the visible points.
    std::optional<Range> y;
};

Viewport computeViewport(const Figure& figure, const ChartOptions& options, const Zoom& zoom, int columnCount);

/// Returns an x range that covers up to 40 points on each side of `x`.
Range computeFocusRange(const Figure& figure, double x);

} // namespace rundiff
