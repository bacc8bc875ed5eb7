#include "tests/import/eventwriter.h"
#include "tests/import/importhelpers.h"
#include "tests/import/warningarguments.h"

using namespace rundiff;
using namespace rundiff::test;
namespace fs = std::filesystem;

namespace {

using Names = std::vector<std::string>;

fs::path writeRun(const TemporaryDirectory& scratch, const fs::path& directory, float base = 0)
{
    return scratch.writeFile(directory / eventFileName, events::encodeLosses(0, 2, base));
}

Names listRunNames(const std::vector<fs::path>& paths)
{
    Names names;
    for (const auto& [name, run] : readAllRuns(paths)) {
        names.push_back(name);
    }
    return names;
}

} // namespace

class LayoutsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void runNameIsRelativeToImportPath()
    {
        const TemporaryDirectory scratch;
        writeRun(scratch, "logs");
        writeRun(scratch, "logs/a/version_0");
        QCOMPARE(listRunNames({scratch / "logs/"}), (Names{"a/version_0", "logs"}));
        QCOMPARE(listRunNames({scratch / "logs/a/.."}), (Names{"a/version_0", "logs"}));
    }

    void duplicateNamesGetParentDirectories()
    {
        const TemporaryDirectory scratch;
        writeRun(scratch, "old/logs/v0");
        writeRun(scratch, "new/logs/v0");
        QCOMPARE(listRunNames({scratch / "old/logs", scratch / "new/logs"}), (Names{"new/logs/v0", "old/logs/v0"}));
    }

    void mergesKerasSplits()
    {
        const TemporaryDirectory scratch;
        writeRun(scratch, "fit/train");
        writeRun(scratch, "fit/validation", 10);
        writeRun(scratch, "detect/train");
        writeRun(scratch, "detect/train2");
        const auto runs = readAllRuns({scratch.getPath()});
        QCOMPARE(listRunNames({scratch.getPath()}), (Names{"detect/train", "detect/train2", "fit"}));
        QCOMPARE(getPoints(runs.at("fit"), "train/loss").values, (Values{0, 1}));
        QCOMPARE(getPoints(runs.at("fit"), "validation/loss").values, (Values{10, 11}));
    }

    void mergesCatalystSplits()
    {
        const TemporaryDirectory scratch;
        writeRun(scratch, "fold0/train_log");
        writeRun(scratch, "fold0/valid_log", 10);
        scratch.writeFile(fs::path("fold0/_base_log") / eventFileName, events::encodeScalar(1, "lr", 0.5));
        QCOMPARE(formatImportedRuns(scratch.getPath()),
                 "[fold0]\nlr 1=0.5\ntrain/loss 0=0 1=1\nvalid/loss 0=10 1=11\n");
    }

    void addHparamsScoresMergeWithoutOverwriting()
    {
        const TemporaryDirectory scratch;
        writeRun(scratch, "r");
        scratch.writeFile(fs::path("r/1586269259.773349") / eventFileName,
                          events::encodeScalar(0, "loss", 7) + events::encodeScalar(0, "best", 8));
        QCOMPARE(formatImportedRuns(scratch.getPath()), "[r]\nbest 0=8\nhparam/loss 0=7\nloss 0=0 1=1\n");
    }

    void restartCreatesAttemptButResumeDoesNot()
    {
        const TemporaryDirectory scratch;
        scratch.writeFile("r/events.out.tfevents.1", events::encodeLosses(0, 3));
        scratch.writeFile("r/events.out.tfevents.2", events::encodeHeader());
        scratch.writeFile("r/events.out.tfevents.3", events::encodeLosses(0, 2, 10));
        scratch.writeFile("r/events.out.tfevents.4", events::encodeLosses(2, 4, 20));
        scratch.writeFile("r/hparams.yaml", "lr: 2\n");
        QCOMPARE(formatImportedRuns(scratch.getPath()),
                 "[r]\nloss 0=0 1=1 2=2\n[r/attempt-2]\nloss 0=10 1=11 2=22 3=23\n");
        QCOMPARE(formatProperties(readAllRuns({scratch.getPath()}).at("r").info.settings), "");
        QCOMPARE(formatProperties(readSingleRun(scratch / "r").info.settings), "lr=2 ");
    }

    void resumedVersionMergesWithPredecessor()
    {
        const TemporaryDirectory scratch;
        const auto writeVersion = [&](int version, int begin, int end) {
            scratch.writeFile(fs::path("version_" + std::to_string(version)) / eventFileName,
                              events::encodeLosses(begin, end));
        };
        writeVersion(0, 0, 10);
        writeVersion(1, 10, 20);
        // A second resume from the same checkpoint, a restart, and a run that begins far beyond the restart's last
        // step.
        writeVersion(2, 10, 20);
        writeVersion(3, 0, 10);
        writeVersion(4, 50, 60);
        QCOMPARE(listRunNames({scratch.getPath()}),
                 (Names{"version_0+resumed", "version_2", "version_3", "version_4"}));
        QCOMPARE(getPoints(readSingleRun(scratch.getPath()), "loss").size(), 20);
        QCOMPARE(listRunNames({scratch / "version_0", scratch / "version_1"}), (Names{"version_0", "version_1"}));
    }

    void checkpointsMergeOnlyWithMatchingHistory()
    {
        const TemporaryDirectory scratch;
        const auto writeState = [&](const std::string& directory, const std::string& history) {
            scratch.writeFile(directory + "/trainer_state.json", R"({"log_history": [)" + history + "]}");
        };
        writeState("out/checkpoint-1", R"({"loss": 3, "step": 1})");
        writeState("out/checkpoint-2", R"({"loss": 9, "step": 1})");
        writeState("out/checkpoint-10", R"({"loss": 3, "step": 1}, {"loss": 2, "step": 10})");
        QCOMPARE(formatImportedRuns(scratch.getPath()), "[out]\nloss 1=3 10=2\n[out/checkpoint-2]\nloss 1=9\n");
    }

    void customFileNameCreatesSeparateRun()
    {
        const TemporaryDirectory scratch;
        scratch.writeFile("a/adam.csv", "epoch,loss\n0,1\n");
        scratch.writeFile("a/sgd.csv", "epoch,loss\n0,2\n");
        scratch.writeFile("b/train.csv", "epoch,loss\n0,3\n");
        scratch.writeFile("b/eval.csv", "epoch,loss\n0,4\n");
        scratch.writeFile("b/20240101.log", "step 0 loss 3.0001\nstep 1 loss 2\n");
        QCOMPARE(formatImportedRuns(scratch.getPath()),
                 "[a/adam]\nloss 0=1\n[a/sgd]\nloss 0=2\n[b]\neval/loss 0=4\nloss 0=3\n");
    }

    void datasetsAndCheckpointsAreSkipped()
    {
        const TemporaryDirectory scratch;
        writeRun(scratch, "r");
        for (const auto& [name, start] : {std::pair{"r/last.ckpt", "PK"},
                                          {"data/train.csv", "id,loss,text\n1,2,a\n"},
                                          {"data/train.jsonl", "{\"text\": \"a\", \"score\": 1}\n"},
                                          {"data/input.txt", "Once"},
                                          {"data/images.zip", "PK"}}) {
            fs::resize_file(scratch.writeFile(name, start), std::uint64_t{64} << 30);
        }
        QCOMPARE(formatImportedRuns(scratch.getPath()), "[r]\nloss 0=0 1=1\n");
    }

    void siblingSettingsAreReadWithSecretsMasked()
    {
        const TemporaryDirectory scratch;
        writeRun(scratch, "r");
        scratch.writeFile("r/config.yaml", "lr: 1\nlogger: {api_key: abc123}\neos_token: '</s>'\n");
        scratch.writeFile("r/hparams.yaml", "lr: 2\n");
        const Properties expected{
            {"lr", std::int64_t{2}}, {"logger.api_key", std::string("***")}, {"eos_token", std::string("</s>")}};
        QVERIFY(readSingleRun(scratch / "r").info.settings == expected);
    }

    void invalidSettingsFileKeepsPoints()
    {
        const TemporaryDirectory scratch;
        writeRun(scratch, "r");
        scratch.writeFile("r/hparams.yaml", "a: 1\nb: [1, 2\n");
        const Run run = readSingleRun(scratch / "r");
        QCOMPARE(getPoints(run, "loss").size(), 2);
        QVERIFY(formatWarningArguments(run, "import.invalid_yaml").starts_with("hparams.yaml 3 "));
    }

    void twoLoggersInDirectoryAreNotRestart()
    {
        const TemporaryDirectory scratch;
        writeRun(scratch, "r");
        scratch.writeFile("r/metrics.csv", "step,loss,acc\n0,0,5\n1,1,6\n");
        const Run run = readSingleRun(scratch / "r");
        QCOMPARE(run.findSeries("loss")->getRawPoints().size(), 2);
        QCOMPARE(getPoints(run, "acc").values, (Values{5, 6}));
    }

    void runReachedBySeveralPathsIsFoundOnce()
    {
        const TemporaryDirectory scratch;
        const fs::path file = writeRun(scratch, "a");
        fs::create_directory_symlink(scratch.getPath(), scratch / "a/loop");
        fs::create_directory_symlink(scratch / "a", scratch / "link");
        const DiscoveryResult discovery = findRuns({scratch.getPath(), scratch / "link", file});
        QCOMPARE(discovery.runs.size(), 1);
        QCOMPARE(discovery.emptyReasons, std::vector<Message>(3));
    }

    void explicitFileExcludesSiblingLogs()
    {
        const TemporaryDirectory scratch;
        const fs::path firstFile = writeRun(scratch, "r");
        scratch.writeFile("r/events.out.tfevents.1800000000.host", events::encodeLosses(0, 2, 50));
        QCOMPARE(getPoints(readSingleRun(firstFile), "loss").values, (Values{0, 1}));
        QCOMPARE(getPoints(readSingleRun(scratch.writeFile("renamed.csv", "step,loss\n0,3\n")), "loss").values,
                 Values{3});
    }

    void pathWithoutLogsReportsReason()
    {
        const TemporaryDirectory scratch;
        fs::create_directory(scratch / "empty");
        scratch.writeFile("other/notes.txt", "hello");
        const std::vector<Message> reasons =
            findRuns({scratch / "empty", scratch / "other", scratch / "absent"}).emptyReasons;
        QCOMPARE(getArgumentTexts(findMessage(reasons.at(0), "import.empty_directory")), Names{scratch / "empty"});
        QCOMPARE(getArgumentTexts(findMessage(reasons.at(1), "import.no_logs")), Names{scratch / "other"});
        const Message noSuchFile = toMessage(std::make_error_code(std::errc::no_such_file_or_directory));
        QCOMPARE(findMessage(reasons.at(2), "import.read_failed").arguments,
                 (std::vector<Message>{(scratch / "absent").string(), noSuchFile}));
    }
};

QTEST_GUILESS_MAIN(LayoutsTest)
#include "layouts_test.moc"
