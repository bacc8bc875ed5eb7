// The thresholds that classify a replay's measurements. All errors are relative, in the L2 norm.
#pragma once

namespace rundiff::replay::thresholds {

/// The RMS error of rounding a tensor to bfloat16, and to float16 or TF32.
constexpr double bfloat16Unit = 1.7e-3;
constexpr double float16Unit = bfloat16Unit / 8;
constexpr double float32Unit = bfloat16Unit / 65536;

/// With equal inputs, healthy fp32 kernels differ by up to about 5e-7 in small models, and by more in long sums.
constexpr double maxRoundingError = 5e-6;
/// A parameter's gradient sums over all samples, with cancellation, and an update divides by such a sum.
constexpr double maxParameterRoundingError = 5e-5;
/// An error up to this multiple of the two above is neither rounding nor a proof of a fault.
constexpr double functionFactor = 4;
/// Errors accumulate within a region whose submodules are not replayed.
constexpr double regionFactor = 4;
/// A tensor that loses n units in 16 bits is ill-conditioned, and may lose this many times n units in fp32.
constexpr double conditioningFactor = 64;
/// An update is the difference of two rounded weights; this many units of the weight's norm are rounding.
constexpr double weightRoundingFactor = 4;

/// A gradient that is zero in exact arithmetic, such as that of a bias before a normalization, has no relative error.
/// So a parameter's gradient counts as at least this share of the median parameter's, per element.
constexpr double minGradientShare = 0.03;
/// Removing a common factor from sums of fp32 chunks leaves this share of its distance from 1.
constexpr double factorResidualShare = 1e-3;

/// A side is less precise if it loses this many times as much as the other, and this many units. Healthy kernels of
/// one operation differ by up to a factor of 3.
constexpr double precisionRatio = 6;
constexpr double minPrecisionUnits = 2.5;
/// Without a second side, a module must lose this many units.
constexpr double minSingleRunPrecisionUnits = 10;
/// Without any fp32 result, only an error of this many units is a fault.
constexpr double minNativeFaultUnits = 30;

/// A description such as "a constant factor" or "padding only" must account for this share of the squared error.
constexpr double minExplainedShare = 0.99;
/// Two sibling modules may exchange a part of their work, such as a scale factor, if both differ by this much.
constexpr double minMovedWorkError = 0.1;

} // namespace rundiff::replay::thresholds
