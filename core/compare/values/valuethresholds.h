// The thresholds for comparing two runs value by value. Gaps are relative to the magnitude of the values.
#pragma once

#include <cstddef>
#include <cstdint>

namespace rundiff::valuethresholds {

/// The largest gap that different rounding causes in one forward pass: in float32, and in half precision or TF32.
constexpr double float32Tolerance = 1e-5;
constexpr double lowPrecisionTolerance = 2e-3;

/// A log with a relative resolution finer than `fullPrecisionResolution` shows float32 rounding error.
constexpr double fullPrecisionResolution = 1e-6;

/// Whether an equal prefix proves that two runs have the same seed.
namespace prefix {
/// The minimum evidence, which different seeds reach in about one of 16,000 pairs. One float32 loss has slightly more.
constexpr double minEvidenceBits = 14;
/// The typical gap between the first losses of different seeds.
constexpr double initialSeedSpread = 3e-3;
constexpr double float32Epsilon = 0x1p-23;
/// A value is a round number if its lowest set bit exceeds `roundNumberBit` times the value.
constexpr double roundNumberBit = 0x1p-12;
} // namespace prefix

/// Whether a gap grows faster than rounding error can.
namespace growth {
/// The minimum number of bit-identical losses that proves that both runs have the same arithmetic.
constexpr std::size_t minExactCountForProof = 12;
/// The minimum number of bit-identical losses that makes equal arithmetic likely and drops the unlogged-step allowance.
constexpr std::size_t minExactCountForLikely = 6;
/// The largest gap that rounding error reaches in the first steps.
constexpr double maxEarlyGapFloat32 = 1e-4;
constexpr double maxEarlyGapUnknownPrecision = 3e-3;
/// The largest gap from one flipped ReLU or max-pool decision in a loss, an accuracy, and a metric like a gradient
/// norm.
constexpr double maxFlipGapInLoss = 0.02;
constexpr double maxFlipGapInQuality = 0.05;
constexpr double maxFlipGapInOther = 0.25;
/// The maximum factor by which drift multiplies an existing gap in one step.
constexpr double maxOpenGapGrowth = 1000;
/// The maximum growth factor of a gap of up to one resolution step, which equal values in a coarse log can hide.
constexpr double maxHiddenGapGrowth = 100;
/// The allowed growth factor per unlogged step. Unstable training can grow rounding error to 20% in ten steps.
constexpr double growthPerStep = 1.5;
/// The minimum jump, in multiples of the log's resolution or of one sample's share of an accuracy.
constexpr double minResolutionMultiple = 4;
/// A jump must exceed `minRowGrowth` times the previous row's gap, which excludes gradual growth.
constexpr double minRowGrowth = 2;
/// The assumed number of updates per logged step if steps count epochs.
constexpr double stepsPerEpoch = 100;
/// A run with fewer than `maxEpochCount` steps may count epochs regardless of its metric names. Drift can change an
/// epoch's mean loss by `maxDriftPerEpoch` at once.
constexpr std::int64_t maxEpochCount = 200;
constexpr double maxDriftPerEpoch = 0.1;
/// A metric has its own step unit if the ratio of its and the reference curve's last steps exceeds `maxSameAxisRatio`.
constexpr double maxSameAxisRatio = 2;
/// A setting that affects every update causes a gap within `maxSettingDelay` steps. A later gap may be rounding error.
constexpr double maxSettingDelay = 20;
} // namespace growth

/// The minimum ratios of a blown-up loss to the other run's loss and to its initial value, for `minRowCount` rows.
namespace blowup {
constexpr double minRatioToOtherRun = 10;
constexpr double minRatioToInitialLoss = 2;
constexpr std::size_t minRowCount = 3;
} // namespace blowup

/// Whether a gradual gap is drift from rounding error.
namespace drift {
/// In a coarse log, a first gap below `maxCoarseFirstGap` may have grown from rounding error that the log cannot show.
constexpr double maxCoarseFirstGap = 0.01;
/// Different arithmetic shows within a few steps, so a first difference after `lateDifferenceRow` has another cause.
constexpr std::size_t lateDifferenceRow = 50;
/// The number of windows in which the rows after the first gap are tested.
constexpr std::size_t windowCount = 10;
/// The rows on each side of a window that contribute to its noise estimate.
constexpr std::size_t windowMargin = 3;
/// The allowed mean gap, in standard deviations of the noise: for one point, one window, and the second half.
constexpr double maxPointDeviations = 4;
constexpr double maxWindowDeviations = 2;
constexpr double maxFinalDeviations = 0.5;
/// The maximum number of points by which one run may lead on a monotonic curve.
constexpr double maxLagPoints = 2;
/// The minimum relative mean gap that counts. A smaller gap is within noise even on a noise-free curve.
constexpr double minRelativeGap = 0.01;
/// The minimum row count for a systematic gap. Fewer rows cannot show that a gap has a constant sign.
constexpr double minSystematicRowCount = 5;
} // namespace drift

/// Whether a metric is logged differently although the training matches.
namespace logging {
/// The minimum gap of a logging mismatch. Rounding error never causes it in one metric while another still matches.
constexpr double minMismatchGap = 0.01;
/// A ratio must be constant over the first `maxRatioRowCount` rows. They must hold `minRatioValueCount` values that
/// differ from their predecessor by `minChangeInTolerances` times the ratio's tolerance.
constexpr std::size_t maxRatioRowCount = 20;
constexpr std::size_t minRatioValueCount = 5;
constexpr double minChangeInTolerances = 20;
/// The coarsest relative resolution at which a validation loss can show that the weights match.
constexpr double maxValidationResolution = 1e-3;
} // namespace logging

/// Whether two losses match after one run's steps are scaled and shifted.
namespace stepaxis {
/// The limits on searched rows and on matches. Correct runs drift apart, so only their first points match by value.
constexpr std::size_t maxSearchedRowCount = 256;
constexpr std::size_t minMatchCount = 5;
constexpr std::size_t maxMatchCount = 16;
/// The maximum absolute and relative errors within which a remapped step counts as an integer.
constexpr double absoluteStepError = 1e-6;
constexpr double relativeStepError = 1e-12;
} // namespace stepaxis

/// An interpolated metric is compared beside directly aligned ones only if the runs' final value ranges are
/// `minInterpolatedGap` of the level apart.
constexpr double minInterpolatedGap = 0.2;

} // namespace rundiff::valuethresholds
