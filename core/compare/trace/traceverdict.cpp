#include "core/compare/trace/traceverdict.h"

#include "core/compare/trace/comparetraces.h"
#include "core/compare/trace/invariantchecks.h"
#include "core/compare/trace/stepaxis.h"
#include "core/compare/trace/tracethresholds.h"
#include "core/compare/values/noisebound.h"
#include "core/settings/settingnames.h"
#include "core/settings/settings.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace rundiff::tracing {
namespace {

bool isOnGpu(const RunInfo& run)
{
    const Value device = getSettingOrNull(run.hardware, "device");
    return device != Value() ? toString(device) != "cpu" : run.hardware.contains("gpu");
}

bool usesCudnn(const Trace& trace)
{
    return std::ranges::any_of(trace.sites, [](const SiteInfo& info) {
        return info.className.find("Conv") != std::string::npos || info.className == "LSTM" ||
               info.className == "GRU" || info.className == "RNN";
    });
}

/// TF32 is opt-in for matrix products, and opt-out for cuDNN.
bool areBothTf32(const Run& a, const Run& b)
{
    const auto usesTf32Matmul = [](const Run& run) {
        return isOnGpu(run.info) && getSettingOrNull(run.info.settings, setting::tf32) != Value(false);
    };
    const auto usesTf32Cudnn = [](const Run& run) {
        return getSettingOrNull(run.info.settings, "cudnn.tf32") == Value(true) && usesCudnn(*run.trace);
    };
    return (usesTf32Matmul(a) || usesTf32Cudnn(a)) && (usesTf32Matmul(b) || usesTf32Cudnn(b));
}

bool usesOrthogonalUpdates(const RunInfo& run)
{
    return std::ranges::any_of(run.settings, [](const auto& entry) {
        const auto& [key, value] = entry;
        const auto* name = key.ends_with(".class") ? std::get_if<std::string>(&value) : nullptr;
        return key.starts_with("optimizer.") &&
               (key.ends_with(".ns_steps") || (name && name->find("Muon") != std::string::npos));
    });
}

NumericContext deriveNumericContext(const Run& runA, const Run& runB)
{
    const RunInfo& a = runA.info;
    const RunInfo& b = runB.info;
    const auto getTorchVersions = [](const RunInfo& run) {
        return std::pair(getSettingOrNull(run.packages, "torch"), getSettingOrNull(run.packages, "libtorch"));
    };
    const auto usesInductor = [](const RunInfo& run) {
        return getSettingOrNull(run.settings, setting::compile) == Value(std::string("inductor"));
    };
    return {.usesTf32 = areBothTf32(runA, runB),
            .sameGenerator = isOnGpu(a) == isOnGpu(b) && usesInductor(a) == usesInductor(b) &&
                             getTorchVersions(a) == getTorchVersions(b) &&
                             getSettingOrNull(a.hardware, "gpu") == getSettingOrNull(b.hardware, "gpu"),
            .isOnGpu = isOnGpu(a) || isOnGpu(b),
            .orthogonalizesUpdates = usesOrthogonalUpdates(a) && usesOrthogonalUpdates(b)};
}

/// Shards of a batch sum to the whole batch, but partitions of a model do not.
bool areComparable(const Run& a, const Run& b)
{
    return a.trace && b.trace && isModelParallel(a.info) == isModelParallel(b.info) &&
           (!isModelParallel(a.info) || a.trace->rankCount == b.trace->rankCount);
}

bool isLoggedLossOrQuality(const AlignedSeries& curve)
{
    return curve.role <= MetricRole::Quality && curve.name != traceLossName;
}

/// The number of rows of `curve` that were logged up to the last verified step.
std::size_t countVerifiedRows(const Run& b, const AlignedSeries& curve, const TraceComparison& traces)
{
    // A log may continue after its trace ends, and all of those rows map to the last trace step.
    const std::int64_t lastVerifiedStep =
        std::min(traces.lastVerifiedStep.value_or(-1), traces.stepCount - (traces.omissions.empty() ? 1 : 2));
    if (lastVerifiedStep == traces.stepCount - 1) {
        return curve.size();
    }
    const Series& series = *b.findSeries(curve.nameInB);
    // A log without wall times and with fewer steps, such as epochs, is spread evenly over the trace.
    const double stepsPerLoggedStep =
        std::max(1.0, static_cast<double>(b.trace->steps.size()) / static_cast<double>(series.points.steps.back() + 1));
    const auto isVerified = [&](std::int64_t step) {
        const auto estimatedStep = static_cast<std::int64_t>(static_cast<double>(step + 1) * stepsPerLoggedStep) - 1;
        return toTraceStep(*b.trace, series, step).value_or(estimatedStep) <= lastVerifiedStep;
    };
    return std::ranges::partition_point(curve.steps, isVerified) - curve.steps.begin();
}

AlignedSeries truncateCurve(AlignedSeries curve, std::size_t rowCount)
{
    curve.steps.resize(rowCount);
    curve.a.resize(rowCount);
    curve.b.resize(rowCount);
    curve.relativeGaps.resize(rowCount);
    return curve;
}

/// The first row whose logged values differ although the traced tensors match.
std::optional<std::size_t> findLoggedValueMismatch(const Run& b, const AlignedSeries& curve,
                                                   const TraceComparison& traces, double tolerance)
{
    if (!isLoggedLossOrQuality(curve) || (traces.evaluationDiffers && isValidationMetric(curve.name))) {
        return std::nullopt;
    }
    const std::size_t rowCount = countVerifiedRows(b, curve, traces);
    const double roundingBound =
        traces.firstDifference ? std::max(100 * tolerance, 50 * traces.maxForwardError) : tolerance;
    // A per-rank metric differs by sampling noise, and so does an accuracy once one sample has flipped. Then only a
    // large factor is detectable, as from a sum in place of a mean.
    constexpr double minNoisyGap = 0.25;
    const bool isNoisy = !traces.sameSharding || roundingBound > minNoisyGap ||
                         (traces.firstDifference && curve.role != MetricRole::Loss);
    const std::optional<std::size_t> row = curve.findFirstRowAbove(isNoisy ? minNoisyGap : roundingBound);
    if (!row || *row >= rowCount) {
        return std::nullopt;
    }
    // A progress bar may show the value of an adjacent step, so a single differing row is not evidence.
    constexpr std::size_t minRowCount = 5;
    const std::span<const double> gaps = std::span(curve.relativeGaps).first(rowCount).subspan(*row);
    const std::size_t exceedingCount =
        std::ranges::count_if(gaps, [&](double gap) { return gap > (isNoisy ? minNoisyGap : roundingBound); });
    const bool isPersistent = 2 * exceedingCount > gaps.size() && (exceedingCount > 1 || curve.size() < minRowCount);
    return isPersistent &&
                   (!isNoisy || (gaps.size() >= minRowCount && !isWithinNoise(truncateCurve(curve, rowCount), *row)))
               ? row
               : std::nullopt;
}

/// For a deciding curve whose traces match: Diverged only for a logged value at `mismatchRow`, or for a non-finite end.
MetricVerdict checkCurveAgainstTraces(const AlignedSeries& curve, std::optional<std::size_t> mismatchRow,
                                      std::size_t verifiedRowCount, double tolerance, const MetricVerdict& valueVerdict)
{
    if (mismatchRow) {
        return {Verdict::Diverged, curve.getDivergencePoint(*mismatchRow)};
    }
    const auto firstGapRow = curve.findFirstRowAbove(tolerance, verifiedRowCount);
    if (!firstGapRow || isWithinNoise(curve, *firstGapRow)) {
        return {curve.findFirstDifferingRow() ? Verdict::Rounding : Verdict::Identical};
    }
    // Drift does not explain a run that ends in NaN.
    if (valueVerdict.firstDivergence && std::isfinite(curve.a.back()) != std::isfinite(curve.b.back())) {
        return {Verdict::Diverged, valueVerdict.firstDivergence};
    }
    return {Verdict::Undecided};
}

/// For traces without a fault: tests each deciding curve against the traced error up to the last verified step, and
/// against its own noise afterwards. The earliest logged value that contradicts the traces becomes `traces.fault`.
MethodVerdict checkCurvesAgainstTraces(const Run& b, const std::vector<AlignedSeries>& curves, double tolerance,
                                       const ValueVerdict& values, TraceComparison& traces)
{
    MethodVerdict result{.verdict = traces.firstDifference ? Verdict::Rounding : Verdict::Identical,
                         .basis = Basis::Trace,
                         .metrics = values.result.metrics};
    for (std::size_t index = 0; index < curves.size(); ++index) {
        const AlignedSeries& curve = curves[index];
        if (!curve.isDeciding) {
            continue;
        }
        const std::optional<std::size_t> mismatchRow = findLoggedValueMismatch(b, curve, traces, tolerance);
        MetricVerdict& metric = result.metrics[index];
        metric = checkCurveAgainstTraces(curve, mismatchRow, countVerifiedRows(b, curve, traces), tolerance, metric);
        result.verdict = std::max(result.verdict, metric.verdict);
        const std::optional<DivergencePoint>& point = metric.firstDivergence;
        if (mismatchRow && (!traces.fault || point->step < traces.fault->location.step)) {
            traces.fault = {TraceDivergence::Kind::LoggedValue, *point};
            traces.fault->location.phase = Phase::Logging;
        }
        if (point && (!result.firstDivergence || point->step < result.firstDivergence->step)) {
            result.firstDivergence = point;
        }
    }
    if (result.verdict == Verdict::Undecided || (result.verdict == Verdict::Rounding && !traces.lastVerifiedStep)) {
        result.verdict = Verdict::Undecided;
        result.undecidedReason = UndecidedReason::DriftBeyondNoise;
    }
    const bool isVerifiedTooBriefly =
        traces.isHalfPrecision &&
        traces.lastVerifiedStep.value_or(-1) + 1 < std::min(traces.stepCount, verification::minStepCount);
    if (result.verdict == Verdict::Rounding && (traces.lateRoundingStep || traces.suspect || isVerifiedTooBriefly)) {
        result.verdict = Verdict::Undecided;
        result.undecidedReason =
            traces.lateRoundingStep ? UndecidedReason::LateFirstDifference : UndecidedReason::UnverifiedTrace;
    }
    return result;
}

/// The first deciding curve that has diverged, preferring a logged metric to the trace's own loss; empty if none has.
std::string findAffectedMetric(const std::vector<AlignedSeries>& curves, const std::vector<MetricVerdict>& metrics)
{
    std::string name;
    for (std::size_t index = 0; index < curves.size(); ++index) {
        if (curves[index].isDeciding && metrics[index].firstDivergence && (name.empty() || name == traceLossName)) {
            name = curves[index].name;
        }
    }
    return name;
}

MethodVerdict makeFaultVerdict(const TraceDivergence& fault, const std::vector<AlignedSeries>& curves,
                               const std::vector<MetricVerdict>& metrics)
{
    DivergencePoint point = fault.location;
    if (fault.kind != TraceDivergence::Kind::LoggedValue) {
        point.metric = findAffectedMetric(curves, metrics);
    }
    return {
        .verdict = Verdict::Diverged, .basis = Basis::Trace, .firstDivergence = std::move(point), .metrics = metrics};
}

} // namespace

