// Sharded layouts and split batches give the records of one process. ZeRO is tested if RUNDIFF_TEST_DEEPSPEED names
// the directory in which DeepSpeed is installed.
#include "core/run/fingerprintops.h"
#include "tests/probe/forkserver.h"
#include "tests/probe/storedwarnings.h"

#include <format>
#include <map>

using namespace rundiff;
using namespace rundiff::test;

namespace {

/// Of fp32 sums in another order, over a few steps.
constexpr double layoutTolerance = 1e-4;

using RecordsBySite = std::map<std::pair<std::int64_t, TraceSite>, std::vector<TensorRecord>>;

RecordsBySite groupRecords(const Trace& trace)
{
    RecordsBySite records;
    for (const TensorRecord& record : trace.tensorRecords) {
        records[{record.step, trace.sites[record.siteIndex].site}].push_back(record);
    }
    return records;
}

Fingerprint sumFingerprints(const std::vector<TensorRecord>& records)
{
    Fingerprint sum;
    for (const TensorRecord& record : records) {
        addShard(sum, record.fingerprint);
    }
    return sum;
}

double computeError(const Fingerprint& actual, const Fingerprint& expected)
{
    double squares = std::pow(actual.norm - expected.norm, 2);
    for (std::size_t lane = 0; lane < Fingerprint::laneCount; ++lane) {
        squares += std::pow(actual.sketch[lane] - expected.sketch[lane], 2);
    }
    return squares > 0 ? std::sqrt(squares) / expected.norm : 0;
}

std::map<TraceSite, std::string> getStructureTexts(const Trace& trace)
{
    std::map<TraceSite, std::string> texts;
    for (const ScalarRecord& record : trace.scalarRecords) {
        if (const TraceSite& site = trace.sites[record.siteIndex].site; site.role == TensorRole::Structure) {
            texts[site] = trace.getText(record);
        }
    }
    return texts;
}

/// Describes the first weight, gradient, optimizer state or output of `expected` that `actual` does not have.
std::string findRecordMismatch(const Trace& actual, const Trace& expected)
{
    RecordsBySite actualRecords = groupRecords(actual);
    for (const auto& [key, expectedRecords] : groupRecords(expected)) {
        const auto& [step, site] = key;
        const std::vector<TensorRecord>& records = actualRecords[key];
        const TensorRecord& reference = expectedRecords.front();
        bool isMatch = true;
        if (site.role == TensorRole::Weight || site.phase == Phase::Gradient) {
            const bool isInitial = step == 0 && site.phase == Phase::Init;
            isMatch = std::ssize(records) == actual.rankCount &&
                      std::ranges::all_of(records, [&](const TensorRecord& record) {
                          return record.width == reference.width && record.type == reference.type &&
                                 computeError(record.fingerprint, reference.fingerprint) < layoutTolerance &&
                                 (!isInitial || record.fingerprint.hash == reference.fingerprint.hash);
                      });
        } else if (site.role == TensorRole::Output) {
            isMatch = computeError(sumFingerprints(records), sumFingerprints(expectedRecords)) < layoutTolerance;
        } else if (site.role == TensorRole::Gradient) {
            Fingerprint mean = sumFingerprints(records);
            divideFingerprint(mean, static_cast<float>(actual.rankCount));
            mean.norm = reference.fingerprint.norm;
            isMatch = computeError(mean, reference.fingerprint) < layoutTolerance;
        }
        if (!isMatch) {
            return std::format("step {}, {}, role {}, {} {}: {} records", step, getPhaseName(site.phase),
                               static_cast<int>(site.role), site.module, site.slot, records.size());
        }
    }
    return "";
}

std::uint64_t sumHashes(const Trace& trace, std::int64_t step, Phase phase, TensorRole role)
{
    std::uint64_t hash = 0;
    for (const TensorRecord& record : trace.getTensorRecords(step)) {
        const TraceSite& site = trace.sites[record.siteIndex].site;
        hash += site.phase == phase && site.role == role ? record.fingerprint.hash : 0;
    }
    return hash;
}

} // namespace

class ShardingTest : public QObject {
    Q_OBJECT

    CliFixture m_rundiff;
    ForkServer m_server{"tests/probe/sharded_layouts.py", ForkServer::WithoutProbe};
    std::optional<ForkServer> m_batchServer;

    /// `runs` are the arguments of sharded_layouts.py. Returns its output.
    QString train(const QString& runs)
    {
        const ProcessResult outcome = m_server.runScript(
            QString("%1 %2 %3")
                .arg(getProgramPath("../lib/rundiff/probe").c_str(), (m_rundiff.directory / "runs").c_str(), runs));
        [&] { QVERIFY2(outcome.exitStatus == 0, outcome.standardError.c_str()); }();
        for (const QString& run : runs.split(' ')) {
            if (!run.endsWith("untraced")) {
                m_rundiff({"import", m_rundiff.directory / "runs" / run.section(':', 0, 0).toStdString()});
            }
        }
        return QString::fromStdString(outcome.standardError);
    }

