// The thresholds for one run per side. One pair cannot measure the seed variance, so each limit is a sum of allowances
// that bound it on the fault-free seeds of the development tasks in tests/bench/curves. Positive losses are logarithms,
// so a fraction of the level is a difference of logarithms there.
#pragma once

#include <array>
#include <cstddef>

namespace rundiff::pairthresholds {

/// With fewer than `minBinCount` bins, neither the noise nor a gap's persistence can be estimated. Then one run's
/// minimum loss must be `minRatioOfShortCurves` times the other's maximum.
constexpr std::size_t minBinCount = 8;
constexpr double minRatioOfShortCurves = 3;

/// The fraction of the initial loss that is added to every loss, since a loss near zero varies by large factors.
constexpr double negligibleLossFraction = 0.005;
/// The smoothing radius is the bin count divided by `smoothingRadiusDivisor`, so it scales with the run's length.
constexpr std::size_t smoothingRadiusDivisor = 40;

/// The scale of all limits; see ThresholdScale.
namespace scaling {
/// The limit multiplier for runs with a matching prefix or that differ only in RNG streams: a fault is less likely.
constexpr double strictFactor = 2.5;
/// Each metric is another test, so the limits grow by log(metric count / `baseMetricCount`) / `metricCountDivisor`.
constexpr double metricCountDivisor = 4;
constexpr double baseMetricCount = 2;
/// The smallest relative gap that counts with `strictFactor`, or with different rank counts: one rank's shard of the
/// data may be easier than the whole for the entire run.
constexpr double minStrictLossGap = 0.5;
constexpr double minStrictQualityGap = 0.2;
} // namespace scaling

/// The noise of a running mean accumulates like a random walk.
namespace random_walk {
/// A walk's second differences double at `lag`, unlike white noise's. Growth above `minGrowth` indicates a walk.
constexpr std::size_t lag = 4;
constexpr double minGrowth = 1.6;
constexpr std::size_t minBinCount = 10 * lag;
/// The walk's range in steps is `rangeFactor` times the squared growth over a further factor of `lag`.
constexpr double rangeFactor = 1.75;
} // namespace random_walk

/// One run regresses abruptly.
namespace jump {
/// The width of the windows before and after the jump is the bin count divided by `widthDivisor`.
constexpr std::size_t widthDivisor = 14;
/// Later windows must retain 1 / `maxDecay` of the jump, which excludes a transient spike.
constexpr double maxDecay = 1.5;
/// A jump that undoes `minTransientProgressFraction` of the progress counts even if the run recovers.
constexpr double minTransientProgressFraction = 0.6;
constexpr double noiseFactor = 4;
constexpr double walkFactor = 1.4;
constexpr double levelFraction = 0.03;
constexpr double progressFraction = 0.005;
} // namespace jump

/// The gap persists.
namespace persistent {
/// The minimum duration of the gap: the bin count divided by `durationDivisor`, and at least `minBinCount` bins.
constexpr std::size_t durationDivisor = 10;
constexpr std::size_t minBinCount = 3;
/// The maximum fraction of additional steps that one fault-free seed may need relative to another.
constexpr double maxDelay = 0.45;
constexpr double noiseFactor = 3.5;
constexpr double driftFactor = 3.5;
constexpr double walkFactor = 1.5;
constexpr double levelFraction = 0.005;
constexpr double progressFraction = 0.01;
/// The plateau factors multiply the progress and the plateau index to the power `plateauExponent`. Seeds leave an
/// initial plateau at different steps and reach different minima, which affects validation more than training.
constexpr int plateauExponent = 4;
constexpr double trainingPlateauFactor = 2.5;
constexpr double validationPlateauFactor = 4;
/// The plateau allowance is 0 if one run stalls: the other's loss falls by the factor `minLossRatioForStall`, and the
/// stalled run's log loss by less than `maxStalledProgressFraction` of the other's descent.
constexpr double minLossRatioForStall = 3;
constexpr double maxStalledProgressFraction = 0.05;
/// The initial weights' offset may persist: `initialGapFactor` times the first gap, up to a fraction of the level.
constexpr double initialGapFactor = 1.5;
constexpr double maxInitialGapFraction = 0.15;
/// The onset is where the gap had `onsetFraction` of its size at detection.
constexpr double onsetFraction = 0.1;
} // namespace persistent

/// One run is slower from the start. The statistic is the smallest log ratio of the steps to each progress fraction.
namespace slowdown {
constexpr std::array progressFractions{0.2, 0.35, 0.5, 0.65};
constexpr double minLogRatio = 0.12;
/// The multiplier of the squared plateau index in the limit, since seeds leave a plateau at different steps.
constexpr double plateauFactor = 1.1;
/// The multipliers of the noise and of the first gap in the limit. Both quantities are divided by the progress.
constexpr double noiseFactor = 22;
constexpr double initialGapFactor = 1;
/// The noise is measured at the bin whose index is the bin count divided by `noiseBinDivisor`.
constexpr std::size_t noiseBinDivisor = 10;
/// A mean over the steps since the previous point lags by `loggingLag` of the logging interval.
constexpr double loggingLag = 0.5;
} // namespace slowdown

/// One run's validation loss has more point-to-point noise from some step on. The statistic is the log ratio of the
/// median absolute second differences; its limit is `minLogRatio + samplingFactor / sqrt(count)`.
namespace noise {
constexpr std::size_t minCount = 10;
constexpr double minLogRatio = 0.4;
constexpr double samplingFactor = 6;
/// An onset is in the onset interval if its explained sum of squares is within `intervalDeficit` of the maximum.
constexpr double intervalDeficit = 15;
} // namespace noise

/// The generalization gap, log validation loss minus log training loss, differs between the runs.
namespace generalization {
/// The limits for a jump of the gap in either direction: at least `jumpOverfittingFraction` of both runs' overfitting.
constexpr std::size_t jumpWidthDivisor = 10;
constexpr double minJump = 0.11;
constexpr double jumpOverfittingFraction = 0.25;
constexpr double jumpNoiseFactor = 2;
/// The limits for a lasting difference. Seeds differ by `overfittingFraction` of the overfitting that both runs show.
constexpr double minDifference = 0.2;
constexpr double overfittingFraction = 0.5;
constexpr double noiseFactor = 1;
} // namespace generalization

/// The plateau index is the step count to the first of `plateauProgressFractions` divided by that to the second. The
/// index is near 0.2 for a curve that falls from the start, and near 0.7 for one that begins on a plateau.
constexpr std::array plateauProgressFractions{0.15, 0.5};

} // namespace rundiff::pairthresholds
