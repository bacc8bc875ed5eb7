// Multiple local ranks compared with a single rank, and the settings for distributed training.
#include "tests/train/workers.h"

using namespace rundiff;
using namespace rundiff::test;

class RanksTest : public QObject {
    Q_OBJECT

    static constexpr double roundingTolerance = 1e-5;

private Q_SLOTS:
    void shardedBatchMatchesSingleRank_data()
    {
        QTest::addColumn<int>("ranks");
        QTest::newRow("world_size=2") << 2;
        QTest::newRow("world_size=4") << 4;
        QTest::newRow("accumulate=4") << 1;
        QTest::newRow("world_size=2 accumulate=2") << 2;
        QTest::newRow("world_size=2 find_unused_parameters=true backend=gloo") << 2;
    }

    void shardedBatchMatchesSingleRank()
    {
        const TrainingResult singleRankRun = trainLocally("mlp", "steps=60");
        const TrainingResult shardedRun = trainLocally("mlp", QString("steps=60 ") + QTest::currentDataTag());
        for (const char* metric : {"train/loss", "val/loss", "val/accuracy"}) {
            QCOMPARE_LT(computeMaxRelativeError(singleRankRun.getValues(metric), shardedRun.getValues(metric)),
                        roundingTolerance);
        }
        QTEST(static_cast<int>(shardedRun.journals.size()), "ranks");
        for (const journal::Contents& rank : shardedRun.journals) {
            QVERIFY(rank.info.status == RunStatus::Finished);
            QCOMPARE(rank.completedStepCount, 60);
            QCOMPARE(rank.scalars.empty(), &rank != &shardedRun.journals.front());
        }
    }

    void batchNormDivergesUnlessSynchronized()
    {
        const TrainingResult singleRankRun = trainLocally("resnet", "steps=5");
        const TrainingResult unsyncedRun = trainLocally("resnet", "steps=5 world_size=2");
        const TrainingResult syncedRun = trainLocally("resnet", "steps=5 world_size=2 sync_batchnorm=true");
        QCOMPARE_GT(computeMaxRelativeError({singleRankRun.getLosses()[0]}, {unsyncedRun.getLosses()[0]}),
                    10 * roundingTolerance);
        QCOMPARE_LT(computeMaxRelativeError(singleRankRun.getLosses(), syncedRun.getLosses()), roundingTolerance);
        // Validation reads the running statistics.
        QCOMPARE_LT(computeMaxRelativeError(singleRankRun.getValues("val/loss"), syncedRun.getValues("val/loss")),
                    roundingTolerance);
    }

    void unusedParametersFailWithSuggestedSetting()
    {
        const TrainingResult run = trainLocally("two-heads", "steps=5 world_size=2");
        QCOMPARE(run.journals.size(), 2U);
        for (const int rank : {0, 1}) {
            const RunInfo& info = run.journals[rank].info;
            QCOMPARE(run.outcomes[rank].exitStatus, 2);
            QVERIFY(info.status == RunStatus::Failed);
            QCOMPARE(info.failure.text, run.getLastErrorLine(rank));
            QCOMPARE(info.failure.id, "training.unused_parameters");
            QCOMPARE(info.failure.arguments.at(0).text, "parity_head.weight, parity_head.bias");
            QVERIFY(info.suggestedSettings == (Properties{{"find_unused_parameters", true}}));
            VERIFY_CONTAINS(run.outcomes[rank].standardError,
                            "Expected to have finished reduction in the prior iteration");
        }
    }

    void findUnusedParametersMatchesSingleRank()
    {
        const TrainingResult run =
            trainLocally("two-heads", "steps=20 world_size=2 accumulate=2 find_unused_parameters=true");
        QCOMPARE(run.outcomes[0].exitStatus, 0);
        QCOMPARE_LT(computeMaxRelativeError(trainLocally("two-heads", "steps=20").getLosses(), run.getLosses()),
                    roundingTolerance);
    }

