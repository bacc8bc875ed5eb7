// Jobs that are cancelled, crash, hang or lose their parent.
#include "core/journal/reader.h"
#include "tests/cli/clifixture.h"
#include "tests/cli/storedmessages.h"

#include <QProcess>

#include <csignal>

using namespace rundiff;
using namespace rundiff::test;
namespace fs = std::filesystem;

namespace {

constexpr int timeoutMs = 120'000;

/// Two ranks that would train for hours.
class LongJob {
public:
    CliFixture cli;
    QProcess parent;

    explicit LongJob(const char* hangSeconds = "600")
    {
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("RUNDIFF_HANG_SECONDS", hangSeconds);
        parent.setProcessEnvironment(environment);
        parent.start(getProgramPath("rundiff").c_str(),
                     {"--workspace", cli.getWorkspacePath().c_str(), "train", "mlp", "--set", "steps=100000000",
                      "--set", "world_size=2", "--set", "device=cpu"});
    }

    bool waitUntilTraining() const
    {
        return QTest::qWaitFor(
            [&] { return cli.findListedRun("mlp")["status"] == "running" && countLoggedSteps() > 20; }, timeoutMs);
    }

    /// The running processes whose command line contains this workspace's job directory, by rank.
    std::map<int, pid_t> findRankProcesses() const
    {
        std::map<int, pid_t> processesByRank;
        for (const fs::path& process : fs::directory_iterator("/proc")) {
            if (readFile(process / "cmdline").find(cli.getWorkspacePath() / "jobs") != std::string::npos) {
                const bool isRankZero = readFile(process / "environ").find("LOCAL_RANK=0") != std::string::npos;
                processesByRank[isRankZero ? 0 : 1] = std::stoi(process.filename());
            }
        }
        return processesByRank;
    }

    std::size_t countLoggedSteps() const
    {
        journal::Reader reader(
            journal::makeFilePath(fs::directory_iterator(cli.getWorkspacePath() / "jobs")->path(), 0));
        reader.readNewRecords();
        const auto& scalars = reader.getContents().scalars;
        return scalars.contains("train/loss") ? scalars.at("train/loss").size() : 0;
    }

    /// Sends `signal` to `targetPid`, and verifies that no process remains and no logged step is lost.
    void verifyStateAfterSignal(pid_t targetPid, int signal, const QString& status, const std::string& failureId)
    {
        const std::size_t loggedStepCount = countLoggedSteps();
        QVERIFY(targetPid > 0 && ::kill(targetPid, signal) == 0);
        QVERIFY(parent.waitForFinished(timeoutMs));
        QTRY_VERIFY_WITH_TIMEOUT(findRankProcesses().empty(), timeoutMs);
        const QJsonValue run = cli.findListedRun("mlp");
        QCOMPARE(run["status"], status);
        const Message failure = loadRunInfo(cli, "mlp").failure;
        QCOMPARE(failure.id, failureId);
        QCOMPARE(run["failure"].toString().toStdString(), failure.text);
        const QJsonValue loss = findMetric(run, "train/loss");
        QVERIFY(loss["count"].toInteger() >= static_cast<qint64>(loggedStepCount));
        QCOMPARE(loss["last_step"].toInteger() + 1, loss["count"].toInteger());
    }
};

} // namespace

class JobsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void cancelledJobKeepsRun()
    {
        LongJob job;
        QVERIFY(job.waitUntilTraining());
        QCOMPARE(job.findRankProcesses().size(), 2);
        job.verifyStateAfterSignal(job.parent.processId(), SIGINT, "cancelled", "");
        QCOMPARE(job.parent.exitCode(), 2);
    }

    void crashedRankStopsOtherRanks()
    {
        for (const int rank : {0, 1}) {
            LongJob job;
            QVERIFY(job.waitUntilTraining());
            job.verifyStateAfterSignal(job.findRankProcesses()[rank], SIGKILL, "failed", "job.rank_crashed");
            const Message failure = loadRunInfo(job.cli, "mlp").failure;
            QCOMPARE(failure.arguments.at(0).text, std::to_string(rank));
            QCOMPARE(failure.arguments.at(1).text, std::to_string(SIGKILL));
            QCOMPARE(job.parent.exitCode(), 2);
        }
    }

    void hungRankStopsJob()
    {
        LongJob job("5");
        QVERIFY(job.waitUntilTraining());
        job.verifyStateAfterSignal(job.findRankProcesses()[1], SIGSTOP, "failed", "job.hang_timeout");
    }

    void killedParentTerminatesRanksAndRunIsRecovered()
    {
        LongJob job;
        QVERIFY(job.waitUntilTraining());
        job.verifyStateAfterSignal(job.parent.processId(), SIGKILL, "failed", "job.recorder_killed");
    }
};

QTEST_GUILESS_MAIN(JobsTest)
#include "jobs_test.moc"
