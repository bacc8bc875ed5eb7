// The subcommands that need no training: their output, errors and exit status.
#include "tests/cli/clifixture.h"
#include "tests/compare/syntheticcurves.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>

using namespace rundiff;
using namespace rundiff::test;

namespace {

/// Returns the run's directory.
std::string writeLog(const CliFixture& cli, const std::string& name, const Series& series)
{
    std::string text = "step," + series.name + '\n';
    for (std::size_t row = 0; row < series.points.size(); ++row) {
        text += std::to_string(series.points.steps[row]) + ',' + formatNumber(series.points.values[row]) + '\n';
    }
    return cli.directory.writeFile(name + "/metrics.csv", text).parent_path();
}

} // namespace

class CommandsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void helpListsAndDescribesEveryCommand()
    {
        const CliFixture cli;
        QVERIFY(cli({"--version"}).standardOutput.starts_with("rundiff 0."));
        for (const char* command : {"import", "list", "export", "compare", "train", "rerun", "open", "plot"}) {
            VERIFY_CONTAINS(cli({"--help"}).standardOutput, command);
            const ProcessResult help = cli({command, "--help"});
            QCOMPARE(help.exitStatus, 0);
            VERIFY_CONTAINS(help.standardOutput, "--workspace");
            QCOMPARE(cli({"help", command}).standardOutput, help.standardOutput);
        }
    }

    void previewShowsAxesAndSampleLinesAndStoresNothing()
    {
        const CliFixture cli;
        const auto log = cli.directory.writeFile("a/train.log", "iter 10 loss 0.75\niter 20 loss 0.5\n");
        const ProcessResult preview = cli({"import", "--preview", log});
        QCOMPARE(preview.exitStatus, 0);
        VERIFY_CONTAINS(preview.standardOutput, "loss    2       iter  10: 0.75  20: 0.5  [1]");
        VERIFY_CONTAINS(preview.standardOutput, "[1] iter 10 loss 0.75");
        QVERIFY(QJsonDocument::fromJson(cli({"list", "--json"}).standardOutput.c_str()).array().isEmpty());
    }

    void previewPrintsEveryFormatAsJson()
    {
        const CliFixture cli;
        cli.directory.writeFile("logs/a/metrics.csv", "epoch,loss\n1,0.75\n2,nan\n");
        cli.directory.writeFile("logs/b/train.log", "loss: 3 HF_TOKEN=hunter2hunter2\nloss: 2\n");
        const ProcessResult preview = cli({"import", "--preview", "--json", cli.directory / "logs"});
        const QJsonDocument runs = QJsonDocument::fromJson(preview.standardOutput.c_str());
        QCOMPARE(runs[0]["series"][0]["step_axis"].toString(), "epoch");
        QCOMPARE(runs[0]["series"][0]["last"]["value"].toString(), "nan");
        QVERIFY(runs[1]["series"][0]["step_axis"].isNull());
        QCOMPARE(runs[1]["series"][0]["points"].toInt(), 2);
        QCOMPARE(runs[1]["series"][0]["sample_line"].toString(), "loss: 3 HF_TOKEN=***");
    }

    void previewWithoutRunsExitsWith2()
    {
        const CliFixture cli;
        const ProcessResult preview = cli({"import", "--preview", cli.directory.writeFile("notes.txt", "hello\n")});
        QCOMPARE(preview.exitStatus, 2);
        VERIFY_CONTAINS(preview.standardError, "notes.txt");
    }

    void invalidInputExitsWith2AndNamesCause()
    {
        const CliFixture cli;
        const std::string log = writeLog(cli, "logs/a", makeLoss());
        writeLog(cli, "logs/b", makeLoss());
        const std::vector<std::pair<Argv, std::string>> cases{
            {{"compare", log}, "RUN"},
            {{"compare", log, "nobody"}, "\"nobody\" is neither a run"},
            {{"compare", log, cli.directory / "logs"}, "contains 2 runs"},
            {{"compare", log, log, "--metric", "acc"}, "no metric \"acc\""},
            {{"compare", log, log, "--pair", "loss=acc"}, "--pair \"loss=acc\""},
            {{"export"}, "--all"},
            {{"import", cli.directory / "absent"}, "No such file"},
            {{"imprt"}, "neither a command nor"},
            {{"train", "vgg"}, "recipe \"vgg\""},
            {{"train", "mlp", "--set", "steps=-1"}, "steps must be an integer"},
            {{"train", "mlp", "--set", "data=" + log}, "logs/a"},
            {{"train", "mlp", "--name", "a"}, "\"a\" already"},
            {{"rerun", log}, "-- COMMAND"},
        };
        for (const auto& [arguments, expectedError] : cases) {
            const ProcessResult result = cli(arguments);
            VERIFY_CONTAINS(result.standardError, expectedError);
            QCOMPARE(result.exitStatus, 2);
            QCOMPARE(result.standardOutput, "");
        }
        QCOMPARE(cli.runJson({"list"}).array().size(), 2);
    }

    void importedRunIsListedAndExported()
    {
        const CliFixture cli;
        cli.directory.writeFile("logs/r/metrics.csv", "step,loss\n0,9\n1,3\n2,2\n1,5\n2,4\n");
        QCOMPARE(cli({"import", cli.directory / "logs"}).standardOutput, "r\n");
        QCOMPARE(cli.findListedRun("r")["status"], "imported");
        QCOMPARE(cli({"export", "r"}).standardOutput,
                 "run,metric,step,wall_time,value\nr,loss,0,,9\nr,loss,1,,5\nr,loss,2,,4\n");
        QCOMPARE(cli({"export", "--all", "--raw"}).standardOutput,
                 "run,metric,step,wall_time,value\nr,loss,0,,9\nr,loss,1,,3\nr,loss,2,,2\nr,loss,1,,5\nr,loss,2,,4\n");
    }

    void deleteIsAtomicAndTrashedRunsCanBeImported()
    {
        const CliFixture cli;
        const std::string log = writeLog(cli, "a", makeLoss());
        cli({"import", log, writeLog(cli, "b", makeLoss())});
        QCOMPARE(cli({"rename", "a", "b"}).exitStatus, 2);
        QCOMPARE(cli({"rename", "a", "first try"}).standardOutput, "first try\n");
        const std::string points = cli({"export", "first try"}).standardOutput;
        QCOMPARE(cli({"delete", "first try", log}).exitStatus, 2);
        QCOMPARE(cli.runJson({"list"}).array().size(), 2);
        QCOMPARE(cli({"delete", "first try", "b", "b"}).exitStatus, 0);
        QCOMPARE(cli.runJson({"list"}).array().size(), 0);
        QVERIFY(std::filesystem::exists(log + "/metrics.csv"));
        for (const auto& file : std::filesystem::directory_iterator(cli.getWorkspacePath() / ".trash")) {
            cli({"import", file.path()});
        }
        QCOMPARE(cli({"export", "first try"}).standardOutput, points);
    }

    void shortChanceLevelLossIsFlaggedOnlyOnEpochAxis()
    {
        const CliFixture cli;
        const auto checkLog = [&](const std::string& name, std::string text, const QString& line) {
            for (int row = 0; row < 12; ++row) {
                text += line.arg(row).arg(2.3026 + 0.0004 * (row % 3)).toStdString();
            }
            return joinCauseIds(cli.runJson({"check", cli.directory.writeFile(name, text)}));
        };
        QCOMPARE(checkLog("epochs.csv", "epoch,loss\n", "%1,%2\n"), "not_learning");
        QCOMPARE(checkLog("epochs.log", "", "Epoch %1 loss: %2\n"), "not_learning");
        QCOMPARE(checkLog("lbann.log", "", "model0 training epoch %1 objective function : %2\n"), "not_learning");
        QCOMPARE(checkLog("steps.csv", "step,loss\n", "%1,%2\n"), "");
        QCOMPARE(checkLog("steps.log", "", "Epoch 1 step %1 loss: %2\n"), "");
    }

    void exitStatusEncodesVerdict()
    {
        const CliFixture cli;
        const std::string baselineLog = writeLog(cli, "base", makeLoss());
        const std::string roundingLog = writeLog(cli, "rounding", makeLoss(addRelativeError(getRoundingError)));
        const std::string divergedLog = writeLog(cli, "parted", makeLoss(scaleFromStep(70, 1.1), 0, 1, "cost"));
        const std::string otherLog = writeLog(cli, "other", makeLoss(keepValue, 1));
        QCOMPARE(cli({"compare", baselineLog, baselineLog}).exitStatus, 0);
        QCOMPARE(cli({"compare", baselineLog, roundingLog}).exitStatus, 0);
        QCOMPARE(cli({"compare", baselineLog, divergedLog}).exitStatus, 2);
        QCOMPARE(cli({"compare", "--pair", "loss=cost", baselineLog, divergedLog}).exitStatus, 1);
        QCOMPARE(cli({"compare", baselineLog, otherLog}).exitStatus, 3);
        const QJsonDocument results = cli.runJson({"compare", "base", "rounding", "other"});
        QCOMPARE(results[0]["verdict"], "rounding");
        QCOMPARE(results[1]["basis"], "single_pair");
        const ProcessResult partialResult = cli({"compare", "base", "parted", "rounding"});
        QCOMPARE(partialResult.exitStatus, 2);
        VERIFY_CONTAINS(partialResult.standardOutput, "Rounding only");
    }

    void junitOutputIsValidXml()
    {
        const CliFixture cli;
        const std::string file = cli.directory / "out.xml";
        const std::string baselineLog = writeLog(cli, "<base & \x01>", makeLoss());
        QCOMPARE(cli({"compare", baselineLog, baselineLog, writeLog(cli, "parted", makeLoss(scaleFromStep(70, 1.1))),
                      "--junit", file})
                     .exitStatus,
                 1);
        const char* script = "import sys, xml.etree.ElementTree as tree\n"
                             "for suite in tree.parse(sys.argv[1]).getroot():\n"
                             "  print(suite.get('failures'), [f.get('message')[:19] for f in suite.iter('failure')])";
        QCOMPARE(runProcess(getPythonPath(), {"-c", script, file}).standardOutput, "0 []\n1 ['Diverged at step 70']\n");
    }

    void incomparableRunIsJunitError()
    {
        const CliFixture cli;
        const std::string file = cli.directory / "out.xml";
        const std::string otherLog = writeLog(cli, "other", makeLoss(keepValue, 0, 1, "bleu"));
        QCOMPARE(cli({"compare", writeLog(cli, "base", makeLoss()), otherLog, "--junit", file}).exitStatus, 2);
        VERIFY_CONTAINS(readFile(file), "<error message=\"Nothing to compare");
    }

    void directoryArgumentTakesPrecedenceOverStoredRunName()
    {
        const CliFixture cli;
        const auto compareProjectRuns = [&](const std::string& project, const std::string& baselineName) {
            return runProcess("env", {"-C", cli.directory / project, getProgramPath("rundiff"), "--workspace",
                                      cli.getWorkspacePath(), "compare", baselineName, "after"})
                .exitStatus;
        };
        for (const std::string run : {"one/before", "one/after", "two/before"}) {
            writeLog(cli, run, makeLoss());
        }
        writeLog(cli, "two/after", makeLoss(scaleFromStep(70, 1.1)));
        QCOMPARE(compareProjectRuns("one", "before"), 0);
        QCOMPARE(compareProjectRuns("two", "before"), 1);
        cli.directory.writeFile("one/after/metrics.csv", "step,loss\n");
        QCOMPARE(compareProjectRuns("one", "before"), 2);
        // The import reassigns the stored run's id to the directory's new contents.
        QCOMPARE(cli({"rename", "after", "golden"}).exitStatus, 0);
        writeLog(cli, "one/after", makeLoss(scaleFromStep(70, 1.1)));
        QCOMPARE(compareProjectRuns("one", "golden"), 1);
    }

    void seedDirectoriesAreComparedAsGroups()
    {
        const CliFixture cli;
        for (int seed = 0; seed < 4; ++seed) {
            writeLog(cli, "old/" + std::to_string(seed), makeLoss(keepValue, seed));
            writeLog(cli, "new/" + std::to_string(seed), makeLoss(scaleFromStep(300, 1.2), 10 + seed));
        }
        const QJsonDocument result = cli.runJson({"compare", cli.directory / "old", "--vs", cli.directory / "new"});
        QCOMPARE(result["verdict"], "diverged");
        QCOMPARE(result["basis"], "seeds");
        QCOMPARE(result["runs_b"], 4);
        QCOMPARE(result["b"], "new/");
        QCOMPARE(cli.runJson({"compare", "0", "1", "--vs", "2", "3"})["b"], "2 (+1)");
        QVERIFY(result["metrics"][0]["seeds"]["p"].toDouble() < 0.01);
    }

    void seedOffsetInSmoothTrainingIsNotDivergence()
    {
        const CliFixture cli;
        cli({"import", getSourcePath("examples/logs/before"), getSourcePath("examples/logs/after")});
        const auto getSeedName = [](int number) { return "seed" + std::to_string(number); };
        // Seeds 0 to 4 share one configuration, and seeds 5 to 9 another.
        for (int a = 0; a < 10; ++a) {
            for (int b = a + 1; b < (a < 5 ? 5 : 10); ++b) {
                QCOMPARE(cli.runJson({"compare", getSeedName(a), getSeedName(b)})["verdict"], "undecided");
            }
            QCOMPARE(cli.runJson({"compare", getSeedName(a), getSeedName((a + 5) % 10)})["verdict"], "diverged");
        }
    }

    void corruptRunFileDoesNotHideOtherRuns()
    {
        const CliFixture cli;
        cli({"import", writeLog(cli, "good", makeLoss())});
        cli.directory.writeFile("workspace/bad.h5", "rubbish");
        QCOMPARE(cli.findListedRun("bad")["status"], "unreadable");
        const ProcessResult exportResult = cli({"export", "--all"});
        QCOMPARE(exportResult.exitStatus, 2);
        VERIFY_CONTAINS(exportResult.standardError, "bad.h5 is corrupt");
        VERIFY_CONTAINS(exportResult.standardOutput, "good,loss,599,");
    }

    void concurrentImportsShareWorkspace()
    {
        const CliFixture cli;
        const QString sharedLog = QString::fromStdString(writeLog(cli, "shared", makeLoss()));
        std::array<QProcess, 6> imports;
        for (std::size_t index = 0; index < imports.size(); ++index) {
            const QString uniqueLog =
                QString::fromStdString(writeLog(cli, std::to_string(index) + "/same", makeLoss()));
            imports[index].start(getProgramPath("rundiff").c_str(),
                                 {"--workspace", cli.getWorkspacePath().c_str(), "import", uniqueLog, sharedLog});
        }
        for (QProcess& process : imports) {
            QVERIFY(process.waitForFinished(-1) && process.exitCode() == 0);
        }
        QCOMPARE(cli.runJson({"list"}).array().size(), 7);
    }

    void runsSharingOnlyPlaceholderMetricAreNotIdentical()
    {
        SKIP_WITHOUT_REAL_DATA();
        const auto logs = getTestDataDirectory() / "runs/tfevents/lightning-cli-dlfund/lightning_logs";
        const ProcessResult result = CliFixture()({"compare", logs / "version_3", logs / "version_4"});
        QCOMPARE(result.exitStatus, 2);
        VERIFY_CONTAINS(result.standardError, "Nothing to compare");
    }
};

QTEST_GUILESS_MAIN(CommandsTest)
#include "commands_test.moc"
