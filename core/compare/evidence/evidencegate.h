// Finds the missing evidence that rules out a passing verdict: incomplete runs, metrics and traces.
#pragma once

#include "core/compare/compare.h"

#include <optional>
#include <span>
#include <vector>

namespace rundiff {

struct EvidenceGateResult {
    /// The most severe first.
    std::vector<MissingEvidence> entries;
    /// Set if the first entry is a metric that ends in NaN at a step where the other side's first run is finite.
    std::optional<DivergencePoint> nanDivergence;
};

struct EvidenceGate {
    /// All runs of each side, including those that the method excluded.
    std::span<const Run> a;
    std::span<const Run> b;
    const CompareOptions& options;
    /// From findOutlierSeeds(); empty for a pair.
    std::vector<MissingEvidence> outlierSeeds;

    /// `comparison` provides the compared metrics and traces, and `comparedVerdict` is the verdict on them.
    EvidenceGateResult findMissingEvidence(const Comparison& comparison, Verdict comparedVerdict) const;
};

} // namespace rundiff
