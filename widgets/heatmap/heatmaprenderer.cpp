#include "widgets/heatmap/heatmaprenderer.h"

#include "core/base/translation.h"
#include "widgets/charts/chartoverlays.h"
#include "widgets/heatmap/heatmapcolors.h"
#include "widgets/plaintext.h"
#include "widgets/theme.h"

#include <QPainter>

namespace rundiff {
namespace {

constexpr int heatMapPadding = 6;
constexpr int heatMapSpacing = 3;
constexpr int heatMapRightMargin = 14;
/// Text lines above the modules (markers, summary strip) and below them (axis, legend).
constexpr int headerLineCount = 2;
constexpr int footerLineCount = 2;
constexpr int frameHeight = 4 * heatMapSpacing + heatMapPadding;

Range makeFullRange(std::int64_t count)
{
    return {-0.5, static_cast<double>(count) - 0.5};
}

/// Measures only the longest label: measuring a thousand on every zoom would take longer than drawing the map.
int computeLabelWidth(const HeatMap& map, const QFontMetrics& metrics)
{
    std::string longestLabel;
    for (std::int64_t row = 0; row < map.getRowCount(); ++row) {
        longestLabel = std::max(longestLabel, map.getRowLabel(row),
                                [](const auto& a, const auto& b) { return a.size() < b.size(); });
    }
    return metrics.horizontalAdvance(toQString(longestLabel)) + metrics.averageCharWidth();
}

} // namespace

HeatMapRenderer::HeatMapRenderer(std::shared_ptr<const HeatMap> map, const HeatMapZoom& zoom, QRect box,
                                 const QFont& font, const QPalette& palette, double pixelRatio)
    : m_map(std::move(map)),
      m_phase(zoom.phase),
      m_box(box),
      m_font(font),
      m_palette(palette),
      m_lineHeight(QFontMetrics(font).height())
{
    const int left =
        box.left() + std::min(computeLabelWidth(*m_map, QFontMetrics(font)), box.width() / 3) + 2 * heatMapPadding;
    const int width = std::max(1, box.right() + 1 - heatMapRightMargin - left);
    const int height = std::max(1, box.height() - computeHeight(0, font));
    m_summaryRect = QRectF(left, box.top() + m_lineHeight + 2 * heatMapSpacing, width, m_lineHeight);
    const Range rows = zoom.rows.value_or(makeFullRange(m_map->getRowCount()));
    m_area = {QRectF(left, m_summaryRect.bottom() + heatMapSpacing, width, height),
              Scale(zoom.steps.value_or(makeFullRange(m_map->getStepCount()))), Scale({-rows.hi, -rows.lo})};

    const int columnCount = std::max(1, qRound(width * pixelRatio));
    m_steps = mapPixelsToCells(m_area.x.getRange(), columnCount, m_map->getStepCount());
    m_rows = mapPixelsToCells(rows, std::max(1, qRound(height * pixelRatio)), m_map->getRowCount());
    m_summaryImage = renderErrorLevels(m_map->rasterizeWholeModel(m_steps, m_phase), columnCount, palette);
    m_image = renderErrorLevels(m_map->rasterize(m_steps, m_rows, m_phase), columnCount, palette);
}

int HeatMapRenderer::computeHeight(std::int64_t rowCount, const QFont& font)
{
    return static_cast<int>(rowCount + headerLineCount + footerLineCount) * QFontMetrics(font).height() + frameHeight;
}

std::optional<HeatCell> HeatMapRenderer::findCell(QPointF position) const
{
    const auto getCells = [](const std::vector<CellRange>& pixels, double normalizedPosition) {
        const double pixel = std::floor(normalizedPosition * static_cast<double>(pixels.size()) + 1e-6);
        return pixel >= 0 && pixel < static_cast<double>(pixels.size()) ? pixels[static_cast<std::size_t>(pixel)]
                                                                        : CellRange();
    };
    const QPointF normalizedPosition = m_area.toNormalized(position);
    const CellRange steps = getCells(m_steps, normalizedPosition.x());
    const CellRange rows = m_summaryRect.contains(position) ? CellRange{HeatCell::wholeModel, 0}
                                                            : getCells(m_rows, 1 - normalizedPosition.y());
    return steps.empty() || rows.empty() ? std::nullopt : std::optional(m_map->findMaxErrorCell(steps, rows, m_phase));
}

QRectF HeatMapRenderer::getCellRect(HeatCell cell) const
{
    const auto step = static_cast<double>(cell.step);
    const auto row = static_cast<double>(cell.row);
    const bool isSummaryRow = cell.row == HeatCell::wholeModel;
    return {QPointF(m_area.toPixelX(step - 0.5), isSummaryRow ? m_summaryRect.top() : m_area.toPixelY(0.5 - row)),
            QPointF(m_area.toPixelX(step + 0.5), isSummaryRow ? m_summaryRect.bottom() : m_area.toPixelY(-0.5 - row))};
}

void HeatMapRenderer::paintHeatMap(QPainter& painter, std::optional<HeatCell> selectedCell) const
{
    painter.save();
    painter.setFont(m_font);
    painter.fillRect(m_box, blendTextColor(m_palette, 0));
    painter.drawImage(m_summaryRect, m_summaryImage);
    painter.drawImage(m_area.rect, m_image);
    paintRowLabels(painter, selectedCell);
    paintAxis(painter);
    paintHeatMapLegend(painter,
                       {m_box.left() + heatMapPadding, m_box.bottom() - m_lineHeight - heatMapSpacing,
                        m_box.width() - 2 * heatMapPadding, m_lineHeight},
                       m_palette);
    paintMarkers(painter);
    if (selectedCell) {
        paintFrame(painter, *selectedCell, blendTextColor(m_palette, 1), 0);
    }
    painter.restore();
}

void HeatMapRenderer::paintRowLabels(QPainter& painter, std::optional<HeatCell> selectedCell) const
{
    std::vector<double> usedPositions;
    const auto tryPaintLabel = [&](std::int64_t row, const QColor& color) {
        const double y = getCellRect({0, row}).center().y();
        const bool isVisible = row == HeatCell::wholeModel || getVisibleRows().contains(static_cast<double>(row));
        const auto isTooClose = [&](double neighbor) { return std::abs(neighbor - y) < 0.8 * m_lineHeight; };
        if (isVisible && std::ranges::none_of(usedPositions, isTooClose)) {
            usedPositions.push_back(y);
            const QRectF box(m_box.left() + heatMapPadding, y - m_lineHeight / 2.0,
                             m_area.rect.left() - m_box.left() - 2 * heatMapPadding, m_lineHeight);
            painter.setPen(color);
            painter.drawText(box, Qt::AlignRight | Qt::AlignVCenter | Qt::TextSingleLine,
                             painter.fontMetrics().elidedText(toQString(m_map->getRowLabel(row)), Qt::ElideLeft,
                                                              qRound(box.width())));
        }
    };
    if (selectedCell) {
        tryPaintLabel(selectedCell->row, blendTextColor(m_palette, 1));
    }
    if (const auto& fault = m_map->getTraceComparison().fault;
        const auto cell = fault ? m_map->findCell(fault->location) : std::nullopt) {
        tryPaintLabel(cell->row, getDivergenceColor(m_palette));
    }
    for (std::int64_t row = HeatCell::wholeModel; row < m_map->getRowCount(); ++row) {
        tryPaintLabel(row, blendTextColor(m_palette, 0.65F));
    }
}

void HeatMapRenderer::paintAxis(QPainter& painter) const
{
    const double top = m_area.rect.bottom();
    painter.setPen(blendTextColor(m_palette, 0.65F));
    painter.drawText(QRectF(m_box.left(), top + heatMapSpacing, m_area.rect.left() - m_box.left() - 3 * heatMapPadding,
                            m_lineHeight),
                     Qt::AlignRight, toQString(translate("HeatMap", "step").str()));
    const int maxTickCount = std::min(10, static_cast<int>(m_area.rect.width()) / (4 * m_lineHeight));
    for (const Tick& tick : computeTicks(m_area.x, maxTickCount, TickStyle::Count)) {
        if (const double x = m_area.toPixelX(tick.value); tick.value >= 0 && tick.value == std::floor(tick.value)) {
            painter.drawLine(QLineF(x, top, x, top + heatMapSpacing));
            painter.drawText(QRectF(x, top + heatMapSpacing, 0, m_lineHeight), Qt::AlignHCenter | Qt::TextDontClip,
                             toQString(tick.label));
        }
    }
}

void HeatMapRenderer::paintMarkers(QPainter& painter) const
{
    const tracing::TraceComparison& comparison = m_map->getTraceComparison();
    const QRectF band(m_summaryRect.left(), m_box.top() + 1, m_summaryRect.width(), m_lineHeight);
    const auto getLeftEdge = [&](std::int64_t step) { return m_area.toPixelX(static_cast<double>(step) - 0.5); };
    std::vector<QRectF> usedPositions;
    // Placed on the requested side of `x` if it fits, and moved right past any label that it overlaps.
    const auto paintLabel = [&](double x, bool isLeftOfX, const std::string& text, const QColor& color) {
        QRectF box(x, band.top(), painter.fontMetrics().horizontalAdvance(toQString(text)) + 2 * heatMapSpacing,
                   m_lineHeight);
        if (isLeftOfX || box.right() > m_box.right()) {
            box.moveRight(x);
        }
        box.moveLeft(std::max<double>(box.left(), m_box.left()));
        for (const QRectF& neighbor : usedPositions) {
            box.moveLeft(neighbor.intersects(box) ? neighbor.right() + heatMapPadding : box.left());
        }
        if (box.right() <= m_box.right()) {
            painter.setPen(color);
            painter.drawText(usedPositions.emplace_back(box), Qt::AlignCenter, toQString(text));
        }
    };
    const auto paintMarker = [&](const DivergencePoint& point, const TranslatableString& text, const QColor& color,
                                 Qt::PenStyle style) {
        const auto cell = m_map->findCell(point);
        if (const double x = getLeftEdge(point.step); cell && x >= band.left() - 0.5 && x <= band.right()) {
            painter.setPen(QPen(color, 1, style));
            painter.drawLine(QLineF(x, band.top() + heatMapSpacing, x, m_area.rect.bottom()));
            paintLabel(x, false, text.arg(point.step), color);
            paintFrame(painter, *cell, color, 4);
        }
    };
    if (comparison.fault) {
        paintMarker(comparison.fault->location, translate("HeatMap", "diverges at step %1"),
                    getDivergenceColor(m_palette), Qt::DashLine);
    }
    if (comparison.rngMismatch) {
        paintMarker(comparison.rngMismatch->location, translate("HeatMap", "RNG differs from step %1"),
                    blendTextColor(m_palette, 0.65F), Qt::DotLine);
    }
    if (comparison.lastVerifiedStep) {
        const QColor green(isDarkPalette(m_palette) ? 0x56d397 : 0x1b7350);
        const QRectF bar(QPointF(std::max(getLeftEdge(0), band.left()), band.bottom()),
                         QPointF(std::min(getLeftEdge(*comparison.lastVerifiedStep + 1), band.right()),
                                 band.bottom() + heatMapSpacing));
        if (bar.width() > 0) {
            painter.fillRect(bar.adjusted(bar.width() < 1 ? -1 : 0, 0, 0, 0), green);
            paintLabel(bar.right(), true, translate("HeatMap", "verified to step %1").arg(*comparison.lastVerifiedStep),
                       green);
        }
    }
}

/// Enlarged to stay visible around a subpixel cell, with a background-colored outline for contrast.
void HeatMapRenderer::paintFrame(QPainter& painter, HeatCell cell, const QColor& color, double margin) const
{
    const QRectF rect = getCellRect(cell) & (cell.row == HeatCell::wholeModel ? m_summaryRect : m_area.rect);
    if (rect.isEmpty()) {
        return;
    }
    const double xMargin = margin + (rect.width() < heatMapPadding ? heatMapSpacing : 0);
    const double yMargin = margin + (rect.height() < heatMapPadding ? heatMapSpacing : 0);
    painter.setBrush(Qt::NoBrush);
    for (const QPen& pen : {QPen(blendTextColor(m_palette, 0), 4), QPen(color, 2)}) {
        painter.setPen(pen);
        painter.drawRect(rect.adjusted(-xMargin, -yMargin, xMargin, yMargin));
    }
}

} // namespace rundiff
