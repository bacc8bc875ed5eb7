// The rules on curves and settings, on real training runs without a trace.
#include "tests/cli/scriptfixture.h"

using namespace rundiff::test;

namespace {

void addCase(const char* a, const char* b, const char* verdict, const char* causes, const char* expectedText = "")
{
    QTest::addRow("%s against %s", b, a) << QString(a) << QString(b) << QString(verdict) << QString(causes)
                                         << QString(expectedText);
}

} // namespace

class TrainingTest : public QObject {
    Q_OBJECT

    CliFixture m_rundiff;

    std::string getLogPath(const QString& name) const { return m_rundiff.directory / "logs" / name.toStdString(); }

private Q_SLOTS:
    void initTestCase()
    {
        const ProcessResult outcome =
            runProcess(getPythonPath(), {getSourcePath("tests/diagnose/generate_fault_logs.py"), getLogPath({})});
        QVERIFY2(outcome.exitStatus == 0, outcome.standardError.c_str());
    }

    void compareReportsExpectedCauses_data()
    {
        for (const char* column : {"a", "b", "verdict", "causes", "expectedText"}) {
            QTest::addColumn<QString>(column);
        }
        addCase("base", "other-seed", "undecided", "");
        addCase("base", "double-batch", "undecided", "batch_size_differs", "is 4 times");
        addCase("base", "accumulated", "rounding", "");
        addCase("base", "rate-drops", "diverged", "learning_rate_differs", "from step 100");
        addCase("rare", "rare-rate-drops", "diverged", "learning_rate_differs", "from step 109");
        addCase("unlogged", "unlogged-rate", "diverged", "learning_rate_differs");
        addCase("base", "from-one", "diverged", "step_axis_differs", "at step n + 1 the");
        addCase("rare", "rare-from-one", "diverged", "step_axis_differs", "at step n + 1 the");
        addCase("base", "two-a-step", "diverged", "step_axis_differs", "at step 2 × n the");
        addCase("base", "other-seed-from-one", "undecided", "");
        addCase("base", "rare", "identical", "");
        addCase("base", "logs-sum", "diverged", "logging_only", "is 32 times");
        addCase("base", "logs-average", "diverged", "logging_only", "while val/loss");
        addCase("base", "trains-on-double", "diverged", "");
        addCase("base", "frozen", "diverged", "not_learning");
        addCase("frozen-other-seed", "base", "diverged", "not_learning");
        addCase("frozen", "frozen-other-seed", "undecided", "");
        addCase("base", "nan", "diverged", "non_finite");
        addCase("other-seed", "overflow", "undecided", "");
        addCase("base", "rewinds-without-momentum", "diverged", "resume_mismatch", "resumed at step 150");
        addCase("base", "pauses-without-momentum", "diverged", "resume_mismatch", "resumed at step 150");
        addCase("base", "new-log-without-momentum", "diverged", "resume_mismatch", "resumed at step 150");
        addCase("base", "new-log-without-weights", "diverged", "resume_mismatch", "resumed at step 150");
        addCase("other-seed", "rewinds-without-weights", "diverged", "resume_mismatch", "resumed at step 150");
        addCase("base", "rewinds", "identical", "");
        addCase("base", "new-log", "identical", "");
        addCase("base", "rewinds-and-rate-drops", "diverged", "learning_rate_differs");
        addCase("seeds", "slow-seeds", "diverged", "learning_rate_differs", "3 of 3");
        addCase("seeds", "frozen-seeds", "diverged", "not_learning", "3 of 3");
        addCase("seeds", "more-seeds", "", "");
    }

    void compareReportsExpectedCauses()
    {
        QFETCH(QString, a);
        QFETCH(QString, b);
        QFETCH(QString, verdict);
        QFETCH(QString, causes);
        QFETCH(QString, expectedText);
        const QJsonDocument result = m_rundiff.runJson({"compare", getLogPath(a), "--vs", getLogPath(b)});
        QCOMPARE(joinCauseIds(result), causes);
        const QString actualVerdict = result["verdict"].toString();
        QVERIFY2(verdict.isEmpty() ? actualVerdict == "noise" || actualVerdict == "undecided"
                                   : actualVerdict == verdict,
                 qPrintable(result["summary"].toString()));
        VERIFY_CONTAINS(QJsonDocument(result["causes"].toArray()).toJson().toStdString(), expectedText.toStdString());
    }

