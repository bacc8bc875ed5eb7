#include "core/diagnose/diagnose.h"
#include "core/diagnose/rulehelpers.h"
#include "tests/compare/syntheticcurves.h"

using namespace rundiff;
using namespace rundiff::test;

namespace {

using CauseIds = std::vector<std::string>;

CauseIds diagnoseCauseIds(std::vector<Series> a, std::vector<Series> b)
{
    CauseIds ids;
    for (const Cause& cause : diagnosePair(makeRun("a", std::move(a)), makeRun("b", std::move(b))).causes) {
        ids.push_back(cause.id);
    }
    return ids;
}

Series makeDoubledRateCurve(int onset)
{
    return makeCurve("lr", 600, [=](int step) { return step >= onset ? 0.2 : 0.1; });
}

} // namespace

class CausesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void learningRateChangeBeforeLossDivergenceIsReported()
    {
        const std::vector baseline{makeLoss(), makeDoubledRateCurve(600)};
        QCOMPARE(diagnoseCauseIds(baseline, {makeLoss(scaleFromStep(101, 1.1)), makeDoubledRateCurve(100)}),
                 CauseIds{"learning_rate_differs"});
        QCOMPARE(diagnoseCauseIds(baseline, {makeLoss(scaleFromStep(101, 1.1)), makeDoubledRateCurve(300)}),
                 CauseIds{});
        QCOMPARE(diagnoseCauseIds(baseline, {makeLoss(), makeDoubledRateCurve(100)}), CauseIds{});
    }

    void learningRateLoggedOneStepEarlyIsNotReported()
    {
        const auto makeWarmUpCurve = [](int stepOffset) {
            return makeCurve("lr", 600, [=](int step) { return 1e-5 * (step + 1 + stepOffset); });
        };
        QCOMPARE(
            diagnoseCauseIds({makeLoss(), makeWarmUpCurve(0)}, {makeLoss(scaleFromStep(400, 3)), makeWarmUpCurve(1)}),
            CauseIds{});
    }

    void scaledMetricWithDivergedLossIsNotLoggingOnly()
    {
        const auto makeAccuracyCurve = [](double scale) {
            return makeLoss([=](int, double value) { return scale * (1 - value / 4); }, 1, 1, "acc");
        };
        QCOMPARE(diagnoseCauseIds({makeLoss(), makeAccuracyCurve(1)}, {makeLoss(), makeAccuracyCurve(100)}),
                 CauseIds{"logging_only"});
        QCOMPARE(diagnoseCauseIds({makeLoss(), makeAccuracyCurve(1)},
                                  {makeLoss(scaleFromStep(400, 3)), makeAccuracyCurve(100)}),
                 CauseIds{});
    }

    void checkReportsFailedRunWithHealthyCurves()
    {
        Run failedRun = makeRun("failed", {makeLoss()});
        failedRun.info.status = RunStatus::Failed;
        const std::vector<Cause> causes = checkRun(failedRun);
        QCOMPARE(causes.size(), 1);
        QCOMPARE(causes.front().id, "run_failed");
    }

    void notLearningUsesTotalLoss()
    {
        const auto regularizationLoss = makeCurve("l2_loss", 600, [](int) { return 0.01; });
        const ValueTransform holdAtChance = [](int step, double) { return std::log(10) + 0.01 * std::sin(1.7 * step); };
        QCOMPARE(diagnoseCauseIds({makeLoss(keepValue, 0, 1, "total_loss"), regularizationLoss},
                                  {makeLoss(holdAtChance, 1, 1, "total_loss"), regularizationLoss}),
                 CauseIds{"not_learning"});
    }

    void nonFiniteLossIsCauseOnlyWhenOneSided()
    {
        const ValueTransform injectNan = scaleFromStep(300, std::nan(""));
        const ValueTransform injectSingleOverflow = [](int step, double value) {
            return step == 300 ? HUGE_VAL : value;
        };
        QCOMPARE(diagnoseCauseIds({makeLoss()}, {makeLoss(injectNan, 1)}), CauseIds{"non_finite"});
        QCOMPARE(diagnoseCauseIds({makeLoss(injectNan)}, {makeLoss(injectNan, 1)}), CauseIds{});
        QCOMPARE(diagnoseCauseIds({makeLoss()}, {makeLoss(injectSingleOverflow, 1)}), CauseIds{});
    }

    void worldSizeAppliesOnlyToLauncherCommands()
    {
        Run run = makeRun("a", {makeLoss()});
        run.info.command.arguments = {"python", "train.py", "--devices", "2"};
        QVERIFY(!rules::isSettingApplicable(run, "world_size") && rules::isSettingApplicable(run, "arg.devices"));
        run.info.command.arguments = {"/env/bin/torchrun", "train.py"};
        QVERIFY(rules::isSettingApplicable(run, "world_size"));
    }

    void nonFiniteLossOnBothSidesIsSharedCause()
    {
        const Run nonFiniteRun = makeRun("a", {makeLoss(scaleFromStep(300, std::nan("")))});
        const Diagnosis diagnosis =
            diagnosePair(nonFiniteRun, makeRun("b", {makeLoss(scaleFromStep(300, std::nan("")), 1)}));
        QCOMPARE(diagnosis.sharedCauses.at(0).id, "non_finite");
        QCOMPARE(checkRun(nonFiniteRun).at(0).location->step, 300);
        QVERIFY(checkRun(makeRun("sound", {makeLoss()})).empty());
    }
};

QTEST_GUILESS_MAIN(CausesTest)
#include "causes_test.moc"
