#include "core/diagnose/trace/divergencecontext.h"

#include "core/diagnose/trace/ruletext.h"

#include <algorithm>

namespace rundiff::rules {

using tracing::TensorComparison;
using tracing::TraceDivergence;

DivergenceContext::DivergenceContext(const RuleInput& input, const TraceDivergence& divergence)
    : input(input),
      divergence(divergence),
      step(divergence.location.step),
      tracePair(*input.a.trace, *input.b.trace, input.comparison.trace->modulePairs),
      scope(tracePair, divergence)
{
    if (std::ranges::binary_search(tracePair.getFullTraceSteps(), step)) {
        stepComparison = tracePair.readStep(step);
    }
    for (const TensorComparison& candidate : stepComparison.tensors) {
        // If several updates record the site, take the first that has the error.
        if (divergence.kind == TraceDivergence::Kind::Tensor && candidate.getSiteInfo().site == divergence.site.site &&
            (!tensor || tensor->distance.relativeError < divergence.distance.relativeError / 2)) {
            tensor = &candidate;
        }
    }
}

bool DivergenceContext::isInPhase(Phase phase) const
{
    return divergence.location.phase == phase &&
           (divergence.kind == TraceDivergence::Kind::Tensor || divergence.kind == TraceDivergence::Kind::Summary);
}

std::vector<const TensorComparison*> DivergenceContext::selectTensors(Phase phase, TensorRole role) const
{
    std::vector<const TensorComparison*> tensors;
    for (const TensorComparison& candidate : stepComparison.tensors) {
        if (candidate.getPhase() == phase && candidate.getRole() == role &&
            (!tensor || candidate.updateIndex == tensor->updateIndex)) {
            tensors.push_back(&candidate);
        }
    }
    return tensors;
}

Cause DivergenceContext::makeCause(std::string id, std::string summary) const
{
    return {.id = std::move(id), .summary = std::move(summary), .location = divergence.location};
}

std::string DivergenceContext::describeModule(const std::optional<std::string>& module) const
{
    for (const SiteInfo& info : getTrace(Side::B).sites) {
        if (info.site.module == module && !info.className.empty()) {
            return formatModuleName(module) + " (" + info.className + ')';
        }
    }
    return formatModuleName(module);
}

std::string DivergenceContext::describeError() const
{
    const tracing::Distance& distance = divergence.distance;
    const std::string subject = divergence.kind == TraceDivergence::Kind::Tensor
                                    ? describeTensor(divergence.site.site)
                                    : translate("Causes", "the per-phase summary").str();
    if (tensor && !tensor->isComparable) {
        return translate("Causes", "At step %1, %2 has a different shape in the two runs.").arg(step, subject);
    }
    if (const DivergencePoint& norms = divergence.location; (norms.a == 0) != (norms.b == 0)) {
        return translate("Causes", "At step %1, %2 is zero only in %3.")
            .arg(step, subject, getName(toSide(norms.b == 0)));
    }
    if (distance.isScaled) {
        return translate("Causes", "At step %1, %2 is %3 times as large in %4 as in %5.")
            .arg(step, subject, formatSignificant(distance.ratio, 4), getName(Side::B), getName(Side::A));
    }
    const TensorRole role = divergence.site.site.role;
    if (divergence.location.phase <= Phase::Data || divergence.kind != TraceDivergence::Kind::Tensor ||
        (divergence.location.phase == Phase::Eval && role <= TensorRole::Batch)) {
        return translate("Causes", "At step %1, %2 has relative error %3.")
            .arg(step, subject, formatRelativeError(distance.relativeError));
    }
    return (divergence.inputError > 0
                ? translate("Causes", "At step %1, %2 has relative error %3; its inputs have %4.")
                : translate("Causes", "At step %1, %2 has relative error %3; the compared tensors before it match."))
        .arg(step, subject, formatRelativeError(distance.relativeError), formatRelativeError(divergence.inputError, 1));
}

Cause suggestFullTraceRerun(const DivergenceContext& context, Cause cause)
{
    if (context.divergence.kind == TraceDivergence::Kind::Summary) {
        cause.summary = translate("Causes", "Suspected (the step has only per-phase summaries): %1").arg(cause.summary);
        const PerSide<std::optional<RerunSuggestion>> reruns{suggestRerunWithTraceStep(context.input.a, context.step),
                                                             suggestRerunWithTraceStep(context.input.b, context.step)};
        if (reruns.a || reruns.b) {
            cause.nextAction =
                translate("Causes", "Rerun with a full trace of the divergent step, and compare again.").str();
            setRerunsOfBothSides(cause, reruns);
        }
    }
    return cause;
}

} // namespace rundiff::rules
