#include "core/compare/combineverdicts.h"

#include <algorithm>
#include <array>
#include <utility>

namespace rundiff {
namespace {

void storeMethodVerdict(const MethodVerdict& result, Comparison& comparison)
{
    comparison.verdict = result.verdict;
    comparison.comparedVerdict = result.verdict;
    comparison.basis = result.basis;
    comparison.undecidedReason = result.undecidedReason;
    comparison.firstDivergence = result.firstDivergence;
    comparison.decisiveMetricIndex = result.decisiveMetricIndex;
    for (std::size_t index = 0; index < comparison.metrics.size(); ++index) {
        const MetricVerdict& source = result.metrics[index];
        MetricComparison& metric = comparison.metrics[index];
        metric.verdict = source.verdict;
        metric.firstDivergence = source.firstDivergence;
        metric.onset = source.onset;
        metric.noiseRatio = source.noiseRatio;
        metric.seeds = source.seeds;
    }
}

/// Diverged if the missing evidence is a NaN where the other run is finite, at `nanDivergence`; otherwise Undecided.
void storeGateVerdict(const std::optional<DivergencePoint>& nanDivergence, Comparison& comparison)
{
    comparison.verdict = nanDivergence ? Verdict::Diverged : Verdict::Undecided;
    comparison.undecidedReason = UndecidedReason::MissingEvidence;
    comparison.firstDivergence = nanDivergence;
}

} // namespace

const MethodVerdict& selectMethodVerdict(const MethodVerdicts& results)
{
    const std::array precedence{
        // Groups of independent seeds can only be compared statistically.
        &results.seeds,
        // A replay measures each module's own error, which a trace only estimates.
        &results.replay,
        // Traces show the tensors themselves, and metrics only summarize them.
        &results.trace,
        // Values that match after remapping the steps, or up to a logging difference, show that the seeds are equal.
        &results.stepAxis,
        &results.loggingMismatch,
        // A gap beyond the typical seed variance resolves what the values leave undecided.
        &results.singlePair,
        &results.values,
    };
    return ***std::ranges::find_if(precedence, [](const auto* candidate) { return candidate->has_value(); });
}

Comparison combineVerdicts(const MethodVerdicts& results, const EvidenceGate& gate, Comparison comparison)
{
    const MethodVerdict& result = selectMethodVerdict(results);
    storeMethodVerdict(result, comparison);

    // Missing evidence overrides a passing verdict, and never a divergence. It also overrides TooFewSeeds if a run is
    // invalid, since more seeds would not help then.
    EvidenceGateResult evidence = gate.findMissingEvidence(comparison, result.verdict);
    if (!evidence.entries.empty()) {
        const bool hasInvalidSeed = result.undecidedReason == UndecidedReason::TooFewSeeds &&
                                    evidence.entries.front().kind <= MissingEvidence::Kind::StoppedEarly;
        if (result.verdict < Verdict::Undecided || hasInvalidSeed) {
            storeGateVerdict(result.basis == Basis::Seeds ? std::nullopt : evidence.nanDivergence, comparison);
        }
    }
    comparison.missingEvidence = std::move(evidence.entries);
    return comparison;
}

void applyEvidenceGateToEmptyRuns(std::span<const Run> emptyRuns, Comparison& comparison)
{
    for (const Run& run : emptyRuns) {
        comparison.missingEvidence.push_back(
            {.kind = MissingEvidence::Kind::MissingMetric, .run = run.info.name, .detail = run.info.failure});
        comparison.excludedRuns.push_back(run.info.name);
    }
    if (comparison.verdict < Verdict::Undecided && !emptyRuns.empty()) {
        storeGateVerdict(std::nullopt, comparison);
    }
}

} // namespace rundiff
