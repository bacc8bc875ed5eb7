// The rules in order of priority.
#pragma once

#include "core/diagnose/rules.h"

namespace rundiff::rules {

struct PairRuleEntry {
    PairRule rule;
    /// The rule is skipped for a less severe verdict.
    Verdict minVerdict = Verdict::Noise;
};

/// Causes are ranked in table order. Of two causes with the same id, the first is kept.
std::span<const PairRuleEntry> getPairRules();
std::span<const RunRule> getRunRules();

} // namespace rundiff::rules
