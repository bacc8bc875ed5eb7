#include "widgets/charts/curvepainter.h"

#include "widgets/charts/columncanvas.h"

#include <QPaintEngine>
#include <QPainter>
#include <tbb/parallel_for.h>

namespace rundiff {
namespace {

using enum Outline::Kind;

QColor getOutlineColor(const Outline& outline)
{
    const QColor color = QColor::fromRgb(outline.line->source.style.color);
    return outline.kind == Front ? color : applyOpacity(color, outline.kind == Band ? 0.16F : 0.25F);
}

/// The baseline is wider and drawn first, so that it stays visible under an identical run.
double getOutlineWidth(const Outline& outline, bool isHighlighted)
{
    if (outline.kind != Front) {
        return 1;
    }
    return isHighlighted || outline.line->source.isBaseline ? 2.9 : 1.5;
}

QPolygonF mapToPixels(std::span<const Vertex> vertices, const PlotArea& area)
{
    QPolygonF pixels(static_cast<qsizetype>(vertices.size()));
    std::ranges::transform(vertices, pixels.begin(), [&](Vertex vertex) { return area.toPixel(vertex); });
    return pixels;
}

bool isBreak(QPointF pixel)
{
    return std::isnan(pixel.y());
}

/// Maps the vertices between pixel columns 0 and `width`, plus one on each side.
QPolygonF mapVisibleToPixels(std::span<const Vertex> vertices, const PlotArea& area, int width)
{
    const auto getPixelX = [&](const Vertex& vertex) { return area.toPixelX(vertex.x); };
    const auto first = std::ranges::lower_bound(vertices, 0, {}, getPixelX);
    const auto end = std::ranges::upper_bound(vertices, width, {}, getPixelX);
    return mapToPixels({first - (first != vertices.begin()), end + (end != vertices.end())}, area);
}

/// Draws all lines, or only `onlyLineKey` if it is not empty. Stripes fit in the CPU cache and are drawn in parallel.
QImage rasterizePanel(const Panel& panel, const PlotArea& area, double pixelRatio, const std::string& onlyLineKey)
{
    constexpr int stripeWidth = 192;
    const int overlap = qCeil(2 * pixelRatio);
    QImage image((area.rect.size() * pixelRatio).toSize().expandedTo({1, 1}), QImage::Format_ARGB32_Premultiplied);
    const std::span rows(reinterpret_cast<QRgb*>(image.bits()), image.width() * image.height());
    tbb::parallel_for(0, image.width(), stripeWidth, [&](int left) {
        const int width = std::min(stripeWidth, image.width() - left);
        const PlotArea stripeArea{QRectF(QPointF(overlap - left, 0), image.size()), area.x, area.y};
        const auto mapVertices = [&](const std::vector<Vertex>& vertices) {
            return mapVisibleToPixels(vertices, stripeArea, width + 2 * overlap);
        };
        ColumnCanvas canvas({width + 2 * overlap, image.height()},
                            onlyLineKey.empty() ? static_cast<int>(panel.outlines.size()) : 1);
        for (const Outline& outline : panel.outlines) {
            if (!onlyLineKey.empty() && outline.line->source.style.key != onlyLineKey) {
                continue;
            }
            if (outline.kind == Band) {
                canvas.fillBand(mapVertices(outline.vertices), mapVertices(outline.lowerVertices),
                                getOutlineColor(outline));
            } else {
                canvas.strokeLine(mapVertices(outline.vertices), getOutlineColor(outline),
                                  getOutlineWidth(outline, !onlyLineKey.empty()) * pixelRatio);
            }
        }
        canvas.copyColumns(overlap, width, rows.subspan(left), image.width());
    });
    image.setDevicePixelRatio(pixelRatio);
    return image;
}

/// The parts of `line` inside `rect`, separated by NaN breaks. QSvgGenerator does not support clipping.
QPolygonF clipPolyline(const QPolygonF& line, const QRectF& rect)
{
    QPolygonF clippedLine;
    for (qsizetype i = 1; i < line.size(); ++i) {
        const QLineF segment(line[i - 1], line[i]);
        Range insideRange{0, 1};
        const auto clipToInterval = [&](double start, double delta, double low, double high) {
            if (delta != 0) {
                const auto [entryT, exitT] = std::minmax({(low - start) / delta, (high - start) / delta});
                insideRange = {std::max(insideRange.lo, entryT), std::min(insideRange.hi, exitT)};
            }
            return delta != 0 || (start >= low && start <= high);
        };
        if (!isBreak(segment.p1()) && !isBreak(segment.p2()) &&
            clipToInterval(segment.x1(), segment.dx(), rect.left(), rect.right()) &&
            clipToInterval(segment.y1(), segment.dy(), rect.top(), rect.bottom()) && !insideRange.empty()) {
            if (clippedLine.isEmpty() || clippedLine.back() != segment.pointAt(insideRange.lo)) {
                clippedLine << QPointF(0, std::nan("")) << segment.pointAt(insideRange.lo);
            }
            clippedLine << segment.pointAt(insideRange.hi);
        }
    }
    return clippedLine;
}

void drawPaths(QPainter& painter, const Outline& outline, const PlotArea& area)
{
    QPolygonF pixels = mapToPixels(outline.vertices, area);
    if (outline.kind == Band) {
        std::ranges::reverse_copy(mapToPixels(outline.lowerVertices, area), std::back_inserter(pixels));
        pixels.removeIf(isBreak);
        painter.setPen(Qt::NoPen);
        painter.setBrush(getOutlineColor(outline));
        painter.drawPolygon(pixels.intersected(area.rect), Qt::WindingFill);
        return;
    }
    pixels = clipPolyline(pixels, area.rect);
    painter.setPen(
        QPen(getOutlineColor(outline), getOutlineWidth(outline, false), Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter.setBrush(Qt::NoBrush);
    for (auto first = pixels.cbegin(); first != pixels.cend();) {
        const auto end = std::find_if(first, pixels.cend(), isBreak);
        if (end - first > 1) {
            painter.drawPolyline(&*first, static_cast<int>(end - first));
        }
        first = std::find_if_not(end, pixels.cend(), isBreak);
    }
}

/// Sparse curves get a dot per point, to distinguish data from interpolation and to show isolated points.
void drawDots(QPainter& painter, const Outline& outline, const PlotArea& area)
{
    constexpr double minDotSpacing = 14;
    const std::vector<Vertex>& vertices = outline.vertices;
    const double length = vertices.empty() ? 0 : area.toPixelX(vertices.back().x) - area.toPixelX(vertices.front().x);
    if (outline.kind == Front && (std::ssize(vertices) - 4) * minDotSpacing < std::min(length, area.rect.width())) {
        const double radius = getOutlineWidth(outline, false) / 2 + 1.6;
        painter.setPen(Qt::NoPen);
        painter.setBrush(getOutlineColor(outline));
        for (const QPointF pixel : mapToPixels(outline.vertices, area)) {
            if (!isBreak(pixel) && area.rect.contains(pixel)) {
                painter.drawEllipse(pixel, radius, radius);
            }
        }
    }
}

} // namespace

void CurvePainter::paintPanel(QPainter& painter, const Panel& panel, const PlotArea& area, const std::string& highlight)
{
    const auto isHighlighted = [&](const Outline& outline) { return outline.line->source.style.key == highlight; };
    const bool hasHighlight = std::ranges::any_of(panel.outlines, isHighlighted);
    painter.save();
    painter.setClipRect(area.rect, Qt::IntersectClip);
    painter.setOpacity(hasHighlight ? 0.3 : 1);
    const bool isRaster = painter.paintEngine()->type() == QPaintEngine::Raster;
    const double pixelRatio = painter.deviceTransform().m11();
    if (isRaster) {
        if (m_panelImage.isNull() || m_panelImage.devicePixelRatio() != pixelRatio) {
            *this = {};
            m_panelImage = rasterizePanel(panel, area, pixelRatio, {});
        }
        painter.drawImage(area.rect.topLeft(), m_panelImage);
    }
    painter.setRenderHint(QPainter::Antialiasing);
    for (const Outline& outline : panel.outlines) {
        if (!isRaster) {
            drawPaths(painter, outline, area);
        }
        drawDots(painter, outline, area);
    }
    if (hasHighlight && isRaster) {
        if (std::exchange(m_highlight, highlight) != highlight) {
            m_highlightImage = rasterizePanel(panel, area, pixelRatio, highlight);
        }
        painter.setOpacity(1);
        painter.setRenderHint(QPainter::Antialiasing, false);
        painter.drawImage(area.rect.topLeft(), m_highlightImage);
    }
    painter.restore();
}

} // namespace rundiff
