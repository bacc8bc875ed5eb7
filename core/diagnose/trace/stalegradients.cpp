// stale_gradients: the applied gradient contains more, or less, than the step's own backward passes produced.
#include "core/diagnose/trace/gradientflow.h"
#include "core/diagnose/trace/rules.h"
#include "core/diagnose/trace/ruletext.h"
#include "core/diagnose/trace/tracequeries.h"

#include <algorithm>
#include <cmath>

namespace rundiff::rules {
namespace {

using ParameterNames = std::vector<std::string>;

/// Whether `applied` fits `sum` plus `extraGradient` much better than `sum`, up to a clipping factor.
bool containsExtraGradient(const TensorRecord& applied, SketchVector sum, const SketchVector& extraGradient)
{
    const double baseResidual = fitLeastSquares(toSketchVector(applied), sum).relativeResidual;
    addScaledSketch(sum, extraGradient);
    return baseResidual > 1e-3 && fitLeastSquares(toSketchVector(applied), sum).relativeResidual < 0.05 * baseResidual;
}

/// The parameters whose gradient still contains that of the previous step. With `includeOtherOptimizers`, also that
/// of a backward pass for another optimizer, which in a single run may be intended.
ParameterNames findStaleParameters(const Trace& trace, std::int64_t step, bool includeOtherOptimizers = false)
{
    const GradientFlowMap previousFlows = collectGradientFlows(trace, step - 1);
    ParameterNames names;
    for (const auto& [name, flow] : collectGradientFlows(trace, step)) {
        if (!flow.applied) {
            continue;
        }
        SketchVector currentGradient = reduceGradients(trace, flow.currentRecords);
        bool isStale = includeOtherOptimizers && containsExtraGradient(*flow.applied, currentGradient,
                                                                       reduceGradients(trace, flow.earlierRecords));
        // If the optimizer did not run in the previous step, the accumulation is intended.
        if (const auto previousFlow = previousFlows.find(name);
            previousFlow != previousFlows.end() && previousFlow->second.applied) {
            addScaledSketch(currentGradient, reduceGradients(trace, flow.earlierRecords));
            SketchVector leftoverGradient = reduceGradients(trace, previousFlow->second.laterRecords);
            isStale |= containsExtraGradient(*flow.applied, currentGradient, leftoverGradient);
            addScaledSketch(leftoverGradient, previousFlow->second.lastApplied->fingerprint.sketch);
            isStale |= containsExtraGradient(*flow.applied, currentGradient, leftoverGradient);
        }
        if (isStale) {
            names.push_back(name);
        }
    }
    return names;
}

Cause makeStaleGradientsCause(const Run& run, std::int64_t step, const ParameterNames& names)
{
    return {
        .id = cause_id::staleGradients,
        .summary = translate("Causes", "%1 does not zero its gradients between optimizer steps.").arg(run.info.name),
        .evidence = {translate("Causes", "At step %1 the optimizer receives the new gradient plus a stale one for %2.")
                         .arg(step, formatTruncatedList(names))},
        .nextAction =
            translate("Causes",
                      "Call zero_grad() on each optimizer before the backward pass that computes its gradients.")
                .str(),
        .location = DivergencePoint{.step = step, .phase = Phase::Gradient}};
}

/// zero_grad() between micro-batches keeps only the last micro-batch's gradient.
std::optional<Cause> detectStaleGradientsByExtraZeroGrad(const DivergenceContext& context, Side side)
{
    const GradientFlowMap flows = collectGradientFlows(context.getTrace(side), context.step);
    const std::vector<const GradientFlow*> updateFlows =
        findFlowsInSameUpdate(flows, formatParameterName(context.divergence.site.site));
    const std::vector<SketchVector> passes = splitIntoShards(context.getTrace(side), updateFlows, false);
    if (passes.size() < 2 || fitGradientScale(context.getTrace(side), updateFlows).relativeResidual < 1e-2 ||
        fitLeastSquares(concatenateAppliedGradients(updateFlows), passes.back()).relativeResidual > 1e-3) {
        return std::nullopt;
    }
    Cause cause = context.makeCause(
        cause_id::staleGradients,
        translate("Causes", "%1 zeroes its gradients between micro-batches.").arg(context.getName(side)));
    cause.evidence = {
        translate("Causes", "At step %1 the optimizer receives the gradient of only the last of %2 backward passes.")
            .arg(context.step, passes.size())};
    cause.nextAction =
        translate("Causes", "With gradient accumulation, call zero_grad() once per optimizer step.").str();
    return cause;
}

std::optional<Cause> detectStaleGradientsBySetToNone(const DivergenceContext& context)
{
    for (const tracing::TensorComparison& candidate : context.stepComparison.tensors) {
        if (candidate.getPhase() == Phase::Gradient && candidate.tensorIndex == context.tensor->tensorIndex &&
            candidate.getMaxNorm() == 0 && candidate.a.info && candidate.b.info &&
            ((candidate.a.flags ^ candidate.b.flags) & TensorRecord::NoGradient)) {
            const Side side = toSide(candidate.a.flags & TensorRecord::NoGradient);
            Cause cause =
                context.makeCause(cause_id::staleGradients,
                                  translate("Causes", "%1 updates %2 even in steps where it has no gradient.")
                                      .arg(context.getName(side), formatParameterName(candidate.getSiteInfo().site)));
            cause.evidence = {
                translate("Causes", "At step %1 its gradient is zero in %2, so momentum and weight decay still apply, "
                                    "and None in %3, so the optimizer skips it.")
                    .arg(context.step, context.getName(side), context.getName(getOtherSide(side)))};
            cause.nextAction =
                translate("Causes",
                          "Pass the same set_to_none to zero_grad() in both runs. Its default changed in PyTorch 2.0.")
                    .str();
            return cause;
        }
    }
    return std::nullopt;
}

} // namespace

std::optional<Cause> detectStaleGradients(const Run& run)
{
    if (!run.trace) {
        return std::nullopt;
    }
    // The fault persists once it starts, so checking steps at growing intervals is sufficient.
    std::int64_t checkedStep = 0;
    for (auto step = findNextFullTraceStep(*run.trace, 1); step;
         step = findNextFullTraceStep(*run.trace, *step + 1 + *step / 8)) {
        if (!findStaleParameters(*run.trace, *step).empty()) {
            while (findStaleParameters(*run.trace, ++checkedStep).empty()) {
            }
            return makeStaleGradientsCause(run, checkedStep, findStaleParameters(*run.trace, checkedStep));
        }
        checkedStep = *step;
    }
    return std::nullopt;
}

std::optional<Cause> detectStaleGradientsInPair(const DivergenceContext& context)
{
    if (context.tensor && context.isInPhase(Phase::Update)) {
        return detectStaleGradientsBySetToNone(context);
    }
    if (!context.tensor || !context.isInPhase(Phase::Gradient)) {
        return std::nullopt;
    }
    const ParameterNames staleInA = findStaleParameters(context.getTrace(Side::A), context.step, true);
    const ParameterNames staleInB = findStaleParameters(context.getTrace(Side::B), context.step, true);
    if (staleInA.size() != staleInB.size()) {
        const Side side = toSide(staleInB.size() > staleInA.size());
        return makeStaleGradientsCause(context.getRun(side), context.step, side == Side::B ? staleInB : staleInA);
    }
    std::optional<Cause> causeInA = detectStaleGradientsByExtraZeroGrad(context, Side::A);
    std::optional<Cause> causeInB = detectStaleGradientsByExtraZeroGrad(context, Side::B);
    return causeInA && causeInB ? std::nullopt : causeInA ? causeInA : causeInB;
}

} // namespace rundiff::rules
