#include "tests/bench/window/cases.h"

#include "widgets/heatmap/heatmapview.h"

#include <QApplication>
#include <QChartView>
#include <QDockWidget>
#include <QElapsedTimer>
#include <QLineSeries>
#include <QTest>
#include <QValueAxis>

#include <iostream>

namespace rundiff::bench {
namespace {

constexpr int frameCount = 120;

/// Times a frame, and throws if it did not include a paint event.
class PaintMonitor : public QObject {
public:
    explicit PaintMonitor(QWidget& view) { view.installEventFilter(this); }

    double timeFrame(const std::function<void()>& change)
    {
        QElapsedTimer timer;
        timer.start();
        m_hasPainted = false;
        change();
        // QGraphicsScene requests its repaint one event loop iteration after a change.
        for (int iteration = 0; iteration < 3; ++iteration) {
            QApplication::processEvents();
        }
        if (!m_hasPainted) {
            throw std::logic_error("A frame painted nothing");
        }
        return static_cast<double>(timer.nsecsElapsed()) / 1e6;
    }

protected:
    bool eventFilter(QObject*, QEvent* event) override
    {
        m_hasPainted |= event->type() == QEvent::Paint;
        return false;
    }

private:
    bool m_hasPainted = false;
};

void printPercentile(const std::string& name, std::vector<double> times)
{
    std::ranges::sort(times);
    std::cout << name << ' ' << times[times.size() * 95 / 100] << '\n';
}

QList<QPointF> decimateMinMax(const Curve& curve, Range x, int pixelCount)
{
    QList<QPointF> points;
    auto first = std::ranges::lower_bound(curve.getX(), x.lo);
    for (int pixel = 1; pixel <= pixelCount; ++pixel) {
        const auto end = std::lower_bound(first, curve.getX().end(), x.lo + x.getSpan() * pixel / pixelCount);
        if (first != end) {
            const auto [low, high] =
                std::ranges::minmax(std::span(curve.getY()).subspan(first - curve.getX().begin(), end - first));
            points << QPointF(*first, low) << QPointF(end[-1], high);
        }
        first = end;
    }
    return points;
}

/// One default QLineSeries per run, in a view of the same size as the chart. Decimation is not timed.
class PeerChart {
public:
    explicit PeerChart(const ChartCard& card)
        : m_figure(card.getFigure()), m_crosshair(new QGraphicsLineItem(m_view.chart()))
    {
        for (std::size_t i = 0; i < m_figure->lines.size(); ++i) {
            m_view.chart()->addSeries(m_series.emplace_back(new QLineSeries));
        }
        m_view.chart()->createDefaultAxes();
        m_view.chart()->legend()->hide();
        m_crosshair->setZValue(100);
        m_view.resize(card.size());
        m_view.show();
        QApplication::processEvents();
    }

    double timeRangeChange(const PlotArea& area)
    {
        std::vector<QList<QPointF>> points;
        for (const Line& line : m_figure->lines) {
            points.push_back(
                decimateMinMax(line.values.raw, area.x.getRange(), qRound(m_view.chart()->plotArea().width())));
        }
        return m_monitor.timeFrame([&] {
            m_view.chart()->axes(Qt::Horizontal).front()->setRange(area.x.getRange().lo, area.x.getRange().hi);
            m_view.chart()->axes(Qt::Vertical).front()->setRange(area.y.getRange().lo, area.y.getRange().hi);
            for (std::size_t i = 0; i < points.size(); ++i) {
                m_series[i]->replace(points[i]);
            }
        });
    }

