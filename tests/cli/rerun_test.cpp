// Reruns of commands that need no PyTorch: environment, file protection, secrets and trust.
#include "tests/cli/scriptfixture.h"
#include "tests/cli/storedmessages.h"

using namespace rundiff;
using namespace rundiff::test;

namespace fs = std::filesystem;

class RerunTest : public QObject {
    Q_OBJECT

    /// Runs `rundiff` in a pseudo-terminal, and sends each reply after its prompt appears.
    static ProcessResult runInTerminal(const ScriptFixture& rundiff, const std::string& commandLine,
                                       const Argv& promptsAndReplies)
    {
        Argv arguments{getSourcePath("tests/cli/scripts/terminal.py"), "cd " + rundiff.directory.getPath().string() +
                                                                           "; " + getProgramPath("rundiff").string() +
                                                                           " --workspace workspace " + commandLine};
        arguments.insert(arguments.end(), promptsAndReplies.begin(), promptsAndReplies.end());
        return runProcess(getPythonPath(), arguments);
    }

private Q_SLOTS:
    void rerunInheritsDirectoryAndVariables()
    {
        ScriptFixture rundiff;
        rundiff.variables = {{"KEPT", "old"}, {"CHANGED", "old"}, {"TAKEN", "old"}};
        VERIFY_STATUS(
            rundiff.recordScript("a", R"(echo "<$KEPT $CHANGED $TAKEN $LATER $*>")", {"--lr", "1", "--x", "2"}), 0);
        rundiff.variables = {{"KEPT", "new"}, {"LATER", "new"}};
        const ProcessResult outcome = rundiff(
            {"rerun", "a", "--set", "env.CHANGED=set", "--unset", "env.TAKEN", "--set", "arg.lr=3", "--name", "b"});
        VERIFY_CONTAINS(outcome.standardError, "b: sh a.sh --lr 3 --x 2\n<old set   --lr 3 --x 2>");
        VERIFY_CONTAINS(rundiff({"rerun", "b", "--unset", "arg.x"}).standardError, "<old set   --lr 3>");
        VERIFY_CONTAINS(rundiff({"rerun", "b", "--set", "seed=1"}).standardError, "probe");
    }

    void overwritingBaselineFilesRequiresConfirmation()
    {
        const ScriptFixture rundiff;
        VERIFY_STATUS(rundiff.recordScript("a", "mkdir -p $2; echo $4 > $2/last.pt", {"--out", "first", "--mark", "1"}),
                      0);
        const ProcessResult rejectedOutcome = rundiff({"rerun", "a", "--set", "arg.mark=2"});
        QCOMPARE(rejectedOutcome.exitStatus, 2);
        VERIFY_CONTAINS(rejectedOutcome.standardError, "first/last.pt");
        VERIFY_STATUS(runInTerminal(rundiff, "rerun a --set arg.mark=2", {"Overwrite them?", ""}), 2);
        VERIFY_STATUS(rundiff({"rerun", "a", "--set", "arg.mark=3", "--set", "arg.out=second"}), 0);
        QCOMPARE(readFile(rundiff.directory / "first/last.pt"), "1\n");
        QCOMPARE(readFile(rundiff.directory / "second/last.pt"), "3\n");
        VERIFY_STATUS(runInTerminal(rundiff, "rerun a --set arg.mark=4", {"Overwrite them?", "y"}), 0);
        QCOMPARE(readFile(rundiff.directory / "first/last.pt"), "4\n");
        VERIFY_STATUS(rundiff({"rerun", "a", "--set", "arg.mark=5", "--overwrite"}), 0);
        QCOMPARE(readFile(rundiff.directory / "first/last.pt"), "5\n");
    }

    /// A directory named version_0 is assumed to be run-specific, so there is no overwrite prompt.
    void unpredictedOverwriteIsBlocked_data()
    {
        QTest::addColumn<QString>("script");
        QTest::newRow("written") << "echo 2 > version_0/a.pt";
        QTest::newRow("removed") << "rm -r version_0";
        QTest::newRow("replaced") << "echo 2 > new; mv new version_0/a.pt";
    }

