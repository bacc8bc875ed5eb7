#include "core/base/error.h"
#include "core/compare/align/alignment.h"
#include "core/compare/comparegroups.h"
#include "tests/compare/syntheticcurves.h"

using namespace rundiff;
using namespace rundiff::test;
using enum Verdict;

namespace {

using Group = std::vector<Run>;

/// Each seed has its own log-level offset and a slow autoregressive component.
Group makeSeedGroup(int firstSeed, int count, const ValueTransform& transform = keepValue, int interval = 1)
{
    Group runs;
    for (int seed = firstSeed; seed < firstSeed + count; ++seed) {
        std::mt19937 generator(seed + 1'000'000);
        std::normal_distribution<double> normal;
        const double level = 0.03 * normal(generator);
        double arComponent = 0;
        const ValueTransform seedTransform = [&](int step, double value) {
            arComponent = 0.99 * arComponent + 0.004 * normal(generator);
            return transform(step, value * std::exp(level + arComponent));
        };
        runs.push_back(makeRun("r" + std::to_string(seed) + '/' + std::to_string(transform(500, 1)),
                               {makeLoss(seedTransform, seed, interval)}, {{"seed", std::int64_t{seed}}}));
    }
    return runs;
}

/// Adds 2% noise that is independent of the seed, as a different dropout mask would.
Group addIndependentNoise(Group runs, int noiseSeed)
{
    std::mt19937 generator(noiseSeed);
    std::lognormal_distribution<double> noise(0, 0.02);
    for (Run& run : runs) {
        std::ranges::for_each(run.series.front().points.values, [&](double& value) { value *= noise(generator); });
    }
    return runs;
}

/// Runs whose only metric is a validation loss at 50 steps. Its relative noise is `earlyNoise`, and `lateNoise` from
/// step 400.
Group makeValidationRuns(int firstSeed, double lateNoise, const std::string& name = "val_loss",
                         double earlyNoise = 0.01)
{
    Group runs;
    for (int seed = firstSeed; seed < firstSeed + 3; ++seed) {
        std::mt19937 generator(seed);
        std::normal_distribution<double> normal;
        const double offset = 0.05 * normal(generator);
        Points points;
        for (int step = 19; step < 1000; step += 20) {
            const double noise = (step < 400 ? earlyNoise : lateNoise) * normal(generator);
            points.append(step, step, std::exp(-step / 1000.0 + offset + noise));
        }
        runs.push_back(makeRun("r" + std::to_string(seed), {makeSeries(name, points)}));
    }
    return runs;
}

void truncateRun(Run& run, int step, std::optional<double> lastValue = {})
{
    Points& points = run.series.front().points;
    points.steps.resize(step + 1);
    points.values.resize(step + 1);
    points.values.back() = lastValue.value_or(points.values.back());
}

} // namespace

class GroupsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void equivalentGroupsHaveLowFalsePositiveRate_data()
    {
        QTest::addColumn<int>("runCountA");
        QTest::addColumn<int>("runCountB");
        QTest::addColumn<int>("intervalB");
        QTest::addColumn<int>("minNoiseCount");
        QTest::newRow("5 against 5") << 5 << 5 << 1 << 160;
        QTest::newRow("3 against 3") << 3 << 3 << 1 << 110;
        QTest::newRow("2 against 1") << 2 << 1 << 1 << 0;
        QTest::newRow("logged at other rates") << 5 << 5 << 25 << 160;
    }

    void equivalentGroupsHaveLowFalsePositiveRate()
    {
        QFETCH(int, runCountA);
        QFETCH(int, runCountB);
        QFETCH(int, intervalB);
        QFETCH(int, minNoiseCount);
        std::map<Verdict, int> verdictCounts;
        for (int trial = 0; trial < 200; ++trial) {
            ++verdictCounts[compareGroups(makeSeedGroup(20 * trial, runCountA),
                                          makeSeedGroup(20 * trial + 10, runCountB, keepValue, intervalB))
                                .verdict];
        }
        QCOMPARE_LE(verdictCounts[Diverged], 12);
        QCOMPARE_GE(verdictCounts[Noise], minNoiseCount);
    }

    void jumpAndRampAreDetectedNearOnset()
    {
        const ValueTransform ramp = [](int step, double value) {
            return value * (1 + 0.002 * std::max(0, step - 300));
        };
        int coveredCount = 0;
        int nearCount = 0;
        int narrowCount = 0;
        for (int trial = 0; trial < 20; ++trial) {
            const Comparison jumpResult =
                compareGroups(makeSeedGroup(20 * trial, 3), makeSeedGroup(20 * trial + 10, 3, scaleFromStep(300, 1.4)));
            QCOMPARE(jumpResult.verdict, Diverged);
            QCOMPARE_LE(std::abs(jumpResult.firstDivergence->step - 300), 6);
            const Comparison rampResult =
                compareGroups(makeSeedGroup(20 * trial, 5), makeSeedGroup(20 * trial + 10, 5, ramp));
            QCOMPARE(rampResult.verdict, Diverged);
            const auto [earliest, latest] = *rampResult.metrics.front().onset;
            coveredCount += earliest <= 300 && 300 <= latest;
            narrowCount += earliest <= 300 && 300 <= latest && latest - earliest < 150;
            nearCount += std::abs(rampResult.firstDivergence->step - 300) <= 60;
        }
        // The nominal coverage of the interval is 90%.
        QCOMPARE_GE(coveredCount, 16);
        QCOMPARE_GE(nearCount, 15);
        QCOMPARE_GE(narrowCount, 15);
    }

    void changedValidationNoiseIsDivergedAndReportsItsRatio()
    {
        int reportedCount = 0;
        int falseAlarmCount = 0;
        int trainingAlarmCount = 0;
        for (int seed = 0; seed < 200; seed += 10) {
            const Group baseline = makeValidationRuns(seed, 0.01);
            const Comparison result = compareGroups(baseline, makeValidationRuns(seed + 5, 0.001));
            QCOMPARE(result.verdict, Diverged);
            reportedCount += result.metrics.front().noiseRatio.value_or(1) < 0.2;
            falseAlarmCount += compareGroups(baseline, makeValidationRuns(seed + 5, 0.01)).verdict == Diverged;
            // The noise of a training loss depends on the batch size per rank, so it is no evidence.
            trainingAlarmCount +=
                compareGroups(makeValidationRuns(seed, 0.01, "loss"), makeValidationRuns(seed + 5, 0.001, "loss"))
                    .verdict == Diverged;
        }
        // In the other trials, a level gap is significant by chance.
        QCOMPARE_GE(reportedCount, 18);
        QCOMPARE_LE(falseAlarmCount, 2);
        QCOMPARE_LE(trainingAlarmCount, 2);
    }

    void bfloat16SizedValidationNoiseIsNotDiverged()
    {
        int count = 0;
        for (int seed = 0; seed < 200; seed += 10) {
            count += compareGroups(makeValidationRuns(seed, 0.0005, "val_loss", 0.0005),
                                   makeValidationRuns(seed + 5, 0.002, "val_loss", 0.002))
                         .verdict == Diverged;
        }
        QCOMPARE_LE(count, 2);
    }

    void pairedSeedsDetectGapOfOneStandardDeviation()
    {
        const auto countDiverged = [](double factor) {
            int count = 0;
            for (int seed = 0; seed < 400; seed += 10) {
                Group b = addIndependentNoise(makeSeedGroup(seed, 3, scaleFromStep(0, factor)), seed);
                std::ranges::rotate(b, b.begin() + 1);
                std::ranges::for_each(b, [](Run& run) { run.info.id += "-b"; });
                count += compareGroups(makeSeedGroup(seed, 3), b).verdict == Diverged;
            }
            return count;
        };
        QCOMPARE_GE(countDiverged(1.05), 32);
        QCOMPARE_LE(countDiverged(1), 1);
        // The bias of another precision is far below the seed deviation of 4%.
        QCOMPARE_LE(countDiverged(1.003), 2);
    }

    void sharedBatchOrderAloneAddsFewFalseAlarms()
    {
        int count = 0;
        for (int seed = 0; seed < 2000; seed += 10) {
            // The levels and drifts of other seeds, with the baseline's batch noise.
            Group b = makeSeedGroup(seed + 5, 3);
            for (int index = 0; index < 3; ++index) {
                const Series seedLoss = makeLoss(keepValue, seed + 5 + index);
                const Series baselineLoss = makeLoss(keepValue, seed + index);
                std::vector<double>& values = b[index].series.front().points.values;
                for (std::size_t row = 0; row < values.size(); ++row) {
                    values[row] *= baselineLoss.points.values[row] / seedLoss.points.values[row];
                }
            }
            count += compareGroups(makeSeedGroup(seed, 3), b).verdict == Diverged;
        }
        QCOMPARE_LE(count, 12);
    }

    void groupEndingInNanIsDiverged()
    {
        const Comparison result =
            compareGroups(makeSeedGroup(0, 3), makeSeedGroup(10, 3, scaleFromStep(300, std::nan(""))));
        QCOMPARE(result.firstDivergence.value_or(DivergencePoint()).step, 300);
    }

    void seedsStoppingAtFirstNanAreDiverged()
    {
        Group b = makeSeedGroup(10, 5);
        for (int index = 0; index < 5; ++index) {
            truncateRun(b[index], 480 - 20 * index, std::nan(""));
        }
        const Comparison result = compareGroups(makeSeedGroup(0, 5), b);
        QCOMPARE(result.firstDivergence.value_or(DivergencePoint()).step, 400);
        QCOMPARE(result.metrics.front().onset->latest, 480);
        QVERIFY(std::isnan(result.metrics.front().effect->finalMeanB));
        QCOMPARE(compareGroups(b, makeSeedGroup(0, 5)).verdict, Diverged);
    }

    void singleNanOrTruncatedSeedIsUndecided()
    {
        Group b = makeSeedGroup(10, 4);
        b.push_back(makeSeedGroup(14, 1, scaleFromStep(150, std::nan(""))).front());
        QCOMPARE(compareGroups(makeSeedGroup(0, 5), b).verdict, Undecided);
        b = makeSeedGroup(10, 2);
        truncateRun(b.back(), 100);
        QCOMPARE(compareGroups(makeSeedGroup(0, 5), b).verdict, Undecided);
    }

    void truncatedRunDoesNotMaskLaterDivergence()
    {
        for (const int lastStep : {30, 350}) {
            Group a = makeSeedGroup(0, 5);
            truncateRun(a.back(), lastStep);
            const Comparison result = compareGroups(a, makeSeedGroup(10, 5, scaleFromStep(400, 3)));
            QCOMPARE_LE(std::abs(result.firstDivergence.value_or(DivergencePoint()).step - 400), 6);
            QCOMPARE(result.runCountA, 4);
            QCOMPARE(result.excludedRuns, std::vector{a.back().info.name});
        }
    }

    void stalledSeedsAreNotClassifiedAsNoise()
    {
        Group b = makeSeedGroup(10, 3);
        std::ranges::copy(
            makeSeedGroup(13, 2, [](int step, double value) { return 2.3 + 0.01 * std::sin(step * value); }),
            std::back_inserter(b));
        QCOMPARE_GE(compareGroups(makeSeedGroup(0, 5), b).verdict, Undecided);
    }

    void longerAveragingWindowIsNotDiverged()
    {
        const auto averageOverWindows = [](Group runs, int window) {
            for (Run& run : runs) {
                const Points allPoints = std::exchange(run.series.front().points, {});
                for (int end = window; end <= std::ssize(allPoints); end += window) {
                    const double mean = computeFiniteMean(std::span(allPoints.values).subspan(end - window, window));
                    run.series.front().points.append(end, end, mean);
                }
            }
            return runs;
        };
        QCOMPARE_NE(
            compareGroups(averageOverWindows(makeSeedGroup(0, 5), 5), averageOverWindows(makeSeedGroup(10, 5), 40))
                .verdict,
            Diverged);
    }

    void percentAccuracyMatchesFraction()
    {
        const auto convertToAccuracy = [](Group runs, double unit) {
            for (Run& run : runs) {
                run.series.front().name = "acc";
                std::ranges::for_each(run.series.front().points.values,
                                      [&](double& value) { value = unit * (1 - value / 4); });
            }
            return runs;
        };
        QCOMPARE(compareGroups(convertToAccuracy(makeSeedGroup(0, 5), 1), convertToAccuracy(makeSeedGroup(10, 5), 100))
                     .verdict,
                 Noise);
        QCOMPARE(compareGroups(convertToAccuracy(makeSeedGroup(0, 5), 1), convertToAccuracy(makeSeedGroup(10, 5), 0.01))
                     .verdict,
                 Diverged);
    }

    void trailingNanRowInEveryRunIsIgnored()
    {
        const ValueTransform setLastToNan = scaleFromStep(599, std::nan(""));
        QCOMPARE(compareGroups(makeSeedGroup(0, 5, setLastToNan), makeSeedGroup(10, 5, setLastToNan)).verdict, Noise);
    }

    void nanPlaceholdersAreIgnored()
    {
        const ValueTransform setOddStepsToNan = [](int step, double value) {
            return step % 2 == 0 ? value : std::nan("");
        };
        QCOMPARE(compareGroups(makeSeedGroup(0, 5), makeSeedGroup(10, 5, setOddStepsToNan)).verdict, Noise);
    }

    void explicitMetricPairAppliesOnlyToGroupB()
    {
        Group a = makeSeedGroup(0, 5);
        Group b = makeSeedGroup(10, 5);
        for (int index = 0; index < 5; ++index) {
            a[index].series.insert(a[index].series.begin(), makeLoss(scaleFromStep(0, 9), index, 1, "ce_loss"));
            b[index].series.front().name = "ce_loss";
        }
        QCOMPARE(compareGroups(a, b, {.metrics = {"loss"}, .pairs = {{"loss", "ce_loss"}}}).verdict, Noise);
    }

    void metricMissingFromFirstRunIsReported()
    {
        Group b = makeSeedGroup(10, 3);
        for (Run& run : b) {
            run.series.push_back(makeLoss(keepValue, 0, 1, "val_loss"));
        }
        QCOMPARE(compareGroups(makeSeedGroup(0, 3), b).unalignedMetrics, std::vector<std::string>{"val_loss"});
    }

    void sharedSeedsAreComparedPairwise()
    {
        const Comparison result = compareGroups(makeSeedGroup(0, 3), makeSeedGroup(0, 3, scaleFromStep(123, 1.001)));
        QCOMPARE(result.basis, Basis::Values);
        QCOMPARE(result.firstDivergence->step, 123);
    }

    void rerunsOfOneSeedCountOnce()
    {
        Group a(3, makeSeedGroup(0, 1).front());
        Group b(3, makeSeedGroup(1, 1).front());
        QVERIFY_THROWS_EXCEPTION(Error, compareGroups(a, b));
        for (std::size_t index = 0; index < a.size(); ++index) {
            a[index].info.id += std::to_string(index);
            b[index].info.id += std::to_string(index);
        }
        QCOMPARE(compareGroups(a, b).basis, Basis::SinglePair);
    }

    void divergingRerunIsDetected()
    {
        const auto makeRerun = [](const std::string& name, const ValueTransform& transform) {
            return makeRun(name, {makeLoss(transform)});
        };
        const Group a{makeRerun("a0", keepValue), makeRerun("a1", keepValue)};
        const Group b{makeRerun("b0", keepValue), makeRerun("b1", scaleFromStep(100, std::nan("")))};
        QCOMPARE(compareGroups(a, b).verdict, Diverged);
        QCOMPARE(compareGroups(b, a).verdict, Diverged);
        Group seedsWithRerun = makeSeedGroup(10, 5);
        seedsWithRerun.push_back(makeSeedGroup(10, 1, scaleFromStep(300, std::nan(""))).front());
        QCOMPARE_GE(compareGroups(makeSeedGroup(0, 5), seedsWithRerun).verdict, Undecided);
        seedsWithRerun.back() = makeSeedGroup(10, 1, scaleFromStep(300, 1.005)).front();
        QCOMPARE(compareGroups(makeSeedGroup(0, 5), seedsWithRerun).runCountB, 5);
    }

    void runMissingMetricDoesNotMaskDivergence()
    {
        Group a = makeSeedGroup(0, 5);
        Group b = makeSeedGroup(10, 5);
        for (int seed = 1; seed < 5; ++seed) {
            a[seed].series.push_back(makeLoss(keepValue, 20 + seed, 1, "val_loss"));
            b[seed].series.push_back(makeLoss(scaleFromStep(0, 3), 30 + seed, 1, "val_loss"));
        }
        QCOMPARE(compareGroups(a, b).verdict, Diverged);
    }

    void shorterRunIsUndecidedAndReported()
    {
        Group b = makeSeedGroup(10, 5);
        truncateRun(b.back(), 399);
        const Comparison result = compareGroups(makeSeedGroup(0, 5), b);
        QCOMPARE(result.verdict, Undecided);
        QCOMPARE(result.comparedVerdict, Noise);
        QCOMPARE(result.lastStepA, 399);
        QCOMPARE(result.lastStepB, 599);
        QVERIFY(result.differences.empty());
    }
};

QTEST_GUILESS_MAIN(GroupsTest)
#include "groups_test.moc"
