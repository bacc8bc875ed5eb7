#include "tests/bench/window/cases.h"

#include <QElapsedTimer>
#include <QTest>

#include <fstream>
#include <iostream>

namespace rundiff::bench {

void timeTailLatency(MainWindow& window, int rowCount)
{
    AppController& controller = window.getController();
    const std::filesystem::path file =
        controller.workspaceModel.getWorkspace().getDirectory().native() + "-growing.csv";
    std::ofstream log(file);
    const auto addRow = [&](int step) { log << step << ',' << 1.0 / (1 + step % 997) << '\n'; };
    const auto waitForStep = [&](int step) {
        log.flush();
        waitUntil([&] {
            return std::ranges::any_of(window.findChild<ChartGrid*>()->getVisibleCards(), [&](const ChartCard* card) {
                return card->getFigure() && card->getFigure()->getExtent().hi == step;
            });
        });
        window.repaint();
    };
    log << "step,loss\n";
    for (int step = 0; step <= rowCount; ++step) {
        addRow(step);
    }
    log.flush();
    controller.importer.queueImport({QString::fromStdString(file)});
    waitForStep(rowCount);
    qint64 maxLatencyMs = 0;
    for (int addedCount = 1; addedCount <= 11; ++addedCount) {
        // Vary the phase relative to the poll interval.
        QTest::qWait(500 + 23 * addedCount);
        QElapsedTimer timer;
        timer.start();
        addRow(rowCount + addedCount);
        waitForStep(rowCount + addedCount);
        if (addedCount == 1) {
            std::cout << "first " << timer.elapsed() << '\n';
        } else {
            maxLatencyMs = std::max(maxLatencyMs, timer.elapsed());
        }
    }
    std::cout << "later " << maxLatencyMs << '\n';
}

} // namespace rundiff::bench
