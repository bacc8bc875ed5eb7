// `rundiff bisect` on recipes, and on a script that needs no PyTorch.
#include "tests/cli/scriptfixture.h"

#include <csignal>

using namespace rundiff;
using namespace rundiff::test;

namespace fs = std::filesystem;

class BisectTest : public QObject {
    Q_OBJECT

    /// The script's loss jumps at step 50 if `condition` is true. It appends a byte to the file `count` on each run.
    static std::string makeScript(const std::string& condition)
    {
        return "echo >> count; [ -e slow ] && [ $(wc -l < count) = 5 ] && touch waiting && sleep 600; jump=0; if " +
               condition + R"(; then jump=900; fi
               for i in $(seq 0 99); do echo "step $i loss: $((1000 - i + (i >= 50) * jump)).5000"; done)";
    }

    static void recordEightDifferences(ScriptFixture& rundiff, const std::string& condition)
    {
        rundiff.variables = {{"P", "0"}, {"Q", "0"}, {"GONE", "0"}};
        VERIFY_STATUS(rundiff.recordScript("a", makeScript(condition), {"--u", "0", "--v=0", "w=0", "--old", "0"}), 0);
        rundiff.variables = {{"P", "1"}, {"Q", "1"}};
        VERIFY_STATUS(rundiff({"record", "--name", "b", "--", "sh", "a.sh", "--u", "1", "--v=1", "w=1", "--new"}), 0);
    }

    static QStringList listCulpritKeys(const QJsonDocument& result)
    {
        QStringList keys;
        for (const QJsonValue culprit : result["culprits"].toArray()) {
            keys << culprit["key"].toString();
        }
        keys.sort();
        return keys;
    }