    void unpredictedOverwriteIsBlocked()
    {
        QFETCH(const QString, script);
        const ScriptFixture rundiff;
        VERIFY_STATUS(rundiff.recordScript("a", "mkdir version_0; echo 1 > version_0/a.pt"), 0);
        rundiff.directory.writeFile("a.sh", script.toStdString());
        VERIFY_STATUS(rundiff({"rerun", "a"}), 2);
        QVERIFY(hasMessage(loadNewestRunInfo(rundiff), "job.overwrite_blocked"));
        QCOMPARE(readFile(rundiff.directory / "version_0/a.pt"), "1\n");
    }

    void existingLogAllowsAppendButNotDeletion()
    {
        const ScriptFixture rundiff;
        VERIFY_STATUS(rundiff.recordScript("a", "[ $1 = 1 ] && rm -r out; mkdir -p out; echo $1 >> out/log.txt", {"0"}),
                      0);
        VERIFY_STATUS(rundiff({"rerun", "a"}), 0);
        VERIFY_STATUS(rundiff({"rerun", "a", "--set", "arg.1=1"}), 2);
        QVERIFY(hasMessage(loadNewestRunInfo(rundiff), "job.overwrite_blocked"));
        QCOMPARE(readFile(rundiff.directory / "out/log.txt"), "0\n0\n1\n");
    }

    void checkpointInRenamedDirectoryIsAttributedToBaseline()
    {
        const ScriptFixture rundiff;
        VERIFY_STATUS(rundiff.recordScript("a", "mkdir new; echo 1 > new/model.pt; rm -rf last; mv new last"), 0);
        const ProcessResult rejectedOutcome = rundiff({"rerun", "a"});
        QCOMPARE(rejectedOutcome.exitStatus, 2);
        VERIFY_CONTAINS(rejectedOutcome.standardError, "last/model.pt");
    }

    void renamedOldLogIsNotImported()
    {
        const ScriptFixture rundiff;
        const fs::path oldLog = rundiff.directory.writeFile("metrics.csv", "step,loss\n0,95\n1,94\n");
        fs::last_write_time(oldLog, fs::last_write_time(oldLog) - std::chrono::seconds(1));
        VERIFY_STATUS(
            rundiff.recordScript("a", R"(mkdir old run; mv metrics.csv old; printf 'step,loss\n0,5\n1,4\n' > run/new
                                             mv run/new run/metrics.csv)"),
            0);
        QCOMPARE(findMetric(rundiff.findListedRun("a"), "loss")["last_value"].toDouble(), 4);
    }

    void unsetRemovesArgumentOrFails()
    {
        const ScriptFixture rundiff;
        VERIFY_STATUS(rundiff.recordScript("a", R"(echo "<$*>")", {"x", "y", "z"}), 0);
        VERIFY_CONTAINS(rundiff({"rerun", "a", "--unset", "arg.1", "--unset", "arg.2"}).standardError, "<z>");
        const ProcessResult unsetOutcome = rundiff({"rerun", "a", "--unset", "arg.resume"});
        VERIFY_STATUS(unsetOutcome, 2);
        VERIFY_CONTAINS(unsetOutcome.standardError, "arg.resume");
        const ProcessResult flagOutcome = rundiff({"rerun", "a", "--set", "arg.amp=false"});
        VERIFY_STATUS(flagOutcome, 2);
        VERIFY_CONTAINS(flagOutcome.standardError, "arg.amp");
    }

    void explicitlySetSessionVariableIsInherited()
    {
        const ScriptFixture rundiff;
        rundiff.directory.writeFile("a.sh", R"(echo "<$XDG_CACHE_HOME>")");
        VERIFY_STATUS(rundiff({"record", "--set", "env.XDG_CACHE_HOME=/mine", "--", "sh", "a.sh"}), 0);
        VERIFY_CONTAINS(rundiff({"rerun", "a"}).standardError, "</mine>");
    }

