// Observing and applying settings in recorded PyTorch scripts, and lockstep reruns.
#include "tests/cli/scriptfixture.h"

#include <QRegularExpression>

using namespace rundiff;
using namespace rundiff::test;

namespace fs = std::filesystem;

class SettingsTest : public QObject {
    Q_OBJECT

    ScriptFixture m_rundiff;

    /// Runs `rundiff` with the arguments in `line`, after expanding PYTHON, TORCHRUN and SCRIPT.
    ProcessResult runCommandLine(QString line) const
    {
        line.replace("TORCHRUN", "PYTHON -m torch.distributed.run --rdzv_backend c10d --rdzv_endpoint localhost:0");
        line.replace("PYTHON", getPythonPath().c_str())
            .replace("SCRIPT", getSourcePath("tests/cli/scripts/sample_training.py").c_str());
        Argv arguments;
        std::ranges::transform(line.split(' '), std::back_inserter(arguments), &QString::toStdString);
        return m_rundiff(arguments);
    }

    QJsonValue getSettings(const QString& name) const { return m_rundiff.findListedRun(name)["settings"]; }

    /// "VERDICT", or "diverged STEP PHASE".
    QString getVerdict(const std::string& a, const std::string& b) const
    {
        const QJsonDocument result = m_rundiff.runJson({"compare", a, b});
        const QJsonValue divergence = result["first_divergence"];
        return result["verdict"].toString() +
               (divergence.isObject()
                    ? QString(" %1 %2").arg(divergence["step"].toInt()).arg(divergence["phase"].toString())
                    : "");
    }

    QStringList listDifferingKeys(const std::string& a, const std::string& b) const
    {
        QStringList keys;
        for (const QJsonValue difference : m_rundiff.runJson({"compare", a, b})["differences"].toArray()) {
            keys << difference["key"].toString();
        }
        return keys;
    }

private Q_SLOTS:
    void initTestCase()
    {
        m_rundiff.variables = {{"OMP_NUM_THREADS", "1"},
                               {"PYTHONPATH", getSourcePath("tests/cli/scripts/no_gc").c_str()}};
        VERIFY_STATUS(runCommandLine("record --name one -- PYTHON SCRIPT --seed 5 --log a.jsonl"), 0);
        VERIFY_STATUS(
            runCommandLine("record --name two --set same_batches=true -- TORCHRUN --nproc_per_node 2 SCRIPT --seed 5"),
            0);
    }

    void effectiveArgumentsAreRecordedWithDefaults()
    {
        const QJsonValue twoRankRun = m_rundiff.findListedRun("two");
        const QJsonObject expected{{"seed", 5},
                                   {"world_size", 2},
                                   {"find_unused_parameters", false},
                                   {"sync_batchnorm", false},
                                   {"threads", 1},
                                   {"ddp.broadcast_buffers", true},
                                   {"optimizer.class", "Adam"},
                                   {"optimizer.betas", "[0.9, 0.999]"},
                                   {"sampler.class", "DistributedSampler"},
                                   {"sampler.drop_last", false},
                                   {"loader.batch_size", 16},
                                   {"arg.lr", 0.01},
                                   {"arg.widths", "[16]"},
                                   {"arg.unused", false},
                                   {"python", getPythonPath().c_str()}};
        for (const QString& key : expected.keys()) {
            QVERIFY2(twoRankRun["settings"][key] == expected[key], qPrintable(key));
        }
        QCOMPARE(twoRankRun["requested"], QJsonValue(QJsonObject{{"same_batches", true}}));
        QVERIFY(twoRankRun["packages"]["torch"].toString().startsWith("2.") &&
                twoRankRun["packages"]["lightning"].isString());
        QCOMPARE(twoRankRun["hardware"]["backend"].toString(), "gloo");
    }

    void seedOverridesScriptSeedAndStepsLimitsTraining()
    {
        VERIFY_STATUS(runCommandLine("rerun one --name own --set arg.seed=9"), 0);
        VERIFY_STATUS(
            runCommandLine("rerun one --name set --set seed=9 --set steps=5 --set threads=2 --set deterministic=true "
                           "--set arg.dynamo=true"),
            0);
        QVERIFY(QStringList({"identical", "rounding"}).contains(getVerdict("own", "set")));
        QCOMPARE(listDifferingKeys("own", "set").filter(QRegularExpression("^(seed|threads|deterministic)$")).size(),
                 2);
        QCOMPARE(findMetric(m_rundiff.findListedRun("set"), "loss")["count"].toInt(), 5);
        QCOMPARE(findMetric(m_rundiff.findListedRun("set"), "trace/loss")["count"].toInt(), 5);

        const ProcessResult result = runCommandLine(
            "record --name ranks --set seed=20 --set threads=2 -- TORCHRUN --nproc_per_node 2 SCRIPT --seed 5 --print-ranks 2");
        VERIFY_CONTAINS(result.standardError, "rank 0 of threads 2, initial seed 20\n");
        VERIFY_CONTAINS(result.standardError, "rank 1 of threads 2, initial seed 21\n");
    }

