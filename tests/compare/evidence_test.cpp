// A verdict passes only if both runs are complete and everything that decides was compared.
#include "core/base/error.h"
#include "core/compare/comparegroups.h"
#include "core/run/untraced.h"
#include "tests/compare/syntheticcurves.h"
#include "tests/support/synthetictraces.h"

using namespace rundiff;
using namespace rundiff::test;
using enum Verdict;
using Kind = MissingEvidence::Kind;

namespace {

constexpr int fullStepCount = 600;

Series truncateSeries(Series series, std::int64_t stepCount)
{
    const std::size_t size = std::ranges::lower_bound(series.points.steps, stepCount) - series.points.steps.begin();
    series.points.steps.resize(size);
    series.points.wallTimes.resize(size);
    series.points.values.resize(size);
    return series;
}

/// An accuracy at the end of every `interval` steps.
Series makeAccuracy(int interval = 100, const ValueTransform& transform = keepValue)
{
    Points points;
    for (int step = interval - 1; step < fullStepCount; step += interval) {
        points.append(step, step, transform(step, 0.9 - 0.8 * std::exp(-step / 150.0)));
    }
    return makeSeries("val_acc", points);
}

ValueTransform setNanBetween(int firstStep, int lastStep)
{
    return [=](int step, double value) { return step >= firstStep && step <= lastStep ? std::nan("") : value; };
}

Run makeTraining(const std::string& name, int stepCount = fullStepCount, Properties settings = {})
{
    return makeRun(name, {truncateSeries(makeLoss(), stepCount), truncateSeries(makeAccuracy(), stepCount)},
                   std::move(settings));
}

Run makeSeed(int seed, const ValueTransform& transform = keepValue, const std::string& suffix = {})
{
    return makeRun("seed" + std::to_string(seed) + suffix, {makeLoss(transform, seed)});
}

std::vector<Run> makeSeeds(int firstSeed)
{
    std::vector<Run> runs;
    for (int seed = firstSeed; seed < firstSeed + 6; ++seed) {
        // Both groups get the same spread of levels, so they are equal by construction.
        runs.push_back(makeSeed(seed, scaleFromStep(0, 1 + 0.01 * (seed - firstSeed))));
    }
    return runs;
}

Run makeTracedRun(const std::string& name, const Trace& trace)
{
    Run run = makeRun(name, {makeCurve("loss", 20, [](int step) { return 2 / (step + 1.37); })});
    run.trace = std::make_shared<const Trace>(trace);
    return run;
}

Trace makeRoundedTrace()
{
    return *makeTrace({.getFactor = [](const TraceSpec::Location&) { return 1.0000002F; }});
}

void verifyMissingEvidence(const Comparison& result, Kind kind, const std::string& run, const std::string& metric = {})
{
    QCOMPARE(result.verdict, Undecided);
    QCOMPARE(result.undecidedReason, UndecidedReason::MissingEvidence);
    QCOMPARE(result.missingEvidence.front().kind, kind);
    QCOMPARE(result.missingEvidence.front().run, run);
    QCOMPARE(result.missingEvidence.front().metric, metric);
}

} // namespace

class EvidenceTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void completeRunsPass()
    {
        const Comparison result = compareRuns(makeTraining("a"), makeTraining("b"));
        QCOMPARE(result.verdict, Identical);
        QVERIFY(result.missingEvidence.empty());
        QCOMPARE(compareGroups(makeSeeds(0), makeSeeds(10)).verdict, Noise);
    }

    void unfinishedRunOnEitherSideIsUndecided()
    {
        for (const auto& [status, kind] : {std::pair(RunStatus::Failed, Kind::RunFailed),
                                           {RunStatus::Cancelled, Kind::RunCancelled},
                                           {RunStatus::Running, Kind::StillRunning}}) {
            Run unfinishedRun = makeTraining("unfinished");
            unfinishedRun.info.status = status;
            verifyMissingEvidence(compareRuns(makeTraining("other"), unfinishedRun), kind, "unfinished");
            verifyMissingEvidence(compareRuns(unfinishedRun, makeTraining("other")), kind, "unfinished");
            verifyMissingEvidence(compareRuns(makeTraining("other"), unfinishedRun, {.metrics = {"loss"}}), kind,
                                  "unfinished");
        }
    }

    void runningJobGetsProvisionalVerdictAndCanDiverge()
    {
        Run runningRun = makeTraining("b", 50);
        runningRun.info.status = RunStatus::Running;
        QCOMPARE(compareRuns(makeTraining("a"), runningRun, {.allowRunning = true}).verdict, Identical);
        runningRun.series.front() = truncateSeries(makeLoss(scaleFromStep(30, 1.5)), 50);
        QCOMPARE(compareRuns(makeTraining("a"), runningRun).firstDivergence.value_or(DivergencePoint()).step, 30);
    }

    void shortRunPassesOnlyOnRequest_data()
    {
        QTest::addColumn<Properties>("settingsA");
        QTest::addColumn<Properties>("settingsB");
        QTest::addColumn<bool>("shouldPass");
        const auto addRow = [](const char* name, const char* key, const Value& a, const Value& b, bool shouldPass) {
            QTest::newRow(name) << Properties{{key, a}} << Properties{{key, b}} << shouldPass;
        };
        addRow("equal steps", "steps", 600.0, 600.0, false);
        addRow("fewer steps", "trainer.max_steps", 600.0, 150.0, true);
        addRow("fewer epochs", "arg.epochs", std::string("4"), std::string("1"), true);
        addRow("stops before its own limit", "max_epochs", 4.0, 3.0, false);
        addRow("limit on one side", "max_steps", -1.0, 150.0, true);
        addRow("unreached limit on one side", "max_steps", Value(), 600.0, false);
        addRow("warm-up", "warmup_steps", 600.0, 150.0, false);
        addRow("checkpoint state", "epoch", 4.0, 1.0, false);
        addRow("goes on past the limit", "num_steps", 2048.0, 128.0, false);
        addRow("reference stops before its limit", "max_steps", 6000.0, 150.0, true);
        QTest::newRow("another setting sets the length")
            << Properties{{"n_steps", 2048.0}, {"total_timesteps", 600.0}}
            << Properties{{"n_steps", 512.0}, {"total_timesteps", 600.0}} << false;
    }

    void shortRunPassesOnlyOnRequest()
    {
        QFETCH(Properties, settingsA);
        QFETCH(Properties, settingsB);
        QFETCH(bool, shouldPass);
        const Comparison result =
            compareRuns(makeTraining("a", fullStepCount, settingsA), makeTraining("b", 150, settingsB));
        QCOMPARE(result.comparedVerdict, Identical);
        if (shouldPass) {
            QCOMPARE(result.verdict, Identical);
        } else {
            verifyMissingEvidence(result, Kind::StoppedEarly, "b");
            QCOMPARE(result.missingEvidence.front().step, 149);
        }
    }

    void runStoppedOnRequestNeedsNoEvaluation()
    {
        Run stoppedRun = makeTraining("b", 50);
        stoppedRun.info.stoppedOnRequest = true;
        QCOMPARE(compareRuns(makeTraining("a"), stoppedRun).verdict, Identical);
    }

    void shorterBaselinePasses() { QCOMPARE(compareRuns(makeTraining("a", 50), makeTraining("b")).verdict, Identical); }

    void longerRunMustReachItsOwnLimit()
    {
        const Run baseline = makeTraining("a", 100, {{"epochs", 1.0}});
        QCOMPARE(compareRuns(baseline, makeTraining("b", 600, {{"epochs", 6.0}})).verdict, Identical);
        Run incompleteRun = makeTraining("b", 300, {{"epochs", 6.0}});
        verifyMissingEvidence(compareRuns(baseline, incompleteRun), Kind::StoppedEarly, "b");
        incompleteRun.info.status = RunStatus::Finished;
        QCOMPARE(compareRuns(baseline, incompleteRun).verdict, Identical);
    }

    void leadingNanEvaluationsDuringTrainingAreUndecided()
    {
        const Run b = makeRun("b", {makeLoss(), makeAccuracy(100, setNanBetween(0, 400))});
        verifyMissingEvidence(compareRuns(makeTraining("a"), b), Kind::NonFiniteMetric, "b", "val_acc");
        QCOMPARE(compareRuns(b, b).verdict, Identical);
    }

    void baselineWithSingleStepIsUndecided()
    {
        verifyMissingEvidence(compareRuns(makeRun("a", {truncateSeries(makeLoss(), 1)}), makeRun("b", {makeLoss()})),
                              Kind::MetricStoppedEarly, "a", "loss");
    }

    void regressionAfterBaselineEndsIsUndecided()
    {
        const Run baseline = makeTraining("a", 300);
        verifyMissingEvidence(compareRuns(baseline, makeRun("b", {makeLoss(scaleFromStep(400, 20)), makeAccuracy()})),
                              Kind::MetricStoppedEarly, "a", "loss");
        verifyMissingEvidence(
            compareRuns(baseline, makeRun("b", {makeLoss(), makeAccuracy(100, scaleFromStep(500, 0.1))})),
            Kind::MetricStoppedEarly, "a", "val_acc");
        QCOMPARE(compareRuns(baseline, makeRun("b", {makeLoss(scaleFromStep(599, 20)), makeAccuracy()})).verdict,
                 Identical);

        std::vector<Run> a = makeSeeds(0);
        std::ranges::for_each(a, [](Run& run) { run.series.front() = truncateSeries(run.series.front(), 300); });
        std::vector<Run> b = makeSeeds(10);
        QCOMPARE(compareGroups(a, b).verdict, Noise);
        b[2] = makeSeed(12, scaleFromStep(400, 20, scaleFromStep(0, 1.02)));
        const Comparison result = compareGroups(a, b);
        verifyMissingEvidence(result, Kind::MetricStoppedEarly, "seed0", "loss");
        QCOMPARE(result.missingEvidence.front().referenceRun, "seed12");
    }

    void nanRangeBetweenCommonStepsIsUndecided()
    {
        const Run sparseRun = makeRun("a", {makeLoss(keepValue, 0, 100)});
        const Comparison result = compareRuns(sparseRun, makeRun("b", {makeLoss(setNanBetween(210, 260))}));
        verifyMissingEvidence(result, Kind::NonFiniteMetric, "b", "loss");
        QCOMPARE(result.missingEvidence.front().step, 210);
        QCOMPARE(result.missingEvidence.front().expectedStep, 260);
        QCOMPARE(compareRuns(sparseRun, makeRun("b", {makeLoss(setNanBetween(210, 212))})).verdict, Identical);
        const Series intermittentLoss = makeLoss(setNanBetween(210, 260));
        QCOMPARE(compareRuns(makeRun("a", {intermittentLoss}), makeRun("b", {intermittentLoss})).verdict, Identical);
    }

    void lossThatEndsBeforeItsRunIsUndecided()
    {
        verifyMissingEvidence(
            compareRuns(makeTraining("a"), makeRun("b", {truncateSeries(makeLoss(), 590), makeAccuracy()})),
            Kind::MetricStoppedEarly, "b", "loss");
        QCOMPARE(
            compareRuns(makeTraining("a"), makeRun("b", {truncateSeries(makeLoss(), 599), makeAccuracy()})).verdict,
            Identical);
    }

    void resumedRunIsMeasuredFromItsFirstStep()
    {
        const auto shiftSteps = [](Run run) {
            std::ranges::for_each(run.series.front().points.steps, [](std::int64_t& step) { step += 100'000; });
            return run;
        };
        verifyMissingEvidence(compareRuns(shiftSteps(makeRun("a", {makeLoss()})),
                                          shiftSteps(makeRun("b", {truncateSeries(makeLoss(), 100)}))),
                              Kind::StoppedEarly, "b");
    }

    void longerLoggingIntervalIsNoEarlyStop()
    {
        QCOMPARE(compareRuns(makeRun("a", {makeLoss()}), makeRun("b", {makeLoss(keepValue, 0, 100)})).verdict,
                 Identical);
    }

    void metricThatIsNanThroughoutOnOneSideHasDiverged()
    {
        const Run invalidRun = makeRun("b", {makeLoss(), makeAccuracy(100, scaleFromStep(0, std::nan("")))});
        for (const Comparison& result :
             {compareRuns(makeTraining("a"), invalidRun), compareRuns(invalidRun, makeTraining("a"))}) {
            QCOMPARE(result.verdict, Diverged);
            QCOMPARE(result.firstDivergence->step, 99);
            QCOMPARE(result.firstDivergence->metric, "val_acc");
        }
        QCOMPARE(compareRuns(makeTraining("a"), invalidRun, {.metrics = {"loss"}}).verdict, Identical);
    }

    void lossThatIsNanOnBothSidesIsUndecided()
    {
        const Series nanLoss = makeLoss(scaleFromStep(0, std::nan("")));
        verifyMissingEvidence(compareRuns(makeRun("a", {nanLoss}), makeRun("b", {nanLoss})), Kind::NonFiniteMetric, "b",
                              "loss");
    }

    void metricMissingOnEitherSideIsUndecided()
    {
        const Run incompleteRun = makeRun("lacking", {makeLoss()});
        verifyMissingEvidence(compareRuns(makeTraining("other"), incompleteRun), Kind::MissingMetric, "lacking",
                              "val_acc");
        verifyMissingEvidence(compareRuns(incompleteRun, makeTraining("other")), Kind::MissingMetric, "lacking",
                              "val_acc");
        QCOMPARE(compareRuns(makeTraining("other"), incompleteRun, {.metrics = {"loss"}}).verdict, Identical);
    }

    void missingMetricThatDoesNotDecidePasses()
    {
        const Run a =
            makeRun("a", {makeLoss(), makeLoss(keepValue, 1, 1, "grad_norm"), makeLoss(keepValue, 2, 1, "trace/loss"),
                          makeCurve("precision", fullStepCount, [](int) { return 16; })});
        QCOMPARE(compareRuns(a, makeRun("b", {makeLoss()})).verdict, Identical);
    }

    void missingFinalEvaluationIsUndecided()
    {
        const Run incompleteRun = makeRun("b", {makeLoss(), truncateSeries(makeAccuracy(10), 590)});
        verifyMissingEvidence(compareRuns(makeRun("a", {makeLoss(), makeAccuracy(10)}), incompleteRun),
                              Kind::MetricStoppedEarly, "b", "val_acc");
    }

    void evaluationsWithoutCommonStepsAreUndecided()
    {
        verifyMissingEvidence(compareRuns(makeTraining("a"), makeRun("b", {makeLoss(), makeAccuracy(97)})),
                              Kind::NoCommonSteps, "", "val_acc");
        QCOMPARE(compareRuns(makeTraining("a"), makeRun("b", {makeLoss(), makeAccuracy(20)})).verdict, Identical);
    }

    void groupThatStopsEarlyIsUndecided()
    {
        std::vector<Run> b = makeSeeds(10);
        std::ranges::for_each(b, [](Run& run) { run.series.front() = truncateSeries(run.series.front(), 100); });
        verifyMissingEvidence(compareGroups(makeSeeds(0), b), Kind::StoppedEarly, "seed10");
    }

    void invalidSeedInGroupIsReported()
    {
        const auto verifyOnBothSides = [](const Run& invalidRun, Kind kind, const std::string& metric) {
            std::vector<Run> group = makeSeeds(10);
            group.push_back(invalidRun);
            verifyMissingEvidence(compareGroups(makeSeeds(0), group), kind, invalidRun.info.name, metric);
            verifyMissingEvidence(compareGroups(group, makeSeeds(0)), kind, invalidRun.info.name, metric);
        };
        // Seed 12 is in the group already, so that is a rerun, which the statistics count once.
        for (const int seed : {30, 12}) {
            const ValueTransform levelTransform = scaleFromStep(0, 1.02);
            Run failedRun = makeSeed(seed, levelTransform, "-broken");
            failedRun.info.status = RunStatus::Failed;
            verifyOnBothSides(failedRun, Kind::RunFailed, "");
            Run truncatedRun = makeSeed(seed, levelTransform, "-broken");
            truncatedRun.series.front() = truncateSeries(truncatedRun.series.front(), 450);
            verifyOnBothSides(truncatedRun, Kind::StoppedEarly, "");
            verifyOnBothSides(makeSeed(seed, scaleFromStep(500, std::nan(""), levelTransform), "-broken"),
                              Kind::NonFiniteMetric, "loss");
            verifyOnBothSides(makeSeed(seed, scaleFromStep(300, 1.5, levelTransform), "-broken"), Kind::OutlierSeed,
                              "loss");
        }
    }

    void nanRangeInOneSeedIsNamed()
    {
        std::vector<Run> b = makeSeeds(10);
        b.push_back(makeSeed(30, scaleFromStep(0, 1.02, setNanBetween(100, 200))));
        verifyMissingEvidence(compareGroups(makeSeeds(0), b), Kind::NonFiniteMetric, "seed30", "loss");
    }

    void outlierInEachGroupIsUndecided()
    {
        std::vector<Run> a = makeSeeds(0);
        std::vector<Run> b = makeSeeds(10);
        a.push_back(makeSeed(30, scaleFromStep(300, 5)));
        b.push_back(makeSeed(31, scaleFromStep(300, 5)));
        const Comparison result = compareGroups(a, b);
        QCOMPARE(result.verdict, Undecided);
        QCOMPARE(std::ranges::count(result.missingEvidence, Kind::OutlierSeed, &MissingEvidence::kind), 1);
    }

    void failedRunAmongPairedSeedsIsNamed()
    {
        std::vector<Run> b = makeSeeds(0);
        std::ranges::for_each(b, [](Run& run) { run.info.id = run.info.name += "-again"; });
        QCOMPARE(compareGroups(makeSeeds(0), b).verdict, Identical);
        b[3].info.status = RunStatus::Failed;
        verifyMissingEvidence(compareGroups(makeSeeds(0), b), Kind::RunFailed, "seed3-again");
    }

    void seedWithoutMetricsIsNamedInError()
    {
        std::vector<Run> b = makeSeeds(10);
        b.push_back(makeRun("empty-seed", {}));
        try {
            compareGroups(makeSeeds(0), b);
            QFAIL("compareGroups() did not throw");
        } catch (const Error& error) {
            VERIFY_CONTAINS(error.what(), "empty-seed");
        }
    }

    void untracedPartPassesOnlyIfItHidesNoDifference_data()
    {
        QTest::addColumn<QString>("omissionId");
        QTest::addColumn<Verdict>("ifIdentical");
        QTest::addColumn<Verdict>("ifRounded");
        QTest::newRow("compiled") << "probe.compiled_module_untraced" << Identical << Rounding;
        QTest::newRow("sharded") << "probe.sharded_parameters_untraced" << Identical << Undecided;
        QTest::newRow("stopped") << "probe.tracing_stopped" << Undecided << Undecided;
        QTest::newRow("no id") << "" << Undecided << Undecided;
    }

    void untracedPartPassesOnlyIfItHidesNoDifference()
    {
        QFETCH(QString, omissionId);
        Trace partialTrace = *makeTrace({});
        partialTrace.omissions = {Message(omissionId.toStdString(), {}, "untraced")};
        const Run b = makeTracedRun("b", partialTrace);
        QTEST(compareRuns(makeTracedRun("a", *makeTrace({})), b).verdict, "ifIdentical");
        QTEST(compareRuns(makeTracedRun("a", makeRoundedTrace()), b).verdict, "ifRounded");
        QCOMPARE(compareRuns(makeTracedRun("a", makeRoundedTrace()), b, {.metrics = {"loss"}}).verdict, Identical);
    }

    void traceWithoutEndPassesIfStoppedOnRequest()
    {
        Trace unterminatedTrace = *makeTrace({});
        unterminatedTrace.omissions = {Message(std::string(untraced::unterminatedJournal), {}, "unterminated")};
        Run b = makeTracedRun("b", unterminatedTrace);
        verifyMissingEvidence(compareRuns(makeTracedRun("a", *makeTrace({})), b), Kind::NotTraced, "b");
        b.info.stoppedOnRequest = true;
        QCOMPARE(compareRuns(makeTracedRun("a", *makeTrace({})), b).verdict, Identical);
    }

    void evaluationInOneTraceOnlyIsUndecided()
    {
        Trace traceWithEvaluation = *makeTrace({});
        traceWithEvaluation.steps[9].getPhase(Phase::Eval) = traceWithEvaluation.steps[9].getPhase(Phase::Forward);
        verifyMissingEvidence(compareRuns(makeTracedRun("a", traceWithEvaluation), makeTracedRun("b", *makeTrace({}))),
                              Kind::EvaluationNotCompared, "");
    }

    void manualRateThatDiffersAfterVerifiedStepsIsUndecided()
    {
        const auto addRate = [](Trace trace, double lateRate) {
            const auto site = static_cast<std::uint32_t>(trace.sites.size());
            trace.sites.push_back({{Phase::Update, TensorRole::Option, "", "0.0.lr"}});
            trace.scalarRecords = {{0, 0.1, site}, {15, lateRate, site}};
            trace.steps[14].getPhase(Phase::Eval).hash = 1;
            return trace;
        };
        const auto isDetailed = [](std::int64_t step) { return step < 3; };
        const Trace referenceTrace = *makeTrace({.isFullTraceStep = isDetailed});
        const Trace driftingTrace =
            *makeTrace({.isFullTraceStep = isDetailed, .getFactor = [](const TraceSpec::Location& location) {
                            return location.step < 5 ? 1.0000002F : 1.01F;
                        }});
        const Run a = makeTracedRun("a", addRate(referenceTrace, 0.01));
        QCOMPARE(compareRuns(a, makeTracedRun("b", addRate(driftingTrace, 0.01))).verdict, Rounding);
        verifyMissingEvidence(compareRuns(a, makeTracedRun("b", addRate(driftingTrace, 0.05))), Kind::UnverifiedOption,
                              "b", "lr");
    }
};

QTEST_GUILESS_MAIN(EvidenceTest)
#include "evidence_test.moc"
