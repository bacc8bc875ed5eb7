#include "core/plan/commandplan.h"
#include "core/run/trace.h"
#include "tests/bench/window/cases.h"

#include <QElapsedTimer>

#include <fstream>
#include <iostream>

#include <malloc.h>
#include <unistd.h>

namespace rundiff::bench {
namespace {

std::size_t readResidentBytes()
{
    std::size_t mappedPages = 0;
    std::size_t residentPages = 0;
    std::ifstream("/proc/self/statm") >> mappedPages >> residentPages;
    return residentPages * ::getpagesize();
}

/// The size of one copy of the run's points and trace.
std::size_t computeRunBytes(const Run& run)
{
    std::size_t bytes = 0;
    for (const Series& series : run.series) {
        bytes += series.getRawPoints().size() * (sizeof(std::int64_t) + 2 * sizeof(double));
    }
    return bytes + (run.trace
                        ? std::span(run.trace->steps).size_bytes() + std::span(run.trace->tensorRecords).size_bytes()
                        : 0);
}

} // namespace

void sampleMemory(MainWindow& window, int seconds, const QString& logs, const QStringList& command)
{
    constexpr qint64 sampleMs = 5000;
    AppController& controller = window.getController();
    int verdictCount = 0;
    QObject connectionContext;
    QObject::connect(&controller.diagnosisController, &DiagnosisController::changed, &connectionContext,
                     [&] { verdictCount += controller.diagnosisController.getResult().diagnosis ? 1 : 0; });
    controller.runSelection.editSelection([](Selection& selection) { selection = {.groupsSeeds = false}; });
    controller.importer.queueImport({logs});
    waitUntil([&] { return controller.runSelection.getPlottedRuns().runs.size() > 1; });
    ArgumentList arguments;
    std::ranges::transform(command, std::back_inserter(arguments), &QString::toStdString);
    controller.launchJobs([&] {
        return std::vector{planRecording(arguments, controller.workspaceModel.getWorkspace().getDirectory(), {})};
    });

    QElapsedTimer timer;
    timer.start();
    for (qint64 sample = 1; sample * sampleMs <= seconds * 1000LL; ++sample) {
        waitUntil([&] { return timer.elapsed() >= sample * sampleMs; });
        const struct mallinfo2 heap = ::mallinfo2();
        const std::vector<Snapshot> runs = controller.runSelection.getPlottedRuns().runs;
        std::size_t dataBytes = 0;
        for (const Snapshot& run : runs) {
            dataBytes += computeRunBytes(run->loadRun());
        }
        std::cout << sample * sampleMs / 1000 << ' ' << readResidentBytes() << ' ' << heap.uordblks + heap.hblkhd << ' '
                  << dataBytes << ' ' << runs.size() << ' ' << std::exchange(verdictCount, 0) << '\n'
                  << std::flush;
        controller.setCurrentRun(runs.at(1 + sample % (runs.size() - 1))->getInfo().id);
    }
}

} // namespace rundiff::bench
