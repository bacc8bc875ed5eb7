#include "tests/import/importhelpers.h"
#include "tests/import/textencodings.h"
#include "tests/import/warningarguments.h"

#include <sqlite3.h>

#include <format>

using namespace rundiff;
using namespace rundiff::test;

namespace {

std::string makeMmengineEpoch(int epoch, int loss)
{
    return std::format(R"({{"lr": 1, "data_time": 1, "loss": {1}, "epoch": {0}, "iter": {2}, "step": {2}}})"
                       "\n"
                       R"({{"coco/AP": {1}, "data_time": 2, "step": {0}}})"
                       "\n",
                       epoch, loss, 50 * epoch);
}

std::string makeMmcvRow(const char* mode, int epoch, int iteration, int loss)
{
    return std::format(R"({{"mode": "{}", "epoch": {}, "iter": {}, "loss": {}}})"
                       "\n",
                       mode, epoch, iteration, loss);
}

std::string listMetric(const Run& run, std::string_view metric)
{
    return run.findSeries(metric) ? formatSeries({.series = {*run.findSeries(metric)}}) : "";
}

using Database = std::unique_ptr<sqlite3, int (*)(sqlite3*)>;

void executeSql(const Database& database, const std::string& statements)
{
    QCOMPARE(::sqlite3_exec(database.get(), statements.c_str(), nullptr, nullptr, nullptr), SQLITE_OK);
}

/// With a write-ahead log, which holds everything for as long as the database is open.
Database createTrackioProject(const std::filesystem::path& file, const std::string& idColumn)
{
    sqlite3* handle = nullptr;
    ::sqlite3_open(file.c_str(), &handle);
    Database database(handle, ::sqlite3_close);
    executeSql(database, "PRAGMA journal_mode = WAL; CREATE TABLE metrics (id INTEGER PRIMARY KEY AUTOINCREMENT, " +
                             idColumn +
                             "timestamp TEXT, run_name TEXT, step INTEGER, metrics TEXT);"
                             "CREATE INDEX idx_metrics_run_step ON metrics(run_name, step);");
    return database;
}

} // namespace

class FrameworksTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void mmengineEvaluationsUseTrainingStep_data()
    {
        addEncodingVariants(QString::fromStdString(makeMmengineEpoch(1, 4) + makeMmengineEpoch(2, 3)));
    }

    void mmengineEvaluationsUseTrainingStep()
    {
        QFETCH(std::string, bytes);
        QCOMPARE(formatImportedFile("vis_data/scalars.json", bytes),
                 "[r]\ndata_time 50=1 100=1\nepoch 50=1 100=2\nloss 50=4 100=3\nlr 50=1 100=1\nval/coco/AP 50=4 100=3\n"
                 "val/data_time 50=2 100=2\n");
    }

    void mapsMmengineEvaluationsWithoutEpochKey()
    {
        const auto makeTrainingRow = [](int step) {
            return std::format(R"({{"lr": 1, "data_time": 1, "loss": 2, "iter": {0}, "step": {0}}})"
                               "\n",
                               step);
        };
        const auto makeEvaluationRow = [](int step) {
            return std::format(R"({{"mIoU": {0}, "step": {0}}})"
                               "\n",
                               step);
        };
        const auto listEvaluations = [](const std::string& rows) {
            return listMetric(importBytes("vis_data/scalars.json", rows), "val/mIoU");
        };
        QCOMPARE(
            listEvaluations(makeTrainingRow(30) + makeEvaluationRow(1) + makeTrainingRow(60) + makeEvaluationRow(2)),
            "val/mIoU 30=1 60=2\n");
        // An iteration-based evaluation keeps its step.
        QCOMPARE(
            listEvaluations(makeTrainingRow(30) + makeEvaluationRow(35) + makeTrainingRow(60) + makeEvaluationRow(70)),
            "val/mIoU 35=35 70=70\n");
        // Epochs shorter than the logging interval lose no points.
        QCOMPARE(listEvaluations(makeTrainingRow(30) + makeEvaluationRow(1) + makeEvaluationRow(2)),
                 "val/mIoU 1=1 2=2\n");
    }

    void mmengineWorkDirectoryMergesResumesAndSplitsAttempts()
    {
        const TemporaryDirectory scratch;
        const auto writeLaunch = [&](const std::string& time, const std::string& rows) {
            scratch.writeFile("work/" + time + "/vis_data/scalars.json", rows);
            scratch.writeFile("work/" + time + "/vis_data/" + time + ".json", rows);
            scratch.writeFile("work/" + time + '/' + time + ".log", "step 1 loss 9\nstep 2 loss 8\n");
        };
        writeLaunch("20250101_100000", makeMmengineEpoch(1, 4) + makeMmengineEpoch(2, 3));
        writeLaunch("20250102_100000", makeMmengineEpoch(3, 2));
        writeLaunch("20250103_100000", makeMmengineEpoch(1, 7) + makeMmengineEpoch(2, 6));
        const auto runs = readAllRuns({scratch.getPath()});
        QCOMPARE(runs.size(), 2);
        QCOMPARE(getPoints(runs.at("work"), "loss").values, (Values{4, 3, 2}));
        QCOMPARE(runs.at("work").findSeries("loss")->getRawPoints().size(), 3);
        QCOMPARE(getPoints(runs.at("work/attempt-2"), "loss").values, (Values{7, 6}));
        const auto launch = readAllRuns({scratch / "work/20250102_100000"});
        QCOMPARE(launch.size(), 1);
        QCOMPARE(listMetric(launch.at("20250102_100000"), "loss"), "loss 150=2\n");
    }

    void mmcvIterationsContinueThroughEpochsAndResumes()
    {
        const TemporaryDirectory scratch;
        scratch.writeFile("work/20250101_100000.log.json",
                          R"({"config": ")" + std::string(100'000, 'x') + R"(", "seed": 7})" + '\n' +
                              makeMmcvRow("train", 1, 50, 9) + makeMmcvRow("train", 1, 100, 8) +
                              makeMmcvRow("val", 1, 5000, 1));
        scratch.writeFile("work/20250101_100000.log", "step 1 loss 9\nstep 2 loss 8\n");
        scratch.writeFile("work/20250102_100000.log.json", makeMmcvRow("train", 2, 50, 7) +
                                                               makeMmcvRow("train", 2, 100, 6) +
                                                               makeMmcvRow("val", 2, 5000, 2));
        const auto runs = readAllRuns({scratch.getPath()});
        QCOMPARE(runs.size(), 1);
        QCOMPARE(listMetric(runs.at("work"), "train/loss"), "train/loss 50=9 100=8 150=7 200=6\n");
        QCOMPARE(listMetric(runs.at("work"), "val/loss"), "val/loss 100=1 200=2\n");
        QCOMPARE(formatProperties(runs.at("work").info.settings), "seed=7 ");
    }

    void mmcvIterationBasedStepsAreUnchanged()
    {
        const Run run =
            importBytes("pspnet.log.json", makeMmcvRow("train", 3, 950, 9) + makeMmcvRow("train", 4, 1000, 8) +
                                               makeMmcvRow("val", 4, 500, 1));
        QCOMPARE(listMetric(run, "train/loss") + listMetric(run, "val/loss"),
                 "train/loss 950=9 1000=8\nval/loss 1000=1\n");
    }

    void readsSacredParallelLists_data()
    {
        addEncodingVariants(R"({"loss": {"steps": [5, 10],
"timestamps": ["2025-01-01T00:00:01.250000", "2025-01-01T00:01:00"], "values": [4, NaN]},
"return": {"steps": [7], "timestamps": ["2025-01-01T00:00:01"], "values": [{"dtype": "float64", "py/object": "numpy.float64", "value": 2.5}]}}
)");
    }

    void readsSacredParallelLists()
    {
        QFETCH(std::string, bytes);
        const TemporaryDirectory scratch;
        scratch.writeFile("3/metrics.json", bytes);
        scratch.writeFile("3/config.json", R"({"seed": 1})");
        scratch.writeFile("3/info.json", R"({"loss": [9], "loss_T": [5]})");
        scratch.writeFile("3/cout.txt", "step 1 loss 9\nstep 2 loss 8\n");
        QCOMPARE(formatImportedRuns(scratch.getPath()), "[3]\nloss 5=4 10=nan\nreturn 7=2.5\n");
        QCOMPARE(getPoints(readSingleRun(scratch.getPath()), "loss").wallTimes, (Values{1735689601.25, 1735689660}));
        QCOMPARE(formatProperties(readSingleRun(scratch.getPath()).info.settings), "seed=1 ");
    }

    void readsPymarlInfoFile()
    {
        QCOMPARE(formatImportedFile("info.json", R"({"loss": [4, 3], "loss_T": [120, 250], "sizes": [1, 2]})"),
                 "[r]\nloss 120=4 250=3\n");
    }

    void dvcliveDirectoryIsOneRun()
    {
        const TemporaryDirectory scratch;
        scratch.writeFile("dvclive/plots/metrics/train/loss.tsv", "step\tloss\n0\t4\n1\t3\n");
        scratch.writeFile("dvclive/plots/metrics/eval/loss.tsv", "timestamp\tstep\tloss\n1700000000500\t1\t5\n");
        scratch.writeFile("dvclive/plots/metrics/epoch.tsv", "step\tepoch\n0\t0\n1\t0\n");
        scratch.writeFile("dvclive/metrics.json", R"({"step": 1, "train": {"loss": 3}})");
        scratch.writeFile("dvclive/params.yaml", "lr: 2\n");
        QCOMPARE(formatImportedRuns(scratch.getPath()),
                 "[dvclive]\nepoch 0=0 1=0\neval/loss 1=5\ntrain/loss 0=4 1=3\n");
        QCOMPARE(getPoints(readSingleRun(scratch.getPath()), "eval/loss").wallTimes, Values{1700000000.5});
        QCOMPARE(formatProperties(readSingleRun(scratch.getPath()).info.settings), "lr=2 ");
    }

    void dvcliveHeaderWithDirectoryIsNotPrefixedTwice()
    {
        const TemporaryDirectory scratch;
        scratch.writeFile("dvclive/plots/metrics/train/loss.tsv", "step\ttrain/loss\n0\t4\n1\t3\n");
        QCOMPARE(formatImportedRuns(scratch.getPath()), "[dvclive]\ntrain/loss 0=4 1=3\n");
    }

    void jsonLinesMetricListGivesSeriesPerElement()
    {
        const Run run =
            importBytes("log.jsonl", R"({"epoch": 3, "shape": [8, 8], "dice": [0.5, 0.25], "val_files": ["a1"],)"
                                     R"( "test_coco_eval_bbox": [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]})"
                                     "\n");
        QCOMPARE(run.series.size(), 14);
        QCOMPARE(getPoints(run, "dice[1]").values, Values{0.25});
        QCOMPARE(getPoints(run, "test_coco_eval_bbox/AP50").values, Values{2});
        QCOMPARE(getPoints(run, "test_coco_eval_bbox/ARl").steps, Steps{3});
    }

    void jsonLinesOversizedListGivesWarning()
    {
        const std::string line =
            R"({"step": 1, "loss": 2, "rewards": [)" + QString("1, ").repeated(32).toStdString() + "1]}\n";
        QCOMPARE(formatWarningArguments(importBytes("log.jsonl", line), "import.oversized_list"),
                 "log.jsonl rewards 32");
    }

    void readsMonitorFile_data()
    {
        addEncodingVariants("#{\"t_start\": 100.5, \"env_id\": \"CartPole-v1\"}\nr,l,t\n22.5,22,0.5\n-3,36,1.5\n");
    }

    void readsMonitorFile()
    {
        QFETCH(std::string, bytes);
        QCOMPARE(formatImportedFile("monitor.csv", bytes),
                 "[r]\nepisode_length 0=22 1=36\nepisode_reward 0=22.5 1=-3\n");
    }

    void monitorEpisodesAreMergedByWallTime()
    {
        const TemporaryDirectory scratch;
        scratch.writeFile("r/0.monitor.csv", "#{\"t_start\": 100}\nr,l,t\n1,1,1\n3,1,7\n");
        scratch.writeFile("r/1.monitor.csv", "#{\"t_start\": 105}\nr,l,t,goal\n2,1,1,\n4,1,3,7\n");
        scratch.writeFile("r/2.monitor.csv", "#{\"t_start\": 105}\nr,l,t\n");
        scratch.writeFile("r/eval.monitor.csv", "#{\"t_start\": 100}\nr,l,t\n9,1,2\n");
        scratch.writeFile("r/progress.csv",
                          "time/iterations,rollout/ep_rew_mean,time/total_timesteps\n1,5,2048\n2,6,4096\n");
        const auto runs = readAllRuns({scratch.getPath()});
        const Run& run = runs.at("r");
        QCOMPARE(runs.size(), 1);
        QCOMPARE(formatWarnings(run), "");
        QCOMPARE(listMetric(run, "episode_reward"), "episode_reward 0=1 1=2 2=3 3=4\n");
        QCOMPARE(listMetric(run, "goal"), "goal 3=7\n");
        QCOMPARE(listMetric(run, "eval/episode_reward"), "eval/episode_reward 0=9\n");
        QCOMPARE(listMetric(run, "rollout/ep_rew_mean"), "rollout/ep_rew_mean 2048=5 4096=6\n");
    }

    void rayTrialUsesTrainingIterationAsStep()
    {
        const std::string json =
            R"({"learner": {"loss": 4}, "step": 9, "training_iteration": 1, "time_this_iter_s": 2, "pid": 77, "config": {"lr": 1}, "iterations_since_restore": 1})"
            "\n"
            R"({"learner": {"loss": 3}, "step": 9, "training_iteration": 2, "time_this_iter_s": 2, "pid": 77, "config": {"lr": 1}, "iterations_since_restore": 2})"
            "\n";
        const std::string csv = "learner/loss,step,done,training_iteration,trial_id,time_this_iter_s,pid,config/lr\n"
                                "4,9,False,1,12345_00000,2,77,1\n3,9,True,2,12345_00000,2,77,1\n";
        const std::string expected = "[r]\nlearner/loss 1=4 2=3\nstep 1=9 2=9\ntime_this_iter_s 1=2 2=2\n";
        QCOMPARE(formatImportedFile("result.json", json), expected);
        QCOMPARE(formatImportedFile("progress.csv", csv), expected);
        const TemporaryDirectory scratch;
        scratch.writeFile("r/result.json", json);
        scratch.writeFile("r/progress.csv", csv);
        QCOMPARE(formatImportedRuns(scratch.getPath()), expected);
    }

    void trackioProjectHasOneRunPerId()
    {
        const TemporaryDirectory scratch;
        const Database database = createTrackioProject(scratch / "project.db", "run_id TEXT, ");
        executeSql(database, R"(CREATE TABLE configs (run_id TEXT, run_name TEXT, config TEXT);
            INSERT INTO configs VALUES ('x', 'calm', '{"lr": 0.5, "_Username": "someone"}');
            INSERT INTO metrics VALUES
            (1, 'x', '2025-01-01T01:00:00.5+01:00', 'calm', 0, CAST('{"loss": 4, "image": {"_type": "trackio.image", "width": 9}}' AS BLOB)),
            (2, 'y', '2025-01-01T00:00:00+00:00', 'keen', 0, '{"train/loss": 6, "train/global_step": 50}'),
            (3, 'x', '2025-01-01T00:00:01+00:00', 'calm', 5, '{"loss": "NaN", "note": "text"}'))");
        QCOMPARE(formatImportedRuns(scratch.getPath()),
                 "[calm]\nloss 0=4 5=nan\n[keen]\ntrain/global_step 50=50\ntrain/loss 50=6\n");
        const Run run = readAllRuns({scratch.getPath()}).at("calm");
        QCOMPARE(getPoints(run, "loss").wallTimes, (Values{1735689600.5, 1735689601}));
        QCOMPARE(formatProperties(run.info.settings), "lr=0.5 ");
    }

    void tailedTrackioProjectTracksInsertsAndDeletes()
    {
        const TemporaryDirectory scratch;
        const Database database = createTrackioProject(scratch / "project.db", "");
        ReadPositions readPositions;
        const auto executeAndRead = [&](const std::string& statement) {
            executeSql(database, statement);
            return formatSeries(readRuns(findRuns({scratch.getPath()}).runs.at(0), {}, &readPositions).back().run);
        };
        QCOMPARE(executeAndRead(R"(INSERT INTO metrics VALUES (1, '', 'a', 0, '{"loss": 4}'))"), "loss 0=4\n");
        QCOMPARE(executeAndRead(R"(INSERT INTO metrics VALUES (2, '', 'a', 1, '{"loss": 3}'))"), "loss 0=4 1=3\n");
        QCOMPARE(executeAndRead(R"(DELETE FROM metrics; INSERT INTO metrics VALUES (3, '', 'a', 0, '{"loss": 9}'))"),
                 "loss 0=9\n");
    }
};

QTEST_GUILESS_MAIN(FrameworksTest)
#include "frameworks_test.moc"
