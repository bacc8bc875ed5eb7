#include "core/report/tracesummary.h"

#include "core/base/message.h"
#include "core/diagnose/numberformat.h"
#include "core/diagnose/trace/ruletext.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace rundiff {
namespace {

using tracing::TraceDivergence;

std::string describeTensorError(const TraceDivergence& divergence, const Comparison& comparison)
{
    const tracing::Distance& distance = divergence.distance;
    if (distance.relativeError == tracing::Distance::nonFiniteError) {
        return translate("Verdict", "the tensor contains NaN or infinity in only one run").str();
    }
    if ((divergence.location.a == 0) != (divergence.location.b == 0)) {
        return translate("Verdict", "the tensor is zero only in %1")
            .arg(divergence.location.b == 0 ? comparison.b : comparison.a);
    }
    if (distance.isScaled) {
        return translate("Verdict", "the tensor is %1 times as large in %2 as in %3")
            .arg(formatSignificant(distance.ratio, std::abs(distance.ratio - 1) < 0.005 ? 6 : 4), comparison.b,
                 comparison.a);
    }
    const std::string error = formatRelativeError(distance.relativeError);
    return divergence.inputError > 0
               ? translate("Verdict", "relative error %3 between %1 and %2, up from %4 in its inputs")
                     .arg(comparison.a, comparison.b, error, formatRelativeError(divergence.inputError, 1))
               : translate("Verdict", "relative error %3 between %1 and %2").arg(comparison.a, comparison.b, error);
}

std::string describeDivergence(const TraceDivergence& divergence, const Comparison& comparison)
{
    const std::string& runName = divergence.isInB ? comparison.b : comparison.a;
    const std::string a = formatSignificant(divergence.location.a, 4);
    const std::string b = formatSignificant(divergence.location.b, 4);
    switch (divergence.kind) {
    case TraceDivergence::Kind::BatchSize:
        return translate("Verdict", "the global batch size is %1 in %2 and %3 in %4")
            .arg(b, comparison.b, a, comparison.a);
    case TraceDivergence::Kind::ValidationSize:
        return translate("Verdict", "%1 evaluates %2 samples and %3 evaluates %4")
            .arg(comparison.b, formatNumber(divergence.location.b), comparison.a, formatNumber(divergence.location.a));
    case TraceDivergence::Kind::Option: {
        const std::string& slot = divergence.site.site.slot;
        return translate("Verdict", "%1 is %2 in %3 and %4 in %5")
            .arg(slot.substr(slot.rfind('.') + 1), formatSignificant(divergence.location.b, 7), comparison.b,
                 formatSignificant(divergence.location.a, 7), comparison.a);
    }
    case TraceDivergence::Kind::Mode:
        return translate("Verdict", "the module is in training mode only in %1")
            .arg(divergence.location.b > 0 ? comparison.b : comparison.a);
    case TraceDivergence::Kind::EpochRepeats:
        return translate("Verdict", "%1 repeats the batches of its first epoch").arg(runName);
    case TraceDivergence::Kind::RanksShareData:
        return translate("Verdict", "the ranks of %1 train on the same batches").arg(runName);
    case TraceDivergence::Kind::RanksShareRngState:
        return translate("Verdict", "the ranks of %1 have the same RNG state").arg(runName);
    case TraceDivergence::Kind::RanksOutOfSync:
        return translate("Verdict", "the ranks of %1 apply different gradients").arg(runName);
    case TraceDivergence::Kind::LoggedValue:
        return translate("Verdict", "the training is equivalent, but %1 is %2 in %3 and %4 in %5")
            .arg(divergence.location.metric, formatSignificant(divergence.location.b, 7), comparison.b,
                 formatSignificant(divergence.location.a, 7), comparison.a);
    case TraceDivergence::Kind::Structure:
        return translate("Verdict", "%1 is tied to another parameter in only one run")
            .arg(rules::formatParameterName(divergence.site.site));
    default:
        return describeTensorError(divergence, comparison);
    }
}

/// If so, the verdict text itself describes the RNG mismatch.
bool isUndecidedByRngMismatch(const Comparison& comparison)
{
    return comparison.trace && comparison.trace->rngMismatch && comparison.verdict == Verdict::Undecided &&
           comparison.undecidedReason == UndecidedReason::NoMatchingPrefix;
}

std::string formatUndecidedTraceVerdict(const Comparison& comparison)
{
    if (comparison.undecidedReason == UndecidedReason::LateFirstDifference && comparison.trace->lateRoundingStep) {
        return translate("Verdict",
                         "Undecided: %1 and %2 are bitwise identical before step %3, and then differ by about "
                         "one unit of 16-bit rounding. A small change or another kernel can cause that. "
                         "Compare both runs in float32.")
            .arg(comparison.a, comparison.b, *comparison.trace->lateRoundingStep);
    }
    const std::string advice =
        (comparison.trace->isLockstep ? translate("Verdict", "Compare several seeds of each, or both runs in float32.")
                                      : translate("Verdict", "Rerun with --lockstep to check every step."))
            .str();
    if (const std::optional<tracing::TraceDivergence>& suspect = comparison.trace->suspect) {
        return translate("Verdict",
                         "Undecided: from step %1, %2 and %3 differ in %4 (%5 phase) by more than rounding "
                         "error usually explains, but too little to prove a fault. Compare both runs in float32.")
            .arg(suspect->location.step, comparison.a, comparison.b, rules::formatModuleName(suspect->location.module),
                 getPhaseLabel(suspect->site.site.phase));
    }
    if (comparison.undecidedReason == UndecidedReason::UnverifiedTrace && comparison.lastVerifiedStep) {
        return translate(
                   "Verdict",
                   "Undecided: the traced tensors of %1 and %2 match within 16-bit rounding error only up to step %3, and then drift too far to rule out a fault. %4")
            .arg(comparison.a, comparison.b, *comparison.lastVerifiedStep, advice);
    }
    if (!comparison.lastVerifiedStep) {
        return translate("Verdict", "Undecided: %1 and %2 differ by more than typical rounding error from the first "
                                    "step, but no single operation introduces the error. %3")
            .arg(comparison.a, comparison.b, advice);
    }
    return translate("Verdict", "Undecided: the traced tensors of %1 and %2 match within rounding error up to step "
                                "%3, then the runs drift apart by more than their step-to-step noise. Accumulated "
                                "rounding error alone can cause that. %4")
        .arg(comparison.a, comparison.b, *comparison.lastVerifiedStep, advice);
}

std::string formatErrorOrigin(const tracing::ErrorOrigin& origin)
{
    const TranslatableString line =
        origin.isFault      ? translate("Verdict", "Step %1, %2: relative error %3, a fault.")
        : origin.propagates ? translate("Verdict", "Step %1, %2: relative error %3, which propagates.")
                            : translate("Verdict", "Step %1, %2: relative error %3, which does not propagate.");
    return line.arg(origin.location.step, formatTraceLocation(origin.location),
                    formatRelativeError(origin.relativeError));
}

} // namespace

