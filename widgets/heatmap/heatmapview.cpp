#include "widgets/heatmap/heatmapview.h"

#include "widgets/charts/chartgrid.h"
#include "widgets/charts/chartoverlays.h"
#include "widgets/heatmap/heatmapcolors.h"
#include "widgets/plaintext.h"

#include <QEvent>
#include <QPainter>

namespace rundiff {

HeatMapView::HeatMapView(AppController& controller, const ChartGrid& grid) : m_controller(controller), m_grid(grid)
{
    setAccessibleName(tr("Heat map of modules by steps"));
    setAttribute(Qt::WA_OpaquePaintEvent);
    connect(&controller.traceState, &TraceState::mapChanged, this, [this] { showRows(m_rows); });
    connect(&controller.traceState, &TraceState::selectionChanged, this, &HeatMapView::invalidateRenderer);
    connect(&controller.traceState, &TraceState::revealed, this, &HeatMapView::zoomToSelectedCell);
    connect(&grid, &ChartGrid::figuresChanged, this, &HeatMapView::invalidateRenderer);
    connect(&controller.chartState, &SharedChartState::overlaysChanged, this, qOverload<>(&QWidget::update));
    connect(&controller.chartState, &SharedChartState::viewChanged, this, [this] {
        const bool wasZoomed = std::exchange(m_isZoomed, m_controller.chartState.getView().zoom.has_value());
        showRows(wasZoomed && !m_isZoomed ? std::nullopt : m_rows);
    });
}

TraceAxis HeatMapView::getTraceAxis(const std::string& chart) const
{
    return {m_grid.findFigureOrFirst(chart), m_controller.chartState.getMarkers().run,
            m_controller.traceState.getHeatMap()->getTracePair().getTraceB()};
}

HeatMapZoom HeatMapView::getZoom() const
{
    HeatMapZoom zoom{.rows = m_rows, .phase = m_controller.traceState.getPhase()};
    if (const ChartViewState& view = m_controller.chartState.getView();
        view.zoom && m_controller.traceState.getHeatMap()) {
        const TraceAxis axis = getTraceAxis(view.zoomChart);
        zoom.steps = {axis.toStep(view.zoom->lo), axis.toStep(view.zoom->hi)};
    }
    return zoom;
}

const HeatMapRenderer& HeatMapView::getRenderer() const
{
    if (!m_renderer) {
        m_renderer.emplace(m_controller.traceState.getHeatMap(), getZoom(), rect(), getSmallFont(*this), palette(),
                           devicePixelRatio());
    }
    return *m_renderer;
}

void HeatMapView::invalidateRenderer()
{
    m_renderer.reset();
    update();
}

void HeatMapView::showSteps(Range steps)
{
    m_controller.chartState.editView([&](ChartViewState& view) {
        const TraceAxis axis = getTraceAxis(view.zoomChart);
        view.zoom = {axis.toPosition(steps.lo), axis.toPosition(steps.hi)};
    });
}

void HeatMapView::showRows(std::optional<Range> rows)
{
    const double count = m_controller.traceState.getHeatMap()
                             ? static_cast<double>(m_controller.traceState.getHeatMap()->getRowCount())
                             : 0;
    m_rows.reset();
    if (const double span = rows ? std::max(1.0, rows->getSpan()) : count; span < count) {
        const double first = std::clamp(rows->lo, -0.5, count - 0.5 - span);
        m_rows = {first, first + span};
    }
    invalidateRenderer();
    Q_EMIT rowsChanged();
}

void HeatMapView::showLabeledRows()
{
    if (m_controller.traceState.getHeatMap()) {
        const double count = getRenderer().countLabeledRows();
        const double first = static_cast<double>(m_controller.traceState.getSelectedCell().value_or(HeatCell()).row) -
                             std::floor(count / 2) - 0.5;
        showRows(Range{first, first + count});
    }
}

void HeatMapView::zoomToSelectedCell()
{
    constexpr double stepRadius = 20.5;
    const auto last = static_cast<double>(m_controller.traceState.getHeatMap()->getStepCount()) - 0.5;
    const auto step = static_cast<double>(m_controller.traceState.getSelectedCell()->step);
    m_controller.chartState.editView(&ChartViewState::resetZoom);
    if (last > 3 * stepRadius) {
        showSteps({std::max(-0.5, step - stepRadius), std::min(last, step + stepRadius)});
    }
    showLabeledRows();
}

void HeatMapView::hoverCell(std::optional<HeatCell> cell)
{
    QString text;
    if (cell) {
        const HeatMap& map = *m_controller.traceState.getHeatMap();
        const std::string& chart = m_controller.chartState.getView().zoomChart;
        m_controller.chartState.setCrosshair(getTraceAxis(chart).toPosition(static_cast<double>(cell->step)), chart);
        text = tr("step %1, %2: %3")
                   .arg(QString::number(cell->step), toQString(map.getRowLabel(cell->row)),
                        formatErrorLevel(map.getLevel(*cell, m_controller.traceState.getPhase())));
    } else {
        m_controller.chartState.setCrosshair({});
    }
    setAccessibleDescription(text);
    Q_EMIT descriptionChanged(text);
}

QSize HeatMapView::sizeHint() const
{
    return {400, HeatMapRenderer::computeHeight(8, getSmallFont(*this))};
}

QSize HeatMapView::minimumSizeHint() const
{
    return {200, HeatMapRenderer::computeHeight(3, getSmallFont(*this))};
}

void HeatMapView::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    if (const auto& map = m_controller.traceState.getHeatMap()) {
        getRenderer().paintHeatMap(painter, m_controller.traceState.getSelectedCell());
        const PlotArea& area = getRenderer().getArea();
        if (const auto x = m_controller.chartState.getCrosshair()) {
            paintCrosshair(painter, area, getTraceAxis(m_controller.chartState.getCrosshairChart()).toStep(*x),
                           palette());
        }
        if (m_rows) {
            // A scroll indicator for the visible rows.
            const double pitch = area.rect.height() / static_cast<double>(map->getRowCount());
            painter.fillRect(QRectF(area.rect.right() + 5, area.rect.top(), 4, area.rect.height()),
                             blendTextColor(palette(), 0.1F));
            painter.fillRect(QRectF(area.rect.right() + 5, area.rect.top() + (m_rows->lo + 0.5) * pitch, 4,
                                    std::max(4.0, m_rows->getSpan() * pitch)),
                             blendTextColor(palette(), 0.55F));
        }
    } else {
        painter.fillRect(rect(), blendTextColor(palette(), 0));
        painter.setPen(blendTextColor(palette(), 0.65F));
        painter.drawText(rect(), Qt::AlignCenter, tr("Loading…"));
    }
    paintBorder(painter, *this);
}

bool HeatMapView::event(QEvent* event)
{
    if (event->type() == QEvent::Resize || isAppearanceChange(*event)) {
        invalidateRenderer();
    }
    return QWidget::event(event);
}

} // namespace rundiff
