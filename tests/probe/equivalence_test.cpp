// Pairs that differ in how they run, and not in what they compute. RUNDIFF_TEST_SEEDS asks for more seeds than one.
#include "tests/probe/recordings.h"
#include "tests/probe/storedwarnings.h"

using namespace rundiff::test;

class EquivalenceTest : public QObject {
    Q_OBJECT

    Recordings m_runs;

    static int getSeedCount() { return std::max(1, qEnvironmentVariableIntValue("RUNDIFF_TEST_SEEDS")); }

    static void addSeedRows()
    {
        QTest::addColumn<int>("seed");
        for (int seed = 0; seed < getSeedCount(); ++seed) {
            QTest::addRow("seed %d", seed) << seed;
        }
    }

    static QString makeLenetOptions(int seed)
    {
        const QString data = getTestDataDirectory().empty()
                                 ? ""
                                 : " --data " + QString::fromStdString(getTestDataDirectory() / "mnist-5k");
        return QString("--model lenet --steps 500 --eval-every 100 --seed %1").arg(seed) + data;
    }

private Q_SLOTS:
    void lenetRoundingDriftIsNotDivergence_data()
    {
        QTest::addColumn<QString>("a");
        QTest::addColumn<QString>("b");
        for (int seed = 0; seed < getSeedCount(); ++seed) {
            const QString options = makeLenetOptions(seed);
            QTest::addRow("two ranks, seed %d", seed) << options << "2 ranks " + options;
            QTest::addRow("gradient accumulation, seed %d", seed) << options << options + " --accumulate 2";
            QTest::addRow("two threads, seed %d", seed) << options << options + " --threads 2";
            QTest::addRow("same_batches, seed %d", seed)
                << "same_batches=true " + options + " --order shuffle" << "2 ranks same_batches=true " + options;
        }
    }

    void lenetRoundingDriftIsNotDivergence()
    {
        QFETCH(QString, a);
        QFETCH(QString, b);
        const QJsonObject result = m_runs.compareRuns(a, b);
        QVERIFY2(result["verdict"] != "diverged", qPrintable(result["summary"].toString()));
        QCOMPARE(result["basis"], "trace");
        QCOMPARE_GE(result["verified_until"].toInt(-1), 0);
    }

    void lenetSampleOrderIsNotDivergence_data() { addSeedRows(); }

    void lenetSampleOrderIsNotDivergence()
    {
        QFETCH(int, seed);
        const QString options = makeLenetOptions(seed);
        const QJsonObject result = m_runs.compareRuns(options + " --order shuffle", "2 ranks " + options);
        QVERIFY2(result["verdict"] == "noise" || result["verdict"] == "undecided",
                 qPrintable(result["summary"].toString()));
        QCOMPARE(formatLocation(result["first_difference"]), "0 data");
    }

    void modelZooRoundingDriftIsNotDivergence_data() { addSeedRows(); }

    void modelZooRoundingDriftIsNotDivergence()
    {
        QFETCH(int, seed);
        const CliFixture rundiff;
        const ProcessResult trainingOutcome = runProcess(
            getPythonPath(), {getSourcePath("tests/probe/model_zoo.py"), getProgramPath("../lib/rundiff/probe"),
                              rundiff.directory / "runs", std::to_string(seed)});
        QVERIFY2(trainingOutcome.exitStatus == 0, trainingOutcome.standardError.c_str());
        int driftedCount = 0;
        for (const QString& modelName :
             QString::fromStdString(trainingOutcome.standardOutput).simplified().split(' ')) {
            const std::string stem = rundiff.directory / "runs" / modelName.toStdString();
            const QJsonObject result = rundiff.runJson({"compare", stem + "-1", stem + "-4"}).object();
            QVERIFY2(result["basis"] == "trace" && result["verdict"] != "diverged",
                     qPrintable(result["summary"].toString()));
            driftedCount += result["verified_until"].toInt() < result["last_step_a"].toInt();
        }
        QCOMPARE_GE(driftedCount, 4);
    }

    void modelParallelRanksAreNotTreatedAsReplicas()
    {
        const CliFixture rundiff;
        const ProcessResult trainingOutcome =
            runProcess(getPythonPath(), {getSourcePath("tests/probe/model_parallel.py"),
                                         getProgramPath("../lib/rundiff/probe"), rundiff.directory / "runs"});
        QVERIFY2(trainingOutcome.exitStatus == 0, trainingOutcome.standardError.c_str());
        QCOMPARE(rundiff({"import", rundiff.directory / "runs"}).exitStatus, 0);
        for (const auto& [runName, basis] : {std::pair("tensors", "trace"), {"stages", "values"}}) {
            const QJsonDocument result = rundiff.runJson({"compare", "whole", runName});
            QVERIFY2(result["verdict"] == "identical" || result["verdict"] == "rounding",
                     qPrintable(result["summary"].toString()));
            QCOMPARE(result["basis"], basis);
            QCOMPARE(joinCauseIds(rundiff.runJson({"check", runName})), "");
        }
        QCOMPARE(formatLocation(rundiff.runJson({"compare", "tensors", "tensors-faulty"})["first_divergence"]),
                 "5 forward 1");
    }

