#include "core/compare/compare.h"

#include "core/compare/align/lognormalization.h"
#include "core/compare/align/runalignment.h"
#include "core/compare/combineverdicts.h"
#include "core/compare/config/configdiff.h"
#include "core/compare/effect/effectsize.h"
#include "core/compare/effect/lossspike.h"
#include "core/compare/replay/replayverdict.h"
#include "core/compare/singlepair/singlepairverdict.h"
#include "core/compare/trace/resumedetection.h"
#include "core/compare/trace/traceverdict.h"
#include "core/compare/values/loggingmismatch.h"
#include "core/compare/values/stepmap.h"
#include "core/compare/values/valueverdict.h"
#include "core/settings/settings.h"

#include <algorithm>
#include <array>
#include <memory>
#include <span>
#include <utility>

namespace rundiff {
namespace {

/// The results of the methods for one run per side.
struct PairVerdicts {
    ValueVerdict values;
    std::optional<tracing::TraceVerdict> trace;
    std::optional<StepAxisVerdict> stepAxis;
    std::optional<LoggingVerdict> logging;
    std::optional<MethodVerdict> singlePair;
};

/// `resumedRun` or else `run`, without NaN placeholders. Empty if `run` can be compared as it is.
std::optional<Run> normalizeRun(const Run& run, std::optional<Run> resumedRun)
{
    std::optional<Run> runWithoutPlaceholders = removeNanPlaceholders(resumedRun ? *resumedRun : run);
    return runWithoutPlaceholders ? std::move(runWithoutPlaceholders) : std::move(resumedRun);
}

std::optional<std::int64_t> findLateStart(const Run& a, const Run& b, const AlignedSeries& curve)
{
    const std::int64_t firstStep = curve.steps.front();
    const std::int64_t stride = curve.size() > 1 ? curve.steps[1] - firstStep : 0;
    const std::int64_t earliestStep =
        std::min(a.findSeries(curve.name)->points.steps.front(), b.findSeries(curve.nameInB)->points.steps.front());
    return earliestStep < firstStep - stride ? std::optional(firstStep) : std::nullopt;
}

CommonStart findCommonStart(const RunInfo& a, const RunInfo& b, const std::vector<AlignedSeries>& curves)
{
    bool hasSameSeed = false;
    for (const auto& [key, value] : a.settings) {
        const Value valueB = endsWithTokens(key, {"seed"}) ? getSettingOrNull(b.settings, key) : Value();
        if (value == Value() || valueB == Value()) {
            continue;
        }
        if (!isSameValue(value, valueB)) {
            return CommonStart::None;
        }
        // A negative seed requests a random seed.
        hasSameSeed |= !toString(value).starts_with('-');
    }
    if (hasSameSeed) {
        return CommonStart::SameSeed;
    }
    const bool startsEqual = std::ranges::any_of(curves, [](const AlignedSeries& curve) {
        return curve.role == MetricRole::Loss && !isValidationMetric(curve.name) &&
               curve.findFirstRowAbove(ComparisonHints().getTolerance()) > 0U;
    });
    return startsEqual ? CommonStart::EqualFirstLoss : CommonStart::None;
}

PairVerdicts runPairMethods(const Run& a, const Run& b, const std::vector<AlignedSeries>& curves,
                            const Comparison& comparison, const ModulePairs& modulePairs)
{
    std::optional<tracing::TraceComparison> traces =
        tracing::compareTracedRuns(a, b, comparison.lateStartStep.has_value(), modulePairs);
    const ComparisonHints settingHints = deriveHints(a.info, b.info, comparison.differences);
    const ComparisonHints hints = traces ? tracing::refineHints(settingHints, *traces) : settingHints;
    const double tolerance = hints.getTolerance();

    PairVerdicts verdicts{.values = computeValueVerdict(curves, hints)};
    verdicts.singlePair = computeSinglePairVerdict(a, b, curves, hints, verdicts.values);
    if (traces) {
        // The trace method has its own test for differences in logging.
        verdicts.trace = tracing::computeTraceVerdict(b, curves, tolerance, verdicts.values, std::move(*traces));
        return verdicts;
    }
    verdicts.stepAxis = computeStepAxisVerdict(a, b, curves, tolerance, verdicts.values);
    // The test for a logging mismatch assumes that both runs have the same step axis.
    verdicts.logging = verdicts.stepAxis ? std::nullopt : computeLoggingVerdict(curves, tolerance, verdicts.values);
    return verdicts;
}

/// With CompareOptions::metrics, every result is restricted to the curves at `requestedIndices`. The other curves have
/// then only served as evidence.
MethodVerdicts selectRequestedVerdicts(const PairVerdicts& verdicts, const CompareOptions& options,
                                       std::span<const std::size_t> requestedIndices)
{
    const auto selectMetricVerdicts = [&](const MethodVerdict& result) {
        return std::optional(options.metrics.empty() ? result : restrictToMetrics(result, requestedIndices));
    };
    const bool hasTraceResult = verdicts.trace && verdicts.trace->result;
    return {.trace = hasTraceResult ? selectMetricVerdicts(*verdicts.trace->result) : std::nullopt,
            .stepAxis = verdicts.stepAxis ? selectMetricVerdicts(verdicts.stepAxis->result) : std::nullopt,
            .loggingMismatch = verdicts.logging ? selectMetricVerdicts(verdicts.logging->result) : std::nullopt,
            .singlePair = verdicts.singlePair ? selectMetricVerdicts(*verdicts.singlePair) : std::nullopt,
            .values = selectMetricVerdicts(verdicts.values.result)};
}

/// Appends the fields of a metric that no method determines.
void addMetricSummary(const Run& b, const AlignedSeries& curve, Comparison& comparison)
{
    const std::optional<std::size_t> firstDifferingRow = curve.findFirstDifferingRow();
    comparison.metrics.push_back({.name = curve.name,
                                  .nameInB = curve.nameInB,
                                  .role = curve.role,
                                  .firstDifference = firstDifferingRow
                                                         ? std::optional(curve.getDivergencePoint(*firstDifferingRow))
                                                         : std::nullopt,
                                  .sharedStepCount = std::ssize(curve.steps),
                                  .lastSharedStep = curve.steps.back(),
                                  .meanA = computeFiniteMean(curve.a),
                                  .meanB = computeFiniteMean(curve.b),
                                  .isDeciding = curve.isDeciding});
    if (curve.isDeciding) {
        comparison.isEqualToPrintPrecision |= curve.isEqualToPrintPrecision;
        comparison.lastStepA = std::max(comparison.lastStepA, curve.lastStepInA);
        comparison.lastStepB = std::max(comparison.lastStepB, b.findSeries(curve.nameInB)->points.steps.back());
    }
}

std::optional<DivergencePoint> findEarliestDifference(const std::vector<MetricComparison>& metrics)
{
    std::optional<DivergencePoint> earliestPoint;
    for (const MetricComparison& metric : metrics) {
        if (metric.firstDifference && (!earliestPoint || metric.firstDifference->step < earliestPoint->step)) {
            earliestPoint = metric.firstDifference;
        }
    }
    return earliestPoint;
}

/// Stores what the methods measured apart from their verdicts, as far as it concerns the requested metrics.
void storeMeasurements(const PairVerdicts& verdicts, const CompareOptions& options, Comparison& comparison)
{
    const auto& [values, trace, stepAxis, logging, singlePair] = verdicts;
    if (options.metrics.empty()) {
        comparison.firstDifference = trace ? trace->firstDifference : values.firstDifference;
    } else {
        comparison.firstDifference = findEarliestDifference(comparison.metrics);
    }
    comparison.firstGap = values.firstGap;
    comparison.lastVerifiedStep = trace ? trace->traces.lastVerifiedStep : values.lastVerifiedStep;
    if (trace) {
        comparison.trace = std::make_shared<const tracing::TraceComparison>(trace->traces);
    }
    if (stepAxis && isRequestedMetric(stepAxis->stepMap.metric, options)) {
        comparison.stepMap = stepAxis->stepMap;
    }
    if (logging && isRequestedMetric(logging->mismatch.point.metric, options)) {
        comparison.loggingMismatch = logging->mismatch;
    }
}

void computeEffects(const Run& a, const Run& b, std::vector<MetricComparison>& metrics)
{
    for (MetricComparison& metric : metrics) {
        const std::array series{a.findSeries(metric.name), b.findSeries(metric.nameInB)};
        if (metric.isDeciding && metric.verdict > Verdict::Rounding) {
            const std::optional<SeedTable> table = tabulateSeries(series, 1, metric.role);
            metric.effect = table ? std::optional(computeEffectSize(*table, series, metric.role)) : std::nullopt;
        }
    }
}

Comparison compareNormalizedRuns(const Run& a, const Run& b, const CompareOptions& options)
{
    Comparison summary{.a = a.info.name, .b = b.info.name};
    storeDifferences(findDifferences(a.info, b.info), summary);
    const std::vector<AlignedSeries> curves = alignRuns(a, b, options, summary);
    summary.lateStartStep = findLateStart(a, b, curves.front());
    std::vector<std::size_t> requestedIndices;
    for (std::size_t index = 0; index < curves.size(); ++index) {
        if (isRequestedMetric(curves[index].name, options)) {
            requestedIndices.push_back(index);
            addMetricSummary(b, curves[index], summary);
        }
    }

    const PairVerdicts verdicts = runPairMethods(a, b, curves, summary, options.modulePairs);
    storeMeasurements(verdicts, options, summary);
    const EvidenceGate gate{.a = {&a, 1}, .b = {&b, 1}, .options = options};
    MethodVerdicts results = selectRequestedVerdicts(verdicts, options, requestedIndices);
    // A replay says nothing about single metrics.
    if (options.replay && options.metrics.empty()) {
        summary.replay = options.replay;
        results.replay =
            replay::computeReplayVerdict(*options.replay, a, summary.trace.get(), selectMethodVerdict(results));
    }
    Comparison comparison = combineVerdicts(results, gate, std::move(summary));

    if (comparison.basis == Basis::SinglePair) {
        requireSameStepUnit(a, b);
        comparison.commonStart = findCommonStart(a.info, b.info, curves);
    }
    // A difference in logging says nothing about convergence.
    if (!verdicts.stepAxis && !verdicts.logging) {
        computeEffects(a, b, comparison.metrics);
    }
    comparison.spike = findLossSpike({&a, 1}, {&b, 1}, comparison);
    return comparison;
}

} // namespace

Comparison compareRuns(const Run& a, const Run& b, const CompareOptions& options)
{
    requireModulesExist(a, b, options.modulePairs);
    std::optional<Run> resumedB = tracing::alignResumedRun(b, a);
    std::optional<Run> resumedA = resumedB ? std::nullopt : tracing::alignResumedRun(a, b);
    const std::optional<Run> normalizedA = normalizeRun(a, std::move(resumedA));
    const std::optional<Run> normalizedB = normalizeRun(b, std::move(resumedB));
    return compareNormalizedRuns(normalizedA ? *normalizedA : a, normalizedB ? *normalizedB : b, options);
}

} // namespace rundiff
