// A recorded command gets its signals once, and outlives failures of the recorder and of its workspace.
#include "tests/cli/scriptfixture.h"
#include "tests/cli/storedmessages.h"

#include <csignal>
#include <fstream>

#include <unistd.h>

using namespace rundiff;
using namespace rundiff::test;
using namespace std::chrono_literals;
namespace fs = std::filesystem;

namespace {

constexpr auto timeout = 60s;
/// Longer than the supervisor's forwarding delay.
constexpr auto duplicateDelay = 700ms;

/// Logs a loss, waits for the file `exit`, prints more than a pipe holds, logs another loss and exits with 7.
constexpr const char* waitingScript =
    R"(echo "step 0 loss: 5.5"; echo $PPID > supervisor; echo $$ > command; touch ready
    until [ -e exit ]; do sleep 0.05; done
    yes | head -c 3000000; echo "$HF_TOKEN"; for i in 1 2 3 4 5 6 7; do echo "step $i loss: 4.$i"; done
    touch completed; exit 7)";

/// `rundiff record` in a process group of its own, as a shell starts a job.
class Recording : public ScriptFixture {
public:
    QProcess recorder;

    ~Recording() override
    {
        directory.writeFile("exit", "");
        recorder.waitForFinished();
    }

    /// `prefix` comes before `rundiff`. Returns once the command has made the file `ready`.
    bool startCommand(const QStringList& command, QStringList prefix = {})
    {
        prefix << getProgramPath("rundiff").c_str() << "--workspace" << getWorkspacePath().c_str() << "record"
               << "--name" << "a";
        recorder.setWorkingDirectory(directory.getPath().c_str());
        recorder.setStandardErrorFile((directory / "stderr").c_str());
        recorder.setChildProcessModifier([] { ::setpgid(0, 0); });
        recorder.start("env", prefix << "--" << command);
        return waitForFile("ready");
    }

    bool startScript(const std::string& script, const QStringList& prefix = {})
    {
        return startCommand({"sh", directory.writeFile("a.sh", script).c_str()},
                            QStringList{"HF_TOKEN=sesame-123"} + prefix);
    }

    bool waitForFile(const std::string& name) const
    {
        return QTest::qWaitFor([&] { return fs::exists(directory / name); }, timeout);
    }

    pid_t getProcessId() const { return static_cast<pid_t>(recorder.processId()); }
    pid_t readProcessId(const std::string& name) const { return std::stoi(readFile(directory / name)); }
    QString getStatus() const { return findListedRun("a")["status"].toString(); }

    /// -1 if it was killed or did not end.
    int finishCommand()
    {
        directory.writeFile("exit", "");
        return recorder.waitForFinished() && recorder.exitStatus() == QProcess::NormalExit ? recorder.exitCode() : -1;
    }

    fs::path findMarker() const { return fs::directory_iterator(getWorkspacePath() / ".running")->path(); }
};

/// The process and its descendants.
std::vector<pid_t> listProcessTree(pid_t root)
{
    std::vector<pid_t> tree{root};
    for (std::size_t index = 0; index < tree.size(); ++index) {
        for (const fs::path& task : fs::directory_iterator("/proc/" + std::to_string(tree[index]) + "/task")) {
            std::ifstream children(task / "children");
            std::copy(std::istream_iterator<pid_t>(children), {}, std::back_inserter(tree));
        }
    }
    return tree;
}

/// Replaces the marker with a new file, so that its lock is invisible, as it is from another node.
void replaceMarker(const fs::path& marker, const QByteArray& text)
{
    fs::remove(marker);
    std::ofstream(marker) << text.toStdString();
}

} // namespace

class SupervisionTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void everySignalArrivesOnceAndUnchanged_data()
    {
        QTest::addColumn<QString>("target");
        QTest::addColumn<QString>("option");
        for (const char* target : {"recorder", "group", "every process", "recorder, then group"}) {
            QTest::newRow(target) << target << "";
        }
        QTest::newRow("group that the command has left") << "group" << "--own-group";
        QTest::newRow("every process, in two groups") << "every process" << "--own-group";
    }

    void everySignalArrivesOnceAndUnchanged()
    {
        QFETCH(const QString, target);
        QFETCH(const QString, option);
        Recording recording;
        QVERIFY(recording.startCommand(
            {getPythonPath().c_str(), getSourcePath("tests/cli/scripts/log_signals.py").c_str(), option}));
        const pid_t recorder = recording.getProcessId();
        const std::map<QString, std::vector<pid_t>> receivers{{"recorder", {recorder}},
                                                              {"group", {-recorder}},
                                                              {"every process", listProcessTree(recorder)},
                                                              {"recorder, then group", {recorder, -recorder}}};
        std::string expected;
        for (const int signal : {SIGUSR1, SIGUSR2, SIGTERM, SIGINT, SIGHUP, SIGQUIT, SIGALRM}) {
            for (const pid_t receiver : receivers.at(target)) {
                QCOMPARE(::kill(receiver, signal), 0);
            }
            expected += std::to_string(signal) + '\n';
            QTRY_COMPARE_WITH_TIMEOUT(readFile(recording.directory / "signals"), expected, timeout);
        }
        QTest::qWait(duplicateDelay);
        QCOMPARE(readFile(recording.directory / "signals"), expected);
        QCOMPARE(recording.finishCommand(), 7);
        QCOMPARE(recording.getStatus(), "cancelled");
    }

    void controlCFromTerminalArrivesOnce()
    {
        const ScriptFixture rundiff;
        rundiff.directory.writeFile(
            "a.sh", "trap 'echo INT >> signals' INT; echo Ready; for i in $(seq 10); do sleep 0.1; done");
        const ProcessResult outcome = runProcess(getPythonPath(), {getSourcePath("tests/cli/scripts/terminal.py"),
                                                                   "cd " + rundiff.directory.getPath().string() +
                                                                       "; exec " + getProgramPath("rundiff").string() +
                                                                       " --workspace workspace record -- sh a.sh",
                                                                   "Ready", "\x03"});
        VERIFY_STATUS(outcome, 0);
        QCOMPARE(readFile(rundiff.directory / "signals"), "INT\n");
    }

    void recorderEndsByTheSignalThatEndedItsCommand()
    {
        Recording recording;
        QVERIFY(recording.startScript(waitingScript));
        ::kill(recording.getProcessId(), SIGTERM);
        QVERIFY(recording.recorder.waitForFinished());
        QCOMPARE(recording.recorder.exitStatus(), QProcess::CrashExit);
        QCOMPARE(recording.recorder.exitCode(), SIGTERM);
        QCOMPARE(recording.findListedRun("a")["exit_status"].toInt(), 128 + SIGTERM);
    }

    void ignoredAndBlockedSignalsAreInherited()
    {
        const ScriptFixture rundiff;
        const auto readMasks = [&](const Argv& recorder) {
            Argv arguments{"--ignore-signal=HUP,CHLD", "--block-signal=USR2"};
            arguments.insert(arguments.end(), recorder.begin(), recorder.end());
            arguments.insert(arguments.end(), {"grep", "-E", "^Sig(Blk|Ign)", "/proc/self/status"});
            return runProcess("env", arguments);
        };
        const std::string expected = readMasks({}).standardOutput;
        VERIFY_CONTAINS(expected, "SigBlk:\t0000000000000800");
        VERIFY_CONTAINS(
            readMasks({getProgramPath("rundiff"), "--workspace", rundiff.getWorkspacePath(), "record", "--"})
                .standardError,
            expected);
    }

    void hangupUnderNohupDoesNotCancelTheRun()
    {
        Recording recording;
        QVERIFY(recording.startScript("touch ready; until [ -e exit ]; do sleep 0.05; done", {"nohup"}));
        ::kill(-recording.getProcessId(), SIGHUP);
        QTest::qWait(duplicateDelay);
        QCOMPARE(recording.finishCommand(), 0);
        QCOMPARE(recording.getStatus(), "finished");
    }

    void backgroundProcessOutlivesTheRecording()
    {
        Recording recording;
        QVERIFY(recording.startScript(
            "(until [ -e exit ]; do sleep 0.05; done; echo done && touch uploaded) & touch ready"));
        QVERIFY(recording.recorder.waitForFinished());
        QCOMPARE(recording.getStatus(), "finished");
        QVERIFY(hasMessage(loadRunInfo(recording, "a"), "job.background_processes"));
        recording.directory.writeFile("exit", "");
        QVERIFY(recording.waitForFile("uploaded"));
    }

    void commandOutlivesKilledRecorderAndIsImportedLater()
    {
        Recording recording;
        QVERIFY(recording.startScript(waitingScript));
        recording.recorder.kill();
        QVERIFY(recording.recorder.waitForFinished());
        QCOMPARE(recording.getStatus(), "running");
        recording.directory.writeFile("exit", "");
        QTRY_COMPARE_WITH_TIMEOUT(recording.getStatus(), "failed", timeout);
        const QJsonValue run = recording.findListedRun("a");
        QCOMPARE(run["exit_status"].toInt(), 7);
        QCOMPARE(findMetric(run, "loss")["count"].toInt(), 8);
        VERIFY_CONTAINS(readFile(recording.directory / "stderr"), "***\nstep 1 loss");
        QCOMPARE(recording.findFileContaining("sesame"), "");
    }

    void commandOutlivesKilledSupervisor_data()
    {
        QTest::addColumn<bool>("killsRecorder");
        QTest::newRow("alone") << false;
        QTest::newRow("with the recorder") << true;
    }

    void commandOutlivesKilledSupervisor()
    {
        QFETCH(const bool, killsRecorder);
        Recording recording;
        QVERIFY(recording.startScript(waitingScript));
        const std::string ownerLine = "owner " + std::to_string(recording.readProcessId("command"));
        QTRY_VERIFY(readFile(recording.findMarker()).find(ownerLine) != std::string::npos);
        ::kill(recording.readProcessId("supervisor"), SIGKILL);
        if (killsRecorder) {
            recording.recorder.kill();
        }
        QCOMPARE(recording.getStatus(), "running");
        QCOMPARE(recording.finishCommand(), killsRecorder ? -1 : 7);
        QVERIFY(recording.waitForFile("completed"));
        QTRY_COMPARE_WITH_TIMEOUT(recording.getStatus(), "failed", timeout);
    }

    void commandOutlivesDeletedWorkspace()
    {
        Recording recording;
        QVERIFY(recording.startScript(waitingScript));
        // The recorder may be adding a file meanwhile.
        QTRY_COMPARE(runProcess("rm", {"-rf", recording.getWorkspacePath()}).exitStatus, 0);
        QTest::qWait(duplicateDelay);
        QCOMPARE(recording.finishCommand(), 7);
        QVERIFY(fs::exists(recording.directory / "completed"));
    }

    void unusableWorkspaceIsReplacedByTemporaryOne()
    {
        ScriptFixture rundiff;
        rundiff.directory.writeFile("workspace/.running", "");
        fs::create_directory(rundiff.directory / "tmp");
        rundiff.variables["TMPDIR"] = (rundiff.directory / "tmp").c_str();
        const ProcessResult outcome = rundiff.recordScript("a", "echo once >> ran; exit 7");
        QCOMPARE(outcome.exitStatus, 7);
        QCOMPARE(readFile(rundiff.directory / "ran"), "once\n");
        const fs::path fallbackWorkspace = fs::directory_iterator(rundiff.directory / "tmp")->path();
        VERIFY_CONTAINS(outcome.standardError, fallbackWorkspace.string());
        QCOMPARE(rundiff.runJson({"list", "--workspace", fallbackWorkspace})[0]["exit_status"].toInt(), 7);
    }

    void earlyStoppingRerunTerminatesWithParent()
    {
        const ScriptFixture rundiff;
        VERIFY_STATUS(
            rundiff.recordScript("a", R"([ -z "$WAIT" ] || { setsid sleep 60 & echo $! > child; touch ready; wait; })"),
            0);
        const auto process = rundiff.startProcess({"rerun", "a", "--until-diverged", "--set", "env.WAIT=1"});
        QTRY_VERIFY_WITH_TIMEOUT(fs::exists(rundiff.directory / "ready"), timeout);
        const pid_t child = std::stoi(readFile(rundiff.directory / "child"));
        QCOMPARE(::kill(child, 0), 0);
        process->kill();
        QTRY_COMPARE_WITH_TIMEOUT(::kill(child, 0), -1, 20s);
    }

    void runningJobIsNotRecoveredWhenItsLockIsInvisible()
    {
        Recording recording;
        QVERIFY(recording.startScript(waitingScript));
        replaceMarker(recording.findMarker(), readFile(recording.findMarker()).c_str());
        QCOMPARE(recording.getStatus(), "running");
        QCOMPARE(recording.finishCommand(), 7);
        QCOMPARE(findMetric(recording.findListedRun("a"), "loss")["count"].toInt(), 8);
    }

    void jobOnAnotherNodeKeepsItsFilesUntilItHasEnded()
    {
        Recording recording;
        QVERIFY(recording.startScript(waitingScript));
        const fs::path marker = recording.findMarker();
        const fs::path writeLog = recording.getWorkspacePath() / "jobs" / marker.filename() / "writes";
        ::kill(recording.readProcessId("supervisor"), SIGKILL);
        ::kill(-recording.getProcessId(), SIGKILL);
        QVERIFY(recording.recorder.waitForFinished());
        replaceMarker(marker, "owner 12 34 other-boot 56 other-node\n");
        QCOMPARE(recording.getStatus(), "running");
        fs::last_write_time(marker, fs::file_time_type::clock::now() - 48h);
        QCOMPARE(recording.getStatus(), "failed");
        QVERIFY(fs::exists(writeLog));
        std::ofstream(marker, std::ios::app) << "result 0 0\nreleased 12\n";
        QCOMPARE(recording.getStatus(), "finished");
        QVERIFY(!fs::exists(marker));
    }

    void idleRunIsNotRewritten()
    {
        Recording recording;
        QVERIFY(recording.startScript(R"(printf 'step,loss\n0,2\n' > metrics.csv; touch ready
                                         until [ -e exit ]; do printf .; sleep 0.1; done)"));
        QTRY_COMPARE_WITH_TIMEOUT(findMetric(recording.findListedRun("a"), "loss")["count"].toInt(), 1, timeout);
        const fs::path file = recording.findListedRun("a")["file"].toString().toStdString();
        const fs::file_time_type storedTime = fs::last_write_time(file);
        // Longer than the interval at which a growing run is stored.
        QTest::qWait(3s);
        QVERIFY(fs::last_write_time(file) == storedTime);
        std::ofstream(recording.directory / "metrics.csv", std::ios::app) << "1,1\n";
        QTRY_COMPARE_WITH_TIMEOUT(findMetric(recording.findListedRun("a"), "loss")["count"].toInt(), 2, timeout);
    }
};

QTEST_GUILESS_MAIN(SupervisionTest)
#include "supervision_test.moc"
