#include "core/base/translation.h"
#include "core/ingest/importjob.h"
#include "core/ingest/sourceimport.h"
#include "core/settings/settings.h"
#include "tests/import/eventwriter.h"
#include "tests/support/fixtures.h"

using namespace rundiff;
using namespace rundiff::test;
namespace fs = std::filesystem;

namespace {

std::vector<double> loadLosses(const RunEntry& entry)
{
    return Workspace::loadRun(entry).findSeries("loss")->points.values;
}

} // namespace

class ImportJobTest : public QObject {
    Q_OBJECT

    std::optional<TemporaryDirectory> m_directory;

    Workspace getWorkspace() const { return Workspace(*m_directory / "workspace"); }
    fs::path writeFile(const std::string& file, const std::string& bytes) const
    {
        return m_directory->writeFile(file, bytes);
    }
    ImportOutcome importPath(const fs::path& path) const { return importPaths(getWorkspace(), {*m_directory / path}); }

    /// Stores `run` as if release 0.1.0 had imported it from `source`.
    RunEntry saveMisreadRun(Run run, const fs::path& source,
                            const std::string& filesDigest = Workspace::deriveId("")) const
    {
        run.info.source = *m_directory / source;
        run.info.id = makeSubrunId({.path = run.info.source}, "");
        run.info.sourceSignature = filesDigest + Workspace::deriveId("0.1.0") + '1';
        run.info.annotations.notes = "mine";
        return getWorkspace().saveRun(run);
    }

private Q_SLOTS:
    void init() { m_directory.emplace(); }

    void reimportUpdatesRun()
    {
        writeFile("logs/a/events.out.tfevents.1", events::encodeLosses(0, 2));
        const RunEntry firstEntry = importPath("logs").runs.at(0);
        QVERIFY(importPath("logs/a").runs.at(0) == firstEntry);
        writeFile("logs/a/events.out.tfevents.2", events::encodeLosses(2, 3));
        QCOMPARE(loadLosses(importPath("").runs.at(0)), (std::vector{0.0, 1.0, 2.0}));
        QCOMPARE(getWorkspace().listEntries().size(), 1);
    }

    void reimportRepairsCorruptRun()
    {
        writeFile("logs/a/events.out.tfevents.1", events::encodeLosses(0, 1000));
        writeFile("logs/b/events.out.tfevents.1", events::encodeLosses(0, 2));
        const RunEntry entry = importPath("logs").runs.at(0);
        getWorkspace().annotateRun(entry.id, {.notes = "mine"});
        std::string bytes = readFile(entry.file);
        bytes[bytes.size() / 2] ^= 1;
        writeFile(entry.file, bytes);
        QVERIFY_THROWS_EXCEPTION(Error, loadLosses(entry));
        QCOMPARE(loadLosses(importPath("logs").runs.at(1)).size(), 2);
        importPaths(getWorkspace(), {*m_directory / "logs"}, {}, {}, {.repairsCorruptRuns = true});
        QCOMPARE(loadLosses(entry).size(), 1000);
        QCOMPARE(Workspace::loadInfo(entry).annotations.notes, "mine");
    }

    void runFileWithReusedNameReplacesNoRun()
    {
        writeFile("logs/a/events.out.tfevents.1", events::encodeLosses(0, 2));
        importPath("logs/a");
        for (const double value : {5, 7, 7}) {
            Run run = makeRun("a", {makeCurve("loss", 2, [&](int) { return value; })});
            run.info.status = RunStatus::Running;
            fs::rename(Workspace(*m_directory / "theirs").saveRun(run).file, *m_directory / "a.h5");
            QVERIFY(Workspace::loadInfo(importPath("a.h5").runs.at(0)).status == RunStatus::Imported);
        }
        std::vector<double> firstLosses;
        std::ranges::transform(getWorkspace().listEntries(), std::back_inserter(firstLosses),
                               [](const RunEntry& entry) { return loadLosses(entry).front(); });
        QCOMPARE(firstLosses, (std::vector{0.0, 5.0, 7.0}));
    }

    void reusedDirectoryPreservesOldRun()
    {
        const fs::path oldLog = writeFile("logs/events.out.tfevents.1", events::encodeLosses(0, 1, 5));
        importPath("logs");
        fs::remove(oldLog);
        writeFile("logs/events.out.tfevents.2", events::encodeLosses(0, 1, 7));
        QCOMPARE(importPath("logs").runs.at(0).name, "logs-2");
        QCOMPARE(loadLosses(*getWorkspace().findByName("logs")), std::vector{5.0});
    }

