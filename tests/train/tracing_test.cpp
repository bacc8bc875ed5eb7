// The contents of the worker's trace, and that tracing does not change the results.
#include "core/compare/compare.h"
#include "core/settings/recipes.h"
#include "tests/train/workers.h"

#include <set>

using namespace rundiff;
using namespace rundiff::test;

namespace {

Trace recordTrace(const QString& recipe, const QString& settings)
{
    return trainLocally(recipe, settings).journals.at(0).trace;
}

std::vector<TensorRecord> findRecords(const Trace& trace, std::int64_t step, const TraceSite& site)
{
    std::vector<TensorRecord> records;
    std::ranges::copy_if(trace.getTensorRecords(step), std::back_inserter(records),
                         [&](const TensorRecord& record) { return trace.sites.at(record.siteIndex).site == site; });
    return records;
}

/// Throws if there is none.
TensorRecord getRecord(const Trace& trace, std::int64_t step, const TraceSite& site)
{
    return findRecords(trace, step, site).at(0);
}

/// Empty if the site has no record.
std::string getSiteText(const Trace& trace, const TraceSite& site)
{
    const auto record = std::ranges::find(trace.scalarRecords, site, [&](const ScalarRecord& candidate) {
        return trace.sites.at(candidate.siteIndex).site;
    });
    return record == trace.scalarRecords.end() ? "" : std::string(trace.getText(*record));
}

std::set<std::string> findFlaggedModules(const Trace& trace, TensorRole role, TensorRecord::Flag flag)
{
    std::set<std::string> modules;
    for (const TensorRecord& record : trace.tensorRecords) {
        if (const TraceSite& site = trace.sites.at(record.siteIndex).site; site.role == role && record.flags & flag) {
            modules.insert(site.module);
        }
    }
    return modules;
}

} // namespace

class TracingTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void tracingKeepsMetricsBitwiseIdentical_data()
    {
        QTest::addColumn<QString>("recipe");
        QTest::addColumn<QString>("settings");
        for (const Recipe& recipe : getRecipeTable()) {
            QTest::newRow(std::string(recipe.name).c_str()) << QString::fromUtf8(recipe.name) << "";
        }
        QTest::newRow("in place") << "gpt" << "inplace=true precision=bf16";
        QTest::newRow("ranks") << "resnet" << "world_size=2 sync_batchnorm=true accumulate=2 inplace=true";
    }

    void tracingKeepsMetricsBitwiseIdentical()
    {
        QFETCH(const QString, recipe);
        QFETCH(const QString, settings);
        const TrainingResult tracedRun = trainLocally(recipe, "steps=8 eval_every=4 " + settings);
        const TrainingResult untracedRun = trainLocally(recipe, "steps=8 eval_every=4 trace=false " + settings);
        QCOMPARE(findFirstDifference(tracedRun.getLosses(), untracedRun.getLosses()), -1);
        QCOMPARE(findFirstDifference(tracedRun.getValues("val/loss"), untracedRun.getValues("val/loss")), -1);
        QVERIFY(untracedRun.journals[0].trace.steps.empty());
        for (const journal::Contents& rank : tracedRun.journals) {
            QCOMPARE(rank.trace.steps.size(), 8U);
            QVERIFY(std::ranges::none_of(rank.trace.steps[7].phases,
                                         [](const FingerprintSummary& summary) { return summary.hash == 0; }));
        }
    }

    void stepRecordsLossSamplesEpochAndRate()
    {
        const TrainingResult run = trainLocally("mlp", "steps=52 accumulate=2 schedule=step lr=0.5 precision=fp16");
        const Trace& trace = run.journals[0].trace;
        for (std::size_t step = 0; step < 52; ++step) {
            QCOMPARE(trace.steps.at(step).loss, static_cast<float>(run.getLosses()[step]));
            QCOMPARE(trace.steps[step].sampleCount, 64);
            QCOMPARE((trace.steps[step].flags & StepSummary::NewEpoch) != 0, step % 50 == 0);
        }
        std::map<std::int64_t, double> rates;
        for (const ScalarRecord& record : trace.scalarRecords) {
            if (trace.sites.at(record.siteIndex).site.slot == "0.0.lr") {
                rates[record.step] = record.value;
            }
        }
        QCOMPARE(rates.size(), 3U);
        QCOMPARE(rates[26], 0.05);
    }

    void overflowIsRecordedAsSkippedStep()
    {
        const Trace trace = recordTrace("mlp", "steps=2 precision=fp16 loss_reduction=sum");
        QVERIFY(trace.steps.at(0).flags & StepSummary::UpdateSkipped);
        QVERIFY(trace.steps[0].getPhase(Phase::Gradient).nonFiniteCount > 0);
    }

    void gradientsAreRecordedAfterClipping()
    {
        const StepSummary step = recordTrace("mlp", "steps=1 clip_norm=0.01").steps.at(0);
        QVERIFY(std::abs(step.getPhase(Phase::Gradient).norm - 0.01) < 1e-6);
        QVERIFY(step.getPhase(Phase::Backward).norm > 0.1);
    }

    void eachOptimizerHasOwnUpdateIndex()
    {
        const Trace trace = recordTrace("two-heads", "steps=2");
        QCOMPARE(findRecords(trace, 1, {Phase::Update, TensorRole::Weight, "features.1", "weight"}).size(), 2U);
        QCOMPARE(getRecord(trace, 1, {Phase::Gradient, TensorRole::Gradient, "parity_head", "bias"}).updateIndex, 1);
    }

    void textsHavePythonNamesAndFormats()
    {
        const Trace gpt = recordTrace("gpt", "steps=1 sizes=8,1,2,16 eval_every=0 precision=bf16 inplace=true");
        QCOMPARE(getSiteText(gpt, {Phase::Forward, TensorRole::Attribute, "layers.0.mlp.0", "eps"}), "1e-05");
        QCOMPARE(getSiteText(gpt, {Phase::Forward, TensorRole::Attribute, "layers.0.mlp.4", "p"}), "0.1");
        QCOMPARE(getSiteText(gpt, {Phase::Forward, TensorRole::Attribute, "layers.0.mlp.4", "inplace"}), "True");
        QCOMPARE(getSiteText(gpt, {Phase::Forward, TensorRole::Precision, "layers", "autocast"}), "bfloat16");
        QCOMPARE(getSiteText(gpt, {Phase::Init, TensorRole::Structure, "layers.0.mlp.1", "weight"}), "float32[32, 8]");
        const Trace preact = recordTrace("preact", "steps=1 sizes=4,1");
        QCOMPARE(getSiteText(preact, {Phase::Eval, TensorRole::Attribute, "features.1", "momentum"}), "0.1");
        QCOMPARE(getSiteText(preact, {Phase::Eval, TensorRole::Precision, "head", "autocast"}), "off");
    }

    void optimizerStateAndEvaluationWeightsAreRecorded()
    {
        const Trace trace = recordTrace("mlp", "steps=5 optimizer=sgd momentum=0.9 weight_decay=0 eval_every=5");
        const TraceSite stateSite{Phase::Gradient, TensorRole::OptimizerState, "head", "bias.momentum_buffer"};
        QCOMPARE(getRecord(trace, 1, stateSite).fingerprint.hash,
                 getRecord(trace, 0, {Phase::Gradient, TensorRole::Gradient, "head", "bias"}).fingerprint.hash);
        QVERIFY(findRecords(trace, 0, stateSite).empty());
        QVERIFY(findRecords(trace, 4, stateSite).empty());
        QCOMPARE(getRecord(trace, 4, {Phase::Eval, TensorRole::Weight, "head", "bias"}).fingerprint.hash,
                 getRecord(trace, 4, {Phase::Update, TensorRole::Weight, "head", "bias"}).fingerprint.hash);
    }

    void recordsFlagOverwritesNonSmoothOpsAndRng()
    {
        using Names = std::set<std::string>;
        const Trace preact = recordTrace("preact", "steps=1 sizes=4,1 inplace=true eval_every=0");
        QCOMPARE(findFlaggedModules(preact, TensorRole::Output, TensorRecord::ModifiedInPlace),
                 (Names{"features.2", "features.2.branch", "features.2.branch.0", "features.2.branch.2"}));
        QCOMPARE(findFlaggedModules(preact, TensorRole::GradInput, TensorRecord::NonSmooth),
                 (Names{"features.2.branch.0", "features.2.branch.2"}));
        QCOMPARE(preact.steps.at(0).flags & (StepSummary::RngUsedBeforePass | StepSummary::RngUsedInPass), 0U);

        const Trace gpt = recordTrace("gpt", "steps=1 sizes=8,1,2,16 eval_every=0");
        QCOMPARE(findFlaggedModules(gpt, TensorRole::Output, TensorRecord::UsesRng),
                 (Names{"layers.0.attention.4", "layers.0.mlp.4"}));
        QVERIFY(gpt.steps.at(0).flags & StepSummary::RngUsedInPass);
        QCOMPARE(findFlaggedModules(recordTrace("vae", "steps=1"), TensorRole::Input, TensorRecord::UsesRng),
                 Names{"decoder"});
    }

    void rngStateDiffersByStepAndRankSeed()
    {
        for (const bool seedPerRank : {false, true}) {
            const TrainingResult run =
                trainLocally("vae", QString("steps=2 world_size=2 seed_per_rank=") + (seedPerRank ? "true" : "false"));
            const auto getRngState = [&](int rank, int step) {
                return run.journals.at(rank).trace.steps.at(step).rngStateHash;
            };
            QCOMPARE(getRngState(0, 1) != getRngState(1, 1), seedPerRank);
            QVERIFY(getRngState(0, 0) != getRngState(0, 1));
        }
    }

    void convolutionGradientToleranceIsLargerOnGpu()
    {
        const journal::Contents contents = trainLocally("lenet", "steps=1 eval_every=0").journals.at(0);
        const auto isDiverged = [&](float error, const std::string& device) {
            Run a = makeRun("a", {makeCurve("train/loss", 1, [](int) { return 2.3; })}, contents.info.settings);
            a.info.hardware = device == "cpu" ? Properties() : Properties{{"device", device}, {"gpu", device}};
            a.trace = std::make_shared<Trace>(contents.trace);
            Trace perturbedTrace = contents.trace;
            for (TensorRecord& record : perturbedTrace.tensorRecords) {
                const TraceSite& site = perturbedTrace.sites.at(record.siteIndex).site;
                if (site.role == TensorRole::Gradient && site.module == "features.0" && site.slot == "weight") {
                    ++record.fingerprint.hash;
                    ++perturbedTrace.steps[0].getPhase(site.phase).hash;
                    for (std::size_t lane = 0; lane < Fingerprint::laneCount; ++lane) {
                        record.fingerprint.sketch.at(lane) +=
                            (lane % 3 ? 0.25F : -0.25F) * error * record.fingerprint.norm;
                    }
                }
            }
            Run b = a;
            b.trace = std::make_shared<Trace>(perturbedTrace);
            return compareRuns(a, b).verdict == Verdict::Diverged;
        };
        // 3.3e-4 was measured with cuDNN's deterministic algorithm on an H200.
        QVERIFY(!isDiverged(3.3e-4F, "cuda"));
        QVERIFY(isDiverged(3.3e-4F, "cpu"));
        QVERIFY(isDiverged(1e-2F, "cuda"));
    }

    void lateStepsAreSummarizedUnlessInTraceSteps()
    {
        const QString settings = "steps=1200 sizes=4 batch_size=4 ";
        const Trace defaultTrace = recordTrace("mlp", settings);
        const Trace fullTrace = recordTrace("mlp", settings + "trace_steps=1100:1101");
        QVERIFY(defaultTrace.getTensorRecords(1100).empty());
        QCOMPARE(fullTrace.getTensorRecords(1100).size(), fullTrace.getTensorRecords(50).size());
        for (const std::size_t step : {1099, 1100, 1101}) {
            for (std::size_t phase = 0; phase < defaultTrace.steps.at(step).phases.size(); ++phase) {
                QCOMPARE(defaultTrace.steps[step].phases.at(phase).hash,
                         fullTrace.steps.at(step).phases.at(phase).hash);
            }
        }
    }
};

QTEST_GUILESS_MAIN(TracingTest)
#include "tracing_test.moc"
