// Ranks the attributes and arguments that differ in and around the blamed module.
#pragma once

#include "core/diagnose/trace/divergencecontext.h"

namespace rundiff::rules {

struct Suspect {
    /// In decreasing order of evidence.
    enum class Rank {
        /// A floating-point attribute of the blamed module, which no equivalent implementation changes.
        Numeric,
        /// A tensor that the script passes in one run only, and that reaches the blamed module.
        RootArgument,
        Likely,
        Possible,
        /// Correct runs have such differences too, so it is shown but is never the cause.
        Listed,
    };

    /// `site` has the role Attribute or Argument.
    tracing::TextDifference difference;
    Rank rank = Rank::Listed;
};

/// The most likely first, and each name with the same two values once.
std::vector<Suspect> rankSuspects(const DivergenceContext& context);

/// "eps" for "config.eps", and "mask" for "mask.0#2".
std::string getSlotIdentifier(const std::string& slot);

} // namespace rundiff::rules
