// The thresholds for classifying convergence and for finding loss spikes. Neither affects whether a run has diverged.
#pragma once

#include <cstddef>

namespace rundiff::effectthresholds {

/// The minimum bin count for classifying convergence, since fewer bins do not show a trend.
constexpr std::size_t minTrendBinCount = 5;
/// The smoothing radius is the bin count divided by `smoothingRadiusDivisor`, so it scales with the run's length.
constexpr std::size_t smoothingRadiusDivisor = 40;
/// The minimum change of a curve with a trend, in standard deviations of its noise. A smaller change may be noise.
constexpr double minTrendDeviations = 3;

/// The start of the window for the final mean, as a percentage of the run.
constexpr std::size_t finalWindowPercent = 90;
/// The maximum gap between equal final means, in standard errors. Noise explains a smaller gap.
constexpr double maxEqualStandardErrors = 2.5;
/// Final means are also equal within `maxEqualProgressFraction` of the progress, capped at `maxEqualDeviations`
/// standard deviations of the seeds or, for a pair, at `maxEqualRelativeGap` of the value.
constexpr double maxEqualProgressFraction = 0.02;
constexpr double maxEqualDeviations = 4;
constexpr double maxEqualRelativeGap = 0.01;
/// The multiplier of the equality tolerance for the last values and the last quarter's means, which are noisier.
constexpr double lateToleranceFactor = 2;

/// Speed is measured at the level that is `speedLevelFraction` of the progress above the final mean.
constexpr double speedLevelFraction = 0.15;
/// The minimum ratio of the runs' step counts to the speed level for one run to count as slower.
constexpr double minSlowdown = 1.25;

/// Window bounds, as fractions of the run. A trailing run can converge if `maxExtrapolation` times its gain since the
/// middle window closes the gap, and its gain since the late window exceeds that gain / `recentImprovementDivisor`.
constexpr double middleWindowBegin = 0.45;
constexpr double middleWindowEnd = 0.55;
constexpr double lateWindowBegin = 0.7;
constexpr double lateWindowEnd = 0.8;
constexpr double maxExtrapolation = 2;
constexpr double recentImprovementDivisor = 5;

namespace spike {
/// A spike's rise exceeds `minRelativeRise` of the preceding level, `minDescentFraction` of the loss's descent so far,
/// and `minTypicalChanges` times the median relative change between adjacent points, which excludes ordinary noise.
constexpr double minRelativeRise = 0.1;
constexpr double minDescentFraction = 0.05;
constexpr double minTypicalChanges = 12;
/// A spike has ended when at most `maxRemainingFraction` of its rise remains.
constexpr double maxRemainingFraction = 0.2;
} // namespace spike

} // namespace rundiff::effectthresholds
