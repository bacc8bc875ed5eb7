// Compares what two traces record as text: attributes, arguments, code, precision and parameter structure.
#pragma once

#include "core/compare/trace/tracecomparison.h"
#include "core/compare/trace/tracepair.h"

namespace rundiff::tracing {

/// The sites whose texts differ at `step` on the first rank. A site counts only if both runs have
/// recorded it by then. Code differs only if its digest does.
std::vector<TextDifference> findTextDifferences(const TracePair& pair, std::int64_t step);

/// As findTextDifferences(), for every interval of steps in which a site differs; sorted by step.
struct TextDifferenceInterval {
    TextDifference difference;
    /// One past the last step.
    std::int64_t endStep = 0;
    /// As TensorComparison::siteIndex.
    std::uint32_t siteIndex = 0;
};
std::vector<TextDifferenceInterval> listTextDifferenceIntervals(const TracePair& pair);

} // namespace rundiff::tracing
