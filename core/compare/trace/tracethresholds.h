// The thresholds of the trace method's three tests. All errors are relative.
#pragma once

#include "core/run/fingerprint.h"

#include <cstddef>

namespace rundiff::tracing {

/// From this error on, two tensors are indistinguishable from uncorrelated ones.
constexpr double uncorrelatedError = 0.5;
/// Shards of equal tensors have different hashes, and their summed sketches differ by up to this error.
constexpr double shardSummationError = 3e-7;

/// The rounding errors of computing in one dtype. TF32 has the mantissa of float16.
struct RoundingModel {
    /// The spacing of the dtype's values.
    double unit;
    /// The largest error of one correct module. In 16 bits it is five or six units, which eager attention reaches. In
    /// float32, long sums and cancellation dominate.
    double tolerance;
    /// The same after bit-identical steps. Two kernels can agree at first and differ later, as with a weight of 1.
    double exactTolerance;
    /// A gradient error below this is no evidence that a large difference upstream has an effect.
    double gradientTolerance;
};

// Inline, since models are compared by address.
inline constexpr RoundingModel float32Rounding{0x1p-24, 1e-4, 1e-5, 1e-5};
inline constexpr RoundingModel float16Rounding{0x1p-11, 3e-3, 1e-3, 1e-1};
inline constexpr RoundingModel bfloat16Rounding{0x1p-8, 2e-2, 8e-3, 2e-1};

constexpr const RoundingModel& getRoundingModel(DType type)
{
    // FP8 values are quantized from 16-bit ones, and two runs that do so differ like those.
    if (type == DType::BFloat16 || type >= DType::Float8E4M3) {
        return bfloat16Rounding;
    }
    return type == DType::Float16 ? float16Rounding : float32Rounding;
}

namespace verification {
/// In float32, the largest errors of a verified step. An error of 1% then exceeds the amplification bound.
constexpr double maxForwardError = 2e-4;
constexpr double maxError = 1e-3;
/// In 16 bits, the largest median error of a verified step's activations. The gain test then finds a shift of 1%.
constexpr double maxMedianError = 4e-2;
/// In 16 bits, drift can hide a fault from the curves too, so that `rounding` needs this many verified steps.
constexpr std::int64_t minStepCount = 16;
} // namespace verification

namespace equal_inputs {
/// An input that is not traced, such as a cache, may carry an earlier error. A fault must exceed that by this factor.
constexpr double minErrorRatio = 2;
/// An error below this fraction of the step's coarsest unit is lost in the next cast, whatever its own dtype.
constexpr double minUnitFraction = 0.25;
/// After this many bit-identical steps, an error above `minUnitFraction` is not presumed to be rounding error.
constexpr std::int64_t minIdenticalStepCount = 3;
} // namespace equal_inputs

namespace gain {
/// The samples before a shift that give its baseline and noise, and those from the shift on that must all show it.
constexpr std::size_t baselineSampleCount = 8;
constexpr std::size_t shiftedSampleCount = 4;
/// A shift must be this many times the largest deviation from the baseline.
constexpr double minNoiseRatio = 4;
/// The smallest shift of the log norm ratio. Rounding a constant to bfloat16 shifts it by up to 4e-3 from step 0.
constexpr double minShift = 5e-3;
constexpr double minInitialShift = 1e-2;
/// Healthy kernels shift it by less than this. A larger shift that is no fault still rules out `rounding`.
constexpr double minSuspectShift = 2.5e-3;
/// A shift must exceed the inputs' error times a factor: with noise measured in at least `minMeasuredSampleCount`
/// steps, without it, and if drift may have grown unseen since the previous sample.
constexpr std::size_t minMeasuredSampleCount = 4;
constexpr double measuredInputFactor = 0.25;
constexpr double unmeasuredInputFactor = 1;
constexpr double sparseInputFactor = 10;
/// Optimizer kernels round 16-bit weights differently, which changes the size of an update by a few percent.
constexpr double minUpdateShift = 0.1;
/// The norm of fewer elements is no more exact than their sketch.
constexpr std::int64_t minElementCount = 64;
/// A module's output error over its input error must rise by this factor. Each sketch is accurate to about 1.4.
constexpr double minAmplificationRatio = 4;
/// Beyond these errors of a module's inputs and of all weights, drift alone changes the gains abruptly.
constexpr double maxInputError = 0.05;
constexpr double maxWeightError = 0.1;
} // namespace gain

namespace attributes {
/// An error originates in a module if it is this many times the error of its inputs.
constexpr double minErrorRatio = 2;
/// The sketches reach that ratio by chance in about 1% of the steps, so only the first ones count. There are two,
/// since a zero-initialized weight can hide the first.
constexpr std::int64_t testedStepCount = 2;
/// An attribute that differs by less, or takes more differing values, is a statistic that drifts with the weights.
constexpr double minRelativeDifference = 1e-3;
constexpr std::size_t maxValueCount = 2;
} // namespace attributes

} // namespace rundiff::tracing
