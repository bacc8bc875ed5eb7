#include "core/compare/methodverdict.h"

#include <algorithm>

namespace rundiff {

MethodVerdict restrictToMetrics(const MethodVerdict& result, std::span<const std::size_t> metricIndices)
{
    MethodVerdict restricted{.basis = result.basis};
    for (const std::size_t index : metricIndices) {
        const MetricVerdict& metric = result.metrics[index];
        restricted.verdict = std::max(restricted.verdict, metric.verdict);
        if (metric.firstDivergence &&
            (!restricted.firstDivergence || metric.firstDivergence->step < restricted.firstDivergence->step)) {
            restricted.firstDivergence = metric.firstDivergence;
            restricted.decisiveMetricIndex = restricted.metrics.size();
        }
        restricted.metrics.push_back(metric);
    }
    if (restricted.verdict == Verdict::Undecided) {
        const UndecidedReason defaultReason =
            result.basis == Basis::SinglePair ? UndecidedReason::NoMatchingPrefix : UndecidedReason::AmbiguousFirstGap;
        restricted.undecidedReason =
            result.undecidedReason == UndecidedReason::None ? defaultReason : result.undecidedReason;
    }
    return restricted;
}

} // namespace rundiff
