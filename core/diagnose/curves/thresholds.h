// The thresholds of the rules on curves and settings, grouped by cause id.
#pragma once

#include <cstddef>
#include <cstdint>

namespace rundiff::rules::threshold {

// Shared

/// The start of a run is its first 1 / `earlyPartDivisor` of steps or points.
constexpr int earlyPartDivisor = 20;
/// The minimum length of a run's start in steps, which applies to short runs.
constexpr std::int64_t minEarlyStepCount = 20;
/// An estimated onset lags the true one, so an onset is early within `earlyOnsetFactor` times the start's length.
constexpr std::int64_t earlyOnsetFactor = 4;

// batch_size_differs

/// The minimum ratio of batch sizes. A smaller ratio may come from a last partial batch or a counter's rounding.
constexpr double minBatchRatio = 1.15;
/// The minimum row count between an integer epoch counter's changes. Fewer rows give too coarse an increment per step.
constexpr std::size_t minCounterRowCount = 10;

// learning_rate_differs

/// The maximum relative error of equal learning rates in runs with a matching prefix, which covers float32 logging.
constexpr double learningRateTolerance = 1e-5;
/// The minimum relative error between different learning rates in runs without a matching prefix.
constexpr double minLearningRateError = 0.05;
/// The minimum difference as a fraction of the peak rate, which excludes the near-zero ends of a schedule.
constexpr double minFractionOfPeakRate = 0.002;
/// The relative tolerance for matching a rate to the other run's rates at adjacent steps.
constexpr double adjacentRateTolerance = 0.001;
/// The maximum number of steps until a real change of the learning rate shows in the loss.
constexpr std::int64_t maxRateEffectDelay = 20;

// logging_only

/// An undecided loss counts as diverged if the ratio of its means differs from 1 by more than `minLossRatioDeviation`.
constexpr double minLossRatioDeviation = 0.2;
/// The relative tolerance within which two metrics' ratios count as the same scale factor.
constexpr double sameRatioTolerance = 0.05;

// not_learning

constexpr std::size_t minLossPointCount = 3;
/// The maximum number of points in the initial mean, since most of the decrease can occur within the first few.
constexpr std::size_t maxInitialWindowSize = 5;
/// The maximum number of final points from which the noise is estimated.
constexpr std::size_t maxNoiseWindowSize = 1000;
/// A change of the loss is significant above `standardErrorFactor` standard errors.
constexpr double standardErrorFactor = 3;
/// The loss is flat if it changes by less than `flatLossFraction` of its final mean.
constexpr double flatLossFraction = 0.015;
/// The maximum standard errors of the final and initial mean, in flat tolerances. A noisier curve is not called flat.
constexpr double maxFinalErrorFactor = 2;
constexpr double maxInitialErrorFactor = 3;
/// Class counts up to `maxArbitraryClassCount` are plausible. Above, ln(count) is dense, so only powers of ten are.
constexpr double maxArbitraryClassCount = 20;
/// The maximum distance of the final loss from ln(class count), in nats.
constexpr double chanceLevelTolerance = 0.02;
/// The maximum relative change of a collapsing network's loss, which may start above chance level or improve at first.
constexpr double maxChangeAtChanceLevel = 0.05;
/// The relative improvement of another metric that shows learning. An accuracy at chance level has large relative
/// noise, so a quality metric needs more.
constexpr double minLossImprovement = 0.1;
constexpr double minQualityImprovement = 0.4;
/// In a pair, the other run's loss must decrease by `minReferenceDecrease` of its initial mean.
constexpr double minReferenceDecrease = 0.15;
/// The minimum last step of a single run, since a healthy network can stay at chance level for over a hundred steps.
constexpr std::int64_t minLastStepForPlateau = 199;

// resume_mismatch

/// The number of leading rows whose pauses are ignored, since they include compilation and cache warm-up.
constexpr std::size_t warmUpRowCount = 3;
/// The minimum row count for detecting a pause. A shorter log has too few intervals to show that a pause is unusual.
constexpr std::size_t minRowCountForPause = 9;
/// The minimum duration of a pause that counts as a restart. No Python process restarts faster.
constexpr double minRestartSeconds = 0.5;
/// The minimum ratio of a restart's duration to the second longest pause, which excludes periodic pauses.
constexpr double minPauseRatio = 5;
/// The maximum rows from resume to onset. Lost optimizer state changes the second loss; a sparse log lags one more row.
constexpr std::size_t maxResumeDelayRowCount = 3;
/// An onset interval wider than 1 / `onsetWidthDivisor` of the run does not locate the divergence at a resume.
constexpr std::int64_t onsetWidthDivisor = 4;
/// A log starts mid-training if its first step is more than `maxStartDelayIntervals` logging intervals late.
constexpr std::int64_t maxStartDelayIntervals = 2;
/// The size limits of the windows before and after a resume, whose means are compared to detect a loss jump.
constexpr std::size_t minWindowBeforeResume = 5;
constexpr std::size_t maxWindowBeforeResume = 20;
constexpr std::size_t maxWindowAfterResume = 5;
/// The jump must exceed `jumpDeviationFactor` standard deviations plus `minJumpFraction` of the earlier mean.
constexpr double jumpDeviationFactor = 4;
constexpr double minJumpFraction = 0.05;

} // namespace rundiff::rules::threshold
