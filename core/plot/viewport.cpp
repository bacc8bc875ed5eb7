#include "core/plot/viewport.h"

#include <oneapi/tbb/parallel_for.h>

namespace rundiff {
namespace {

void addStroke(Panel& panel, const Line& line, const StrokeCurves& stroke)
{
    if (stroke.smoothedCurve) {
        panel.outlines.push_back({&line, Outline::Kind::Raw, &stroke.raw});
    }
    panel.outlines.push_back({&line, Outline::Kind::Front, &stroke.getFrontCurve()});
}

/// Vertices outside `x` are used only if none is inside.
Range computeYRange(std::span<const Vertex> vertices, Range x)
{
    const auto first = std::ranges::lower_bound(vertices, x.lo, {}, &Vertex::x);
    const auto end = std::ranges::upper_bound(vertices, x.hi, {}, &Vertex::x);
    Range yRange;
    for (const Vertex& vertex : first < end ? std::span(first, end) : vertices) {
        yRange.extend(vertex.y);
    }
    return yRange;
}

/// Sorts and decimates the curves of `panel`, and returns their y range.
Range decimatePanel(Panel& panel, std::span<const double> edges, bool ignoreOutliers)
{
    const Range x{edges.front(), edges.back()};
    std::ranges::stable_sort(panel.outlines, {}, &Outline::kind);
    std::vector<std::pair<Range, Range>> yRanges(panel.outlines.size());
    tbb::parallel_for(std::size_t{0}, yRanges.size(), [&](std::size_t i) {
        Outline& outline = panel.outlines[i];
        outline.vertices = outline.curve->computeOutline(edges);
        yRanges[i].first = computeYRange(outline.vertices, x);
        if (outline.kind == Outline::Kind::Band) {
            outline.lowerVertices = outline.line->bounds.front().computeOutline(edges);
            yRanges[i].first.extend(computeYRange(outline.lowerVertices, x));
        } else if (outline.kind == Outline::Kind::Front && ignoreOutliers) {
            yRanges[i].second = outline.curve->estimateCentralRange(x);
        }
    });
    Range fullRange;
    Range centralRange;
    for (const auto& [yRange, curveCentralRange] : yRanges) {
        fullRange.extend(yRange);
        centralRange.extend(curveCentralRange);
    }
    const double margin = centralRange.getSpan() / 5;
    return centralRange.empty() ? fullRange
                                : Range{std::max(fullRange.lo, centralRange.lo - margin),
                                        std::min(fullRange.hi, centralRange.hi + margin)};
}

} // namespace

Viewport computeViewport(const Figure& figure, const ChartOptions& options, const Zoom& zoom, int columnCount)
{
    constexpr double margin = 0.06;
    Viewport viewport{.x = zoom.x ? Scale(*zoom.x, options.logX)
                                  : Scale(figure.getExtent(), options.logX).makeSubscale(-0.01, 1.01)};
    std::vector<double> edges(std::max(columnCount, 1) + 1);
    for (std::size_t i = 0; i < edges.size(); ++i) {
        edges[i] = viewport.x.toValue(static_cast<double>(i) / (edges.size() - 1));
    }

    Panel differences;
    for (const Line& line : figure.lines) {
        addStroke(viewport.values, line, line.values);
        if (!line.bounds.empty()) {
            viewport.values.outlines.push_back({&line, Outline::Kind::Band, &line.bounds.back()});
        }
        if (line.difference && options.showDifference) {
            addStroke(differences, line, *line.difference);
        }
    }

    const Range yRange = decimatePanel(viewport.values, edges, options.ignoreOutliers);
    viewport.values.y =
        zoom.y ? Scale(*zoom.y, options.logY) : Scale(yRange, options.logY).makeSubscale(-margin, 1 + margin);
    if (!differences.outlines.empty()) {
        const Range differenceRange = decimatePanel(differences, edges, options.ignoreOutliers);
        viewport.maxDifference = differenceRange.empty() ? 0 : std::max(-differenceRange.lo, differenceRange.hi);
        differences.y = Scale({-viewport.maxDifference, viewport.maxDifference}).makeSubscale(-margin, 1 + margin);
        viewport.differences = std::move(differences);
    }
    return viewport;
}

Range computeFocusRange(const Figure& figure, double x)
{
    double halfWidth = 0;
    for (const Line& line : figure.lines) {
        const Curve& curve = line.values.raw;
        const double pointCount = std::clamp(curve.size() / 10.0, 2.0, 40.0);
        halfWidth = std::max(halfWidth, pointCount * curve.getExtent().getSpan() / curve.size());
    }
    return {x - halfWidth, x + halfWidth};
}

} // namespace rundiff
