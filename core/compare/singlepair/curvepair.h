// One metric of two single runs, with noise estimates that substitute for the seed variance.
#pragma once

#include "core/compare/align/seedtable.h"

#include <array>

namespace rundiff {

struct CurvePair {
    struct Curve {
        /// For each bin; lower is better.
        std::vector<double> values;
        std::vector<double> smoothedValues;
        /// The standard deviation of a bin about the curve.
        std::vector<double> noise;

        double computeMean(std::size_t begin, std::size_t width) const;
    };

    /// A running mean has little point-to-point noise, and its gap behaves like a random walk.
    struct RandomWalk {
        std::vector<double> stepSizes;
        /// The distance that the walk covers within the averaging window, in step sizes.
        double range = 0;
    };

    /// `source` has one run per side. Its values are negated if `isHigherBetter`.
    CurvePair(SeedTable source, bool isHigherBetter);

    SeedTable table;
    /// In bins.
    std::size_t smoothingRadius = 0;
    std::array<Curve, 2> runs;
    /// B's smoothed curve minus A's, and its standard deviation from one smoothing window to the next.
    std::vector<double> smoothedGaps;
    std::vector<double> drift;
    /// The largest improvement of either run up to each bin.
    std::vector<double> progress;
    /// Computed for the run that improves more; see pairthresholds::plateauProgressFractions.
    double plateauIndex = 0;
    std::optional<RandomWalk> randomWalk;
    /// The unit of relative thresholds: 1 for logarithms.
    double level = 1;

    /// The standard deviation that point-to-point noise gives the mean gap over `width` bins at `bin`.
    double estimateGapNoise(std::size_t bin, std::size_t width) const;
    /// The distance that the random walk covers within `binCount` bins at `bin`; 0 without a random walk.
    double estimateWalkDistance(std::size_t bin, std::size_t binCount) const;
    /// The first step after the previous bin.
    std::int64_t getFirstStep(std::size_t bin) const;
};

} // namespace rundiff
