// Traces of compiled regions, of CUDA graphs, and of scripts without a backward pass.
#include "core/run/forwardonly.h"
#include "tests/probe/recordings.h"
#include "tests/probe/storedwarnings.h"

#include <algorithm>
#include <functional>
#include <set>

using namespace rundiff;
using namespace rundiff::test;

namespace {

using SitePredicate = std::function<bool(const TraceSite&)>;

/// One line for each selected record of `step`, with its site and its hash, sorted.
QStringList describeRecords(const Trace& trace, std::int64_t step, const SitePredicate& isSelected)
{
    QStringList lines;
    for (const TensorRecord& record : trace.getTensorRecords(step)) {
        if (const TraceSite& site = trace.sites[record.siteIndex].site; isSelected(site)) {
            lines << QString("%1 role %2 %3 %4: %5")
                         .arg(QString::fromUtf8(getPhaseName(site.phase)), QString::number(static_cast<int>(site.role)),
                              QString::fromStdString(site.module), QString::fromStdString(site.slot),
                              QString::number(record.fingerprint.hash));
        }
    }
    lines.sort();
    return lines;
}

void verifyEqualRecords(const Trace& actual, const Trace& expected, const SitePredicate& isSelected)
{
    QCOMPARE(actual.steps.size(), expected.steps.size());
    for (std::int64_t step = 0; step < std::ssize(expected.steps); ++step) {
        const QStringList actualLines = describeRecords(actual, step, isSelected);
        const QStringList expectedLines = describeRecords(expected, step, isSelected);
        QVERIFY(!expectedLines.isEmpty());
        QStringList differingLines;
        std::ranges::set_symmetric_difference(actualLines, expectedLines, std::back_inserter(differingLines));
        QVERIFY2(differingLines.isEmpty(), qPrintable(QString::number(step) + '\n' + differingLines.join('\n')));
    }
}

/// "MODULE=REASON" for each opaque region, sorted and separated by spaces.
QString describeOpaqueRegions(const Trace& trace)
{
    QStringList regions;
    for (const ScalarRecord& record : trace.scalarRecords) {
        if (const TraceSite& site = trace.sites[record.siteIndex].site; site.role == TensorRole::OpaqueRegion) {
            regions << QString::fromStdString(site.module) + '=' + QString::fromUtf8(trace.getText(record));
        }
    }
    regions.sort();
    return regions.join(' ');
}

} // namespace

class CompilationTest : public QObject {
    Q_OBJECT

    static constexpr auto script = "tests/probe/scenarios/main.py";
    /// STEP_COUNT of scenarios/training.py.
    static constexpr std::size_t stepCount = 6;

    CliFixture m_rundiff;
    ForkServer m_server{script, ForkServer::WithProbe};
    std::optional<ForkServer> m_tracingServer;
    std::map<QString, Run> m_runs;

    const Run& getOrRecordRun(const QString& scenario, bool tracesCompiled = false)
    {
        const auto [entry, isNew] = m_runs.try_emplace(scenario + (tracesCompiled ? " traced" : ""));
        if (!isNew) {
            return entry->second;
        }
        if (tracesCompiled && !m_tracingServer) {
            m_tracingServer.emplace(script, ForkServer::WithProbe,
                                    R"({"trace_compiled": true, "compile": "aot_eager"})");
        }
        const std::string name = "run" + std::to_string(m_runs.size());
        const ProcessResult outcome =
            (tracesCompiled ? *m_tracingServer : m_server).recordRun(m_rundiff, name, scenario);
        const std::optional<RunEntry> storedRun = Workspace(m_rundiff.getWorkspacePath()).findByName(name);
        if (outcome.exitStatus != 0 || !storedRun) {
            throw std::runtime_error(outcome.standardError);
        }
        const Run& run = entry->second = Workspace::loadRun(*storedRun);
        if (!run.trace || !findMessage(run.info.warnings, "probe.tracing_stopped").empty() ||
            !findMessage(run.info.warnings, "probe.internal_error").empty()) {
            throw std::runtime_error("Incomplete trace: " + describeMessages(run.info.warnings));
        }
        return run;
    }

    QJsonDocument compareRuns(const Run& a, const Run& b) const
    {
        return m_rundiff.runJson({"compare", a.info.name, b.info.name});
    }

private Q_SLOTS:
    void forwardOnlyScriptHasSameStepsInEveryGradMode_data()
    {
        QTest::addColumn<QString>("reference");
        QTest::newRow("inference.loop inference_mode eval") << "inference.loop no_grad eval";
        QTest::newRow("inference.loop grad eval") << "inference.loop no_grad eval";
        QTest::newRow("inference.loop grad train") << "inference.loop no_grad train";
        QTest::newRow("inference.loader grad") << "inference.loader no_grad";
    }

    void forwardOnlyScriptHasSameStepsInEveryGradMode()
    {
        QFETCH(QString, reference);
        const Run& run = getOrRecordRun(QTest::currentDataTag());
        QCOMPARE(run.trace->steps.size(), stepCount);
        QVERIFY(isForwardOnly(*run.trace));
        verifyEqualRecords(*run.trace, *getOrRecordRun(reference).trace, [](const TraceSite&) { return true; });
        std::set<Phase> phases;
        for (const TensorRecord& record : run.trace->getTensorRecords(stepCount - 1)) {
            phases.insert(run.trace->sites[record.siteIndex].site.phase);
        }
        QVERIFY(phases == (std::set{Phase::Init, Phase::Data, Phase::Forward}));
        QCOMPARE(compareRuns(getOrRecordRun(reference), run)["verdict"].toString(), "identical");
    }

