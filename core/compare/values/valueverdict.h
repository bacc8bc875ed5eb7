// The values method: compares two runs point by point, against the growth of rounding error.
#pragma once

#include "core/compare/align/alignment.h"
#include "core/compare/config/comparisonhints.h"
#include "core/compare/methodverdict.h"

namespace rundiff {

/// The optional fields have the same meaning as in Comparison.
struct ValueVerdict {
    /// Undecided, with Basis::SinglePair, if the runs have no matching prefix.
    MethodVerdict result;
    std::optional<DivergencePoint> firstDifference;
    std::optional<DivergencePoint> firstGap;
    std::optional<std::int64_t> lastVerifiedStep;
};

/// At least one of `curves` must be deciding.
ValueVerdict computeValueVerdict(const std::vector<AlignedSeries>& curves, const ComparisonHints& hints);

} // namespace rundiff