    /// Moves only a line, with no tooltip and no highlight.
    double timeHover(int x)
    {
        return m_monitor.timeFrame([&] { m_crosshair->setLine(x, 0, x, m_view.height()); });
    }

private:
    std::shared_ptr<const Figure> m_figure;
    QChartView m_view;
    PaintMonitor m_monitor{*m_view.viewport()};
    QGraphicsLineItem* m_crosshair;
    std::vector<QLineSeries*> m_series;
};

void showAllRuns(MainWindow& window, double smoothing)
{
    // Hide the panes, so that the charts fill the window.
    for (QDockWidget* pane : window.findChildren<QDockWidget*>()) {
        pane->hide();
    }
    window.getController().runSelection.editSelection([&](Selection& selection) {
        for (const RunInfo* run : getRunInfos(window.getController().workspaceModel.getRunIndex().runs)) {
            selection.showRun(run->id);
        }
    });
    window.getController().chartState.editView([&](ChartViewState& view) { view.options.smoothing = smoothing; });
    waitUntilIdle(window);
    waitUntilIdle(window);
}

QPoint getSweepPosition(QRect plot, int frame)
{
    return {plot.left() + plot.width() * (frame + 1) / (frameCount + 2),
            plot.top() + plot.height() * (frame * 7 % 40 + 1) / 42};
}

/// The plot area after each frame of each gesture.
using PlotAreasByGesture = std::map<std::string, std::vector<PlotArea>>;

PlotAreasByGesture timeGestures(MainWindow& window, PaintMonitor& monitor, QRect plot,
                                const std::function<PlotArea()>& getArea)
{
    QWindow* screen = window.windowHandle();
    PlotAreasByGesture areasByGesture;
    const auto timeGesture = [&](const std::string& name, const std::function<void(int)>& input) {
        std::vector<double> times;
        for (int frame = 0; frame < frameCount; ++frame) {
            times.push_back(monitor.timeFrame([&] { input(frame); }));
            areasByGesture[name].push_back(getArea());
        }
        printPercentile(name, times);
    };

    timeGesture("hover", [&](int frame) { QTest::mouseMove(screen, getSweepPosition(plot, frame)); });
    // Zoom in from all points to one point per ten pixels, and back out.
    const double notches = std::log(getArea().x.getRange().getSpan() / (plot.width() / 10.0)) / std::log(1.25);
    timeGesture("zoom", [&](int frame) {
        const int angle = static_cast<int>(120 * notches / (frameCount / 2.0));
        QTest::wheelEvent(screen, plot.center(), {0, frame <= frameCount / 2 ? angle : -angle}, {},
                          Qt::ControlModifier);
    });
    QTest::wheelEvent(screen, plot.center(), {0, 240}, {}, Qt::ControlModifier);
    QTest::mousePress(screen, Qt::MiddleButton, {}, plot.center());
    timeGesture("pan", [&](int frame) {
        QTest::mouseMove(screen, plot.center() +
                                     QPoint(qRound(plot.width() / 4.0 * std::sin((frame + 1) / 3.0)) + frame % 2, 0));
    });
    QTest::mouseRelease(screen, Qt::MiddleButton, {}, plot.center());

    return areasByGesture;
}

} // namespace

void timeFrames(MainWindow& window, double smoothing, bool includesQLineSeries)
{
    showAllRuns(window, smoothing);
    const ChartCard& card = *window.findChild<ChartGrid*>()->getVisibleCards().front();
    PaintMonitor monitor(*card.findChild<QChartView*>()->viewport());
    const QRect plot = card.getPlotArea().rect.toRect().translated(card.mapTo(&window, QPoint()));
    const PlotAreasByGesture areasByGesture = timeGestures(window, monitor, plot, [&] { return card.getPlotArea(); });
    if (includesQLineSeries) {
        PeerChart peerChart(card);
        for (const auto& [name, areas] : areasByGesture) {
            peerChart.timeRangeChange(areas.front());
            std::vector<double> times;
            for (int frame = 1; frame < frameCount; frame += 3) {
                times.push_back(name == "hover" ? peerChart.timeHover(getSweepPosition(plot, frame).x())
                                                : peerChart.timeRangeChange(areas[frame]));
            }
            printPercentile("peer_" + name, times);
        }
    }
}

void timeHeatMap(MainWindow& window)
{
    const TraceState& trace = window.getController().traceState;
    waitUntil([&] { return trace.getHeatMap() != nullptr; });
    showAllRuns(window, 0);
    QElapsedTimer timer;
    timer.start();
    const DiagnosisResult& result = window.getController().diagnosisController.getResult();
    const HeatMap rebuiltMap(result.traceA, result.traceB, trace.getHeatMap()->getTraceComparison());
    printPercentile("build", {static_cast<double>(timer.nsecsElapsed()) / 1e6});

    auto& view = *window.findChild<HeatMapView*>();
    PaintMonitor monitor(view);
    const auto getArea = [&] { return view.getRenderer().getArea(); };
    timeGestures(window, monitor, getArea().rect.toRect().translated(view.mapTo(&window, QPoint())), getArea);
}

} // namespace rundiff::bench
