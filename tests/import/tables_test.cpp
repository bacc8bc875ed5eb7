#include "tests/import/importhelpers.h"
#include "tests/import/textencodings.h"
#include "tests/import/warningarguments.h"

using namespace rundiff;
using namespace rundiff::test;

class TablesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void readsKerasAndUltralyticsInAnyEncoding_data()
    {
        addTableVariants("epoch,loss,metrics/mAP50(B)\n1,2.303,0.5\n2,1.125,nan\n");
    }

    void readsKerasAndUltralyticsInAnyEncoding()
    {
        QFETCH(std::string, bytes);
        QCOMPARE(formatImportedFile("results.csv", bytes), "[r]\nloss 1=2.303 2=1.125\nmetrics/mAP50(B) 1=0.5 2=nan\n");
    }

    void readsLongTableInAnyEncoding_data()
    {
        addTableVariants("Run,Metric,Step,Value\na,loss,0,1.5\nb,loss,0,inf\na,step,1,25%\n");
    }

    void readsLongTableInAnyEncoding()
    {
        QFETCH(std::string, bytes);
        QCOMPARE(formatImportedFile("all.csv", bytes), "[a]\nloss 0=1.5\nstep 1=0.25\n[b]\nloss 0=inf\n");
    }

    void readsWandbChartInAnyEncoding_data()
    {
        addTableVariants(
            "trainer/global_step,x - a - loss,x - a - loss__MIN,x - a - loss__MAX,x - b - loss,x - b - _step\n0,1.5,1,2,,\n5,0.5,0,1,2.5,1\n");
    }

    void readsWandbChartInAnyEncoding()
    {
        QFETCH(std::string, bytes);
        QCOMPARE(formatImportedFile("chart.csv", bytes), "[x - a]\nloss 0=1.5 5=0.5\n[x - b]\nloss 5=2.5\n");
    }

    void wandbChartsInDirectoryShareRuns()
    {
        const TemporaryDirectory scratch;
        scratch.writeFile("one.csv", "Step,a - reward - eval,a - reward - eval__MIN,b - reward - eval\n0,1,1,2\n");
        scratch.writeFile("two.csv", "Step,a - loss,a - loss\n0,3,4\n");
        QCOMPARE(formatImportedRuns(scratch.getPath()),
                 "[a]\nloss 0=3\nreward - eval 0=1\n[a-2]\nloss 0=4\n[b]\nreward - eval 0=2\n");
    }

    void readsJsonLinesInAnyEncoding_data()
    {
        addEncodingVariants(R"({"lr": 0.1, "model": "tiny"}
{"Step": 1, "train": {"loss": 1.5}, "sizes": [1, 2], "note": "fine", "acc": null}
{"Step": 2, "train": {"loss": NaN}, "acc": "50%", "h": {"_type": "histogram", "size": 3}}
)");
    }

    void readsJsonLinesInAnyEncoding()
    {
        QFETCH(std::string, bytes);
        QCOMPARE(formatImportedFile("log.jsonl", bytes), "[r]\nacc 2=0.5\ntrain.loss 1=1.5 2=nan\n");
    }

    void readsTrainerStateInAnyEncoding_data()
    {
        addEncodingVariants(
            "{\n\"global_step\": 2,\n\"log_history\": [\n{\"loss\": 1.5, \"step\": 1},\n{\"eval_loss\": Infinity, \"step\": 2}\n],\n\"max_steps\": 9\n}\n");
    }

    void readsTrainerStateInAnyEncoding()
    {
        QFETCH(std::string, bytes);
        QCOMPARE(formatImportedFile("trainer_state.json", bytes), "[r]\neval_loss 2=inf\nloss 1=1.5\n");
        QCOMPARE(formatProperties(importBytes("trainer_state.json", bytes).info.settings), "max_steps=9 ");
    }

    void readsGoldenValuesInAnyEncoding_data()
    {
        addEncodingVariants(R"({"lm loss": {"start_step": 1, "values": {"1": "nan", "5": 2.5}},
"old": {"start_step": 0, "end_step": 10, "step_interval": 5, "values": [3.5, 4]}}
)");
    }

    void readsGoldenValuesInAnyEncoding()
    {
        QFETCH(std::string, bytes);
        QCOMPARE(formatImportedFile("golden_values_dev.json", bytes), "[dev]\nlm loss 1=nan 5=2.5\nold 0=3.5 5=4\n");
    }

    void detectsStepAxis_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("expected");
        const auto addCase = [](const char* title, const char* name, const char* text, const char* expected) {
            QTest::newRow(title) << name << text << expected;
        };
        addCase("steps that begin again in each epoch", "log.csv", "epoch,step,loss\n0,0,4\n0,1,3\n1,0,2\n1,1,1\n",
                "[r]\nepoch 0=0 1=0 2=1 3=1\nloss 0=4 1=3 2=2 3=1\n");
        addCase("several rows an epoch", "log.csv", "epoch,loss\n0,4\n0,3\n1,2\n1,1\n",
                "[r]\nepoch 0=0 1=0 2=1 3=1\nloss 0=4 1=3 2=2 3=1\n");
        addCase("parts of epochs", "log.csv", "epoch,loss\n1,4\n1.5,3\n", "[r]\nepoch 0=1 1=1.5\nloss 0=4 1=3\n");
        addCase("pandas' frame of a history", "log.csv", ",loss,val_loss\n0,4,5\n1,3,4\n",
                "[r]\nloss 0=4 1=3\nval_loss 0=5 1=4\n");
        addCase("a column of splits", "log.csv", "epoch,split,loss\n1,train,4\n1,val,5\n2,train,3\n",
                "[r]\ntrain/loss 1=4 2=3\nval/loss 1=5\n");
        addCase("seeds one after another", "log.csv", "seed,step,loss\n1,0,4\n1,1,3\n2,0,6\n2,1,5\n",
                "[r/seed=1]\nloss 0=4 1=3\n[r/seed=2]\nloss 0=6 1=5\n");
        addCase("a seed an episode", "log.csv", "episode,seed,reward\n0,77,4\n1,78,3\n", "[r]\nreward 0=4 1=3\n");
        addCase("steps that are lengths", "log.csv",
                "episode,step,reward\n1,9,4\nepisode,step,reward\n2,5,3\n3,7,2\n4,6,1\n",
                "[r]\nreward 1=4 2=3 3=2 4=1\nstep 1=9 2=5 3=7 4=6\n");
        addCase("resumed with another header", "log.csv", "step,loss\n0,4\nstep,acc,loss\n1,9,3\n",
                "[r]\nacc 1=9\nloss 0=4 1=3\n");
        addCase("thousands after commas", "log.csv", "step,loss\n\"1,000\",\"1,234\"\n\"1,050\",0.5\n",
                "[r]\nloss 1000=1234 1050=0.5\n");
        addCase("thousands after points", "log.csv", "step;loss;n\n1.000;1.234,5;2.000\n1.050;−0,5;1.000.000\n",
                "[r]\nloss 1000=1234.5 1050=-0.5\nn 1000=2000 1050=1000000\n");
        addCase("thousands after spaces", "log.csv", "step;loss\n1;3\n1 049;2'000\n", "[r]\nloss 1=3 1049=2000\n");
        addCase("tensors", "log.csv", "step,loss\n0,tensor(4.)\n1,\"tensor(0.5, device='cuda:0')\"\n",
                "[r]\nloss 0=4 1=0.5\n");
        addCase("a chart with columns moved and added", "a.csv", "a - loss,a - loss__MIN,Notes,Step\n4,4,x,7\n",
                "[a]\nloss 7=4\n");
        addCase("the rank of a matrix", "log.csv", "step,rank\n0,3.5\n", "[r]\nrank 0=3.5\n");
        addCase("a list of rows", "log.json", R"([{"iter": 5, "loss": 4}, {"iter": 10, "loss": 3}])",
                "[r]\nloss 5=4 10=3\n");
        addCase("a list a metric", "history.json", R"({"loss": [4, 3], "val_loss": [5]})",
                "[r]\nloss 0=4 1=3\nval_loss 0=5\n");
        addCase("JSON Lines called log.txt", "log.txt",
                "{\"train_loss\": 4, \"epoch\": 0}\n{\"train_loss\": 3, \"epoch\": 1}\n", "[r]\ntrain_loss 0=4 1=3\n");
        addCase(
            "a list of rows a split", "history.json",
            R"({"val": [{"step": 2, "loss": 5}], "train": [{"step": 1, "loss": 4}, {"step": 2, "loss": 3}], "layers": [{"n": 8}]})",
            "[r]\nloss 1=4 2=3\nval/loss 2=5\n");
        addCase("lists of rows side by side", "history.json",
                R"({"history": {"first": [{"step": 1, "loss": 4}], "second": [{"step": 1, "loss": 5}]}})",
                "[r]\nloss 1=4\nsecond/loss 1=5\n");
        addCase("a matrix among the lists", "history.json", R"({"confusion": [[5, 1], [2, 7]], "loss": [4, 3]})",
                "[r]\nloss 0=4 1=3\n");
        addCase("steps for only the shorter lists", "history.json",
                R"({"steps": [2, 4], "loss": [4, 3, 2], "val_loss": [6, 5]})",
                "[r]\nloss 0=4 1=3 2=2\nval_loss 2=6 4=5\n");
        addCase("a curve before the first epoch", "log.jsonl",
                "{\"lr\": 1}\n{\"loss\": 4}\n{\"loss\": 3}\n{\"loss\": 2}\n{\"epoch\": 1, \"val_acc\": 9}\n",
                "[r]\nepoch 0=0 1=0 2=0 3=0 4=1\nloss 1=4 2=3 3=2\nval_acc 4=9\n");
        addCase(
            "two names of the step", "log.jsonl",
            "{\"global_step\": 1, \"loss\": 4}\n{\"step\": 1, \"val_loss\": 5}\n{\"global_step\": 2, \"loss\": 3}\n",
            "[r]\nloss 1=4 2=3\nval_loss 1=5\n");
        addCase("a length in rows without a step", "log.jsonl",
                "{\"step\": 100, \"loss\": 4}\n{\"val_loss\": 5, \"iters\": 50}\n",
                "[r]\niters 100=50\nloss 100=4\nval_loss 100=5\n");
        addCase("rates of steps", "log.csv", "epoch,loss,time/step\n1,4,0.25\n", "[r]\nloss 1=4\ntime/step 1=0.25\n");
        addCase("steps a second", "metrics.csv", "loss,iter/s\n4,7\n3,6\n", "[r]\niter/s 0=7 1=6\nloss 0=4 1=3\n");
        addCase("best scores", "_metrics.json", R"({"best": [{"loss": 4}]})", "");
        addCase("final scores", "all_results.json", R"({"epoch": 3, "train_loss": 4})", "");
    }

    void detectsStepAxis()
    {
        QFETCH(QString, name);
        QFETCH(QString, text);
        QTEST(QString::fromStdString(formatImportedFile(name.toStdString(), text.toStdString())), "expected");
    }

    void spreadsheetFooterIsSkipped()
    {
        VERIFY_CONTAINS(formatImportedFile("log.csv", "timestamp,step,loss\n5,1,2\n6,2,1\nTotal,3,3\n"),
                        "loss 1=2 2=1\n! import.corrupt_file\n");
    }

    void skippedMetricCellsGiveWarning()
    {
        QCOMPARE(
            formatWarningArguments(importBytes("log.csv", "step,loss,acc\n0,1,(0.5)\n"), "import.non_numeric_cells"),
            "log.csv acc 14");
        QCOMPARE(formatWarningArguments(importBytes("log.csv", "step,key,value\n0,a,1\n0,b,one\n"),
                                        "import.non_numeric_cells"),
                 "log.csv b 21");
        QCOMPARE(formatWarningArguments(importBytes("log.csv", "step,key,value\n0,a,1\n1,,2\n"), "import.corrupt_file"),
                 "log.csv 21");
    }

    void corruptJsonLinesAreSkippedIndividually()
    {
        const Run run = importBytes(
            "log.jsonl",
            "{\"step\": 0, \"loss\": 4}\n{\"step\": 1, \"lo{}\n{\"step\": 2, \"loss\": 2}\n{\"step\": 3, \"loss\": 1");
        QCOMPARE(formatSeries(run), "loss 0=4 2=2\n");
        QCOMPARE(formatWarningArguments(run, "import.corrupt_file"), "log.jsonl 23");
        QCOMPARE(formatWarningArguments(run, "import.truncated_file"), "log.jsonl 64");
        const Run truncatedState = importBytes("trainer_state.json", R"({"log_history": [{"loss": 1, "step": 1})");
        QCOMPARE(formatWarningArguments(truncatedState, "import.invalid_json"), "trainer_state.json");
    }
};

QTEST_GUILESS_MAIN(TablesTest)
#include "tables_test.moc"