std::optional<TraceComparison> compareTracedRuns(const Run& a, const Run& b, bool hasLateStart,
                                                 const ModulePairs& modulePairs)
{
    std::optional<TraceComparison> traces =
        areComparable(a, b) ? compareTraces(*a.trace, *b.trace, deriveNumericContext(a, b), modulePairs) : std::nullopt;
    // A run that starts late from different weights was resumed from a state that the other run never had.
    if (traces && hasLateStart && traces->firstDifference && traces->firstDifference->phase == Phase::Init) {
        return std::nullopt;
    }
    return traces;
}

ComparisonHints refineHints(ComparisonHints hints, const TraceComparison& traces)
{
    hints.rngStreamDiffers = traces.rngMismatch.has_value();
    hints.sameRngStream = !hints.rngStreamDiffers;
    hints.sameRounding = traces.fault && !hints.rngStreamDiffers;
    return hints;
}

TraceVerdict computeTraceVerdict(const Run& b, const std::vector<AlignedSeries>& curves, double tolerance,
                                 const ValueVerdict& values, TraceComparison traces)
{
    std::optional<MethodVerdict> result;
    if (!traces.fault && !traces.rngMismatch) {
        result = checkCurvesAgainstTraces(b, curves, tolerance, values, traces);
    }
    if (traces.fault) {
        result = makeFaultVerdict(*traces.fault, curves, result ? result->metrics : values.result.metrics);
    }
    std::optional<DivergencePoint> firstDifference = traces.firstDifference;
    if (!firstDifference && values.firstDifference && result && result->verdict != Verdict::Identical) {
        firstDifference = values.firstDifference;
        firstDifference->phase = Phase::Logging;
    }
    return {std::move(result), std::move(traces), std::move(firstDifference)};
}

} // namespace rundiff::tracing
