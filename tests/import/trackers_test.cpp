#include "tests/import/importhelpers.h"
#include "tests/import/textencodings.h"
#include "tests/import/wandbwriter.h"
#include "tests/import/warningarguments.h"

#include <format>

using namespace rundiff;
using namespace rundiff::test;

namespace {

std::string encodeWandbLosses(int begin, int end)
{
    std::vector<std::string> records;
    for (int step = begin; step < end; ++step) {
        records.push_back(wandb::encodeHistory({{"_step", std::to_string(step)}, {"loss", "1"}}));
    }
    return wandb::encodeFile(records);
}

} // namespace

class TrackersTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void readsMlflowMetricInAnyEncoding_data()
    {
        addEncodingVariants("1700000000500 1.5 0\n1700000001000 nan 7 set abc\n");
    }

    void readsMlflowMetricInAnyEncoding()
    {
        QFETCH(std::string, bytes);
        const TemporaryDirectory scratch;
        scratch.writeFile("any/1/id/meta.yaml", "run_id: id\nrun_name: keen-cat-7\n");
        scratch.writeFile("any/1/id/metrics/train/loss", bytes);
        scratch.writeFile("any/1/id/artifacts/results.csv", "epoch,loss\n0,1.5\n");
        QCOMPARE(formatImportedRuns(scratch.getPath()), "[keen-cat-7]\ntrain/loss 0=1.5 7=nan\n");
        QCOMPARE(readSingleRun(scratch.getPath()).series.at(0).points.wallTimes.at(0), 1700000000.5);
    }

    void mlflowNumbersSteplessPointsAndSkipsDeletedRuns()
    {
        const TemporaryDirectory scratch;
        scratch.writeFile("a/meta.yaml", "run_uuid: a\n");
        scratch.writeFile("b/meta.yaml", "run_uuid: b\nlifecycle_stage: deleted\n");
        for (const std::string run : {"a", "b"}) {
            scratch.writeFile(run + "/metrics/loss", "1 3 0\n2 2 0\n");
        }
        QCOMPARE(formatImportedRuns(scratch.getPath()), "[a]\nloss 0=3 1=2\n");
    }

    void wandbDirectoryFallsBackToOutputThenSummary()
    {
        const TemporaryDirectory scratch;
        const std::string run = "run-20240101_120000-abc/";
        scratch.writeFile(
            run + "files/config.yaml",
            "wandb_version: 1\n_wandb: {value: {t: 1}}\nlr: {desc: null, value: 0.5}\nnet: {value: {value: 3}}\n");
        scratch.writeFile(run + "files/wandb-metadata.json",
                          R"({"python": "CPython 3.9.1", "gpu": "A100", "email": "a@b"})");
        scratch.writeFile(run + "files/wandb-summary.json", R"({"loss": 7, "_step": 9, "_wandb": {"runtime": 4}})");
        const Run summary = readSingleRun(scratch.getPath());
        QCOMPARE(formatSeries(summary), "loss 9=7\n");
        QCOMPARE(formatWarningArguments(summary, "import.wandb_summary_only"), "wandb-summary.json");
        QCOMPARE(formatProperties(summary.info.settings) + formatProperties(summary.info.packages) +
                     formatProperties(summary.info.hardware),
                 "lr=0.5 net.value=3 python=3.9.1 gpu=A100 ");
        scratch.writeFile(run + "files/output.log", "iter 0: loss 5\niter 1: loss 4\n");
        QCOMPARE(formatSeries(readSingleRun(scratch.getPath())), "loss 0=5 1=4\n");
        scratch.writeFile(run + "run-abc.wandb", encodeWandbLosses(0, 1));
        QCOMPARE(formatSeries(readSingleRun(scratch.getPath())), "loss 0=1\n");
    }

    void wandbDirectoriesWithSameIdMerge()
    {
        const TemporaryDirectory scratch;
        scratch.writeFile("run-20240101_120000-abc/run-abc.wandb", encodeWandbLosses(0, 2));
        scratch.writeFile("run-20240101_130000-xyz/run-xyz.wandb", encodeWandbLosses(0, 1));
        scratch.writeFile("run-20240102_120000-abc/run-abc.wandb", encodeWandbLosses(2, 3));
        std::filesystem::create_directory_symlink("run-20240102_120000-abc", scratch / "latest-run");
        QCOMPARE(formatImportedRuns(scratch.getPath()),
                 "[run-20240101_120000-abc+resumed]\nloss 0=1 1=1 2=1\n[run-20240101_130000-xyz]\nloss 0=1\n");
    }

    void wandbStatusUsesLastExitCode()
    {
        const auto makeLaunch = [](int step, int exitCode) {
            return wandb::encodeFile({wandb::encodeHistory({{"_step", std::to_string(step)}, {"loss", "1"}}),
                                      events::encodeBytesField(18, events::encodeVarintField(1, exitCode))});
        };
        const TemporaryDirectory scratch;
        scratch.writeFile("run-20240101_120000-abc/run-abc.wandb", makeLaunch(0, 137));
        QCOMPARE(readSingleRun(scratch.getPath()).info.status, RunStatus::Failed);
        const Message failure = readSingleRun(scratch.getPath()).info.failure;
        QCOMPARE(failure.id, "import.tracker_failure");
        QCOMPARE(getArgumentTexts(failure), std::vector<std::string>{"exit_code=137"});
        scratch.writeFile("run-20240102_120000-abc/run-abc.wandb", makeLaunch(1, 0));
        QCOMPARE(readSingleRun(scratch.getPath()).info.status, RunStatus::Imported);
        QVERIFY(readSingleRun(scratch.getPath()).info.failure.empty());
    }

    void mlflowAndSacredStatusIsImported()
    {
        for (const auto& [mlflowStatus, sacredStatus, expected] : {std::tuple(3, "COMPLETED", RunStatus::Imported),
                                                                   {4, "FAILED", RunStatus::Failed},
                                                                   {5, "INTERRUPTED", RunStatus::Cancelled}}) {
            const TemporaryDirectory scratch;
            scratch.writeFile("mlflow/meta.yaml", std::format("run_id: a\nstatus: {}\n", mlflowStatus));
            scratch.writeFile("mlflow/metrics/loss", "1 3 0\n2 2 1\n");
            scratch.writeFile("sacred/run.json", std::format(R"({{"heartbeat": null, "status": "{}"}})", sacredStatus));
            scratch.writeFile("sacred/metrics.json", R"({"loss": {"steps": [0, 1], "values": [3, 2]}})");
            for (const char* directory : {"mlflow", "sacred"}) {
                const RunInfo info = readSingleRun(scratch / directory).info;
                QCOMPARE(info.status, expected);
                QVERIFY(info.settings.empty());
            }
        }
    }

    void resumedOfflineWandbRunContinuesSteps()
    {
        const TemporaryDirectory scratch;
        scratch.writeFile("offline-run-20240101_120000-abc/run-abc.wandb", encodeWandbLosses(0, 3));
        scratch.writeFile("offline-run-20240102_120000-abc/run-abc.wandb", encodeWandbLosses(0, 2));
        QCOMPARE(formatImportedRuns(scratch.getPath()),
                 "[offline-run-20240101_120000-abc+resumed]\nloss 0=1 1=1 2=1 3=1 4=1\n");
    }

    void wandbMetricUsesDeclaredStepMetric()
    {
        const std::string file = wandb::encodeFile(
            {wandb::encodeMetricDefinition("*", "update"), wandb::encodeMetricDefinition("val/*", "epoch"),
             wandb::encodeMetricDefinition("val/kl", "update"),
             wandb::encodeHistory({{"_step", "0"}, {"update", "10"}, {"loss", "4"}}),
             wandb::encodeHistory({{"_step", "1"}, {"epoch", "1"}, {"val/acc", "7"}, {"val/kl", "8"}}),
             wandb::encodeHistory({{"_step", "2"}, {"update", "20"}, {"loss", "3"}})});
        QCOMPARE(formatImportedFile("run-a.wandb", file),
                 "[run-a]\nepoch 10=1\nloss 10=4 20=3\nupdate 10=10 20=20\nval/acc 1=7\nval/kl 10=8\n");
    }

    void lossyStepMetricIsIgnored()
    {
        for (const std::string fraction : {"", ".5"}) {
            std::vector<std::string> records{wandb::encodeMetricDefinition("loss", "epoch")};
            for (int step = 0; step < 4; ++step) {
                const std::string epoch = fraction.empty() ? std::to_string(step / 2) : std::to_string(step) + fraction;
                records.push_back(wandb::encodeHistory(
                    {{"_step", std::to_string(step)}, {"epoch", epoch}, {"loss", std::to_string(step)}}));
            }
            VERIFY_CONTAINS(formatImportedFile("run-a.wandb", wandb::encodeFile(records)), "loss 0=0 1=1 2=2 3=3\n");
        }
    }

    void mlflowRowsAreOrderedByTimestampAndStep()
    {
        const TemporaryDirectory scratch;
        scratch.writeFile("a/meta.yaml", "run_uuid: a\n");
        // A restart from step 2, stored before the rows that it supersedes; then a score without a step.
        scratch.writeFile("a/metrics/loss", "10 9 0\n50 3 2\n50 2 3\n30 6 3\n40 5 4\n20 7 2\n20 8 1\n60 1 0\n");
        VERIFY_CONTAINS(formatImportedRuns(scratch.getPath()), "[a]\nloss 0=9 1=8 2=3 3=2\nloss (no step) 0=1\n");
    }

    void eventsWithoutStepsAreCountedAcrossFiles()
    {
        const TemporaryDirectory scratch;
        scratch.writeFile("r/events.out.tfevents.1",
                          events::encodeScalar(0, "loss", 4) + events::encodeScalar(0, "loss", 3));
        scratch.writeFile("r/events.out.tfevents.2", events::encodeScalar(0, "loss", 2));
        QCOMPARE(formatImportedRuns(scratch.getPath()), "[r]\nloss 0=4 1=3 2=2\n");
    }

    void purgeSupersedesEveryTag_data()
    {
        QTest::addColumn<bool>("isInOneFile");
        QTest::newRow("in the next file") << false;
        QTest::newRow("in the same file") << true;
    }

    void purgeSupersedesEveryTag()
    {
        QFETCH(bool, isInOneFile);
        const TemporaryDirectory scratch;
        const std::string firstLaunch =
            events::encodeLosses(0, 4) + events::encodeScalar(1, "acc", 5) + events::encodeScalar(2, "acc", 6);
        const std::string secondLaunch = events::encodePurge(2) + events::encodeScalar(2, "loss", 9);
        scratch.writeFile("r/events.out.tfevents.1", firstLaunch + (isInOneFile ? secondLaunch : ""));
        if (!isInOneFile) {
            scratch.writeFile("r/events.out.tfevents.2.rank0", secondLaunch);
            scratch.writeFile("r/events.out.tfevents.2.rank1", events::encodePurge(2));
        }
        const Run run = readSingleRun(scratch.getPath());
        QCOMPARE(formatSeries(run), "acc 1=5\nloss 0=0 1=1 2=9\n");
        QCOMPARE(run.findSeries("acc")->getRawPoints().values, (Values{5, 6}));
    }

    void tensorBoardExportsMergeOnlyForSameSeries()
    {
        const TemporaryDirectory scratch;
        scratch.writeFile("run-a-tag-loss.csv", "Wall time,Step,Value\n10,0,4\n12,2,2\n");
        scratch.writeFile("run-a-tag-loss.json", "[[10, 0, 4], [12, 2, 2]]");
        scratch.writeFile("run-a-tag-loss (1).csv", "Wall time,Step,Value\n10,0,4\n11,1,3\n13,3,1\n");
        scratch.writeFile("run-a-tag-loss (2).csv", "Wall time,Step,Value\n10,0,8\n12,2,7\n");
        QCOMPARE(formatImportedRuns(scratch.getPath()), "[a]\nloss 0=4 1=3 2=2 3=1\nloss (2) 0=8 2=7\n");
        QCOMPARE(readSingleRun(scratch.getPath()).findSeries("loss")->getRawPoints().size(), 4);
    }

    void readsNestedItemsOfLegacyWandbClients()
    {
        const std::string file =
            wandb::encodeFile({wandb::encodeHistory({{"_step", "3"},
                                                     {"val", R"({"acc": 0.5})"},
                                                     {"mode", "\"fit\""},
                                                     {"run", "2"},
                                                     {"picture", R"({"_type": "image-file", "width": 9})"}})});
        QCOMPARE(formatImportedFile("run-a.wandb", file), "[run-a]\nrun 3=2\nval.acc 3=0.5\n");
    }

    void wandbCorruptionSkipsOnlyRestOfBlock()
    {
        std::string file = encodeWandbLosses(0, 5000);
        file[40'000] ^= 1;
        const Run run = importBytes("run-a.wandb", file.substr(0, file.size() - 3));
        const Steps steps = getPoints(run, "loss").steps;
        QVERIFY(steps.size() > 4000 && steps.size() < 4999);
        QCOMPARE(steps.back(), 4998);
        VERIFY_HAS_MESSAGE(run.info.warnings, "import.corrupt_file");
        VERIFY_HAS_MESSAGE(run.info.warnings, "import.truncated_file");
        VERIFY_HAS_MESSAGE(importBytes("run-a.wandb", "something else").info.warnings, "import.invalid_wandb_file");
    }
};

QTEST_GUILESS_MAIN(TrackersTest)
#include "trackers_test.moc"
