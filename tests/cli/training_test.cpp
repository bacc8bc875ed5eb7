// Verdicts on real training.
#include "tests/cli/clifixture.h"

#include <QtEndian>

using namespace rundiff::test;

class TrainingTest : public QObject {
    Q_OBJECT

    CliFixture m_cli;

    /// Reruns `baseline` with `changes`, and returns the JSON comparison.
    QJsonDocument rerunAndCompare(const std::string& baseline, const Argv& changes)
    {
        const std::string name = "rerun" + std::to_string(m_cli.runJson({"list"}).array().size());
        m_cli.createRun(name, {"rerun", baseline}, changes);
        return m_cli.runJson({"compare", baseline, name});
    }

    /// "STEP PHASE MODULE", or the verdict if that is not a divergence that the trace found.
    QString findDivergence(const std::string& baseline, const Argv& changes)
    {
        const QJsonDocument result = rerunAndCompare(baseline, changes);
        const QJsonValue divergence = result["first_divergence"];
        if (result["basis"] != "trace" || divergence.isNull()) {
            return result["verdict"].toString() + " by " + result["basis"].toString();
        }
        return QString("%1 %2 %3")
            .arg(divergence["step"].toInt())
            .arg(divergence["phase"].toString(), divergence["module"].toString())
            .trimmed();
    }

private Q_SLOTS:
    void initTestCase()
    {
        m_cli.createRun("lenet", {"train", "lenet"}, {"steps=80", "device=cpu"});
        m_cli.createRun("mlp", {"train", "mlp"}, {"steps=200", "device=cpu"});
    }

    void runRecordsSettingsPackagesAndHardware()
    {
        const QJsonValue run = m_cli.findListedRun("lenet");
        QCOMPARE(run["status"], "finished");
        QCOMPARE(run["settings"]["steps"], 80);
        QCOMPARE(run["settings"]["batch_size"], 64);
        QVERIFY(!run["packages"].toObject().isEmpty() && !run["hardware"].toObject().isEmpty());
        QCOMPARE(findMetric(run, "train/loss")["count"], 80);
    }

    void rerunWithSameSeedIsIdentical() { QCOMPARE(rerunAndCompare("lenet", {})["verdict"], "identical"); }

    void inplaceLeavesLenetIdentical()
    {
        const QJsonDocument result = rerunAndCompare("lenet", {"inplace=true"});
        QCOMPARE(result["verdict"], "identical");
        QCOMPARE(result["differences"].toArray().size(), 1);
        QCOMPARE(result["differences"][0]["key"], "inplace");
    }

    void inplacePreactDivergesAtStep0()
    {
        m_cli.createRun("preact", {"train", "preact"}, {"steps=3"});
        QCOMPARE(findDivergence("preact", {"inplace=true"}), "0 forward features.2");
    }

    void traceLocatesPhaseAffectedBySetting()
    {
        QCOMPARE(findDivergence("mlp", {"loss_reduction=sum"}), "0 backward");
        QCOMPARE(findDivergence("mlp", {"clip_norm=0.1"}), "0 gradient");
        QCOMPARE(findDivergence("mlp", {"lr=0.04"}), "0 update");
        QCOMPARE(findDivergence("mlp", {"schedule=step"}), "100 update");
    }

    void reportOfTracedRunsIncludesHeatMap()
    {
        const auto getImageHeight = [&](const std::string& name, const std::string& trace) {
            m_cli.createRun(name, {"train", "mlp"}, {"steps=20", trace});
            m_cli.createRun(name + "-clipped", {"rerun", name}, {"clip_norm=0.1"});
            m_cli({"compare", name, name + "-clipped", "--report", m_cli.directory / (name + ".md")});
            // A PNG file has its height from byte 20 on.
            const std::string png = readFile(m_cli.directory / (name + "-charts.png"));
            return qFromBigEndian<quint32>(png.substr(20, 4).data());
        };
        QVERIFY(getImageHeight("mapped", "trace=true") > getImageHeight("unmapped", "trace=false"));
    }

    void equivalentTracesDifferOnlyByRounding()
    {
        for (int seed = 0; seed < 5; ++seed) {
            const std::string name = "healthy" + std::to_string(seed);
            m_cli.createRun(name, {"train", "lenet"}, {"steps=150", "sizes=4,8,32,16", "seed=" + std::to_string(seed)});
            for (const char* change : {"world_size=2", "accumulate=2", "threads=2"}) {
                const QString divergence = findDivergence(name, {change});
                QVERIFY2(divergence == "rounding by trace" || divergence == "identical by trace",
                         qPrintable(divergence + ": " + change));
            }
        }
    }