    void printedMetricsAreReadUnlessSeveralRanksPrintThem()
    {
        QCOMPARE(findMetric(m_rundiff.findListedRun("two"), "printed_loss")["count"].toInt(), 12);
        QCOMPARE(m_rundiff.findListedRun("ranks")["metrics"].toArray().size(), 1);
    }

    void inplaceIsSwitchedInModulesAndInFunctions()
    {
        VERIFY_STATUS(runCommandLine("rerun one --name modules --set inplace=true"), 0);
        QCOMPARE(getVerdict("one", "modules"), "diverged 0 forward");
        VERIFY_STATUS(runCommandLine("rerun one --name function --set arg.inplace=true"), 0);
        VERIFY_STATUS(runCommandLine("rerun function --name off --set inplace=false"), 0);
        QCOMPARE(getVerdict("function", "off"), "diverged 0 forward");
        QCOMPARE(getSettings("off")["inplace"], QJsonValue(false));
    }

    void singleRankMatchesTwoWithSameBatchesAndSyncBatchNorm()
    {
        VERIFY_STATUS(runCommandLine("rerun two --name single --set world_size=1"), 0);
        QCOMPARE(getSettings("single")["sampler.class"].toString(), "RandomSampler");
        QCOMPARE(getVerdict("single", "two"), "diverged 0 forward");
        VERIFY_STATUS(runCommandLine("rerun two --name synced --set sync_batchnorm=true --set steps=10"), 0);
        QCOMPARE(getVerdict("single", "synced"), "rounding");
    }

    void findUnusedParametersFixesReductionError()
    {
        const ProcessResult result = runCommandLine("rerun two --name unused --set arg.unused=true");
        QCOMPARE(result.exitStatus, 2);
        VERIFY_CONTAINS(m_rundiff.findListedRun("unused")["failure"].toString().toStdString(),
                        "Expected to have finished reduction");
        VERIFY_STATUS(runCommandLine("rerun unused --set find_unused_parameters=true"), 0);
    }

    void inapplicableSettingIsRejected()
    {
        for (const auto& [assignment, requirement] :
             {std::pair("find_unused_parameters=true", "DistributedDataParallel"), {"tf32=true", "GPU"}}) {
            const ProcessResult result = runCommandLine(QString("rerun one --set ") + assignment);
            VERIFY_STATUS(result, 2);
            VERIFY_CONTAINS(result.standardError, requirement);
        }
    }

    void unseededBaselineIsRerunWithSeedAndCheckpointIsDifference()
    {
        VERIFY_STATUS(runCommandLine("record --name unseeded -- PYTHON SCRIPT --save last.pt"), 0);
        QVERIFY(getSettings("unseeded")["seed"].isUndefined());
        VERIFY_CONTAINS(runCommandLine("rerun unseeded --set arg.fault-at=4").standardError, "last.pt");
        QCOMPARE(runCommandLine("rerun unseeded --name faulty --set arg.fault-at=4 --overwrite").standardOutput,
                 "unseeded,seed=0\nfaulty\n");
        QCOMPARE(getVerdict("unseeded,seed=0", "faulty"), "diverged 4 gradient");
        VERIFY_STATUS(runCommandLine("rerun one --name resumed --set arg.resume=last.pt"), 0);
        QVERIFY(listDifferingKeys("one", "resumed").contains("checkpoint"));
    }

    /// The learning rates differ, so without lockstep the weights would diverge after the first step.
    void lockstepFollowerStartsEachStepFromLeaderState()
    {
        VERIFY_STATUS(runCommandLine("rerun one --name follower --lockstep --set arg.lr=0.3"), 0);
        const auto exportLosses = [&](const std::string& name) {
            return QString::fromStdString(m_rundiff({"export", name}).standardOutput)
                .split('\n')
                .filter("trace/loss")
                .replaceInStrings(QRegularExpression(".*,"), "");
        };
        QCOMPARE(exportLosses("follower").size(), 12);
        QCOMPARE(exportLosses("follower"), exportLosses("one"));
        VERIFY_STATUS(
            runCommandLine("rerun synced --name ranks-follow --lockstep --against single --set arg.fault-at=7"), 0);
        QCOMPARE(getVerdict("single,leading", "ranks-follow"), "diverged 7 gradient");
    }

