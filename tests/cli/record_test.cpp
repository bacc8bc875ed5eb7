// `rundiff record` on commands that need no PyTorch: statuses, streams, signals, logs and secrets.
#include "tests/cli/scriptfixture.h"

#include <csignal>

using namespace rundiff;
using namespace rundiff::test;

class RecordTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void exitStatusIsPropagatedAndSetsRunStatus_data()
    {
        QTest::addColumn<int>("status");
        QTest::addColumn<QString>("failureId");
        QTest::addColumn<QString>("failureDetail");
        QTest::newRow("true") << 0 << "" << "";
        QTest::newRow("echo 'KeyError: 3'; echo bye; exit 7") << 7 << "job.command_exited" << "7. KeyError: 3";
        QTest::newRow("kill -SEGV $$") << 128 + SIGSEGV << "job.command_killed" << "11";
    }

    void exitStatusIsPropagatedAndSetsRunStatus()
    {
        QFETCH(const int, status);
        QFETCH(const QString, failureId);
        QFETCH(const QString, failureDetail);
        const ScriptFixture rundiff;
        const ProcessResult result = rundiff.recordScript("a", QTest::currentDataTag());
        QCOMPARE(result.exitStatus, status);
        QCOMPARE(result.standardOutput, "a\n");
        const QJsonValue run = rundiff.findListedRun("a");
        QCOMPARE(run["status"].toString(), status == 0 ? "finished" : "failed");
        const std::string warning = findWarningText(run, "job.probe_not_attached");
        QVERIFY(!warning.empty());
        VERIFY_CONTAINS(result.standardError, warning);
        QCOMPARE(run["failure_id"].toString(), failureId);
        QVERIFY2(run["failure"].toString().contains(failureDetail), qPrintable(run["failure"].toString()));
    }

    void missingProgramCreatesNoRun()
    {
        const ScriptFixture rundiff;
        const ProcessResult result = rundiff({"record", "--", "python train.py"});
        QCOMPARE(result.exitStatus, 2);
        VERIFY_CONTAINS(result.standardError, "\"python train.py\"");
        QVERIFY(rundiff.runJson({"list"}).array().isEmpty());
    }

    void argumentsAndStdinAreForwardedUnchanged()
    {
        const ScriptFixture rundiff;
        rundiff.directory.writeFile("s.sh", R"(read line; printf '[%s]' "$line" "$@")");
        const auto process =
            rundiff.startProcess({"record", "--", "sh", "s.sh", "a b", "$(touch x);", "--name", "", "--", "*"});
        process->write("typed\n");
        QVERIFY(process->waitForFinished());
        VERIFY_CONTAINS(process->readAllStandardError().toStdString(), "[typed][a b][$(touch x);][--name][][--][*]");
        QCOMPARE(process->readAllStandardOutput(), "s\n");
    }

    void silentCommandDoesNotTimeOut()
    {
        ScriptFixture rundiff;
        rundiff.variables = {{"RUNDIFF_HANG_SECONDS", "1"}};
        QCOMPARE(rundiff.recordScript("a", "sleep 1.6").exitStatus, 0);
    }

    void onlyDataWrittenByCommandIsImported()
    {
        const ScriptFixture rundiff;
        const TemporaryDirectory otherDirectory;
        rundiff.directory.writeFile("logs/old/metrics.csv", "step,stale\n0,1\n");
        otherDirectory.writeFile("metrics.csv", "step,loss\n0,9\n1,8\n2,7\n");
        QCOMPARE(rundiff
                     .recordScript(
                         "a", "printf '0,5\\n1,4\\n' >> " + (otherDirectory / "metrics.csv").string() +
                                  "; mkdir logs/new; printf 'step,accuracy\\n0,1\\n' > x; mv x logs/new/metrics.csv")
                     .exitStatus,
                 0);
        QCOMPARE(rundiff({"export", "a", "--raw"}).standardOutput,
                 "run,metric,step,wall_time,value\na,accuracy,0,,1\na,loss,0,,5\na,loss,1,,4\n");
    }

    void sameNamedMetricsAreKeptUnlessEqual()
    {
        const ScriptFixture rundiff;
        rundiff.recordScript("a", "mkdir a b c; printf 'epoch,loss\\n0,5\\n' | tee a/metrics.csv > b/metrics.csv; "
                                  "printf 'epoch,loss\\n0,7.5\\n' > c/metrics.csv");
        QCOMPARE(rundiff({"export", "a"}).standardOutput,
                 "run,metric,step,wall_time,value\na,c/loss,0,,7.5\na,loss,0,,5\n");
    }

    void directoryCommitArgumentsAndVariablesAreRecorded()
    {
        ScriptFixture rundiff;
        rundiff.variables = {{"NO_INPLACE", "1"}, {"TERM", "dumb"}};
        rundiff.directory.writeFile("tracked", "1");
        QCOMPARE(rundiff
                     .recordScript("git",
                                   "git init -q && git add tracked && git -c user.name=a -c user.email=a@b.c commit "
                                   "-qm first && git rev-parse HEAD > head && echo 2 > tracked")
                     .exitStatus,
                 0);
        rundiff.directory.writeFile("s.sh", "");
        rundiff({"record", "--set", "arg.lr=0.5", "--", "sh", "s.sh", "--lr", "0.1", "--amp"});
        const QJsonValue run = rundiff.findListedRun("s");
        QCOMPARE(run["command"], QJsonValue(QJsonArray{"sh", "s.sh", "--lr", "0.5", "--amp"}));
        QCOMPARE(run["requested"], QJsonValue(QJsonObject{{"arg.lr", "0.5"}}));
        QCOMPARE(run["folder"].toString().toStdString(), rundiff.directory.getPath().string());
        const QJsonValue settings = run["settings"];
        QCOMPARE(settings["git.commit"].toString().toStdString() + '\n', readFile(rundiff.directory / "head"));
        QCOMPARE(settings["git.changes"].toString().size(), 12);
        QCOMPARE(settings["arg.amp"], QJsonValue(true));
        QVERIFY(settings["env.NO_INPLACE"].toString().startsWith("<private#"));
        QVERIFY(settings["env.TERM"].isUndefined());
    }

    void secretsAreMaskedInFilesAndOutput()
    {
        ScriptFixture rundiff;
        rundiff.variables = {{"WANDB_API_KEY", "sesame-from-variable"}, {"MIRROR", "https://me:sesame-in-url@host/x"}};
        rundiff.directory.writeFile("s.sh",
                                    R"(echo "$WANDB_API_KEY $MIRROR $2 $EXTRA_TOKEN"; printf sesame-from; sleep 0.2
                                         echo -variable; echo "note: $WANDB_API_KEY" > hparams.yaml
                                         printf 'step,loss\n0,2\n' > metrics.csv; echo "ValueError: bad $2"; exit 1)");
        const ProcessResult result = rundiff({"record", "--set", "env.EXTRA_TOKEN=sesame-set", "--", "sh", "s.sh",
                                              "--password", "sesame in argument", "--note=sesame-from-variable"});
        QCOMPARE(result.exitStatus, 1);
        VERIFY_CONTAINS(result.standardError, "*** https://me:***@host/x *** ***\n***\n");
        QCOMPARE(rundiff.findListedRun("s")["settings"]["note"].toString(), "***");
        QVERIFY(result.standardError.find("sesame") == std::string::npos);
        QCOMPARE(rundiff.findFileContaining("sesame"), "");
    }
};

QTEST_GUILESS_MAIN(RecordTest)
#include "record_test.moc"
