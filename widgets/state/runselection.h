// Which runs are plotted, which is the baseline, and which is compared with it.
#pragma once

#include "widgets/state/plottedruns.h"
#include "widgets/state/workspacemodel.h"

namespace rundiff {

/// Ids that are not in the workspace are kept, because the run may be stored or restored later.
struct Selection {
    std::vector<std::string> shownIds;
    std::string baselineId;
    std::string comparedId;
    bool groupsSeeds = true;
    MetricPairs pairs;
    ColorSlots colorSlots;

    void showRun(const std::string& id);
    /// If `isShown`, the first of `ids` becomes the compared run.
    void setShown(const std::vector<std::string>& ids, bool isShown);
    /// Whether `runCount` more runs fit within the limit for a readable chart.
    bool canShowMore(std::size_t runCount) const;
    /// Shows `newRuns`, or a sample of them if they exceed the limit for a readable chart.
    void showNewRuns(const std::vector<const RunInfo*>& newRuns, const SeedGroups& groups);
};

class RunSelection : public QObject {
    Q_OBJECT

public:
    explicit RunSelection(const WorkspaceModel& workspaceModel);

    const Selection& getSelection() const { return m_selection; }
    void editSelection(const std::function<void(Selection&)>& change);

    const PlottedRuns& getPlottedRuns() const { return m_plottedRuns; }
    const std::vector<ChartEntry>& getCharts() const { return m_charts; }
    /// The manual pairs that map a metric of the baseline (the key) to a metric that the baseline lacks.
    const MetricPairs& getMetricPairs() const { return m_chartListKey.second; }
    /// `baselineId` if that run is shown, else the first shown run. Null if no run is shown.
    Snapshot getBaseline() const;
    /// `comparedId` if that run is shown, else PlottedRuns::getDefaultComparedRun().
    Snapshot getComparedRun() const;

Q_SIGNALS:
    /// The selection or the data of a shown run changed.
    void changed();

private:
    bool rebuildPlottedRuns();

    const WorkspaceModel& m_workspaceModel;
    Selection m_selection;
    PlottedRuns m_plottedRuns;
    std::vector<ChartEntry> m_charts;
    /// The metric names and pairs from which `m_charts` was computed.
    std::pair<std::vector<std::string>, MetricPairs> m_chartListKey;
};

} // namespace rundiff
