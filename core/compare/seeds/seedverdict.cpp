#include "core/compare/seeds/seedverdict.h"

#include "core/compare/align/metricmatching.h"
#include "core/compare/seeds/changepoint.h"
#include "core/compare/seeds/rotationtest.h"
#include "core/compare/seeds/seedthresholds.h"

#include <boost/math/distributions/students_t.hpp>
#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <functional>

namespace rundiff {
namespace {

using namespace seedthresholds;

/// The distance from the observed gap to its upper confidence bound, in standard deviations.
double computeConfidenceMargin(double runCountA, double runCountB)
{
    return quantile(boost::math::students_t(runCountA + runCountB - 2), boundConfidence) *
           std::sqrt(1 / runCountA + 1 / runCountB);
}

double computeStandardDeviation(std::span<const double> values, double mean)
{
    double sumOfSquares = 0;
    for (const double value : values) {
        sumOfSquares += (value - mean) * (value - mean);
    }
    return std::sqrt(sumOfSquares / std::max(1.0, static_cast<double>(values.size()) - 1));
}

/// Stores the gap over the last quarter in `evidence`. Returns whether its bound is within the equivalence margin.
bool evaluateFinalGap(const SeedTable& table, SeedEvidence& evidence)
{
    const std::vector<double> finalMeans = table.computeFinalMeans();
    const auto [a, b] = table.computeGroupMeans(finalMeans);
    const double deviation = table.computePooledDeviation(finalMeans);
    const double gap = std::abs(b - a);
    const double bound = gap + deviation * computeConfidenceMargin(table.runCountA, table.getRunCountB());
    const double negligibleGap = maxRelativeBound * (table.isLogarithmic ? 1 : std::abs(a));
    const double equivalenceMargin = std::max(maxBoundInDeviations * deviation, negligibleGap);
    evidence.standardDeviation = table.toMetricUnits(a + deviation) - table.toMetricUnits(a);
    evidence.standardizedGap = gap > 0 ? (b - a) / deviation : 0;
    evidence.gapUpperBound = table.toMetricUnits(a + bound) - table.toMetricUnits(a);
    // At least two more seeds, and enough to make the observed gap significant or to bound it by the margin.
    int seedCount = static_cast<int>(std::min(table.runCountA, table.getRunCountB())) + 2;
    while (seedCount < maxSuggestedSeedCount && deviation * computeConfidenceMargin(seedCount, seedCount) >
                                                    std::max(gap, equivalenceMargin - gap) / suggestedMarginDivisor) {
        ++seedCount;
    }
    evidence.requiredSeedCount = seedCount;
    // Failing seeds on one side inflate the pooled deviation, so the smaller deviation limits the gap too.
    const double minDeviation = std::min(computeStandardDeviation(std::span(finalMeans).first(table.runCountA), a),
                                         computeStandardDeviation(std::span(finalMeans).subspan(table.runCountA), b));
    return bound <= negligibleGap ||
           (bound <= equivalenceMargin && gap <= std::max(negligibleGap, maxGapInSmallerDeviations * minDeviation) &&
            finalMeans.size() >= minRunCountForDeviation && std::min(table.runCountA, table.getRunCountB()) > 1);
}

/// A table to test, derived from one metric.
struct MetricView {
    enum class Kind { Level, GeneralizationGap, Noise };