    Run loadRun(const std::string& name) const
    {
        const std::optional<RunEntry> entry = Workspace(m_rundiff.getWorkspacePath()).findByName(name);
        return entry ? Workspace::loadRun(*entry) : Run();
    }

    Trace loadTrace(const std::string& name) const
    {
        const Run run = loadRun(name);
        return run.trace ? *run.trace : Trace();
    }

private Q_SLOTS:
    void initTestCase() { train("single:plain:1"); }

    void oneProcessRecordsStructureAndState()
    {
        const Trace trace = loadTrace("single");
        std::map<TraceSite, std::string> texts = getStructureTexts(trace);
        QCOMPARE((texts[{Phase::Init, TensorRole::Structure, "blocks.0.up", "weight"}]), "float32[70, 16]");
        QCOMPARE((texts[{Phase::Init, TensorRole::Structure, "head", "weight"}]), "tied to embedding.weight");
        RecordsBySite records = groupRecords(trace);
        // After one step, Adam's first moment is a tenth of the gradient.
        Fingerprint expectedMoment =
            sumFingerprints(records[{0, {Phase::Gradient, TensorRole::Gradient, "embedding", "weight"}}]);
        divideFingerprint(expectedMoment, 10);
        const TraceSite momentSite{Phase::Gradient, TensorRole::OptimizerState, "embedding", "weight.exp_avg"};
        QCOMPARE_LT(computeError(sumFingerprints(records[{1, momentSite}]), expectedMoment), 1e-6);
        QVERIFY((records[{4, momentSite}].empty()));
        QCOMPARE(sumHashes(trace, 4, Phase::Eval, TensorRole::Weight), trace.steps.at(4).getPhase(Phase::Update).hash);
    }

    void layoutGivesRecordsOfOneProcess_data()
    {
        QTest::addColumn<int>("rankCount");
        QTest::addColumn<int>("replicaCount");
        QTest::addColumn<QString>("sharding");
        QTest::newRow("fsdp2") << 2 << 2 << "fsdp2";
        QTest::newRow("fsdp1") << 2 << 2 << "fsdp1";
        QTest::newRow("fsdp1-orig") << 4 << 4 << "fsdp1";
        QTest::newRow("hsdp") << 4 << 4 << "fsdp2";
        QTest::newRow("tp") << 2 << 1 << "tensor_parallel";
        QTest::newRow("tp-fsdp2") << 4 << 2 << "fsdp2+tensor_parallel";
        for (int stage = 1; stage <= 3 && qEnvironmentVariableIsSet("RUNDIFF_TEST_DEEPSPEED"); ++stage) {
            QTest::addRow("zero%d", stage) << 2 << 2 << QString("zero%1").arg(stage);
        }
    }

    void layoutGivesRecordsOfOneProcess()
    {
        QFETCH(int, rankCount);
        QFETCH(int, replicaCount);
        QFETCH(QString, sharding);
        const std::string layout = QTest::currentDataTag();
        train(QString("%1:%1:%2").arg(layout.c_str()).arg(rankCount));
        const Trace trace = loadTrace(layout);
        const Trace expected = loadTrace("single");
        QCOMPARE(trace.rankCount, replicaCount);
        QCOMPARE(trace.steps.size(), expected.steps.size());
        QCOMPARE(findRecordMismatch(trace, expected), "");
        QVERIFY(getStructureTexts(trace) == getStructureTexts(expected));
        for (const Message& omission : trace.omissions) {
            QVERIFY2(layout.starts_with("tp") && omission.id == "import.sharded_activations_untraced",
                     omission.text.c_str());
        }
        for (std::int64_t step = 0; step < std::ssize(trace.steps); ++step) {
            const StepSummary& summary = trace.steps[step];
            QCOMPARE(summary.sampleCount, 8);
            QCOMPARE(summary.flags & (StepSummary::GradientsOutOfSync | StepSummary::WeightsOutOfSync |
                                      StepSummary::RanksShareData),
                     0U);
            QCOMPARE(summary.getPhase(Phase::Update).hash, sumHashes(trace, step, Phase::Update, TensorRole::Weight));
            for (const Phase phase : {Phase::Forward, Phase::Backward, Phase::Gradient, Phase::Update}) {
                QCOMPARE_LT(computeRelativeDistance(summary.getPhase(phase), expected.steps[step].getPhase(phase)),
                            layoutTolerance);
            }
        }
        QCOMPARE(toString(loadRun(layout).info.settings.at("sharding")), sharding.toStdString());
        const QJsonDocument result = m_rundiff.runJson({"compare", "single", layout});
        QVERIFY2(result["verdict"] == "rounding" && result["basis"] == "trace",
                 qPrintable(result["summary"].toString()));
    }