std::string formatTraceLocation(const DivergencePoint& point)
{
    static constexpr std::array phaseLabels{translate("Verdict", "in the initial weights"),
                                            translate("Verdict", "in the input data"),
                                            translate("Verdict", "in the forward pass"),
                                            translate("Verdict", "in the backward pass"),
                                            translate("Verdict", "in the gradients passed to the optimizer"),
                                            translate("Verdict", "in the optimizer step"),
                                            translate("Verdict", "in the evaluation"),
                                            translate("Verdict", "in the logged metrics")};
    static constexpr std::array moduleLabels{translate("Verdict", "in the initial weights of %1"),
                                             translate("Verdict", "in the input data of %1"),
                                             translate("Verdict", "in the forward pass of %1"),
                                             translate("Verdict", "in the backward pass of %1"),
                                             translate("Verdict", "in the gradient of %1 passed to the optimizer"),
                                             translate("Verdict", "in the optimizer step of %1"),
                                             translate("Verdict", "in the evaluation of %1"),
                                             translate("Verdict", "in the logged metrics of %1")};
    const auto phase = static_cast<std::size_t>(point.phase.value_or(Phase::Logging));
    const std::string location =
        point.module ? moduleLabels.at(phase).arg(rules::formatModuleName(point.module)) : phaseLabels.at(phase).str();
    return point.rank ? translate("Verdict", "%1, on rank %2").arg(location, *point.rank) : location;
}

