#include "core/base/error.h"
#include "core/compare/compare.h"
#include "tests/compare/syntheticcurves.h"

using namespace rundiff;
using namespace rundiff::test;
using enum Verdict;

namespace {

Comparison compareSeries(std::vector<Series> a, std::vector<Series> b, Properties settingsA = {},
                         Properties settingsB = {})
{
    return compareRuns(makeRun("a", std::move(a), std::move(settingsA)),
                       makeRun("b", std::move(b), std::move(settingsB)));
}

std::int64_t getDivergenceStep(const Comparison& comparison)
{
    return comparison.verdict == Diverged ? comparison.firstDivergence->step : -1;
}

/// The error of a fault-free pair: rounding, a ReLU flip at step 100, and growth up to a few percent.
double getReluFlipDrift(int step)
{
    return step < 100 ? 3e-7 : std::min(0.05, 4e-3 * std::pow(1.03, step - 100));
}

Series roundToDecimals(int decimals, Series series)
{
    const double scale = std::pow(10, decimals);
    for (double& value : series.points.values) {
        value = std::round(value * scale) / scale;
    }
    series.printPrecision = {decimals + 1, decimals};
    return series;
}

} // namespace

class VerdictsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void equalValuesAreIdentical()
    {
        const ValueTransform setNanTail = scaleFromStep(300, std::nan(""));
        const Comparison result = compareSeries({makeLoss(setNanTail)}, {makeLoss(setNanTail)});
        QCOMPARE(result.comparedVerdict, Identical);
        QVERIFY(!result.firstDifference && !result.firstDivergence);
    }

    void smallChangeAfterEqualValuesIsDiverged()
    {
        for (int seed = 0; seed < 20; ++seed) {
            QCOMPARE(getDivergenceStep(
                         compareSeries({makeLoss(keepValue, seed)}, {makeLoss(scaleFromStep(200, 1.0005), seed)})),
                     200);
            QCOMPARE(
                getDivergenceStep(compareSeries({makeLoss(keepValue, seed)}, {makeLoss(scaleFromStep(1, 1.02), seed)})),
                1);
            QCOMPARE(getDivergenceStep(compareSeries({makeLoss(keepValue, seed, 50)},
                                                     {makeLoss(scaleFromStep(280, 1.05), seed, 50)})),
                     300);
        }
    }

    void equalFirstPointDoesNotMaskUnalignedDivergence()
    {
        const ValueTransform scaleUp = scaleFromStep(1, 20);
        QCOMPARE(compareSeries({makeLoss(keepValue, 0, 29)}, {makeLoss(scaleUp, 0, 31)}).verdict, Diverged);
        Series shiftedLoss = makeLoss(scaleUp, 0, 10);
        std::ranges::for_each(shiftedLoss.points.steps, [](std::int64_t& step) { step += 9; });
        for (const char* name : {"params", "top_k"}) {
            const Series constantSeries = makeCurve(name, 600, [](int) { return 4; });
            QCOMPARE(compareSeries({makeLoss(keepValue, 0, 10), constantSeries}, {shiftedLoss, constantSeries}).verdict,
                     Diverged);
        }
    }

    void nanInNonEvaluationRowsIsMissingData()
    {
        const auto makeSparseValidation = [](int interval) {
            return makeLoss(
                [=](int step, double value) { return step % interval == interval - 1 ? value : std::nan(""); }, 1, 1,
                "val_loss");
        };
        QCOMPARE(compareSeries({makeLoss(), makeSparseValidation(50)}, {makeLoss(), makeSparseValidation(100)}).verdict,
                 Identical);
        QCOMPARE(
            compareSeries({makeLoss(), makeSparseValidation(200)}, {makeLoss(), makeSparseValidation(400)}).verdict,
            Identical);
        Series nanSeries = makeSparseValidation(300);
        nanSeries.points.values.back() = std::nan("");
        QCOMPARE(getDivergenceStep(compareSeries({makeLoss(), makeSparseValidation(300)}, {makeLoss(), nanSeries})),
                 599);
    }

    void interpolationErrorOfSparseEvaluationIsIgnored()
    {
        const Series denseAccuracy = makeSeries("val_acc", {.steps = {100, 200, 300}, .values = {0.8, 0.88, 0.9}});
        const Series sparseAccuracy = makeSeries("val_acc", {.steps = {0, 599}, .values = {0.1, 0.9}});
        QCOMPARE(compareSeries({makeLoss(), denseAccuracy}, {makeLoss(), sparseAccuracy}).comparedVerdict, Identical);
    }

    void evaluationWithOffsetStepsOrUnusualNameIsCompared()
    {
        const auto makeScore = [](const std::string& name, double level, int shift) {
            Series series = makeCurve(name, 600, [&](int step) { return level * (1 - std::exp(-(step + 1) / 50.0)); });
            std::ranges::for_each(series.points.steps, [&](std::int64_t& step) { step = 2 * step + shift; });
            return series;
        };
        const auto getVerdict = [&](const std::string& name, double level, int shift) {
            return compareSeries({makeLoss(), makeScore(name, 0.9, 0)}, {makeLoss(), makeScore(name, level, shift)})
                .comparedVerdict;
        };
        QCOMPARE(getVerdict("val_acc", 0.9, 1), Identical);
        QCOMPARE_GE(getVerdict("val_acc", 0.1, 1), Undecided);
        const auto makeExactMatch = [](double factor) {
            return makeLoss(scaleFromStep(0, factor), 5, 1, "eval_exact_match");
        };
        QCOMPARE_GE(compareSeries({makeLoss(), makeExactMatch(1)}, {makeLoss(), makeExactMatch(0.01)}).verdict,
                    Undecided);
    }

    void nanTailIsNotTreatedAsPlaceholders()
    {
        const ValueTransform setIntermittentNan = [](int step, double value) {
            return step >= 200 || (step > 170 && step % 7 == 0) ? std::nan("") : value;
        };
        QCOMPARE(compareSeries({makeLoss()}, {makeLoss(setIntermittentNan)}).verdict, Diverged);
        const ValueTransform setPlaceholderNan = [](int step, double value) {
            return step % 10 == 0 ? value : std::nan("");
        };
        QCOMPARE(getDivergenceStep(compareSeries({makeLoss(setPlaceholderNan)},
                                                 {makeLoss(scaleFromStep(300, std::nan(""), setPlaceholderNan))})),
                 300);
    }

    void epochAxisAgainstStepAxisThrows()
    {
        const Series epochLoss =
            makeCurve("loss", 20, [](int epoch) { return 0.2 + 2 * std::exp(-(epoch + 0.5) / 5); });
        QVERIFY_THROWS_EXCEPTION(Error, compareSeries({makeLoss()}, {epochLoss}, {}, {{"logged_by_epoch", true}}));
    }

    void collapseIsNeverClassifiedAsBetter()
    {
        for (const auto& [name, start, goodValue, badValue] : {std::tuple("val_acc", 0.8, 0.86, 0.3),
                                                               {"val_f1", 0.8, 0.86, 0.3},
                                                               {"wer", 0.2, 0.15, 0.9},
                                                               {"reward", 10.0, 9.0, 4.0},
                                                               {"loss_D", 1.4, 1.2, 0.01},
                                                               {"elbo", -200.0, -98.0, -180.0}}) {
            const auto makeConvergingCurve = [&](double end) {
                return makeCurve(name, 50, [&](int step) { return std::lerp(end, start, std::exp(-step / 5.0)); });
            };
            const ConvergenceOutcome convergence =
                compareSeries({makeConvergingCurve(goodValue)}, {makeConvergingCurve(badValue)})
                    .metrics.front()
                    .effect->convergence;
            QVERIFY2(convergence != ConvergenceOutcome::Better && convergence != ConvergenceOutcome::Ahead, name);
        }
    }

    void monotonicDescentIsNotCountedAsNoise()
    {
        const auto makeEpochLoss = [](const std::vector<double>& values) {
            return makeCurve("epoch_loss", 5, [&](int step) { return values[step]; });
        };
        const Comparison result =
            compareSeries({makeEpochLoss({2.01234567, 1.21234567, 0.81234567, 0.61234567, 0.51234567})},
                          {makeEpochLoss({2.01234567, 1.21234579, 0.81234591, 0.85234567, 0.95234567})});
        QCOMPARE_GE(result.verdict, Undecided);
    }

    void nonFiniteLossIsDivergedWithoutFinalMean()
    {
        for (const double nonFiniteValue : {std::nan(""), HUGE_VAL}) {
            const Comparison result = compareSeries({makeCurve("loss", 6, [](int step) { return 2.0 / (step + 1); })},
                                                    {makeCurve("loss", 6, [&](int) { return nonFiniteValue; })});
            QCOMPARE(getDivergenceStep(result), 0);
            QVERIFY(!result.metrics.front().effect || std::isnan(result.metrics.front().effect->finalMeanB));
        }
    }

    void lastBitsAreRounding()
    {
        const Comparison result = compareSeries({makeLoss()}, {makeLoss(addRelativeError(getRoundingError))});
        QCOMPARE(result.verdict, Rounding);
        QCOMPARE(result.lastVerifiedStep, 599);
        QVERIFY(result.firstDifference && !result.firstDivergence);
    }

    void gapGrowingFromRoundingIsNotDiverged()
    {
        for (int seed = 0; seed < 20; ++seed) {
            const Comparison result =
                compareSeries({makeLoss(keepValue, seed)}, {makeLoss(addRelativeError(getReluFlipDrift), seed)});
            QCOMPARE(result.verdict, Rounding);
            QCOMPARE(result.lastVerifiedStep, 99);
            for (const int interval : {10, 50, 200}) {
                QVERIFY(compareSeries({makeLoss(keepValue, seed, interval)},
                                      {makeLoss(addRelativeError(getReluFlipDrift), seed, interval)})
                            .verdict != Diverged);
            }
        }
    }

    void driftInCoarseOrSparseLogsIsNotDiverged()
    {
        // The training and validation losses at one step are not independent evidence.
        const ValueTransform scaleBetweenPoints = scaleFromStep(100, 1.05);
        QCOMPARE(compareSeries({makeLoss(keepValue, 0, 50), makeLoss(keepValue, 1, 100, "val_loss")},
                               {makeLoss(scaleBetweenPoints, 0, 50), makeLoss(scaleBetweenPoints, 1, 100, "val_loss")})
                     .verdict,
                 Undecided);

        const ValueTransform addUnstableError =
            addRelativeError([](int step) { return std::clamp(3e-7 * std::pow(4, step - 100), 3e-7, 0.2); });
        QVERIFY(compareSeries({makeLoss(keepValue, 0, 10)}, {makeLoss(addUnstableError, 0, 10)}).verdict != Diverged);

        QVERIFY(compareSeries({roundToDecimals(2, makeLoss())}, {roundToDecimals(2, makeLoss(scaleFromStep(500, 1.3)))})
                    .verdict != Diverged);

        for (const auto& [name, gap] : {std::pair("epoch_loss", 0.2), {"loss", 0.05}}) {
            const auto makeEpochLoss = [&](double size) {
                return makeCurve(name, 20, [=](int n) { return (1 + (n >= 2) * size) / (n + 1.1); });
            };
            QCOMPARE(compareSeries({makeEpochLoss(0)}, {makeEpochLoss(gap)}).verdict, Undecided);
        }
    }

    void gradualChangeAfterLongEqualPrefixIsUndecided()
    {
        const ValueTransform addLateRamp = [](int step, double value) {
            return value * (1 + 1e-6 * std::max(0, step - 300));
        };
        const Comparison result = compareSeries({makeLoss()}, {makeLoss(addLateRamp)});
        QCOMPARE(result.undecidedReason, UndecidedReason::LateFirstDifference);
        QCOMPARE(result.firstDifference->step, 301);
    }

    void blowUpAfterDriftIsDiverged()
    {
        QCOMPARE(getDivergenceStep(compareSeries(
                     {makeLoss()}, {makeLoss(scaleFromStep(500, std::nan(""), addRelativeError(getReluFlipDrift)))})),
                 500);
        QCOMPARE(getDivergenceStep(compareSeries(
                     {makeLoss()}, {makeLoss(scaleFromStep(500, 100, addRelativeError(getReluFlipDrift)))})),
                 500);
        QCOMPARE(compareSeries({makeLoss()}, {makeLoss(scaleFromStep(500, 0.01, addRelativeError(getReluFlipDrift)))})
                     .verdict,
                 Undecided);
    }

    void unknownMetricDoesNotOverrideLoss()
    {
        const Comparison result =
            compareSeries({makeLoss(), makeLoss(keepValue, 1, 1, "xyz")},
                          {makeLoss(scaleFromStep(400, 1.001)), makeLoss(keepValue, 2, 1, "xyz")});
        QCOMPARE(getDivergenceStep(result), 400);
    }

    void driftAfterTemporaryAgreementIsNotDiverged()
    {
        const ValueTransform addTransientDrift =
            addRelativeError([](int step) { return step < 300 || step >= 400 ? getReluFlipDrift(step) : 3e-7; });
        QVERIFY(compareSeries({makeLoss()}, {makeLoss(addTransientDrift)}).verdict != Diverged);
    }

    void persistentGapIsBeyondNoise()
    {
        const ValueTransform addLargeOffset = [](int step, double value) {
            return value * (1 + std::min(0.12, 2e-7 * std::pow(1.1, step)));
        };
        QCOMPARE(compareSeries({makeLoss()}, {makeLoss(addLargeOffset)}).undecidedReason,
                 UndecidedReason::DriftBeyondNoise);
        const ValueTransform addSmallOffset = [](int step, double value) {
            return value * (1 + std::min(0.03, 2e-7 * std::pow(1.1, step)));
        };
        QCOMPARE(compareSeries({makeLoss()}, {makeLoss(addSmallOffset)}).undecidedReason,
                 UndecidedReason::DriftBeyondNoise);
    }

    void driftBeyondNoiseIsUndecided()
    {
        const ValueTransform addGrowingOffset = [](int step, double value) {
            return value * (1 + std::min(1.0, 2e-7 * std::pow(1.05, step)));
        };
        const Comparison result = compareSeries({makeLoss()}, {makeLoss(addGrowingOffset)});
        QCOMPARE(result.verdict, Undecided);
        QCOMPARE(result.undecidedReason, UndecidedReason::DriftBeyondNoise);
    }

    void jumpAfterRoundingErrorIsDiverged()
    {
        const Comparison result =
            compareSeries({makeLoss()}, {makeLoss(scaleFromStep(300, 1.05, addRelativeError(getRoundingError)))});
        QCOMPARE(getDivergenceStep(result), 300);
        QVERIFY(result.firstDifference->step < 10);
        QCOMPARE(getDivergenceStep(compareSeries(
                     {makeLoss()}, {makeLoss(scaleFromStep(300, HUGE_VAL, addRelativeError(getRoundingError)))})),
                 300);
    }

    void firstGapWithinRoundingGrowthIsUndecided()
    {
        QCOMPARE(compareSeries({makeLoss()}, {makeLoss(scaleFromStep(1, 1.0005))}).undecidedReason,
                 UndecidedReason::AmbiguousFirstGap);
        QCOMPARE(
            compareSeries({makeLoss(keepValue, 0, 100)}, {makeLoss(scaleFromStep(1, 1.05), 0, 100)}).undecidedReason,
            UndecidedReason::AmbiguousFirstGap);
    }

    void halfPrecisionRaisesTolerance()
    {
        const Properties halfPrecisionSettings{{"trainer.precision", std::string("bf16-mixed")}};
        QCOMPARE(compareSeries({makeLoss()}, {makeLoss(addRelativeError([](int) { return 1e-3; }))},
                               halfPrecisionSettings, halfPrecisionSettings)
                     .verdict,
                 Rounding);
    }

    void changedLearningRateIsNeverRounding()
    {
        const Series driftingLoss = makeLoss([](int step, double value) { return value * (1 + 1.1e-6 * step); });
        QCOMPARE(compareSeries({makeLoss()}, {driftingLoss}).verdict, Rounding);
        // A learning rate cannot cause a gap that begins late, and an optimizer's name is not a numeric setting.
        QCOMPARE(
            compareSeries({makeLoss()}, {makeLoss(addRelativeError(getReluFlipDrift))}, {{"lr", 0.1}}, {{"lr", 0.11}})
                .undecidedReason,
            UndecidedReason::RelevantSettingDiffers);
        QCOMPARE(compareSeries({makeLoss()}, {driftingLoss}, {{"optimizer", std::string("adam")}},
                               {{"optimizer", std::string("fused")}})
                     .verdict,
                 Undecided);
        QCOMPARE(
            getDivergenceStep(compareSeries({makeLoss()}, {driftingLoss}, {{"optim.lr", 0.1}}, {{"optim.lr", 0.11}})),
            10);
        QCOMPARE(
            compareSeries({makeLoss()}, {driftingLoss}, {{"clip_norm", 1.0}}, {{"clip_norm", 2.0}}).undecidedReason,
            UndecidedReason::RelevantSettingDiffers);
        const auto makeRateSeries = [](double value) { return makeCurve("lr", 600, [=](int) { return value; }); };
        QCOMPARE(compareSeries({makeLoss(), makeRateSeries(0.1)}, {driftingLoss, makeRateSeries(0.11)}).undecidedReason,
                 UndecidedReason::RelevantSettingDiffers);
    }

    void runsWithoutMatchingPrefixAreUndecided()
    {
        for (int seed = 1; seed < 200; ++seed) {
            const Comparison result = compareSeries({makeLoss()}, {makeLoss(keepValue, seed)});
            QCOMPARE(result.verdict, Undecided);
            QCOMPARE(result.basis, Basis::SinglePair);
        }
    }

    void seedIndependentValuesAreNotMatchingPrefix()
    {
        const ValueTransform setUniformInitialLoss = [](int step, double value) {
            return step == 0 ? std::log(10) : value;
        };
        QCOMPARE(compareSeries({makeLoss(setUniformInitialLoss, 1)}, {makeLoss(setUniformInitialLoss, 2)}).basis,
                 Basis::SinglePair);

        const ValueTransform setConstantPrefix = [](int step, double value) { return step < 100 ? -200 : value; };
        QCOMPARE(
            compareSeries({makeLoss(setConstantPrefix, 1, 1, "reward")}, {makeLoss(setConstantPrefix, 2, 1, "reward")})
                .basis,
            Basis::SinglePair);

        const Series schedule = makeCurve("kl_weight", 2000, [](int step) { return std::sqrt(step + 2); });
        QCOMPARE(
            compareSeries({schedule, makeLoss(keepValue, 1, 1, "foo")}, {schedule, makeLoss(keepValue, 2, 1, "foo")})
                .basis,
            Basis::SinglePair);

        // Fine-tuning: the same weights are validated before the first step.
        const ValueTransform setPretrainedLoss = [](int step, double value) { return step == 0 ? 1.2345678 : value; };
        const auto makeFineTuningSeries = [&](int seed) {
            return std::vector{makeLoss(keepValue, seed), makeLoss(setPretrainedLoss, seed, 50, "val_loss")};
        };
        QCOMPARE(compareSeries(makeFineTuningSeries(1), makeFineTuningSeries(2)).basis, Basis::SinglePair);
        QCOMPARE(compareSeries({makeLoss(setPretrainedLoss, 1, 1, "val_loss")},
                               {makeLoss(setPretrainedLoss, 2, 1, "val_loss")})
                     .basis,
                 Basis::SinglePair);
    }

    void equalSeedSettingIsTrustedOnlyForRecipes()
    {
        const Properties seed{{"seed", std::int64_t{1}}};
        Run a = makeRun("a", {makeLoss()}, seed);
        Run b = makeRun("b", {makeLoss(scaleFromStep(0, 1.01))}, seed);
        QCOMPARE(compareRuns(a, b).verdict, Undecided);
        a.info.recipe = b.info.recipe = "mlp";
        QCOMPARE(getDivergenceStep(compareRuns(a, b)), 0);
        b.info.settings["seed"] = std::int64_t{2};
        QCOMPARE(compareRuns(a, b).verdict, Undecided);
    }

    void validationCanDivergeWhileTrainingMatches()
    {
        const Comparison result = compareSeries({makeLoss(), makeLoss(keepValue, 5, 100, "val_acc")},
                                                {makeLoss(), makeLoss(scaleFromStep(100, 0.99), 5, 100, "val_acc")});
        QCOMPARE(getDivergenceStep(result), 100);
        QCOMPARE(result.firstDivergence->metric, "val_acc");
        QCOMPARE(result.metrics.front().verdict, Identical);
    }

    void epochMetricIsMappedToReferenceSteps()
    {
        const auto makeEpochLoss = [](double gap) {
            return makeCurve("val_loss", 6, [=](int epoch) { return 1 / (epoch + 1.1) + gap * epoch; });
        };
        const ValueTransform addLateDrift =
            addRelativeError([](int step) { return step < 30 ? 0 : getReluFlipDrift(step); });
        QCOMPARE(compareSeries({makeLoss(), makeEpochLoss(0)}, {makeLoss(addLateDrift), makeEpochLoss(1e-3)}).verdict,
                 Rounding);
    }

    void textLogIsComparedAtPrintPrecision()
    {
        const Comparison result = compareSeries({makeLoss()}, {roundToDecimals(4, makeLoss())});
        QCOMPARE(result.verdict, Identical);
        QVERIFY(result.isEqualToPrintPrecision);
        QCOMPARE(compareSeries({roundToDecimals(4, makeLoss())},
                               {roundToDecimals(4, makeLoss(addRelativeError([](int) { return 5e-6; })))})
                     .verdict,
                 Rounding);
        QVERIFY(compareSeries({roundToDecimals(4, makeLoss())},
                              {roundToDecimals(4, makeLoss(addRelativeError(getReluFlipDrift)))})
                    .verdict != Diverged);
        QCOMPARE(getDivergenceStep(compareSeries({roundToDecimals(4, makeLoss())},
                                                 {roundToDecimals(4, makeLoss(scaleFromStep(250, 1.05)))})),
                 250);
    }

    void negativeLossIsCompared()
    {
        const auto makeNegativeLoss = [](const ValueTransform& transform) {
            return makeLoss([=](int step, double value) { return transform(step, value) - 1; });
        };
        QCOMPARE(compareSeries({makeNegativeLoss(keepValue)}, {makeNegativeLoss(addRelativeError(getRoundingError))})
                     .verdict,
                 Rounding);
        QCOMPARE(getDivergenceStep(
                     compareSeries({makeNegativeLoss(keepValue)}, {makeNegativeLoss(scaleFromStep(400, 1.1))})),
                 400);
    }

    void singlePairDivergesOnlyBeyondSeedVariance()
    {
        for (int seed = 1; seed < 20; ++seed) {
            const Comparison jumpResult = compareSeries({makeLoss()}, {makeLoss(scaleFromStep(400, 2), seed)});
            QCOMPARE(jumpResult.basis, Basis::SinglePair);
            QCOMPARE_LE(std::abs(getDivergenceStep(jumpResult) - 400), 10);
            const ValueTransform addSpike = [](int step, double value) {
                return value * (step >= 400 && step < 415 ? 5 : 1);
            };
            QCOMPARE(compareSeries({makeLoss()}, {makeLoss(addSpike, seed)}).verdict, Undecided);
            QCOMPARE(compareSeries({makeLoss()}, {makeLoss(scaleFromStep(0, 1.05), seed)}).verdict, Undecided);
            QCOMPARE(compareSeries({makeLoss(keepValue, 0, 1, "reward")},
                                   {makeLoss(scaleFromStep(400, 3), seed, 1, "reward")})
                         .verdict,
                     Undecided);
        }
    }

    void runningMeansHaveLowFalsePositiveRate()
    {
        // The newest value's weight at a step.
        using WeightFunction = std::function<double(int)>;
        const auto makeRunningMean = [](const WeightFunction& weight, int seed, double laterFactor) {
            std::mt19937 generator(seed);
            std::lognormal_distribution<double> noise(0, 0.6);
            double mean = 0;
            return makeCurve("loss", 600, [&](int step) {
                const double value = (1 + std::exp(-step / 40.0)) * noise(generator) * (step < 300 ? 1 : laterFactor);
                return mean = std::lerp(mean, value, step == 0 ? 1 : weight(step));
            });
        };
        for (const WeightFunction& weight :
             {WeightFunction([](int) { return 0.02; }), WeightFunction([](int step) { return 1.0 / (step + 1); }),
              WeightFunction([](int step) { return 1.0 / std::min(step + 1, 30); })}) {
            int falsePositiveCount = 0;
            int detectedCount = 0;
            for (int seed = 0; seed < 100; seed += 2) {
                falsePositiveCount +=
                    compareSeries({makeRunningMean(weight, seed, 1)}, {makeRunningMean(weight, seed + 1, 1)}).verdict ==
                    Diverged;
                detectedCount +=
                    compareSeries({makeRunningMean(weight, seed, 1)}, {makeRunningMean(weight, seed + 1, 3)}).verdict ==
                    Diverged;
            }
            QCOMPARE_LE(falsePositiveCount, 3);
            QCOMPARE_GE(detectedCount, 45);
        }
    }

    void ganAndRlMetricsDivergeOnlyOnNan()
    {
        const auto getVerdict = [](const std::vector<std::string>& names, double factor) {
            std::vector<Series> a;
            std::vector<Series> b;
            for (const std::string& name : names) {
                a.push_back(makeLoss(keepValue, 0, 1, name));
                b.push_back(makeLoss(scaleFromStep(400, factor), 1, 1, name));
            }
            return compareSeries(a, b).verdict;
        };
        QCOMPARE(getVerdict({"d_loss", "g_loss"}, 3), Undecided);
        QCOMPARE(getVerdict({"d_loss", "g_loss"}, std::nan("")), Diverged);
        QCOMPARE(getVerdict({"score"}, 3), Undecided);
        QCOMPARE(getVerdict({"loss_2d", "loss_3D"}, 3), Diverged);
        QCOMPARE(getVerdict({"f1_score"}, 3), Diverged);
    }

    void perRankLossOffsetIsNotDiverged()
    {
        const auto makeSmoothLoss = [](double level) {
            return makeCurve("val_loss", 100,
                             [=](int step) { return level * (1 + 1 / (step + 1.0) + 0.001 * std::sin(step / level)); });
        };
        QCOMPARE(compareSeries({makeSmoothLoss(1)}, {makeSmoothLoss(1.3)}).verdict, Diverged);
        QCOMPARE(compareSeries({makeSmoothLoss(1)}, {makeSmoothLoss(1.3)}, {{"world_size", 1.0}}, {{"world_size", 2.0}})
                     .verdict,
                 Undecided);
    }

    void convergenceOutcomeSeparatesWorseFromSlower()
    {
        const auto computeEffect = [](double timeConstant, double finalLevel) {
            const auto makeDecayingLoss = [](double decaySteps, double level) {
                return makeCurve("loss", 1000, [=](int step) { return level + 2 * std::exp(-step / decaySteps); });
            };
            return *compareSeries({makeDecayingLoss(40, 0.2)}, {makeDecayingLoss(timeConstant, finalLevel)})
                        .metrics.front()
                        .effect;
        };
        QCOMPARE(computeEffect(81.3, 0.2).convergence, ConvergenceOutcome::Slower);
        QCOMPARE_LT(std::abs(*computeEffect(81.3, 0.2).slowdown - 2), 0.2);
        QCOMPARE(computeEffect(401.7, 0.2).convergence, ConvergenceOutcome::Behind);
        QCOMPARE(computeEffect(40, 0.4).convergence, ConvergenceOutcome::Worse);
        QCOMPARE(computeEffect(40, 0.1).convergence, ConvergenceOutcome::Better);
        QCOMPARE_LT(std::abs(computeEffect(40, 0.4).finalMeanB - 0.4), 1e-3);
    }
};

QTEST_GUILESS_MAIN(VerdictsTest)
#include "verdicts_test.moc"
