// The trace rules in order of priority. The first rule that matches explains the divergence.
#include "core/diagnose/trace/moduleevidence.h"
#include "core/diagnose/trace/rules.h"

namespace rundiff::rules {
namespace {

std::optional<Cause>
applyFirstMatchingRule(const RuleInput& input,
                       std::optional<tracing::TraceDivergence> tracing::TraceComparison::* divergenceMember,
                       std::initializer_list<TraceRule> table)
{
    const tracing::TraceComparison* traceComparison = input.comparison.trace.get();
    if (!traceComparison || !(traceComparison->*divergenceMember) || !input.a.trace || !input.b.trace) {
        return std::nullopt;
    }
    const DivergenceContext context(input, *(traceComparison->*divergenceMember));
    for (const TraceRule rule : table) {
        if (std::optional<Cause> cause = rule(context)) {
            if (!context.divergence.isRngMismatch) {
                addModuleEvidence(context, *cause);
            }
            return cause;
        }
    }
    return std::nullopt;
}

} // namespace

std::optional<Cause> explainFirstFault(const RuleInput& input)
{
    return applyFirstMatchingRule(
        input, &tracing::TraceComparison::fault,
        {// Rules that follow from the kind of the divergence.
         detectLoggingOnlyInTrace, detectRanksShareDataInPair, detectRanksShareRngInPair, detectRanksOutOfSyncInPair,
         detectEpochOrderRepeatsInPair, detectBatchSizeDiffersInTrace, detectValidationPaddingInPair,
         detectNonFiniteInPair,
         // Recorded facts that leave no doubt, whatever else differs.
         detectStructureDiffers, detectStateDiffersInAutocastCache, detectRecomputeDiffersInPair,
         detectAttributeDiffersByNumber,
         // Rules that inspect the divergent step.
         detectPrecisionDiffers, detectTrainEvalMode, detectTrainEvalModeByRng, detectBatchNormPerRank,
         detectInplaceOverwrite, detectUnusedParametersInPair, detectStaleGradientsInPair,
         detectNotLearningLostGradients, detectGradientClippingOfShards, detectGradientClipping, detectGradientScaled,
         detectLossWeighting, detectLearningRateDiffersInTrace,
         // The input of the blamed code that differs.
         detectAttributeDiffers, detectArgumentDiffers, detectStateDiffers,
         // Fallbacks by phase.
         detectForwardDiffersInLoss, detectInitDiffers, detectDataDiffers, detectNonFiniteInSameStep,
         detectForwardDiffers, detectBackwardDiffers, detectOptimizerDiffers});
}

std::optional<Cause> explainRngMismatch(const RuleInput& input)
{
    return applyFirstMatchingRule(input, &tracing::TraceComparison::rngMismatch,
                                  {detectStructureDiffers, detectInitDiffers, detectRngConsumed, detectDataDiffers});
}

} // namespace rundiff::rules
