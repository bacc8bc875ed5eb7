#include "core/import/metadata/yamlsettings.h"
#include "tests/import/importhelpers.h"
#include "tests/import/textencodings.h"

#include <cmath>
#include <format>

using namespace rundiff;
using namespace rundiff::test;

namespace {

Properties parseYamlText(std::string_view yaml)
{
    const TemporaryDirectory directory;
    return readYamlSettings(directory.writeFile("hparams.yaml", yaml));
}

} // namespace

class TextTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void csvEncodingVariantsParseEqually_data()
    {
        const QString plainText = "loss,step,acc\n1.5,0,\n,0,0.25\n0.75,1,\n";
        addTableVariants(plainText);
        addVariantRow("written by pandas", ",loss,Step,acc\n0,1.5,0.0,\n1,NA,0.0,25%\n2,7.5e-1,1.0,\n");
    }

    void csvEncodingVariantsParseEqually()
    {
        QFETCH(std::string, bytes);
        const Run run = importBytes("metrics.csv", bytes);
        QCOMPARE(formatWarnings(run), "");
        QCOMPARE(run.series.size(), 2);
        QCOMPARE(getPoints(run, "loss").steps, (Steps{0, 1}));
        QCOMPARE(getPoints(run, "loss").values, (Values{1.5, 0.75}));
        QCOMPARE(getPoints(run, "acc").values, Values{0.25});
    }

    void nanAndInfinityArePreserved()
    {
        const Values values =
            getPoints(importBytes("metrics.csv", "step,loss\n0,inf\n1,-Infinity\n2,nan\n"), "loss").values;
        QCOMPARE(values.size(), 3);
        QVERIFY(values[0] == HUGE_VAL && values[1] == -HUGE_VAL && std::isnan(values[2]));
    }

    void malformedCsvProducesWarning_data()
    {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("warning");
        QTest::addColumn<Values>("values");
        QTest::newRow("truncated row") << "step,loss,acc\n0,2,1\n1,0.6" << "import.truncated_file(20)" << Values{2};
        QTest::newRow("truncated number") << "step,loss\n0,3.0625\n1,2.0625\n2,1.0625\n3,0.5"
                                          << "import.truncated_file(" << Values{3.0625, 2.0625, 1.0625};
        QTest::newRow("restart") << "step,loss\n0,4\n1,3\n2,3\n1,2\n2,1\n"
                                 << "import.restarted(1, 2, loss)" << Values{4, 2, 1};
        QTest::newRow("non-numeric step") << "step,loss\n0,2\nx,9\n2,1\n" << "import.corrupt_file(14)" << Values{2, 1};
        QTest::newRow("too many cells") << "step,loss\n0,2\n1,0,5\n" << "import.corrupt_file(14)" << Values{2};
        QTest::newRow("stray quote") << "step,loss\n0,\"2\n1,3\n" << "import.non_numeric_cells(loss, 10)" << Values{3};
        QTest::newRow("no header") << "0,2\n1,3\n" << "import.missing_table_header()" << Values{};
        QTest::newRow("duplicate column name") << "step,loss,loss\n0,2,3\n"
                                               << "import.duplicate_column(loss)" << Values{};
        QTest::newRow("ambiguous separator in steps") << "step;loss\n1.000;2\n"
                                                      << "import.ambiguous_decimal_mark(1.000, step, " << Values{};
        QTest::newRow("unparsable wall time") << "Wall time,step,loss\nMonday,0,2\n"
                                              << "import.non_numeric_cells(Wall time, " << Values{2};
        QTest::newRow("ambiguous separator in values") << "step,tokens\n0,\"1,234\"\n1,5\n"
                                                       << "import.ambiguous_decimal_mark(1,234, tokens, " << Values{};
    }

    void malformedCsvProducesWarning()
    {
        QFETCH(QString, text);
        QFETCH(QString, warning);
        const Run run = importBytes("metrics.csv", text.toStdString());
        VERIFY_CONTAINS(formatWarnings(run), run.info.source);
        VERIFY_CONTAINS(formatWarningFields(run), warning.toStdString());
        QTEST(getPoints(run, "loss").values, "values");
    }

    void printPrecisionIsRecorded()
    {
        const Run run =
            importBytes("metrics.csv", "step,fixed,scientific,full,count\n"
                                       "0,2.3026,1.25e-03,0.612589418888092,10\n1,0.0125,9.00e+01,0.5,20\n");
        QCOMPARE(run.findSeries("fixed")->printPrecision.getResolution(0.0125), 1e-4);
        QCOMPARE(run.findSeries("scientific")->printPrecision.getResolution(90), 0.1);
        QCOMPARE(run.findSeries("full")->printPrecision.digitCount, 0);
        QCOMPARE(run.findSeries("count")->printPrecision.digitCount, 0);
    }

    void tensorBoardExportsAreMergedByRunName()
    {
        const TemporaryDirectory directory;
        directory.writeFile("run-a-1_x-tag-loss.csv", "Wall time,Step,Value\n10.5,1,2.5\n11.5,2,1.5\n");
        directory.writeFile("run-a-1_x-tag-val_acc.json", R"([[10.5, 1, 0.5], [11.5, 2, Infinity], [12, 3, "NaN"]])");
        directory.writeFile("run-b-tag-loss.json", "[[1, 1, 7], [2, 2, 6");
        directory.writeFile("newer.csv", "Wall time,Step,Value\n1,1,9\n");
        directory.writeFile("unrelated.csv", "step,price\n1,2\n");
        const auto runs = readAllRuns({directory.getPath()});
        QCOMPARE(runs.size(), 3);
        QCOMPARE(getPoints(runs.at("a-1_x"), "loss").wallTimes, (Values{10.5, 11.5}));
        QCOMPARE(getPoints(runs.at("a-1_x"), "val_acc").steps, (Steps{1, 2, 3}));
        QCOMPARE(formatWarnings(runs.at("a-1_x")), "");
        QCOMPARE(getPoints(runs.at("b"), "loss").values, Values{7});
        VERIFY_CONTAINS(formatWarningFields(runs.at("b")), "import.truncated_file(12)");
        QCOMPARE(getPoints(runs.at("newer"), "value").values, Values{9});
    }

    void nestedYamlIsFlattened()
    {
        const Properties expected{{"base.lr", 1e-3},
                                  {"base.on", true},
                                  {"opt.lr", 0.5},
                                  {"opt.on", true},
                                  {"opt.betas", std::string("[0.9, 0.999]")},
                                  {"layers.0.n", std::int64_t{3}},
                                  {"name", std::string("12")},
                                  {"none", {}}};
        QVERIFY(
            parseYamlText(
                "base: &b {lr: 1.0e-03, on: True}\nopt:\n  lr: 0.5\n  <<: *b\n  betas: !!python/tuple [0.9, 0.999]\n"
                "layers:\n- n: 3\nname: '12'\nnone: null\n") == expected);
    }

    void surrogatePairEscapeIsDecoded()
    {
        const Properties expected{{"lr", 0.1}, {"note", std::string("\U0001f680 go")}};
        QVERIFY(parseYamlText(R"({"note": "\ud83d\ude80 go", "lr": 0.1})") == expected);
    }

    void exponentialOrCyclicYamlAliasesAreRejected()
    {
        std::string nestedAliases = "a0: &a0 {x: 1}\n";
        for (int level = 1; level < 40; ++level) {
            nestedAliases += std::format("a{0}: &a{0} {{l: *a{1}, r: *a{1}}}\n", level, level - 1);
        }
        QVERIFY_THROWS_EXCEPTION(Error, parseYamlText(nestedAliases));
        QVERIFY_THROWS_EXCEPTION(Error, parseYamlText("a: &a {b: *a}"));
    }
};

QTEST_GUILESS_MAIN(TextTest)
#include "text_test.moc"
