// A script computes the same bits, runs its hooks as often, and ends the same way whether it is recorded or not.
#include "tests/probe/forkserver.h"
#include "tests/probe/storedwarnings.h"

#include <csignal>

#include <sys/wait.h>

using namespace rundiff::test;

class TransparencyTest : public QObject {
    Q_OBJECT

    static constexpr auto script = "tests/probe/scenarios/main.py";
    /// STEP_COUNT of scenarios/training.py.
    static constexpr int stepCount = 6;

    CliFixture m_rundiff;
    ForkServer m_unprobedServer{script, ForkServer::WithoutProbe};
    ForkServer m_probedServer{script, ForkServer::WithProbe};

    static void addRows(const QString& module, const QStringList& functions, int exitStatus = 0,
                        const QString& runStatus = "finished")
    {
        for (const QString& function : functions) {
            QTest::newRow(qPrintable(module + '.' + function)) << exitStatus << runStatus;
        }
    }

    static QString findResult(const ProcessResult& outcome)
    {
        return QRegularExpression("RESULT .*").match(QString::fromStdString(outcome.standardError)).captured();
    }

private Q_SLOTS:
    void recordingChangesNothingAndTracesEveryStep_data()
    {
        QTest::addColumn<int>("exitStatus");
        QTest::addColumn<QString>("runStatus");
        addRows("checkpointing", {"reentrant_block", "non_reentrant_block", "selective_block", "non_reentrant_loss",
                                  "reentrant_loss", "selective_loss", "nested_regions", "sequential_segments",
                                  "offloading_once", "offloading_to_cpu", "hooks_on_saved_labels"});
        addRows("hooks", {"module_hooks", "gradient_hooks", "optimizer_hooks", "torch_function_mode",
                          "torch_dispatch_mode", "tensor_subclass", "subclass_with_logical_shape", "parametrizations",
                          "overridden_methods", "lazy_containers", "sampler_properties", "loader_workers",
                          "inference_mode_buffers", "lazy_modules", "double_backward", "caught_exception"});
        addRows("compiling", {"whole_model", "model_in_place", "submodule_with_graph_break", "forward_method",
                              "checkpointed_loss", "optimizer_step", "training_step", "step_with_closure",
                              "whole_script", "environment_read", "compiled_autograd", "scripted_and_traced"});
        addRows("endings", {"checkpoint_in_handler", "exception_in_handler", "exception_in_one_shot_handler"});
        // As wait() encodes them.
        addRows("endings", {"uncaught_exception"}, W_EXITCODE(1, 0), "failed");
        addRows("endings", {"exit_status"}, W_EXITCODE(5, 0), "failed");
        addRows("endings", {"immediate_exit"}, W_EXITCODE(6, 0), "failed");
        addRows("endings", {"exit_in_handler"}, W_EXITCODE(128 + SIGTERM, 0), "failed");
        addRows("endings", {"keyboard_interrupt"}, W_EXITCODE(0, SIGINT), "cancelled");
    }

    void recordingChangesNothingAndTracesEveryStep()
    {
        QFETCH(int, exitStatus);
        const char* scenario = QTest::currentDataTag();
        m_probedServer.removeJournals();
        m_unprobedServer.startScript(scenario);
        const ProcessResult probedOutcome = m_probedServer.runScript(scenario);
        const ProcessResult unprobedOutcome = m_unprobedServer.waitForOutcome();
        QVERIFY2(unprobedOutcome.exitStatus == exitStatus && !findResult(unprobedOutcome).isEmpty(),
                 unprobedOutcome.standardError.c_str());
        QVERIFY2(probedOutcome.exitStatus == exitStatus, probedOutcome.standardError.c_str());
        QVERIFY2(findResult(probedOutcome) == findResult(unprobedOutcome),
                 (unprobedOutcome.standardError + probedOutcome.standardError).c_str());

        QCOMPARE(m_probedServer.importJournals(m_rundiff, scenario), 0);
        const QJsonValue run = m_rundiff.findListedRun(scenario);
        QTEST(run["status"].toString(), "runStatus");
        QCOMPARE(findMetric(run, "trace/loss")["count"].toInt(), stepCount);
        const auto warnings = loadWarnings(m_rundiff, scenario);
        for (const char* id : {"probe.tracing_stopped", "probe.internal_error"}) {
            QVERIFY2(findMessage(warnings, id).empty(), describeMessages(warnings).c_str());
        }
    }
};

QTEST_GUILESS_MAIN(TransparencyTest)
#include "transparency_test.moc"
