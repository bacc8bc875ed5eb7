// bench-window WORKSPACE CASE [ARGUMENTS...]: fills a workspace with noisy runs, or measures the window on it.
#include "tests/bench/window/cases.h"
#include "tests/support/synthetictraces.h"
#include "translations/translations.h"

#include <QApplication>
#include <QSettings>
#include <QTimer>

#include <iostream>
#include <random>

namespace rundiff::bench {
namespace {

void fillWithNoisyRuns(const Workspace& workspace, int runCount, int metricCount, int pointCount)
{
    std::mt19937 random(pointCount);
    std::normal_distribution<double> noise(0, 0.15);
    for (int index = 0; index < runCount; ++index) {
        Run run{.info = {.id = Workspace::generateId(),
                         .name = "run" + std::to_string(index),
                         .settings = {{"lr", 0.01 * index}}}};
        for (int metric = 0; metric < metricCount; ++metric) {
            Points noisyPoints;
            for (int step = 0; step < pointCount; ++step) {
                noisyPoints.append(step, 1.7e9 + step,
                                   0.05 * index + 3 / (1 + 10.0 * step / pointCount) + noise(random));
            }
            run.series.push_back(makeSeries("loss/" + std::to_string(1000 + metric), std::move(noisyPoints)));
        }
        workspace.saveRun(run);
    }
}

/// The first 1,000 steps are fully traced, and the runs diverge at step 900.
void fillWithTraces(const Workspace& workspace, int moduleCount, int stepCount)
{
    const test::TraceSpec plan{.moduleCount = moduleCount,
                               .stepCount = stepCount,
                               .phases = {Phase::Forward},
                               .isFullTraceStep = [](std::int64_t step) { return step < 1000; }};
    for (const auto& [name, runPlan] : {std::pair{"a", plan}, {"b", test::injectFault(plan, 900, moduleCount / 2)}}) {
        const auto trace = test::makeTrace(runPlan);
        workspace.saveRun(
            {{.id = Workspace::generateId(), .name = name}, {test::makeLoggedSeries(*trace, "loss", 1)}, trace});
    }
}

bool areChartsLoaded(const MainWindow& window)
{
    const std::vector<ChartCard*> cards = window.findChild<ChartGrid*>()->getVisibleCards();
    return !cards.empty() &&
           std::ranges::all_of(cards, [](const ChartCard* card) { return card->getFigure() && !card->isLoading(); });
}

void runCase(const Workspace& workspace, const QString& name, const QStringList& arguments)
{
    std::filesystem::remove(workspace.getDirectory() / "window.json");
    MainWindow window(workspace);
    window.resize(1400, 800);
    window.show();
    waitUntil([&] { return areChartsLoaded(window); });
    window.repaint();
    if (name == "start") {
        // The caller times the whole process.
        std::_Exit(0);
    }
    // The case "listed" ends here, once the whole workspace is indexed.
    waitUntilIdle(window);
    if (name == "frames") {
        timeFrames(window, arguments.value(0).toDouble(), arguments.contains("peer"));
    } else if (name == "heatmap") {
        timeHeatMap(window);
    } else if (name == "import") {
        timeImport(window, arguments.value(0));
    } else if (name == "follow") {
        timeTailLatency(window, arguments.value(0).toInt());
    } else if (name == "watch") {
        sampleMemory(window, arguments.value(0).toInt(), arguments.value(1), arguments.mid(2));
    } else if (name == "scroll") {
        timeScrolling(window);
    } else if (name == "live") {
        timeLiveRuns(window, arguments.value(0).toInt());
    }
}

} // namespace

void waitUntil(const std::function<bool()>& condition)
{
    QTimer wakeTimer;
    wakeTimer.start(20);
    while (!condition()) {
        QApplication::processEvents(QEventLoop::WaitForMoreEvents);
        QApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    }
}

void waitUntilIdle(MainWindow& window)
{
    waitUntil([&, &controller = window.getController()] {
        const DiagnosisResult& result = controller.diagnosisController.getResult();
        return controller.workspaceModel.getRunIndex().isComplete && areChartsLoaded(window) &&
               (!result.b || result.diagnosis || !result.errorMessage.empty());
    });
    QApplication::processEvents();
}

} // namespace rundiff::bench

int main(int argc, char** argv)
{
    const QApplication application(argc, argv);
    const QStringList arguments = QApplication::arguments();
    if (arguments.size() < 3) {
        std::cerr << "bench_window.py runs this program.\n";
        return 2;
    }
    QSettings::setDefaultFormat(QSettings::IniFormat);
    QSettings::setPath(QSettings::IniFormat, QSettings::UserScope, arguments[1] + "-settings");
    rundiff::installTranslations();
    const rundiff::Workspace workspace(arguments[1].toStdString());
    if (arguments[2] == "fill") {
        rundiff::bench::fillWithNoisyRuns(workspace, arguments.value(3).toInt(), arguments.value(4).toInt(),
                                          arguments.value(5).toInt());
    } else if (arguments[2] == "traces") {
        rundiff::bench::fillWithTraces(workspace, arguments.value(3).toInt(), arguments.value(4).toInt());
    } else {
        rundiff::bench::runCase(workspace, arguments[2], arguments.sliced(3));
    }
    return 0;
}
