// non_finite: finds the first tensor that contains NaN or infinity.
#include "core/diagnose/trace/rules.h"
#include "core/diagnose/trace/ruletext.h"

#include <cmath>
#include <set>

namespace rundiff::rules {
namespace {

/// An overflow that a loss scaler skips is normal.
bool isNonFiniteStep(const StepSummary& step)
{
    return !std::isfinite(step.loss) ||
           (step.getPhase(Phase::Gradient).nonFiniteCount > 0 && !(step.flags & StepSummary::UpdateSkipped));
}

/// Ignores attention masks, which contain infinities from step 0 and are created outside the modules.
const TensorRecord* findFirstNonFiniteRecord(const Trace& trace, std::int64_t step)
{
    std::set<std::uint32_t> maskSites;
    for (const TensorRecord& record : trace.getTensorRecords(0)) {
        const TraceSite& site = trace.sites[record.siteIndex].site;
        const bool mayBeMask =
            site.role == TensorRole::Buffer || (site.phase == Phase::Forward && site.role == TensorRole::Input);
        if (record.fingerprint.nonFiniteCount > 0 && (step > 0 ? site.phase <= Phase::Forward : mayBeMask)) {
            maskSites.insert(record.siteIndex);
        }
    }
    const TensorRecord* firstRecord = nullptr;
    const auto getExecutionOrder = [&](const TensorRecord& record) {
        return std::pair(record.updateIndex, trace.sites[record.siteIndex].site.phase);
    };
    for (const TensorRecord& record : trace.getTensorRecords(step)) {
        if (record.fingerprint.nonFiniteCount > 0 && !maskSites.contains(record.siteIndex) &&
            (!firstRecord || getExecutionOrder(record) < getExecutionOrder(*firstRecord))) {
            firstRecord = &record;
        }
    }
    return firstRecord;
}

Cause makeNonFiniteTensorCause(const Run& run, const DivergencePoint& location, const TraceSite* site)
{
    Cause cause{
        .id = cause_id::nonFinite,
        .summary = translate("Causes", "%1 produces NaN or infinity at step %2.").arg(run.info.name, location.step),
        .nextAction =
            translate("Causes", "Check that operation for a division by zero, a log or sqrt of zero, or a fully "
                                "masked attention row. If the values grew beforehand, lower the learning rate or "
                                "clip gradients.")
                .str(),
        .location = location};
    if (site) {
        cause.evidence = {translate("Causes", "The first non-finite tensor is %1.").arg(describeTensor(*site))};
    } else {
        cause.evidence = {
            translate("Causes", "The step has only per-phase summaries, so the first non-finite tensor is unknown.")
                .str()};
        cause.rerun = suggestRerunWithTraceStep(run, location.step);
    }
    return cause;
}

} // namespace

std::optional<Cause> detectNonFiniteTensor(const Run& run)
{
    if (!run.trace) {
        return std::nullopt;
    }
    const Trace& trace = *run.trace;
    std::int64_t step = std::ssize(trace.steps);
    while (step > 0 && isNonFiniteStep(trace.steps[step - 1])) {
        --step;
    }
    if (step == std::ssize(trace.steps)) {
        return std::nullopt;
    }
    const TensorRecord* record = findFirstNonFiniteRecord(trace, step);
    if (!record) {
        return makeNonFiniteTensorCause(run, {.step = step}, nullptr);
    }
    const SiteInfo& info = trace.sites[record->siteIndex];
    const DivergencePoint location{.step = step,
                                   .phase = info.site.phase,
                                   .module = info.className.empty() ? std::nullopt : std::optional(info.site.module),
                                   .rank = trace.rankCount > 1 ? std::optional<int>(record->rank) : std::nullopt};
    return makeNonFiniteTensorCause(run, location, &info.site);
}

std::optional<Cause> detectNonFiniteInSameStep(const DivergenceContext& context)
{
    std::optional<Cause> cause = context.tensor ? detectOnOneSide<detectNonFiniteTensor>(context.input) : std::nullopt;
    if (!cause || cause->location->step != context.step) {
        return std::nullopt;
    }
    cause->evidence.push_back(context.describeError());
    return cause;
}

std::optional<Cause> detectNonFiniteInPair(const DivergenceContext& context)
{
    const tracing::TraceDivergence& divergence = context.divergence;
    if (divergence.distance.relativeError == tracing::Distance::nonFiniteError) {
        // A change between two updates is recorded in the next step.
        const tracing::TensorComparison* tensor = context.tensor;
        const bool isInA = tensor && tensor->distance.relativeError == tracing::Distance::nonFiniteError
                               ? tensor->a.fingerprint.nonFiniteCount > 0
                               : findFirstNonFiniteRecord(context.getTrace(Side::A), context.step + 1) != nullptr;
        return makeNonFiniteTensorCause(context.getRun(isInA ? Side::A : Side::B), divergence.location,
                                        &divergence.site.site);
    }
    const auto hasNonFiniteValues = [&](Side side) {
        return context.getStep(side).getPhase(*divergence.location.phase).nonFiniteCount > 0;
    };
    if (divergence.kind == tracing::TraceDivergence::Kind::Summary &&
        hasNonFiniteValues(Side::A) != hasNonFiniteValues(Side::B)) {
        return makeNonFiniteTensorCause(context.getRun(toSide(hasNonFiniteValues(Side::B))), divergence.location,
                                        nullptr);
    }
    return std::nullopt;
}

} // namespace rundiff::rules
