#include "core/compare/values/jumpdetector.h"

#include "core/compare/values/valuethresholds.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace rundiff {
namespace {

namespace blowup = valuethresholds::blowup;
namespace growth = valuethresholds::growth;

/// For each row, and for the end, the largest earlier gap. Drifted curves can match again, as when both collapse to
/// chance level, although their weights still differ.
std::vector<double> computeRunningMaxGaps(const AlignedSeries& curve)
{
    std::vector<double> maxGaps{0};
    maxGaps.reserve(curve.size() + 1);
    for (std::size_t row = 0; row < curve.size(); ++row) {
        // A gap of one resolution step can result from an arbitrarily small difference.
        const bool isLarger = curve.relativeGaps[row] > maxGaps.back();
        maxGaps.push_back(isLarger
                              ? std::max(maxGaps.back(), curve.relativeGaps[row] - curve.getRelativeResolution(row))
                              : maxGaps.back());
    }
    return maxGaps;
}

/// The smallest nonzero change between adjacent rows: for an accuracy, about one sample.
double findMinSpacing(const AlignedSeries& curve)
{
    double spacing = std::numeric_limits<double>::infinity();
    for (std::size_t row = 1; row < curve.size(); ++row) {
        if (const double change = std::abs(curve.a[row] - curve.a[row - 1]); change > 0) {
            spacing = std::min(spacing, change);
        }
    }
    return std::isfinite(spacing) ? spacing : 0;
}

double getMaxFlipGap(MetricRole role)
{
    if (role == MetricRole::Loss) {
        return growth::maxFlipGapInLoss;
    }
    return role == MetricRole::Quality ? growth::maxFlipGapInQuality : growth::maxFlipGapInOther;
}

} // namespace

ReferenceCurve::ReferenceCurve(std::span<const AlignedSeries* const> curves, const ComparisonHints& hints)
    : m_hints(hints), m_firstDifferencePosition(std::numeric_limits<double>::infinity())
{
    m_curve = std::ranges::min(curves, {}, [](const AlignedSeries* curve) {
        const bool isLoss = curve->role == MetricRole::Loss;
        // Another metric that is equal in all rows may be a schedule, which is independent of the weights.
        return std::tuple(!isLoss, !isLoss && !curve->findFirstDifferingRow(), isValidationMetric(curve->name),
                          -std::ssize(curve->steps));
    });
    m_maxGapsBefore = computeRunningMaxGaps(*m_curve);
    m_updatesPerStep = isEpochAxis(m_curve->name, m_curve->steps) ? growth::stepsPerEpoch : 1;
    for (const AlignedSeries* curve : curves) {
        if (const auto row = curve->findFirstDifferingRow()) {
            m_firstDifferencePosition = std::min(m_firstDifferencePosition, getPosition(*curve, *row));
        }
    }
}

double ReferenceCurve::getPosition(const AlignedSeries& curve, std::size_t row) const
{
    const auto step = static_cast<double>(curve.steps[row]);
    const double ratio = (static_cast<double>(m_curve->lastStepInA) + 1) / (static_cast<double>(curve.lastStepInA) + 1);
    const bool hasSeparateAxis = std::isfinite(ratio) && (ratio > growth::maxSameAxisRatio ||
                                                          (ratio > 0 && ratio < 1 / growth::maxSameAxisRatio));
    return hasSeparateAxis ? (step + 1) * ratio - 1 : step;
}

