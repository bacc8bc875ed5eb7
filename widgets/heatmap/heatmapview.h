// The heat map widget, which shares its zoom and crosshair with the charts.
#pragma once

#include "core/plot/traceaxis.h"
#include "widgets/heatmap/heatmaprenderer.h"

#include <QWidget>

namespace rundiff {

class ChartGrid;
class AppController;

/// It handles no input: HeatMapInput filters its mouse and key events.
class HeatMapView : public QWidget {
    Q_OBJECT

public:
    HeatMapView(AppController& controller, const ChartGrid& grid);

    /// Requires a heat map. The reference is valid until the next change.
    const HeatMapRenderer& getRenderer() const;
    HeatMapZoom getZoom() const;

    /// Also zooms the charts.
    void showSteps(Range steps);
    /// `rows` is clamped to the map. If it is empty or covers the map, all rows are shown.
    void showRows(std::optional<Range> rows);
    /// Shows as many rows as fit with labels, centered on the selected row.
    void showLabeledRows();
    /// Also moves the charts' crosshair.
    void hoverCell(std::optional<HeatCell> cell);

    QSize sizeHint() const override;
    QSize minimumSizeHint() const override;

Q_SIGNALS:
    void rowsChanged();
    /// `text` describes the hovered cell; empty if there is none.
    void descriptionChanged(const QString& text);

protected:
    void paintEvent(QPaintEvent* event) override;
    bool event(QEvent* event) override;

private:
    /// The step axis of `chart`, or else of the first visible chart.
    TraceAxis getTraceAxis(const std::string& chart) const;
    void invalidateRenderer();
    void zoomToSelectedCell();

    AppController& m_controller;
    const ChartGrid& m_grid;
    std::optional<Range> m_rows;
    bool m_isZoomed = false;
    /// Built lazily, so that several changes cause one layout.
    mutable std::optional<HeatMapRenderer> m_renderer;
};

} // namespace rundiff
