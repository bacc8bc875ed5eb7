#include "core/base/error.h"
#include "core/base/stringlist.h"
#include "core/compare/comparegroups.h"
#include "tests/compare/syntheticcurves.h"

using namespace rundiff;
using namespace rundiff::test;

namespace {

using Names = std::vector<std::string>;

Series makeConstantSeries(const std::string& name, double value, int count = 600)
{
    return makeCurve(name, count, [=](int) { return value; });
}

} // namespace

class MetricsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void runsWithoutCommonMetricThrow()
    {
        const Series placeholder = makeConstantSeries("hp_metric", -1, 1);
        const Run trainedRun = makeRun("a", {placeholder, makeConstantSeries("epoch", 1), makeLoss()});
        QVERIFY_THROWS_EXCEPTION(Error, compareRuns(trainedRun, makeRun("b", {placeholder})));
        QVERIFY_THROWS_EXCEPTION(Error, compareRuns(trainedRun, makeRun("b", {makeConstantSeries("epoch", 1)})));
        Series shiftedLoss = makeLoss();
        std::ranges::for_each(shiftedLoss.points.steps, [](std::int64_t& step) { step += 600; });
        QVERIFY_THROWS_EXCEPTION(Error, compareRuns(trainedRun, makeRun("b", {shiftedLoss})));
    }

    void leadingNanIsMissingData()
    {
        const ValueTransform setLeadingNan = [](int step, double value) { return step < 300 ? std::nan("") : value; };
        const Comparison result = compareRuns(makeRun("a", {makeLoss()}), makeRun("b", {makeLoss(setLeadingNan)}));
        QCOMPARE(result.verdict, Verdict::Identical);
        QCOMPARE(result.metrics.front().sharedStepCount, 300);
        QCOMPARE(result.lateStartStep, 300);
        QVERIFY(!compareRuns(makeRun("a", {makeLoss()}), makeRun("b", {makeLoss(keepValue, 0, 50)})).lateStartStep);
    }

    void timingIsShownButDoesNotDecide()
    {
        const Run a = makeRun("a", {makeLoss(), makeConstantSeries("step_time", 1)});
        const Run b = makeRun("b", {makeLoss(), makeConstantSeries("step_time", 2)});
        QCOMPARE(compareRuns(a, b).verdict, Verdict::Identical);
        QCOMPARE(compareRuns(a, b).metrics.back().meanB, 2.0);
        QVERIFY(compareRuns(a, b, {.metrics = {"step_time"}}).verdict != Verdict::Identical);
    }

    void unknownMetricDecidesOnlyOnRequestOrAsFallback()
    {
        const Series foo = makeLoss(keepValue, 1, 1, "foo");
        const Series otherFoo = makeLoss(scaleFromStep(300, 2), 1, 1, "foo");
        const Comparison defaultResult =
            compareRuns(makeRun("a", {makeLoss(), foo}), makeRun("b", {makeLoss(), otherFoo}));
        QCOMPARE(defaultResult.verdict, Verdict::Identical);
        QVERIFY(defaultResult.metrics.back().firstDifference && !defaultResult.metrics.back().isDeciding);
        QCOMPARE(
            compareRuns(makeRun("a", {makeLoss(), foo}), makeRun("b", {makeLoss(), otherFoo}), {.metrics = {"foo"}})
                .verdict,
            Verdict::Diverged);
        const Comparison fallbackResult = compareRuns(makeRun("a", {foo}), makeRun("b", {otherFoo}));
        QCOMPARE(fallbackResult.verdict, Verdict::Diverged);
        QVERIFY(fallbackResult.usesUnknownMetrics && !defaultResult.usesUnknownMetrics);
    }

    void constantsAndCountersNeverDecide()
    {
        const auto makeSide = [](int seed, double scale, bool hasLoss) {
            std::vector series{makeConstantSeries("pid", 100 * scale + seed), makeConstantSeries("width", scale),
                               makeCurve("calls", 600, [=](int step) { return scale * step; })};
            if (hasLoss) {
                series.insert(series.end(), {makeLoss(keepValue, seed), makeConstantSeries("precision", 16 * scale)});
            }
            return makeRun(std::to_string(scale) + std::to_string(seed), series);
        };
        QCOMPARE(compareRuns(makeSide(0, 1, true), makeSide(0, 2, true)).verdict, Verdict::Identical);
        QVERIFY_THROWS_EXCEPTION(Error, compareRuns(makeSide(0, 1, false), makeSide(0, 2, false)));
        const std::vector a{makeSide(0, 1, true), makeSide(1, 1, true), makeSide(2, 1, true)};
        const std::vector b{makeSide(3, 2, true), makeSide(4, 2, true), makeSide(5, 2, true)};
        const Comparison groupResult = compareGroups(a, b);
        QCOMPARE(groupResult.runCountA, 3);
        QCOMPARE(std::ranges::count(groupResult.metrics, true, &MetricComparison::isDeciding), 1);
    }

    void evaluationsStuckAtDifferentValuesDecide()
    {
        QCOMPARE_GE(compareRuns(makeRun("a", {makeLoss(), makeConstantSeries("val_acc", 0.9)}),
                                makeRun("b", {makeLoss(), makeConstantSeries("val_acc", 0.1)}))
                        .verdict,
                    Verdict::Undecided);
    }

    void requestedMetricDeterminesVerdict()
    {
        const Run a = makeRun("a", {makeLoss(), makeLoss(keepValue, 1, 1, "val_loss")});
        const Run b = makeRun("b", {makeLoss(), makeLoss(scaleFromStep(50, 2), 1, 1, "val_loss")});
        QCOMPARE(compareRuns(a, b, {.metrics = {"loss"}}).verdict, Verdict::Identical);
        QCOMPARE(compareRuns(a, b, {.metrics = {"val_loss"}}).verdict, Verdict::Diverged);
        QVERIFY_THROWS_EXCEPTION(Error, compareRuns(a, b, {.metrics = {"absent"}}));
    }

    void requestedMetricUsesEvidenceFromOtherMetrics()
    {
        const Run a = makeRun("a", {makeLoss(), makeLoss(keepValue, 1, 100, "val_acc")});
        const Run b =
            makeRun("b", {makeLoss(scaleFromStep(50, 1.1)), makeLoss(scaleFromStep(50, 0.99), 1, 100, "val_acc")});
        const Comparison result = compareRuns(a, b, {.metrics = {"val_acc"}});
        QCOMPARE(result.metrics.size(), 1);
        QCOMPARE(result.verdict, Verdict::Diverged);
        QCOMPARE(result.firstDivergence->step, 100);
        QCOMPARE(result.firstDivergence->metric, "val_acc");
    }

    void oneSidedMetricsAreListed()
    {
        const Comparison result =
            compareRuns(makeRun("a", {makeConstantSeries("loss", 1), makeConstantSeries("x", 1)}),
                        makeRun("b", {makeConstantSeries("loss", 1, 100), makeConstantSeries("y", 1)}));
        QCOMPARE(result.onlyInA, Names{"x"});
        QCOMPARE(result.onlyInB, Names{"y"});
        QCOMPARE(result.lastStepA, 599);
        QCOMPARE(result.lastStepB, 99);
    }

    void unambiguousMetricAliasesAreMatched()
    {
        QVERIFY((matchMetrics({"train_loss", "val_acc", "lr"}, {"Loss/train", "eval/accuracy", "learning_rate"}) ==
                 MetricPairs{{"train_loss", "Loss/train"}, {"val_acc", "eval/accuracy"}, {"lr", "learning_rate"}}));
        QVERIFY(
            (matchMetrics({"loss", "val_loss"}, {"train/loss", "test/loss"}) == MetricPairs{{"loss", "train/loss"}}));
        QVERIFY(matchMetrics({"train_loss"}, {"train/loss", "Loss/train"}).empty());
        QVERIFY((matchMetrics({"a", "b"}, {"a", "c"}, {{"b", "a"}}) == MetricPairs{{"b", "a"}}));
    }

    void differingSettingsAreListed()
    {
        const Run a = makeRun("a", {makeLoss()}, {{"same", 1.0}, {"flag", false}, {"gone", true}});
        Run b = makeRun("b", {makeLoss()}, {{"same", std::int64_t{1}}, {"flag", true}});
        b.info.packages = {{"torch", std::string("2")}};
        const std::vector<Difference> differences = compareRuns(a, b).differences;
        QCOMPARE(differences.size(), 2);
        QVERIFY(differences[0].key == "flag" && differences[0].a == Value(false) && differences[0].b == Value(true));
        QVERIFY(differences[1].key == "gone" && differences[1].b == Value());
    }

    void differencesAreRankedAndIncidentalOnesSeparated()
    {
        const auto makeConfiguredRun = [](std::int64_t number, const std::string& text) {
            Run run = makeRun(text, {makeLoss()});
            for (const char* key :
                 {"seed", "trainer.log_every_n_steps", "master_port", "optimizer.lr", "max_time", "mystery"}) {
                run.info.settings[key] = number;
            }
            for (const char* key :
                 {"arg.output_dir", "run_name", "git.commit", "resume_from_checkpoint", "env.SLURM_JOB_NODELIST"}) {
                run.info.settings[key] = text;
            }
            run.info.settings["ddp.find_unused_parameters"] = number == 1;
            run.info.settings["callback"] = "<Hook at 0x7f00aa0" + std::to_string(number) + '>';
            run.info.packages = {{"pytorch-lightning", text}, {"certifi", text}, {"numpy", text}};
            run.info.hardware = {{"hostname", text}};
            return run;
        };
        const Comparison result = compareRuns(makeConfiguredRun(1, "x"), makeConfiguredRun(2, "y"));
        QCOMPARE(joinWithCommas(result.differences, &Difference::key),
                 "ddp.find_unused_parameters, optimizer.lr, resume_from_checkpoint, pytorch-lightning, git.commit, "
                 "max_time, mystery, numpy, seed, trainer.log_every_n_steps, certifi");
        QCOMPARE(joinWithCommas(result.incidentalDifferences, &Difference::key),
                 "arg.output_dir, callback, env.SLURM_JOB_NODELIST, master_port, run_name, hostname");
    }
};

QTEST_GUILESS_MAIN(MetricsTest)
#include "metrics_test.moc"
