// Two implementations of one model, from llama_ports.py: other names, and transposed and fused weights.
#include "core/compare/trace/tracepair.h"
#include "core/store/workspace.h"
#include "tests/probe/recordings.h"

using namespace rundiff;
using namespace rundiff::test;

class PortsTest : public QObject {
    Q_OBJECT

    CliFixture m_rundiff;
    ForkServer m_server{"tests/probe/llama_ports.py", ForkServer::WithProbe};
    std::map<QString, std::string> m_runNames;

    std::string getOrRecordRun(const QString& options)
    {
        const auto [entry, isNew] = m_runNames.try_emplace(options, "run" + std::to_string(m_runNames.size()));
        if (isNew) {
            const ProcessResult outcome = m_server.recordRun(m_rundiff, entry->second, options);
            [&] { QVERIFY2(outcome.exitStatus == 0, outcome.standardError.c_str()); }();
        }
        return entry->second;
    }

    QJsonObject compareRuns(const QString& a, const QString& b, Argv arguments = {})
    {
        arguments.insert(arguments.begin(), {"compare", getOrRecordRun(a), getOrRecordRun(b)});
        return m_rundiff.runJson(arguments).object();
    }

    std::shared_ptr<const Trace> loadTrace(const QString& options)
    {
        const std::string name = getOrRecordRun(options);
        return Workspace::loadRun(Workspace(m_rundiff.getWorkspacePath()).findByName(name).value()).trace;
    }

    /// "MODULE:SLOT" in A by "MODULE:SLOT" in B, for the tensors of step 0 with `phase` and `role`.
    static QMap<QString, QString> listMatches(const tracing::TracePair& pair, Phase phase, TensorRole role)
    {
        const auto formatSite = [](const SiteInfo* info) {
            return QString::fromStdString(info->site.module + ':' + info->site.slot);
        };
        QMap<QString, QString> matches;
        for (const tracing::TensorComparison& tensor : pair.readStep(0, 1, phase).tensors) {
            if (tensor.getRole() == role) {
                matches[formatSite(tensor.b.info)] = formatSite(tensor.a.info) + (tensor.isNormOnly ? " norm" : "");
            }
        }
        return matches;
    }

private Q_SLOTS:
    void weightsAreMatchedUpToTranspositionFusionAndTies()
    {
        const auto port = loadTrace("--port");
        const auto original = loadTrace("");
        const auto matches = listMatches({*port, *original}, Phase::Init, TensorRole::Weight);
        QCOMPARE(matches["model.embed_tokens:weight"], "head:weight");
        QCOMPARE(matches["model.layers.1.input_layernorm:weight"], "blocks.1.norm1:scale");
        QCOMPARE(matches["model.layers.1.self_attn.o_proj:weight"], "blocks.1.attention.wo:kernel norm");
        QCOMPARE(matches["model.layers.1.self_attn:q_proj.weight+k_proj.weight+v_proj.weight"],
                 "blocks.1.attention.wqkv:kernel norm");
        // The embedding, the final norm, and six for each of two blocks.
        QCOMPARE(matches.size(), 14);
    }

    void modulesAreMatchedAfterAFault()
    {
        const auto original = loadTrace("");
        const auto port = loadTrace("--port --fault epsilon");
        const auto matches = listMatches({*original, *port}, Phase::Forward, TensorRole::Output);
        QCOMPARE(matches["embedding:0"], "model.embed_tokens:0");
        QCOMPARE(matches["blocks.1.attention:0"], "model.layers.1.self_attn:0");
        QCOMPARE(matches["blocks.1.norm2:0"], "model.layers.1.post_attention_layernorm:0");
        QCOMPARE(matches["blocks.1:0"], "model.layers.1:0");
        QCOMPARE(matches["head:0"], "lm_head:0");
        QCOMPARE(matches[":0"], ":logits");
        QVERIFY(!matches.contains("blocks.1.attention.wqkv:0"));
        QVERIFY(!matches.contains("blocks.1.ffn.product:0"));
    }

