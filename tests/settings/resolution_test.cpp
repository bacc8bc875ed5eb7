// Parsing settings, and resolving them for a recipe.
#include "core/base/error.h"
#include "core/settings/recipes.h"
#include "tests/support/fixtures.h"

using namespace rundiff;

class ResolutionTest : public QObject {
    Q_OBJECT

    static Properties resolveCommandLine(const QString& line)
    {
        std::vector<std::string> arguments;
        std::ranges::transform(line.split(' '), std::back_inserter(arguments), &QString::toStdString);
        return resolveSettings(findRecipe(arguments[0]), parseAssignments(std::span(arguments).subspan(1)));
    }

private Q_SLOTS:
    void valuesAreParsedAsSettingType()
    {
        QVERIFY(parseSetting("inplace", "On") == Value(true));
        QVERIFY(parseSetting("steps", "12") == Value(std::int64_t{12}));
        QVERIFY(parseSetting("lr", "1e-3") == Value(0.001));
        QVERIFY(parseSetting("sizes", "8, 016") == Value("8,16"));
        QVERIFY(parseSetting("env.A", "1") == Value("1"));
        QVERIFY(parseSetting("data", "digits") == Value((std::filesystem::current_path() / "digits").string()));
    }

    void explicitValuesOverrideRecipeAndTableDefaults()
    {
        const Properties settings = resolveCommandLine("lstm lr=0.5");
        QCOMPARE(getSetting<double>(settings, "lr"), 0.5);
        QCOMPARE(getSetting<std::string>(settings, "optimizer"), "adam");
        QCOMPARE(getSetting<std::int64_t>(settings, "batch_size"), 64);
        QVERIFY(settings.contains("tbptt") && !settings.contains("sync_batchnorm"));
    }

    /// A rerun resolves its baseline's settings again, and the launcher passes them on as text.
    void resolutionIsIdempotent()
    {
        for (const Recipe& recipe : getRecipeTable()) {
            const Properties settings = resolveSettings(recipe, {});
            QVERIFY2(resolveSettings(recipe, settings) == settings, std::string(recipe.name).c_str());
        }
    }

    void mismatchedTypeIsConvertedOrRejected()
    {
        QVERIFY(resolveSettings(findRecipe("mlp"), {{"lr", std::int64_t{1}}}).at("lr") == Value(1.0));
        QVERIFY_THROWS_EXCEPTION(Error, resolveSettings(findRecipe("mlp"), {{"steps", 1.5}}));
    }

    void invalidSettingIsRejectedWithReason_data()
    {
        QTest::addColumn<QString>("reason");
        QTest::newRow("mlp speed=3") << "Unknown setting \"speed\"";
        QTest::newRow("mlp seed") << "NAME=VALUE";
        QTest::newRow("mlp inplace=maybe") << "true or false";
        QTest::newRow("mlp lr=nan") << "lr must be a number";
        QTest::newRow("mlp momentum=1") << "from 0 to 0.9999";
        QTest::newRow("mlp steps=1x") << "steps must be an integer";
        QTest::newRow("mlp optimizer=lion") << "one of sgd, adam, adamw";
        QTest::newRow("mlp sizes=") << "sizes must be comma-separated integers";
        QTest::newRow("mlp sizes=8,,8") << "sizes must be comma-separated integers";
        QTest::newRow("mlp sizes=8,0") << "sizes must be comma-separated integers";
        QTest::newRow("lenet sizes=6,16") << "sizes=6,16,120,84";
        QTest::newRow("gpt sizes=32,2,3,16") << "width 32 is not divisible by head count 3";
        QTest::newRow("lstm sizes=8,1") << "length 1 is less than 2";
        QTest::newRow("lenet sync_batchnorm=true") << "has no batch norm";
        QTest::newRow("lenet seed_per_rank=true") << "neither dropout nor noise";
        QTest::newRow("lstm inplace=true") << "no in-place operation";
        QTest::newRow("lstm data=x") << "synthetic data";
        QTest::newRow("mlp world_size=3") << "batch_size 64 is not a multiple of world_size 3";
        QTest::newRow("mlp world_size=4 accumulate=32") << "times accumulate 32";
        QTest::newRow("mlp device=cpu tf32=true") << "tf32=true needs a GPU";
        QTest::newRow("mlp cuda_graph=true world_size=2") << "needs a single rank";
    }

    void invalidSettingIsRejectedWithReason()
    {
        QFETCH(const QString, reason);
        try {
            resolveCommandLine(QTest::currentDataTag());
            QFAIL("Expected an Error.");
        } catch (const Error& error) {
            VERIFY_CONTAINS(error.what(), reason.toStdString());
        }
    }
};

QTEST_GUILESS_MAIN(ResolutionTest)
#include "resolution_test.moc"
