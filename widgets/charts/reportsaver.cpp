#include "widgets/charts/reportsaver.h"

#include "core/report/bugreport.h"
#include "widgets/charts/plot.h"

#include <QBuffer>

namespace rundiff {

ReportSaver::ReportSaver(AppController& controller, QObject* parent) : QObject(parent), m_controller(controller)
{
    connect(&m_taskRunner, &TaskRunner::failed, &controller, &AppController::errorOccurred);
}

ReportSaver::~ReportSaver()
{
    m_taskRunner.finishTasks();
}

void ReportSaver::saveReportFile(const DiagnosisResult& result, const QString& file)
{
    ReportSection part{.diagnosis = *result.diagnosis,
                       .options = {.pairs = m_controller.runSelection.getMetricPairs()}};
    std::erase_if(part.options.pairs, [&](const auto& pair) {
        return std::ranges::count(result.b->getInfo().metrics, pair.second, &MetricSummary::name) == 0;
    });
    // Use the snapshots: the stored copy of a tailed log may be older than the verdict.
    std::vector<Snapshot> comparedRuns;
    for (const auto& [runs, infos] : {std::pair(&result.runsA, &part.a), std::pair(&result.runsB, &part.b)}) {
        for (const Snapshot& run : *runs) {
            infos->push_back(run->getInfo());
            comparedRuns.push_back(run);
        }
    }
    const PlotRequest request{.metrics = selectChartMetrics(part.diagnosis),
                              .pairs = part.options.pairs,
                              .options = m_controller.chartState.getView().options,
                              .baselineRunCount = result.runsA.size(),
                              .divergenceStep = findMarkerStep(part.diagnosis.comparison),
                              .includesHeatMap = shouldShowHeatMap(part)};
    m_taskRunner.appendTask([this, comparedRuns, part, request, file] {
        // Widgets can only be painted on the GUI thread.
        return [this, chartExport = loadChartExport(comparedRuns, request), renderedPart = part, file]() mutable {
            m_controller.tryAction([&] {
                QBuffer png;
                renderImage(chartExport).save(&png, "PNG");
                renderedPart.chartsPng = png.data().toStdString();
                saveReport({&renderedPart, 1}, file.toStdString());
                Q_EMIT m_controller.statusPosted(tr("Saved %1.").arg(file));
            });
        };
    });
}

} // namespace rundiff
