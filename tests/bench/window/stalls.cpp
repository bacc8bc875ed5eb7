#include "tests/bench/window/cases.h"

#include <QElapsedTimer>
#include <QScrollBar>
#include <QTimer>

#include <iostream>

namespace rundiff::bench {
namespace {

/// Prints the longest interval between ticks of a 2 ms timer while `task` runs the event loop.
void reportStall(const std::function<void()>& task)
{
    QElapsedTimer timer;
    QTimer tickTimer;
    qint64 maxStallMs = 0;
    QObject::connect(&tickTimer, &QTimer::timeout, [&] { maxStallMs = std::max(maxStallMs, timer.restart()); });
    tickTimer.start(2);
    timer.start();
    task();
    std::cout << "stall " << std::max(maxStallMs, timer.elapsed()) << '\n';
}

} // namespace

void timeImport(MainWindow& window, const QString& logs)
{
    AppController& controller = window.getController();
    const PlottedRuns previousRuns = controller.runSelection.getPlottedRuns();
    reportStall([&] {
        controller.importer.queueImport({logs});
        waitUntil(
            [&] { return !controller.importer.isBusy() && controller.runSelection.getPlottedRuns() != previousRuns; });
        waitUntilIdle(window);
    });
}

void timeScrolling(MainWindow& window)
{
    QScrollBar& bar = *window.findChild<ChartGrid*>()->verticalScrollBar();
    reportStall([&] {
        while (bar.value() < bar.maximum()) {
            bar.triggerAction(QAbstractSlider::SliderPageStepAdd);
            waitUntilIdle(window);
        }
    });
}

void timeLiveRuns(MainWindow& window, int count)
{
    AppController& controller = window.getController();
    // The window's own queue would limit the concurrent jobs to the core count.
    JobQueue jobs(controller.workspaceModel.getWorkspace(), {}, {.coreCount = count});
    QObject::connect(&jobs, &JobQueue::progressed, [&](const std::string&, const JobState& state) {
        controller.workspaceModel.setLiveRun(state.run);
    });
    controller.runSelection.editSelection([&](Selection& selection) {
        selection = {.groupsSeeds = false};
        for (const JobSpec& spec : expandSeeds(planTraining("lenet", {{"steps", 1'000'000}}), count)) {
            selection.showRun(spec.id);
            jobs.submit(spec);
        }
    });
    reportStall([&] {
        waitUntil([&] {
            const std::vector<ChartCard*> cards = window.findChild<ChartGrid*>()->getVisibleCards();
            const auto hasEnoughPoints = [](const Line& line) { return line.values.raw.size() >= 400; };
            return !cards.empty() && cards.front()->getFigure() &&
                   std::ranges::count_if(cards.front()->getFigure()->lines, hasEnoughPoints) == count;
        });
    });
}

} // namespace rundiff::bench
