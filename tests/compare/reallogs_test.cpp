// Verdicts on public projects' logs.
#include "tests/cli/clifixture.h"

using namespace rundiff::test;

namespace {

Argv listSeedPaths(const std::string& pathPrefix)
{
    const std::string path = getTestDataDirectory() / "runs/tfevents" / pathPrefix;
    return {path + "_seed_0", path + "_seed_10", path + "_seed_100"};
}

const char* const rainbowPrefix = "pytorch-rainbow-6cfg-3seeds/Rainbow_DQN_env_LunarLander-v2_number_1";

} // namespace

class RealLogsTest : public QObject {
    Q_OBJECT

    CliFixture m_rundiff;

    QJsonDocument runCompare(Argv a, const Argv& b) const
    {
        a.insert(a.begin(), "compare");
        a.emplace_back("--vs");
        a.insert(a.end(), b.begin(), b.end());
        const QJsonDocument result = m_rundiff.runJson(a);
        QTest::qVerify(result.isObject(), "there is a result", b.front().c_str(), __FILE__, __LINE__);
        return result;
    }

private Q_SLOTS:
    void initTestCase() { SKIP_WITHOUT_REAL_DATA(); }

    void foldsWithSharedLossIncreaseAreUndecided()
    {
        for (const char* experiment : {"exp000_baseline_effnetb0", "exp001_BCEFocalLoss"}) {
            const std::string pathPrefix =
                getTestDataDirectory() / "runs/tfevents/tensorboardx-catalyst-2cfg-5folds" / experiment / "fold";
            for (int fold = 0; fold < 4; ++fold) {
                QCOMPARE(
                    runCompare({pathPrefix + std::to_string(fold)}, {pathPrefix + std::to_string(fold + 1)})["verdict"],
                    "undecided");
            }
        }
    }

    void rainbowWithoutNStepsIsNeverNoise()
    {
        const Argv baselineSeeds = listSeedPaths(rainbowPrefix);
        const Argv ablatedSeeds =
            listSeedPaths("pytorch-rainbow-6cfg-3seeds/DQN_Double_Dueling_Noisy_PER_env_LunarLander-v2_number_1");
        for (std::ptrdiff_t count = 1; count <= 3; ++count) {
            for (std::ptrdiff_t offset = 0; offset + count <= 3; ++offset) {
                const auto selectSeeds = [&](const Argv& seeds) {
                    return Argv(seeds.begin() + offset, seeds.begin() + offset + count);
                };
                const QJsonValue verdict = runCompare(selectSeeds(baselineSeeds), selectSeeds(ablatedSeeds))["verdict"];
                QVERIFY(verdict == "diverged" || verdict == "undecided");
            }
        }
    }

    void rainbowSeedsAreNotDiverged()
    {
        Argv seeds = listSeedPaths(rainbowPrefix);
        for (int rotation = 0; rotation < 3; ++rotation) {
            std::ranges::rotate(seeds, seeds.begin() + 1);
            QCOMPARE_NE(runCompare({seeds[0], seeds[1]}, {seeds[2]})["verdict"], "diverged");
            QCOMPARE(runCompare({seeds[0]}, {seeds[1]})["verdict"], "undecided");
        }
    }

    void unequalLengthsAreReportedWithoutCause()
    {
        const Argv seeds = listSeedPaths("pytorch-td3-3seeds/TD3_env_BipedalWalker-v3_number_1");
        for (const Argv& a : {Argv{seeds[0]}, Argv{seeds[0], seeds[2]}}) {
            const QJsonDocument result = runCompare(a, {seeds[1]});
            QCOMPARE_NE(result["verdict"], "diverged");
            QCOMPARE(result["last_step_a"], 999'999);
            QCOMPARE(result["last_step_b"], 1'999'999);
            VERIFY_CONTAINS(result["notes"][0].toString().toStdString(), "1999999");
            QVERIFY(result["causes"].toArray().isEmpty());
        }
    }

    void lbannScaleLayerIsDiagnosedAsNotLearning()
    {
        const std::string directory = getTestDataDirectory() / "runs/text-logs/lbann-scale";
        const QJsonDocument result = runCompare({directory + "/unmodified.log"}, {directory + "/with-scale.log"});
        QCOMPARE(result["verdict"], "diverged");
        QCOMPARE(result["causes"][0]["id"], "not_learning");
        VERIFY_CONTAINS(result["causes"][0]["summary"].toString().toStdString(), "ln 10");
        QCOMPARE(m_rundiff({"check", directory + "/with-scale.log"}).exitStatus, 1);
        QCOMPARE(m_rundiff({"check", directory + "/unmodified.log"}).exitStatus, 0);
    }

    void resumedMegatronRunIsIdenticalWithoutCauses()
    {
        const std::string pathPrefix =
            getTestDataDirectory() / "runs/text-logs/megatron-golden/gpt" /
            "gpt3_mcore_te_tp1_pp2_resume_torch_dist_rope_embeddings/golden_values_dev_dgx_gb200";
        const QJsonDocument result = runCompare({pathPrefix + ".json"}, {pathPrefix + "_2nd.json"});
        QCOMPARE(result["metrics"][0]["name"], "lm loss");
        QCOMPARE(result["metrics"][0]["verdict"], "identical");
        QVERIFY(result["causes"].toArray().isEmpty());
        QCOMPARE(m_rundiff({"check", pathPrefix + "_2nd.json"}).exitStatus, 0);
    }
};

QTEST_GUILESS_MAIN(RealLogsTest)
#include "reallogs_test.moc"