    void checkReportsExpectedCauses()
    {
        for (const auto& [run, causes] : {std::pair("nan", "non_finite"),
                                          {"frozen", "not_learning"},
                                          {"rewinds-without-weights", "resume_mismatch"},
                                          {"base", ""},
                                          {"overflow", ""},
                                          {"rewinds", ""},
                                          {"new-log", ""},
                                          {"rate-drops", ""}}) {
            QCOMPARE(joinCauseIds(m_rundiff.runJson({"check", getLogPath(run)})), causes);
            QCOMPARE(m_rundiff({"check", getLogPath(run)}).exitStatus, *causes ? 1 : 0);
        }
    }

    void suggestedRerunRemovesDivergence()
    {
        m_rundiff.createRun("a", {"train", "mlp"}, {"steps=30", "trace=false", "device=cpu"});
        m_rundiff.createRun("b", {"rerun", "a"}, {"lr=0.01"});
        QCOMPARE(m_rundiff.runJson({"compare", "a", "b"})["causes"][0]["next"], "rundiff rerun b --set lr=0.05");
        m_rundiff.createRun("undone", {"rerun", "b"}, {"lr=0.05"});
        const QJsonDocument revertedResult = m_rundiff.runJson({"compare", "a", "undone"});
        QCOMPARE(revertedResult["verdict"], "identical");
        QCOMPARE(joinCauseIds(revertedResult), "");
    }

    void unseededRerunIsNondeterministic()
    {
        const std::string script = R"(
import random
weight = 0.0
with open("metrics.csv", "w") as log:
    print("step,loss", file=log)
    for step in range(50):
        x = random.SystemRandom().gauss(0, 1)
        print(step, (weight * x - 2 * x) ** 2, sep=",", file=log)
        weight -= 0.05 * (weight * x - 2 * x) * x
)";
        const ScriptFixture rundiff;
        for (const auto& [name, edit] : {std::pair("first", ""), {"again", ""}, {"edited", "print(weight)"}}) {
            rundiff.directory.writeFile("fit.py", script + edit);
            VERIFY_STATUS(rundiff({"record", "--name", name, "--", getPythonPath(), "fit.py"}), 0);
        }
        QCOMPARE(joinCauseIds(rundiff.runJson({"compare", "first", "again"})), "nondeterministic");
        const QJsonDocument editedResult = rundiff.runJson({"compare", "first", "edited"});
        QCOMPARE(joinCauseIds(editedResult), "");
        QCOMPARE(editedResult["differences"][0]["key"], "script.digest");
    }

    void reportHasChartsAndReproductionCommands()
    {
        m_rundiff.createRun("one", {"train", "mlp"}, {"steps=30", "trace=false", "device=cpu"});
        m_rundiff.createRun("two", {"rerun", "one"}, {"lr=0.01"});
        const std::filesystem::path file = m_rundiff.directory / "report.md";
        QCOMPARE(m_rundiff({"compare", "one", "two", "--report", file}).exitStatus, 1);
        QVERIFY(readFile(m_rundiff.directory / "report-charts.png").starts_with("\x89PNG"));
        const QString report = QString::fromStdString(readFile(file));
        const CliFixture emptyWorkspace;
        ProcessResult lastOutcome;
        for (const QString& line : report.section("```sh\n", -1).section("\n```", 0, 0).split('\n')) {
            Argv arguments;
            std::ranges::transform(QProcess::splitCommand(line).mid(1), std::back_inserter(arguments),
                                   &QString::toStdString);
            lastOutcome = emptyWorkspace(arguments);
        }
        // The metrics include step time and memory, which are not reproducible.
        const auto stripMetricsSection = [](const std::string& text) { return text.substr(0, text.find("\nMetrics")); };
        QCOMPARE(stripMetricsSection(lastOutcome.standardOutput),
                 stripMetricsSection(m_rundiff({"compare", "one", "two"}).standardOutput));
    }
};

QTEST_GUILESS_MAIN(TrainingTest)
#include "training_test.moc"
