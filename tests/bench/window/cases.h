// The benchmarks of bench_window.py. Each takes a window that shows its first chart, and prints NAME VALUE lines.
#pragma once

#include "widgets/charts/chartgrid.h"
#include "widgets/mainwindow.h"

namespace rundiff::bench {

/// Runs the event loop until `condition` is true.
void waitUntil(const std::function<bool()>& condition);
/// Waits until all visible charts are drawn and the verdict is computed.
void waitUntilIdle(MainWindow& window);

/// The 95th percentile, in milliseconds, from an input event to the end of the repaint: pan, zoom and hover, with all
/// runs shown. With `includesQLineSeries`, also for QLineSeries showing the same ranges.
void timeFrames(MainWindow& window, double smoothing, bool includesQLineSeries);

/// The same for the heat map with its linked chart, and the time to build the heat map.
void timeHeatMap(MainWindow& window);

/// These print the longest time, in milliseconds, for which the event loop was blocked.
void timeImport(MainWindow& window, const QString& logs);
void timeScrolling(MainWindow& window);
void timeLiveRuns(MainWindow& window, int count);

/// Milliseconds from appending a row to a log of `rowCount` rows until it is drawn: for the first append, and the
/// maximum of the following ones.
void timeTailLatency(MainWindow& window, int rowCount);

/// Tails `logs` and records `command`, cycling through the compared runs. Prints memory samples for soak.py.
void sampleMemory(MainWindow& window, int seconds, const QString& logs, const QStringList& command);

} // namespace rundiff::bench
