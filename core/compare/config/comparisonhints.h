// Derives from two runs' settings how closely their curves must agree.
#pragma once

#include "core/compare/comparison.h"
#include "core/compare/values/valuethresholds.h"

namespace rundiff {

struct ComparisonHints {
    /// Rundiff gave both runs the same RNG stream. A `seed` setting in an imported log does not guarantee that.
    bool sameRngStream = false;
    /// The traces show different RNG streams, even if the curves have an equal prefix.
    bool rngStreamDiffers = false;
    /// The rank counts differ, so one run may log the metric of a single shard.
    bool rankCountDiffers = false;
    /// Both are recipe runs in float32.
    bool singlePrecision = false;
    /// Both runs' settings specify half precision or TF32.
    bool lowPrecision = false;
    /// Both are recipe runs on a CPU, which are bit-reproducible, and no difference changes the rounding.
    bool sameRounding = false;
    /// A setting differs that affects every update, such as the learning rate.
    bool updateDiffers = false;
    /// A setting differs that may affect some updates, such as a clipping threshold.
    bool updateMayDiffer = false;

    /// The largest relative gap that different rounding explains in one forward pass.
    double getTolerance() const
    {
        return lowPrecision ? valuethresholds::lowPrecisionTolerance : valuethresholds::float32Tolerance;
    }
};

ComparisonHints deriveHints(const RunInfo& a, const RunInfo& b, const std::vector<Difference>& differences);

} // namespace rundiff
