// Concurrent access to one workspace by several processes, and recovery of jobs whose files have changed.
#include "core/ingest/sourceimport.h"
#include "core/jobs/job.h"
#include "core/jobs/jobdirectory.h"
#include "core/plan/commandplan.h"
#include "core/plan/jobspec.h"
#include "tests/cli/storedmessages.h"
#include "tests/jobs/faultinjection.h"

#include <csignal>
#include <fstream>

using namespace rundiff;
using namespace rundiff::test;

namespace {

constexpr int timeoutMs = 120'000;

std::vector<double> loadLosses(const ScriptFixture& scripts, const std::string& name)
{
    const Run run = Workspace::loadRun(Workspace(scripts.getWorkspacePath()).findByName(name).value());
    return run.findSeries("loss") ? run.findSeries("loss")->points.values : std::vector<double>();
}

/// Records a script that logs two losses and sleeps, then kills it and `rundiff` after the losses are stored.
void killRecordingAfterStore(const ScriptFixture& scripts)
{
    scripts.directory.writeFile("waits.sh",
                                "printf 'step,loss\\n0,5\\n1,4\\n' > out.csv; echo $PPID $$ > pids; exec sleep 600");
    const auto process = scripts.startProcess({"record", "--", "sh", "waits.sh"});
    QTRY_COMPARE_WITH_TIMEOUT(findMetric(scripts.findListedRun("waits"), "loss")["count"].toInt(), 2, timeoutMs);
    process->kill();
    process->waitForFinished();
    std::ifstream pids(scripts.directory / "pids");
    for (pid_t processId = 0; pids >> processId;) {
        ::kill(processId, SIGKILL);
    }
}

} // namespace

class ConcurrencyTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void concurrentWindowsAndCommandsPreserveAllRuns()
    {
        FaultInjectionFixture fixture;
        const fs::path workspace = fixture.getWorkspacePath();
        std::array<QProcess, 2> windows;
        for (QProcess& window : windows) {
            window.start(getProgramPath("rundiff-gui").c_str(),
                         {"--workspace", workspace.c_str(), (fixture.directory / "logs").c_str()});
            QVERIFY(window.waitForStarted(timeoutMs));
        }
        const int iterationCount = 12;
        for (int iteration = 0; iteration < iterationCount; ++iteration) {
            std::ofstream(fixture.directory / "logs/grows/metrics.csv", std::ios::app)
                << 600 + iteration << ',' << 1600 + iteration << ",0.5\n";
            fs::rename(fixture.directory.writeFile("next", makeCsvLog(50, 10'000 + 100 * iteration)),
                       fixture.directory / "logs/replaced/metrics.csv");
            std::vector<std::unique_ptr<QProcess>> commands;
            for (const Argv& arguments :
                 {Argv{"import", "logs"},
                  {"import", "logs"},
                  {"export", "grows"},
                  {"record", "--", "sh", "script.sh", std::to_string(10 + iteration), "other"}}) {
                commands.push_back(fixture.startProcess(arguments));
            }
            VERIFY_STATUS(runProcess(RUNDIFF_EDIT_RUN, {workspace, "stays", "away", "annotate", "stays"}), 0);
            for (const auto& command : commands) {
                QVERIFY(command->waitForFinished(timeoutMs) || command->state() == QProcess::NotRunning);
                QVERIFY2(command->exitCode() == 0, command->readAllStandardError());
            }
        }
        for (QProcess& window : windows) {
            QVERIFY(!window.waitForFinished(1) && window.state() == QProcess::Running);
            window.kill();
            window.waitForFinished();
        }
        VERIFY_STATUS(fixture({"import", "logs"}), 0);
        std::multiset<double> firstLosses;
        for (const Run& run : loadAllRuns(workspace)) {
            firstLosses.insert(run.findSeries("loss")->points.values.front());
        }
        for (int iteration = 0; iteration < iterationCount; ++iteration) {
            QCOMPARE(firstLosses.count(10'000 + 100 * iteration), 1);
            QCOMPARE(firstLosses.count(101 + 10 * iteration), 1);
        }
        for (const double initialLoss : {71, 1000, 2000, 3000, 5000}) {
            QCOMPARE(firstLosses.count(initialLoss), 1);
        }
        QCOMPARE(loadLosses(fixture, "grows").size(), 600 + iterationCount);
        QCOMPARE(Workspace::loadInfo(*Workspace(workspace).findByName("stays")).annotations.notes, "noted");
        QCOMPARE(findLeftoverFile(workspace), "");
    }

    void outdatedImportDoesNotReplaceNewerRun()
    {
        for (const bool isStagedFirst : {false, true}) {
            const ScriptFixture scripts;
            const Workspace workspace(scripts.getWorkspacePath());
            scripts.directory.writeFile("logs/metrics.csv", makeCsvLog(50, 100));
            VERIFY_STATUS(scripts({"import", "logs"}), 0);
            const std::vector<RunSource> sources = findRuns({scripts.directory / "logs"}).runs;
            const std::string signature = computeFilesSignature(sources.front());
            const std::vector<ParsedRun> outdatedRuns = readRuns(sources.front());
            std::optional<SourceImporter> slowImporter;
            const auto stageOutdatedRuns = [&] {
                slowImporter.emplace(workspace, sources).storeRuns(0, outdatedRuns, signature);
            };
            if (isStagedFirst) {
                stageOutdatedRuns();
            }
            scripts.directory.writeFile("logs/metrics.csv", makeCsvLog(60, 200));
            VERIFY_STATUS(scripts({"import", "logs"}), 0);
            if (!isStagedFirst) {
                stageOutdatedRuns();
            }
            slowImporter->publishRuns();
            std::multiset<double> firstLosses;
            for (const Run& run : loadAllRuns(scripts.getWorkspacePath())) {
                firstLosses.insert(run.findSeries("loss")->points.values.front());
            }
            QVERIFY(firstLosses == std::multiset<double>({100, 200}));
        }
    }

    void logWrittenByTwoRecordingsIsIgnored()
    {
        const ScriptFixture scripts;
        scripts.directory.writeFile("both.sh", "printf 'step,loss\\n0,%s\\n1,1\\n' $1 > out.csv; touch $1;"
                                               "until [ -e 5 ] && [ -e 6 ]; do sleep 0.05; done; sleep 0.5");
        const std::array recorders{scripts.startProcess({"record", "--name", "five", "--", "sh", "both.sh", "5"}),
                                   scripts.startProcess({"record", "--name", "six", "--", "sh", "both.sh", "6"})};
        for (const auto& process : recorders) {
            process->waitForFinished(timeoutMs);
            const std::string errors = process->readAllStandardError().toStdString();
            VERIFY_CONTAINS(errors, "out.csv");
        }
        for (const char* name : {"five", "six"}) {
            QVERIFY(hasMessage(loadRunInfo(scripts, name), "job.shared_file"));
        }
        QVERIFY(loadLosses(scripts, "five").empty() && loadLosses(scripts, "six").empty());
        VERIFY_STATUS(scripts({"record", "--name", "alone", "--", "sh", "both.sh", "7"}), 0);
        QCOMPARE(loadLosses(scripts, "alone"), (std::vector{7.0, 1.0}));
    }

    void stopRequestLeavesSlowHandlerRunningAndItsRunIsStoredLater()
    {
        const ScriptFixture scripts;
        const fs::path script = scripts.directory.writeFile(
            "slow.sh", "trap 'echo INT >> signals' INT; touch ready; until [ -e exit ]; do sleep 0.05; done; exit 7");
        const JobSpec job = planRecording({"sh", script}, scripts.directory.getPath(), {});
        std::stop_source stopSource;
        const auto stopOnceReady = [&](const JobState&) {
            if (fs::exists(scripts.directory / "ready")) {
                stopSource.request_stop();
            }
        };
        QVERIFY_THROWS_EXCEPTION(
            Error, runJob(Workspace(scripts.getWorkspacePath()), job, {}, stopSource.get_token(), stopOnceReady));
        const QJsonValue statusAfterStop = scripts.findListedRun("slow")["status"];
        scripts.directory.writeFile("exit", "");
        QCOMPARE(statusAfterStop, "running");
        QTRY_COMPARE_WITH_TIMEOUT(scripts.findListedRun("slow")["status"], "cancelled", timeoutMs);
        QCOMPARE(scripts.findListedRun("slow")["exit_status"], 7);
        QCOMPARE(readFile(scripts.directory / "signals"), "INT\n");
    }

    void runningJobCannotStartAgain()
    {
        const TemporaryDirectory directory;
        const Workspace workspace(directory.getPath());
        const JobSpec job = planTraining("mlp", {});
        const JobDirectory lockedDirectory(workspace, job.id);
        const fs::path journal = directory.writeFile(lockedDirectory.getPath() / "rank0.journal", "");
        QVERIFY_THROWS_EXCEPTION(Error, runJob(workspace, job, {}, {}, [](const JobState&) {}));
        recoverJobs(workspace);
        QVERIFY(fs::exists(journal));
    }

    void killedRecordingKeepsPointsAfterLogChange_data()
    {
        QTest::addColumn<QString>("newContent");
        QTest::addColumn<int>("delaySeconds");
        QTest::newRow("emptied") << "" << 0;
        QTest::newRow("written anew") << "step,loss\n0,9\n1,8\n2,7\n" << 0;
        QTest::newRow("carried on by hand") << "step,loss\n0,5\n1,4\n2,3\n" << 60;
    }

    void killedRecordingKeepsPointsAfterLogChange()
    {
        QFETCH(QString, newContent);
        QFETCH(int, delaySeconds);
        const ScriptFixture scripts;
        killRecordingAfterStore(scripts);
        fs::last_write_time(scripts.directory.writeFile("out.csv", newContent.toStdString()),
                            fs::file_time_type::clock::now() + std::chrono::seconds(delaySeconds));
        QTRY_COMPARE(scripts.findListedRun("waits")["status"], "failed");
        QCOMPARE(loadLosses(scripts, "waits"), (std::vector{5.0, 4.0}));
    }

    void zeroedJournalPreservesStoredPoints()
    {
        const ScriptFixture scripts;
        const auto process = scripts.startProcess({"train", "mlp", "--set", "steps=100000000", "--set", "device=cpu"});
        const auto countStoredPoints = [&] {
            return findMetric(scripts.findListedRun("mlp"), "train/loss")["count"].toInteger();
        };
        QTRY_VERIFY_WITH_TIMEOUT(countStoredPoints() > 0, timeoutMs);
        const qint64 initialCount = countStoredPoints();
        process->kill();
        process->waitForFinished();
        const fs::path journal = fs::directory_iterator(scripts.getWorkspacePath() / "jobs")->path() / "rank0.journal";
        fs::rename(scripts.directory.writeFile("zeros", std::string(4096, '\0')), journal);
        QCOMPARE_GE(countStoredPoints(), initialCount);
        QCOMPARE(scripts.findListedRun("mlp")["status"], "failed");
        QCOMPARE(scripts({"list"}).standardError, "");
    }

    void rerunsKeepTheirParentWhenItsOverwrittenLogsAreImported()
    {
        const ScriptFixture scripts;
        scripts.directory.writeFile("logs/metrics.csv", makeCsvLog(3, 10));
        scripts.directory.writeFile("again.sh", "printf 'step,loss\\n0,7\\n1,6\\n' > logs/metrics.csv");
        VERIFY_STATUS(scripts({"import", "logs"}), 0);
        VERIFY_STATUS(scripts({"rerun", "logs", "--name", "again", "--overwrite", "--", "sh", "again.sh"}), 0);
        for (const char* text : {"step,loss\n0,7\n1,6\n", "step,loss\n0,7\n1,6\n2,5\n", "step,loss\n0,2\n1,1\n"}) {
            scripts.directory.writeFile("logs/metrics.csv", text);
            VERIFY_STATUS(scripts({"import", "logs"}), 0);
        }
        const Workspace workspace(scripts.getWorkspacePath());
        QCOMPARE(workspace.findById(Workspace::loadInfo(*workspace.findByName("again")).parentId).value().name, "logs");
        QCOMPARE(loadLosses(scripts, "logs"), (std::vector{10.0, 11.0, 12.0}));
        QCOMPARE(loadLosses(scripts, "logs-2"), (std::vector{7.0, 6.0, 5.0}));
        QCOMPARE(loadLosses(scripts, "logs-3"), (std::vector{2.0, 1.0}));
    }
};

QTEST_GUILESS_MAIN(ConcurrencyTest)
#include "concurrency_test.moc"
