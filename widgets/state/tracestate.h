// The heat map of the compared runs, with its selected phase and cell.
#pragma once

#include "core/plot/heatmap.h"
#include "widgets/state/diagnosiscontroller.h"

namespace rundiff {

class TraceState : public QObject {
    Q_OBJECT

public:
    explicit TraceState(const DiagnosisController& diagnosisController);

    /// Whether the runs have comparable traces. The heat map is built asynchronously and may still be null.
    bool isTraced() const { return m_comparison != nullptr; }
    const std::shared_ptr<const HeatMap>& getHeatMap() const { return m_map; }

    PhaseFilter getPhase() const { return m_phase; }
    void setPhase(PhaseFilter phase);
    std::optional<HeatCell> getSelectedCell() const { return m_cell; }
    void selectCell(HeatCell cell);

    /// Selects the phase and cell of `point`, and zooms to it once the heat map is built. Returns false, with no
    /// effect, if `point` is not in a trace.
    bool revealPoint(const DivergencePoint& point);

Q_SIGNALS:
    void mapChanged();
    /// The selected phase or cell changed.
    void selectionChanged();
    void revealed();
    void errorOccurred(const QString& message);

private:
    void updateHeatMap();
    void setHeatMap(std::shared_ptr<const HeatMap> heatMap);

    const DiagnosisController& m_diagnosisController;
    /// Of the baseline and the compared run.
    std::pair<std::string, std::string> m_runIds;
    std::shared_ptr<const tracing::TraceComparison> m_comparison;
    std::shared_ptr<const HeatMap> m_map;
    PhaseFilter m_phase;
    std::optional<HeatCell> m_cell;
    std::optional<DivergencePoint> m_pendingPoint;
    TaskRunner m_taskRunner;
};

} // namespace rundiff