    void importedRunStoresCommandAndStaysUnchanged()
    {
        const ScriptFixture rundiff;
        rundiff.directory.writeFile("s.sh", R"(mkdir -p logs; for i in 0 1 2 3 4 5 6 7; do
                                             echo "step $i loss: $((9 - i * ${SLOPE:-1})).25"; done | tee -a $1)");
        QCOMPARE(runProcess("/bin/sh",
                            {"-c", "cd " + rundiff.directory.getPath().string() + "; sh s.sh logs/20260101_120000.log"})
                     .exitStatus,
                 0);
        const std::string name =
            QString::fromStdString(rundiff({"import", "logs"}).standardOutput).trimmed().toStdString();
        const std::string originalExport = rundiff({"export", name, "--raw"}).standardOutput;
        VERIFY_CONTAINS(rundiff({"rerun", name}).standardError, "-- COMMAND");
        VERIFY_STATUS(rundiff({"rerun", name, "--name", "same", "--", "sh", "s.sh", "logs/20260101_120000.log"}), 0);
        VERIFY_STATUS(rundiff({"rerun", name, "--name", "flat", "--set", "env.SLOPE=0"}), 0);
        QCOMPARE(rundiff.runJson({"compare", name, "same"})["verdict"].toString(), "identical");
        QCOMPARE(findMetric(rundiff.findListedRun("flat"), "loss")["last_value"].toDouble(), 9.25);
        VERIFY_CONTAINS(rundiff({"import", "logs"}).standardError, "not updated");
        QCOMPARE(rundiff({"export", name, "--raw"}).standardOutput, originalExport);
    }

    void untilDivergedStopsAtDivergence()
    {
        const ScriptFixture rundiff;
        VERIFY_STATUS(rundiff.recordScript("a", R"(for i in $(seq 0 99); do
            echo "step $i loss: $((1000 - i + (i >= 50) * ${JUMP:-0})).5000"; done; sleep ${JUMP:-0})"),
                      0);
        VERIFY_STATUS(rundiff({"rerun", "a", "--name", "b", "--set", "env.JUMP=900", "--until-diverged"}), 0);
        QCOMPARE(rundiff.runJson({"compare", "a", "b"})["first_divergence"]["step"].toInt(), 50);

        VERIFY_STATUS(rundiff({"train", "mlp", "--name", "c", "--set", "steps=50"}), 0);
        const ProcessResult outcome =
            rundiff({"rerun", "c", "--set", "lr=0.2", "--set", "steps=2000000000", "--until-diverged"});
        QCOMPARE(outcome.exitStatus, 0);
        QVERIFY(hasMessage(loadNewestRunInfo(rundiff), "job.stopped_on_divergence"));
    }

    void secretsComeFromEnvironmentOrPrompt()
    {
        ScriptFixture rundiff;
        rundiff.variables = {{"HUB_TOKEN", "sesame-1"}};
        VERIFY_STATUS(
            rundiff.recordScript("a", R"(echo "$HUB_TOKEN $*" >> seen)", {"sesame-1", "--password", "sesame-2"}), 0);
        rundiff.variables = {{"HUB_TOKEN", "sesame-3"}};
        VERIFY_CONTAINS(rundiff({"rerun", "a"}).standardError, "PASSWORD");
        VERIFY_STATUS(rundiff({"rerun", "a", "--set", "arg.password=sesame-4"}), 0);
        rundiff.variables["PASSWORD"] = "sesame-5";
        VERIFY_STATUS(rundiff({"rerun", "a"}), 0);
        const ProcessResult interactiveOutcome =
            runInTerminal(rundiff, "rerun a", {"HUB_TOKEN", "sesame-6", "PASSWORD", "sesame-7"});
        QVERIFY2(interactiveOutcome.exitStatus == 0 &&
                     interactiveOutcome.standardOutput.find("sesame") == std::string::npos,
                 interactiveOutcome.standardOutput.c_str());
        QCOMPARE(readFile(rundiff.directory / "seen"), "sesame-1 sesame-1 --password sesame-2\n"
                                                       "sesame-3 sesame-3 --password sesame-4\n"
                                                       "sesame-3 sesame-3 --password sesame-5\n"
                                                       "sesame-6 sesame-6 --password sesame-7\n");
        QCOMPARE(rundiff.findFileContaining("sesame"), "");
    }

