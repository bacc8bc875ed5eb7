// The precedence of the methods' verdicts and of the evidence gate.
#include "core/compare/combineverdicts.h"
#include "tests/compare/syntheticcurves.h"

using namespace rundiff;
using namespace rundiff::test;
using enum Verdict;

namespace {

MethodVerdict makeDivergedResult(std::int64_t step)
{
    const DivergencePoint point{step, "loss"};
    return {.verdict = Diverged, .firstDivergence = point, .metrics = {{Diverged, point}}};
}

/// Combines `results` for two runs with equal losses, of which B has `statusB`.
Comparison combineWithStatus(const MethodVerdicts& results, RunStatus statusB = RunStatus::Finished)
{
    const Run a = makeRun("a", {makeLoss()});
    Run b = makeRun("b", {makeLoss()});
    b.info.status = statusB;
    const CompareOptions options;
    const MetricComparison metric{.name = "loss", .nameInB = "loss", .role = MetricRole::Loss, .isDeciding = true};
    return combineVerdicts(results, {{&a, 1}, {&b, 1}, options}, {.metrics = {metric}});
}

} // namespace

class CombineVerdictsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void eachMethodOverridesThoseOfLowerPrecedence()
    {
        MethodVerdicts results;
        std::int64_t step = 0;
        for (std::optional<MethodVerdict>* result : {&results.values, &results.singlePair, &results.loggingMismatch,
                                                     &results.stepAxis, &results.trace, &results.seeds}) {
            *result = makeDivergedResult(++step);
            const Comparison comparison = combineWithStatus(results);
            QCOMPARE(comparison.firstDivergence->step, step);
            QCOMPARE(comparison.metrics.front().firstDivergence->step, step);
        }
    }

    void passingTraceVerdictOverridesDivergedValues()
    {
        const MethodVerdict trace{.verdict = Rounding, .basis = Basis::Trace, .metrics = {{Rounding}}};
        const Comparison comparison = combineWithStatus({.trace = trace, .values = makeDivergedResult(7)});
        QCOMPARE(comparison.verdict, Rounding);
        QCOMPARE(comparison.basis, Basis::Trace);
        QVERIFY(!comparison.firstDivergence);
    }

    void failedRunOverridesPassingVerdictButNotDivergence()
    {
        const MethodVerdict rounding{.verdict = Rounding, .metrics = {{Rounding}}};
        const Comparison gatedResult = combineWithStatus({.values = rounding}, RunStatus::Failed);
        QCOMPARE(gatedResult.verdict, Undecided);
        QCOMPARE(gatedResult.undecidedReason, UndecidedReason::MissingEvidence);
        QCOMPARE(gatedResult.comparedVerdict, Rounding);

        const Comparison divergedResult = combineWithStatus({.values = makeDivergedResult(7)}, RunStatus::Failed);
        QCOMPARE(divergedResult.verdict, Diverged);
        QCOMPARE(divergedResult.firstDivergence->step, 7);
        QCOMPARE(divergedResult.missingEvidence.front().kind, MissingEvidence::Kind::RunFailed);
    }

    void failedRunReplacesOnlyTooFewSeedsAsUndecidedReason()
    {
        const auto getReason = [](UndecidedReason reason) {
            const MethodVerdict result{.verdict = Undecided, .undecidedReason = reason, .metrics = {{Undecided}}};
            return combineWithStatus({.values = result}, RunStatus::Failed).undecidedReason;
        };
        QCOMPARE(getReason(UndecidedReason::TooFewSeeds), UndecidedReason::MissingEvidence);
        QCOMPARE(getReason(UndecidedReason::DriftBeyondNoise), UndecidedReason::DriftBeyondNoise);
    }

    void restrictedVerdictDependsOnlyOnSelectedMetrics()
    {
        MethodVerdict result = makeDivergedResult(5);
        result.metrics.insert(
            result.metrics.end(),
            {{Rounding}, {Diverged, DivergencePoint{30, "val_loss"}}, {Diverged, DivergencePoint{20, "val_acc"}}});
        const MethodVerdict roundingResult = restrictToMetrics(result, std::vector<std::size_t>{1});
        QCOMPARE(roundingResult.verdict, Rounding);
        QVERIFY(!roundingResult.firstDivergence);

        const MethodVerdict divergedResult = restrictToMetrics(result, std::vector<std::size_t>{1, 2, 3});
        QCOMPARE(divergedResult.verdict, Diverged);
        QCOMPARE(divergedResult.firstDivergence->step, 20);
        QCOMPARE(divergedResult.decisiveMetricIndex, 2);
    }
};

QTEST_GUILESS_MAIN(CombineVerdictsTest)
#include "combineverdicts_test.moc"