    Kind kind = Kind::Level;
    std::size_t metric = 0;
    /// The metric whose divergence would also show in this view.
    std::size_t confounder = 0;
};

/// Appends to `tables` each validation metric minus its training counterpart, and its noise. Describes every table.
std::vector<MetricView> addViews(std::vector<SeedTable>& tables, std::span<const MetricComparison> metrics)
{
    std::vector<MetricView> views;
    std::vector<std::string> names;
    views.reserve(metrics.size());
    names.reserve(metrics.size());
    for (std::size_t index = 0; index < metrics.size(); ++index) {
        views.push_back({MetricView::Kind::Level, index, index});
        names.push_back(metrics[index].name);
    }
    const auto counterparts = findTrainingCounterparts(names);
    for (std::size_t index = 0; index < metrics.size(); ++index) {
        for (const std::size_t otherIndex : counterparts[index]) {
            if (tables[index].hasSameAxis(tables[otherIndex]) &&
                tables[index].isLogarithmic == tables[otherIndex].isLogarithmic) {
                tables.push_back(computeGeneralizationGap(tables[index], tables[otherIndex]));
                views.push_back({MetricView::Kind::GeneralizationGap, index, otherIndex});
                break;
            }
        }
        if (std::optional<SeedTable> noise = tabulateNoise(tables[index], precisionNoise)) {
            tables.push_back(std::move(*noise));
            views.push_back({MetricView::Kind::Noise, index, index});
        }
    }
    for (std::size_t index = metrics.size(); index < tables.size(); ++index) {
        tables[index].statisticWeight =
            views[index].kind == MetricView::Kind::Noise ? noiseWeight : generalizationGapWeight;
    }
    return views;
}

std::vector<double> testViews(std::span<const SeedTable> tables, const SeedPairs& pairs)
{
    std::vector<double> pValues = computePValues(tables, {});
    if (!pairs.empty()) {
        const std::vector<double> pairedPValues = computePValues(tables, pairs);
        for (std::size_t index = 0; index < tables.size(); ++index) {
            pValues[index] = std::min(pValues[index], pairedPValueFactor * pairedPValues[index]);
        }
    }
    return pValues;
}

/// B's noise divided by A's, in the bin where they differ most.
double computeNoiseRatio(const SeedTable& noise)
{
    return std::exp(
        std::ranges::max(smoothValues(noise.computeGaps(), 1), {}, [](double gap) { return std::abs(gap); }));
}

/// The test of one deciding metric.
struct MetricTest {
    const MetricComparison& metric;
    const SeedTable& table;
    /// The most significant of the metric's views.
    const SeedTable* viewTable = nullptr;
    MetricView::Kind viewKind = MetricView::Kind::Level;
    SeedEvidence evidence;
    MetricVerdict result;
};

/// Assigns each metric its level view or, if that is not significant, a derived view with a lower p-value.
void selectViews(const std::vector<MetricView>& views, const std::vector<SeedTable>& viewTables,
                 const std::vector<double>& pValues, std::vector<MetricTest>& tests)
{
    for (std::size_t index = 0; index < views.size(); ++index) {
        const MetricView& view = views[index];
        MetricTest& test = tests[view.metric];
        // A diverged training loss changes the generalization gap too, which must not count against the validation.
        if (!test.viewTable || (test.evidence.pValue > significanceLevel && pValues[index] < test.evidence.pValue &&
                                tests[view.confounder].evidence.pValue > significanceLevel)) {
            test.viewTable = &viewTables[index];
            test.viewKind = view.kind;
            test.evidence.pValue = pValues[index];
        }
    }
}

Verdict classifyGap(const SeedTable& table, SeedEvidence& evidence)
{
    const double minPValue =
        table.rows.size() <= maxRunCountOfSmallGroups ? minPValueForNoiseInSmallGroups : minPValueForNoise;
    const bool isEquivalent = evaluateFinalGap(table, evidence) && evidence.pValue > minPValue &&
                              !table.hasNonFiniteRun() && !table.isTruncated;
    if (evidence.pValue <= significanceLevel) {
        return Verdict::Diverged;
    }
    return isEquivalent ? Verdict::Noise : Verdict::Undecided;
}

Verdict getWorstVerdict(const std::vector<MetricTest>& tests)
{
    return std::ranges::max_element(tests, {}, [](const MetricTest& test) { return test.result.verdict; })
        ->result.verdict;
}

/// Among the metrics with the most severe verdict, the one with the earliest and narrowest onset or lowest p-value.
std::size_t findDecisiveSeedMetric(const std::vector<MetricTest>& tests)
{
    const auto getSortKey = [](const MetricTest& test) {
        const auto [earliest, latest] = test.result.onset.value_or(OnsetInterval());
        const double relativeOnset = (static_cast<double>(latest) + static_cast<double>(latest - earliest) / 2) /
                                     (static_cast<double>(test.metric.lastSharedStep) + 1);
        return std::tuple(-static_cast<int>(test.result.verdict), relativeOnset, test.evidence.pValue);
    };
    return std::ranges::min_element(tests, {}, getSortKey) - tests.begin();
}

/// Estimates each diverged metric's onset separately, and then that of the decisive metric jointly with the first
/// other metrics. Returns the decisive metric's index.
std::size_t estimateOnsets(std::vector<MetricTest>& tests)
{
    std::vector<OnsetEvidence> evidence(tests.size());
    tbb::parallel_for(std::size_t{0}, tests.size(), [&](std::size_t index) {
        MetricTest& test = tests[index];
        if (test.result.verdict == Verdict::Diverged) {
            evidence[index] = computeOnsetEvidence(*test.viewTable);
            test.result = makeDivergedVerdict(findOnset({&evidence[index], 1}), test.table, test.metric.name);
        }
    });
    const std::size_t decisiveIndex = findDecisiveSeedMetric(tests);
    MetricTest& decisiveTest = tests[decisiveIndex];
    std::vector<OnsetEvidence> combinedEvidence{evidence[decisiveIndex]};
    for (std::size_t index = 0;
         index < tests.size() && combinedEvidence.size() < seedthresholds::changepoint::maxMetricCount; ++index) {
        if (index != decisiveIndex && tests[index].table.hasSameAxis(decisiveTest.table)) {
            combinedEvidence.push_back(evidence[index].lastSteps.empty() ? computeOnsetEvidence(*tests[index].viewTable)
                                                                         : evidence[index]);
        }
    }
    decisiveTest.result =
        makeDivergedVerdict(findOnset(combinedEvidence), decisiveTest.table, decisiveTest.metric.name);
    return decisiveIndex;
}

/// A mean over the logging interval, or an epoch counted from 1, lags by up to one row. That causes a gap where the
/// curve is steep: from the first bin on, but not at the end.
bool isLoggingLag(const std::vector<MetricTest>& tests)
{
    return std::ranges::all_of(tests, [](const MetricTest& test) {
        return test.result.verdict != Verdict::Diverged ||
               (test.table.firstStepsDiffer && test.metric.effect->convergence == ConvergenceOutcome::SameFinalValue &&
                test.result.onset->latest <= test.table.lastSteps.front());
    });
}

/// Diverged if a loss ends in NaN in every seed of one side and in none of the other. Such runs often stop before their
/// curves show a gap.
std::optional<MetricVerdict> findNonFiniteDivergence(const SeedTable& table, const MetricComparison& metric)
{
    const auto [nonFiniteCountA, nonFiniteCountB] = table.countNonFiniteRuns();
    const bool isOneSided = (nonFiniteCountA == table.runCountA && nonFiniteCountB == 0) ||
                            (nonFiniteCountB == table.getRunCountB() && nonFiniteCountA == 0);
    if (metric.role != MetricRole::Loss || !isOneSided || std::min(table.runCountA, table.getRunCountB()) < 2) {
        return std::nullopt;
    }
    const std::span nonFiniteSteps =
        std::span(table.nonFiniteSteps)
            .subspan(nonFiniteCountA > 0 ? 0 : table.runCountA, nonFiniteCountA + nonFiniteCountB);
    const auto [firstStep, lastStep] = std::ranges::minmax(nonFiniteSteps);
    MetricVerdict result = makeDivergedVerdict({*firstStep, {*firstStep, *lastStep}}, table, metric.name);
    result.firstDivergence->step = *firstStep;
    (nonFiniteCountA > 0 ? result.firstDivergence->a : result.firstDivergence->b) = std::nan("");
    return result;
}

/// Sets the `result` of each of `tests` from its p-value, and returns the index of the decisive metric.
std::size_t concludeTests(std::vector<MetricTest>& tests)
{
    for (MetricTest& test : tests) {
        test.result.verdict = classifyGap(test.table, test.evidence);
    }
    const bool isSignificant = getWorstVerdict(tests) == Verdict::Diverged;
    const std::size_t decisiveIndex = isSignificant ? estimateOnsets(tests) : findDecisiveSeedMetric(tests);
    if (isSignificant && !isLoggingLag(tests)) {
        return decisiveIndex;
    }
    // A gap that a logging lag explains is not a divergence.
    for (MetricTest& test : tests) {
        test.result = {std::min(test.result.verdict, Verdict::Undecided)};
    }
    for (std::size_t index = 0; index < tests.size(); ++index) {
        if (std::optional<MetricVerdict> divergence =
                findNonFiniteDivergence(tests[index].table, tests[index].metric)) {
            tests[index].result = std::move(*divergence);
            return index;
        }
    }
    return decisiveIndex;
}

} // namespace

MethodVerdict computeSeedVerdict(std::span<const SeedTable> tables, std::span<const MetricComparison> metrics)
{
    std::vector<MetricTest> tests;
    for (std::size_t index = 0; index < metrics.size() && metrics[index].isDeciding; ++index) {
        tests.push_back({metrics[index], tables[index]});
    }
    const std::span<const SeedTable> decidingTables = tables.first(tests.size());
    std::vector<SeedTable> viewTables(decidingTables.begin(), decidingTables.end());
    const std::vector<MetricView> views = addViews(viewTables, metrics.first(tests.size()));
    selectViews(views, viewTables, testViews(viewTables, findSeedPairs(decidingTables)), tests);
    const std::size_t decisiveIndex = concludeTests(tests);

    const Verdict verdict = getWorstVerdict(tests);
    MethodVerdict result{.verdict = verdict,
                         .basis = Basis::Seeds,
                         .undecidedReason =
                             verdict == Verdict::Undecided ? UndecidedReason::TooFewSeeds : UndecidedReason::None,
                         .firstDivergence = tests[decisiveIndex].result.firstDivergence,
                         .decisiveMetricIndex = decisiveIndex};
    for (const MetricTest& test : tests) {
        MetricVerdict& metric = result.metrics.emplace_back(test.result);
        metric.seeds = test.evidence;
        if (test.viewKind == MetricView::Kind::Noise && metric.firstDivergence &&
            test.evidence.pValue <= significanceLevel) {
            metric.noiseRatio = computeNoiseRatio(*tabulateNoise(test.table, 0));
        }
    }
    // The other metrics are not tested.
    for (const SeedTable& table : tables.subspan(tests.size())) {
        const bool isIdentical = std::ranges::adjacent_find(table.rows, std::not_equal_to()) == table.rows.end();
        result.metrics.push_back({isIdentical ? Verdict::Identical : Verdict::Undecided});
    }
    return result;
}

} // namespace rundiff
