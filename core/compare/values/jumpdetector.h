// Finds a gap that grows faster than rounding error can. docs/curves.md explains the method.
#pragma once

#include "core/compare/align/alignment.h"
#include "core/compare/config/comparisonhints.h"

#include <span>

namespace rundiff {

/// The curve that best indicates how closely the two runs' weights agree, usually the training loss. Its gaps up to a
/// step bound the gap that rounding error explains in every metric at that step.
class ReferenceCurve {
public:
    /// `curves` are the deciding curves. There is at least one, and they must outlive this object.
    ReferenceCurve(std::span<const AlignedSeries* const> curves, const ComparisonHints& hints);

    const AlignedSeries& getCurve() const { return *m_curve; }

    /// The step of `row` on the reference curve's axis. Metrics that are logged by epoch are rescaled.
    double getPosition(const AlignedSeries& curve, std::size_t row) const;

    /// The first row at which the gap of `curve` exceeds what rounding error can reach.
    std::optional<std::size_t> findAbruptDivergence(const AlignedSeries& curve) const;

private:
    double computeThreshold(const AlignedSeries& curve, std::size_t row, double spacing, double maxGap) const;

    const AlignedSeries* m_curve;
    ComparisonHints m_hints;
    std::vector<double> m_maxGapsBefore;
    double m_updatesPerStep = 1;
    /// The position of the first difference in any curve.
    double m_firstDifferencePosition;
};

/// The row from which one run's loss stays NaN, or far above both its initial value and the other run's loss.
std::optional<std::size_t> findLossBlowUp(const AlignedSeries& curve);

} // namespace rundiff
