// States the precedence of the comparison methods. No other file writes a verdict into a Comparison.
#pragma once

#include "core/compare/evidence/evidencegate.h"
#include "core/compare/methodverdict.h"

#include <optional>
#include <span>

namespace rundiff {

/// A method's entry is empty if the method does not apply to the runs, or reached no conclusion.
struct MethodVerdicts {
    std::optional<MethodVerdict> seeds;
    std::optional<MethodVerdict> replay;
    std::optional<MethodVerdict> trace;
    std::optional<MethodVerdict> stepAxis;
    std::optional<MethodVerdict> loggingMismatch;
    std::optional<MethodVerdict> singlePair;
    std::optional<MethodVerdict> values;
};

/// The first method that has a result, in their order of precedence.
const MethodVerdict& selectMethodVerdict(const MethodVerdicts& results);

/// Returns `comparison` with its verdict, its metrics' verdicts and its missing evidence. `results.seeds` or
/// `results.values` must be set, and each result must have one entry for each of `comparison.metrics`.
Comparison combineVerdicts(const MethodVerdicts& results, const EvidenceGate& gate, Comparison comparison);

/// Adds a group's `emptyRuns`, which logged no metric and had no part in `comparison`, to its missing evidence.
void applyEvidenceGateToEmptyRuns(std::span<const Run> emptyRuns, Comparison& comparison);

} // namespace rundiff