    void rewrittenLogPreservesOldRun()
    {
        writeFile("logs/metrics.csv", "step,loss\n0,3\n1,2\n2,1.2");
        importPath("logs");
        writeFile("logs/metrics.csv", "step,loss,acc\n0,3,\n1,2,\n2,1.25,1\n");
        QCOMPARE(importPath("logs").runs.at(0).name, "logs");
        writeFile("logs/metrics.csv", "step,loss,acc\n0,3,\n1,7,\n2,6,1\n");
        const Message warning = importPath("logs").warnings.at(0);
        QCOMPARE(warning.id, "import.source_has_new_run");
        QCOMPARE(loadLosses(*getWorkspace().findByName("logs")), (std::vector{3.0, 2.0, 1.25}));
        QCOMPARE(importPath("logs").runs.at(0).name, "logs-2");
        QCOMPARE(getWorkspace().listEntries().size(), 2);
    }

    void shorterRunWithSamePrefixPreservesOldRun()
    {
        writeFile("logs/metrics.csv", "epoch,loss\n0,3\n1,2\n2,1\n");
        importPath("logs");
        writeFile("logs/metrics.csv", "epoch,loss\n0,3\n1,7\n");
        importPath("logs");
        QCOMPARE(loadLosses(*getWorkspace().findByName("logs")), (std::vector{3.0, 2.0, 1.0}));
    }

    void settingsUpdateOnlyWhenLogsChange()
    {
        const auto writeAndReadLearningRate = [&](const std::string& file, const std::string& bytes) {
            writeFile(file, bytes);
            return toString(getSettingOrNull(Workspace::loadInfo(importPath("logs").runs.at(0)).settings, "lr"));
        };
        writeAndReadLearningRate("logs/metrics.csv", "step,loss\n0,3\n1,2\n");
        QCOMPARE(writeAndReadLearningRate("logs/config.yaml", "lr: 0.1\n"), "0.1");
        QCOMPARE(writeAndReadLearningRate("logs/config.yaml", "lr: 0.25\n"), "0.1");
        QCOMPARE(writeAndReadLearningRate("logs/metrics.csv", "step,loss\n0,3\n1,2\n2,1\n"), "0.25");
    }

    void unreadableLogPreservesStoredPoints()
    {
        writeFile("logs/events.out.tfevents.1", events::encodeLosses(0, 1));
        writeFile("logs/events.out.tfevents.2", events::encodeLosses(1, 2));
        importPath("logs");
        writeFile("logs/events.out.tfevents.2", "version https://git-lfs.github.com/spec/v1");
        QCOMPARE(loadLosses(importPath("logs").runs.at(0)), (std::vector{0.0, 1.0}));
    }

    void addedValidationDirectoryMergesIntoOneRun()
    {
        writeFile("fit/train/events.out.tfevents.1", events::encodeLosses(0, 2));
        getWorkspace().annotateRun(importPath("").runs.at(0).id, {.notes = "mine"});
        attachMetadata(getWorkspace(), getWorkspace().listEntries().at(0), {writeFile("frozen", "torch==2.1.0\n")});
        writeFile("fit/validation/events.out.tfevents.2", events::encodeLosses(0, 1));
        importPath("");
        QCOMPARE(getWorkspace().listEntries().size(), 1);
        QCOMPARE(Workspace::loadInfo(*getWorkspace().findByName("fit")).annotations.notes, "mine");
        QVERIFY(Workspace::loadInfo(*getWorkspace().findByName("fit")).packages.contains("torch"));
    }

    void secondAttemptPreservesFirstAttempt()
    {
        writeFile("logs/events.out.tfevents.1", events::encodeLosses(0, 2));
        importPath("logs");
        writeFile("logs/events.out.tfevents.2", events::encodeLosses(0, 2, 5));
        const std::vector<RunEntry> runs = importPath("logs").runs;
        QCOMPARE(getWorkspace().listEntries().size(), 2);
        QCOMPARE(loadLosses(runs.at(0)), (std::vector{0.0, 1.0}));
        QCOMPARE(findLatestAttempt(runs)->name, "logs/attempt-2");
        QVERIFY(importPath("logs").runs == runs);
    }

    void multiRunFileUpdatesAndRestoresRuns()
    {
        writeFile("all.csv", "run,step,loss\nb,0,1\na,0,2\n");
        const std::vector<RunEntry> runs = importPath("all.csv").runs;
        QVERIFY(importPath("all.csv").runs == runs);
        QVERIFY(!findLatestAttempt(runs));
        getWorkspace().removeRun(runs.at(0).id);
        QCOMPARE(importPath("all.csv").runs.size(), 2);
        writeFile("all.csv", "run,step,loss\nb,0,1\na,0,2\na,1,3\n");
        QCOMPARE(loadLosses(importPath("all.csv").runs.at(1)), (std::vector{2.0, 3.0}));
        QCOMPARE(getWorkspace().listEntries().size(), 2);
    }