double ReferenceCurve::computeThreshold(const AlignedSeries& curve, std::size_t row, double spacing,
                                        double maxGap) const
{
    const double position = getPosition(curve, row);
    const std::vector<std::int64_t>& steps = m_curve->steps;
    const std::size_t priorRowCount =
        &curve == m_curve ? row : std::ranges::upper_bound(steps, position) - steps.begin();
    const double lastLoggedPosition =
        std::max(priorRowCount > 0 ? steps[priorRowCount - 1] : -1.0, row > 0 ? getPosition(curve, row - 1) : -1.0);
    const double growthFactor =
        std::pow(growth::growthPerStep, std::max(0.0, (position - lastLoggedPosition) * m_updatesPerStep - 1));
    const double floor = m_hints.getTolerance() + growth::minResolutionMultiple * curve.getRelativeResolution(row);
    const bool mayCountEpochs = &curve == m_curve && !m_hints.sameRngStream &&
                                curve.lastStepInA < growth::maxEpochCount &&
                                priorRowCount < growth::minExactCountForProof;
    const double epochDrift = mayCountEpochs ? growth::maxDriftPerEpoch : 0;

    const double hiddenGap = priorRowCount > 0 ? m_curve->getRelativeResolution(priorRowCount - 1) : 0;
    const bool isExact =
        position <= m_firstDifferencePosition && (priorRowCount == 0 || m_curve->relativeGaps[priorRowCount - 1] == 0);
    if (isExact && hiddenGap < valuethresholds::fullPrecisionResolution && m_curve->role != MetricRole::Quality) {
        if (priorRowCount >= growth::minExactCountForProof) {
            return floor;
        }
        // An accuracy does not reflect rounding error until a whole sample changes class.
        if (curve.role != MetricRole::Quality) {
            const double maxEarlyGap =
                m_hints.singlePrecision ? growth::maxEarlyGapFloat32 : growth::maxEarlyGapUnknownPrecision;
            const double gap =
                m_hints.lowPrecision || curve.role != MetricRole::Loss ? getMaxFlipGap(curve.role) : maxEarlyGap;
            return floor + (priorRowCount >= growth::minExactCountForLikely
                                ? std::max(gap, growth::maxEarlyGapUnknownPrecision)
                                : std::max(gap * growthFactor, epochDrift));
        }
    }
    const double priorGap = std::max(maxGap, m_maxGapsBefore[priorRowCount]);
    const double sampleGap =
        std::isfinite(curve.getMagnitude(row)) ? growth::minResolutionMultiple * spacing / curve.getMagnitude(row) : 0;
    return floor + growthFactor * std::max({getMaxFlipGap(curve.role), growth::maxOpenGapGrowth * priorGap,
                                            growth::maxHiddenGapGrowth * hiddenGap, sampleGap, epochDrift});
}

std::optional<std::size_t> ReferenceCurve::findAbruptDivergence(const AlignedSeries& curve) const
{
    const double spacing = curve.role == MetricRole::Quality ? findMinSpacing(curve) : 0;
    const std::vector<double> maxGaps = computeRunningMaxGaps(curve);
    for (std::size_t row = 0; row < curve.size(); ++row) {
        // This cheap test rejects almost every row of a long run.
        const bool isRising = row == 0 || curve.relativeGaps[row] > growth::minRowGrowth * curve.relativeGaps[row - 1];
        if (isRising && curve.relativeGaps[row] > m_hints.getTolerance() &&
            curve.relativeGaps[row] > computeThreshold(curve, row, spacing, maxGaps[row])) {
            return row;
        }
    }
    return std::nullopt;
}

std::optional<std::size_t> findLossBlowUp(const AlignedSeries& curve)
{
    if (curve.role != MetricRole::Loss) {
        return std::nullopt;
    }
    for (const auto& [suspectValues, otherValues] : {std::pair(&curve.a, &curve.b), std::pair(&curve.b, &curve.a)}) {
        double upperBound = std::isfinite(suspectValues->front())
                                ? blowup::minRatioToInitialLoss * std::abs(suspectValues->front())
                                : 0;
        // A loss that crosses zero has small magnitudes, which are no reference for a blow-up.
        if (const auto [low, high] = std::ranges::minmax(*otherValues); low < 0) {
            upperBound = std::max(upperBound, blowup::minRatioToOtherRun * std::max(-low, high));
        }
        std::size_t row = curve.size();
        for (; row > 0 && std::isfinite((*otherValues)[row - 1]); --row) {
            upperBound = std::max(upperBound, blowup::minRatioToOtherRun * std::abs((*otherValues)[row - 1]));
            if ((*suspectValues)[row - 1] <= upperBound) {
                break;
            }
        }
        if (row + blowup::minRowCount <= curve.size()) {
            return row;
        }
    }
    return std::nullopt;
}

} // namespace rundiff