    void faithfulPortIsRoundingError_data()
    {
        QTest::addColumn<QString>("a");
        QTest::addColumn<QString>("b");
        QTest::newRow("port") << "" << "--port";
        QTest::newRow("port as the baseline") << "--port" << "";
        QTest::newRow("time-major") << "" << "--port --time-major";
        QTest::newRow("bfloat16") << "--bfloat16" << "--port --bfloat16";
    }

    void faithfulPortIsRoundingError()
    {
        QFETCH(QString, a);
        QFETCH(QString, b);
        const QJsonObject result = compareRuns(a, b);
        QVERIFY2(result["verdict"] == "rounding", qPrintable(result["summary"].toString()));
        QCOMPARE(result["basis"], "trace");
        QCOMPARE(result["verified_until"], 9);
    }

    void faultIsLocatedInThePort_data()
    {
        QTest::addColumn<QString>("location");
        QTest::newRow("activation") << "0 forward blocks.0.ffn.swish";
        QTest::newRow("epsilon") << "0 forward blocks.0.norm2";
        QTest::newRow("scale") << "0 forward blocks.0.attention";
        QTest::newRow("residual") << "0 forward blocks.0";
        QTest::newRow("gradient") << "0 backward blocks.0.ffn.swish";
        QTest::newRow("transposition") << "0 forward blocks.0.attention.wo";
    }

    void faultIsLocatedInThePort()
    {
        QFETCH(QString, location);
        const QJsonObject result = compareRuns("", QString("--port --fault ") + QTest::currentDataTag());
        QVERIFY2(result["verdict"] == "diverged", qPrintable(result["summary"].toString()));
        QCOMPARE(formatLocation(result["first_divergence"]), location);
    }

    void otherSeedIsNoFault()
    {
        QCOMPARE_NE(compareRuns("", "--port --seed 1")["verdict"], "diverged");
        const QJsonObject result = compareRuns("", "--port --data-seed 1");
        QVERIFY2(result["verdict"] != "diverged", qPrintable(result["summary"].toString()));
        QCOMPARE(formatLocation(result["first_difference"]), "0 data");
    }

    void mapPairsModulesThatNoTensorIdentifies()
    {
        QVERIFY(!compareRuns("", "--port --seed 1").value("first_difference")["phase"].isString());
        const QJsonObject result =
            compareRuns("", "--port --seed 1", {"--map", "model.layers.0.mlp.down_proj=blocks.0.ffn.w2"});
        QCOMPARE(formatLocation(result["first_difference"]), "0 init blocks.0.ffn.w2");
    }

    void mapPairsSubtreesBeforeOtherEvidence()
    {
        const auto trace = loadTrace("");
        const ModulePairs modulePairs{{"model.layers.0", "model.layers.1"}, {"model.layers.1", "model.layers.0"}};
        const auto matches = listMatches({*trace, *trace, modulePairs}, Phase::Forward, TensorRole::Output);
        QCOMPARE(matches["model.layers.1.mlp.act_fn:0"], "model.layers.0.mlp.act_fn:0");
        QCOMPARE(matches["model.norm:0"], "model.norm:0");
    }

    void invalidMapIsAnError()
    {
        const std::vector<std::pair<Argv, std::string>> cases{
            {{"--map", "model.layers.7=blocks.0"}, "\"model.layers.7\". Its modules include: model.layers.0, "},
            {{"--map", "model.layers=block"}, "\"block\""},
            {{"--map", "model"}, "A=B"},
            {{"--map", "model.norm=final_norm", "--map", "lm_head=final_norm"}, "\"lm_head=final_norm\""}};
        for (auto [arguments, expectedText] : cases) {
            arguments.insert(arguments.begin(), {"compare", getOrRecordRun(""), getOrRecordRun("--port")});
            const ProcessResult outcome = m_rundiff(arguments);
            QCOMPARE(outcome.exitStatus, 2);
            VERIFY_CONTAINS(outcome.standardError, expectedText);
        }
    }
};

QTEST_GUILESS_MAIN(PortsTest)
#include "ports_test.moc"
