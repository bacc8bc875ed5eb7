// The rundiff-worker executable: recorded metadata, rejected input, and the journal after a crash.
#include "core/base/version.h"
#include "core/settings/recipes.h"
#include "tests/train/workers.h"

using namespace rundiff;
using namespace rundiff::test;

class WorkerTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void runRecordsSettingsPackagesAndHardware()
    {
        const RunInfo info = trainLocally("lenet", "steps=1 env.LANG=C").journals.at(0).info;
        QCOMPARE(info.recipe, "lenet");
        QVERIFY(info.status == RunStatus::Finished);
        QVERIFY(info.settings == resolveSettings(findRecipe("lenet"), {{"steps", std::int64_t{1}}, {"env.LANG", "C"}}));
        QCOMPARE(toString(info.settings.at("device")), "auto");
        QCOMPARE(toString(info.hardware.at("device")), "cpu");
        VERIFY_CONTAINS(readFile("/proc/cpuinfo"), toString(info.hardware.at("cpu")) + '\n');
        const ProcessResult torch =
            runProcess(getPythonPath(), {"-c", "from importlib.metadata import version; print(version('torch'))"});
        QVERIFY(torch.standardOutput.starts_with(toString(info.packages.at("torch"))));
    }

    void errorBeforeTrainingWritesNoJournal_data()
    {
        QTest::addColumn<QString>("recipe");
        QTest::addColumn<QString>("settings");
        QTest::newRow("Unknown recipe \"alexnet\"") << "alexnet" << "";
        QTest::newRow("steps must be an integer") << "mlp" << "steps=0";
        QTest::newRow("tbptt does not apply to mlp") << "mlp" << "tbptt=3";
        QTest::newRow("/nowhere does not exist") << "mlp" << "data=/nowhere";
        QTest::newRow("batch_size 4000 exceeds the 3200") << "mlp" << "batch_size=4000";
        QTest::newRow("world_size is 2, but the number of started ranks is 1") << "mlp" << "world_size=2";
        for (const char* setting : {"device=cuda", "backend=nccl", "tf32=true", "cuda_graph=true"}) {
            QTest::addRow("%s needs a GPU", setting) << "mlp" << setting;
        }
    }

    void errorBeforeTrainingWritesNoJournal()
    {
        QFETCH(const QString, recipe);
        QFETCH(const QString, settings);
        const TemporaryDirectory scratch;
        const TrainingResult run =
            collectResult(runConcurrently({makeWorkerCommand(recipe, settings, scratch.getPath())}), scratch.getPath());
        QCOMPARE(run.outcomes[0].exitStatus, 2);
        VERIFY_CONTAINS(run.getLastErrorLine(), QTest::currentDataTag());
        QVERIFY(std::filesystem::is_empty(scratch.getPath()));
    }

    void trainingFailureIsRecordedInJournal()
    {
        // The last block's output is one pixel, and batch norm cannot train on one value.
        const TrainingResult run = trainLocally("resnet", "batch_size=1 sizes=2,2,2,2");
        QCOMPARE(run.outcomes[0].exitStatus, 2);
        QVERIFY(run.journals.at(0).info.status == RunStatus::Failed);
        QCOMPARE(run.journals[0].info.failure.text, run.getLastErrorLine());
        VERIFY_CONTAINS(run.getLastErrorLine(), "more than 1 value per channel");
    }

    void existingJournalIsNotOverwritten()
    {
        const TemporaryDirectory scratch;
        runConcurrently({makeWorkerCommand("mlp", "steps=3", scratch.getPath())});
        const TrainingResult run =
            collectResult(runConcurrently({makeWorkerCommand("mlp", "steps=1", scratch.getPath())}), scratch.getPath());
        VERIFY_CONTAINS(run.getLastErrorLine(), "earlier run");
        QCOMPARE(run.getLosses().size(), 3U);
    }

    void killedWorkerHasMetricsForAllCompletedSteps()
    {
        const TemporaryDirectory scratch;
        const auto worker = startProcess(makeWorkerCommand("mlp", "steps=100000000", scratch.getPath()));
        journal::Reader reader(journal::makeFilePath(scratch / "journal", 0));
        QTRY_VERIFY_WITH_TIMEOUT((reader.readNewRecords(), reader.getContents().completedStepCount > 5), 60'000);
        worker->kill();
        const TrainingResult run = collectResult({waitForProcess(*worker)}, scratch.getPath());
        QVERIFY(run.journals[0].info.status == RunStatus::Running);
        QCOMPARE_GE(std::ssize(run.getLosses()), run.journals[0].completedStepCount);
        QCOMPARE(run.getPoints("train/loss").steps.back() + 1, std::ssize(run.getLosses()));
    }

    void workerPrintsVersionHelpAndUsageErrors()
    {
        const std::filesystem::path worker = getProgramPath("rundiff-worker");
        QCOMPARE(runProcess(worker, {"--version"}).standardOutput,
                 std::string("rundiff-worker ") + getVersion() + '\n');
        const ProcessResult help = runProcess(worker, {"--help"});
        QCOMPARE(help.exitStatus, 0);
        VERIFY_CONTAINS(help.standardOutput, "two-heads");
        VERIFY_CONTAINS(help.standardOutput, "sync_batchnorm");
        VERIFY_CONTAINS(runProcess(worker, {"mlp", "--fast"}).standardError, "Unknown option --fast");
        VERIFY_CONTAINS(runProcess(worker, {"mlp", "--set"}).standardError, "--set requires a value");
        QCOMPARE(runProcess(worker, {"mlp"}).exitStatus, 2);
    }
};

QTEST_GUILESS_MAIN(WorkerTest)
#include "worker_test.moc"
