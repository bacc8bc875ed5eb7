// What a cause says about the blamed code, on synthetic traces: suspects, source diffs, unknown inputs and advice.
#include "core/base/stringlist.h"
#include "core/compare/trace/tracecomparison.h"
#include "core/diagnose/followupruns.h"
#include "core/diagnose/source/linediff.h"
#include "core/diagnose/trace/rules.h"
#include "core/report/bugreport.h"
#include "core/report/jsonreport.h"
#include "core/report/textreport.h"
#include "tests/support/fixtures.h"
#include "tests/support/synthetictraces.h"
#include "tests/support/tracetexts.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

using namespace rundiff;
using namespace rundiff::test;

namespace {

using Lines = std::vector<std::string>;

constexpr const char* reluSource = "    def forward(self, x):\n        y = self.fc(x)\n        return relu(y)\n";
constexpr const char* geluSource = "def forward(self, x):\n    y = self.fc(x)\n    return gelu(y)\n";

Run makeTracedRun(const std::string& name, const TraceSpec& spec)
{
    Run run = makeRun(name, {});
    run.trace = makeTrace(spec);
    run.info.command.arguments = {"python", "train.py"};
    run.info.command.workingDirectory = "/project";
    editTrace(run, [](Trace& trace) {
        for (SiteInfo& info : trace.sites) {
            info.hasCaller = true;
        }
    });
    return run;
}

/// Two runs of a chain of modules that the root calls, with a given fault. By default, layer2's output at step 5.
struct FaultyPair {
    Run a = makeTracedRun("a", {});
    Run b = makeTracedRun("b", injectFault({}, 5, 2));
    tracing::TraceComparison traces{
        .stepCount = 20,
        .fault = tracing::TraceDivergence{.location = {5, {}, 3, 3.3, Phase::Forward, "layer2"},
                                          .site = {{Phase::Forward, TensorRole::Output, "layer2", "0"}, "Linear"},
                                          .distance = {.relativeError = 0.1}}};

    /// Both runs have `textA` from step 0, and B has `textB` from `step`.
    void changeText(TensorRole role, const std::string& module, const std::string& slot, const std::string& textA,
                    const std::string& textB, std::int64_t step = 5)
    {
        addText(a, {Phase::Forward, role, module, slot}, textA);
        addText(b, {Phase::Forward, role, module, slot}, textA);
        addText(b, {Phase::Forward, role, module, slot}, textB, step);
    }

    void addForward(const std::string& module, const std::string& sourceA, const std::string& sourceB)
    {
        addCode(a, module, "forward", "/env/site-packages/lib/layers.py:10", sourceA);
        addCode(b, module, "forward", "/project/kernels.py:40", sourceB);
    }

    Comparison getComparison() const
    {
        return {.a = "a",
                .b = "b",
                .verdict = Verdict::Diverged,
                .basis = Basis::Trace,
                .firstDivergence = traces.fault->location,
                .trace = std::make_shared<const tracing::TraceComparison>(traces)};
    }

    Cause explainFault() const { return rules::explainFirstFault({a, b, getComparison()}).value(); }
    std::string getEvidence() const { return joinLines(explainFault().evidence); }

    static std::string joinLines(const Lines& lines)
    {
        std::string text;
        for (const std::string& line : lines) {
            text.append(line).push_back('\n');
        }
        return text;
    }
};

/// A run on two ranks that has only sharded gradients.
Run makeShardedRun(const std::string& name, const std::function<float(const TraceSpec::Location&)>& getFactor)
{
    Run run = makeTracedRun(name, {.rankCount = 2, .phases = {Phase::Gradient}, .getFactor = getFactor});
    editTrace(run, [](Trace& trace) {
        for (TensorRecord& record : trace.tensorRecords) {
            record.flags = TensorRecord::Sharded;
        }
    });
    return run;
}

QJsonDocument parseJson(const std::string& text)
{
    return QJsonDocument::fromJson(QByteArray::fromStdString(text));
}

} // namespace

class BlameTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void distantChangesGetSeparateHunks()
    {
        const std::vector<DiffHunk> hunks = computeDiffHunks(splitSourceLines("a\nb\nc\nd\ne\nf\ng\nh\ni\nj"),
                                                             splitSourceLines("a\nB\nc\nd\ne\nf\ng\nh\ni\nx\nj"));
        QCOMPARE(hunks.size(), 2);
        QCOMPARE(hunks[0].lines, (Lines{" a", "-b", "+B", " c", " d"}));
        QCOMPARE(hunks[1].lines, (Lines{" h", " i", "+x", " j"}));
        QCOMPARE(formatHunkHeader(hunks[1], 1, 1), "@@ -8,3 +8,4 @@");
        QVERIFY(computeDiffHunks(splitSourceLines("\ta\r\n\t\tb\n"), splitSourceLines("a\n    b")).empty());
        QCOMPARE(computeDiffHunks({}, {"a"}).at(0).lines, Lines{"+a"});
    }

    void diffShowsOnlyBlamedModule()
    {
        FaultyPair pair;
        pair.addForward("layer2", reluSource, geluSource);
        pair.addForward("layer0", "one", "other");
        const Cause cause = pair.explainFault();
        QCOMPARE(cause.id, cause_id::forwardDiffers);
        QCOMPARE(cause.sourceDiffs.size(), 1);
        QCOMPARE(cause.sourceDiffs[0].locationA, "lib/layers.py:12");
        QCOMPARE(cause.sourceDiffs[0].locationB, "kernels.py:42");
        QCOMPARE(cause.sourceDiffs[0].lines,
                 (Lines{"@@ -10,3 +40,3 @@", " def forward(self, x):", "     y = self.fc(x)", "-    return relu(y)",
                        "+    return gelu(y)"}));
    }

    void equalOrUnavailableSourceHasLocation()
    {
        for (const char* sourceB : {reluSource, geluSource}) {
            FaultyPair pair;
            pair.addForward("layer2", reluSource, sourceB);
            pair.b.info.sourceTexts.clear();
            const SourceDiff diff = pair.explainFault().sourceDiffs.at(0);
            QCOMPARE(diff.isEqual, sourceB == reluSource);
            QCOMPARE(diff.locationB, "kernels.py:40");
            QVERIFY(diff.lines.empty());
        }
    }

    void scriptDiffIsNarrowedUnlessScriptIsBlamed()
    {
        FaultyPair pair;
        pair.addForward("layer2", reluSource, reluSource);
        pair.changeText(TensorRole::Attribute, "layer2", "eps", "1e-06", "0.0001");
        const std::string filler = "\n1\n2\n3\n4\n5\n6\n";
        addCode(pair.a, "", "script:train.py", "/project/train.py:1", "title = 'a'" + filler + "norm.eps = 1e-6");
        addCode(pair.b, "", "script:train.py", "/project/train.py:1", "title = 'b'" + filler + "norm.eps = 1e-4");
        const SourceDiff narrowedDiff = pair.explainFault().sourceDiffs.at(1);
        QCOMPARE(narrowedDiff.locationB, "train.py:8");
        QCOMPARE(narrowedDiff.lines, (Lines{"@@ -6,3 +6,3 @@", " 5", " 6", "-norm.eps = 1e-6", "+norm.eps = 1e-4"}));
        pair.traces.fault->location.module.reset();
        VERIFY_CONTAINS(FaultyPair::joinLines(pair.explainFault().sourceDiffs.at(0).lines), "+title = 'b'");
    }

    void otherClassIsNamed()
    {
        FaultyPair pair;
        editTrace(pair.b, [](Trace& trace) {
            for (SiteInfo& info : trace.sites) {
                info.className = info.site.module == "layer2" ? "FusedLinear" : info.className;
            }
        });
        VERIFY_CONTAINS(pair.getEvidence(), "Linear in a and FusedLinear in b");
    }

    void textDifferenceIsCauseOnlyWithEvidence_data()
    {
        QTest::addColumn<TensorRole>("role");
        QTest::addColumn<Lines>("change");
        QTest::addColumn<int>("step");
        QTest::addColumn<QString>("expectedCause");
        const auto addRow = [](TensorRole role, const Lines& change, int step, const char* expectedCause) {
            QTest::addRow("%s at step %d", joinWithCommas(change).c_str(), step)
                << role << change << step << expectedCause;
        };
        using enum TensorRole;
        addRow(Attribute, {"layer2", "eps", "1e-06", "0.0001"}, 0, cause_id::attributeDiffers);
        addRow(Attribute, {"layer2", "padding_mode", "'zeros'", "'reflect'"}, 5, cause_id::attributeDiffers);
        addRow(Attribute, {"layer2", "padding_mode", "'zeros'", "'reflect'"}, 0, cause_id::forwardDiffers);
        addRow(Attribute, {"layer2", "config._attn_implementation", "'sdpa'", "'eager'"}, 5, cause_id::forwardDiffers);
        addRow(Attribute, {"layer2", "counter", "1", "?"}, 5, cause_id::forwardDiffers);
        addRow(Attribute, {"layer1", "eps", "1e-06", "0.0001"}, 5, cause_id::forwardDiffers);
        addRow(Attribute, {"", "scale", "1.0", "2.0"}, 5, cause_id::forwardDiffers);
        addRow(Attribute, {"", "config.fc", "1.0", "2.0"}, 5, cause_id::attributeDiffers);
        addRow(Argument, {"layer2", "is_causal", "True", "False"}, 5, cause_id::argumentDiffers);
        addRow(Argument, {"layer2", "target", "float32[8]", "float32[8, 1]"}, 5, cause_id::argumentDiffers);
        addRow(Argument, {"layer2", "x", "float32[8, ?]", "float32[8, 3]"}, 5, cause_id::forwardDiffers);
        addRow(Argument, {"", "mask", "None", "int64[8, 4]"}, 5, cause_id::argumentDiffers);
        addRow(Argument, {"", "mask", "bool[8, 4]", "float32[8, 4]"}, 5, cause_id::forwardDiffers);
        addRow(Precision, {"", "autocast", "off", "bfloat16"}, 5, cause_id::precisionDiffers);
        addRow(Precision, {"layer2", "autocast_cache", "fresh", "stale"}, 5, cause_id::stateDiffers);
        addRow(Precision, {"layer2", "autocast_cache", "stale", "stale"}, 5, cause_id::forwardDiffers);
    }

    void textDifferenceIsCauseOnlyWithEvidence()
    {
        QFETCH(TensorRole, role);
        QFETCH(Lines, change);
        QFETCH(int, step);
        FaultyPair pair;
        pair.addForward("layer2", reluSource, reluSource);
        pair.changeText(role, change[0], change[1], change[2], change[3], step);
        QTEST(QString::fromStdString(pair.explainFault().id), "expectedCause");
    }

    void otherKernelDoesNotHideNumericAttribute()
    {
        FaultyPair pair;
        pair.changeText(TensorRole::Attribute, "layer2", "config._attn_implementation", "'sdpa'", "'eager'");
        pair.changeText(TensorRole::Argument, "layer2", "attention_mask", "None", "float32[8, 1, 4, 4]");
        QCOMPARE(pair.explainFault().id, cause_id::forwardDiffers);
        pair.changeText(TensorRole::Attribute, "layer2", "scaling", "0.25", "0.35");
        VERIFY_CONTAINS(pair.explainFault().summary, "scaling");
        VERIFY_CONTAINS(pair.getEvidence(), "attention_mask");
        VERIFY_CONTAINS(pair.getEvidence(), "'sdpa' → 'eager'");
    }

    void inputsAreIdenticalOnlyIfAllWereCompared()
    {
        constexpr std::string_view claim = "inputs are identical";
        FaultyPair pair;
        addCode(pair.b, "layer2", "forward", "kernels.py:40", reluSource);
        QVERIFY(pair.getEvidence().find(claim) == std::string::npos);
        VERIFY_CONTAINS(pair.getEvidence(), "Not compared: a has no record");
        QVERIFY(pair.explainFault().sourceDiffs.at(0).lines.empty());
        addCode(pair.a, "layer2", "forward", "kernels.py:40", reluSource);
        VERIFY_CONTAINS(pair.getEvidence(), claim);
        editTrace(pair.b, [](Trace& trace) {
            trace.sites.push_back({{Phase::Forward, TensorRole::Input, "layer2", "bias"}, "Linear"});
            const auto position = std::ranges::lower_bound(trace.tensorRecords, 5, {}, &TensorRecord::step);
            trace.tensorRecords.insert(position,
                                       {.step = 5, .siteIndex = static_cast<std::uint32_t>(trace.sites.size() - 1)});
        });
        QVERIFY(pair.getEvidence().find(claim) == std::string::npos);
        VERIFY_CONTAINS(pair.getEvidence(), "layer2: bias");
    }

    void opaqueRegionAdviceNeverRepeats()
    {
        FaultyPair pair;
        pair.traces.fault->isInOpaqueRegion = true;
        for (Run* run : {&pair.a, &pair.b}) {
            addText(*run, {Phase::Forward, TensorRole::OpaqueRegion, "layer2", ""}, "torch.compile");
        }
        pair.addForward("layer2.act", reluSource, geluSource);
        QCOMPARE(pair.explainFault().location->module, "layer2");
        QCOMPARE(pair.explainFault().sourceDiffs.at(0).locationB, "kernels.py:42");
        Lines commands;
        for (Cause cause = pair.explainFault(); cause.rerun && commands.size() < 10; cause = pair.explainFault()) {
            commands.push_back(formatRerunCommand(*cause.rerun));
            (cause.rerun->runName == "a" ? pair.a : pair.b).info.command.requestedSettings.merge(cause.rerun->changes);
        }
        QCOMPARE(commands, (Lines{"rundiff rerun b --set trace_compiled=true", "rundiff rerun b --set compile=false",
                                  "rundiff rerun a --set trace_compiled=true", "rundiff rerun a --set compile=false"}));
        pair.changeText(TensorRole::Attribute, "layer2.act", "slope", "0.1", "0.2");
        QCOMPARE(pair.explainFault().id, cause_id::attributeDiffers);
    }

    void fullTraceIsSuggestedForRunThatLacksIt()
    {
        FaultyPair pair;
        pair.traces.fault->kind = tracing::TraceDivergence::Kind::Summary;
        pair.a = makeTracedRun("a", {.isFullTraceStep = [](std::int64_t step) { return step == 0; }});
        QCOMPARE(formatRerunCommand(pair.explainFault().rerun.value()), "rundiff rerun a --set trace_steps=5:5");
        pair.a.info.command.requestedSettings["trace_steps"] = std::string("5:5");
        QVERIFY(!pair.explainFault().rerun);
    }

    void lockstepRunDoesNotSuggestLockstep()
    {
        const FaultyPair pair;
        for (const bool isLockstep : {false, true}) {
            const Comparison comparison{.verdict = Verdict::Undecided,
                                        .basis = Basis::Trace,
                                        .undecidedReason = UndecidedReason::DriftBeyondNoise,
                                        .trace = std::make_shared<const tracing::TraceComparison>(
                                            tracing::TraceComparison{.isLockstep = isLockstep}),
                                        .comparedVerdict = Verdict::Undecided};
            const Diagnosis diagnosis{.comparison = comparison,
                                      .followUpReruns = suggestFollowUpReruns({&pair.a, 1}, {&pair.b, 1}, comparison)};
            QVERIFY(!diagnosis.followUpReruns.empty());
            QCOMPARE(formatTextReport(diagnosis).find("--lockstep") == std::string::npos, isLockstep);
        }
    }

    void shardNormClippingIsToldFromMissingClipping()
    {
        FaultyPair pair;
        pair.traces.fault = {.location = {.phase = Phase::Gradient},
                             .site = {{Phase::Gradient, TensorRole::Gradient, "layer0", "weight"}, "Linear"}};
        pair.a = makeShardedRun("a", [](const TraceSpec::Location&) { return 1.0F; });
        // The modules' squared norms are 1 + 4 + 9 and 16, and each of these two shards is clipped to their total.
        pair.b = makeShardedRun("b", [](const TraceSpec::Location& location) {
            return std::sqrt(30.0F / (location.module < 3 ? 14.0F : 16.0F));
        });
        QCOMPARE(pair.explainFault().id, cause_id::gradientClipping);
        VERIFY_CONTAINS(pair.explainFault().summary, "local norm");
        pair.b = makeShardedRun(
            "b", [](const TraceSpec::Location& location) { return 1.2F + static_cast<float>(location.step); });
        VERIFY_CONTAINS(pair.explainFault().summary, "a clips the gradient norm to 5.48");
    }

    void recomputationIsFaultOnlyBeyondRounding()
    {
        for (const auto& [factor, isFault] : {std::pair(1.00001F, false), {1.1F, true}}) {
            Run run = makeTracedRun("a", {});
            editTrace(run, [scale = factor](Trace& trace) {
                TensorRecord record = trace.tensorRecords.front();
                record.siteIndex = trace.sites.size();
                divideFingerprint(record.fingerprint, scale);
                trace.sites.push_back({{Phase::Backward, TensorRole::Recomputation, "layer0", "0"}, "Linear"});
                trace.tensorRecords.insert(trace.tensorRecords.begin() + 1, record);
            });
            QCOMPARE(std::ranges::count(checkRun(run), cause_id::recomputeDiffers, &Cause::id), isFault ? 1 : 0);
        }
    }

    void reportsEscapeSourceText()
    {
        FaultyPair pair;
        pair.addForward("layer2", "```\nx", "```\n<script>\x1b[2J");
        const Diagnosis diagnosis{.comparison = pair.getComparison(), .causes = {pair.explainFault()}};
        VERIFY_CONTAINS(formatTextReport(diagnosis), "+<script>\\x1b[2J");
        const QJsonValue source = parseJson(formatJsonReport(diagnosis))["causes"][0]["source"][0];
        QCOMPARE(source["b"], "kernels.py:41");
        QCOMPARE(source["diff"][3], "+<script>\x1b[2J");
        const TemporaryDirectory directory;
        const std::array sections{ReportSection{diagnosis, {pair.a.info}, {pair.b.info}}};
        saveReport(sections, directory / "report.html");
        VERIFY_CONTAINS(readFile(directory / "report.html"), "<ins>+&lt;script&gt;\\x1b[2J</ins>");
        saveReport(sections, directory / "report.md");
        VERIFY_CONTAINS(readFile(directory / "report.md"), "````diff\n@@ -10,2 +40,2 @@\n ```\n-x\n");
    }

    void roundingVerdictHasOriginsAndRuledOutError()
    {
        const tracing::TraceComparison traces{
            .stepCount = 20,
            .minDetectableError = 0.02,
            .origins = {{.location = {.step = 3, .phase = Phase::Backward, .module = "attn", .rank = 1},
                         .relativeError = 0.004,
                         .propagates = true}}};
        const Diagnosis diagnosis{.comparison = {.verdict = Verdict::Rounding,
                                                 .basis = Basis::Trace,
                                                 .lastVerifiedStep = 12,
                                                 .trace = std::make_shared<const tracing::TraceComparison>(traces)}};
        const QJsonDocument json = parseJson(formatJsonReport(diagnosis));
        QCOMPARE(json["rules_out"].toObject(), (QJsonObject{{"error", 0.02}, {"first_step", 0}, {"last_step", 12}}));
        QCOMPARE(json["origins"][0].toObject(), (QJsonObject{{"step", 3},
                                                             {"phase", "backward"},
                                                             {"module", "attn"},
                                                             {"rank", 1},
                                                             {"error", 0.004},
                                                             {"propagates", true},
                                                             {"fault", false}}));
        VERIFY_CONTAINS(formatVerdict(diagnosis.comparison), "2%");
        VERIFY_CONTAINS(formatTextReport(diagnosis), "attn, on rank 1: relative error 0.4%");
    }
};

QTEST_GUILESS_MAIN(BlameTest)
#include "blame_test.moc"
