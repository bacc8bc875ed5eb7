// Rendering of the verdict text: its numbers must match the curves, and it must state its limitations.
#include "core/report/jsonreport.h"
#include "core/report/junitreport.h"
#include "core/report/textreport.h"
#include "tests/compare/syntheticcurves.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonValue>

using namespace rundiff;
using namespace rundiff::test;

namespace {

std::string formatPairVerdict(const Run& a, const Run& b)
{
    return formatVerdict(diagnosePair(a, b).comparison);
}

/// Four seeds of a smooth val_loss, offset by 0.001 each.
std::vector<Run> makeGroup(const std::string& name, int stepCount, const std::function<double(int)>& getLoss)
{
    std::vector<Run> runs;
    for (int seed = 0; seed < 4; ++seed) {
        const auto getValue = [&](int step) {
            return getLoss(step) + 0.001 * (seed - 1.5) + 1e-5 * std::sin(step * (seed + name.front()));
        };
        runs.push_back(makeRun(name + std::to_string(seed), {makeCurve("val_loss", stepCount, getValue)}));
    }
    return runs;
}

QJsonDocument parseJson(const std::string& text)
{
    return QJsonDocument::fromJson(QByteArray::fromStdString(text));
}

} // namespace

class VerdictSummaryTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void finalValueUsesLastEvaluationOfEachRun()
    {
        // B is worse at every shared step, but better at its own last step.
        const Diagnosis result = diagnoseGroups(makeGroup("a", 40, [](int step) { return 3.19 - 0.01 * step; }),
                                                makeGroup("b", 61, [](int step) { return 3.3547 - 0.01 * step; }));
        const std::string summary = formatVerdict(result.comparison);
        VERIFY_CONTAINS(summary, "is 2.755 (1.6% lower)");
        VERIFY_CONTAINS(summary, "vs. 2.8 in");
        VERIFY_CONTAINS(summary, "last-quarter mean is 3.01 vs. 2.845");
        QCOMPARE(summary.find("worse"), std::string::npos);
    }

    void gapOfManySeedDeviationsIsReportedAsWorse()
    {
        const auto getLoss = [](int step) { return 3.28 + 7.5 * std::exp(-step / 4.0); };
        const Diagnosis result = diagnoseGroups(makeGroup("a", 100, getLoss),
                                                makeGroup("b", 100, [&](int step) { return getLoss(step) + 0.05; }));
        VERIFY_CONTAINS(formatVerdict(result.comparison), "converges to a worse value");
    }

    void oneSidedLossSpikeIsReported()
    {
        const ValueTransform injectSpike = [](int step, double value) { return step == 400 ? 3 : value; };
        VERIFY_CONTAINS(formatPairVerdict(makeRun("a", {makeLoss()}), makeRun("b", {makeLoss(injectSpike, 1)})),
                        "b has a loss spike at step 400");
        QVERIFY(!compareRuns(makeRun("a", {makeLoss(injectSpike)}), makeRun("b", {makeLoss(injectSpike, 1)})).spike);
        QVERIFY(!compareRuns(makeRun("a", {makeLoss()}), makeRun("b", {makeLoss(scaleFromStep(400, 30), 1)})).spike);
        for (int seed = 1; seed < 50; ++seed) {
            QVERIFY(!compareRuns(makeRun("a", {makeLoss()}), makeRun("b", {makeLoss(keepValue, seed)})).spike);
        }
    }

    void undecidedPairGivesSizeAndDirectionOfGap()
    {
        const auto makeSide = [](const std::string& name, int seed, double finalValue) {
            return makeRun(name, {makeLoss(keepValue, seed),
                                  makeSeries("val_acc", {.steps = {299, 599}, .values = {0.7, finalValue}})});
        };
        const std::string summary = formatPairVerdict(makeSide("a", 0, 0.8), makeSide("b", 1, 0.78));
        VERIFY_CONTAINS(summary, "Undecided");
        VERIFY_CONTAINS(summary, "Final val_acc is 0.78 (2.5% lower) in b vs. 0.8 in a.");
    }

    void sameSeedRunsOmitSeedAdvice()
    {
        const Properties seed{{"trainer.seed", 7.0}};
        const std::string advice = "Use the same seed";
        VERIFY_CONTAINS(formatPairVerdict(makeRun("a", {makeLoss()}), makeRun("b", {makeLoss(keepValue, 1)})), advice);
        const std::string sameSeedSummary =
            formatPairVerdict(makeRun("a", {makeLoss()}, seed), makeRun("b", {makeLoss(keepValue, 1)}, seed));
        VERIFY_CONTAINS(sameSeedSummary, "have the same seed, but differ from step 0");
        QCOMPARE(sameSeedSummary.find(advice), std::string::npos);

        const auto makeRoundedRun = [](const std::string& name, int randomSeed) {
            Series series = makeLoss([](int step, double value) { return step == 0 ? 2.25 : value; }, randomSeed);
            series.printPrecision = {3, 2};
            return makeRun(name, {series});
        };
        VERIFY_CONTAINS(formatPairVerdict(makeRoundedRun("a", 0), makeRoundedRun("b", 1)),
                        "match at first, but differ from step 1");
    }

    void verdictOnUnknownMetricsListsThem()
    {
        const Series unknownMetric = makeLoss(keepValue, 0, 1, "foo");
        VERIFY_CONTAINS(formatPairVerdict(makeRun("a", {unknownMetric}), makeRun("b", {unknownMetric})),
                        "unrecognized metrics: foo.");
    }

    void missingEvidenceAppearsInTextJsonAndJunit()
    {
        const Diagnosis result = diagnosePair(makeRun("a", {makeLoss(), makeLoss(keepValue, 1, 100, "val_loss")}),
                                              makeRun("b", {makeLoss()}));
        VERIFY_CONTAINS(formatVerdict(result.comparison), "Undecided: b has no value of val_loss, which a logs.");
        VERIFY_CONTAINS(formatVerdict(result.comparison), "--metric");
        const QJsonDocument json = parseJson(formatJsonReport(result));
        QCOMPARE(json["verdict"], "undecided");
        QCOMPARE(json["compared_verdict"], "identical");
        QCOMPARE(json["missing_evidence"][0]["kind"], "missing_metric");
        QCOMPARE(json["missing_evidence"][0]["run"], "b");
        VERIFY_CONTAINS(formatJunitReport({&result, 1}), R"(failures="0" errors="1")");
    }

    void regressionAfterBaselineEndsIsDescribed()
    {
        const auto getLoss = [](int step) { return step < 100 ? 100.0 / (step + 1) : 500.0; };
        VERIFY_CONTAINS(formatPairVerdict(makeRun("a", {makeCurve("loss", 100, getLoss)}),
                                          makeRun("b", {makeCurve("loss", 200, getLoss)})),
                        "Undecided: loss worsens from 1 to 500 in b after step 99, where the baseline ends.");
    }

    void failedComparisonKeepsIndexInJson()
    {
        const std::vector<ComparisonResult> results{
            ComparisonFailure{"a", "empty", "No metric."},
            diagnosePair(makeRun("a", {makeLoss()}), makeRun("b", {makeLoss()}))};
        const QJsonDocument json = parseJson(formatJsonReport(results));
        QCOMPARE(json[0]["b"], "empty");
        QVERIFY(json[0]["verdict"].isNull());
        QCOMPARE(json[0]["error"], "No metric.");
        QCOMPARE(json[1]["verdict"], "identical");
    }
};

QTEST_GUILESS_MAIN(VerdictSummaryTest)
#include "verdictsummary_test.moc"
