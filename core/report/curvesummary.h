// Formats the verdicts on curves: the size of the difference relative to seed variance, and which run is better.
#pragma once

#include "core/compare/comparison.h"
#include "core/diagnose/numberformat.h"

namespace rundiff {

/// The verdict text for groups of seeds, for a single pair, and for mismatched step counters.
std::string formatSeedVerdict(const Comparison& comparison);
std::string formatSinglePairVerdict(const Comparison& comparison);
std::string formatStepAxisVerdict(const Comparison& comparison);

/// Sentences to append to a verdict, each with a leading space; empty where they do not apply.
std::string describePairGap(const Comparison& comparison);
std::string describeSpike(const Comparison& comparison);

/// A short label for the metric's verdict.
std::string formatMetricVerdict(const MetricComparison& metric);
/// The last-quarter means of both sides and the convergence outcome; empty if the runs match.
std::string formatMetricEffect(const MetricComparison& metric);

} // namespace rundiff
