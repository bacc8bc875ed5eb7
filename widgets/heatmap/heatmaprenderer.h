// Lays out and paints the heat map in a rectangle, for the window and for exported files.
#pragma once

#include "core/plot/heatmap.h"
#include "widgets/charts/plotarea.h"

#include <QFont>
#include <QImage>

namespace rundiff {

struct HeatMapZoom {
    /// If empty, the full range.
    std::optional<Range> steps;
    std::optional<Range> rows;
    PhaseFilter phase;

    bool operator==(const HeatMapZoom&) const = default;
};

class HeatMapRenderer {
public:
    /// `pixelRatio` is the device pixel ratio.
    HeatMapRenderer(std::shared_ptr<const HeatMap> map, const HeatMapZoom& zoom, QRect box, const QFont& font,
                    const QPalette& palette, double pixelRatio);

    /// The height in pixels at which `rowCount` rows all have labels.
    static int computeHeight(std::int64_t rowCount, const QFont& font);

    /// The area of the module rows. Its y value is the negated row index, because rows go downward.
    const PlotArea& getArea() const { return m_area; }
    Range getVisibleRows() const { return {-m_area.y.getRange().hi, -m_area.y.getRange().lo}; }
    /// The number of rows that fit with labels.
    double countLabeledRows() const { return std::max(1.0, std::floor(m_area.rect.height() / m_lineHeight)); }

    /// If several cells share the pixel, returns the one with the largest error, which determines its color.
    std::optional<HeatCell> findCell(QPointF position) const;
    QRectF getCellRect(HeatCell cell) const;

    /// `selectedCell` is outlined, and its row is always labeled.
    void paintHeatMap(QPainter& painter, std::optional<HeatCell> selectedCell = {}) const;

private:
    void paintRowLabels(QPainter& painter, std::optional<HeatCell> selectedCell) const;
    void paintAxis(QPainter& painter) const;
    void paintMarkers(QPainter& painter) const;
    void paintFrame(QPainter& painter, HeatCell cell, const QColor& color, double margin) const;

    std::shared_ptr<const HeatMap> m_map;
    PhaseFilter m_phase;
    QRect m_box;
    QFont m_font;
    QPalette m_palette;
    int m_lineHeight;
    /// The strip of whole-model summaries.
    QRectF m_summaryRect;
    PlotArea m_area;
    /// The range of cells covered by each pixel column and row.
    std::vector<CellRange> m_steps;
    std::vector<CellRange> m_rows;
    QImage m_summaryImage;
    QImage m_image;
};

} // namespace rundiff
