#include "widgets/charts/chartinput.h"

namespace rundiff {
namespace {

/// In pixels.
constexpr double hoverRadius = 6;

double computeSegmentDistance(QPointF point, QPointF from, QPointF to)
{
    const QPointF segment = to - from;
    const double squaredLength = QPointF::dotProduct(segment, segment);
    const double fraction =
        squaredLength > 0 ? std::clamp(QPointF::dotProduct(point - from, segment) / squaredLength, 0.0, 1.0) : 0;
    return QLineF(point, from + fraction * segment).length();
}

double computeCurveDistance(const Curve& curve, const PlotArea& area, QPointF point)
{
    const auto getXAtOffset = [&](double offset) {
        return area.x.toValue(area.toNormalized(point + QPointF(offset, 0)).x());
    };
    const std::vector<Vertex> nearbyVertices =
        curve.computeOutline(std::array{getXAtOffset(-3), getXAtOffset(0), getXAtOffset(3)});
    Range distances;
    for (std::size_t i = 0; i < nearbyVertices.size(); ++i) {
        distances.extend(computeSegmentDistance(point, area.toPixel(nearbyVertices[i > 0 ? i - 1 : 0]),
                                                area.toPixel(nearbyVertices[i])));
    }
    return distances.lo;
}

/// Prefers `currentKey` while it is within `hoverRadius`; otherwise the highlight would flicker on noisy curves.
std::string findHoveredLine(const Figure& figure, const PlotArea& area, QPointF point, const std::string& currentKey)
{
    std::string key;
    double minDistance = hoverRadius;
    for (const Line& line : figure.lines) {
        const double distance = computeCurveDistance(line.values.getFrontCurve(), area, point);
        if (distance <= hoverRadius && line.source.style.key == currentKey) {
            return currentKey;
        }
        if (distance <= minDistance) {
            minDistance = distance;
            key = line.source.style.key;
        }
    }
    return figure.lines.size() > 1 ? key : "";
}

} // namespace

ChartInput::ChartInput(ChartView& view, SharedChartState& chartState, std::function<bool()> isScrollable)
    : ZoomInput(view), m_view(view), m_chartState(chartState), m_isScrollable(std::move(isScrollable))
{
}

void ChartInput::setZoom(Range x, std::optional<Range> y)
{
    m_chartState.editView([&](ChartViewState& view) {
        view.zoom = x;
        view.zoomChart = m_view.getName();
        if (y) {
            view.yRanges[m_view.getName()] = *y;
        }
    });
}

void ChartInput::handleHover(QPointF position)
{
    const PlotArea& area = m_view.getPlotArea();
    const QPointF normalizedPosition = area.toNormalized(position);
    if (normalizedPosition.x() < 0 || normalizedPosition.x() > 1 || normalizedPosition.y() > 1) {
        clearHover();
        return;
    }
    const double x = area.x.toValue(normalizedPosition.x());
    const std::vector<LineSample> readings = sampleLines(*m_view.getFigure(), x);
    m_chartState.setCrosshair(
        std::ranges::min(readings, {}, [&](const LineSample& reading) { return std::abs(reading.x - x); }).x,
        m_view.getName());
    m_chartState.setHighlight(normalizedPosition.y() < 0
                                  ? ""
                                  : findHoveredLine(*m_view.getFigure(), area, position, m_chartState.getHighlight()));
    Q_EMIT crosshairMoved(position.toPoint());
}

void ChartInput::clearHover()
{
    m_chartState.setCrosshair({});
    m_chartState.setHighlight({});
}

/// Moves the crosshair by one point where points are sparse, and by a few pixels where they are dense.
void ChartInput::moveCursor(int direction)
{
    const PlotArea& area = m_view.getPlotArea();
    const Curve& curve = m_view.getFigure()->lines.front().values.raw;
    std::size_t row = curve.findNearestRow(m_chartState.getCrosshair().value_or(area.x.toValue(0.5)));
    if (m_chartState.getCrosshair()) {
        const std::size_t offsetRow = curve.findNearestRow(
            area.x.toValue(area.x.toPosition(curve.getX()[row]) + direction * 4 / area.rect.width()));
        row = offsetRow != row ? offsetRow
                               : std::clamp<std::ptrdiff_t>(static_cast<std::ptrdiff_t>(row) + direction, 0,
                                                            std::ssize(curve.getX()) - 1);
    }
    const double x = curve.getX()[row];
    if (!area.x.getRange().contains(x)) {
        panView(area.x.toPosition(x) - 0.5);
    }
    m_chartState.setCrosshair(x, m_view.getName());
    Q_EMIT crosshairMoved(QPointF(area.toPixelX(x), area.rect.top()).toPoint());
}

} // namespace rundiff
