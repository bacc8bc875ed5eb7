// `rundiff plot`: loads the charts of some runs without opening a window.
#pragma once

#include "core/compare/matching/modulepairs.h"
#include "widgets/charts/chartexport.h"

namespace rundiff {

struct PlotRequest {
    /// Run ids or names. The first is the baseline; the verdict compares it with the first run of the second line.
    std::vector<std::string> runs;
    /// If empty, all metrics.
    std::vector<std::string> metrics;
    MetricPairs pairs;
    ChartOptions options;
    QSize size;
    /// For reports, which already have a verdict: if nonzero, the first `baselineRunCount` runs form one line and the
    /// rest another, and `divergenceStep` is marked.
    std::size_t baselineRunCount = 0;
    std::optional<std::int64_t> divergenceStep;
    /// Draws the heat map of the two runs, and only the charts listed in `metrics`.
    bool includesHeatMap = false;
    PhaseFilter phase;
    ModulePairs modulePairs;
};

/// Blocks while it loads the runs. Throws Error for an unknown run or metric.
ChartExport loadChartExport(const Workspace& workspace, const PlotRequest& request);
/// Uses `runs` instead of `request.runs`.
ChartExport loadChartExport(const std::vector<Snapshot>& runs, const PlotRequest& request);

} // namespace rundiff
