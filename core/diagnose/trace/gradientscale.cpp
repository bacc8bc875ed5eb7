// gradient_scaled and loss_weighting: the gradients differ by one factor, or by one factor per shard.
#include "core/base/stringlist.h"
#include "core/diagnose/trace/gradientflow.h"
#include "core/diagnose/trace/rules.h"
#include "core/diagnose/trace/ruletext.h"
#include "core/diagnose/trace/tracequeries.h"

#include <algorithm>
#include <cmath>

namespace rundiff::rules {
namespace {

using tracing::TensorComparison;

/// Whether the divergence is in the loss or in the gradient of the model's output.
bool divergesAtLoss(const DivergenceContext& context)
{
    if (!context.tensor || (!context.isInPhase(Phase::Forward) && !context.isInPhase(Phase::Backward))) {
        return false;
    }
    const auto isScalar = [](const TensorComparison* output) {
        return output->b.width == 1 && output->b.records.front()->rowCount == 1;
    };
    if (context.isInPhase(Phase::Forward) || context.tensor->getRole() == TensorRole::GradOutput) {
        return isScalar(context.tensor) || context.isInPhase(Phase::Backward);
    }
    const std::vector<const TensorComparison*> outputs = context.selectTensors(Phase::Forward, TensorRole::Output);
    return std::ranges::none_of(
               outputs,
               [&](const TensorComparison* output) { return output->moduleIndex == context.tensor->moduleIndex; }) ||
           std::ranges::any_of(outputs, [&](const TensorComparison* output) {
               return (output->moduleIndex == context.tensor->moduleIndex && isScalar(output)) ||
                      // The root module's own parameters may be the first to receive a gradient.
                      (output->moduleIndex == context.tensor->moduleIndex && !output->getSiteInfo().hasCaller &&
                       context.tensor->getRole() == TensorRole::Gradient);
           });
}

/// One run's parameter gradients per rank and pass, for the parameters that have a gradient in both runs.
std::vector<SketchVector> collectBackwardShards(const DivergenceContext& context, Side side)
{
    std::vector<GradientFlow> flows;
    for (const TensorComparison* tensor : context.selectTensors(Phase::Backward, TensorRole::Gradient)) {
        flows.push_back({.currentRecords = selectSide(*tensor, side).records});
    }
    std::vector<const GradientFlow*> flowPointers;
    std::ranges::transform(flows, std::back_inserter(flowPointers), [](const GradientFlow& flow) { return &flow; });
    return splitIntoShards(context.getTrace(side), flowPointers, true);
}

SketchVector sumShards(const std::vector<SketchVector>& shards)
{
    SketchVector sum(shards.empty() ? 0 : shards.front().size());
    for (const SketchVector& shard : shards) {
        addScaledSketch(sum, shard);
    }
    return sum;
}

/// Matches `ratio` against the rank, micro-batch and sample counts, and against a loss scale.
std::optional<std::string> explainScaleFactor(const DivergenceContext& context, double ratio)
{
    const double factor = std::max(ratio, 1 / ratio);
    const auto matchesFactor = [&](auto count) {
        return count > 1 && std::abs(factor / static_cast<double>(count) - 1) < 2e-3;
    };
    for (const Side side : sidesByPriority) {
        const int rankCount = context.getTrace(side).rankCount;
        const int passCount = countBackwardPasses(context.getTrace(side), context.step);
        const std::int64_t sampleCount = context.getStep(side).sampleCount;
        if (matchesFactor(rankCount)) {
            return translate("Causes", "%1 has %2 ranks: gradients must be averaged across them exactly once.")
                .arg(context.getName(side), rankCount);
        }
        if (matchesFactor(passCount)) {
            return translate("Causes",
                             "%1 accumulates gradients over %2 micro-batches: the loss must be divided by that "
                             "count exactly once.")
                .arg(context.getName(side), passCount);
        }
        if (matchesFactor(sampleCount) || matchesFactor(sampleCount / rankCount) ||
            matchesFactor(sampleCount / rankCount / passCount)) {
            return translate("Causes",
                             "%1 is the number of samples, which suggests a sum reduction in one run and a mean "
                             "in the other.")
                .arg(std::round(factor));
        }
    }
    if (factor > 100 && matchesFactor(std::exp2(std::round(std::log2(factor))))) {
        return translate("Causes", "The factor is a power of two, which suggests a loss scale that was not removed.")
            .str();
    }
    return std::nullopt;
}

/// The ratio of B's gradients to A's, if they are parallel.
std::optional<double> computeGradientRatio(const DivergenceContext& context)
{
    if (context.tensor && context.isInPhase(Phase::Gradient) && context.divergence.distance.isScaled) {
        return context.divergence.distance.ratio;
    }
    if (!divergesAtLoss(context)) {
        return std::nullopt;
    }
    const LinearFit linearFit = fitLeastSquares(sumShards(collectBackwardShards(context, Side::B)),
                                                sumShards(collectBackwardShards(context, Side::A)));
    const double ratio = linearFit.weights.front();
    return linearFit.relativeResidual < std::min(0.02, 0.03 * std::abs(ratio - 1)) ? std::optional(ratio)
                                                                                   : std::nullopt;
}

} // namespace

std::optional<Cause> detectGradientScaled(const DivergenceContext& context)
{
    const std::optional<double> ratio = computeGradientRatio(context);
    if (!ratio) {
        return std::nullopt;
    }
    const bool isAfterBackward = context.isInPhase(Phase::Gradient);
    Cause cause =
        context.makeCause(cause_id::gradientScaled,
                          (isAfterBackward && context.divergence.location.module
                               ? translate("Causes", "The gradients of %4 in %1 are %2 times those in %3.")
                               : translate("Causes", "The gradients of %1 are %2 times those of %3."))
                              .arg(context.getName(Side::B), formatSignificant(*ratio, 4), context.getName(Side::A),
                                   formatModuleName(context.divergence.location.module)));
    cause.evidence = {
        (isAfterBackward
             ? translate("Causes", "At step %1 the backward passes match, so the factor is applied after backward().")
             : translate("Causes", "At step %1 the model outputs match, and the gradient of every parameter is scaled "
                                   "by this factor."))
            .arg(context.step)};
    if (const std::optional<std::string> explanation = explainScaleFactor(context, *ratio)) {
        cause.evidence.push_back(*explanation);
    }
    cause.nextAction =
        (isAfterBackward
             ? translate("Causes",
                         "Compare how gradients are all-reduced, divided or unscaled before the optimizer step.")
             : translate("Causes", "Compare the loss reduction (sum or mean) and any factor that scales the loss."))
            .str();
    addSettingEvidence(cause, context.input, {"reduction"});
    return cause;
}

std::optional<Cause> detectLossWeighting(const DivergenceContext& context)
{
    if (!divergesAtLoss(context)) {
        return std::nullopt;
    }
    const PerSide<std::vector<SketchVector>> shards{collectBackwardShards(context, Side::A),
                                                    collectBackwardShards(context, Side::B)};
    const Side side = toSide(shards.b.size() >= shards.a.size());
    const std::vector<SketchVector>& weightedShards = selectSide(shards, side);
    constexpr std::size_t maxShardCount = 256;
    if (weightedShards.size() < 2 || weightedShards.size() > maxShardCount) {
        return std::nullopt;
    }
    const SketchVector referenceGradient = sumShards(selectSide(shards, getOtherSide(side)));
    const LinearFit linearFit = fitLeastSquares(referenceGradient, weightedShards);
    if (linearFit.relativeResidual >
            0.03 * fitLeastSquares(referenceGradient, sumShards(weightedShards)).relativeResidual ||
        std::ranges::min(linearFit.weights) <= 0) {
        return std::nullopt;
    }
    std::vector<std::string> factors;
    std::ranges::transform(linearFit.weights, std::back_inserter(factors),
                           [](double weight) { return formatSignificant(1 / weight, 3); });
    Cause cause =
        context.makeCause(cause_id::lossWeighting,
                          translate("Causes", "%1 weights the %2 shards of a batch differently from %3.")
                              .arg(context.getName(side), weightedShards.size(), context.getName(getOtherSide(side))));
    cause.evidence = {
        translate("Causes", "At step %1 the gradients of its ranks and micro-batches have relative weights %2.")
            .arg(context.step, formatTruncatedList(factors))};
    cause.nextAction =
        translate("Causes", "A mean of per-shard means is biased when shards have unequal token or sample "
                            "counts. Sum the loss of each shard and divide by the count of the global batch.")
            .str();
    return cause;
}

} // namespace rundiff::rules