    void recordingLeavesShardedTrainingBitIdentical()
    {
        for (const char* layout : {"fsdp1", "tp"}) {
            const QString output = train(QString("traced-%1:%1:2 untraced:%1:2:untraced").arg(layout));
            const QStringList losses =
                output.split('\n').filter(" loss ").replaceInStrings(QRegularExpression(".* "), "");
            QCOMPARE(losses.size(), 2);
            QCOMPARE(losses[0], losses[1]);
        }
    }

    void localClippingShowsInGradientNorm()
    {
        train("clipped:fsdp1:2:local-clipping");
        // Each of two shards is scaled to norm 1.
        QCOMPARE_LT(std::abs(loadTrace("clipped").steps.at(0).getPhase(Phase::Gradient).norm - std::sqrt(2.0)), 1e-5);
    }

    void shardedActivationFaultIsLocated()
    {
        train("scaled:tp:2:scaled-activation");
        const QJsonDocument result = m_rundiff.runJson({"compare", "single", "scaled"});
        QCOMPARE(result["first_divergence"]["phase"], "forward");
        QCOMPARE(result["first_divergence"]["module"], "blocks.0.activation");
    }

    void lockstepCopiesStateAcrossLayouts_data()
    {
        QTest::addColumn<QString>("leader");
        QTest::addColumn<QString>("follower");
        QTest::newRow("fsdp1-to-tp") << "fsdp1-orig:2" << "tp:2";
        QTest::newRow("one-to-fsdp1") << "plain:1" << "fsdp1:2";
        QTest::newRow("fsdp2-to-one") << "fsdp2:2" << "plain:1";
        if (qEnvironmentVariableIsSet("RUNDIFF_TEST_DEEPSPEED")) {
            QTest::newRow("zero2-to-zero3") << "zero2:2" << "zero3:2";
        }
    }

    void lockstepCopiesStateAcrossLayouts()
    {
        QFETCH(QString, leader);
        QFETCH(QString, follower);
        const std::string name = QTest::currentDataTag();
        train(QString("%1-leader:%2:leader %1:%3:follower").arg(name.c_str(), leader, follower));
        const Trace leaderTrace = loadTrace(name + "-leader");
        const Trace followerTrace = loadTrace(name);
        QVERIFY(followerTrace.isLockstepFollower);
        QCOMPARE(findRecordMismatch(followerTrace, loadTrace("single")), "");
        RecordsBySite followerRecords = groupRecords(followerTrace);
        for (const auto& [key, records] : groupRecords(leaderTrace)) {
            if (key.second.phase == Phase::Init || key.second.role == TensorRole::OptimizerState) {
                QCOMPARE(followerRecords[key].at(0).fingerprint.hash, records.front().fingerprint.hash);
            }
        }
    }

    void splitBatchIsCountedAsModelSeesIt_data()
    {
        QTest::addColumn<QString>("arguments");
        QTest::addColumn<bool>("hasBatchRecords");
        QTest::newRow("uneven-chunks") << "12 5 views" << true;
        QTest::newRow("copied-chunks") << "12 4 copies" << true;
        QTest::newRow("one-backward") << "12 4 one-backward" << true;
        QTest::newRow("two-steps") << "24 6 views" << true;
        QTest::newRow("two-steps-of-copies") << "24 12 copies" << false;
    }

    void splitBatchIsCountedAsModelSeesIt()
    {
        QFETCH(QString, arguments);
        QFETCH(bool, hasBatchRecords);
        if (!m_batchServer) {
            m_batchServer.emplace("tests/probe/split_batches.py", ForkServer::WithProbe);
            QCOMPARE(m_batchServer->recordRun(m_rundiff, "unsplit", "12 12 views").exitStatus, 0);
        }
        const std::string name = QTest::currentDataTag();
        QCOMPARE(m_batchServer->recordRun(m_rundiff, name, arguments).exitStatus, 0);
        const Trace trace = loadTrace(name);
        const Trace expected = loadTrace("unsplit");
        QCOMPARE(trace.steps.size(), 4U);
        for (std::int64_t step = 0; step < 4; ++step) {
            QCOMPARE(trace.steps[step].sampleCount, 12);
            for (const TensorRole role : {TensorRole::Batch, TensorRole::Indices}) {
                QVERIFY(sumHashes(expected, step, Phase::Data, role) != 0);
                QCOMPARE(sumHashes(trace, step, Phase::Data, role),
                         hasBatchRecords ? sumHashes(expected, step, Phase::Data, role) : 0);
            }
        }
    }
};

QTEST_GUILESS_MAIN(ShardingTest)
#include "sharding_test.moc"
