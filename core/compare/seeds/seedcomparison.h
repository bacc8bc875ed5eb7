// Selects the metrics and the runs of two groups of seeds, and applies the seeds method to them.
#pragma once

#include "core/compare/align/seedtablecache.h"
#include "core/compare/compare.h"
#include "core/compare/methodverdict.h"

#include <vector>

namespace rundiff {

struct SeedComparison {
    /// Has the metrics, run counts and excluded runs, and no verdicts.
    Comparison summary;
    MethodVerdict result;
};

/// `a` and `b` have one run per seed, and `baseSummary` has the groups' names and differences. If all runs together
/// show no divergence, the test is repeated without truncated runs and without runs that lack a metric, which could
/// mask one. Throws Error if the runs have no comparable metric.
SeedComparison compareSeeds(const std::vector<const Run*>& a, const std::vector<const Run*>& b,
                            const CompareOptions& options, SeedTableCache& tableCache, const Comparison& baseSummary);

} // namespace rundiff
