// The probe on scripts with irregular training loops.
#include "tests/probe/recordings.h"
#include "tests/probe/storedwarnings.h"

#include <set>

using namespace rundiff::test;

class ScriptPatternsTest : public QObject {
    Q_OBJECT

    CliFixture m_rundiff;
    std::optional<ForkServer> m_forkServer;

    void recordRun(const std::string& name, const std::string& arguments)
    {
        const ProcessResult outcome = m_forkServer->recordRun(m_rundiff, name, QString::fromStdString(arguments));
        QVERIFY2(outcome.exitStatus == 0, outcome.standardError.c_str());
        VERIFY_CONTAINS(outcome.standardError, "trained to step 7");
    }

private Q_SLOTS:
    void initTestCase()
    {
        qputenv("CHECKPOINT", (m_rundiff.directory / "weights.pt").c_str());
        m_forkServer.emplace("tests/probe/script_patterns.py", ForkServer::WithProbe);
    }

    void faultInIrregularScriptIsLocated_data()
    {
        QTest::addColumn<std::string>("pattern");
        for (const char* pattern :
             {"run_dry_forward_pass", "validate_with_gradients_enabled", "prefetch_and_copy_batches",
              "update_weights_manually", "train_gan", "step_with_closure", "pickle_and_vmap_model",
              "train_under_profiler", "swap_parameters", "train_with_autograd_grad", "update_inside_forward",
              "compile_optimizer_step"}) {
            QTest::newRow(pattern) << std::string(pattern);
        }
    }

    void faultInIrregularScriptIsLocated()
    {
        QFETCH(std::string, pattern);
        recordRun(pattern, pattern);
        recordRun(pattern + "-faulty", pattern + " faulty");
        const QJsonObject result = m_rundiff.runJson({"compare", pattern, pattern + "-faulty"}).object();
        QCOMPARE(formatLocation(result["first_divergence"]), "5 forward act");
        QCOMPARE(result["last_step_b"], 7);
    }

    void resumedRunIsAlignedWithBaseline()
    {
        recordRun("whole", "train_uninterrupted");
        recordRun("resumed", "resume_from_checkpoint");
        recordRun("resumed-faulty", "resume_from_checkpoint faulty");
        QCOMPARE(m_rundiff.runJson({"compare", "whole", "resumed"})["verdict"], "identical");
        QCOMPARE(m_rundiff.runJson({"compare", "resumed-faulty", "whole"})["first_difference"]["step"], 5);
    }

    void scriptVariantsGetExpectedVerdicts()
    {
        ForkServer forkServer("tests/probe/variants.py", ForkServer::WithProbe);
        std::set<std::string> recordedNames;
        const auto compareVariant = [&](const std::string& script, const std::string& variant) {
            const Argv runNames{script + " plain", script + ' ' + variant};
            for (const std::string& runName : runNames) {
                if (recordedNames.insert(runName).second) {
                    forkServer.recordRun(m_rundiff, runName, QString::fromStdString(runName));
                }
            }
            const QJsonDocument result = m_rundiff.runJson({"compare", runNames[0], runNames[1]});
            return result["verdict"] == "diverged"    ? "diverged " + formatLocation(result["first_divergence"])
                   : result["basis"] == "single_pair" ? "rng " + formatLocation(result["first_difference"])
                                                      : result["verdict"].toString();
        };
        QCOMPARE(compareVariant("lora", "masks"), "rng 0 forward drop");
        QCOMPARE(compareVariant("groups", "numpy"), "rounding");
        QCOMPARE(compareVariant("groups", "reordered"), "rounding");
        QVERIFY(compareVariant("groups", "wrong_decay").startsWith("diverged 0 update"));
        QVERIFY(compareVariant("groups", "unnormalized").startsWith("diverged 3 eval"));
        QCOMPARE(compareVariant("plateau", "seed"), "rng 0 init root");
        QCOMPARE(compareVariant("tensors", "seed"), "rng 0 init");
    }

    void settingsApplyToGpusAndNumPyButNotLoaderWorkers()
    {
        const ProcessResult outcome =
            m_rundiff({"record", "--set", "seed=7", "--set", "threads=2", "--", getPythonPath(),
                       getSourcePath("tests/probe/variants.py"), "settings", "plain"});
        VERIFY_CONTAINS(outcome.standardError, "GPUs 7, NumPy 7, a worker's threads 1\n");
    }

    void scriptExitsWithRunningGlooThread()
    {
        const ProcessResult outcome =
            m_rundiff({"record", "--", getPythonPath(), getSourcePath("tests/probe/gloo_exit_race.py")});
        QVERIFY2(outcome.exitStatus == 0, outcome.standardError.c_str());
        VERIFY_CONTAINS(outcome.standardError, "freed in time");
    }

    void probeFailureStopsTraceButNotTraining()
    {
        recordRun("broken", "train_with_broken_probe");
        const QJsonValue run = m_rundiff.findListedRun("broken");
        QCOMPARE(run["status"], "finished");
        QCOMPARE(findMetric(run, "trace/loss")["count"], 3);
        const auto warnings = loadWarnings(m_rundiff, "broken");
        VERIFY_HAS_MESSAGE(warnings, "probe.tracing_stopped");
        QCOMPARE(getArgumentTexts(findMessage(warnings, "probe.tracing_stopped")).at(0), "3");
    }
};

QTEST_GUILESS_MAIN(ScriptPatternsTest)
#include "scriptpatterns_test.moc"
