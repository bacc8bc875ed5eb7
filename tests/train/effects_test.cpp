// The effect of each setting on a single rank. parity_test.cpp compares the results with PyTorch.
#include "tests/train/workers.h"

using namespace rundiff;
using namespace rundiff::test;

class EffectsTest : public QObject {
    Q_OBJECT

    using Steps = std::vector<std::int64_t>;

private Q_SLOTS:
    void settingChangesLossAtExpectedStep_data()
    {
        QTest::addColumn<QString>("recipe");
        QTest::addColumn<int>("step");
        // Weights, data or the forward pass.
        for (const char* setting :
             {"seed=1", "batch_size=32", "shuffle=false", "same_batches=false", "sizes=64", "precision=bf16"}) {
            QTest::newRow(setting) << "mlp" << 0;
        }
        // The first update.
        for (const char* setting : {"lr=0.1", "optimizer=adam", "weight_decay=0.1", "clip_norm=0.01",
                                    "loss_reduction=sum", "schedule=warmup"}) {
            QTest::newRow(setting) << "mlp" << 1;
        }
        QTest::newRow("momentum=0.5") << "mlp" << 2;
        QTest::newRow("schedule=step") << "mlp" << 31;
        QTest::newRow("set_epoch=false") << "mlp" << 3200 / 64;
        QTest::newRow("tbptt=5") << "lstm" << 1;
        QTest::newRow("accumulate=2") << "preact" << 0;
        // Limits that are never reached.
        QTest::newRow("clip_norm=1000") << "mlp" << -1;
        QTest::newRow("tbptt=20") << "lstm" << -1;
    }

    void settingChangesLossAtExpectedStep()
    {
        QFETCH(const QString, recipe);
        QFETCH(const int, step);
        const QString commonSettings = "steps=60 eval_every=0 ";
        static std::map<QString, Curve> baselines;
        if (!baselines.contains(recipe)) {
            baselines[recipe] = trainLocally(recipe, commonSettings).getLosses();
        }
        QCOMPARE(findFirstDifference(baselines[recipe],
                                     trainLocally(recipe, commonSettings + QTest::currentDataTag()).getLosses()),
                 step);
    }

    void epochOrderRepeatsWithoutSetEpoch()
    {
        const Curve losses = trainLocally("mlp", "steps=100 lr=0 set_epoch=false").getLosses();
        QCOMPARE(Curve(losses.begin(), losses.begin() + 50), Curve(losses.begin() + 50, losses.end()));
    }

    void scheduleProducesExpectedRates_data()
    {
        QTest::addColumn<Curve>("rates");
        // At steps 0, 1, 10, 20 and 30 of 40.
        QTest::newRow("constant") << Curve{2, 2, 2, 2, 2};
        QTest::newRow("linear") << Curve{2, 1.95, 1.5, 1, 0.5};
        QTest::newRow("cosine") << Curve{2, 1.996917, 1.707107, 1, 0.292893};
        QTest::newRow("step") << Curve{2, 2, 2, 0.2, 0.02};
        QTest::newRow("warmup") << Curve{0.5, 1, 2, 2, 2};
    }

    void scheduleProducesExpectedRates()
    {
        QFETCH(const Curve, rates);
        const Curve actualRates =
            trainLocally("mlp", QString("steps=40 lr=2 schedule=") + QTest::currentDataTag()).getValues("train/lr");
        QCOMPARE_LT(computeMaxRelativeError(
                        rates, {actualRates[0], actualRates[1], actualRates[10], actualRates[20], actualRates[30]}),
                    1e-5);
    }

    void metricsAreLoggedAtIntervalsAndLastStep()
    {
        const TrainingResult run = trainLocally("mlp", "steps=11 log_every=4 eval_every=5");
        QCOMPARE(run.getPoints("train/loss").steps, (Steps{0, 4, 8, 10}));
        QCOMPARE(run.getPoints("cost/step_time").steps, (Steps{0, 4, 8, 10}));
        QCOMPARE(run.getPoints("val/loss").steps, (Steps{4, 9, 10}));
        QCOMPARE(trainLocally("mlp", "steps=51 log_every=49").getPoints("epoch").values, (std::vector{0.0, 0.0, 1.0}));
        QCOMPARE(run.journals[0].completedStepCount, 11);
        QVERIFY(!trainLocally("mlp", "steps=2 eval_every=0").journals.at(0).scalars.contains("val/loss"));
    }

    void lossScalerSkipsUpdateAndHalvesScaleOnOverflow()
    {
        // Every step uses the same batch, so the loss changes only when the weights do.
        const TemporaryDirectory data;
        writeMnist(data, train::generateDigits(64, 8));
        const TrainingResult run =
            trainLocally("mlp", "steps=12 precision=fp16 loss_reduction=sum lr=0.001 shuffle=false" +
                                    formatDataSetting(data.getPath()));
        const Curve& scales = run.getValues("train/loss_scale");
        QCOMPARE(scales[0], 32768);
        const auto firstUpdate = std::ranges::adjacent_find(scales) - scales.begin() + 1;
        QCOMPARE(findFirstDifference(Curve(12, run.getLosses()[0]), run.getLosses()), firstUpdate + 1);
    }

    void threadAndDeterminismSettingsApplyToLibTorch()
    {
        VERIFY_CONTAINS(trainLocally("mlp", "steps=1").getLastErrorLine(),
                        "Threads: 1. Deterministic algorithms: false.");
        VERIFY_CONTAINS(trainLocally("gpt", "steps=2 threads=2 deterministic=true").getLastErrorLine(),
                        "Threads: 2. Deterministic algorithms: true.");
    }

    void widerModelIncreasesPeakMemory()
    {
        // Weights, gradients and momenta of 784 × 8192 floats are 73 MB.
        const auto measurePeakMemory = [](const char* width) {
            return trainLocally("mlp", QString("steps=2 eval_every=0 sizes=") + width)
                .getValues("cost/peak_memory")
                .back();
        };
        QCOMPARE_GT(measurePeakMemory("8192") - measurePeakMemory("8"), 60);
    }
};

QTEST_GUILESS_MAIN(EffectsTest)
#include "effects_test.moc"
