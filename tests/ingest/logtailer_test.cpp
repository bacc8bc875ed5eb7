#include "core/base/translation.h"
#include "core/ingest/importjob.h"
#include "core/ingest/logtailer.h"
#include "tests/import/eventwriter.h"
#include "tests/support/fixtures.h"

#include <fstream>

using namespace rundiff;
using namespace rundiff::test;
namespace fs = std::filesystem;
using namespace std::chrono_literals;

namespace {

using Values = std::vector<double>;

/// Imports a log and then tails it.
class TailerFixture {
public:
    TailerFixture(const std::string& file, const std::string& bytes, std::chrono::milliseconds storeInterval = 1h)
        : tailer(workspace, storeInterval), m_file(directory.writeFile("logs/" + file, bytes))
    {
        importPaths(workspace, {directory / "logs"});
        tailer.setPaths({directory / "logs"});
        tailer.poll();
    }

    /// Appends `bytes` and returns the losses that the next poll reports; empty if no run was updated.
    Values append(const std::string& bytes)
    {
        std::ofstream(m_file, std::ios::app | std::ios::binary) << bytes;
        const LogTailer::PollResult pollResult = tailer.poll();
        return pollResult.updatedRuns.empty() ? Values()
                                              : pollResult.updatedRuns.back()->findSeries("loss")->points.values;
    }

    Values loadStoredLosses(const std::string& name) const
    {
        return Workspace::loadRun(*workspace.findByName(name)).findSeries("loss")->points.values;
    }

    TemporaryDirectory directory;
    Workspace workspace{directory / "workspace"};
    LogTailer tailer;

private:
    fs::path m_file;
};

std::uint64_t getProcessReadBytes()
{
    std::string name;
    std::uint64_t bytes = 0;
    std::ifstream("/proc/self/io") >> name >> bytes;
    return bytes;
}

} // namespace

class LogTailerTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void partialRecordIsDeferredUntilComplete()
    {
        TailerFixture table("a/metrics.csv", "step,loss\n0,3\n");
        QCOMPARE(table.append(""), Values());
        QCOMPARE(table.append("1,2\n2,1"), (Values{3, 2}));
        QCOMPARE(table.append(".25\n"), (Values{3, 2, 1.25}));
        TailerFixture events("a/events.out.tfevents.1", events::encodeLosses(0, 1));
        QCOMPARE(events.append(events::encodeLosses(1, 2).substr(0, 20)), Values{0});
        QCOMPARE(events.append(events::encodeLosses(1, 2).substr(20)), (Values{0, 1}));
    }

    void completedPartialLineCreatesNoSecondRun()
    {
        TailerFixture fixture("a/train.log", "loss=3 step=10\nloss=2 step=20\nloss=1 step=3");
        QCOMPARE(fixture.append("0\n"), (Values{3, 2, 1}));
        QCOMPARE(fixture.workspace.listEntries().size(), 1);
    }

    void pollReadsOnlyAppendedBytes()
    {
        TailerFixture fixture("a/events.out.tfevents.1", events::encodeLosses(0, 100'000));
        fixture.append(events::encodeLosses(100'000, 100'001));
        const std::uint64_t initialBytes = getProcessReadBytes();
        QVERIFY(initialBytes > 4'000'000);
        QCOMPARE(fixture.append(events::encodeLosses(100'001, 100'002)).size(), 100'002);
        QCOMPARE_LT(getProcessReadBytes() - initialBytes, 100'000);
    }

    void growingRunIsStoredUnlessDeleted()
    {
        TailerFixture fixture("a/metrics.csv", "step,loss\n0,3\n", 0ms);
        fixture.append("1,2\n");
        fixture.append("2,1\n");
        QCOMPARE(fixture.loadStoredLosses("a"), (Values{3, 2, 1}));
        fixture.workspace.removeRun(fixture.workspace.findByName("a")->id);
        fixture.append("3,0\n");
        QVERIFY(fixture.workspace.listEntries().empty());
    }

    void rewrittenLogPreservesOldRun()
    {
        TailerFixture fixture("a/metrics.csv", "step,loss\n0,3\n");
        fixture.append("1,2\n");
        fixture.append("2,1\n");
        // Lightning rewrites the file when it adds a column; it is still the same run.
        fixture.directory.writeFile("logs/a/metrics.csv", "acc,step,loss\n,0,3\n,1,2\n,2,1\n");
        QCOMPARE(fixture.append("1,3,0.5\n"), (Values{3, 2, 1, 0.5}));
        fixture.directory.writeFile("logs/a/metrics.csv", "step,loss\n0,9\n");
        QCOMPARE(fixture.tailer.poll().newRunIds.size(), 1);
        QCOMPARE(fixture.loadStoredLosses("a"), (Values{3, 2, 1, 0.5}));
        QCOMPARE(fixture.loadStoredLosses("a-2"), Values{9});
    }

    void recopiedLogStaysOneRun()
    {
        TailerFixture fixture("a/metrics.csv", "step,loss\n0,3\n1,2\n2,1\n", 0ms);
        fixture.directory.writeFile("logs/a/metrics.csv", "step,loss\n0,3\n");
        QCOMPARE(fixture.append("1,2\n"), Values());
        fixture.append("2,1\n3,0.5\n");
        QCOMPARE(fixture.workspace.listEntries().size(), 1);
        QCOMPARE(fixture.loadStoredLosses("a"), (Values{3, 2, 1, 0.5}));
    }

    void firstEpochProgressBarIsOneRun()
    {
        const auto formatProgressBar = [](int batch) {
            return TranslatableString("", "%1/90 [=>..] - ETA: 3s - loss: %1.5\n").arg(batch);
        };
        TailerFixture fixture("train.log", "Epoch 1/5\n" + formatProgressBar(10) + formatProgressBar(11), 0ms);
        fixture.append(formatProgressBar(12));
        fixture.append(formatProgressBar(13));
        QCOMPARE(fixture.workspace.listEntries().size(), 1);
        QCOMPARE(fixture.loadStoredLosses("logs"), Values{13.5});
        fixture.directory.writeFile("logs/train.log", "Epoch 1/5\n" + formatProgressBar(20) + formatProgressBar(21) +
                                                          formatProgressBar(22) + formatProgressBar(23) +
                                                          formatProgressBar(24));
        importPaths(fixture.workspace, {fixture.directory / "logs"});
        QCOMPARE(fixture.loadStoredLosses("logs"), Values{13.5});
        QCOMPARE(fixture.workspace.listEntries().size(), 2);
    }

    void unsavedPointsAreStoredWhenTailingStops()
    {
        TailerFixture fixture("a/metrics.csv", "step,loss\n0,3\n");
        fixture.append("1,2\n");
        fixture.tailer.setPaths({});
        fs::rename(fixture.directory / "logs", fixture.directory / "away");
        fixture.tailer.poll();
        QCOMPARE(fixture.loadStoredLosses("a"), (Values{3, 2}));
        fs::rename(fixture.directory / "away", fixture.directory / "logs");
        {
            LogTailer shortLivedTailer(fixture.workspace);
            shortLivedTailer.setPaths({fixture.directory / "logs"});
            shortLivedTailer.poll();
            fixture.append("2,1\n");
            shortLivedTailer.poll();
        }
        QCOMPARE(fixture.loadStoredLosses("a"), (Values{3, 2, 1}));
    }

    void newerConfigBelongsToNextRun()
    {
        TailerFixture fixture("a/metrics.csv", "step,loss\n0,3\n");
        fixture.directory.writeFile("logs/a/config.yaml", "lr: 0.1\n");
        fixture.tailer.setPaths({fixture.directory / "logs/a"});
        fixture.append("1,2\n");
        fixture.directory.writeFile("logs/a/config.yaml", "lr: 0.25\n");
        fixture.tailer.poll();
        fixture.directory.writeFile("logs/a/metrics.csv", "step,loss\n0,9\n1,8\n");
        fixture.tailer.poll();
        for (const auto& [name, learningRate] : {std::pair("a", "0.1"), {"a-2", "0.25"}}) {
            QCOMPARE(toString(Workspace::loadInfo(*fixture.workspace.findByName(name)).settings.at("lr")),
                     learningRate);
        }
    }

    void newRunAtPathOfDeletedRunIsStored()
    {
        TailerFixture fixture("a/metrics.csv", "step,loss\n0,3\n", 0ms);
        fixture.append("1,2\n");
        fixture.workspace.removeRun(fixture.workspace.findByName("a")->id);
        fixture.directory.writeFile("logs/a/metrics.csv", "step,loss\n0,9\n");
        fixture.append("1,8\n");
        QCOMPARE(fixture.loadStoredLosses("a"), (Values{9, 8}));
    }

    void baselineIsUnchangedWhenRerunOverwritesLogs()
    {
        TailerFixture fixture("a/metrics.csv", "step,loss\n0,3\n1,2\n");
        Run baseline = Workspace::loadRun(*fixture.workspace.findByName("a"));
        baseline.info.command.arguments = {"python", "train.py"};
        const std::vector storedEntries{fixture.workspace.saveRun(baseline)};
        fixture.directory.writeFile("logs/a/metrics.csv", "step,loss\n0,9\n");
        fixture.tailer.poll();
        QVERIFY(fixture.workspace.listEntries() == storedEntries);
    }

    void newAndInitiallyEmptyLogsAreDiscovered()
    {
        TailerFixture fixture("a/train.log", "Loading the data\n");
        fixture.directory.writeFile("logs/b/deep/metrics.csv", "step,loss\n0,1\n");
        QTRY_VERIFY((fixture.tailer.poll(), fixture.workspace.findByName("b/deep")));
        fixture.append("step 0 loss 3\nstep 1 loss 2\n");
        QTRY_VERIFY((fixture.tailer.poll(), fixture.workspace.findByName("a")));
        QCOMPARE(fixture.loadStoredLosses("a"), (Values{3, 2}));
    }

    void restartedTailerUpdatesOnlyStoredRuns()
    {
        TailerFixture fixture("a/metrics.csv", "step,loss\n0,3\n");
        fixture.directory.writeFile("logs/a/metrics.csv", "step,loss\n0,3\n1,2\n");
        fixture.directory.writeFile("logs/unwanted/metrics.csv", "step,loss\n0,1\n");
        LogTailer restartedTailer(fixture.workspace, 0ms);
        restartedTailer.setPaths({fixture.directory / "logs"});
        QCOMPARE(restartedTailer.poll().updatedRuns.size(), 1);
        QCOMPARE(fixture.loadStoredLosses("a"), (Values{3, 2}));
        QCOMPARE(fixture.workspace.listEntries().size(), 1);
    }
};

QTEST_GUILESS_MAIN(LogTailerTest)
#include "logtailer_test.moc"