    void faultInForwardOnlyScriptIsLocated()
    {
        const QJsonDocument result = compareRuns(getOrRecordRun("inference.loop no_grad eval"),
                                                 getOrRecordRun("inference.loop no_grad eval 6 fault"));
        QCOMPARE(formatLocation(result["first_divergence"]), "3 forward 4");
    }

    void longInferenceLoopIsSummarized()
    {
        const Trace& trace = *getOrRecordRun("inference.loop no_grad eval 210").trace;
        QCOMPARE(trace.steps.size(), 210);
        QVERIFY(!trace.getTensorRecords(199).empty());
        QVERIFY(trace.getTensorRecords(200).empty());
        QVERIFY(trace.steps.back().getPhase(Phase::Data).hash != 0);
        QVERIFY(trace.steps.back().getPhase(Phase::Forward).hash != 0);
    }

    void callsOutsideTrainingAreNoSteps()
    {
        for (const char* scenario : {"inference.evaluation_before_training", "inference.launcher"}) {
            const Trace& trace = *getOrRecordRun(scenario).trace;
            QCOMPARE(trace.steps.size(), stepCount);
            QVERIFY(trace.steps.front().loss > 0);
        }
        QVERIFY(m_server.runScript("inference.failure_after_dry_run").exitStatus != 0);
        QVERIFY(!std::filesystem::exists(m_server.getJournalDirectory()));
    }

    void compiledRegionIsOpaqueByDefault_data()
    {
        QTest::addColumn<QString>("regions");
        QTest::addColumn<std::string>("backend");
        QTest::newRow("regions.training eager") << "" << std::string("false");
        QTest::newRow("regions.training model eager") << "=torch.compile" << std::string("eager");
        QTest::newRow("regions.training function eager") << "=torch.compile" << std::string("eager");
        QTest::newRow("regions.training blocks eager")
            << "blocks.0=torch.compile blocks.1=torch.compile" << std::string("eager");
    }

    void compiledRegionIsOpaqueByDefault()
    {
        const Run& run = getOrRecordRun(QTest::currentDataTag());
        QTEST(describeOpaqueRegions(*run.trace), "regions");
        QTEST(toString(run.info.settings.at("compile")), "backend");
    }

    void traceCompiledGivesEagerRecords_data()
    {
        // The modules whose own code is the outermost frame of a graph.
        QTest::addColumn<QStringList>("graphOwners");
        QTest::newRow("model") << QStringList();
        QTest::newRow("function") << QStringList();
        QTest::newRow("checkpoint") << QStringList();
        QTest::newRow("blocks") << QStringList{"blocks.0", "blocks.1"};
        QTest::newRow("break") << QStringList{"blocks.0", "blocks.1"};
    }

    void traceCompiledGivesEagerRecords()
    {
        QFETCH(QStringList, graphOwners);
        // The setting `compile` replaces this back end.
        const Run& run = getOrRecordRun(QString("regions.training %1 inductor").arg(QTest::currentDataTag()), true);
        QCOMPARE(toString(run.info.settings.at("compile")), "aot_eager");
        QCOMPARE(describeOpaqueRegions(*run.trace), "");
        verifyEqualRecords(*run.trace, *getOrRecordRun("regions.training eager").trace, [&](const TraceSite& site) {
            const bool isTotalGradient =
                site.role == TensorRole::GradInput && graphOwners.contains(QString::fromStdString(site.module));
            return !isTotalGradient && !site.slot.starts_with("labels");
        });
    }

    void faultInsideCompiledRegionIsLocated()
    {
        const QJsonDocument result = compareRuns(getOrRecordRun("regions.training model inductor", true),
                                                 getOrRecordRun("regions.training model inductor 1.1", true));
        QCOMPARE(formatLocation(result["first_divergence"]), "0 backward blocks.1.activation");
    }

    void cudaGraphKeepsDataGradientsAndWeights_data()
    {
        QTest::addColumn<bool>("hasGradients");
        QTest::newRow("graphs.captured_passes cpu") << true;
        QTest::newRow("graphs.captured_step cpu") << true;
        QTest::newRow("graphs.captured_zero_grad cpu") << false;
    }

    void cudaGraphKeepsDataGradientsAndWeights()
    {
        QFETCH(bool, hasGradients);
        const Trace& trace = *getOrRecordRun(QTest::currentDataTag()).trace;
        QCOMPARE(describeOpaqueRegions(trace), "=CUDA graph");
        verifyEqualRecords(trace, *getOrRecordRun("graphs.eager cpu").trace, [&](const TraceSite& site) {
            const bool isGradient = site.phase == Phase::Gradient && site.role == TensorRole::Gradient;
            const bool isRootTensor = site.module.empty() && site.phase <= Phase::Forward && site.slot.size() <= 1;
            return site.role == TensorRole::Weight || isRootTensor || (hasGradients && isGradient);
        });
        QCOMPARE(trace.steps.back().getPhase(Phase::Gradient).hash != 0, hasGradients);
    }
};

QTEST_GUILESS_MAIN(CompilationTest)
#include "compilation_test.moc"
