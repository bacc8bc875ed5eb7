#include "core/plot/curvetransforms.h"
#include "core/plot/viewport.h"
#include "tests/support/fixtures.h"

#include <numeric>
#include <random>

using namespace rundiff;

namespace {

using Doubles = std::vector<double>;
using Strings = std::vector<std::string>;

const double notANumber = std::nan("");
const double infinity = std::numeric_limits<double>::infinity();

Curve makeCurve(Doubles x, Doubles y)
{
    return {makeSharedValues(std::move(x)), makeSharedValues(std::move(y))};
}

Doubles makeEdges(Range range, int columnCount)
{
    Doubles edges(columnCount + 1);
    std::ranges::generate(edges, [&, i = 0]() mutable { return range.lo + range.getSpan() * i++ / columnCount; });
    return edges;
}

Strings getLabels(const std::vector<Tick>& ticks)
{
    Strings labels;
    std::ranges::transform(ticks, std::back_inserter(labels), &Tick::label);
    return labels;
}

LineSource makeLineSource(const std::vector<Series>& members, bool isBaseline = false)
{
    LineSource source{.isBaseline = isBaseline};
    for (const Series& series : members) {
        source.members.push_back({series.name, std::make_shared<Series>(series),
                                  makeSharedValues(*computePositions(series.points, XAxis::Step, {}, nullptr))});
    }
    return source;
}

} // namespace

class CurvesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void outlineKeepsExtremesWithinTwoColumns()
    {
        std::mt19937 generator(1); // NOLINT(bugprone-random-generator-seed): a failure has to repeat.
        std::normal_distribution<double> noise;
        Doubles x(200'003);
        Doubles y(x.size());
        // Irregular x spacing, so that blocks of one level differ widely in width.
        std::ranges::generate(
            x, [&, position = 0.0]() mutable { return position += generator() % 5000 == 0 ? 3000 : generator() % 3; });
        std::ranges::generate(y, [&] { return noise(generator); });
        const Curve curve = makeCurve(x, y);
        constexpr int columnCount = 300;
        for (const Range view : {curve.getExtent(), Range{1234.5, 98765}, Range{50'000, 53'000}, Range{-1e6, 1e6}}) {
            const std::vector<Vertex> outline = curve.computeOutline(makeEdges(view, columnCount));
            QVERIFY(outline.size() <= 4 * columnCount + 2);
            QVERIFY(std::ranges::is_sorted(outline, {}, &Vertex::x));
            const auto toColumn = [&](double position) {
                return static_cast<int>((position - view.lo) / view.getSpan() * columnCount) + 2;
            };
            std::vector<Range> drawnRanges(columnCount + 5);
            for (const Vertex& vertex : outline) {
                for (int shift = -2; shift <= 2 && view.contains(vertex.x); ++shift) {
                    drawnRanges[toColumn(vertex.x) + shift].extend(vertex.y);
                }
            }
            for (std::size_t row = 0; row < x.size(); ++row) {
                QVERIFY(!view.contains(x[row]) || drawnRanges[toColumn(x[row])].contains(y[row]));
            }
        }
    }

    void sparseOutlineKeepsPointsNeighborsAndBreaks()
    {
        const Curve curve = makeCurve({0, 10, 20, 30, 40, 50, 60}, {1, 2, 3, infinity, 5, 6, 7});
        const std::vector<Vertex> outline = curve.computeOutline(makeEdges({15, 45}, 100));
        QCOMPARE(outline.size(), 5);
        QCOMPARE(outline[0].x, 10);
        QCOMPARE(outline[1].y, 3);
        QVERIFY(std::isnan(outline[2].y));
        QCOMPARE(outline[4].x, 50);
        QVERIFY(curve.computeOutline(makeEdges({70, 80}, 100)).empty());
        QVERIFY(makeCurve({}, {}).computeOutline(makeEdges({0, 1}, 10)).empty());
    }

    void smoothingMatchesDebiasedMovingAverage()
    {
        // At weight 0.5: 1/0.5, then (0.5 + 2)/0.75, then (1.25 + 0.5)/0.875.
        const Doubles values = smoothCurve(makeCurve({0, 1, 2, 3}, {2, 4, infinity, 1}), 0.5).getY();
        QCOMPARE(values[0], 2);
        QCOMPARE(values[1], 2.5 / 0.75);
        QCOMPARE(values[2], infinity);
        QCOMPARE(values[3], 1.75 / 0.875);
        QCOMPARE(smoothCurve(makeCurve({0, 1, 2}, {0.1, 0.1, 0.1}), 0.99).getY(), Doubles(3, 0.1));
    }

    void differenceUsesSharedStepsOrInterpolates()
    {
        const Curve aligned =
            subtractCurves(makeCurve({0, 2, 4}, {1, 1, 1}), makeCurve({0, 1, 2, 3, 4}, {1, 9, 1, 9, 3}));
        QCOMPARE(aligned.getX(), (Doubles{0, 2, 4}));
        QCOMPARE(aligned.getY(), (Doubles{0, 0, 2}));
        const Curve interpolated = subtractCurves(makeCurve({0, 2, 4}, {0, 2, 4}), makeCurve({1, 3, 5}, {1, 5, 5}));
        QCOMPARE(interpolated.getX(), (Doubles{1, 3}));
        QCOMPARE(interpolated.getY(), (Doubles{0, 2}));
    }

    void bandIgnoresMissingSeeds()
    {
        const Band band =
            computeBand(std::array{makeCurve({0, 1, 2, 3}, {1, 9, notANumber, 4}), makeCurve({0, 2}, {3, 5})});
        QCOMPARE(band.mean.getY(), (Doubles{2, 6.5, 5, 4}));
        QCOMPARE(band.low.getY(), (Doubles{1, 4, 5, 4}));
        QCOMPARE(band.high.getY(), (Doubles{3, 9, 5, 4}));
    }

    void logScaleAcceptsAnySign()
    {
        QVERIFY(std::abs(Scale({1, 100}, true).toPosition(10) - 0.5) < 1e-6);
        QVERIFY(std::abs(Scale({-100, -1}, true).toPosition(-10) - 0.5) < 1e-6);
        const Scale symmetricScale({-100, 100}, true);
        QCOMPARE(symmetricScale.toPosition(0), 0.5);
        QVERIFY(symmetricScale.toPosition(10) > 0.8);
        QCOMPARE(symmetricScale.toValue(symmetricScale.toPosition(-7)), -7);
        QCOMPARE(getLabels(computeTicks(Scale({1e-5, 0.1}, true), 5)),
                 (Strings{"1e-5", "0.0001", "0.001", "0.01", "0.1"}));
    }

    void tickLabelsAreRoundAndDistinct()
    {
        QCOMPARE(getLabels(computeTicks(Scale({-0.25, 0.5}), 5)), (Strings{"-0.2", "0", "0.2", "0.4"}));
        QCOMPARE(getLabels(computeTicks(Scale({0, 1.6e6}), 4, TickStyle::Count)), (Strings{"0", "500k", "1M", "1.5M"}));
        QCOMPARE(getLabels(computeTicks(Scale({999'999, 1'000'001.5}), 3, TickStyle::Count)),
                 (Strings{"999999", "1000000", "1000001"}));
        QCOMPARE(getLabels(computeTicks(Scale({0, 1500}), 3, TickStyle::Duration)),
                 (Strings{"0 min", "10 min", "20 min"}));
        QCOMPARE(getLabels(computeTicks(Scale({2.30000005, 2.30000025}), 3)), (Strings{"2.3000001", "2.3000002"}));
    }

    void degenerateRangeGivesInvertibleScale()
    {
        for (const Range range : {Range{}, {0, 0}, {5, 5}, {-1.7e308, 1.7e308}, {5e-324, 1e-323}, {1e-300, 1e300}}) {
            for (const bool isLogScale : {false, true}) {
                const Scale scale = Scale(range, isLogScale).makeSubscale(-0.1, 1.1);
                QVERIFY(std::abs(scale.toPosition(scale.toValue(0.25)) - 0.25) < 1e-6);
                const std::vector<Tick> ticks = computeTicks(scale, 6);
                QVERIFY(!ticks.empty() && ticks.size() <= 6);
            }
        }
    }

    void epochAxisUsesCounterAndSampleAxisUsesBatchSize()
    {
        const Series loss = test::makeCurve("loss", 40, [](int) { return 1; });
        const Series epoch = test::makeCurve("epoch", 40, [](int step) { return step / 10; });
        const RunInfo run = test::makeRun("a", {loss, epoch, test::makeCurve("epoch_loss", 4, [](int) { return 1; })},
                                          {{"data.batch_size", 32}})
                                .info;
        QCOMPARE(findAxisMetric(run, XAxis::Epoch), "epoch");
        const Doubles epochs = *computePositions(loss.points, XAxis::Epoch, run, &epoch);
        QCOMPARE(epochs[15], 1.5);
        QCOMPARE(epochs[39], 3.9);
        QCOMPARE(computePositions(loss.points, XAxis::Samples, run, nullptr)->at(3), 96);
        QVERIFY(!computePositions(loss.points, XAxis::Epoch, run, nullptr));
        QVERIFY(!computePositions(loss.points, XAxis::Samples, {}, nullptr));
    }

    void wallTimeAxisIsRelativeAndMonotonic()
    {
        const Series axisSeries{.points = {{0}, {100}, {1}}};
        QCOMPARE(*computePositions({{1, 2, 3}, {105, 103, 110}, {1, 1, 1}}, XAxis::WallTime, {}, &axisSeries),
                 (Doubles{5, 5, 10}));
        QVERIFY(!computePositions({{1}, {notANumber}, {1}}, XAxis::WallTime, {}, nullptr));
    }

    void nonFiniteValuesAndRestartsAreMarked()
    {
        const Series series = makeSeries(
            "loss", {{0, 1, 2, 3, 2, 3, 4, 5}, Doubles(8), {1, notANumber, 1, 1, 1, infinity, -infinity, 1}});
        const auto markers = makeLines({makeLineSource({series})}, 0).front().markers;
        QCOMPARE(markers, (std::array{Doubles{1}, Doubles{3}, Doubles{4}, Doubles{2}}));
    }

    void yRangeFitsVisiblePointsOrIgnoresOutliers()
    {
        const Series series = test::makeCurve("loss", 1000, [](int step) { return step == 500 ? 1000 : step % 2; });
        const Figure figure{.lines = makeLines({makeLineSource({series})}, 0.9)};
        QVERIFY(computeViewport(figure, {}, {}, 100).values.y.getRange().contains(1000));
        QVERIFY(computeViewport(figure, {}, {.x = Range{0, 499.5}}, 100).values.y.getRange().hi < 1.1);
        const Figure raw{.lines = makeLines({makeLineSource({series})}, 0)};
        QVERIFY(computeViewport(raw, {.ignoreOutliers = true}, {}, 100).values.y.getRange().hi < 1.5);
    }

    void groupSampleHasMeanBandAndDifference()
    {
        const auto makeConstantSeries = [](double value) {
            return test::makeCurve("loss", 10, [=](int) { return value; });
        };
        const Figure figure{.lines = makeLines({makeLineSource({makeConstantSeries(1)}, true),
                                                makeLineSource({makeConstantSeries(2), makeConstantSeries(6)})},
                                               0)};
        const std::vector<LineSample> samples = sampleLines(figure, 3.4);
        QVERIFY(!samples[0].difference);
        QCOMPARE(samples[1].x, 3);
        QCOMPARE(samples[1].value, 4);
        QCOMPARE(*samples[1].difference, 3);
        QCOMPARE(*samples[1].band, (Range{2, 6}));
    }
};

QTEST_GUILESS_MAIN(CurvesTest)
#include "curves_test.moc"