    void recipeSecretsAreMasked()
    {
        ScriptFixture rundiff;
        VERIFY_STATUS(rundiff({"train", "mlp", "--set", "steps=2", "--set", "env.API_KEY=sesame-1", "--set",
                               "env.NOTE=sesame-1"}),
                      0);
        VERIFY_CONTAINS(rundiff({"rerun", "mlp"}).standardError, "API_KEY");
        VERIFY_STATUS(rundiff({"rerun", "mlp", "--set", "env.API_KEY=sesame-2", "--set", "env.NOTE=x"}), 0);
        QCOMPARE(rundiff.findFileContaining("sesame"), "");
    }

    void untrustedRunRequiresConfirmation_data()
    {
        QTest::addColumn<bool>("isImported");
        QTest::newRow("imported") << true;
        QTest::newRow("copied into the workspace") << false;
    }

    void untrustedRunRequiresConfirmation()
    {
        QFETCH(const bool, isImported);
        ScriptFixture remoteUser;
        remoteUser.variables = {{"OMP_THEIR_CHOICE", "x.so"}};
        VERIFY_STATUS(remoteUser.recordScript("a", "echo ran >> ran"), 0);
        VERIFY_STATUS(remoteUser({"train", "mlp", "--set", "steps=2", "--set", "env.OMP_THEIR_CHOICE=y.so"}), 0);
        const ScriptFixture localUser;
        fs::create_directories(localUser.getWorkspacePath());
        for (const char* name : {"a", "mlp"}) {
            const fs::path file = remoteUser.findListedRun(name)["file"].toString().toStdString();
            isImported ? void(localUser({"import", file})) : fs::copy(file, localUser.getWorkspacePath());
        }
        for (const Argv& arguments :
             {Argv{"rerun", "a"}, {"rerun", "a", "--overwrite"}, {"bisect", "a", "--python", "/bin/sh"}}) {
            const ProcessResult rejectedOutcome = localUser(arguments);
            QCOMPARE(rejectedOutcome.exitStatus, 2);
            VERIFY_CONTAINS(rejectedOutcome.standardError, "sh a.sh");
            VERIFY_CONTAINS(rejectedOutcome.standardError, "OMP_THEIR_CHOICE=x.so");
        }
        VERIFY_CONTAINS(localUser({"rerun", "mlp"}).standardError, "OMP_THEIR_CHOICE=y.so");
        VERIFY_STATUS(runInTerminal(localUser, "rerun a", {"Allow it?", "n"}), 2);
        QCOMPARE(readFile(remoteUser.directory / "ran"), "ran\n");
        QCOMPARE(localUser.runJson({"list"}).array().size(), 2);

        VERIFY_STATUS(localUser({"rerun", "mlp", "--trust"}), 0);
        VERIFY_STATUS(runInTerminal(localUser, "rerun a", {"Allow it?", "y"}), 0);
        VERIFY_STATUS(localUser({"rerun", "a"}), 0);
        QCOMPARE(readFile(remoteUser.directory / "ran"), "ran\nran\nran\n");
    }

    void bisectListsSettingsOfUntrustedRun()
    {
        const ScriptFixture remoteUser;
        VERIFY_STATUS(remoteUser.recordScript("b", "true", {"--plugin", "theirs"}), 0);
        const ScriptFixture localUser;
        VERIFY_STATUS(localUser.recordScript("a", "true"), 0);
        VERIFY_STATUS(localUser({"import", remoteUser.findListedRun("b")["file"].toString().toStdString()}), 0);
        const ProcessResult rejectedOutcome = localUser({"bisect", "a", "b"});
        VERIFY_CONTAINS(rejectedOutcome.standardError, "arg.plugin=theirs");
        QCOMPARE(rejectedOutcome.exitStatus, 2);
        QCOMPARE(localUser.runJson({"list"}).array().size(), 2);
    }

    void replacedRunFileIsUntrusted()
    {
        const ScriptFixture rundiff;
        VERIFY_STATUS(rundiff.recordScript("a", "true"), 0);
        VERIFY_STATUS(rundiff.recordScript("b", "true"), 0);
        fs::rename(rundiff.findListedRun("b")["file"].toString().toStdString(),
                   rundiff.findListedRun("a")["file"].toString().toStdString());
        VERIFY_CONTAINS(rundiff({"rerun", "a"}).standardError, "--trust");
    }
};

QTEST_GUILESS_MAIN(RerunTest)
#include "rerun_test.moc"
