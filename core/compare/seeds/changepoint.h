// Estimates the change point at which two groups of curves began to differ, before the gap became significant.
#pragma once

#include "core/compare/align/seedtable.h"
#include "core/compare/methodverdict.h"

namespace rundiff {

/// One metric's likelihood function for the change point.
struct OnsetEvidence {
    /// The last step of each bin, and the likelihood that the change first shows in that bin.
    std::vector<std::int64_t> lastSteps;
    std::vector<double> likelihoods;
    /// The likelihood that there is no change.
    double noChangeLikelihood = 0;
};

struct Onset {
    std::int64_t step = 0;
    OnsetInterval interval;
};

OnsetEvidence computeOnsetEvidence(const SeedTable& table);

/// Combines metrics that have the same step axis. A change may be delayed or absent in some of them.
Onset findOnset(std::span<const OnsetEvidence> metrics);

/// A Diverged verdict at the first point of `table` that can show `onset`.
MetricVerdict makeDivergedVerdict(const Onset& onset, const SeedTable& table, const std::string& metric);

} // namespace rundiff
