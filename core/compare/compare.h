// Compares one run with its baseline.
#pragma once

#include "core/compare/align/metricmatching.h"
#include "core/compare/comparison.h"
#include "core/compare/matching/modulepairs.h"

namespace rundiff {

struct CompareOptions {
    /// Restricts the verdict to these metrics of the baseline, regardless of their role. Empty selects by role.
    std::vector<std::string> metrics;
    MetricPairs pairs;
    /// The caller labels the verdict on a running job as provisional, so an incomplete run does not make it undecided.
    bool allowRunning = false;
    ModulePairs modulePairs;
    /// The stored replay of the two runs, if there is one.
    std::shared_ptr<const replay::ReplayResult> replay;
};

/// `a` is the baseline. Throws Error if the runs have no comparable metric.
Comparison compareRuns(const Run& a, const Run& b, const CompareOptions& options = {});

} // namespace rundiff