    void decimalMarkOptionResolvesAmbiguousNumbers()
    {
        const fs::path file = writeFile("metrics.csv", "step;tokens\n0;1,250\n");
        const Message error = importPaths(getWorkspace(), {file}).errors.at(0);
        QCOMPARE(error.id, "import.ambiguous_decimal_mark");
        for (const auto& [decimalMark, value] : {std::pair{',', 1.25}, {'.', 1250}}) {
            QCOMPARE(Workspace::loadRun(importPaths(getWorkspace(), {file}, {}, {}, {decimalMark}).runs.at(0))
                         .series.at(0)
                         .points.values.at(0),
                     value);
        }
        QCOMPARE(getWorkspace().listEntries().size(), 1);
    }

    void attachedMetadataPersistsAcrossUpdate()
    {
        writeFile("logs/metrics.csv", "step,loss\n0,3\n");
        const RunEntry run = importPath("logs").runs.at(0);
        attachMetadata(getWorkspace(), run,
                       {writeFile("frozen", "torch==2.1.0\n"), writeFile("mine.yaml", "password: hunter2\n")});
        QVERIFY_THROWS_EXCEPTION(Error, attachMetadata(getWorkspace(), run, {writeFile("prose", "Dear diary\n")}));
        writeFile("logs/metrics.csv", "step,loss\n0,3\n1,2\n");
        const RunInfo info = Workspace::loadInfo(importPath("logs").runs.at(0));
        QCOMPARE(toString(info.packages.at("torch")), "2.1.0");
        QCOMPARE(toString(info.settings.at("password")), "***");
    }

    void attachedSettingOverridesDirectoryConfig()
    {
        writeFile("r/config.yaml", "lr: 1\nwidth: 1\n");
        writeFile("r/log.csv", "step,loss\n0,4\n");
        attachMetadata(getWorkspace(), importPath("r").runs.at(0), {writeFile("mine.yaml", "lr: 2\n")});
        writeFile("r/config.yaml", "lr: 1\nwidth: 3\n");
        for (const char* rows : {"0,4\n1,3\n", "0,4\n1,3\n2,2\n"}) {
            writeFile("r/log.csv", std::string("step,loss\n") + rows);
            const Properties settings = Workspace::loadInfo(importPath("r").runs.at(0)).settings;
            QCOMPARE(toString(settings.at("lr")) + toString(settings.at("width")), "23");
        }
    }

    void singlePointPersistsAfterFileRemoval()
    {
        writeFile("r/train.csv", "step,loss\n0,4\n1,3\n");
        const fs::path scores = writeFile("r/test.csv", "step,accuracy\n1,9\n");
        importPath("r");
        fs::remove(scores);
        importPath("r");
        writeFile("r/train.csv", "step,loss\n0,4\n1,3\n2,2\n");
        const Run run = Workspace::loadRun(importPath("r").runs.at(0));
        QCOMPARE(getWorkspace().listEntries().size(), 1);
        QVERIFY(run.findSeries("accuracy") && run.findSeries("loss")->points.size() == 3);
    }

    void misreadRunIsCorrectedInPlace_data()
    {
        QTest::addColumn<bool>("hasGrown");
        QTest::addColumn<bool>("isBaseline");
        QTest::newRow("same files") << false << false;
        QTest::newRow("grown since") << true << false;
        QTest::newRow("a baseline") << false << true;
    }

    void misreadRunIsCorrectedInPlace()
    {
        QFETCH(bool, hasGrown);
        QFETCH(bool, isBaseline);
        writeFile("r/log.csv", "frame,loss\n10,4\n20,3\n30,2\n40,1\n");
        Run misreadRun = makeRun("best", {makeCurve("loss", 3, [](int step) { return 4 - step; }),
                                          makeCurve("pid", 1, [](int) { return 7; })});
        misreadRun.info.command.arguments.assign(isBaseline, "train");
        saveMisreadRun(misreadRun, "r",
                       hasGrown ? Workspace::deriveId("")
                                : computeFilesSignature(findRuns({*m_directory / "r"}).runs.at(0)));
        const Run run = Workspace::loadRun(importPath("r").runs.at(0));
        QCOMPARE(getWorkspace().listEntries().size(), 1);
        QCOMPARE(run.info.name + ' ' + run.info.annotations.notes, "best mine");
        QCOMPARE(run.series.size(), 1);
        QCOMPARE(run.findSeries("loss")->points.steps, (std::vector<std::int64_t>{10, 20, 30, 40}));
        QCOMPARE(run.info.command.arguments, misreadRun.info.command.arguments);
    }