    void summedLossIsAveragedAcrossRanks()
    {
        const QString settings = "steps=10 loss_reduction=sum ";
        QCOMPARE_LT(computeMaxRelativeError(trainLocally("mlp", settings + "lr=0.001").getLosses(),
                                            trainLocally("mlp", settings + "lr=0.002 world_size=2").getLosses()),
                    roundingTolerance);
    }

    void bucketSizeChangesBucketCountButNotLoss()
    {
        const TrainingResult defaultRun = trainLocally("mlp", "steps=5 world_size=2");
        const TrainingResult smallBucketRun = trainLocally("mlp", "steps=5 world_size=2 bucket_cap_mb=0");
        VERIFY_CONTAINS(defaultRun.outcomes[0].standardError, "Gradient buckets: 1.");
        VERIFY_CONTAINS(smallBucketRun.outcomes[0].standardError, "Gradient buckets: 4.");
        QCOMPARE(defaultRun.getLosses(), smallBucketRun.getLosses());
    }

    void ranksShareNoiseUnlessSeededPerRank()
    {
        // All images are identical, so the ranks' losses can differ only by the sampled noise.
        const TemporaryDirectory data;
        const train::Images grayImages{28, 28, std::string(std::size_t{64} * 28 * 28, 'x'), std::string(64, '\0')};
        writeMnist(data, {grayImages, grayImages});
        const auto trainLosses = [&](const char* settings) {
            return trainLocally("vae", "steps=1 world_size=2" + formatDataSetting(data.getPath()) + settings)
                .getLosses();
        };
        const Curve rankZeroLosses = trainLosses("sync_metrics=false");
        QCOMPARE(trainLosses("seed_per_rank=false"), rankZeroLosses);
        QCOMPARE_NE(trainLosses("seed_per_rank=true"), rankZeroLosses);
    }

    void validationSampleCountFollowsSettings()
    {
        // Blank images, all labeled 0 except the first of three validation images, which the model misclassifies.
        const TemporaryDirectory data;
        writeMnist(data,
                   {{2, 2, std::string(256, '\0'), std::string(64, '\0')}, {2, 2, std::string(12, '\0'), {1, 0, 0}}});
        const auto measureAccuracy = [&](const char* settings) {
            return trainLocally("mlp", "steps=10" + formatDataSetting(data.getPath()) + settings)
                .getValues("val/accuracy")
                .back();
        };
        QCOMPARE(measureAccuracy("world_size=2"), 2.0 / 3);
        QCOMPARE(measureAccuracy("world_size=4"), 2.0 / 3);
        QCOMPARE(measureAccuracy("world_size=2 pad_validation=true"), 2.0 / 4);
        QCOMPARE(measureAccuracy("world_size=4 sync_metrics=false"), 0.0);
    }

    void rankFailsAndKeepsStepsWhenPeerIsKilled()
    {
        const TemporaryDirectory scratch;
        const std::vector<ProcessSpec> job = makeLocalJob("mlp", "steps=100000000 world_size=2", scratch.getPath());
        const auto firstProcess = startProcess(job[0]);
        const auto secondProcess = startProcess(job[1]);
        journal::Reader reader(journal::makeFilePath(scratch / "journal", 1));
        QTRY_VERIFY_WITH_TIMEOUT((reader.readNewRecords(), reader.getContents().completedStepCount > 5), 60'000);
        secondProcess->kill();
        const TrainingResult run =
            collectResult({waitForProcess(*firstProcess), waitForProcess(*secondProcess)}, scratch.getPath());
        QCOMPARE(run.outcomes[0].exitStatus, 2);
        QVERIFY(run.journals[0].info.status == RunStatus::Failed);
        QCOMPARE(run.journals[0].info.failure.text, run.getLastErrorLine());
        QCOMPARE_GE(std::ssize(run.getLosses()), reader.getContents().completedStepCount);
        QVERIFY(run.journals[1].info.status == RunStatus::Running);
    }
};

QTEST_GUILESS_MAIN(RanksTest)
#include "ranks_test.moc"
