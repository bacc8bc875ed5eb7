// The tests for one run per side that use the noise within a run, the generalization gap and the speed of progress.
#include "core/compare/compare.h"
#include "tests/compare/syntheticcurves.h"

using namespace rundiff;
using namespace rundiff::test;
using enum Verdict;

namespace {

constexpr int trialCount = 20;

/// A run of 1,000 steps with a validation after every 20th.
struct TrainingSpec {
    int seed = 0;
    /// Factors on both losses, and on the steps that they take.
    double level = 1;
    double slowdown = 1;
    /// The steps before the losses begin to fall.
    int plateauSteps = 0;
    /// The relative standard deviation of the validation loss at a step.
    std::function<double(int)> getValidationNoise = [](int) { return 0.01; };
    ValueTransform trainingTransform = keepValue;
    ValueTransform validationTransform = keepValue;

    Run generateRun() const
    {
        std::mt19937 generator(seed);
        std::normal_distribution<double> normal;
        Points training;
        Points validation;
        for (int step = 0; step < 1000; ++step) {
            const double decay = std::exp(-std::max(0, step - plateauSteps) / (60 * slowdown));
            const double mean = 2 * decay + 0.3 * level * (1 - decay);
            training.append(step, step, trainingTransform(step, mean * std::exp(0.05 * normal(generator))));
            if (step % 20 == 19) {
                const double noise = getValidationNoise(step) * normal(generator);
                validation.append(step, step, validationTransform(step, mean * std::exp(noise)));
            }
        }
        return makeRun("r" + std::to_string(seed),
                       {makeSeries("train_loss", training), makeSeries("val_loss", validation)});
    }
};

/// The diverged results of `trialCount` comparisons, each with other seeds.
std::vector<Comparison> collectDivergences(TrainingSpec a, TrainingSpec b)
{
    std::vector<Comparison> results;
    for (int trial = 0; trial < trialCount; ++trial) {
        a.seed = 2 * trial;
        b.seed = 2 * trial + 1;
        if (Comparison result = compareRuns(a.generateRun(), b.generateRun()); result.verdict == Diverged) {
            results.push_back(std::move(result));
        }
    }
    return results;
}

} // namespace

class SinglePairTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void equivalentSeedsAreNotDiverged() { QCOMPARE(std::ssize(collectDivergences({}, {})), 0); }

    void changedValidationNoiseIsDivergedAndReportsItsRatio()
    {
        const auto results =
            collectDivergences({.getValidationNoise = [](int) { return 0.03; }},
                               {.getValidationNoise = [](int step) { return step < 400 ? 0.03 : 0.002; }});
        QCOMPARE_GE(std::ssize(results), trialCount - 1);
        int locatedCount = 0;
        for (const Comparison& result : results) {
            QCOMPARE(result.firstDivergence->metric, "val_loss");
            QCOMPARE_LT(result.metrics.at(result.decisiveMetricIndex).noiseRatio.value_or(1), 0.2);
            locatedCount += std::abs(result.firstDivergence->step - 400) <= 100;
        }
        QCOMPARE_GE(locatedCount, 15);
    }

    void runThatNeverLeavesItsInitialPlateauIsDiverged()
    {
        const auto results = collectDivergences({.slowdown = 3, .plateauSteps = 400}, {.plateauSteps = 1000});
        QCOMPARE(std::ssize(results), trialCount);
    }

    void lossSpikeIsFoundAtEveryOffsetInABlockOfPoints()
    {
        for (int spikeStep = 500; spikeStep < 570; ++spikeStep) {
            const ValueTransform addSpike = [=](int step, double value) { return step == spikeStep ? 2 : value; };
            const Comparison result = compareRuns(TrainingSpec{}.generateRun(),
                                                  TrainingSpec{.seed = 1, .trainingTransform = addSpike}.generateRun());
            QVERIFY(result.spike);
            QCOMPARE(result.spike->step, spikeStep);
        }
    }

    void lossSpikeIsMeasuredFromThePrecedingLevel()
    {
        // The loss alternates between 0.2 and 0.26, with a few values of 0.05 long before the peak and just after it.
        const auto findSpike = [](double peak) {
            const auto makeNoisyRun = [](const std::string& name, double factor, double valueAtPeak) {
                return makeRun(name, {makeCurve("loss", 600, [=](int step) {
                                   const bool isLow = (step >= 200 && step < 204) || step == 402;
                                   return factor * (step == 400 ? valueAtPeak : isLow ? 0.05 : 0.2 + 0.06 * (step % 2));
                               })});
            };
            return compareRuns(makeNoisyRun("a", 1.05, 0.2), makeNoisyRun("b", 1, peak)).spike;
        };
        QVERIFY(!findSpike(0.6));
        const std::optional<LossSpike> spike = findSpike(2);
        QVERIFY(spike);
        QCOMPARE(spike->step, 400);
        QCOMPARE(spike->baseLevel, 0.26);
    }

    void validationSpikeIsNoChangeInNoise()
    {
        const ValueTransform addSpike = [](int step, double value) { return step == 699 ? 4 * value : value; };
        QCOMPARE(std::ssize(collectDivergences({}, {.validationTransform = addSpike})), 0);
    }

    void roundedValidationLossIsNoChangeInNoise()
    {
        const auto getLowNoise = [](int) { return 1e-4; };
        for (const double spacing : {1e-3, 0x1p-9}) {
            const ValueTransform roundToGrid = [=](int, double value) { return std::round(value / spacing) * spacing; };
            QCOMPARE(std::ssize(collectDivergences(
                         {.getValidationNoise = getLowNoise},
                         {.slowdown = 1.05, .getValidationNoise = getLowNoise, .validationTransform = roundToGrid})),
                     0);
        }
    }

    void generalizationGapDetectsFaultWithinPlateauAllowance()
    {
        const TrainingSpec baseline{.plateauSteps = 200};
        QCOMPARE(std::ssize(collectDivergences(baseline, {.level = 0.7, .plateauSteps = 260})), 0);
        const auto results =
            collectDivergences(baseline, {.plateauSteps = 200, .trainingTransform = scaleFromStep(600, 0.7)});
        QCOMPARE(std::ssize(results), trialCount);
        for (const Comparison& result : results) {
            QCOMPARE(result.firstDivergence->metric, "train_loss");
            QCOMPARE_LE(std::abs(result.firstDivergence->step - 600), 40);
        }
    }

    void generalizationJumpIsMeasuredAgainstTheCommonOverfitting()
    {
        const ValueTransform addOverfitting = [](int step, double value) {
            return value * std::exp(-std::min(step, 400) / 150.0);
        };
        const TrainingSpec baseline{.plateauSteps = 200, .trainingTransform = addOverfitting};
        QCOMPARE(std::ssize(collectDivergences(
                     baseline, {.plateauSteps = 200, .trainingTransform = scaleFromStep(600, 0.7, addOverfitting)})),
                 0);
    }

    void slowdownFromTheStartIsDivergedUnlessTheCurvesBeginOnAPlateau()
    {
        const auto results = collectDivergences({}, {.slowdown = 1.8});
        QCOMPARE(std::ssize(results), trialCount);
        for (const Comparison& result : results) {
            QCOMPARE_LE(result.firstDivergence->step, 20);
        }
        QCOMPARE(std::ssize(collectDivergences({.plateauSteps = 200}, {.plateauSteps = 400})), 0);
    }
};

QTEST_GUILESS_MAIN(SinglePairTest)
#include "singlepair_test.moc"
