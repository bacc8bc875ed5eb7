#include "core/compare/values/valueverdict.h"

#include "core/compare/values/jumpdetector.h"
#include "core/compare/values/noisebound.h"
#include "core/compare/values/prefixmatch.h"
#include "core/compare/values/valuethresholds.h"

#include <algorithm>
#include <utility>

namespace rundiff {
namespace {

using Curves = std::vector<const AlignedSeries*>;

struct CurvePosition {
    const AlignedSeries* curve = nullptr;
    std::size_t row = 0;
    double position = 0;

    DivergencePoint getDivergencePoint() const { return curve->getDivergencePoint(row); }
};

std::optional<DivergencePoint> getOptionalPoint(const AlignedSeries& curve, std::optional<std::size_t> row)
{
    return row ? std::optional(curve.getDivergencePoint(*row)) : std::nullopt;
}

/// The earliest of the rows that `findRow` returns. The reference curve wins a tie.
template <typename RowFinder>
std::optional<CurvePosition> findEarliestPosition(const Curves& curves, const ReferenceCurve& reference,
                                                  const RowFinder& findRow)
{
    std::optional<CurvePosition> earliest;
    for (const AlignedSeries* curve : curves) {
        if (const std::optional<std::size_t> row = findRow(*curve)) {
            const CurvePosition candidate{curve, *row, reference.getPosition(*curve, *row)};
            if (!earliest || candidate.position < earliest->position ||
                (candidate.position == earliest->position && curve == &reference.getCurve())) {
                earliest = candidate;
            }
        }
    }
    return earliest;
}

/// The reference curve's last step before `firstGap`.
std::optional<std::int64_t> findLastVerifiedStep(const ReferenceCurve& reference,
                                                 const std::optional<CurvePosition>& firstGap)
{
    const std::vector<std::int64_t>& steps = reference.getCurve().steps;
    const auto end = firstGap ? std::ranges::lower_bound(steps, firstGap->position) : steps.end();
    return end == steps.begin() ? std::nullopt : std::optional(*std::prev(end));
}

bool hasEarlierScheduleGap(double position, const std::vector<AlignedSeries>& curves, const ReferenceCurve& reference)
{
    return std::ranges::any_of(curves, [&](const AlignedSeries& curve) {
        const auto row = curve.role == MetricRole::Schedule ? curve.findFirstRowAbove(valuethresholds::float32Tolerance)
                                                            : std::nullopt;
        return row && reference.getPosition(curve, *row) <= position;
    });
}

/// Why rounding error does not explain a gradual gap; None if it does.
UndecidedReason classifyGradualGap(const CurvePosition& difference, const CurvePosition& firstGap, bool updateMayDiffer,
                                   double tolerance)
{
    // A coarse log cannot show the rounding error that precedes the gap.
    const bool isCoarse =
        firstGap.curve->role == MetricRole::Quality || firstGap.curve->getRelativeResolution(firstGap.row) > tolerance;
    const bool beganAsRounding =
        difference.position < firstGap.position ||
        (isCoarse && firstGap.curve->relativeGaps[firstGap.row] < valuethresholds::drift::maxCoarseFirstGap);
    if (!beganAsRounding) {
        return UndecidedReason::AmbiguousFirstGap;
    }
    if (difference.row >= valuethresholds::drift::lateDifferenceRow && difference.curve->role == MetricRole::Loss &&
        difference.curve->getRelativeResolution(difference.row) < valuethresholds::fullPrecisionResolution) {
        return UndecidedReason::LateFirstDifference;
    }
    return updateMayDiffer ? UndecidedReason::RelevantSettingDiffers : UndecidedReason::None;
}

std::optional<CurvePosition> findDivergence(const Curves& curves, const ReferenceCurve& reference,
                                            const ComparisonHints& hints, const CurvePosition& firstGap)
{
    if (hints.sameRounding ||
        (hints.updateDiffers && (firstGap.position <= valuethresholds::growth::maxSettingDelay || firstGap.row <= 1))) {
        return firstGap;
    }
    const auto jump = findEarliestPosition(
        curves, reference, [&](const AlignedSeries& curve) { return reference.findAbruptDivergence(curve); });
    return jump ? jump : findEarliestPosition(curves, reference, findLossBlowUp);
}

/// The run-level results that each metric's verdict depends on.
struct DivergenceState {
    const ReferenceCurve& reference;
    double tolerance;
    std::optional<CurvePosition> divergence;
    /// Rounding error explains how the gaps began.
    bool isRoundingDrift = false;
};

std::optional<DivergencePoint> findMetricDivergence(const AlignedSeries& curve, std::size_t firstGapRow,
                                                    const DivergenceState& state)
{
    if (!curve.isDeciding && curve.role > MetricRole::Other) {
        // Timings and process ids differ between any two runs, whereas a schedule or a counter has no noise.
        return curve.role >= MetricRole::Cost ? std::nullopt : getOptionalPoint(curve, firstGapRow);
    }
    if (!state.divergence) {
        return std::nullopt;
    }
    std::size_t firstRow = firstGapRow;
    while (firstRow < curve.size() && state.reference.getPosition(curve, firstRow) < state.divergence->position) {
        ++firstRow;
    }
    return getOptionalPoint(curve, curve.findFirstRowAbove(state.tolerance, firstRow));
}

MetricVerdict computeMetricVerdict(const AlignedSeries& curve, const DivergenceState& state)
{
    const std::optional<std::size_t> firstGapRow = curve.findFirstRowAbove(state.tolerance);
    if (!firstGapRow) {
        return {curve.findFirstDifferingRow() ? Verdict::Rounding : Verdict::Identical};
    }
    if (std::optional<DivergencePoint> divergence = findMetricDivergence(curve, *firstGapRow, state)) {
        return {Verdict::Diverged, std::move(divergence)};
    }
    const bool canDrift = state.isRoundingDrift && (curve.isDeciding || curve.role <= MetricRole::Other);
    return {canDrift && isWithinNoise(curve, *firstGapRow) ? Verdict::Rounding : Verdict::Undecided};
}

} // namespace

ValueVerdict computeValueVerdict(const std::vector<AlignedSeries>& curves, const ComparisonHints& hints)
{
    Curves decidingCurves;
    for (const AlignedSeries& curve : curves) {
        if (curve.isDeciding) {
            decidingCurves.push_back(&curve);
        }
    }
    const ReferenceCurve reference(decidingCurves, hints);
    const double tolerance = hints.getTolerance();
    const auto difference = findEarliestPosition(
        decidingCurves, reference, [](const AlignedSeries& curve) { return curve.findFirstDifferingRow(); });
    const auto firstGap = findEarliestPosition(
        decidingCurves, reference, [&](const AlignedSeries& curve) { return curve.findFirstRowAbove(tolerance); });
    const bool sharesRngStream = !hints.rngStreamDiffers && !reference.getCurve().isInterpolated &&
                                 (hints.sameRngStream || hasMatchingPrefix(reference.getCurve(), tolerance));

    MethodVerdict result;
    DivergenceState state{reference, tolerance};
    if (firstGap && !sharesRngStream) {
        result.basis = Basis::SinglePair;
        result.undecidedReason = UndecidedReason::NoMatchingPrefix;
    } else if (firstGap) {
        state.divergence = findDivergence(decidingCurves, reference, hints, *firstGap);
        const bool mayDiffer = hints.updateMayDiffer || hasEarlierScheduleGap(firstGap->position, curves, reference);
        result.undecidedReason =
            state.divergence ? UndecidedReason::None : classifyGradualGap(*difference, *firstGap, mayDiffer, tolerance);
        state.isRoundingDrift = !state.divergence && result.undecidedReason == UndecidedReason::None;
    }
    for (const AlignedSeries& curve : curves) {
        result.metrics.push_back(computeMetricVerdict(curve, state));
        if (curve.isDeciding) {
            result.verdict = std::max(result.verdict, result.metrics.back().verdict);
        }
    }
    if (result.verdict == Verdict::Undecided && result.undecidedReason == UndecidedReason::None) {
        result.undecidedReason = UndecidedReason::DriftBeyondNoise;
    }
    const auto getPoint = [](const std::optional<CurvePosition>& position) {
        return position ? std::optional(position->getDivergencePoint()) : std::nullopt;
    };
    result.firstDivergence = getPoint(state.divergence);
    const auto lastVerifiedStep =
        result.basis == Basis::Values ? findLastVerifiedStep(reference, firstGap) : std::nullopt;
    return {std::move(result), getPoint(difference), getPoint(firstGap), lastVerifiedStep};
}

} // namespace rundiff