    void olderReleaseRunWithDifferentValuesIsPreserved()
    {
        writeFile("r/log.csv", "step,loss\n0,4\n1,3\n2,2\n");
        saveMisreadRun(makeRun("old", {makeCurve("loss", 3, [](int step) { return 9 - step; })}), "r");
        importPath("r");
        QCOMPARE(getWorkspace().listEntries().size(), 2);
        QCOMPARE(loadLosses(getWorkspace().findByName("old").value()).front(), 9.0);
    }

    void splitMisreadRunPropagatesNameAndNotes()
    {
        writeFile("r/log.csv", "seed,frame,loss\n1,0,8\n1,5,7\n2,0,6\n2,5,5\n");
        saveMisreadRun(makeRun("best", {makeCurve("loss", 4, [](int step) { return 8 - step; })}), "r");
        importPath("r");
        std::string listing;
        for (const RunEntry& entry : getWorkspace().listEntries()) {
            listing += entry.name + ' ' + Workspace::loadInfo(entry).annotations.notes + ' ';
        }
        QCOMPARE(listing, "best/seed=1 mine best/seed=2 mine ");
    }

    void mergedMisreadRunsPropagateNameAndNotes()
    {
        writeFile("live/plots/metrics/loss.tsv", "step\tloss\n0\t4\n1\t3\n");
        writeFile("live/plots/metrics/acc.tsv", "step\tacc\n0\t0\n1\t1\n");
        saveMisreadRun(makeRun("best", {makeCurve("loss", 2, [](int step) { return 4 - step; })}),
                       "live/plots/metrics/loss.tsv");
        saveMisreadRun(makeRun("plots/metrics/acc", {makeCurve("acc", 2, [](int step) { return step; })}),
                       "live/plots/metrics/acc.tsv");
        const Run run = Workspace::loadRun(importPath("live").runs.at(0));
        QCOMPARE(getWorkspace().listEntries().size(), 1);
        QCOMPARE(run.info.name + ' ' + run.info.annotations.notes, "best mine");
        QCOMPARE(run.series.size(), 2);
    }

    void duplicateNameIsQualifiedByDirectories()
    {
        writeFile("old/logs/v0/metrics.csv", "step,loss\n0,1\n");
        writeFile("new/logs/v0/metrics.csv", "step,loss\n0,2\n");
        QCOMPARE(importPath("old/logs").runs.at(0).name, "v0");
        QCOMPARE(importPath("new/logs").runs.at(0).name, "new/logs/v0");
    }

    void emptyLogIsErrorOnlyIfPathHasNoRun()
    {
        writeFile("logs/none/events.out.tfevents.1", events::encodeHeader());
        const Message error = importPath("logs").errors.at(0);
        QCOMPARE(error.id, "import.source_without_scalars");
        QVERIFY(error.arguments.at(0).text.ends_with("none"));
        writeFile("logs/good/events.out.tfevents.1", events::encodeLosses(0, 1));
        const ImportOutcome outcome = importPath("logs");
        QCOMPARE(outcome.runs.size(), 1);
        QVERIFY(outcome.errors.empty());
        QVERIFY(outcome.warnings.at(0) == error);
    }

    void cancelledImportStoresNoPartialRun()
    {
        const fs::path log = writeFile("logs/events.out.tfevents.1", events::encodeLosses(0, 200'000));
        std::stop_source stopSource;
        double firstFraction = -1;
        const ImportOutcome outcome = importPaths(getWorkspace(), {log}, stopSource.get_token(), [&](double fraction) {
            firstFraction = stopSource.request_stop() ? fraction : firstFraction;
        });
        QVERIFY(firstFraction > 0 && firstFraction < 0.5);
        QVERIFY(outcome.isCancelled);
        QVERIFY(getWorkspace().listEntries().empty());
    }

    void externalRunFileIsImportedOnce()
    {
        const RunEntry externalEntry =
            Workspace(*m_directory / "theirs").saveRun(makeRun("sent", {makeCurve("loss", 1, [](int) { return 4; })}));
        importPath(externalEntry.file);
        QCOMPARE(loadLosses(importPath(externalEntry.file).runs.at(0)), std::vector{4.0});
        QCOMPARE(getWorkspace().listEntries().size(), 1);
    }
};

QTEST_GUILESS_MAIN(ImportJobTest)
#include "importjob_test.moc"
