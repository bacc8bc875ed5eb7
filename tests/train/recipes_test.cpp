// Each built-in recipe learns, is reproducible and logs the expected metrics.
#include "core/run/metricrole.h"
#include "core/settings/recipes.h"
#include "tests/train/workers.h"

using namespace rundiff;
using namespace rundiff::test;

class RecipesTest : public QObject {
    Q_OBJECT

    static void addRecipes()
    {
        QTest::addColumn<QString>("recipe");
        for (const Recipe& recipe : getRecipeTable()) {
            QTest::newRow(std::string(recipe.name).c_str()) << QString::fromUtf8(recipe.name);
        }
    }

private Q_SLOTS:
    void recipeLearnsGeneratedData_data()
    {
        QTest::addColumn<int>("steps");
        QTest::addColumn<QString>("metric");
        QTest::addColumn<double>("bound");
        for (const char* classifier : {"mlp", "lenet", "resnet", "preact", "two-heads"}) {
            QTest::newRow(classifier) << 250 << "val/accuracy" << 0.8;
        }
        // Predicting the constant 1 has MSE 1/6, the variance of the sum of two uniform numbers.
        QTest::newRow("lstm") << 500 << "val/loss" << 0.02;
        // Predicting 0.5 for every pixel has loss 784 ln 2 = 543.
        QTest::newRow("vae") << 250 << "val/loss" << 160.0;
        // A uniform prediction over 13 characters has loss ln 13 = 2.56.
        QTest::newRow("gpt") << 150 << "val/loss" << 1.6;
    }

    void recipeLearnsGeneratedData()
    {
        QFETCH(const int, steps);
        QFETCH(const QString, metric);
        QFETCH(const double, bound);
        const TrainingResult run = trainLocally(QTest::currentDataTag(), QString("steps=%1").arg(steps));
        const double finalValue = run.getValues(metric.toStdString()).back();
        QVERIFY2(metric == "val/loss" ? finalValue < bound : finalValue > bound, formatNumber(finalValue).c_str());
    }

    void lenetReaches94PercentOnRealDigits()
    {
        SKIP_WITHOUT_REAL_DATA();
        const TrainingResult run = trainLocally("lenet", formatDataSetting(getTestDataDirectory() / "mnist-5k"));
        QCOMPARE(run.getLosses().size(), 1000U);
        QCOMPARE_GE(run.getValues("val/accuracy").back(), 0.94);
    }

    /// Only one run validates, which also checks that validation changes neither the RNG state nor running statistics.
    void sameSeedReproducesLosses_data() { addRecipes(); }
    void sameSeedReproducesLosses()
    {
        QFETCH(const QString, recipe);
        QCOMPARE(trainLocally(recipe, "steps=8 eval_every=4").getLosses(),
                 trainLocally(recipe, "steps=8 eval_every=0").getLosses());
    }

    void recipeTrainsInHalfPrecision_data() { addRecipes(); }
    void recipeTrainsInHalfPrecision()
    {
        QFETCH(const QString, recipe);
        const QString settings = "steps=3 eval_every=0 precision=";
        const Curve fp32Losses = trainLocally(recipe, settings + "fp32").getLosses();
        for (const char* precision : {"bf16", "fp16"}) {
            const TrainingResult run = trainLocally(recipe, settings + precision);
            QCOMPARE(run.outcomes[0].exitStatus, 0);
            QCOMPARE_GT(computeMaxRelativeError(fp32Losses, run.getLosses()), 0);
            // Compare only the first loss, since the loss scaler may skip later updates.
            QCOMPARE_LT(computeMaxRelativeError({fp32Losses[0]}, {run.getLosses()[0]}), 0.02);
        }
    }

    void inplaceKeepsLossWhenInputsAreNotReused()
    {
        for (const char* recipe : {"mlp", "lenet", "resnet", "vae", "gpt"}) {
            QCOMPARE(trainLocally(recipe, "steps=10 eval_every=0 inplace=true").getLosses(),
                     trainLocally(recipe, "steps=10 eval_every=0").getLosses());
        }
    }

    void inplaceChangesPreactLossAtFirstStep()
    {
        for (int seed = 0; seed < 3; ++seed) {
            const QString settings = QString("steps=1 eval_every=0 seed=%1 inplace=").arg(seed);
            QCOMPARE_GT(computeMaxRelativeError(trainLocally("preact", settings + "false").getLosses(),
                                                trainLocally("preact", settings + "true").getLosses()),
                        0.01);
        }
    }

    void loggedMetricsHaveExpectedRoles()
    {
        const TrainingResult run = trainLocally("mlp", "steps=3 batch_size=1600 precision=fp16");
        std::map<std::string, MetricRole> roles;
        for (const auto& [name, points] : run.journals.at(0).scalars) {
            roles[name] = classifyMetric(name);
            QCOMPARE_GT(points.values.back(), 0);
        }
        using enum MetricRole;
        const std::map<std::string, MetricRole> expected{{"train/loss", Loss},           {"val/loss", Loss},
                                                         {"val/accuracy", Quality},      {"train/lr", Schedule},
                                                         {"train/loss_scale", Schedule}, {"cost/step_time", Cost},
                                                         {"cost/peak_memory", Cost},     {"epoch", Counter}};
        QVERIFY(roles == expected);
    }
};

QTEST_GUILESS_MAIN(RecipesTest)
#include "recipes_test.moc"
