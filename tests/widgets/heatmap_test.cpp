#include "tests/support/synthetictraces.h"
#include "tests/widgets/windowdriver.h"
#include "widgets/charts/chartoverlays.h"
#include "widgets/heatmap/cellpane.h"
#include "widgets/heatmap/heatmapcolors.h"
#include "widgets/heatmap/heatmapview.h"
#include "widgets/panes/diagnosispane.h"
#include "widgets/plaintext.h"
#include "widgets/theme.h"

#include <QClipboard>
#include <QComboBox>
#include <QPushButton>
#include <QSplitter>
#include <QTreeView>

using namespace rundiff;
using namespace rundiff::test;

namespace {

/// "a" and "b", which diverge in the forward pass of layer2 at step 124. They log train/loss by step, and val/loss by
/// epochs of ten steps.
std::vector<Run> makeTracedPair(const TraceSpec& plan = {.stepCount = 200})
{
    std::vector<Run> runs;
    for (const auto& trace : {makeTrace(plan), makeTrace(injectFault(plan, 124, 2))}) {
        runs.push_back(
            makeRun(runs.empty() ? "a" : "b",
                    {makeLoggedSeries(*trace, "train/loss", 1),
                     makeLoggedSeries(*trace, "val/loss", 10, [](std::int64_t step) { return step / 10; })}));
        runs.back().trace = trace;
    }
    return runs;
}

constexpr HeatCell faultCell{124, 3};

HeatMapView& getHeatMapView(const WindowDriver& driver)
{
    return *driver.findWidget<HeatMapView>();
}

QPointF getCellCenter(const WindowDriver& driver, HeatCell cell)
{
    return getHeatMapView(driver).getRenderer().getCellRect(cell).center();
}

bool hasErrorLevel(const WindowDriver& driver, HeatCell cell, ErrorLevel level)
{
    const QImage image = getHeatMapView(driver).grab().toImage();
    return image.pixelColor(getCellCenter(driver, cell).toPoint()).rgb() ==
           getErrorLevelColor(level, getHeatMapView(driver).palette()).rgb();
}

/// One string per row of the tree, depth-first.
QStringList readCellStatistics(const WindowDriver& driver, const QModelIndex& parent = {})
{
    const QAbstractItemModel& model = *driver.findWidget<QTreeView>("cellFigures")->model();
    QStringList lines;
    for (int row = 0; row < model.rowCount(parent); ++row) {
        const auto getCellText = [&](int column) { return model.index(row, column, parent).data().toString(); };
        lines << QStringList{getCellText(0), getCellText(1), getCellText(2)}.join(' ').simplified()
              << readCellStatistics(driver, model.index(row, 0, parent));
    }
    return lines;
}

void selectPhase(WindowDriver& driver, const char* name)
{
    QTest::keyClicks(driver.findWidget<QComboBox>("phase"), name);
}

} // namespace

class HeatMapTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void heatMapIsVisibleOnlyForTracedPairs()
    {
        std::vector<Run> runs = makeTracedPair();
        runs.push_back(makeRun("untraced", runs.front().series));
        WindowDriver driver(runs);
        QVERIFY(getHeatMapView(driver).isVisible() && !driver.findWidget<CellPane>()->isVisible());
        QCOMPARE(driver.window->size(), QSize(1280, 720));
        QVERIFY(!driver.findWidget<DiagnosisPane>()->visibleRegion().isEmpty());
        driver.clickWidget(&getHeatMapView(driver), getCellCenter(driver, faultCell));
        WAIT_UNTIL(driver.findWidget<CellPane>()->isVisible());

        driver.clickCell(driver.findRow("untraced"));
        driver.waitUntilIdle();
        QVERIFY(!getHeatMapView(driver).isVisible() && !driver.findWidget<CellPane>()->isVisible());
        QVERIFY(!driver.window->getController().traceState.revealPoint({.step = 1, .phase = Phase::Forward}));
    }

    void cellColorShowsErrorInBothThemes()
    {
        WindowDriver driver(makeTracedPair());
        QVERIFY(driver.findDisplayedComparison());
        const DivergencePoint divergence = driver.findDisplayedComparison()->firstDivergence.value();
        QCOMPARE(divergence.step, 124);
        QVERIFY(divergence.phase == Phase::Forward && divergence.module == "layer2");
        for (const char* theme : {"Dark", "Light"}) {
            driver.clickMenuPath({"View", theme});
            QVERIFY(hasErrorLevel(driver, {60, 2}, errorlevel::bitwiseEqual));
            QVERIFY(hasErrorLevel(driver, {160, 2}, toErrorLevel(0.1 / 1.1)));
            const QImage image = getHeatMapView(driver).grab().toImage();
            const QRgb red = getDivergenceColor(getHeatMapView(driver).palette()).rgb();
            QVERIFY(hasColor(image, getHeatMapView(driver).getRenderer().getCellRect(faultCell).topLeft(), red, 4));
            const QRgb green = theme == std::string("Dark") ? 0x56d397 : 0x1b7350;
            const auto getPointAbove = [&](std::int64_t step) {
                return getHeatMapView(driver).getRenderer().getCellRect({step}).topLeft() - QPointF(0, 4);
            };
            QVERIFY(hasColor(image, getPointAbove(120), green, 1) && !hasColor(image, getPointAbove(128), green, 1));
        }
        selectPhase(driver, "eval");
        QVERIFY(hasErrorLevel(driver, {160, 2}, errorlevel::none));
    }

    void clickShowsStatisticsPerRank()
    {
        WindowDriver driver(makeTracedPair({.stepCount = 130, .rankCount = 2}));
        selectPhase(driver, "update");
        driver.clickWidget(&getHeatMapView(driver), getCellCenter(driver, {127, 1}));
        WAIT_UNTIL_EQUAL(driver.getLabelText("cellTitle"), "Step 127, layer0");
        QCOMPARE(readCellStatistics(driver).mid(0, 9),
                 (QStringList{"update: weight — 0.091", "relative error 0.091", "ratio B / A 1.1", "equal bits no",
                              "norm 1 1.1", "non-finite 0 0", "dtype float32 float32", "rows 1 1", "rank 0 — 0.091"}));
        QVERIFY(readCellStatistics(driver).contains("rank 1 — 0.091") &&
                readCellStatistics(driver).count("norm 1 1.1") == 3);
        QVERIFY(!driver.findWidget<QPushButton>("retrace")->isVisible());
    }

    void divergenceMarkerUsesEachChartsStepAxis()
    {
        WindowDriver driver(makeTracedPair());
        for (const auto& [name, expectedX] : {std::pair{"train/loss", 124.0}, {"val/loss", 11.5}}) {
            ChartCard& card = *driver.getCard(name);
            QCOMPARE(driver.window->getController().chartState.getMarkers().findXPosition(
                         *card.getFigure(), driver.window->getController().chartState.getMarkers().divergence),
                     expectedX);
            const QPointF line(card.getPlotArea().toPixelX(expectedX), card.getPlotArea().rect.center().y());
            QVERIFY(hasColor(card.grab().toImage(), line, getDivergenceColor(card.palette()).rgb(), 3));
        }
    }

    void zoomAndCrosshairAreSharedWithCharts()
    {
        WindowDriver driver(makeTracedPair());
        const SharedChartState& chartState = driver.window->getController().chartState;
        const auto hasStepRange = [&](double lo, double hi) {
            const Range steps = getHeatMapView(driver).getRenderer().getArea().x.getRange();
            return std::abs(steps.lo - lo) < 2 && std::abs(steps.hi - hi) < 2;
        };
        driver.moveMouse(&getHeatMapView(driver), getCellCenter(driver, {150, 2}));
        QCOMPARE(chartState.getCrosshair(), 150.0);
        QCOMPARE(driver.getLabelText("heatReading"), "step 150, layer1: about 0.09");
        driver.dragMouse(&getHeatMapView(driver), getCellCenter(driver, {100, 2}), getCellCenter(driver, {150, 2}));
        QVERIFY(hasStepRange(100, 150) &&
                std::abs(driver.getCard("train/loss")->getPlotArea().x.getRange().lo - 100) < 1);
        QVERIFY(!driver.window->getController().traceState.getSelectedCell());

        driver.pressKeys(Qt::CTRL | Qt::Key_0);
        QVERIFY(hasStepRange(0, 199));
        ChartCard* epochCard = driver.getCard("val/loss");
        const auto getEpochPixel = [&](double epoch) {
            return QPointF(epochCard->getPlotArea().toPixelX(epoch), epochCard->getPlotArea().rect.center().y());
        };
        driver.moveMouse(epochCard, getEpochPixel(4));
        const QImage image = getHeatMapView(driver).grab().toImage();
        QVERIFY(hasColor(image, getCellCenter(driver, {49, 2}),
                         blendTextColor(getHeatMapView(driver).palette(), 0.55F).rgb(), 1));
        driver.dragMouse(epochCard, getEpochPixel(4), getEpochPixel(9));
        QVERIFY(hasStepRange(49, 99));
    }

    void keyboardMovesSelectionAndScrollsToIt()
    {
        WindowDriver driver(makeTracedPair({.moduleCount = 40, .stepCount = 200}));
        const TraceState& trace = driver.window->getController().traceState;
        driver.clickMenuPath({"View", "Go To", "Heat Map"});
        driver.pressKeys(Qt::Key_Down);
        QCOMPARE(trace.getSelectedCell(), faultCell);
        driver.pressKeys(Qt::Key_Right);
        driver.pressKeys(Qt::Key_Up);
        QCOMPARE(trace.getSelectedCell(), (HeatCell{125, 2}));
        WAIT_UNTIL_EQUAL(driver.getLabelText("cellTitle"), "Step 125, layer1");
        QVERIFY(getHeatMapView(driver).hasFocus());

        driver.pressKeys(Qt::Key_Plus);
        driver.pressKeys(Qt::Key_N);
        QVERIFY(getHeatMapView(driver).getRenderer().getCellRect(faultCell).height() >= 10);
        driver.pressKeys(Qt::Key_Home);
        for (int page = 0; page < 40; ++page) {
            driver.pressKeys(Qt::Key_PageDown);
        }
        QCOMPARE(trace.getSelectedCell(), (HeatCell{0, 40}));
        QVERIFY(getHeatMapView(driver).getRenderer().getArea().rect.contains(getCellCenter(driver, {0, 40})));
        driver.scrollWheel(&getHeatMapView(driver), getCellCenter(driver, {0, 40}), 1);
        QVERIFY(!getHeatMapView(driver).getRenderer().getVisibleRows().contains(40));
        driver.pressKeys(Qt::CTRL | Qt::Key_0);
        QCOMPARE(getHeatMapView(driver).getRenderer().getVisibleRows(), (Range{-0.5, 40.5}));
    }

    void pointWithPhaseIsRevealed()
    {
        WindowDriver driver(makeTracedPair({.moduleCount = 40, .stepCount = 200}));
        TraceState& trace = driver.window->getController().traceState;
        QWidget* splitterHandle = driver.findWidget<QSplitter>("chartsAndTrace")->handle(1);
        driver.dragMouse(splitterHandle, splitterHandle->rect().center(),
                         splitterHandle->rect().center() + QPoint(0, 260));
        QVERIFY(getHeatMapView(driver).visibleRegion().isEmpty());
        QVERIFY(!trace.revealPoint({.step = 150, .metric = "train/loss"}));
        QVERIFY(trace.revealPoint({.step = 150, .phase = Phase::Update, .module = "layer33"}));
        WAIT_UNTIL_EQUAL(driver.getLabelText("cellTitle"), "Step 150, layer33");
        QCOMPARE(driver.findWidget<QComboBox>("phase")->currentText(), "update");
        QVERIFY(getHeatMapView(driver).getRenderer().getCellRect({150, 34}).width() > 8 &&
                getHeatMapView(driver).getRenderer().getVisibleRows().contains(34));

        QVERIFY(!getHeatMapView(driver).visibleRegion().isEmpty() &&
                getHeatMapView(driver).getRenderer().getVisibleRows().getSpan() > 4);

        driver.pressKeys(Qt::CTRL | Qt::Key_T);
        QCOMPARE(std::pair(trace.getSelectedCell(), trace.getPhase()),
                 std::pair(std::optional(faultCell), std::optional(Phase::Forward)));
        driver.pressKeys(Qt::CTRL | Qt::Key_C);
        QVERIFY(QApplication::clipboard()->image().width() > 1000);
    }

    void untracedNotesAreShownAsPlainText()
    {
        std::vector<Run> runs = makeTracedPair();
        Trace trace = *runs.back().trace;
        trace.omissions = {"<b>head</b> is compiled."};
        runs.back().trace = std::make_shared<const Trace>(trace);
        const WindowDriver driver(runs);
        QCOMPARE(driver.getLabelText("leftOut"), "Not traced: <b>head</b> is compiled.");
        QVERIFY(driver.findWidget<QLabel>("leftOut")->isVisible());
    }

    void summarizedStepIsRerunWithFullTrace()
    {
        WindowDriver driver;
        for (const auto& [name, learningRate] : {std::pair{"a", 0.01}, {"b", 0.02}}) {
            const JobSpec job = planTraining(
                "mlp", {{"steps", 1100}, {"lr", learningRate}, {"batch_size", 8}, {"eval_every", 2000}}, name);
            runJob(driver.workspace, job, {}, {}, [](const JobState&) {});
        }
        AppController& controller = driver.window->getController();
        controller.runSelection.editSelection([&](Selection& selection) {
            selection.shownIds = {driver.readStoredInfo("a").id, driver.readStoredInfo("b").id};
        });
        const auto isFinal = [&] {
            return controller.jobs.isIdle() && controller.traceState.getHeatMap() &&
                   controller.traceState.getHeatMap()->getStepCount() > 1060;
        };
        WAIT_UNTIL(isFinal());
        controller.traceState.revealPoint({.step = 1050, .phase = Phase::Forward});
        WAIT_UNTIL(driver.findWidget<QPushButton>("retrace")->isVisible());
        VERIFY_CONTAINS(driver.getLabelText("cellNote").toStdString(), "only per-phase summaries");

        driver.clickWidget(driver.findWidget<QPushButton>("retrace"));
        WAIT_UNTIL(isFinal() && controller.traceState.getHeatMap()->isDetailed(1050));
        QCOMPARE(controller.diagnosisController.getResult().a->getInfo().parentId, driver.readStoredInfo("a").id);
        QCOMPARE(controller.diagnosisController.getResult().b->getInfo().parentId, driver.readStoredInfo("b").id);
    }

    void fullTraceButtonIsDisabledForImportedRuns()
    {
        WindowDriver driver(
            makeTracedPair({.stepCount = 200, .isFullTraceStep = [](std::int64_t step) { return step < 150; }}));
        driver.clickWidget(&getHeatMapView(driver), getCellCenter(driver, {180, 2}));
        WAIT_UNTIL_EQUAL(driver.getLabelText("cellTitle"), "Step 180, whole model");
        const auto* button = driver.findWidget<QPushButton>("retrace");
        QVERIFY(button->isVisible() && !button->isEnabled());
        QCOMPARE(button->toolTip(),
                 toRichText(toLocalizedQString(checkRerunnable(driver.readStoredInfo("a")).value())));
    }

    void plotRendersHeatMapWithoutWindow()
    {
        std::vector<Run> runs = makeTracedPair();
        runs.push_back(makeRun("untraced", runs.front().series));
        const WindowDriver driver(runs);
        const auto runPlot = [&](const char* file, std::vector<std::string> arguments) {
            arguments.insert(arguments.begin(), {"plot", "--workspace", driver.workspace.getDirectory(), "--trace",
                                                 "-o", driver.scratch / file});
            return runProcess(getProgramPath("rundiff"), arguments);
        };
        QCOMPARE(runPlot("map.png", {"a", "b", "--size", "800x400"}).exitStatus, 0);
        const QImage image(QString::fromStdString(driver.scratch / "map.png"));
        const QRgb errorColor = getErrorLevelColor(toErrorLevel(0.1 / 1.1), makePalette(Theme::Light)).rgb();
        QVERIFY(image.size() == QSize(800, 400) && image.pixel(700, 300) == errorColor &&
                image.pixel(300, 300) != errorColor);
        QCOMPARE(runPlot("map.svg", {"a", "b", "--phase", "backward", "--metric", "val/loss"}).exitStatus, 0);
        for (const char* expectedText :
             {"layer3", "backward phase", "verified to step 123", "diverges at traced step 124"}) {
            VERIFY_CONTAINS(readFile(driver.scratch / "map.svg"), expectedText);
        }
        VERIFY_CONTAINS(runPlot("no.png", {"a", "untraced"}).standardError, "no comparable traces");
        VERIFY_CONTAINS(runPlot("no.png", {"a"}).standardError, "two different runs");
        VERIFY_CONTAINS(runPlot("no.png", {"a", "b", "--phase", "sideways"}).standardError,
                        "--phase must be one of init, data");
        QVERIFY(!std::filesystem::exists(driver.scratch / "no.png"));
    }
};

QTEST_MAIN(HeatMapTest)
#include "heatmap_test.moc"