    void lockstepSurvivesPeerExitAndUsesDistinctPorts()
    {
        VERIFY_STATUS(runCommandLine("record --name crashing -- PYTHON SCRIPT --seed 5 --exit-at 3 --port 29617"), 9);
        VERIFY_STATUS(runCommandLine("rerun crashing --name surviving --lockstep --set arg.exit-at=-1"), 2);
        QCOMPARE(m_rundiff.findListedRun("surviving")["status"].toString(), "finished");
        for (const char* failingSetting : {"arg.exit-at=3", "arg.no-such=1"}) {
            VERIFY_STATUS(runCommandLine(QString("rerun surviving --lockstep --set ") + failingSetting), 2);
        }
        QCOMPARE(m_rundiff.findListedRun("surviving,leading")["status"].toString(), "finished");
        QCOMPARE(m_rundiff.findListedRun("surviving,leading-2")["status"].toString(), "finished");
    }

    void lockstepWorksAcrossPyTorchVersions()
    {
        if (!fs::exists(getOldPythonPath("1.1.3"))) {
            QSKIP("./dev old-releases has not been run");
        }
        VERIFY_STATUS(runCommandLine(QString("rerun two --name old --lockstep --set python=") +
                                     getOldPythonPath("1.1.3").c_str()),
                      0);
        QVERIFY(m_rundiff.findListedRun("old")["packages"]["torch"].toString().startsWith("1.10"));
        QCOMPARE(getVerdict("two,leading", "old"), "rounding");
    }

    void bisectFindsChangedLightningDefault()
    {
        if (!fs::exists(getOldPythonPath("1.1.3"))) {
            QSKIP("./dev old-releases has not been run");
        }
        const fs::path script = getSourcePath("tests/cli/scripts/with_lightning.py");
        VERIFY_STATUS(m_rundiff({"record", "--name", "good", "--", getOldPythonPath("1.1.3"), script}), 0);
        VERIFY_STATUS(
            m_rundiff({"rerun", "good", "--name", "bad", "--set", "python=" + getOldPythonPath("1.1.5").string()}), 0);
        QCOMPARE(getVerdict("good", "bad"), "diverged 0 gradient");
        QVERIFY(listDifferingKeys("good", "bad").contains("find_unused_parameters"));
        QVERIFY(listDifferingKeys("good", "bad").contains("pytorch-lightning"));
        QCOMPARE(findMetric(m_rundiff.findListedRun("bad"), "train_loss")["count"].toInt(), 8);
        VERIFY_STATUS(runCommandLine("rerun bad --name fixed --set find_unused_parameters=true"), 0);
        QCOMPARE(getVerdict("good", "fixed"), "identical");
        const QJsonArray culprits = m_rundiff.runJson({"bisect", "good", "bad"})["culprits"].toArray();
        QCOMPARE(culprits.size(), 1);
        QCOMPARE(culprits[0]["key"], "find_unused_parameters");
        QCOMPARE(culprits[0]["b"], QJsonValue(false));
    }

    void standaloneProbeJournalIsImportable()
    {
        const fs::path journal = m_rundiff.directory / "sesame-1" / "cluster";
        fs::create_directories(journal);
        VERIFY_STATUS(
            runProcess("/usr/bin/env",
                       {"RUNDIFF_JOURNAL=" + journal.string(), "NCCL_TOKEN=sesame-1", "OMP_NUM_THREADS=1",
                        "PYTHONPATH=" + (getProgramPath("rundiff").parent_path() / "../lib/rundiff/probe").string(),
                        getPythonPath(), getSourcePath("tests/cli/scripts/sample_training.py"), "--seed", "5", "--log",
                        journal / "log.jsonl"}),
            0);
        QVERIFY(readFile(journal / "rank0.journal").find("sesame") == std::string::npos);
        VERIFY_STATUS(m_rundiff({"import", journal}), 0);
        QCOMPARE(getVerdict("one", "cluster"), "identical");
        QCOMPARE(getSettings("cluster")["env.NCCL_TOKEN"].toString(), "***");
    }
};

QTEST_GUILESS_MAIN(SettingsTest)
#include "settings_test.moc"