std::optional<std::string> formatTraceVerdict(const Comparison& comparison)
{
    if (isUndecidedByRngMismatch(comparison)) {
        return translate("Verdict", "Undecided: %2 and %3 use different random numbers from step %1, first %4, so seed "
                                    "variance may explain the difference.")
            .arg(comparison.trace->rngMismatch->location.step, comparison.a, comparison.b,
                 formatTraceLocation(comparison.trace->rngMismatch->location));
    }
    if (comparison.basis < Basis::Trace || !comparison.trace ||
        (comparison.firstDivergence && !comparison.firstDivergence->phase)) {
        return std::nullopt;
    }
    const tracing::TraceComparison& traceComparison = *comparison.trace;
    const std::int64_t lastStep = traceComparison.stepCount - 1;
    if (comparison.firstDivergence && traceComparison.fault) {
        return translate("Verdict", "Diverged at step %1, %2: %3.")
            .arg(comparison.firstDivergence->step, formatTraceLocation(*comparison.firstDivergence),
                 describeDivergence(*traceComparison.fault, comparison));
    }
    if (comparison.verdict == Verdict::Identical) {
        return traceComparison.firstDifference
                   ? std::nullopt
                   : std::optional(
                         translate("Verdict",
                                   "Identical: every traced tensor of %1 and %2 is bitwise identical up to step %3.")
                             .arg(comparison.a, comparison.b, lastStep));
    }
    if (!comparison.lastVerifiedStep || comparison.verdict == Verdict::Undecided) {
        return formatUndecidedTraceVerdict(comparison);
    }
    const std::string verdict =
        (*comparison.lastVerifiedStep == lastStep
             ? translate("Verdict",
                         "Rounding only: the traced tensors of %1 and %2 match within rounding error at every "
                         "step up to %3.")
             : translate("Verdict", "Rounding only: the traced tensors of %1 and %2 match within rounding error up to "
                                    "step %3, and their curves match within step-to-step noise after that."))
            .arg(comparison.a, comparison.b, *comparison.lastVerifiedStep);
    const std::optional<double> error = findRuledOutError(comparison);
    return error
               ? verdict + ' ' +
                     translate(
                         "Verdict",
                         "That rules out a relative error above %1 in any traced activation or activation gradient in steps 0 to %2.")
                         .arg(formatRelativeError(*error), *comparison.lastVerifiedStep)
               : verdict;
}

std::optional<double> findRuledOutError(const Comparison& comparison)
{
    const bool isKnown = comparison.verdict == Verdict::Rounding && comparison.basis == Basis::Trace &&
                         comparison.trace && comparison.lastVerifiedStep && comparison.trace->minDetectableError > 0;
    return isKnown ? std::optional(comparison.trace->minDetectableError) : std::nullopt;
}

std::vector<std::string> formatErrorOrigins(const Comparison& comparison)
{
    constexpr std::size_t maxLineCount = 4;
    // A replay's findings supersede the origins.
    if (!comparison.trace || comparison.basis == Basis::Replay ||
        (comparison.trace->origins.size() == 1 && comparison.trace->origins.front().isFault)) {
        return {};
    }
    std::vector<tracing::ErrorOrigin> origins = comparison.trace->origins;
    std::ranges::stable_partition(origins, &tracing::ErrorOrigin::isFault);
    std::vector<std::string> lines;
    std::ranges::transform(std::span(origins).first(std::min(origins.size(), maxLineCount)), std::back_inserter(lines),
                           formatErrorOrigin);
    if (origins.size() > maxLineCount) {
        lines.push_back(
            translate("Verdict", "Further origins, listed by --json: %1.").arg(origins.size() - maxLineCount));
    }
    return lines;
}

std::vector<std::string> formatTraceCaveats(const Comparison& comparison)
{
    std::vector<std::string> notes;
    if (!comparison.trace) {
        return notes;
    }
    const tracing::TraceComparison& traceComparison = *comparison.trace;
    const bool isTraceFault = traceComparison.fault && comparison.basis != Basis::Replay;
    if (traceComparison.rngMismatch && !isUndecidedByRngMismatch(comparison)) {
        notes.push_back(translate("Verdict",
                                  "From step %1 the runs use different random numbers, first %2, so later tensors are "
                                  "not compared.")
                            .arg(traceComparison.rngMismatch->location.step,
                                 formatTraceLocation(traceComparison.rngMismatch->location)));
    }
    // Data belongs to no module, and its summaries are also compared in fully traced steps.
    if (isTraceFault && traceComparison.fault->kind == TraceDivergence::Kind::Summary &&
        traceComparison.fault->location.phase != Phase::Data) {
        notes.push_back(translate("Verdict",
                                  "Step %1 has only per-phase summaries. To find the module, rerun both runs with "
                                  "trace_steps=%1:%1.")
                            .arg(traceComparison.fault->location.step));
    }
    if (isTraceFault && traceComparison.fault->isInOpaqueRegion) {
        notes.push_back(
            translate("Verdict",
                      "The inside of %1 is not traced in both runs, so the fault may be in any of its submodules.")
                .arg(rules::formatModuleName(traceComparison.fault->location.module)));
    }
    for (const Message& message : traceComparison.omissions) {
        notes.push_back(translate("Verdict", "Not traced: %1").arg(localizeMessage(message)));
    }
    return notes;
}

} // namespace rundiff
