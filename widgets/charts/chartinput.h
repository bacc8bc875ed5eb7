// Translates mouse and key events on a chart into zoom, pan, crosshair and highlight changes.
#pragma once

#include "widgets/charts/chartview.h"
#include "widgets/charts/zoominput.h"

namespace rundiff {

class ChartInput : public ZoomInput {
    Q_OBJECT

public:
    /// While `isScrollable` returns true and the chart lacks the focus, wheel events without Ctrl scroll the grid.
    ChartInput(ChartView& view, SharedChartState& chartState, std::function<bool()> isScrollable);

Q_SIGNALS:
    /// The crosshair is on this chart; `position` is the tooltip's anchor in widget coordinates.
    void crosshairMoved(QPoint position);

protected:
    const PlotArea& getArea() const override { return m_view.getPlotArea(); }
    Range getExtent() const override { return m_view.getFigure() ? m_view.getFigure()->getExtent() : Range(); }
    std::optional<double> getZoomPivot() const override { return m_chartState.getCrosshair(); }
    bool hasYRange() const override { return m_chartState.getView().yRanges.contains(m_view.getName()); }
    bool shouldWheelScroll() const override { return !m_view.hasFocus() && m_isScrollable(); }

    void setZoom(Range x, std::optional<Range> y) override;
    void resetZoom() override { m_chartState.editView(&ChartViewState::resetZoom); }
    void handleHover(QPointF position) override;
    void clearHover() override;
    void moveCursor(int direction) override;

private:
    ChartView& m_view;
    SharedChartState& m_chartState;
    std::function<bool()> m_isScrollable;
};

} // namespace rundiff
