#include "widgets/charts/zoominput.h"

#include <QApplication>
#include <QMouseEvent>
#include <QRubberBand>

namespace rundiff {
namespace {

/// Fractions of the visible width, per wheel notch or key press.
constexpr double zoomStep = 0.8;
constexpr double panStep = 0.1;
constexpr double degreesPerNotch = 120;
/// In pixels.
constexpr int minBoxHeight = 16;

} // namespace

ZoomInput::ZoomInput(QWidget& view) : QObject(&view), m_rubberBand(new QRubberBand(QRubberBand::Rectangle, &view))
{
    m_rubberBand->hide();
    view.setMouseTracking(true);
    view.setFocusPolicy(Qt::StrongFocus);
    view.installEventFilter(this);
}

bool ZoomInput::eventFilter(QObject*, QEvent* event)
{
    const auto hasContent = [&] { return !getExtent().empty(); };
    switch (event->type()) {
    case QEvent::MouseButtonPress:
        return hasContent() && handlePress(*static_cast<QMouseEvent*>(event));
    case QEvent::MouseMove:
        if (hasContent()) {
            handleMove(*static_cast<QMouseEvent*>(event));
        }
        return true;
    case QEvent::MouseButtonRelease:
        return handleRelease();
    case QEvent::MouseButtonDblClick:
        resetZoom();
        return true;
    case QEvent::Wheel:
        return hasContent() && handleWheel(*static_cast<QWheelEvent*>(event));
    case QEvent::KeyPress:
        return hasContent() && handleKey(*static_cast<QKeyEvent*>(event));
    case QEvent::Leave:
    case QEvent::FocusOut:
        clearHover();
        return false;
    default:
        return false;
    }
}

bool ZoomInput::handlePress(const QMouseEvent& event)
{
    // The right button opens the context menu.
    if (event.button() == Qt::RightButton) {
        return false;
    }
    m_anchor = event.pos();
    m_areaAtPress = getArea();
    m_isPanning = event.button() == Qt::MiddleButton || event.modifiers().testFlag(Qt::ShiftModifier);
    return true;
}

void ZoomInput::handleMove(const QMouseEvent& event)
{
    if (!m_anchor) {
        handleHover(event.position());
    } else if (m_isPanning) {
        const QPointF shift = m_areaAtPress.toNormalized(*m_anchor) - m_areaAtPress.toNormalized(event.position());
        zoomToRange(m_areaAtPress.x.makeSubscale(shift.x(), 1 + shift.x()).getRange(),
                    hasYRange() ? std::optional(m_areaAtPress.y.makeSubscale(shift.y(), 1 + shift.y()).getRange())
                                : std::nullopt);
        clearHover();
    } else {
        m_rubberBand->setGeometry(computeSelectionBox(event.pos()));
        m_rubberBand->setVisible(m_rubberBand->width() >= QApplication::startDragDistance());
        clearHover();
    }
}

bool ZoomInput::handleRelease()
{
    if (m_anchor && m_rubberBand->isVisible()) {
        const QRectF box = m_rubberBand->geometry();
        const QPointF low = m_areaAtPress.toNormalized(box.bottomLeft());
        const QPointF high = m_areaAtPress.toNormalized(box.topRight());
        const bool isFullHeight = box.height() >= m_areaAtPress.rect.height();
        zoomToRange(m_areaAtPress.x.makeSubscale(low.x(), high.x()).getRange(),
                    isFullHeight ? std::nullopt
                                 : std::optional(m_areaAtPress.y.makeSubscale(low.y(), high.y()).getRange()));
    } else if (m_anchor && !m_isPanning && !getExtent().empty()) {
        handleClick(*m_anchor);
    }
    m_rubberBand->hide();
    return std::exchange(m_anchor, std::nullopt).has_value();
}

/// A drag lower than `minBoxHeight`, or one that starts outside the plot, selects only an x range.
QRect ZoomInput::computeSelectionBox(QPoint corner) const
{
    const QRect plot = m_areaAtPress.rect.toRect();
    QRect box = QRect::span(*m_anchor, corner);
    if (box.height() < minBoxHeight || !plot.contains(*m_anchor)) {
        box.setTop(plot.top());
        box.setBottom(plot.bottom());
    }
    return box & plot;
}

bool ZoomInput::handleWheel(const QWheelEvent& event)
{
    const QPointF notches = QPointF(event.angleDelta()) / degreesPerNotch;
    if (std::abs(notches.x()) > std::abs(notches.y())) {
        panView(-notches.x() * panStep);
    } else if (event.modifiers().testFlag(Qt::ControlModifier) || !shouldWheelScroll()) {
        scaleView(std::clamp(getArea().toNormalized(event.position()).x(), 0.0, 1.0), std::pow(zoomStep, notches.y()));
    } else {
        return false;
    }
    handleHover(event.position());
    return true;
}

bool ZoomInput::handleKey(const QKeyEvent& event)
{
    if (event.key() == Qt::Key_Left || event.key() == Qt::Key_Right) {
        const int direction = event.key() == Qt::Key_Left ? -1 : 1;
        if (event.modifiers().testFlag(Qt::ShiftModifier)) {
            panView(direction * panStep);
        } else {
            moveCursor(direction);
        }
        return true;
    }
    if (event.key() == Qt::Key_Plus || event.key() == Qt::Key_Equal || event.key() == Qt::Key_Minus) {
        const double position = getZoomPivot() ? getArea().x.toPosition(*getZoomPivot()) : 0.5;
        scaleView(std::clamp(position, 0.0, 1.0), event.key() == Qt::Key_Minus ? 1 / zoomStep : zoomStep);
        return true;
    }
    return false;
}

void ZoomInput::scaleView(double position, double factor)
{
    const Range x = getArea().x.makeSubscale(position * (1 - factor), position + (1 - position) * factor).getRange();
    if (factor > 1 && x.getSpan() >= getExtent().getSpan()) {
        resetZoom();
    } else {
        zoomToRange(x);
    }
}

void ZoomInput::panView(double fraction)
{
    zoomToRange(getArea().x.makeSubscale(fraction, 1 + fraction).getRange());
}

void ZoomInput::zoomToRange(Range x, std::optional<Range> y)
{
    // Below this span, adjacent pixels would map to the same value.
    if (x.getSpan() > 1e-9 * std::max(std::abs(x.lo), 1.0)) {
        setZoom(x, y);
    }
}

} // namespace rundiff
