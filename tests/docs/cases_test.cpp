// Runs each page of docs/cases, and checks the resulting runs in more detail than the page does.
#include "tests/cli/scriptfixture.h"

using namespace rundiff::test;

namespace {

QJsonValue findRow(const QJsonValue& rows, const char* column, const char* name)
{
    for (const QJsonValue row : rows.toArray()) {
        if (row[column] == name) {
            return row;
        }
    }
    return QJsonValue::Undefined;
}

} // namespace

class CasesTest : public QObject {
    Q_OBJECT

    std::unique_ptr<CliFixture> m_rundiff;

    void runPage(const std::string& page)
    {
        m_rundiff = std::make_unique<CliFixture>();
        VERIFY_STATUS(runProcess(getPythonPath(), {"-B", getSourcePath("tests/docs/run_pages.py"),
                                                   getSourcePath("docs/cases/" + page + ".md"), "--programs",
                                                   getProgramPath("rundiff").parent_path(), "--directory",
                                                   m_rundiff->directory.getPath()}),
                      0);
    }

    QJsonDocument compareRuns(const std::string& a, const std::string& b) const
    {
        return m_rundiff->runJson({"compare", a, b});
    }

private Q_SLOTS:
    void changedDefaultIsDiagnosedAndBisected()
    {
        runPage("flipped-default");
        const QJsonDocument result = compareRuns("1.1.3", "1.1.5");
        QCOMPARE(result["first_divergence"]["step"], 0);
        QCOMPARE(result["first_divergence"]["phase"], "gradient");
        QCOMPARE(joinCauseIds(result), "ranks_out_of_sync unused_parameters");
        VERIFY_CONTAINS(result["causes"][1]["summary"].toString().toStdString(), "pooler.weight");
        QCOMPARE(findRow(result["differences"], "key", "find_unused_parameters")["b"], false);
        QCOMPARE(result["causes"][0]["next"], "rundiff rerun 1.1.5 --set find_unused_parameters=true");

        QCOMPARE(compareRuns("1.1.3", "cured")["verdict"], "identical");
        QCOMPARE(joinCauseIds(compareRuns("1.1.3", "cured")), "");
    }

    void seededRerunsMatchPlainPyTorch()
    {
        runPage("unseeded");
        const QJsonDocument unseededResult = compareRuns("0.6.0", "0.7.1");
        // A single pair with different seeds is occasionally a false positive.
        QCOMPARE(unseededResult["basis"], "single_pair");
        QCOMPARE(unseededResult["causes"][0]["id"], "init_differs");
        QCOMPARE(unseededResult["causes"][0]["next"].toString().toStdString(),
                 "rundiff rerun 0.6.0 --set python=" +
                     (m_rundiff->directory / ".envs/old/lightning-0.7.1/bin/python").string() + " --set seed=0");

        QCOMPARE(compareRuns("0.6.0,seed=0", "new")["verdict"], "identical");
        QCOMPARE(compareRuns("new", "plain")["verdict"], "identical");

        const QJsonDocument clippingResult = compareRuns("old-clipped", "new-clipped");
        QCOMPARE(clippingResult["first_divergence"]["phase"], "gradient");
        QCOMPARE(joinCauseIds(clippingResult), "gradient_clipping");
    }

    void seedsDistinguishSlowerFromWorse()
    {
        runPage("later-or-worse");
        const auto getStanding = [&](const std::string& name) {
            const QJsonDocument result =
                m_rundiff->runJson({"compare", "base-seed0", "base-seed1", "base-seed2", "--vs", name + "-seed3",
                                    name + "-seed4", name + "-seed5"});
            return findMetric(result.object(), "train/loss")["effect"]["standing"];
        };
        QCOMPARE(getStanding("slow"), "later");
        QCOMPARE(getStanding("worse"), "worse");
    }

    void releasesDifferInRngStateAndLogging()
    {
        runPage("three-releases");
        const QJsonArray results = m_rundiff->runJson({"compare", "1.5.4", "1.6.5", "1.7.3"}).array();
        QCOMPARE(results.size(), 2);
        for (const QJsonValue result : results) {
            QVERIFY(result["verdict"] != "diverged");
            QCOMPARE(joinCauseIds(QJsonDocument(result.toObject())), "rng_consumed");
            QCOMPARE(findRow(result["differences"], "key", "pytorch-lightning")["a"], "1.5.4");
        }
        QCOMPARE(compareRuns("1.5.4,same_batches=true", "dealt")["verdict"], "identical");

        const QJsonDocument injectedFaultResult = compareRuns("1.6.5", "planted");
        QCOMPARE(joinCauseIds(injectedFaultResult), "logging_only");
        QCOMPARE(findMetric(injectedFaultResult.object(), "train_loss")["verdict"], "identical");
        QCOMPARE(findMetric(injectedFaultResult.object(), "val_accuracy")["verdict"], "diverged");
    }

    void twoRanksMatchOneAfterEachFix()
    {
        runPage("two-ranks");
        QCOMPARE(joinCauseIds(compareRuns("one", "two")), "data_differs validation_padding");

        const QJsonDocument sameBatchesResult = compareRuns("one,same_batches=true", "dealt");
        QCOMPARE(sameBatchesResult["causes"][0]["id"], "batchnorm_per_rank");
        QCOMPARE(sameBatchesResult["causes"][0]["next"], "rundiff rerun dealt --set sync_batchnorm=true");

        const QJsonDocument syncBatchNormResult = compareRuns("one,same_batches=true", "synced");
        // The padding is a divergence too, unless the weights have drifted by the first evaluation.
        QVERIFY(syncBatchNormResult["verdict"] == "rounding" ||
                syncBatchNormResult["first_divergence"]["phase"] == "eval");
        QCOMPARE(joinCauseIds(syncBatchNormResult), "validation_padding");

        QCOMPARE(joinCauseIds(m_rundiff->runJson({"check", "dropped"})), "ranks_share_rng validation_padding");
    }

    void textLogAtChanceLossIsNotLearning()
    {
        runPage("text-logs");
        const QJsonDocument result = compareRuns("apart", "in-place");
        QCOMPARE(result["verdict"], "diverged");
        QCOMPARE(joinCauseIds(result), "not_learning");
        VERIFY_CONTAINS(result["causes"][0]["summary"].toString().toStdString(), "10 classes");
        QCOMPARE(result["differences"][0]["key"], "env.LBANN_NO_INPLACE");
        QVERIFY(findMetric(result.object(), "train/run time").isObject());
    }
};

QTEST_GUILESS_MAIN(CasesTest)
#include "cases_test.moc"
