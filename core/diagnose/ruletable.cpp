#include "core/diagnose/ruletable.h"

#include "core/diagnose/trace/rules.h"

namespace rundiff::rules {

std::span<const PairRuleEntry> getPairRules()
{
    static const std::vector<PairRuleEntry> rows{
        // Trace rules rank first, the most specific at the top.
        {explainFirstFault},
        {detectOnOneSide<detectRanksOutOfSync>},
        {detectUnusedParametersBlockingDdp},
        {detectOnOneSide<detectRanksShareData>},
        {detectOnOneSide<detectStaleGradients>},
        {detectOnOneSide<detectRecomputeDiffers>},
        {detectUnusedParametersOnOneSide},
        {detectOnOneSide<detectNotLearningZeroGradients>},
        {detectOnOneSide<detectRanksShareRng>},
        {detectOnOneSide<detectNonFiniteTensor>},
        {detectAttributeDiffersUnverified, Verdict::Identical},

        // Rules on curves and settings, causes before their effects.
        {detectStepAxisDiffers, Verdict::Undecided},
        {detectLoggingOnly, Verdict::Undecided},
        {detectResumeMismatch, Verdict::Undecided},
        {detectBatchSizeDiffers, Verdict::Undecided},
        {detectLearningRateDiffers, Verdict::Undecided},
        {detectNonFinite, Verdict::Undecided},
        {detectNotLearning, Verdict::Undecided},

        // An RNG mismatch is not a fault, and is reported for every verdict.
        {explainRngMismatch, Verdict::Identical},
        {detectPrecisionDiffersByDtype, Verdict::Undecided},
        {detectNondeterministic, Verdict::Rounding},

        // Padding changes validation metrics only slightly, and is detectable even after the weights have diverged.
        {detectOnOneSide<detectValidationPadding>, Verdict::Rounding},
    };
    return rows;
}

std::span<const RunRule> getRunRules()
{
    static const std::vector<RunRule> rows{
        // Trace rules.
        detectNonFiniteTensor,
        detectRanksOutOfSync,
        detectRanksShareData,
        detectStaleGradients,
        detectRecomputeDiffers,
        detectUnusedParameters,
        detectNotLearningZeroGradients,
        detectEpochOrderRepeats,
        detectRanksShareRng,
        detectValidationPadding,

        // Curve rules.
        detectNonFiniteLoss,
        detectResumeMismatchLossJump,
        detectNotLearningFlatLoss,
    };
    return rows;
}

} // namespace rundiff::rules
