// One chart. This is the only class that uses Qt Charts.
#pragma once

#include "widgets/charts/curvepainter.h"
#include "widgets/state/sharedchartstate.h"

#include <QWidget>

class QCategoryAxis;
class QChartView;

namespace rundiff {

/// Qt Charts lays out and draws the axes and the grid; the curves are a custom graphics item.
/// It handles no input: ChartInput filters this widget's mouse and key events.
class ChartView : public QWidget {
    Q_OBJECT

public:
    /// `name` is the chart's key in `chartState`.
    ChartView(const SharedChartState& chartState, std::string name, QWidget* parent = nullptr);

    const std::string& getName() const { return m_name; }
    /// Null until setFigure() is called.
    const std::shared_ptr<const Figure>& getFigure() const { return m_figure; }
    void setFigure(std::shared_ptr<const Figure> figure);

    const PlotArea& getPlotArea() const { return m_mainArea; }
    const std::optional<PlotArea>& getStripArea() const { return m_stripArea; }

    /// Paints to any paint device; vector devices get paths instead of pixels.
    void renderChart(QPainter& painter, const QRectF& target);

Q_SIGNALS:
    void figureChanged();

protected:
    /// Reserves `width` pixels for buttons to the right of the title.
    void reserveTitleWidth(int width) { m_reservedWidth = width; }

    void resizeEvent(QResizeEvent* event) override;
    bool event(QEvent* event) override;

private:
    class Item;

    void updateStyle();
    void updateViewport();
    void paintItem(QPainter& painter);
    void paintTexts(QPainter& painter) const;

    const SharedChartState& m_chartState;
    std::string m_name;
    std::shared_ptr<const Figure> m_figure;
    Viewport m_viewport;
    PlotArea m_mainArea;
    std::optional<PlotArea> m_stripArea;
    CurvePainter m_curvePainter;
    CurvePainter m_differencePainter;
    int m_reservedWidth = 0;
    QChartView* m_view;
    QCategoryAxis* m_xAxis;
    QCategoryAxis* m_yAxis;
};

} // namespace rundiff
