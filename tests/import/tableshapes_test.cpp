#include "tests/import/importhelpers.h"
#include "tests/import/warningarguments.h"

#include <format>

using namespace rundiff;
using namespace rundiff::test;

namespace {

void addColumns()
{
    QTest::addColumn<QString>("name");
    QTest::addColumn<QString>("text");
    QTest::addColumn<QString>("expected");
}

void addCase(const char* title, const char* name, const QString& text, const char* expected)
{
    QTest::newRow(title) << name << text << expected;
}

/// The same rows as a CSV file and as JSON Lines.
void addCaseInBothFormats(const std::string& title, const QString& csv, const char* expected)
{
    const QStringList lines = csv.split('\n', Qt::SkipEmptyParts);
    const QStringList keys = lines.front().split(',');
    QString json;
    for (const QString& line : lines.mid(1)) {
        QStringList members;
        const QStringList cells = line.split(',');
        for (qsizetype index = 0; index < cells.size(); ++index) {
            if (const QString& cell = cells[index]; !cell.isEmpty()) {
                members << '"' + keys[index] + "\": " + (cell.front().isLetter() ? '"' + cell + '"' : cell);
            }
        }
        json += '{' + members.join(", ") + "}\n";
    }
    addCase((title + ", CSV").c_str(), "log.csv", csv, expected);
    addCase((title + ", JSON Lines").c_str(), "log.jsonl", json, expected);
}

void checkListing()
{
    QFETCH(QString, name);
    QFETCH(QString, text);
    QTEST(QString::fromStdString(formatImportedFile(name.toStdString(), text.toStdString())), "expected");
}

} // namespace

class TableShapesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void labelColumnsSplitRuns_data()
    {
        addColumns();
        addCaseInBothFormats("seeds with frames", "seed,frame,reward\n1,0,4\n1,20,5\n2,0,6\n2,20,7\n",
                             "[r/seed=1]\nreward 0=4 20=5\n[r/seed=2]\nreward 0=6 20=7\n");
        addCaseInBothFormats("interleaved seeds", "step,seed,loss\n0,1,4\n0,2,6\n1,1,3\n1,2,5\n",
                             "[r/seed=1]\nloss 0=4 1=3\n[r/seed=2]\nloss 0=6 1=5\n");
        addCaseInBothFormats("concurrent seeds without a shared step",
                             "step,seed,loss\n1,1,9\n2,2,8\n3,1,7\n4,2,6\n5,1,5\n6,2,4\n7,1,3\n",
                             "[r/seed=1]\nloss 1=9 3=7 5=5 7=3\n[r/seed=2]\nloss 2=8 4=6 6=4\n");
        addCaseInBothFormats("seeds without steps", "seed,loss\n1,4\n1,3\n1,2\n2,7\n2,6\n2,5\n",
                             "[r/seed=1]\nloss 0=4 1=3 2=2\n[r/seed=2]\nloss 0=7 1=6 2=5\n");
        addCaseInBothFormats("a text column of any name",
                             "activation,epoch,loss\nrelu,1,4\nrelu,2,3\ngelu,1,6\ngelu,2,5\n",
                             "[r/activation=gelu]\nloss 1=6 2=5\n[r/activation=relu]\nloss 1=4 2=3\n");
        addCaseInBothFormats("a swept number", "lr,epoch,loss\n0.1,1,4\n0.1,2,3\n0.5,1,6\n0.5,2,5\n",
                             "[r/lr=0.1]\nloss 1=4 2=3\n[r/lr=0.5]\nloss 1=6 2=5\n");
        addCaseInBothFormats("a seed in a header row", "seed,step,loss\n1,,\n,0,4\n,1,3\n2,,\n,0,6\n,1,5\n",
                             "[r/seed=1]\nloss 0=4 1=3\n[r/seed=2]\nloss 0=6 1=5\n");
        addCaseInBothFormats("a column for each seed", "step,loss_seed1,loss_seed2\n0,4,6\n1,3,5\n",
                             "[r/seed1]\nloss 0=4 1=3\n[r/seed2]\nloss 0=6 1=5\n");
        addCaseInBothFormats("numbered runs", "run,step,loss\n0,0,4\n1,0,6\n",
                             "[r/run=0]\nloss 0=4\n[r/run=1]\nloss 0=6\n");
        addCase("a column for each run", "train_loss.csv", "Step,width-8,width-16\n0,4,6\n",
                "[train_loss/width-16]\ntrain_loss 0=6\n[train_loss/width-8]\ntrain_loss 0=4\n");
        addCase("a list of runs", "history.json", R"([{"seed": 1, "loss": [4, 3]}, {"seed": 2, "loss": [6, 5]}])",
                "[r/seed=1]\nloss 0=4 1=3\n[r/seed=2]\nloss 0=6 1=5\n");
        addCase("a list of runs with rows", "history.json",
                R"({"runs": [{"name": "a", "log": [{"step": 1, "loss": 4}, {"step": 2, "loss": 3}], "best_loss": 3}]})",
                "[r/name=a]\nloss 1=4 2=3\n");
    }

    void labelColumnsSplitRuns() { checkListing(); }

    void sequentialLabelsDoNotSplitRun_data()
    {
        addColumns();
        addCaseInBothFormats("a status", "step,status,loss\n0,warmup,4\n1,warmup,3\n2,main,2\n3,main,1\n",
                             "[r]\nloss 0=4 1=3 2=2 3=1\n");
        addCaseInBothFormats("phases that follow each other", "epoch,phase,loss\n1,frozen,4\n2,tuned,3\n",
                             "[r]\nloss 1=4 2=3\n");
        addCaseInBothFormats("a decaying rate", "step,lr,loss\n0,2,4\n1,2,3\n2,1,2\n3,1,1\n",
                             "[r]\nloss 0=4 1=3 2=2 3=1\nlr 0=2 1=2 2=1 3=1\n");
        addCaseInBothFormats("a job that resumes", "step,job,loss\n0,a,9\n1,a,8\n2,a,7\n3,a,6\n4,a,5\n4,b,5\n5,b,4\n",
                             "[r]\nloss 0=9 1=8 2=7 3=6 4=5 5=4\n");
        addCase("the terms of a loss", "loss.csv", "step,kl,l1\n0,4,6\n", "[loss]\nkl 0=4\nl1 0=6\n");
    }

    void sequentialLabelsDoNotSplitRun() { checkListing(); }

    void runLabelBecomesSetting()
    {
        const TemporaryDirectory scratch;
        const auto runs = readAllRuns({scratch.writeFile("a.csv", "seed,step,loss\n7,0,4\n8,0,3\n")});
        QCOMPARE(formatProperties(runs.at("a/seed=8").info.settings), "seed=8 ");
    }

    void stepAxisMustBeCounter_data()
    {
        addColumns();
        addCaseInBothFormats("an episode's length", "episode,step,reward\n1,9,4\n2,5,3\n3,7,2\n4,6,1\n",
                             "[r]\nreward 1=4 2=3 3=2 4=1\nstep 1=9 2=5 3=7 4=6\n");
        addCaseInBothFormats("a constant length", "episode,step,reward\n1,200,4\n2,200,3\n",
                             "[r]\nreward 1=4 2=3\nstep 1=200 2=200\n");
        addCaseInBothFormats("lengths without episodes", "steps,reward\n9,4\n5,3\n7,2\n6,1\n",
                             "[r]\nreward 0=4 1=3 2=2 3=1\nsteps 0=9 1=5 2=7 3=6\n");
        addCaseInBothFormats("a batch size", "batch,loss\n32,4\n32,3\n", "[r]\nbatch 0=32 1=32\nloss 0=4 1=3\n");
        addCaseInBothFormats("a step that was never advanced", "step,loss\n0,4\n0,3\n", "[r]\nloss 0=4 1=3\n");
        addCaseInBothFormats("a total", "total_steps,n_iter,loss\n9,2,4\n9,4,3\n",
                             "[r]\nloss 2=4 4=3\ntotal_steps 2=9 4=9\n");
        addCaseInBothFormats("a section before the name", "misc/total_timesteps,loss\n64,4\n128,3\n",
                             "[r]\nloss 64=4 128=3\n");
        addCaseInBothFormats("steps within epochs", "epoch,steps,loss\n0,5,4\n0,10,3\n1,15,2\n",
                             "[r]\nepoch 5=0 10=0 15=1\nloss 5=4 10=3 15=2\n");
        addCaseInBothFormats("a framework's step beside the tracker's",
                             "_step,trainer/global_step,loss\n0,49,4\n1,99,3\n",
                             "[r]\n_step 49=0 99=1\nloss 49=4 99=3\n");
        addCaseInBothFormats("shuffled rows", "step,loss\n0,9\n3,6\n1,8\n2,7\n6,3\n4,5\n5,4\n",
                             "[r]\nloss 0=9 1=8 2=7 3=6 4=5 5=4 6=3\n");
        addCase("an epoch of a total", "log.csv", "epoch,loss\n1/9,4\n2/9,3\n", "[r]\nloss 1=4 2=3\n");
        addCase("lists of different lengths", "history.json",
                R"({"train_steps": [1, 2, 3], "loss": [4, 3, 2], "val_steps": [2, 4], "val_loss": [6, 5]})",
                "[r]\nloss 1=4 2=3 3=2\nval_loss 2=6 4=5\n");
        addCase("pairs", "history.json", R"({"loss": [[10, 4], [20, 3]]})", "[r]\nloss 10=4 20=3\n");
        addCase("numbers as keys", "history.json", R"({"1": {"loss": 4}, "2": {"loss": 3}, "3": {"loss": 2}})",
                "[r]\nloss 1=4 2=3 3=2\n");
    }

    void stepAxisMustBeCounter() { checkListing(); }

    void rowKindsDoNotOverwriteEachOther_data()
    {
        addColumns();
        addCaseInBothFormats("a label of any name", "event,step,loss,val_acc\ntrain,1,4,\ntrain,2,3,\neval,2,5,9\n",
                             "[r]\neval/loss 2=5\nloss 1=4 2=3\nval_acc 2=9\n");
        addCaseInBothFormats("labels of several events",
                             "kind,step,loss,val_loss\nstep,1,4,\nstep,2,3,\neval,2,,5\ndone,2,,6\n",
                             "[r]\ndone/val_loss 2=6\nloss 1=4 2=3\nval_loss 2=5\n");
        addCaseInBothFormats("a label on evaluations only", "type,step,loss\n,1,4\n,2,3\ntest,2,5\n",
                             "[r]\nloss 1=4 2=3\ntest/loss 2=5\n");
        addCaseInBothFormats("a split without steps", "split,step,loss\ntrain,1,4\nval,,6\ntrain,2,3\nval,,5\n",
                             "[r]\ntrain/loss 1=4 2=3\nval/loss 1=6 2=5\n");
        addCaseInBothFormats("a label that is no split", "kind,step,loss,lr\nbatch,1,4,1\nbatch,2,3,1\nmean,2,5,\n",
                             "[r]\nloss 1=4 2=3\nlr 1=1 2=1\nmean/loss 2=5\n");
        addCaseInBothFormats("a metric beside both losses", "step,train_loss,val_loss,mse\n1,,6,9\n2,4,,8\n2,,5,7\n",
                             "[r]\nmse 2=8\ntrain_loss 2=4\nval/mse 1=9 2=7\nval_loss 1=6 2=5\n");
        addCaseInBothFormats("the same without a shared step", "step,train_loss,val_loss,mse\n1,4,,8\n2,,5,7\n",
                             "[r]\nmse 1=8\ntrain_loss 1=4\nval/mse 2=7\nval_loss 2=5\n");
        addCaseInBothFormats("a flag", "ema,step,loss\nfalse,1,4\ntrue,1,6\nfalse,2,3\ntrue,2,5\n",
                             "[r]\nema=false/loss 1=4 2=3\nema=true/loss 1=6 2=5\n");
        addCaseInBothFormats("steps in evaluations only", "step,loss,val_loss\n,4,\n,3,\n2,,6\n,2,\n,1,\n4,,5\n",
                             "[r]\nloss 0=4 1=3 2=2 3=1\nval_loss 2=6 4=5\n");
        addCase("lists of rows under any key", "history.json",
                R"({"adam": [{"step": 1, "loss": 4}], "sgd": [{"step": 1, "loss": 5}]})",
                "[r]\nloss 1=4\nsgd/loss 1=5\n");
    }

    void rowKindsDoNotOverwriteEachOther() { checkListing(); }

    void conflictingRowKindBecomesSecondSeries()
    {
        for (const char* axis : {"step", "epoch"}) {
            const Run run =
                importBytes("log.csv", axis + std::string(",loss,lr,acc\n1,4,1,\n1,6,,7\n2,3,1,\n2,5,,8\n"));
            VERIFY_CONTAINS(formatSeries(run), "acc 1=7 2=8\nloss 1=4 2=3\nloss (2) 1=6 2=5\n");
            QCOMPARE(formatWarningArguments(run, "import.row_kind_split"), "log.csv loss loss (2)");
        }
    }

    void duplicateStepsGiveWarning()
    {
        QCOMPARE(
            formatWarningArguments(importBytes("log.csv", "step,loss\n1,4\n1,6\n2,3\n2,5\n"), "import.duplicate_steps"),
            "log.csv loss");
    }

    void plainAndQuotedRowsParseIdentically()
    {
        std::string plainCsv = "step,timestamp,loss,acc\r\n";
        std::string quotedCsv = plainCsv;
        for (int row = 0; row < 2000; ++row) {
            const std::string accuracy = row % 500 == 499 ? "50%" : row % 3 == 0 ? "0.25" : "";
            const std::string loss = row == 700 ? "nan" : std::to_string(row) + (row == 900 ? ".125" : ".5");
            const std::string step = std::to_string(row) + (row == 800 ? ".5" : "");
            plainCsv += std::format("{},{},{},{}\r\n", step, 1'700'000'000'000 + row, loss, accuracy);
            quotedCsv += std::format("\"{}\",{},{},{}\r\n", step, 1'700'000'000'000 + row, loss, accuracy);
        }
        const Run run = importBytes("log.csv", plainCsv);
        QCOMPARE(formatSeries(run), formatSeries(importBytes("log.csv", quotedCsv)));
        QCOMPARE(getPoints(run, "loss").size(), 1999);
        QCOMPARE(getPoints(run, "loss").wallTimes.at(500), 1'700'000'000.5);
        QCOMPARE(run.findSeries("loss")->printPrecision.decimalCount, 3);
        QCOMPARE(formatWarningArguments(run, "import.corrupt_file"),
                 "log.csv " + std::to_string(plainCsv.find("\n800.5") + 1));
    }

    void longListCellDoesNotDropRow()
    {
        std::string list = "1";
        for (int index = 0; index < 5000; ++index) {
            list += ", 1.5";
        }
        QCOMPARE(formatImportedFile("log.csv", "step,rewards,loss\n0,\"[" + list + "]\",4\n"), "[r]\nloss 0=4\n");
    }

    void logIsDetectedByContent_data()
    {
        addColumns();
        addCase("unknown metrics", "a.csv", "step,kl\n1,4\n2,3\n3,2\n", "[a]\nkl 1=4 2=3 3=2\n");
        addCase("no steps", "a.csv", "loss,acc\n4,1\n3,2\n", "[a]\nacc 0=1 1=2\nloss 0=4 1=3\n");
        addCase("a table in a text file", "progress.txt", "Epoch\tEpRet\n0\t4\n1\t5\n2\t6\n",
                "[r]\nEpRet 0=4 1=5 2=6\n");
        addCase("JSON Lines", "a.json", "{\"step\": 1, \"loss\": 4}\n{\"step\": 2, \"loss\": 3}\n",
                "[a]\nloss 1=4 2=3\n");
        addCase("lists", "a.json", R"({"loss": [4.125, 3.125, 2.125]})", "[a]\nloss 0=4.125 1=3.125 2=2.125\n");
        addCase("one list", "loss.json", "[4.125, 3.125, 2.125]", "[loss]\nloss 0=4.125 1=3.125 2=2.125\n");
        addCase("not a table of final scores", "a.csv", "model,n_steps,accuracy\na,12,4\nb,12,3\nc,9,2\n", "");
        addCase("no header", "loss.csv", "0,4\n10,3.5\n20,3\n", "[loss]\nloss 0=4 10=3.5 20=3\n");
        addCase("only values", "rewards.txt", "4\n3.5\n3\n", "[rewards]\nrewards 0=4 1=3.5 2=3\n");
        addCase("not two unnamed metrics", "loss.csv", "4,5\n3,4\n2,3\n", "");
        addCase("not a data set", "a.csv", "id,loss\n1,4\n2,3\n", "");
        addCase("not a configuration", "a.json", R"({"epoch": 3, "loss": [1.0, 0.5, 0.5]})", "");
    }

    void logIsDetectedByContent() { checkListing(); }
};

QTEST_GUILESS_MAIN(TableShapesTest)
#include "tableshapes_test.moc"
