// From tensors to a stored trace, without PyTorch.
#include "core/import/formats/journal/journalformat.h"
#include "core/import/readrun.h"
#include "core/store/workspace.h"
#include "core/trace/tracer.h"
#include "tests/support/messages.h"

using namespace rundiff;
using namespace rundiff::test;

namespace {

/// One rank of a run whose tensors are single numbers.
class RankFixture {
public:
    RankFixture(const TemporaryDirectory& scratch, int rank, int rankCount,
                std::optional<Tracer::StepRange> fullTraceRange = {})
        : m_journal(journal::makeFilePath(scratch.getPath(), rank)), tracer(m_journal, fullTraceRange)
    {
        tracer.setWorldSize(rankCount);
    }

    void recordValue(Phase phase, TensorRole role, float value, bool isSummarized = true)
    {
        tracer.recordTensor({tracer.registerSite({{phase, role, "fc", "weight"}}, isSummarized), 0, {&value}});
    }

    void runStep(float loss, float gradient, bool beginsStep = true)
    {
        if (tracer.needsFullTrace()) {
            recordValue(Phase::Forward, TensorRole::Input, 1, false);
        }
        recordValue(Phase::Forward, TensorRole::Loss, loss);
        tracer.endPass(4, 0, 0);
        recordValue(Phase::Gradient, TensorRole::Gradient, gradient);
        recordValue(Phase::Update, TensorRole::Weight, -gradient);
        tracer.endUpdate(beginsStep, false);
    }

    void finishRun()
    {
        tracer.finishTrace();
        m_journal.writeEnd(RunStatus::Finished);
    }

private:
    journal::Writer m_journal;

public:
    Tracer tracer;
};

Run readRanks(const TemporaryDirectory& scratch, std::initializer_list<int> ranks)
{
    std::vector<ParsedLog> parsedLogs;
    for (const int rank : ranks) {
        journal::Reader reader(journal::makeFilePath(scratch.getPath(), rank));
        reader.readNewRecords();
        parsedLogs.push_back(parseJournal(reader));
    }
    return mergeParsedLogs(std::move(parsedLogs));
}

Run traceTwoRanks(const TemporaryDirectory& scratch, std::initializer_list<int> ranksToRead = {1, 0})
{
    for (const int rankIndex : {0, 1}) {
        RankFixture rank(scratch, rankIndex, 2);
        for (int step = 0; step < 3 + rankIndex; ++step) {
            rank.tracer.recordScalar(
                rank.tracer.registerSite({{Phase::Update, TensorRole::Option, "", "0.0.lr"}}, false),
                step < 2 ? 0.5 : 0.25);
            rank.runStep(static_cast<float>(step - 2 * rankIndex), step == 2 ? static_cast<float>(1 + rankIndex) : 1);
        }
        rank.finishRun();
    }
    return readRanks(scratch, ranksToRead);
}

std::vector<float> listNorms(const Trace& trace, Phase phase, TensorRole role)
{
    std::vector<float> norms;
    for (const TensorRecord& record : trace.tensorRecords) {
        if (const TraceSite& site = trace.sites[record.siteIndex].site; site.phase == phase && site.role == role) {
            norms.push_back(record.fingerprint.norm);
        }
    }
    return norms;
}

void verifyTwoRanks(const Run& run)
{
    QVERIFY(run.trace);
    QCOMPARE(run.trace->rankCount, 2);
    QCOMPARE(run.findSeries(traceLossName)->points.values, (std::vector{-1.0, 0.0, 1.0}));
    QCOMPARE(run.trace->steps[1].sampleCount, 8);
    QCOMPARE(run.trace->steps[1].flags, 0U);
    QCOMPARE(run.trace->steps[2].flags, StepSummary::GradientsOutOfSync | StepSummary::WeightsOutOfSync);
    const TensorRecord& lastRecord = run.trace->tensorRecords.back();
    QCOMPARE(std::tuple(lastRecord.step, lastRecord.rank, lastRecord.fingerprint.norm), std::tuple(2, 1, 2.0F));
    QCOMPARE(run.trace->sites[lastRecord.siteIndex].site,
             (TraceSite{Phase::Update, TensorRole::Weight, "fc", "weight"}));
    QCOMPARE(run.trace->scalarRecords.size(), 4);
    QCOMPARE(run.trace->scalarRecords.back().value, 0.25);
}

} // namespace

class TracerTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void stepsFinishedByAllRanksAreMerged() { verifyTwoRanks(traceTwoRanks(TemporaryDirectory())); }

    void traceWithMissingRankIsExcluded()
    {
        const Run run = traceTwoRanks(TemporaryDirectory(), {0});
        QVERIFY(!run.trace);
        QCOMPARE(run.info.warnings.at(0).id, "import.missing_rank_traces");
        QCOMPARE(test::getArgumentTexts(run.info.warnings.at(0)), (std::vector<std::string>{"1", "2"}));
    }

    void initialPeriodicAndRequestedStepsAreFullyTraced()
    {
        const TemporaryDirectory scratch;
        RankFixture rank(scratch, 0, 1, Tracer::StepRange(1200, 1201));
        for (int step = 0; step < 2100; ++step) {
            rank.runStep(1, 1);
            rank.runStep(2, 1, false);
        }
        rank.finishRun();
        const Run run = readRanks(scratch, {0});
        QCOMPARE(run.trace->steps.size(), 2100);
        QCOMPARE(run.trace->steps.back().loss, 3);
        std::vector<int> fullTraceSteps;
        for (int step = 998; step < 2100; ++step) {
            if (const std::size_t recordCount = run.trace->getTensorRecords(step).size(); recordCount > 0) {
                QCOMPARE(recordCount, 8);
                fullTraceSteps.push_back(step);
            }
        }
        QCOMPARE(fullTraceSteps, (std::vector{998, 999, 1200, 1201, 1202, 1500, 2000}));
    }

    void lossScaleIsRemovedFromBackwardPass()
    {
        const TemporaryDirectory scratch;
        RankFixture rank(scratch, 0, 1);
        rank.recordValue(Phase::Backward, TensorRole::LossScale, 1024);
        rank.recordValue(Phase::Backward, TensorRole::Gradient, 3072);
        rank.runStep(-512, 3);
        rank.finishRun();
        const StepSummary step = readRanks(scratch, {0}).trace->steps.at(0);
        QCOMPARE(step.loss, -0.5F);
        QCOMPARE(step.getPhase(Phase::Backward).norm, 3);
        QCOMPARE(step.getPhase(Phase::Gradient).norm, 3);
    }

    void evaluationWeightsAreStoredOnceAndUnsummed()
    {
        const TemporaryDirectory scratch;
        RankFixture rank(scratch, 0, 1);
        // In a training pass, it is dropped.
        rank.recordValue(Phase::Eval, TensorRole::Weight, 7, false);
        rank.runStep(1, 1);
        for (const float weight : {2.0F, 5.0F}) {
            rank.recordValue(Phase::Eval, TensorRole::Weight, weight, false);
            rank.tracer.endEvaluation();
        }
        rank.finishRun();
        QCOMPARE(listNorms(*readRanks(scratch, {0}).trace, Phase::Eval, TensorRole::Weight), std::vector{2.0F});
    }

    void stateAndDifferingRecomputationAreStoredUnscaled()
    {
        const TemporaryDirectory scratch;
        RankFixture rank(scratch, 0, 1);
        for (const float recomputedOutput : {2.0F, 5.0F}) {
            rank.recordValue(Phase::Forward, TensorRole::Output, 2);
            rank.recordValue(Phase::Backward, TensorRole::LossScale, 1024);
            rank.recordValue(Phase::Backward, TensorRole::Recomputation, recomputedOutput);
            rank.recordValue(Phase::Gradient, TensorRole::OptimizerState, 8);
            rank.runStep(1024, 3);
        }
        rank.finishRun();
        const Run run = readRanks(scratch, {0});
        QCOMPARE(listNorms(*run.trace, Phase::Backward, TensorRole::Recomputation), std::vector{5.0F});
        QCOMPARE(listNorms(*run.trace, Phase::Gradient, TensorRole::OptimizerState), (std::vector{8.0F, 8.0F}));
        QCOMPARE(run.trace->steps[1].getPhase(Phase::Backward).hash, 0U);
        QCOMPARE(run.trace->steps[1].getPhase(Phase::Gradient).norm, 3);
    }

    void forwardCallsAreStepsOnlyIfConfirmed()
    {
        for (const bool isConfirmed : {true, false}) {
            const TemporaryDirectory scratch;
            RankFixture rank(scratch, 0, 1);
            for (const float output : {2.0F, 3.0F}) {
                rank.recordValue(Phase::Eval, TensorRole::Weight, 7, false);
                rank.recordValue(Phase::Forward, TensorRole::Output, output);
                rank.tracer.markForwardCall(4, 0, 0, output == 2);
            }
            rank.tracer.endEvaluation();
            if (isConfirmed) {
                rank.tracer.registerSite({{Phase::Forward, TensorRole::Option, "", "forward_only"}}, false);
            }
            rank.finishRun();
            const Run run = readRanks(scratch, {0});
            QCOMPARE(run.trace != nullptr, isConfirmed);
            if (isConfirmed) {
                QCOMPARE(run.findSeries("trace/output_norm")->points.values, (std::vector{2.0, 3.0}));
                QCOMPARE(listNorms(*run.trace, Phase::Init, TensorRole::Weight), std::vector{7.0F});
            }
        }
    }

    void corruptJournalTruncatesTrace()
    {
        const TemporaryDirectory scratch;
        RankFixture rank(scratch, 0, 1);
        for (int step = 0; step < 100; ++step) {
            rank.runStep(static_cast<float>(step), 1);
        }
        rank.finishRun();
        std::string bytes = readFile(scratch / "rank0.journal");
        bytes[bytes.size() / 2] ^= 1;
        scratch.writeFile("rank0.journal", bytes);
        const Run run = readRanks(scratch, {0});
        QVERIFY(run.trace->steps.size() > 45 && run.trace->steps.size() < 55);
        QCOMPARE(run.trace->steps.back().loss, run.trace->steps.size() - 1);
        QCOMPARE(run.info.warnings.size(), 1);
    }

    void storedTraceIsLoadedOnlyWithFullRun()
    {
        const TemporaryDirectory scratch;
        Run run = traceTwoRanks(scratch);
        run.info.name = "traced";
        run.info.id = Workspace::generateId();
        const RunEntry entry = Workspace(scratch / "workspace").saveRun(run);
        const Run loadedRun = Workspace::loadRun(entry);
        verifyTwoRanks(loadedRun);
        QVERIFY(std::ranges::equal(std::as_bytes(std::span(loadedRun.trace->tensorRecords)),
                                   std::as_bytes(std::span(run.trace->tensorRecords))));
        QVERIFY(!Workspace::loadRun(entry, [](const std::string&) { return true; }).trace);

        const char* corruptionScript = "import h5py, sys\n"
                                       "with h5py.File(sys.argv[1], 'r+') as f: f['trace_marks'][0, 'site'] = 99";
        QCOMPARE(runProcess(getPythonPath(), {"-c", corruptionScript, entry.file}).exitStatus, 0);
        QVERIFY_THROWS_EXCEPTION(Error, Workspace::loadRun(entry));
    }

    void formatVersion2FileOpens()
    {
        verifyTwoRanks(Workspace::loadRun({.file = getSourcePath("tests/store/format2.h5")}));
    }
};

QTEST_GUILESS_MAIN(TracerTest)
#include "tracer_test.moc"
