#include "widgets/charts/plot.h"

#include "core/base/error.h"
#include "core/report/textreport.h"
#include "widgets/heatmap/heatmaplabels.h"
#include "widgets/state/diagnosiscontroller.h"

#include <future>

namespace rundiff {
namespace {

std::vector<ChartEntry> selectCharts(const PlottedRuns& plottedRuns, const PlotRequest& request)
{
    const std::vector<ChartEntry> allCharts = listCharts(getRunInfos(plottedRuns.runs), request.pairs);
    const auto findChart = [&](const std::string& metric) {
        const auto chart = std::ranges::find_if(
            allCharts, [&](const ChartEntry& entry) { return std::ranges::count(entry.names, metric) > 0; });
        if (chart == allCharts.end()) {
            throw Error(translate("Plot", "None of the runs has a metric \"%1\".").arg(metric));
        }
        return *chart;
    };
    if (allCharts.empty() && !request.includesHeatMap) {
        throw Error(translate("Plot", "The runs have no data points to plot."));
    }
    for (const auto& [a, b] : request.pairs) {
        findChart(a);
        findChart(b);
    }
    std::vector<ChartEntry> selectedCharts;
    std::ranges::transform(request.metrics, std::back_inserter(selectedCharts), findChart);
    return selectedCharts.empty() && !request.includesHeatMap ? allCharts : selectedCharts;
}

void addHeatMap(ChartExport& chartExport, const DiagnosisResult& result, PhaseFilter phase)
{
    if (!result.diagnosis) {
        throw Error(result.errorMessage);
    }
    if (!result.traceB) {
        throw Error(
            translate(
                "Plot",
                "%1 and %2 have no comparable traces. Create traced runs with `rundiff record` or `rundiff train`.")
                .arg(result.a->getInfo().name, result.b->getInfo().name));
    }
    const Comparison& comparison = result.diagnosis->comparison;
    chartExport.heatMap = std::make_shared<const HeatMap>(result.traceA, result.traceB, *comparison.trace);
    chartExport.heatMapZoom.phase = phase;
    chartExport.caption = formatHeatMapCaption(comparison, *chartExport.heatMap, phase);
}

SeedGroups makePlotGroups(const std::vector<Snapshot>& runs, const PlotRequest& request)
{
    if (request.baselineRunCount == 0) {
        return detectSeedGroups(getRunInfos(runs));
    }
    SeedGroups groups;
    for (std::size_t index = 0; index < runs.size(); ++index) {
        groups[runs[index]->getInfo().id] =
            runs[index < request.baselineRunCount ? 0 : request.baselineRunCount]->getInfo().name;
    }
    return groups;
}

} // namespace

ChartExport loadChartExport(const Workspace& workspace, const PlotRequest& request)
{
    std::vector<Snapshot> runs;
    for (const std::string& name : request.runs) {
        // `rundiff` passes ids, because QCommandLineParser corrupts names that are not valid UTF-8.
        auto entry = workspace.findById(name);
        if (!entry) {
            entry = workspace.findByName(name);
        }
        if (!entry) {
            throw Error(translate("Plot", "There is no run \"%1\" in %2.").arg(name, workspace.getDirectory()));
        }
        if (std::ranges::find(runs, *entry, &RunSnapshot::getEntry) == runs.end()) {
            runs.push_back(std::make_shared<const RunSnapshot>(*entry));
        }
    }
    return loadChartExport(runs, request);
}

ChartExport loadChartExport(const std::vector<Snapshot>& runs, const PlotRequest& request)
{
    if (runs.empty()) {
        throw Error(translate("Plot", "Specify at least one run."));
    }
    if (request.includesHeatMap && runs.size() != 2) {
        throw Error(translate("Plot", "--trace requires exactly two different runs."));
    }
    ColorSlots colorSlots;
    ChartExport chartExport{.plottedRuns = groupIntoLines(runs, makePlotGroups(runs, request), colorSlots),
                            .view = {.options = request.options},
                            .size = request.size};
    const std::vector<ChartEntry> charts = selectCharts(chartExport.plottedRuns, request);

    auto resultFuture = std::async(std::launch::async, [&] {
        const Snapshot comparedRun = chartExport.plottedRuns.getDefaultComparedRun();
        if (!comparedRun || (request.baselineRunCount > 0 && !request.includesHeatMap)) {
            return DiagnosisResult{};
        }
        DiagnosisRequest diagnosisRequest =
            DiagnosisRequest::fromPlottedRuns(chartExport.plottedRuns, comparedRun, request.pairs);
        diagnosisRequest.modulePairs = request.modulePairs;
        return DiagnosisResult::fromRequest(diagnosisRequest);
    });
    for (const ChartEntry& chart : charts) {
        chartExport.charts.emplace_back(
            chart.name, std::make_shared<const Figure>(readFigure(chartExport.plottedRuns, chart, request.options)));
    }
    const DiagnosisResult result = resultFuture.get();
    chartExport.markers = result.getMarkers();
    if (request.includesHeatMap) {
        addHeatMap(chartExport, result, request.phase);
    } else if (result.diagnosis) {
        chartExport.caption = QString::fromStdString(formatVerdict(result.diagnosis->comparison));
    } else if (request.divergenceStep && request.baselineRunCount < runs.size()) {
        chartExport.markers = {.run = runs[request.baselineRunCount]->getInfo().name,
                               .divergence = VerdictMarkers::Location{*request.divergenceStep}};
    }
    return chartExport;
}

} // namespace rundiff
