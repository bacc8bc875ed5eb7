// The rules that use traces. Each is named `detect` plus its cause id, with a suffix if the id has several rules.
#pragma once

#include "core/diagnose/trace/divergencecontext.h"

namespace rundiff::rules {

/// Apply the most specific rule that explains the first fault, or the first RNG mismatch.
std::optional<Cause> explainFirstFault(const RuleInput& input);
std::optional<Cause> explainRngMismatch(const RuleInput& input);

/// For traces that differ without a fault: one run computes in 16 bits.
std::optional<Cause> detectPrecisionDiffersByDtype(const RuleInput& input);
/// For traces without a fault: an attribute differs, and rounding error hides its effect.
std::optional<Cause> detectAttributeDiffersUnverified(const RuleInput& input);

/// Whether the optimizers differ in algorithm or in a hyperparameter at the divergent step.
bool hasDifferentOptimizerOptions(const DivergenceContext& context);

std::optional<Cause> detectArgumentDiffers(const DivergenceContext& context);
std::optional<Cause> detectAttributeDiffers(const DivergenceContext& context);
std::optional<Cause> detectAttributeDiffersByNumber(const DivergenceContext& context);
/// For a module that a replay blames, where the traces have no divergent tensor.
std::optional<Cause> detectAttributeDiffersInModule(const DivergenceContext& context);
std::optional<Cause> detectBackwardDiffers(const DivergenceContext& context);
std::optional<Cause> detectBatchNormPerRank(const DivergenceContext& context);
std::optional<Cause> detectBatchSizeDiffersInTrace(const DivergenceContext& context);
std::optional<Cause> detectDataDiffers(const DivergenceContext& context);
std::optional<Cause> detectEpochOrderRepeatsInPair(const DivergenceContext& context);
std::optional<Cause> detectForwardDiffers(const DivergenceContext& context);
std::optional<Cause> detectForwardDiffersInLoss(const DivergenceContext& context);
std::optional<Cause> detectGradientClipping(const DivergenceContext& context);
std::optional<Cause> detectGradientClippingOfShards(const DivergenceContext& context);
std::optional<Cause> detectGradientScaled(const DivergenceContext& context);
std::optional<Cause> detectInitDiffers(const DivergenceContext& context);
std::optional<Cause> detectInplaceOverwrite(const DivergenceContext& context);
std::optional<Cause> detectLearningRateDiffersInTrace(const DivergenceContext& context);
std::optional<Cause> detectLoggingOnlyInTrace(const DivergenceContext& context);
std::optional<Cause> detectLossWeighting(const DivergenceContext& context);
std::optional<Cause> detectNonFiniteInPair(const DivergenceContext& context);
std::optional<Cause> detectNonFiniteInSameStep(const DivergenceContext& context);
std::optional<Cause> detectNotLearningLostGradients(const DivergenceContext& context);
std::optional<Cause> detectOptimizerDiffers(const DivergenceContext& context);
std::optional<Cause> detectPrecisionDiffers(const DivergenceContext& context);
std::optional<Cause> detectRanksOutOfSyncInPair(const DivergenceContext& context);
std::optional<Cause> detectRanksShareDataInPair(const DivergenceContext& context);
std::optional<Cause> detectRanksShareRngInPair(const DivergenceContext& context);
std::optional<Cause> detectRecomputeDiffersInPair(const DivergenceContext& context);
std::optional<Cause> detectRngConsumed(const DivergenceContext& context);
std::optional<Cause> detectStaleGradientsInPair(const DivergenceContext& context);
std::optional<Cause> detectStateDiffers(const DivergenceContext& context);
std::optional<Cause> detectStateDiffersInAutocastCache(const DivergenceContext& context);
std::optional<Cause> detectStructureDiffers(const DivergenceContext& context);
std::optional<Cause> detectTrainEvalMode(const DivergenceContext& context);
std::optional<Cause> detectTrainEvalModeByRng(const DivergenceContext& context);
std::optional<Cause> detectUnusedParametersInPair(const DivergenceContext& context);
std::optional<Cause> detectValidationPaddingInPair(const DivergenceContext& context);

/// Parameters that are unused in both runs, where only one run sets find_unused_parameters.
std::optional<Cause> detectUnusedParametersBlockingDdp(const RuleInput& input);
/// Needs no matching step, so it also applies to runs with different seeds.
std::optional<Cause> detectUnusedParametersOnOneSide(const RuleInput& input);

std::optional<Cause> detectEpochOrderRepeats(const Run& run);
std::optional<Cause> detectNotLearningZeroGradients(const Run& run);
std::optional<Cause> detectNonFiniteTensor(const Run& run);
std::optional<Cause> detectRanksOutOfSync(const Run& run);
std::optional<Cause> detectRanksShareData(const Run& run);
std::optional<Cause> detectRanksShareRng(const Run& run);
std::optional<Cause> detectRecomputeDiffers(const Run& run);
std::optional<Cause> detectStaleGradients(const Run& run);
std::optional<Cause> detectUnusedParameters(const Run& run);
std::optional<Cause> detectValidationPadding(const Run& run);

} // namespace rundiff::rules
