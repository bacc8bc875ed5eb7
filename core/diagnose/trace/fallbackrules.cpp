// forward_differs, backward_differs and logging_only: fallbacks when only the phase and the module are known.
#include "core/diagnose/trace/coverage.h"
#include "core/diagnose/trace/rules.h"
#include "core/diagnose/trace/ruletext.h"

#include <algorithm>

namespace rundiff::rules {
namespace {

constexpr TranslatableString compareLossesAdvice =
    translate("Causes", "Compare the loss function, its arguments and the terms that are added to it.");

} // namespace

std::optional<Cause> detectForwardDiffers(const DivergenceContext& context)
{
    const TraceSite& site = context.divergence.site.site;
    // Running statistics are computed in the forward pass, but recorded after the update.
    const bool isInBuffer = context.isInPhase(Phase::Update) && site.role == TensorRole::Buffer;
    if (!context.isInPhase(Phase::Forward) && !context.isInPhase(Phase::Eval) && !isInBuffer) {
        return std::nullopt;
    }
    const TranslatableString summary = !context.tensor ? translate("Causes", "The forward pass differs.")
                                       : context.isInPhase(Phase::Eval)
                                           ? translate("Causes", "The forward pass differs during evaluation, in %1.")
                                           : translate("Causes", "The forward pass differs in %1.");
    Cause cause = context.makeCause(cause_id::forwardDiffers, summary.arg(context.describeModule()));
    cause.evidence = {context.describeError()};
    if (const tracing::TensorComparison* tensor = context.tensor;
        tensor && ((tensor->a.flags ^ tensor->b.flags) & TensorRecord::UsesRng)) {
        cause.evidence.push_back(translate("Causes", "Only %1 consumes random numbers in that module.")
                                     .arg(context.getName(toSide(tensor->b.flags & TensorRecord::UsesRng))));
    }
    cause.nextAction =
        (site.role == TensorRole::Loss
             ? compareLossesAdvice
             : translate("Causes",
                         "Compare the module's code, its constructor arguments and the version of its package."))
            .str();
    return addCoverage(context, cause);
}

std::optional<Cause> detectForwardDiffersInLoss(const DivergenceContext& context)
{
    // The loss error can be within the tolerance for non-smooth operations, so that only its gradient is flagged.
    for (const tracing::TensorComparison* loss : context.selectTensors(Phase::Forward, TensorRole::Loss)) {
        const double error = loss->distance.relativeError;
        if (context.isInPhase(Phase::Backward) && error > std::max(1e-5, 30 * context.divergence.inputError) &&
            error < 1e-2) {
            Cause cause = context.makeCause(cause_id::forwardDiffers,
                                            translate("Causes", "The loss is computed differently.").str());
            cause.evidence = {translate("Causes", "The model outputs match, but the loss has relative error %1.")
                                  .arg(formatRelativeError(error)),
                              context.describeError()};
            cause.nextAction = compareLossesAdvice.str();
            return cause;
        }
    }
    return std::nullopt;
}

std::optional<Cause> detectBackwardDiffers(const DivergenceContext& context)
{
    if (!context.isInPhase(Phase::Backward)) {
        return std::nullopt;
    }
    const TranslatableString summary =
        context.tensor ? translate("Causes", "The forward pass matches, but the backward pass of %1 differs.")
                       : translate("Causes", "The forward pass matches, but the backward pass differs.");
    Cause cause = context.makeCause(cause_id::backwardDiffers, summary.arg(context.describeModule()));
    cause.evidence = {context.describeError()};
    cause.nextAction =
        translate("Causes", "Check for a custom backward, a gradient hook, a detach() or a write through .data, "
                            "and test the module with torch.autograd.gradcheck.")
            .str();
    addSettingEvidence(cause, context.input, {"inplace", "tbptt"});
    return addCoverage(context, cause);
}

std::optional<Cause> detectLoggingOnlyInTrace(const DivergenceContext& context)
{
    const DivergencePoint& point = context.divergence.location;
    if (context.divergence.kind != tracing::TraceDivergence::Kind::LoggedValue) {
        return std::nullopt;
    }
    Cause cause = context.makeCause(
        cause_id::loggingOnly,
        translate("Causes", "The training is equivalent. Only the logged value of %1 differs.").arg(point.metric));
    cause.evidence = {translate("Causes", "At step %1 the metric is %2 in %3 and %4 in %5, a ratio of %6.")
                          .arg(point.step, point.a, context.getName(Side::A), point.b, context.getName(Side::B),
                               formatSignificant(point.b / point.a, 4))};
    cause.nextAction = translate("Causes", "Compare how the metric is computed and how it is reduced over samples, "
                                           "micro-batches and ranks.")
                           .str();
    addSettingEvidence(cause, context.input, {"sync metrics", "sync dist"});
    return cause;
}

} // namespace rundiff::rules