    void repeatedSampleOrderDivergesAtSecondEpoch()
    {
        // 3,200 generated images in batches of 64.
        QCOMPARE(rerunAndCompare("lenet", {"set_epoch=false"})["first_divergence"]["step"], 50);
    }

    void differentLearningRateIsDiagnosed()
    {
        // The loss differs one step after the first update.
        const QJsonDocument result = rerunAndCompare("mlp", {"lr=0.04", "trace=false"});
        QCOMPARE(result["basis"], "values");
        QCOMPARE(result["first_divergence"]["step"], 1);
        QCOMPARE(result["causes"][0]["id"], "learning_rate_differs");
    }

    void differentSeedIsUndecided() { QCOMPARE(rerunAndCompare("mlp", {"seed=1"})["verdict"], "undecided"); }

    void differentRngStreamWithSameSeedIsUndecided()
    {
        QCOMPARE(rerunAndCompare("mlp", {"same_batches=false"})["verdict"], "undecided");
        m_cli.createRun("gpt", {"train", "gpt"}, {"steps=5"});
        QCOMPARE(rerunAndCompare("gpt", {"world_size=2"})["verdict"], "undecided");
    }

    void relevantSettingChangeIsNotClassifiedAsRounding()
    {
        const QJsonDocument result = rerunAndCompare("mlp", {"accumulate=2", "schedule=cosine", "trace=false"});
        QVERIFY(result["verdict"] != "rounding");
        QCOMPARE(result["causes"][0]["id"], "learning_rate_differs");
    }

    void gradualScheduleChangeDiverges()
    {
        QCOMPARE(rerunAndCompare("mlp", {"schedule=cosine", "trace=false"})["verdict"], "diverged");
    }

    void batchShardingDiffersOnlyByRounding()
    {
        for (const char* change : {"world_size=2", "world_size=4", "accumulate=2"}) {
            const QString verdict = rerunAndCompare("mlp", {change, "trace=false"})["verdict"].toString();
            QVERIFY2(verdict == "identical" || verdict == "rounding", change);
        }
    }

    void batchNormDivergesAcrossRanksUnlessSynchronized()
    {
        m_cli.createRun("resnet", {"train", "resnet"}, {"steps=5", "device=cpu"});
        QCOMPARE(findDivergence("resnet", {"world_size=2"}), "0 forward features.1");
        const QJsonDocument synchronizedResult = rerunAndCompare("resnet", {"world_size=2", "sync_batchnorm=true"});
        QCOMPARE(synchronizedResult["verdict"], "rounding");
        QVERIFY(synchronizedResult["verified_until"].toInt() >= 1);
    }

    void unusedParametersFailWithSuggestedSetting()
    {
        const ProcessResult result =
            m_cli({"train", "two-heads", "--name", "heads", "--set", "world_size=2", "--set", "steps=5"});
        QCOMPARE(result.exitStatus, 2);
        VERIFY_CONTAINS(result.standardError, ".weight");
        VERIFY_CONTAINS(result.standardError, "rundiff rerun heads --set find_unused_parameters=true");
        QCOMPARE(m_cli.findListedRun("heads")["status"], "failed");
        m_cli.createRun("fixed", {"rerun", "heads"}, {"find_unused_parameters=true"});
        QCOMPARE(m_cli.findListedRun("fixed")["status"], "finished");
    }

    void seedsOptionCreatesOneRunPerSeed()
    {
        QCOMPARE(m_cli({"rerun", "mlp", "--name", "s", "--seeds", "3", "--set", "steps=2"}).exitStatus, 0);
        QCOMPARE(m_cli.findListedRun("s-seed2")["settings"]["seed"], 2);
        QCOMPARE(m_cli.findListedRun("s-seed0")["parent"], m_cli.findListedRun("mlp")["id"]);
    }

    void standaloneWorkerJournalImportsAsIdenticalRun()
    {
        const auto directory = m_cli.directory / "cluster";
        QCOMPARE(runProcess(getProgramPath("rundiff-worker"),
                            {"mlp", "--journal", directory, "--set", "steps=200", "--set", "device=cpu"})
                     .exitStatus,
                 0);
        QCOMPARE(m_cli.runJson({"compare", "mlp", directory})["verdict"], "identical");
        QCOMPARE(m_cli.findListedRun("cluster")["status"], "finished");
        QCOMPARE(rerunAndCompare("cluster", {})["verdict"], "identical");
    }
};

QTEST_GUILESS_MAIN(TrainingTest)
#include "training_test.moc"
