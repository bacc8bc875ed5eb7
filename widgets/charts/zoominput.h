// Zoom and pan gestures shared by the charts and the heat map.
#pragma once

#include "widgets/charts/plotarea.h"

#include <QObject>

class QKeyEvent;
class QMouseEvent;
class QRubberBand;
class QWheelEvent;

namespace rundiff {

class ZoomInput : public QObject {
    Q_OBJECT

public:
    explicit ZoomInput(QWidget& view);

protected:
    virtual const PlotArea& getArea() const = 0;
    /// The x range of all data; empty while nothing is drawn.
    virtual Range getExtent() const = 0;
    /// The x value that keyboard zoom keeps fixed. If empty, the center.
    virtual std::optional<double> getZoomPivot() const = 0;
    virtual bool hasYRange() const = 0;
    /// Whether a wheel event without Ctrl is passed on to a scroll area.
    virtual bool shouldWheelScroll() const = 0;

    virtual void setZoom(Range x, std::optional<Range> y) = 0;
    virtual void resetZoom() = 0;
    virtual void handleHover(QPointF position) = 0;
    virtual void clearHover() = 0;
    virtual void handleClick(QPointF) {}
    /// Handles the left (`direction` -1) or right (+1) arrow key.
    virtual void moveCursor(int direction) = 0;

    bool eventFilter(QObject* watched, QEvent* event) override;
    void panView(double fraction);

private:
    /// These return true if they consumed the event.
    bool handlePress(const QMouseEvent& event);
    bool handleRelease();
    bool handleWheel(const QWheelEvent& event);
    bool handleKey(const QKeyEvent& event);

    void handleMove(const QMouseEvent& event);
    void scaleView(double position, double factor);
    void zoomToRange(Range x, std::optional<Range> y = {});
    QRect computeSelectionBox(QPoint corner) const;

    QRubberBand* m_rubberBand;
    /// The position of the button press, and the plot area at that time.
    std::optional<QPoint> m_anchor;
    PlotArea m_areaAtPress;
    bool m_isPanning = false;
};

} // namespace rundiff
