// Saving, loading, renaming and removing runs in a workspace.
#include "core/base/translation.h"
#include "core/run/trace.h"
#include "core/store/writebatch.h"
#include "tests/store/fullrun.h"
#include "tests/support/messages.h"

#include <future>

using namespace rundiff;
using namespace rundiff::test;
namespace fs = std::filesystem;

namespace {

using Names = std::vector<std::string>;

Run makeNamedRun(const std::string& name, double value = 1)
{
    Run run = makeRun(name, {makeCurve("loss", 1000, [&](int) { return value; })});
    run.info.id = Workspace::generateId();
    return run;
}

Names listRunNames(const Workspace& workspace)
{
    Names names;
    std::ranges::transform(workspace.listEntries(), std::back_inserter(names), &RunEntry::name);
    return names;
}

/// Has a failure with a nested cause, and warnings and omissions with and without ids.
Run makeRunWithMessages()
{
    const Message cause("test.cause", {"7"}, "Cause 7.");
    Run run = makeNamedRun("a");
    run.info.failure = {"test.failure", {"a.log", cause}, "a.log: Cause 7."};
    run.info.warnings = {"No id.", cause};
    run.trace = std::make_shared<const Trace>(Trace{.omissions = {joinMessages(cause, "No id.")}});
    return run;
}

/// Runs `code` with the run file's JSON documents as `info` and `trace`, and writes them back.
ProcessResult editJson(const RunEntry& entry, const std::string& code)
{
    const char* script = R"(import h5py, json, numpy, sys
with h5py.File(sys.argv[1], 'r+') as f:
    documents = {name: json.loads(f[name][()]) for name in ('info', 'trace')}
    exec(sys.argv[2], {}, documents)
    for name, document in documents.items():
        del f[name]
        f[name] = numpy.bytes_(json.dumps(document)))";
    return runProcess(getPythonPath(), {"-c", script, entry.file, code});
}

} // namespace

class WorkspaceTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void metricsThatDifferOnlyInInvalidUtf8StayDistinct()
    {
        const TemporaryDirectory directory;
        const auto getConstant = [](int) { return 1.0; };
        const Run run = makeRun("a", {makeCurve("loss \xe4", 2, getConstant), makeCurve("loss \xf6", 3, getConstant)});
        const Run loadedRun = Workspace::loadRun(Workspace(directory.getPath()).saveRun(run));
        QVERIFY(loadedRun.findSeries("loss \\xe4") && loadedRun.findSeries("loss \\xf6"));
        QCOMPARE(loadedRun.findSeries("loss \\xf6")->points.size(), 3);
    }

    void allRunFieldsRoundTrip()
    {
        const TemporaryDirectory directory;
        const Workspace workspace(directory / "new/directory");
        workspace.saveRun(makeFullRun());
        verifyFullRun(Workspace::loadRun(*workspace.findByName("full")));
    }

    void messageIdsAndArgumentsRoundTrip()
    {
        const TemporaryDirectory directory;
        const Run run = makeRunWithMessages();
        const Run loadedRun = Workspace::loadRun(Workspace(directory.getPath()).saveRun(run));
        QVERIFY(loadedRun.info.failure == run.info.failure);
        QVERIFY(loadedRun.info.warnings == run.info.warnings);
        QVERIFY(loadedRun.trace->omissions == run.trace->omissions);
    }

    void textKeysRemainEnglishStrings()
    {
        const TemporaryDirectory directory;
        const RunEntry entry = Workspace(directory.getPath()).saveRun(makeRunWithMessages());
        QCOMPARE(editJson(entry, "print(info['failure'], info['warnings'], trace['left_out'])").standardOutput,
                 "a.log: Cause 7. ['No id.', 'Cause 7.'] ['Cause 7. No id.']\n");
    }

    void missingOrStaleDetailsGiveMessagesWithoutIds()
    {
        const TemporaryDirectory directory;
        const RunEntry entry = Workspace(directory.getPath()).saveRun(makeRunWithMessages());
        QCOMPARE(editJson(entry, "del info['failure_message'], trace['left_out_messages']; "
                                 "info['warnings'][1:] = ['Edited.', 'Added.']")
                     .standardError,
                 "");
        const Run run = Workspace::loadRun(entry);
        QVERIFY(run.info.failure == Message("a.log: Cause 7."));
        QVERIFY(run.info.warnings == (std::vector<Message>{"No id.", "Edited.", "Added."}));
        QVERIFY(run.trace->omissions == std::vector<Message>{"Cause 7. No id."});
    }

    void textFromEarlierReleaseGetsItsId()
    {
        const TemporaryDirectory directory;
        Run run = makeNamedRun("a");
        run.trace = std::make_shared<const Trace>(
            Trace{.omissions = {"The script has no optimizer, so each backward pass is taken for a step."}});
        QCOMPARE(listMessageIds(Workspace::loadRun(Workspace(directory.getPath()).saveRun(run)).trace->omissions),
                 Names{"probe.no_optimizer"});
    }

    void formatVersion1IsReadable()
    {
        verifyFullRun(Workspace::loadRun({.file = getSourcePath("tests/store/format1.h5")}));
    }

    void metricFilterLimitsLoadedSeries()
    {
        const TemporaryDirectory directory;
        const Run run = Workspace::loadRun(Workspace(directory.getPath()).saveRun(makeFullRun()),
                                           [](const auto& name) { return name == "acc"; });
        QCOMPARE(run.series.size(), 1);
        QCOMPARE(run.info.metrics.size(), 2);
    }

    void documentedH5pyExampleReadsRun()
    {
        const TemporaryDirectory directory;
        Workspace(directory.getPath()).saveRun(makeRun("lenet", {makeCurve("train/loss", 3, [](int step) {
                                                           return 3 - step;
                                                       })}));
        const std::string page = readFile(getSourcePath("docs/workspace.md"));
        const std::size_t begin = page.find('\n', page.find("```python"));
        const std::string example = page.substr(begin, page.find("```", begin) - begin);
        const ProcessResult result =
            runProcess(getPythonPath(), {"-c", "import os, sys; os.chdir(sys.argv[1])" + example, directory.getPath()});
        VERIFY_CONTAINS(result.standardOutput + result.standardError, "[0 1 2] [3. 2. 1.]");
    }

    void arbitraryRunNameRoundTrips()
    {
        const TemporaryDirectory directory;
        const Workspace workspace(directory / "w");
        const Names names{"%2F", "../up", ".hidden", "a/b", "line\nbreak", "run2", "run10", "x.0123456789abcdef",
                          "运行"};
        for (const std::string& name : names) {
            workspace.saveRun(makeNamedRun(name));
        }
        QCOMPARE(listRunNames(workspace), names);
        QVERIFY(workspace.saveRun(makeNamedRun(std::string(500, '/') + "end")).name.ends_with("///end"));
    }

    void duplicateNameGetsNumericSuffix()
    {
        const TemporaryDirectory directory;
        const Workspace workspace(directory.getPath());
        workspace.saveRun(makeNamedRun("a"));
        QCOMPARE(workspace.saveRun(makeNamedRun("a")).name, "a-2");
        VERIFY_THROWS_MESSAGE("store.duplicate_run_name", workspace.renameRun(workspace.findByName("a")->id, "a-2"));
    }

    void overwritePreservesNameAndAnnotations()
    {
        const TemporaryDirectory directory;
        const Workspace workspace(directory.getPath());
        Run run = makeNamedRun("a");
        workspace.saveRun(run);
        workspace.renameRun(run.info.id, "mine");
        workspace.annotateRun(run.info.id, {.notes = "look here"});
        run.series.front().points.values.front() = 7;
        const Run loadedRun = Workspace::loadRun(workspace.saveRun(run));
        QCOMPARE(listRunNames(workspace), Names{"mine"});
        QCOMPARE(loadedRun.info.annotations.notes, "look here");
        QCOMPARE(loadedRun.series.front().points.values.front(), 7.0);
    }

    void removedRunCanBeRestored()
    {
        const TemporaryDirectory directory;
        const Workspace workspace(directory.getPath());
        const RunEntry entry = workspace.saveRun(makeFullRun());
        workspace.removeRun(entry.id);
        QCOMPARE(listRunNames(workspace), Names{});
        workspace.saveRun(makeNamedRun("full"));
        verifyFullRun(Workspace::loadRun(workspace.restoreRun(entry.id)));
        QCOMPARE(listRunNames(workspace), (Names{"full", "full-2"}));
    }

    void stagedRunsAreHiddenAndStaleBatchesRemoved()
    {
        const TemporaryDirectory directory;
        const Workspace workspace(directory.getPath());
        const fs::path staleFile = directory.writeFile(".staging/dead/half", "x");
        WriteBatch activeBatch(workspace);
        activeBatch.stageRun(makeNamedRun("a"));
        workspace.saveRun(makeNamedRun("b"));
        QCOMPARE(listRunNames(workspace), Names{"b"});
        QVERIFY(!fs::exists(staleFile));
        activeBatch.publishRuns();
        QCOMPARE(listRunNames(workspace), (Names{"a", "b"}));
    }

    void concurrentReaderNeverSeesPartialRun()
    {
        const TemporaryDirectory directory;
        const Workspace workspace(directory.getPath());
        const RunEntry entry = workspace.saveRun(makeNamedRun("a", 1));
        auto writer = std::async(std::launch::async, [&] {
            for (int value = 2; value <= 60; ++value) {
                Run run = makeNamedRun("a", value);
                run.info.id = entry.id;
                workspace.saveRun(run);
            }
        });
        for (double lastValue = 0; lastValue < 60;) {
            const bool isWriterDone = writer.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
            const std::vector<double> values = Workspace::loadRun(entry).series.at(0).points.values;
            QVERIFY(values.front() >= (isWriterDone ? 60 : std::max(lastValue, 1.0)) &&
                    values == std::vector(1000, values.front()));
            lastValue = values.front();
        }
    }

    void copiedFilesGetUniqueNamesAndIds()
    {
        const TemporaryDirectory directory;
        const Workspace workspace(directory.getPath());
        const RunEntry entry = workspace.saveRun(makeNamedRun("a"));
        fs::copy_file(entry.file, directory / "a.h5");
        fs::copy_file(entry.file, directory / ("b." + entry.id + ".h5"));
        QCOMPARE(listRunNames(workspace), (Names{"a", "a-2", "b"}));
        QVERIFY(workspace.findByName("b")->id != entry.id);
    }

    void existingRunKeepsNameAndIdAfterCopy()
    {
        const TemporaryDirectory directory;
        const Workspace workspace(directory / "mine");
        Run existingRun = makeNamedRun("lenet", 1);
        existingRun.info.id = "ffffffffffffffff";
        workspace.saveRun(existingRun);
        const RunEntry copiedEntry = Workspace(directory / "theirs").saveRun(makeNamedRun("lenet", 2));
        // File timestamps have a coarse resolution.
        QTest::qSleep(30);
        for (const char* name : {"lenet.0000000000000000.h5", "a.ffffffffffffffff.h5"}) {
            fs::copy_file(copiedEntry.file, workspace.getDirectory() / name);
            fs::permissions(workspace.getDirectory() / name, fs::perms::owner_read);
        }
        for (int iteration = 0; iteration < 2; ++iteration) {
            QCOMPARE(listRunNames(workspace), (Names{"a", "lenet", "lenet-2"}));
            QCOMPARE(workspace.findById(existingRun.info.id)->name, "lenet");
            QCOMPARE(Workspace::loadRun(*workspace.findByName("lenet-2")).series.at(0).points.values.at(0), 2.0);
            QTest::qSleep(30);
            workspace.saveRun(existingRun);
        }
        QCOMPARE(Workspace::loadInfo(workspace.annotateRun("0000000000000000", {.notes = "theirs"})).annotations.notes,
                 "theirs");
    }

    void runRenamedAfterListingIsLoadable()
    {
        const TemporaryDirectory directory;
        const Workspace workspace(directory.getPath());
        const RunEntry entry = workspace.saveRun(makeFullRun());
        workspace.renameRun(entry.id, "other");
        verifyFullRun(Workspace::loadRun(entry));
    }

    void repeatedDeletionPreservesTrashedRun()
    {
        const TemporaryDirectory directory;
        const Workspace workspace(directory.getPath());
        const std::string id = workspace.saveRun(makeFullRun()).id;
        workspace.removeRun(id);
        VERIFY_THROWS_MESSAGE("store.run_not_found", workspace.removeRun(id));
        verifyFullRun(Workspace::loadRun(workspace.restoreRun(id)));

        workspace.removeRun(id);
        Run nextRun = makeNamedRun("next");
        nextRun.info.id = id;
        workspace.removeRun(workspace.saveRun(nextRun).id);
        QCOMPARE(listRunNames(Workspace(directory / ".trash")), (Names{"full", "next"}));
        QCOMPARE(workspace.restoreRun(id).name, "next");
    }
};

QTEST_GUILESS_MAIN(WorkspaceTest)
#include "workspace_test.moc"
