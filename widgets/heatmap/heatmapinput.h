// Translates mouse and key events on the heat map into zoom, pan and cell selection.
#pragma once

#include "widgets/charts/zoominput.h"
#include "widgets/heatmap/heatmapview.h"
#include "widgets/state/appcontroller.h"

namespace rundiff {

class HeatMapInput : public ZoomInput {
public:
    HeatMapInput(HeatMapView& view, AppController& controller);

protected:
    const PlotArea& getArea() const override;
    Range getExtent() const override;
    std::optional<double> getZoomPivot() const override;
    bool hasYRange() const override { return m_view.getZoom().rows.has_value(); }
    bool shouldWheelScroll() const override { return false; }

    void setZoom(Range x, std::optional<Range> y) override;
    void resetZoom() override;
    void handleHover(QPointF position) override { m_view.hoverCell(m_view.getRenderer().findCell(position)); }
    void clearHover() override { m_view.hoverCell({}); }
    void handleClick(QPointF position) override;
    void moveCursor(int direction) override { moveSelection(direction, 0); }

    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    /// These return true if they consumed the event.
    bool handleScroll(const QWheelEvent& event);
    bool handleNavigationKey(int key);

    void moveSelection(std::int64_t stepOffset, std::int64_t rowOffset);
    void scrollRows(double rowOffset);

    HeatMapView& m_view;
    AppController& m_controller;
};

} // namespace rundiff
