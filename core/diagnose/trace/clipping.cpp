// gradient_clipping: the backward passes match, and one run clips its gradients, or clips them to a lower limit.
#include "core/diagnose/trace/gradientflow.h"
#include "core/diagnose/trace/rules.h"
#include "core/diagnose/trace/ruletext.h"

#include <algorithm>
#include <cmath>

namespace rundiff::rules {
namespace {

constexpr TranslatableString clipsNormSummary = translate("Causes", "%1 clips the gradient norm to %2.");
constexpr TranslatableString sameClippingAdvice =
    translate("Causes", "Use the same gradient clipping in both runs, once per optimizer step. With a "
                        "GradScaler, call unscale_() first.");

bool isNearlyEqual(double a, double b)
{
    return std::abs(a - b) < 2e-3 * std::max(a, b);
}

/// Whether each step's gradient has the first step's norm or is unchanged, and no constant factor explains all steps.
bool isClippedByNorm(const std::vector<GradientScaleFit>& scaleFits)
{
    const GradientScaleFit& firstFit = scaleFits.front();
    const double unclippedFactor = std::ranges::max(scaleFits, {}, &GradientScaleFit::factor).factor;
    // If gradients are clipped before unscaling, the norm changes with the loss scale, by powers of two.
    const auto isConsistent = [&](const GradientScaleFit& scaleFit) {
        const double scaleExponent = std::round(std::log2(scaleFit.norm / firstFit.norm));
        return isNearlyEqual(scaleFit.norm, firstFit.norm * std::exp2(scaleExponent)) ||
               (scaleFit.norm < firstFit.norm && isNearlyEqual(scaleFit.factor, unclippedFactor));
    };
    const auto hasSameFactor = [&](const GradientScaleFit& scaleFit) {
        return isNearlyEqual(scaleFit.factor, firstFit.factor);
    };
    return firstFit.relativeResidual < 1e-2 && std::ranges::all_of(scaleFits, isConsistent) &&
           !std::ranges::all_of(scaleFits, hasSameFactor);
}

/// Clipping by value, per parameter or per micro-batch changes the gradient's direction and increases no norm.
bool isClippedPartially(const DivergenceContext& context, Side side)
{
    int reducedCount = 0;
    for (const tracing::TensorComparison* tensor : context.selectTensors(Phase::Gradient, TensorRole::Gradient)) {
        const double norm = selectSide(*tensor, side).fingerprint.norm;
        const double otherNorm = selectSide(*tensor, getOtherSide(side)).fingerprint.norm;
        if ((norm > otherNorm && !isNearlyEqual(norm, otherNorm)) || (norm == 0 && otherNorm > 0)) {
            return false;
        }
        reducedCount += norm < otherNorm * (1 - 1e-5);
    }
    return reducedCount > 0;
}

/// Whether the divergent parameter has the same scale factor in the next step, which rules out clipping.
bool hasConstantFactor(const DivergenceContext& context, Side side)
{
    const std::string name = formatParameterName(selectSide(*context.tensor, side).info->site);
    const auto fitParameterScale = [&](std::int64_t step) {
        const GradientFlowMap flows = collectGradientFlows(context.getTrace(side), step);
        const auto flow = flows.find(name);
        return flow != flows.end() && flow->second.applied
                   ? fitGradientScale(context.getTrace(side), std::array{&flow->second})
                   : GradientScaleFit();
    };
    const GradientScaleFit currentFit = fitParameterScale(context.step);
    const GradientScaleFit nextFit = fitParameterScale(context.step + 1);
    return std::max(currentFit.relativeResidual, nextFit.relativeResidual) < 1e-3 &&
           std::abs(currentFit.factor / nextFit.factor - 1) < 1e-4;
}

/// For a limit that is first reached in a summarized step, where only the total norms are known.
std::optional<Cause> detectGradientClippingInSummaries(const DivergenceContext& context)
{
    const DivergencePoint& norms = context.divergence.location;
    const Side side = toSide(norms.b < norms.a);
    const double maxNorm = std::min(norms.a, norms.b);
    const auto exceedsMaxNorm = [&](const StepSummary& step) {
        const double norm = step.getPhase(Phase::Gradient).norm;
        return norm > maxNorm && !isNearlyEqual(norm, maxNorm) && !(step.flags & StepSummary::UpdateSkipped);
    };
    if (std::ranges::any_of(context.getTrace(side).steps, exceedsMaxNorm)) {
        return std::nullopt;
    }
    Cause cause = context.makeCause(cause_id::gradientClipping,
                                    clipsNormSummary.arg(context.getName(side), formatSignificant(maxNorm, 3)));
    cause.evidence = {
        translate(
            "Causes",
            "Its gradient norm never exceeds the clipping threshold, while %1 has a gradient norm of %2 at step %3.")
            .arg(context.getName(getOtherSide(side)), formatSignificant(std::max(norms.a, norms.b), 4), context.step)};
    cause.nextAction = sameClippingAdvice.str();
    return suggestFullTraceRerun(context, cause);
}

} // namespace

std::optional<Cause> detectGradientClipping(const DivergenceContext& context)
{
    if (context.divergence.kind == tracing::TraceDivergence::Kind::Summary && context.isInPhase(Phase::Gradient)) {
        return detectGradientClippingInSummaries(context);
    }
    if (!context.tensor || !context.isInPhase(Phase::Gradient) || !context.tensor->a.info || !context.tensor->b.info) {
        return std::nullopt;
    }
    const PerSide<std::vector<GradientScaleFit>> scaleFits{
        fitGradientScalePerStep(context.getTrace(Side::A), context.step,
                                formatParameterName(context.tensor->a.info->site)),
        fitGradientScalePerStep(context.getTrace(Side::B), context.step,
                                formatParameterName(context.tensor->b.info->site))};
    if (scaleFits.a.empty() || scaleFits.b.empty()) {
        return std::nullopt;
    }
    const Side side = toSide(scaleFits.b.front().norm < scaleFits.a.front().norm);
    const GradientScaleFit& clippedFit = selectSide(scaleFits, side).front();
    const bool isNormClipping = isClippedByNorm(selectSide(scaleFits, side));
    // Clipping after the all-reduce leaves the ranks' gradients equal.
    const bool hasRankDifference =
        std::ranges::any_of(selectSide(*context.tensor, side).records, [&](const TensorRecord* record) {
            return record->fingerprint.hash != selectSide(*context.tensor, side).records.front()->fingerprint.hash;
        });
    if (!isNormClipping && (hasRankDifference || clippedFit.relativeResidual < 1e-5 ||
                            hasConstantFactor(context, side) || !isClippedPartially(context, side))) {
        return std::nullopt;
    }
    Cause cause = context.makeCause(
        cause_id::gradientClipping,
        (isNormClipping ? clipsNormSummary
                        : translate("Causes", "%1 clips gradients by value, per parameter or per micro-batch."))
            .arg(context.getName(side), formatSignificant(clippedFit.norm, 3)));
    cause.evidence = {translate("Causes",
                                "At step %1 the backward passes match, but the optimizer receives gradient norm %2 "
                                "in %3 and %4 in %5.")
                          .arg(context.step, formatSignificant(clippedFit.norm, 4), context.getName(side),
                               formatSignificant(selectSide(scaleFits, getOtherSide(side)).front().norm, 4),
                               context.getName(getOtherSide(side)))};
    cause.nextAction = sameClippingAdvice.str();
    addSettingEvidence(cause, context.input, {"clip norm", "clip", "clip val", "grad norm", "max norm"});
    return cause;
}

} // namespace rundiff::rules
