#include "tests/widgets/windowdriver.h"
#include "widgets/charts/chartoverlays.h"
#include "widgets/charts/columncanvas.h"
#include "widgets/charts/legend.h"

#include <QComboBox>
#include <QDoubleSpinBox>
#include <QMenu>
#include <QSlider>
#include <QToolButton>
#include <QTreeView>

using namespace rundiff;
using namespace rundiff::test;

namespace {

using Names = std::vector<std::string>;

QPointF mapToPixel(const ChartCard* card, double x, double y)
{
    return card->getPlotArea().toPixel({x, y});
}

QImage grabImage(QWidget* widget)
{
    return widget->grab().toImage();
}

Range getXRange(const ChartCard* card)
{
    return card->getPlotArea().x.getRange();
}

bool isNear(Range range, double lo, double hi, double tolerance)
{
    return std::abs(range.lo - lo) <= tolerance && std::abs(range.hi - hi) <= tolerance;
}

Run makeRunWithMetrics(int count)
{
    std::vector<Series> series{makeCurve("val/accuracy", 50, computeLoss), makeCurve("train/loss", 50, computeLoss)};
    for (int i = 0; i < count; ++i) {
        series.push_back(makeCurve("norms/layer" + std::to_string(1000 + i), 50, computeLoss));
    }
    return makeRun("wide", series);
}

} // namespace

class ChartsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void canvasStrokeHasPenWidth()
    {
        ColumnCanvas canvas({40, 30});
        canvas.strokeLine(std::array{QPointF(-50, 10), QPointF(20, 10), QPointF(25, std::nan("")), QPointF(30, 20.5),
                                     QPointF(1e9, 20.5)},
                          Qt::red, 2);
        QImage image(40, 30, QImage::Format_ARGB32_Premultiplied);
        canvas.copyColumns(0, 40, {reinterpret_cast<QRgb*>(image.bits()), 1200}, 40);
        const auto getAlphas = [&](int x, int y) {
            return std::vector{qAlpha(image.pixel(x, y)), qAlpha(image.pixel(x, y + 1)), qAlpha(image.pixel(x, y + 2)),
                               qAlpha(image.pixel(x, y + 3))};
        };
        QCOMPARE(getAlphas(0, 8), (std::vector{0, 255, 255, 0}));
        QCOMPARE(getAlphas(25, 8), (std::vector{0, 0, 0, 0}));
        QCOMPARE(getAlphas(39, 19), (std::vector{127, 255, 127, 0}));
    }

    void wheelZoomsAllChartsAroundPointer()
    {
        WindowDriver driver(makeDivergingPair());
        ChartCard* loss = driver.getCard("train/loss");
        const QPointF pointer = mapToPixel(loss, 300, 1).toPoint();
        const double span = getXRange(loss).getSpan();
        driver.scrollWheel(loss, pointer, 3);
        QVERIFY(getXRange(loss).getSpan() < 0.6 * span);
        QVERIFY(std::abs(mapToPixel(loss, 300, 1).x() - pointer.x()) < 2);
        QCOMPARE(getXRange(driver.getCard("val/accuracy")), getXRange(loss));
        driver.scrollWheel(loss, pointer, -5);
        QCOMPARE(getXRange(loss).getSpan(), span);
    }

    void boxZoomSharesXRangeButNotYRange()
    {
        WindowDriver driver(makeDivergingPair());
        ChartCard* loss = driver.getCard("train/loss");
        driver.dragMouse(loss, mapToPixel(loss, 200, 1.5), mapToPixel(loss, 400, 0.5));
        QVERIFY(isNear(getXRange(loss), 200, 400, 5));
        QVERIFY(isNear(loss->getPlotArea().y.getRange(), 0.5, 1.5, 0.05));
        QVERIFY(isNear(driver.getCard("val/accuracy")->getPlotArea().y.getRange(), 0.2, 0.4, 0.02));

        QTest::mouseDClick(driver.window->windowHandle(), Qt::LeftButton, {},
                           loss->mapTo(driver.window.get(), loss->rect().center()));
        QVERIFY(isNear(getXRange(loss), 0, 999, 11));
        QVERIFY(loss->getPlotArea().y.getRange().contains(2));
    }

    void shiftDragAndMiddleDragPan()
    {
        WindowDriver driver(makeDivergingPair());
        ChartCard* loss = driver.getCard("train/loss");
        driver.dragMouse(loss, mapToPixel(loss, 200, 1), mapToPixel(loss, 400, 1));
        driver.dragMouse(loss, mapToPixel(loss, 350, 0.8), mapToPixel(loss, 250, 0.8), Qt::LeftButton,
                         Qt::ShiftModifier);
        QVERIFY(isNear(getXRange(loss), 300, 500, 6));
        driver.dragMouse(loss, mapToPixel(loss, 350, 0.7), mapToPixel(loss, 400, 0.7), Qt::MiddleButton);
        QVERIFY(isNear(getXRange(loss), 250, 450, 6));
        driver.pressKeys(Qt::CTRL | Qt::Key_0);
        QVERIFY(isNear(getXRange(loss), 0, 999, 11));
    }

    void keyboardZoomsPansAndMovesCrosshair()
    {
        WindowDriver driver(makeDivergingPair());
        driver.pressKeys(Qt::CTRL | Qt::Key_D);
        const Range zoomedRange = getXRange(driver.getCard("train/loss"));
        QVERIFY(isNear(zoomedRange, 560, 640, 1));
        driver.pressKeys(Qt::ALT | Qt::Key_0);
        driver.pressKeys(Qt::Key_Right);
        driver.pressKeys(Qt::Key_Left);
        QVERIFY(driver.findWidget<CrosshairTooltip>()->accessibleDescription().startsWith("step 599"));
        driver.pressKeys(Qt::SHIFT | Qt::Key_Right);
        QVERIFY(isNear(getXRange(driver.getCard("train/loss")), 568, 648, 1));
        driver.pressKeys(Qt::Key_Plus);
        QVERIFY(getXRange(driver.getCard("train/loss")).getSpan() < 0.9 * zoomedRange.getSpan());
        driver.pressKeys(Qt::Key_Tab);
        QVERIFY(driver.getCard("val/accuracy")->hasFocus());
    }

    void crosshairIsSharedAndListsDifferences()
    {
        const auto makeConstantRun = [](const char* name, double value) {
            return makeRun(name, {makeCurve("loss", 11, [=](int) { return value; }),
                                  makeCurve("acc", 11, [](int step) { return step; })});
        };
        WindowDriver driver({makeConstantRun("a", 1), makeConstantRun("b", 1.25)});
        ChartCard* otherCard = driver.getCard("acc");
        const QPoint otherPixel = mapToPixel(otherCard, 7, 2).toPoint();
        const QImage imageBefore = grabImage(otherCard);
        driver.moveMouse(driver.getCard("loss"), mapToPixel(driver.getCard("loss"), 7.2, 1.1));
        QVERIFY(driver.findWidget<CrosshairTooltip>()->isVisible());
        QCOMPARE(driver.findWidget<CrosshairTooltip>()->accessibleDescription(),
                 "step 7\tvalue\tB − A\na\t1\t\nb\t1.25\t+0.25");
        QVERIFY(grabImage(otherCard).copy(otherPixel.x() - 1, otherPixel.y(), 3, 1) !=
                imageBefore.copy(otherPixel.x() - 1, otherPixel.y(), 3, 1));
        driver.moveMouse(driver.findWidget<QLabel>("verdict"), {});
        QVERIFY(!driver.findWidget<CrosshairTooltip>()->isVisible());
    }

    void hoveringRunFadesOtherRuns()
    {
        WindowDriver driver(makeDivergingPair());
        ChartCard* loss = driver.getCard("train/loss");
        const auto isOpaque = [&](QRgb color, double offset) {
            return hasColor(grabImage(loss), mapToPixel(loss, 950, computeLoss(950) + offset), color);
        };
        QVERIFY(isOpaque(blue, 0) && isOpaque(vermilion, 0.5));
        driver.moveMouse(driver.findWidget<Legend>(), {10, 8});
        QVERIFY(isOpaque(blue, 0) && !isOpaque(vermilion, 0.5));
        auto* table = driver.findWidget<QTreeView>("runs");
        driver.moveMouse(table->viewport(), table->visualRect(driver.findRow("b")).center());
        QVERIFY(!isOpaque(blue, 0) && isOpaque(vermilion, 0.5));
        driver.moveMouse(loss, mapToPixel(loss, 650, computeLoss(650)));
        QCOMPARE(driver.window->getController().chartState.getHighlight(), driver.readStoredInfo("a").id);
    }

    void xAxisSupportsEpochsSamplesAndTime()
    {
        std::vector<Run> runs = makeDivergingPair();
        runs[0].series.insert(runs[0].series.begin(), makeCurve("epoch", 1000, [](int step) { return step / 250; }));
        WindowDriver driver(runs);
        driver.findWidget<QComboBox>("axis")->setFocus();
        for (const auto& [lastX, expectedNote] : {std::pair{3.996, "epoch counter: b"}, {9990, ""}, {999, ""}}) {
            driver.pressKeys(Qt::Key_Down);
            driver.waitUntilIdle();
            const Figure& figure = *driver.getCard("train/loss")->getFigure();
            QCOMPARE(figure.getExtent().hi, lastX);
            QCOMPARE(*figure.findStepPosition(600, "b"), lastX * 600 / 999);
            VERIFY_CONTAINS(figure.errorMessage, expectedNote);
        }
    }

    void logScaleDrawsNegativeValues()
    {
        WindowDriver driver(
            {makeRun("a", {makeCurve("loss", 301, [](int step) { return -std::pow(10, step / 100.0); })})});
        driver.pressKeys(Qt::CTRL | Qt::Key_L);
        ChartCard* loss = driver.getCard("loss");
        // On a log scale the curve is a straight line through the center.
        QVERIFY(hasColor(grabImage(loss), loss->getPlotArea().rect.center(), blue));
        driver.pressKeys(Qt::CTRL | Qt::SHIFT | Qt::Key_L);
        QVERIFY(loss->getPlotArea().x.toPosition(30) > 0.5);
    }

    void smoothingFadesRawCurveAndKeepsVerdict()
    {
        WindowDriver driver(makeDivergingPair());
        const QString verdict = driver.getLabelText("verdict");
        driver.clickWidget(driver.findWidget<QDoubleSpinBox>("smoothing"), {10, 10});
        driver.typeText("0.99\r");
        driver.waitUntilIdle();
        ChartCard* loss = driver.getCard("train/loss");
        const QPointF raw = mapToPixel(loss, 300, computeLoss(300));
        QVERIFY(!hasColor(grabImage(loss), raw, vermilion));
        QVERIFY(grabImage(loss).pixelColor(raw.toPoint()).saturation() > 10);
        QVERIFY(hasColor(grabImage(loss),
                         mapToPixel(loss, 300, loss->getFigure()->lines[1].values.smoothedCurve->getY()[300]),
                         vermilion));
        QCOMPARE(driver.getLabelText("verdict"), verdict);
        driver.findWidget<QSlider>()->setFocus();
        driver.pressKeys(Qt::Key_Home);
        driver.waitUntilIdle();
        QVERIFY(hasColor(grabImage(loss), mapToPixel(loss, 300, computeLoss(300)), vermilion));
    }

    void spikeIsVisibleUnlessOutliersAreIgnored()
    {
        constexpr int spikeStep = 123'457;
        WindowDriver driver({makeRun(
            "a", {makeCurve("loss", 300'000, [](int step) { return step == spikeStep ? 50 : std::sin(step); })})});
        ChartCard* loss = driver.getCard("loss");
        for (int iteration = 0; iteration < 11; ++iteration) {
            driver.moveMouse(driver.findWidget<QLabel>("verdict"), {});
            QVERIFY(loss->getPlotArea().y.getRange().contains(50));
            QVERIFY(hasColor(grabImage(loss), mapToPixel(loss, spikeStep, 49), blue, 3));
            driver.scrollWheel(loss, mapToPixel(loss, spikeStep, 25), 4);
        }
        QVERIFY(getXRange(loss).getSpan() < 30);
        driver.pressKeys(Qt::CTRL | Qt::Key_0);
        driver.pressKeys(Qt::CTRL | Qt::Key_I);
        QVERIFY(loss->getPlotArea().y.getRange().hi < 2);
    }

    void nonFiniteValuesAndRestartsGetMarkers()
    {
        Points log = makeCurve("", 100, [](int) { return 1; }).points;
        log.values[10] = std::nan("");
        log.values[20] = HUGE_VAL;
        log.values[30] = -HUGE_VAL;
        log.append({{60, 61, 100}, {0, 0, 0}, {1, 1, 1}});
        WindowDriver driver({makeRun("a", {makeSeries("loss", log)})});
        const PlotArea& area = driver.getCard("loss")->getPlotArea();
        const QImage image = grabImage(driver.getCard("loss"));
        for (const int step : {10, 20, 30, 45, 60}) {
            QCOMPARE(hasColor(image, {area.toPixelX(step), area.rect.top() + 5}, blue, 4), step <= 20);
            QCOMPARE(hasColor(image, {area.toPixelX(step), area.rect.bottom() - 5}, blue, 4), step == 30 || step == 60);
        }
    }

    void allChartsMarkAndShadeDivergence()
    {
        std::vector<Run> runs = makeDivergingPair();
        runs[1].series[0].points.values[300] *= 1 + 1e-7;
        WindowDriver driver(runs);
        QVERIFY(driver.getLabelText("verdict").contains("600"));
        QCOMPARE(driver.window->getController().chartState.getMarkers(), (VerdictMarkers{"b", {{600}}, {{300}}}));
        for (const char* name : {"train/loss", "val/accuracy"}) {
            const PlotArea& area = driver.getCard(name)->getPlotArea();
            const QImage image = grabImage(driver.getCard(name));
            const double y = area.rect.bottom() - 4;
            QVERIFY(hasColor(image, {area.toPixelX(600), y}, getDivergenceColor(driver.window->palette()).rgb(), 3));
            QVERIFY(hasColor(image, {area.toPixelX(300), y}, qRgb(140, 140, 140)));
            QCOMPARE(image.pixelColor(area.toPixelX(550), y).saturation(), 0);
            QVERIFY(image.pixelColor(area.toPixelX(650), y).saturation() > 0);
        }
    }

    void differenceStripIsDrawnAndCanBeHidden()
    {
        WindowDriver driver(makeDivergingPair());
        ChartCard* loss = driver.getCard("train/loss");
        QVERIFY(hasColor(grabImage(loss), loss->getStripArea()->toPixel({300, 0}), vermilion));
        QVERIFY(hasColor(grabImage(loss), loss->getStripArea()->toPixel({800, 0.5}), vermilion));
        driver.clickMenuPath({"Charts", "B − A Strip"});
        QVERIFY(!loss->getStripArea());
    }

    void seedGroupIsDrawnAsMeanAndBand()
    {
        const auto makeConstantRun = [](const char* name, double value) {
            return makeRun(name, {makeCurve("loss", 200, [=](int) { return value; })});
        };
        WindowDriver driver({makeConstantRun("adam_seed_0", 1), makeConstantRun("adam_seed_1", 2),
                             makeConstantRun("adam_seed_2", 6), makeConstantRun("sgd_seed_0", 8),
                             makeConstantRun("sgd_seed_1", 9)});
        QCOMPARE(driver.getLegendLabels(), (QStringList{"adam ×3", "sgd ×2"}));
        WAIT_UNTIL(driver.findDisplayedComparison() && driver.findDisplayedComparison()->basis == Basis::Seeds);
        const Comparison comparison = *driver.findDisplayedComparison();
        QCOMPARE(comparison.a, "adam");
        QCOMPARE(comparison.b, "sgd");
        QCOMPARE(comparison.runCountA, 3);
        QCOMPARE(comparison.runCountB, 2);
        QCOMPARE(comparison.metrics.at(0).effect.value().lastValueA, 3.0);
        QCOMPARE(comparison.metrics.at(0).effect.value().lastValueB, 8.5);
        ChartCard* loss = driver.getCard("loss");
        QVERIFY(hasColor(grabImage(loss), mapToPixel(loss, 110, 3), blue));
        const auto getSaturation = [&](double y) {
            return grabImage(loss).pixelColor(mapToPixel(loss, 110, y).toPoint()).saturation();
        };
        QVERIFY(getSaturation(5.5) > getSaturation(6.5) + 10);
        driver.pressKeys(Qt::CTRL | Qt::SHIFT | Qt::Key_G);
        QCOMPARE(driver.getLegendLabels().size(), 5);
        WAIT_UNTIL(driver.findDisplayedComparison() && driver.findDisplayedComparison()->basis == Basis::SinglePair);
        QCOMPARE(driver.findDisplayedComparison()->verdict, Verdict::Diverged);
    }

    void metricsArePairedAutomaticallyOrManually()
    {
        WindowDriver driver(
            {makeRun("a", {makeCurve("train/loss", 50, computeLoss), makeCurve("score", 50, computeLoss)}),
             makeRun("b", {makeCurve("train_loss", 50, computeLoss),
                           makeCurve("return", 50, [](int step) { return computeLoss(step) + (step >= 20); })})});
        QCOMPARE(driver.getCard("train/loss")->getFigure()->lines.size(), 2);
        QVERIFY(driver.getLabelText("badge").contains("undecided", Qt::CaseInsensitive));
        QVERIFY(driver.findDisplayedComparison());
        const MissingEvidence missing = driver.findDisplayedComparison()->missingEvidence.at(0);
        QCOMPARE(missing.kind, MissingEvidence::Kind::MissingMetric);
        QCOMPARE(missing.run, "b");
        QCOMPARE(missing.metric, "score");
        driver.clickWidget(driver.getCard("score"));
        driver.clickMenuPath({"Charts", "This Chart", "Pair with"});
        driver.acceptDialog();
        QCOMPARE(driver.getChartNames(), (Names{"train/loss", "score"}));
        WAIT_UNTIL(driver.getLabelText("verdict").contains("20"));
        driver.window->getController().setBaseline(driver.readStoredInfo("b").id);
        driver.waitUntilIdle();
        QCOMPARE(driver.getChartNames(), (Names{"train_loss", "return"}));
        QVERIFY(driver.getLabelText("verdict").contains("20"));
        driver.clickWidget(driver.getCard("return"));
        driver.clickMenuPath({"Charts", "This Chart", "Undo Manual Pairing"});
        QCOMPARE(driver.getChartNames().size(), 3);
    }

    void manualPairIsIgnoredIfRunHasBothMetrics()
    {
        const std::vector<Series> series{makeCurve("loss", 50, computeLoss),
                                         makeCurve("score", 50, [](int step) { return step; })};
        WindowDriver driver({makeRun("a", series), makeRun("b", series)});
        driver.window->getController().runSelection.editSelection(
            [](Selection& selection) { selection.pairs["loss"] = "score"; });
        driver.waitUntilIdle();
        QVERIFY(driver.getLabelText("badge").contains("identical", Qt::CaseInsensitive));
    }

    void offscreenChartsAreReleased()
    {
        WindowDriver driver({makeRunWithMetrics(500)});
        QCOMPARE(driver.getChartNames().front(), "train/loss");
        const std::weak_ptr<const Series> points =
            driver.getCard("train/loss")->getFigure()->lines.front().source.members.front().series;
        driver.scrollWheel(driver.getCard("train/loss"), {}, -30);
        driver.waitUntilIdle();
        QVERIFY(driver.getChartNames().front().starts_with("norms/"));
        WAIT_UNTIL(points.expired());
        QVERIFY(driver.window->findChildren<ChartCard*>().size() <= 9);

        ChartCard* card = driver.getCard(driver.getChartNames()[2]);
        driver.scrollWheel(card, {}, 2, Qt::ControlModifier);
        QVERIFY(getXRange(card).getSpan() < 40);
    }

    void chartsAreFilteredPinnedAndMaximized()
    {
        WindowDriver driver({makeRunWithMetrics(20)});
        driver.pressKeys(Qt::CTRL | Qt::Key_F);
        driver.typeText("layer100[37]");
        QCOMPARE(driver.getChartNames(), (Names{"norms/layer1003", "norms/layer1007"}));
        driver.clickWidget(driver.getCard("norms/layer1007")->findChild<QToolButton*>("pin"));
        driver.pressKeys(Qt::CTRL | Qt::Key_F);
        driver.typeText("");
        QCOMPARE(driver.getChartNames().front(), "norms/layer1007");

        driver.pressKeys(Qt::ALT | Qt::Key_0);
        driver.pressKeys(Qt::Key_P);
        QCOMPARE(driver.getChartNames().front(), "train/loss");
        driver.clickWidget(driver.getCard("train/loss"));
        driver.pressKeys(Qt::Key_M);
        QCOMPARE(driver.getChartNames(), Names{"train/loss"});
        QVERIFY(driver.getCard("train/loss")->height() > 0.95 * driver.findWidget<ChartGrid>()->height());
        driver.pressKeys(Qt::Key_Escape);
        QVERIFY(driver.getChartNames().size() > 1);
    }

    void contextMenuIsDeletedWithChart()
    {
        WindowDriver driver({makeRunWithMetrics(20)});
        ChartCard* loss = driver.getCard("train/loss");
        driver.moveMouse(loss, {10, 10});
        QTest::mousePress(driver.window->windowHandle(), Qt::RightButton, {},
                          loss->mapTo(driver.window.get(), loss->rect().center()));
        const QPointer menu = loss->findChild<QMenu*>();
        QVERIFY(menu && menu->isVisible());
        QCOMPARE(menu->actions(), loss->actions());
        driver.window->getController().chartState.editView([](ChartViewState& view) { view.filter = "layer"; });
        WAIT_UNTIL(!menu);
        QTest::mouseRelease(driver.window->windowHandle(), Qt::RightButton);
    }

    void chartsUseThemeColors()
    {
        WindowDriver driver(makeDivergingPair());
        const auto getLightness = [&] { return grabImage(driver.getCard("train/loss")).pixelColor(4, 4).lightness(); };
        driver.clickMenuPath({"View", "Dark"});
        WAIT_UNTIL(getLightness() < 60);
        driver.clickMenuPath({"View", "System Theme"});
        WAIT_UNTIL(getLightness() > 240);
    }
};

QTEST_MAIN(ChartsTest)
#include "charts_test.moc"
