// A model of the gap between two groups' means under seed variance alone.
#pragma once

#include "core/compare/align/seedtable.h"

namespace rundiff {

/// One bin of the model: the gap is an autoregressive component plus white noise.
struct SeedNoise {
    /// The factor on the previous bin's autoregressive component.
    double arCoefficient = 0;
    /// The variances of the autoregressive innovation and of the white noise.
    double innovationVariance = 0;
    double whiteNoiseVariance = 0;
};

/// Fitted to the runs' residuals about their group means, so it is independent of the gap itself.
std::vector<SeedNoise> fitSeedNoise(const SeedTable& table);

} // namespace rundiff
