#include "widgets/heatmap/heatmapinput.h"

#include <QKeyEvent>

namespace rundiff {

HeatMapInput::HeatMapInput(HeatMapView& view, AppController& controller)
    : ZoomInput(view), m_view(view), m_controller(controller)
{
}

const PlotArea& HeatMapInput::getArea() const
{
    return m_view.getRenderer().getArea();
}

Range HeatMapInput::getExtent() const
{
    const auto& map = m_controller.traceState.getHeatMap();
    return map ? Range{0, static_cast<double>(map->getStepCount())} : Range();
}

std::optional<double> HeatMapInput::getZoomPivot() const
{
    const auto cell = m_controller.traceState.getSelectedCell();
    return cell ? std::optional<double>(cell->step) : std::nullopt;
}

void HeatMapInput::setZoom(Range x, std::optional<Range> y)
{
    // Do not zoom in beyond one step.
    if (x.getSpan() >= 1 || x.getSpan() > getArea().x.getRange().getSpan()) {
        m_view.showSteps(x);
    }
    if (y) {
        m_view.showRows(Range{-y->hi, -y->lo});
    }
}

void HeatMapInput::resetZoom()
{
    m_controller.chartState.editView(&ChartViewState::resetZoom);
    m_view.showRows({});
}

void HeatMapInput::handleClick(QPointF position)
{
    if (const auto cell = m_view.getRenderer().findCell(position)) {
        m_controller.traceState.selectCell(*cell);
    }
}

bool HeatMapInput::eventFilter(QObject* watched, QEvent* event)
{
    const bool isHandled =
        m_controller.traceState.getHeatMap() &&
        ((event->type() == QEvent::Wheel && handleScroll(*static_cast<QWheelEvent*>(event))) ||
         (event->type() == QEvent::KeyPress && handleNavigationKey(static_cast<QKeyEvent*>(event)->key())));
    return isHandled || ZoomInput::eventFilter(watched, event);
}

bool HeatMapInput::handleScroll(const QWheelEvent& event)
{
    const QPoint angle = event.angleDelta();
    if (!hasYRange() || event.modifiers().testFlag(Qt::ControlModifier) || std::abs(angle.x()) > std::abs(angle.y())) {
        return false;
    }
    scrollRows(-angle.y() * m_view.getRenderer().getVisibleRows().getSpan() / (3 * QWheelEvent::DefaultDeltasPerStep));
    handleHover(event.position());
    return true;
}

void HeatMapInput::scrollRows(double rowOffset)
{
    const Range visibleRows = m_view.getRenderer().getVisibleRows();
    m_view.showRows(Range{visibleRows.lo + rowOffset, visibleRows.hi + rowOffset});
}

bool HeatMapInput::handleNavigationKey(int key)
{
    const auto pageRowCount = static_cast<std::int64_t>(m_view.getRenderer().countLabeledRows());
    const std::int64_t stepCount = m_controller.traceState.getHeatMap()->getStepCount();
    const std::map<int, std::pair<std::int64_t, std::int64_t>> moves{{Qt::Key_Up, {0, -1}},
                                                                     {Qt::Key_Down, {0, 1}},
                                                                     {Qt::Key_PageUp, {0, -pageRowCount}},
                                                                     {Qt::Key_PageDown, {0, pageRowCount}},
                                                                     {Qt::Key_Home, {-stepCount, 0}},
                                                                     {Qt::Key_End, {stepCount, 0}}};
    const auto move = moves.find(key);
    if (move != moves.end()) {
        moveSelection(move->second.first, move->second.second);
    }
    return move != moves.end();
}

/// If no cell is selected, selects the divergence, or else the center of the view.
void HeatMapInput::moveSelection(std::int64_t stepOffset, std::int64_t rowOffset)
{
    const HeatMap& map = *m_controller.traceState.getHeatMap();
    HeatCell cell{std::llround(getArea().x.toValue(0.5))};
    if (const auto selectedCell = m_controller.traceState.getSelectedCell()) {
        cell = {selectedCell->step + stepOffset, selectedCell->row + rowOffset};
    } else if (const auto& fault = map.getTraceComparison().fault) {
        cell = map.findCell(fault->location).value_or(cell);
    }
    cell = {std::clamp<std::int64_t>(cell.step, 0, map.getStepCount() - 1),
            std::clamp(cell.row, HeatCell::wholeModel, map.getRowCount() - 1)};
    if (const auto step = static_cast<double>(cell.step); !getArea().x.getRange().contains(step)) {
        panView(getArea().x.toPosition(step) - 0.5);
    }
    if (const Range visibleRows = m_view.getRenderer().getVisibleRows();
        hasYRange() && cell.row != HeatCell::wholeModel) {
        const auto row = static_cast<double>(cell.row);
        scrollRows(std::min(0.0, row - 0.5 - visibleRows.lo) + std::max(0.0, row + 0.5 - visibleRows.hi));
    }
    m_controller.traceState.selectCell(cell);
    m_view.hoverCell(cell);
}

} // namespace rundiff
