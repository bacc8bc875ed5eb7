// Merging the traces of several processes, in cases that are hard to provoke with real processes.
#include "core/journal/processmerge.h"
#include "core/run/untraced.h"
#include "tests/support/messages.h"

#include <deque>

using namespace rundiff;

namespace {

/// A command's processes, in the order of their start.
class CommandFixture {
public:
    struct Options {
        RunStatus status = RunStatus::Finished;
        std::size_t rank = 0;
        int rankCount = 1;
        std::int64_t restartCount = 0;
    };

    /// The process has a step for each of `losses`. All processes overlap in time.
    RunInfo& addProcess(const std::vector<float>& losses, const Options& options)
    {
        const std::int64_t id = std::ssize(m_entries) + 1;
        Entry& entry = m_entries.emplace_back(
            Entry{.process = {.sortKey = {id}, .id = id, .restartCount = options.restartCount},
                  .trace = {.rankCount = options.rankCount, .sites = {{.site = {.module = std::to_string(id)}}}},
                  .info = {.status = options.status},
                  .rank = options.rank});
        for (const float loss : losses) {
            entry.trace.tensorRecords.push_back({.step = std::ssize(entry.trace.steps)});
            entry.trace.steps.push_back({.wallTime = 1, .loss = loss});
        }
        return entry.info;
    }

    Trace mergeTraces()
    {
        std::vector<ProcessTrace> processes;
        // Journals are found in any order.
        for (Entry& entry : m_entries) {
            processes.insert(processes.begin(), {&entry.process, entry.rank, &entry.trace, &entry.info});
        }
        return mergeProcessTraces(processes);
    }

private:
    struct Entry {
        journal::ProcessIdentity process;
        Trace trace;
        RunInfo info;
        std::size_t rank = 0;
    };

    std::deque<Entry> m_entries;
};

std::vector<float> getLosses(const Trace& trace)
{
    std::vector<float> losses;
    std::ranges::transform(trace.steps, std::back_inserter(losses), &StepSummary::loss);
    return losses;
}

} // namespace

class ProcessMergeTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void laterTrainingFollowsAndAddsOnlyCumulativeSettings()
    {
        CommandFixture command;
        RunInfo& firstInfo = command.addProcess({1, 2}, {});
        RunInfo& secondInfo = command.addProcess({3}, {});
        firstInfo.settings = secondInfo.settings = {{"env_read.DATA", true}, {"optimizer.lr", 0.5}};
        const Trace trace = command.mergeTraces();
        QCOMPARE(getLosses(trace), (std::vector<float>{1, 2, 3}));
        QVERIFY(trace.isValid() && trace.omissions.empty());
        QCOMPARE(trace.sites[trace.getTensorRecords(2).front().siteIndex].site.module, "2");
        QVERIFY(hasMultipleTrainings(firstInfo) || hasMultipleTrainings(secondInfo));
        QCOMPARE(firstInfo.settings.size(), 2);
        QVERIFY(secondInfo.settings == (Properties{{"env_read.DATA", true}}));
    }

    void trainingAfterKilledProcessIsExcluded()
    {
        CommandFixture command;
        command.addProcess({1, 2}, {.status = RunStatus::Imported});
        command.addProcess({3}, {});
        const Trace trace = command.mergeTraces();
        QCOMPARE(getLosses(trace), (std::vector<float>{1, 2}));
        QCOMPARE(trace.omissions.at(0).id, "import.later_trainings_excluded");
        QCOMPARE(test::getArgumentTexts(trace.omissions.at(0)), (std::vector<std::string>{"1"}));
        QCOMPARE(trace.omissions.at(1).id, "import.unterminated_journal");
        QCOMPARE(test::getArgumentTexts(trace.omissions.at(1)), (std::vector<std::string>{"2"}));
    }

    void runningProcessExcludesNothing()
    {
        CommandFixture command;
        command.addProcess({1, 2}, {.status = RunStatus::Running});
        QVERIFY(command.mergeTraces().omissions.empty());
    }

    void restartFromUntracedWeightsExcludesPreviousAttempt()
    {
        CommandFixture command;
        const RunInfo& failedInfo = command.addProcess({1, 2}, {.status = RunStatus::Failed});
        const RunInfo& restartInfo = command.addProcess({4, 5}, {.restartCount = 1});
        const Trace trace = command.mergeTraces();
        QCOMPARE(getLosses(trace), (std::vector<float>{4, 5}));
        QVERIFY(trace.isValid() && failedInfo.status != RunStatus::Failed);
        QVERIFY(!hasMultipleTrainings(failedInfo) && !hasMultipleTrainings(restartInfo));
        QCOMPARE(trace.omissions.at(0).id, "import.restart_from_untraced_weights");
        QCOMPARE(test::getArgumentTexts(trace.omissions.at(0)), (std::vector<std::string>{"2"}));
    }

    void rankWithoutJournalDoesNotMixAttempts()
    {
        CommandFixture command;
        command.addProcess({}, {.status = RunStatus::Imported, .rank = 1, .rankCount = 2});
        command.addProcess({2}, {.rank = 0, .rankCount = 2, .restartCount = 1});
        command.addProcess({4}, {.rank = 1, .rankCount = 2, .restartCount = 1});
        QCOMPARE(getLosses(command.mergeTraces()), std::vector<float>{3});
    }

    void stepsMissingOnSomeRanksAreExcluded()
    {
        CommandFixture command;
        command.addProcess({2}, {.rank = 0, .rankCount = 2});
        command.addProcess({4, 5}, {.rank = 1, .rankCount = 2});
        const Trace trace = command.mergeTraces();
        QCOMPARE(trace.omissions.at(0).id, "import.partial_rank_steps_excluded");
        QCOMPARE(test::getArgumentTexts(trace.omissions.at(0)), (std::vector<std::string>{"1"}));
    }
};

QTEST_GUILESS_MAIN(ProcessMergeTest)
#include "processmerge_test.moc"
