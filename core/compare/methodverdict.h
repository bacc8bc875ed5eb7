// The result that each comparison method returns, and that combineVerdicts() chooses from.
#pragma once

#include "core/compare/comparison.h"

#include <optional>
#include <span>
#include <vector>

namespace rundiff {

/// The fields have the same meaning as in MetricComparison.
struct MetricVerdict {
    Verdict verdict = Verdict::Identical;
    std::optional<DivergencePoint> firstDivergence;
    std::optional<OnsetInterval> onset;
    std::optional<double> noiseRatio;
    std::optional<SeedEvidence> seeds;
};

/// The fields have the same meaning as in Comparison.
struct MethodVerdict {
    Verdict verdict = Verdict::Identical;
    Basis basis = Basis::Values;
    UndecidedReason undecidedReason = UndecidedReason::None;
    std::optional<DivergencePoint> firstDivergence;
    std::size_t decisiveMetricIndex = 0;
    /// One entry for each metric that the method was given, in the same order.
    std::vector<MetricVerdict> metrics;
};

/// The verdict on the metrics at `metricIndices` alone: the most severe of theirs, at their earliest divergence.
MethodVerdict restrictToMetrics(const MethodVerdict& result, std::span<const std::size_t> metricIndices);

} // namespace rundiff
