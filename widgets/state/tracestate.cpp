#include "widgets/state/tracestate.h"

#include "core/plot/traceaxis.h"

namespace rundiff {

TraceState::TraceState(const DiagnosisController& diagnosisController) : m_diagnosisController(diagnosisController)
{
    connect(&diagnosisController, &DiagnosisController::changed, this, &TraceState::updateHeatMap);
    connect(&m_taskRunner, &TaskRunner::failed, this, &TraceState::errorOccurred);
}

void TraceState::updateHeatMap()
{
    const DiagnosisResult& result = m_diagnosisController.getResult();
    m_comparison = result.traceB ? result.diagnosis->comparison.trace : nullptr;
    const auto runIds = m_comparison ? std::pair(result.a->getInfo().id, result.b->getInfo().id) : decltype(m_runIds)();
    // Keep the previous heat map for the same pair until the new one is ready; otherwise a live run's would flicker.
    if (std::exchange(m_runIds, runIds) != runIds) {
        m_pendingPoint.reset();
        setHeatMap(nullptr);
    }
    if (m_comparison) {
        m_taskRunner.replacePendingTasks(
            [this, runIds, a = result.traceA, b = result.traceB, comparison = m_comparison] {
                return [this, runIds, heatMap = std::make_shared<const HeatMap>(a, b, *comparison)] {
                    if (runIds == m_runIds) {
                        setHeatMap(heatMap);
                    }
                };
            });
    }
}

void TraceState::setHeatMap(std::shared_ptr<const HeatMap> heatMap)
{
    // A live run may have added modules, which shifts the rows.
    const bool keepsCell = heatMap && m_cell && m_cell->step < heatMap->getStepCount() &&
                           m_cell->row < heatMap->getRowCount() &&
                           heatMap->getRowModule(m_cell->row) == m_map->getRowModule(m_cell->row);
    m_cell = keepsCell ? m_cell : std::nullopt;
    m_map = std::move(heatMap);
    Q_EMIT mapChanged();
    if (const auto point = std::exchange(m_pendingPoint, std::nullopt)) {
        revealPoint(*point);
    }
}

void TraceState::setPhase(PhaseFilter phase)
{
    if (std::exchange(m_phase, phase) != phase) {
        Q_EMIT selectionChanged();
    }
}

void TraceState::selectCell(HeatCell cell)
{
    m_cell = cell;
    Q_EMIT selectionChanged();
}

bool TraceState::revealPoint(const DivergencePoint& point)
{
    if (!m_map) {
        m_pendingPoint = isTraced() && isInTrace(point) ? std::optional(point) : std::nullopt;
        return m_pendingPoint.has_value();
    }
    const auto cell = m_map->findCell(point);
    if (cell) {
        m_phase = point.phase;
        selectCell(*cell);
        Q_EMIT revealed();
    }
    return cell.has_value();
}

} // namespace rundiff
