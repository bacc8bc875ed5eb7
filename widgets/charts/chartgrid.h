// The virtualized, scrolling grid of charts: only visible charts are instantiated.
#pragma once

#include "widgets/charts/chartcard.h"
#include "widgets/charts/crosshairtooltip.h"

#include <QAbstractScrollArea>

namespace rundiff {

class ChartGrid : public QAbstractScrollArea {
    Q_OBJECT

public:
    /// `window` is the parent of the crosshair tooltip, which may extend beyond the grid.
    ChartGrid(AppController& controller, QWidget& window);

    /// In row-major order.
    std::vector<ChartCard*> getVisibleCards() const;

    /// The figure of the visible chart `name`, else of the first visible chart with lines. Null if none has lines.
    const Figure* findFigureOrFirst(std::string_view name) const;

    void zoomToDivergence();
    /// Zooms to the step of `point`, and maximizes the chart of its metric if that is not visible.
    void showPoint(const DivergencePoint& point);

Q_SIGNALS:
    /// The visible charts or their figures changed.
    void figuresChanged();

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void showEvent(QShowEvent* event) override;
    void scrollContentsBy(int dx, int dy) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    struct Section {
        QString title;
        std::vector<ChartEntry> charts;
    };

    struct Cell {
        QRect rect;
        const ChartEntry* chart = nullptr;
    };

    void zoomToLocation(const std::optional<VerdictMarkers::Location>& location);
    void rebuildSections();
    void updateLayout();
    /// Returns the total height in pixels.
    int layOutCells(QSize availableSize);
    void positionCards();
    ChartCard* makeCard(const std::string& name);

    AppController& m_controller;
    /// The pinned charts, maximized chart and filter from which `m_sections` was built.
    std::tuple<std::set<std::string, std::less<>>, std::string, std::string> m_sectionKey;
    std::vector<Section> m_sections;
    std::vector<std::pair<QRect, QString>> m_headings;
    std::vector<Cell> m_cells;
    std::map<std::string, ChartCard*> m_cards;
    CrosshairTooltip* m_tooltip;
    TaskRunner m_fileWriter;
};

} // namespace rundiff
