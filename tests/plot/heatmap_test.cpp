#include "core/plot/cellstatistics.h"
#include "core/plot/traceaxis.h"
#include "tests/support/fixtures.h"
#include "tests/support/synthetictraces.h"

#include <numeric>

using namespace rundiff;
using namespace rundiff::test;

namespace {

using TensorLocation = TraceSpec::Location;

/// Row 0 holds the tensors that belong to no module.
constexpr std::int64_t getModuleRow(int module)
{
    return module + 1;
}

HeatMap makeHeatMap(TraceSpec plan, const std::function<float(const TensorLocation&)>& factor)
{
    const auto a = makeTrace(plan);
    plan.getFactor = factor;
    return {a, makeTrace(plan), {}};
}

bool isClose(double value, double expected, double tolerance = 0.05)
{
    return std::abs(value - expected) <= tolerance * std::abs(expected);
}

Figure makeFigure(Series series, XAxis axis = XAxis::Step)
{
    const SharedValues x = makeSharedValues(*computePositions(series.points, axis, {}, nullptr));
    const LineMember member{"b", std::make_shared<const Series>(std::move(series)), x};
    return {.axis = axis, .lines = makeLines({{.members = {member}}}, 0)};
}

} // namespace

class HeatMapTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void errorAffectsOnlyItsModuleStepAndPhase()
    {
        const HeatMap map = makeHeatMap({}, [](const TensorLocation& location) {
            return location.step == 7 && location.module == 2 && location.phase == Phase::Backward ? 1.01F : 1.0F;
        });
        QCOMPARE(map.getRowLabel(getModuleRow(2)), "layer2");
        QVERIFY(isClose(toDistance(map.getLevel({7, getModuleRow(2)}, Phase::Backward)), 0.01));
        QCOMPARE(map.getLevel({7, getModuleRow(2)}, {}), map.getLevel({7, getModuleRow(2)}, Phase::Backward));
        QCOMPARE(map.getLevel({7, getModuleRow(2)}, Phase::Forward), errorlevel::bitwiseEqual);
        QCOMPARE(map.getLevel({7, getModuleRow(2)}, Phase::Eval), errorlevel::none);
        for (const HeatCell adjacentCell :
             {HeatCell{6, getModuleRow(2)}, {8, getModuleRow(2)}, {7, getModuleRow(1)}, {7, getModuleRow(3)}}) {
            QCOMPARE(map.getLevel(adjacentCell, {}), errorlevel::bitwiseEqual);
        }
    }

    void errorLevelIncreasesWithDistanceAndNanIsHighest()
    {
        QCOMPARE(toErrorLevel(0), errorlevel::minimum);
        QCOMPARE(toErrorLevel(50), errorlevel::maximum);
        for (const double distance : {3e-8, 1e-6, 7e-4, 0.5}) {
            QVERIFY(isClose(toDistance(toErrorLevel(distance)), distance, 0.04));
        }
        const HeatMap map =
            makeHeatMap({}, [](const TensorLocation& location) { return location.step == 3 ? std::nanf("") : 1; });
        QCOMPARE(map.getLevel({3, getModuleRow(0)}, {}), errorlevel::nonFiniteMismatch);
        QCOMPARE(map.getLevel({3}, {}), errorlevel::nonFiniteMismatch);
    }

    void everyVisibleCellMapsToPixel()
    {
        QCOMPARE(mapPixelsToCells({-0.5, 1.5}, 4, 2), (std::vector<CellRange>{{0, 1}, {0, 1}, {1, 2}, {1, 2}}));
        QCOMPARE(mapPixelsToCells({-0.5, 5.5}, 2, 6), (std::vector<CellRange>{{0, 3}, {3, 6}}));
        QVERIFY(mapPixelsToCells({-10, 10}, 4, 2).front().empty() &&
                mapPixelsToCells({-10, 1e30}, 4, 2).back().empty());
        for (const int pixelCount : {7, 99, 100, 101, 333}) {
            std::int64_t coveredEnd = 0;
            for (const CellRange cells : mapPixelsToCells({-0.5, 99.5}, pixelCount, 100)) {
                QVERIFY(cells.first <= coveredEnd && !cells.empty());
                coveredEnd = std::max(coveredEnd, cells.end);
            }
            QCOMPARE(coveredEnd, 100);
        }
    }

    void singleErrorCellSurvivesDownsampling()
    {
        const HeatMap map = makeHeatMap(
            {.moduleCount = 60, .stepCount = 90, .phases = {Phase::Forward}},
            [](const TensorLocation& location) { return location.step == 47 && location.module == 31 ? 2.0F : 1.0F; });
        const auto steps = mapPixelsToCells({-0.5, 89.5}, 9, 90);
        const auto rows = mapPixelsToCells({-0.5, 60.5}, 6, 61);
        std::vector<ErrorLevel> expected(std::size_t{9} * 6, errorlevel::bitwiseEqual);
        expected[3 * 9 + 4] = toErrorLevel(0.5);
        QCOMPARE(map.rasterize(steps, rows, {}), expected);
        QCOMPARE(map.findMaxErrorCell(steps[4], rows[3], {}), (HeatCell{47, getModuleRow(31)}));
    }

    void summarizedStepHasOnlyWholeModelRow()
    {
        const HeatMap map = makeHeatMap({.isFullTraceStep = [](std::int64_t step) { return step < 5; }},
                                        [](const TensorLocation& location) {
                                            return location.step >= 12 && location.phase == Phase::Update ? 2.0F : 1.0F;
                                        });
        QCOMPARE(map.getLevel({12, getModuleRow(3)}, {}), errorlevel::summaryOnly);
        QCOMPARE(map.rasterizeWholeModel(std::array{CellRange{0, 12}, CellRange{12, 13}, CellRange{}}, {}),
                 (std::vector{errorlevel::bitwiseEqual, toErrorLevel(0.5), errorlevel::none}));
        QCOMPARE(map.getLevel({12}, Phase::Forward), errorlevel::bitwiseEqual);
        QCOMPARE(map.findCell({.step = 12, .phase = Phase::Update, .module = "layer3"}), HeatCell{12});

        const std::vector<CellTensor> tensors = getCellTensors(map, {12, getModuleRow(0)}, Phase::Update);
        QCOMPARE(tensors.size(), 1U);
        QVERIFY(!tensors[0].site);
        QCOMPARE(std::pair(tensors[0].overall.a->norm, tensors[0].overall.b->norm), std::pair(4.0, 8.0));
    }

    void findCellRejectsPointsOutsideTrace()
    {
        const HeatMap map = makeHeatMap({}, TraceSpec().getFactor);
        QCOMPARE(map.findCell({.step = 4, .phase = Phase::Forward, .module = "layer1"}),
                 (HeatCell{4, getModuleRow(1)}));
        QCOMPARE(map.findCell({.step = 4, .phase = Phase::Data}), (HeatCell{4, 0}));
        QCOMPARE(map.findCell({.step = 4, .phase = Phase::Update}), HeatCell{4});
        QVERIFY(!map.findCell({.step = 4}));
        QVERIFY(!map.findCell({.step = 4, .phase = Phase::Logging}));
        QVERIFY(!map.findCell({.step = 20, .phase = Phase::Forward}));
    }

    void cellHasPerRankStatisticsOfBothRuns()
    {
        const HeatMap map = makeHeatMap({.rankCount = 2}, [](const TensorLocation& location) {
            return location.step == 2 && location.rank == 1 ? 1.5F : 1.0F;
        });
        const std::vector<CellTensor> tensors = getCellTensors(map, {2, getModuleRow(1)}, {});
        QCOMPARE(tensors.size(), 4U);
        QCOMPARE(tensors.front().overall.b->rowCount, 2 * shardRowCount);
        QCOMPARE(tensors.front().ranks.at(1).b->rowCount, shardRowCount);
        QCOMPARE(tensors.back().overall.b->rowCount, 1);
        for (const CellTensor& tensor : tensors) {
            QCOMPARE(tensor.ranks.size(), 2U);
            QCOMPARE(tensor.ranks[0].isBitwiseEqual, true);
            QCOMPARE(tensor.ranks[0].distance, 0.0);
            const TensorStatistics& faultyRank = tensor.ranks[1];
            QCOMPARE(std::tuple(faultyRank.a->norm, faultyRank.b->norm, faultyRank.isBitwiseEqual),
                     std::tuple(2.0, 3.0, std::optional(false)));
            QVERIFY(isClose(*faultyRank.ratio, 1.5, 1e-6) && isClose(*faultyRank.distance, 1.0 / 3, 1e-6));
        }
    }

    void differentRankCountsCompareWeightsButNotShards()
    {
        const HeatMap map(makeTrace({}), makeTrace({.rankCount = 2}), {});
        const std::vector<CellTensor> tensors = getCellTensors(map, {2, getModuleRow(1)}, {});
        const TensorStatistics& shard = tensors.front().ranks.at(1);
        QVERIFY(!shard.a && shard.b && !shard.distance);
        QCOMPARE(tensors.back().ranks.at(1).isBitwiseEqual, true);
    }

    void notesListOmittedData()
    {
        const HeatMap map(makeTrace({}), makeTrace({.moduleCount = 5, .stepCount = 30}),
                          {.omissions = {"A compiled region."}});
        QCOMPARE(
            map.getNotes(),
            (std::vector<std::string>{
                "A compiled region.", "Modules in only one run: layer4.",
                "The per-phase summaries of the two runs cover different tensors in: forward, backward, gradient, update.",
                "Only one run continues after step 19."}));
        QCOMPARE(map.getLevel({3, getModuleRow(4)}, {}), errorlevel::none);
        QCOMPARE(map.getLevel({3}, {}), errorlevel::none);
        QVERIFY(makeHeatMap({}, TraceSpec().getFactor).getNotes().empty());
    }

    void traceStepMapsToLoggerStep_data()
    {
        QTest::addColumn<int>("logInterval");
        QTest::addColumn<double>("stepFactor");
        QTest::addColumn<int>("stepOffset");
        QTest::addColumn<double>("expectedPosition");
        // Trace step 24 of 100. The logger's step is (step + 1) * stepFactor + stepOffset.
        QTest::newRow("steps from 0") << 1 << 1.0 << -1 << 24.0;
        QTest::newRow("steps from 1") << 1 << 1.0 << 0 << 25.0;
        QTest::newRow("every 30 steps from 0") << 30 << 1.0 << -1 << 24.0;
        QTest::newRow("every 30 steps from 1") << 30 << 1.0 << 0 << 25.0;
        QTest::newRow("epochs from 0") << 10 << 0.1 << -1 << 1.5;
        QTest::newRow("epochs from 1") << 10 << 0.1 << 0 << 2.5;
        QTest::newRow("before the first epoch ends") << 50 << 0.02 << -1 << -0.5;
        QTest::newRow("samples") << 5 << 64.0 << 0 << 1600.0;
        QTest::newRow("resumed") << 1 << 1.0 << 4999 << 5024.0;
    }

    void traceStepMapsToLoggerStep()
    {
        QFETCH(int, logInterval);
        QFETCH(double, stepFactor);
        QFETCH(int, stepOffset);
        QFETCH(double, expectedPosition);
        const auto trace = makeTrace({.stepCount = 100});
        Series series = makeLoggedSeries(*trace, "loss", logInterval, [&](std::int64_t step) {
            return std::llround(static_cast<double>(step + 1) * stepFactor) + stepOffset;
        });
        // With matching wall times, times in another time zone, and no times.
        for (const double shift : {0.0, 3600.0, -7200.0, std::nan("")}) {
            for (double& time : series.points.wallTimes) {
                time += shift;
            }
            const Figure figure = makeFigure(series);
            const TraceAxis axis(&figure, "b", *trace);
            QCOMPARE(axis.toPosition(24), expectedPosition);
            QVERIFY(isClose(axis.toStep(expectedPosition), 24, 1e-6));
        }
    }

    void loggingBeforeUpdateCausesNoStepOffset()
    {
        const auto trace = makeTrace({});
        Series series = makeLoggedSeries(*trace, "loss", 1);
        for (double& time : series.points.wallTimes) {
            time -= 0.5;
        }
        const Figure figure = makeFigure(series);
        QCOMPARE(TraceAxis(&figure, "b", *trace).toPosition(11), 11.0);
    }

    void unequalEpochsAreMappedByWallTime()
    {
        const auto trace = makeTrace({.stepCount = 100});
        Points points;
        for (const int end : {9, 19, 99}) {
            points.append(std::ssize(points.steps), traceStartTime + end + 0.1, 1);
        }
        const Figure stepFigure = makeFigure(makeSeries("loss", points));
        QCOMPARE(TraceAxis(&stepFigure, "b", *trace).toPosition(39), 1.25);
        const Figure timeFigure = makeFigure(makeSeries("loss", points), XAxis::WallTime);
        QVERIFY(isClose(TraceAxis(&timeFigure, "b", *trace).toPosition(39), 30, 1e-6));
    }
};

QTEST_APPLESS_MAIN(HeatMapTest)
#include "heatmap_test.moc"
