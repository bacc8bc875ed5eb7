// Each pair is one script without and with a fault that is injected from a known step on.
#include "tests/probe/recordings.h"

using namespace rundiff::test;

class FaultsTest : public QObject {
    Q_OBJECT

    Recordings m_runs;

private Q_SLOTS:
    void injectedFaultIsLocated_data()
    {
        QTest::addColumn<QString>("a");
        QTest::addColumn<QString>("b");
        QTest::addColumn<QString>("location");
        const auto addCrossRow = [](const QString& a, const QString& b, const QString& fault, const QString& location) {
            QTest::newRow(qPrintable(b + ": " + fault + (a == b ? "" : ", against " + a)))
                << a << b + " --fault " + fault << location;
        };
        const auto addPairRow = [&](const QString& script, const QString& fault, const QString& location) {
            addCrossRow(script, script, fault, location);
        };

        const QString mlp = "--model mlp";
        addPairRow(mlp, "init", "0 init head");
        addPairRow(mlp, "data --at 11", "11 data");
        addPairRow(mlp, "labels --at 3", "3 data");
        addPairRow(mlp, "set_epoch", "16 data");
        addPairRow(mlp, "functional --at 9", "9 forward root");
        addPairRow(mlp, "nan --at 20", "20 forward");
        addPairRow(mlp, "sum --at 4", "4 backward");
        addPairRow(mlp, "stale --at 7", "7 gradient");
        addPairRow(mlp, "decay --at 13", "13 update head");
        const QString cnn = "--model cnn-bn --optimizer adam";
        addPairRow(cnn, "inplace --at 6", "6 forward block");
        addPairRow(cnn, "mode --at 10", "10 forward norm");
        addPairRow(cnn, "eval --at 9", "15 eval scale");
        const QString lstm = "--model lstm --optimizer adam";
        addPairRow(lstm, "backward --at 17", "17 backward scale");
        addPairRow(lstm, "rate --at 5", "5 update");
        addCrossRow(lstm, lstm + " --accumulate 2", "forward --at 12", "12 forward scale");
        const QString transformer = "--model transformer --optimizer adam --dropout 0.1";
        addPairRow(transformer, "gradient --at 14", "14 gradient head");
        addPairRow(transformer, "backward_percent --at 8", "8 backward scale");
        addPairRow(transformer, "clip --at 2", "2 gradient");

        const QString lightning = "--style lightning --model cnn";
        addPairRow(lightning, "inplace --at 5", "5 forward net.block");
        addPairRow(lightning, "gradient --at 19", "19 gradient net.head");
        addCrossRow("--model cnn", lightning, "backward --at 11", "11 backward net.scale");

        const QString twoRanks = "2 ranks --model cnn";
        addPairRow(twoRanks, "backward_percent --at 6 --fault-rank 1", "6 backward scale rank 1");
        addCrossRow("--model cnn", twoRanks, "backward_percent --at 6 --fault-rank 1", "6 backward scale rank 1");
        addPairRow(twoRanks, "bypass --at 10", "10 gradient");
        addCrossRow(mlp, "2 ranks " + mlp, "gradient --at 15", "15 gradient head");

        addPairRow("--style two-optimizers --workers 2", "gradient --at 9", "9 gradient head");
        addPairRow("--checkpoint reentrant", "backward --at 21", "21 backward scale");
        addPairRow("--amp 10", "forward --at 7", "7 forward scale");
        addPairRow("--style accelerate --accumulate 2", "forward --at 18", "18 forward scale");
        addPairRow("--style trainer --accumulate 2", "backward --at 6", "6 backward net.scale");
        addCrossRow("old " + mlp, mlp, "backward_percent --at 12", "12 backward scale");
    }

    void injectedFaultIsLocated()
    {
        QFETCH(QString, a);
        QFETCH(QString, b);
        QFETCH(QString, location);
        const QJsonObject result = m_runs.compareRuns(a, b);
        QVERIFY2(result["verdict"] == "diverged", qPrintable(result["summary"].toString()));
        QCOMPARE(result["basis"], "trace");
        QCOMPARE(formatLocation(result["first_divergence"]), location);
        QCOMPARE(result["verified_until"].toInt(-1), result["first_divergence"].toObject()["step"].toInt() - 1);
    }

    void loggingFaultIsReportedAsLogging()
    {
        const QString script = "--log " + QString::fromStdString(m_runs.rundiff.directory / "logs");
        const QJsonValue divergence =
            m_runs.compareRuns(script + "-a", script + "-b --fault logging --at 13")["first_divergence"];
        QCOMPARE(formatLocation(divergence), "13 logging");
        QCOMPARE(divergence["metric"], "loss");
    }

    void summariesLocatePhaseAndFullTraceLocatesModule()
    {
        const QString script = "--steps 1110 --eval-every 2000 --batch 8";
        const QString fault = " --fault backward --at 1103";
        const QJsonObject summaryResult = m_runs.compareRuns(script, script + fault);
        QCOMPARE(formatLocation(summaryResult["first_divergence"]), "1103 backward");
        VERIFY_CONTAINS(summaryResult["notes"].toArray().first().toString().toStdString(), "trace_steps=1103:1103");
        const QString fullTraceScript = "trace_steps=1103:1103 " + script;
        QCOMPARE(formatLocation(m_runs.compareRuns(fullTraceScript, fullTraceScript + fault)["first_divergence"]),
                 "1103 backward scale");
    }

    void recordingLeavesWeightsBitIdentical_data() { m_runs.addRecordedRunRows(); }
    void recordingLeavesWeightsBitIdentical() { m_runs.verifyWeightsAreUnchanged(); }
};

QTEST_GUILESS_MAIN(FaultsTest)
#include "faults_test.moc"
