// not_learning, detected in a trace: the optimizer receives only zero gradients.
#include "core/base/translation.h"
#include "core/diagnose/trace/gradientflow.h"
#include "core/diagnose/trace/rules.h"

#include <algorithm>

namespace rundiff::rules {
namespace {

Cause makeNoGradientCause(const Run& run, std::int64_t step)
{
    const bool hasBackwardGradients = run.trace->steps[step].getPhase(Phase::Backward).norm > 0;
    const TranslatableString evidence =
        hasBackwardGradients
            ? translate("Causes", "At step %1 the backward pass produces gradients, but all are zero or None by the "
                                  "optimizer step.")
            : translate("Causes", "From step %1 on, the backward pass produces only zero gradients.");
    const TranslatableString nextAction =
        hasBackwardGradients
            ? translate("Causes", "Call zero_grad() before backward(), and step() after it.")
            : translate("Causes", "Check between the last layer and the loss for a custom backward, a multiplication "
                                  "by 0 or a saturated activation.");
    return {.id = cause_id::notLearning,
            .summary = translate("Causes", "The optimizer of %1 receives no gradients.").arg(run.info.name),
            .evidence = {evidence.arg(step)},
            .nextAction = nextAction.str(),
            .location =
                DivergencePoint{.step = step, .phase = hasBackwardGradients ? Phase::Gradient : Phase::Backward}};
}

/// Whether the backward pass reached a parameter of an optimizer, which rules out unused parameters.
bool hasOptimizedGradient(const Trace& trace, std::int64_t step)
{
    return std::ranges::any_of(collectGradientFlows(trace, step), [](const auto& entry) {
        return entry.second.applied && !entry.second.currentRecords.empty();
    });
}

} // namespace

std::optional<Cause> detectNotLearningLostGradients(const DivergenceContext& context)
{
    for (const Side side : sidesByPriority) {
        const auto getNorm = [&](Side runSide, Phase phase) { return context.getStep(runSide).getPhase(phase).norm; };
        if (context.isInPhase(Phase::Gradient) && getNorm(side, Phase::Gradient) == 0 &&
            getNorm(side, Phase::Backward) > 0 && getNorm(getOtherSide(side), Phase::Gradient) > 0 &&
            hasOptimizedGradient(context.getTrace(side), context.step)) {
            Cause cause = makeNoGradientCause(context.getRun(side), context.step);
            cause.location = context.divergence.location;
            return cause;
        }
    }
    return std::nullopt;
}

std::optional<Cause> detectNotLearningZeroGradients(const Run& run)
{
    // A margin loss can have zero gradient for a few steps, and so does a loss of 0.
    constexpr std::size_t minStepCount = 8;
    const auto hasZeroGradient = [](const StepSummary& step) {
        const FingerprintSummary& appliedGradients = step.getPhase(Phase::Gradient);
        return appliedGradients.norm == 0 && appliedGradients.nonFiniteCount == 0 && step.loss != 0 &&
               !(step.flags & StepSummary::UpdateSkipped);
    };
    if (!run.trace || run.trace->steps.size() < minStepCount ||
        !std::ranges::all_of(run.trace->steps, hasZeroGradient) || !hasOptimizedGradient(*run.trace, 0)) {
        return std::nullopt;
    }
    return makeNoGradientCause(run, 0);
}

} // namespace rundiff::rules