private Q_SLOTS:
    void singleCauseAmongEightNeedsAtMostSixTrials()
    {
        const ScriptFixture rundiff;
        rundiff.createRun("a", {"train", "preact"}, {"steps=30"});
        rundiff.createRun("b", {"rerun", "a"},
                          {"inplace=true", "bucket_cap_mb=1", "deterministic=true", "env.UNREAD=1", "eval_every=10",
                           "find_unused_parameters=true", "sync_metrics=false", "threads=2"});
        const QJsonDocument result = rundiff.runJson({"bisect", "a", "b"});
        QCOMPARE(result["suspects"].toArray().size(), 8);
        QCOMPARE(listCulpritKeys(result), QStringList{"inplace"});
        QVERIFY(rundiff.runJson({"list"}).array().size() <= 2 + 6);
        QCOMPARE(rundiff.runJson({"compare", "a", result["proof"].toString().toStdString()})["verdict"].toString(),
                 "diverged");
    }

    void trialsDoNotOverwriteFilesOfRunB()
    {
        ScriptFixture rundiff;
        VERIFY_STATUS(
            rundiff.recordScript("a", "mkdir -p ${2:-.}; [ $2 ] && echo $$ > $2/model.pt; " + makeScript("[ $K ]")), 0);
        rundiff.variables = {{"K", "1"}};
        VERIFY_STATUS(rundiff({"record", "--name", "b", "--", "sh", "a.sh", "--out", "20260102_1300"}), 0);
        const std::string originalCheckpoint = readFile(rundiff.directory / "20260102_1300/model.pt");
        rundiff.variables = {};
        QCOMPARE(listCulpritKeys(rundiff.runJson({"bisect", "a", "b"})), QStringList{"env.K"});
        QCOMPARE(readFile(rundiff.directory / "20260102_1300/model.pt"), originalCheckpoint);
    }

    void interactingSettingsAreFoundTogether()
    {
        const ScriptFixture rundiff;
        rundiff.createRun("a", {"train", "resnet"}, {"steps=12", "world_size=1", "sync_batchnorm=true"});
        rundiff.createRun("b", {"rerun", "a"},
                          {"world_size=2", "sync_batchnorm=false", "bucket_cap_mb=1", "deterministic=true"});
        QCOMPARE(listCulpritKeys(rundiff.runJson({"bisect", "a", "b"})), (QStringList{"sync_batchnorm", "world_size"}));
    }

    void differentSeedsAreBisectedWithBaselineSeed()
    {
        const ScriptFixture rundiff;
        rundiff.createRun("a", {"train", "mlp"}, {"steps=20"});
        rundiff.createRun("b", {"rerun", "a"}, {"seed=1", "weight_decay=0.01", "threads=2"});
        QCOMPARE(listCulpritKeys(rundiff.runJson({"bisect", "a", "b"})), QStringList{"weight_decay"});
    }

    void argumentAndVariableCausesAreFound_data()
    {
        QTest::addColumn<QStringList>("culprits");
        QTest::newRow("[ $2 = 1 ]") << QStringList{"arg.u"};
        QTest::newRow("[ $Q = 1 ]") << QStringList{"env.Q"};
        QTest::newRow("[ -z $GONE ]") << QStringList{"env.GONE"};
        QTest::newRow("echo $* | grep -qe --new") << QStringList{"arg.new"};
        QTest::newRow("[ $3$P = --v=11 ]") << QStringList{"arg.v", "env.P"};
    }

    void argumentAndVariableCausesAreFound()
    {
        QFETCH(const QStringList, culprits);
        ScriptFixture rundiff;
        recordEightDifferences(rundiff, QTest::currentDataTag());
        const QJsonDocument result = rundiff.runJson({"bisect", "a", "b"});
        QCOMPARE(result["suspects"].toArray().size(), 8);
        QCOMPARE(listCulpritKeys(result), culprits);
        QVERIFY(culprits.size() > 1 || readFile(rundiff.directory / "count").size() <= 2 + 6);
    }

    void interruptedBisectionResumes()
    {
        ScriptFixture rundiff;
        recordEightDifferences(rundiff, "[ $Q = 1 ]");
        rundiff.directory.writeFile("slow", "");
        const auto process = rundiff.startProcess({"bisect", "a", "b"});
        QTRY_VERIFY_WITH_TIMEOUT(fs::exists(rundiff.directory / "waiting"), 60'000);
        ::kill(static_cast<pid_t>(process->processId()), SIGINT);
        QVERIFY(process->waitForFinished());
        VERIFY_CONTAINS(process->readAllStandardError().toStdString(), "Running trial 3 of about 5");
        QCOMPARE(process->exitCode(), 2);

        const ProcessResult outcome = rundiff({"bisect", "a", "b"});
        QCOMPARE(outcome.exitStatus, 1);
        VERIFY_CONTAINS(outcome.standardError, "(a-bisect-2, reused)");
        VERIFY_CONTAINS(outcome.standardOutput, "env.Q=1 alone makes a diverge.");
        QCOMPARE(readFile(rundiff.directory / "count").size(), 2 + 5 + 1);
    }

    void firstBadInterpreterIsFound()
    {
        const ScriptFixture rundiff;
        VERIFY_STATUS(rundiff.recordScript("a", makeScript("[ $(release 2>/dev/null || echo 0) -ge 5 ]")), 0);
        Argv arguments{"bisect", "a", "--python"};
        for (int release = 1; release <= 7; ++release) {
            const std::string directory = "env" + std::to_string(release) + "/bin/";
            for (const char* name : {"python", "release"}) {
                fs::permissions(
                    rundiff.directory.writeFile(directory + name, "#!/bin/sh\necho " + std::to_string(release)),
                    fs::perms::owner_all);
            }
            arguments.push_back(directory + "python");
        }
        QCOMPARE(rundiff.runJson(arguments)["culprits"][0]["b"].toString().toStdString(),
                 (rundiff.directory / "env5/bin/python").string());
        QVERIFY(readFile(rundiff.directory / "count").size() <= 1 + 4);
    }

    void unreproducedDivergenceReportsNoCause_data()
    {
        QTest::addColumn<int>("status");
        QTest::addColumn<QString>("expectedSummary");
        QTest::newRow("false") << 0 << "nothing to bisect";
        QTest::newRow("[ $(wc -l < count) != 1 ]") << 3 << "not reproducible";
        QTest::newRow("[ $(wc -l < count) = 2 ]") << 3 << "did not diverge";
    }

    void unreproducedDivergenceReportsNoCause()
    {
        QFETCH(const int, status);
        QFETCH(const QString, expectedSummary);
        ScriptFixture rundiff;
        recordEightDifferences(rundiff, QTest::currentDataTag());
        const ProcessResult outcome = rundiff({"bisect", "a", "b"});
        VERIFY_CONTAINS(outcome.standardOutput, expectedSummary.toStdString());
        QCOMPARE(outcome.exitStatus, status);
    }
};

QTEST_GUILESS_MAIN(BisectTest)
#include "bisect_test.moc"
