// The rule types, and the rules on curves and settings. A pair rule never reports a property that both runs share.
#pragma once

#include "core/diagnose/causeids.h"
#include "core/diagnose/diagnose.h"
#include "core/diagnose/side.h"

namespace rundiff::rules {

/// For groups, `a` and `b` are one run of each group, and `comparison` compares the groups.
struct RuleInput {
    const Run& a;
    const Run& b;
    const Comparison& comparison;
};

using PairRule = std::optional<Cause> (*)(const RuleInput& input);
using RunRule = std::optional<Cause> (*)(const Run& run);

/// Adapts a single-run rule to a pair: it returns a cause if exactly one run has the fault.
template <RunRule rule>
std::optional<Cause> detectOnOneSide(const RuleInput& input)
{
    std::optional<Cause> causeInA = rule(input.a);
    std::optional<Cause> causeInB = rule(input.b);
    if (causeInA.has_value() == causeInB.has_value()) {
        return std::nullopt;
    }
    return causeInB ? causeInB : causeInA;
}

std::optional<Cause> detectBatchSizeDiffers(const RuleInput& input);
std::optional<Cause> detectLearningRateDiffers(const RuleInput& input);
std::optional<Cause> detectLoggingOnly(const RuleInput& input);
std::optional<Cause> detectNondeterministic(const RuleInput& input);
std::optional<Cause> detectNonFinite(const RuleInput& input);
std::optional<Cause> detectNotLearning(const RuleInput& input);
std::optional<Cause> detectResumeMismatch(const RuleInput& input);
std::optional<Cause> detectStepAxisDiffers(const RuleInput& input);

std::optional<Cause> detectNonFiniteLoss(const Run& run);
std::optional<Cause> detectResumeMismatchLossJump(const Run& run);
std::optional<Cause> detectNotLearningFlatLoss(const Run& run);

} // namespace rundiff::rules