    void equivalentPairGetsExpectedVerdict_data()
    {
        QTest::addColumn<QString>("a");
        QTest::addColumn<QString>("b");
        QTest::addColumn<QString>("verdict");
        const QString transformer = "--model transformer --optimizer adam --steps 10";
        const QString batchNormScript = "--model cnn-bn --optimizer adam";
        QTest::newRow("loader workers") << "" << "--workers 2" << "identical";
        QTest::newRow("DataParallel") << "" << "--style dataparallel" << "identical";
        QTest::newRow("two optimizers") << "" << "--style two-optimizers" << "identical";
        QTest::newRow("checkpointing") << "" << "--checkpoint saved" << "identical";
        QTest::newRow("reentrant checkpointing") << "" << "--checkpoint reentrant" << "identical";
        QTest::newRow("Lightning") << "" << "--style lightning" << "identical";
        QTest::newRow("Lightning on two ranks") << "" << "2 ranks --style lightning" << "rounding";
        QTest::newRow("PyTorch 1.10 and 2.10") << "old --model cnn" << "--model cnn" << "rounding";
        QTest::newRow("time first, in micro-batches") << "--model lstm" << "--model lstm --accumulate 4" << "rounding";
        QTest::newRow("gradients that are only rounding")
            << batchNormScript << batchNormScript + " --threads 2" << "rounding";
        QTest::newRow("positions without a batch axis") << transformer << transformer + " --accumulate 2" << "rounding";
        QTest::newRow("another loss scale") << "--amp 10" << "--amp 12" << "rounding";
    }

    void equivalentPairGetsExpectedVerdict()
    {
        QFETCH(QString, a);
        QFETCH(QString, b);
        QFETCH(QString, verdict);
        const QJsonObject result = m_runs.compareRuns(a, b);
        QVERIFY2(result["verdict"] == verdict, qPrintable(result["summary"].toString()));
        QCOMPARE_GE(result["verified_until"].toInt(-1), 5);
    }

    void rngDifferenceFallsBackToCurves_data()
    {
        QTest::addColumn<QString>("a");
        QTest::addColumn<QString>("b");
        QTest::addColumn<QString>("location");
        QTest::newRow("seed") << "" << "--seed 1" << "0 init hidden.1";
        QTest::newRow("order") << "" << "--order shuffle" << "0 data";
        QTest::newRow("masks") << "--dropout 0.2" << "--dropout 0.2 --fault draw --at 5" << "5 forward hidden.3";
    }

    void rngDifferenceFallsBackToCurves()
    {
        QFETCH(QString, a);
        QFETCH(QString, b);
        QFETCH(QString, location);
        const QJsonObject result = m_runs.compareRuns(a, b);
        QVERIFY2(result["verdict"] != "diverged", qPrintable(result["summary"].toString()));
        QCOMPARE(result["basis"], "single_pair");
        QCOMPARE(formatLocation(result["first_difference"]), location);
    }

    void overflowSkippedByScalerIsNotDivergence()
    {
        const QJsonObject result = m_runs.compareRuns("--amp 10", "--amp 22");
        QVERIFY2(result["verdict"] != "diverged", qPrintable(result["summary"].toString()));
        QCOMPARE(result["last_step_b"], 23);
    }

    void fusedOptimizerSkipsSameUpdates()
    {
        const QJsonObject result = m_runs.compareRuns("--amp 22 --optimizer adam", "--amp 22 --optimizer fused");
        QVERIFY2(result["verdict"] != "diverged", qPrintable(result["summary"].toString()));
        QCOMPARE_GE(result["verified_until"].toInt(-1), 2);
    }

    void halfPrecisionMismatchIsReportedAsCause()
    {
        const QJsonObject result = m_runs.compareRuns("--model transformer", "--model transformer --amp 22");
        QCOMPARE(result["verdict"], "undecided");
        QCOMPARE(joinCauseIds(QJsonDocument(result)), "precision_differs");
    }

    void compiledModuleIsReportedAsUntraced()
    {
        for (const auto& [options, name] : {std::pair("--compile script", "middle"), {"--compile aot_eager", "Mlp"}}) {
            const QJsonObject result = m_runs.compareRuns("", options);
            QVERIFY2(result["verdict"] != "diverged", qPrintable(result["summary"].toString()));
            const auto warning = findMessage(loadWarnings(m_runs.rundiff, m_runs.getOrRecordRun(options)),
                                             "probe.compiled_module_untraced");
            QCOMPARE(getArgumentTexts(warning), std::vector<std::string>{name});
            VERIFY_CONTAINS(result["notes"].toArray().first().toString().toStdString(), warning.text);
        }
    }

    void recordingLeavesWeightsBitIdentical_data() { m_runs.addRecordedRunRows(); }
    void recordingLeavesWeightsBitIdentical() { m_runs.verifyWeightsAreUnchanged(); }
};

QTEST_GUILESS_MAIN(EquivalenceTest)
#include "equivalence_test.moc"
