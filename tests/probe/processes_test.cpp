// Commands in which several processes train, and the settings that must apply to each of them.
#include "core/journal/reader.h"
#include "tests/cli/scriptfixture.h"
#include "tests/probe/recordings.h"
#include "tests/probe/storedwarnings.h"

using namespace rundiff;
using namespace rundiff::test;

class ProcessesTest : public QObject {
    Q_OBJECT

    static constexpr auto script = "tests/probe/scenarios/main.py";
    /// STEP_COUNT of scenarios/training.py.
    static constexpr int stepCount = 6;

    CliFixture m_rundiff;
    ForkServer m_forkServer{script, ForkServer::WithProbe};
    std::optional<ForkServer> m_settingsServer;

    /// Returns the run's name.
    std::string recordScenario(const QString& arguments)
    {
        std::string name = arguments.toStdString();
        const ProcessResult outcome = m_forkServer.recordRun(m_rundiff, name, "processes." + arguments);
        [&] { QVERIFY2(outcome.exitStatus == 0, outcome.standardError.c_str()); }();
        return name;
    }

    QJsonValue getListedRun(const std::string& name) const
    {
        return m_rundiff.findListedRun(QString::fromStdString(name));
    }
    int countSteps(const std::string& name) const
    {
        return findMetric(getListedRun(name), "trace/loss")["count"].toInt();
    }

    std::string runWithSettings(const QString& arguments)
    {
        if (!m_settingsServer) {
            m_settingsServer.emplace(script, ForkServer::WithProbe, R"({"seed": 7, "tf32": false})");
        }
        m_settingsServer->removeJournals();
        return m_settingsServer->runScript("settings." + arguments).standardError;
    }

private Q_SLOTS:
    void differenceInSecondTrainingIsFound_data()
    {
        QTest::addColumn<int>("trainingCount");
        for (const char* scenario : {"sequential", "concurrent_children", "child_of_training_parent",
                                     "two_distributed_trainings", "single_then_distributed"}) {
            QTest::newRow(scenario) << 2;
        }
        QTest::newRow("pool_tasks") << 3;
        QTest::newRow("executor_tasks") << 3;
    }

    void differenceInSecondTrainingIsFound()
    {
        QFETCH(int, trainingCount);
        const QString scenario = QTest::currentDataTag();
        const std::string baseline = recordScenario(scenario + " 0.05 0");
        QCOMPARE(countSteps(baseline), trainingCount * stepCount);
        VERIFY_STATUS(m_rundiff({"compare", baseline, recordScenario(scenario + " 0.05 0.3")}), 0);
        const QJsonDocument result = m_rundiff.runJson({"compare", baseline, recordScenario(scenario + " 0.1 0")});
        QCOMPARE(result["verdict"], "diverged");
        QCOMPARE(formatLocation(result["first_divergence"]), QString::number(stepCount) + " update");
    }

    void untilDivergedWaitsForConcurrentProcesses()
    {
        const ScriptFixture rundiff;
        const Argv recordArguments{
            "record", "--name", "a", "--", getPythonPath(), getSourcePath(script), "processes.concurrent_children",
            "0.05",   "0"};
        VERIFY_STATUS(rundiff(recordArguments), 0);
        const Argv rerunArguments{"rerun", "a", "--name", "b", "--set", "arg.3=2", "--until-diverged"};
        VERIFY_STATUS(rundiff(rerunArguments), 0);
        QCOMPARE(findMetric(rundiff.findListedRun("b"), "trace/loss")["count"].toInt(), 2 * stepCount);
        QCOMPARE(rundiff.runJson({"compare", "a", "b"})["verdict"], "identical");
    }

    void importedJournalHasNoInternalSettings()
    {
        const QJsonValue settings = getListedRun(recordScenario("sequential 0.2 0"))["settings"];
        QCOMPARE(settings["seed"].toInt(-1), 0);
        QVERIFY(settings["script_seed"].isUndefined());
    }

    void newInterpreterIsTraced() { QCOMPARE(countSteps(recordScenario("new_interpreter")), 2 * stepCount); }

    void restartReplacesRepeatedSteps()
    {
        const std::string uninterruptedRun = recordScenario("restart 2 none");
        for (const char* arguments : {"restart 2 exit", "restart 2 kill", "restart 99 exit"}) {
            const std::string restartedRun = recordScenario(arguments);
            QCOMPARE(countSteps(restartedRun), stepCount);
            QCOMPARE(getListedRun(restartedRun)["status"], "finished");
            VERIFY_HAS_MESSAGE(loadWarnings(m_rundiff, restartedRun), "import.training_restarted");
            VERIFY_STATUS(m_rundiff({"compare", uninterruptedRun, restartedRun}), 0);
        }
    }

    void journalFailuresAreStoredAndDoNotStopTraining()
    {
        const ProcessResult outcome = m_rundiff({"record", "--name", "failures", "--", getPythonPath(),
                                                 getSourcePath(script), "processes.journal_failures"});
        VERIFY_STATUS(outcome, 0);
        VERIFY_CONTAINS(outcome.standardError, "exit codes [0, 0, 0]");
        VERIFY_HAS_MESSAGE(loadWarnings(m_rundiff, "failures"), "job.process_untraced");
        VERIFY_HAS_MESSAGE(loadWarnings(m_rundiff, "failures"), "job.journal_truncated");
        QCOMPARE_GE(countSteps("failures"), stepCount);
        QCOMPARE(m_rundiff.runJson({"compare", "failures", "failures"})["verdict"], "undecided");
    }

    void unusableJournalDirectoryDoesNotStopTraining()
    {
        const ProcessResult outcome = m_forkServer.runScript("processes.journal_directory_is_a_file");
        VERIFY_STATUS(outcome, 0);
        VERIFY_CONTAINS(outcome.standardError, "is not traced");
        VERIFY_CONTAINS(outcome.standardError, "('compute_loss', 6)");
    }

    void seedAppliesToLateRanks()
    {
        VERIFY_CONTAINS(runWithSettings("late_rank 0 0"), "seeds [7, 7]");
        VERIFY_CONTAINS(runWithSettings("late_rank 0 1"), "seeds [7, 8]");
        VERIFY_CONTAINS(runWithSettings("late_rank 1 0"), "seeds [7, 7]");
        VERIFY_CONTAINS(runWithSettings("late_rank 0 100"), "seeds [7, 8]");
        VERIFY_CONTAINS(runWithSettings("seed_on_one_rank"), "seeds [7, 8]");
    }

    void seedAppliesToLightningSampler() { VERIFY_CONTAINS(runWithSettings("lightning_sampler"), "seeds [7, 7]"); }

    void tf32OverridesEverySwitch()
    {
        VERIFY_CONTAINS(runWithSettings("tf32_switches"), "{'ieee'} False False highest");
    }

    void onlyVariablesReadByScriptAreRecorded()
    {
        VERIFY_STATUS(m_forkServer.runScript("settings.environment_reads"), 0);
        journal::Reader reader(journal::makeFilePath(m_forkServer.getJournalDirectory(), 0));
        reader.readNewRecords();
        QStringList keys;
        for (const auto& [key, value] : reader.getContents().info.settings) {
            keys << QString::fromStdString(key);
        }
        QCOMPARE(keys.filter("env_read.").join(' '), "env_read.BY_CONTAINS env_read.BY_GETENV env_read.BY_INDEX");
        m_forkServer.removeJournals();
    }
};

QTEST_GUILESS_MAIN(ProcessesTest)
#include "processes_test.moc"
