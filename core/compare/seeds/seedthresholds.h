// The thresholds for two groups of seeds. They are tuned on the development tasks of tests/bench/curves.
#pragma once

#include <array>
#include <cstddef>

namespace rundiff::seedthresholds {

// The rotation test.

constexpr std::size_t rotationCount = 2000;
/// The maximum p-value of a divergence, which is also the false alarm rate for normally distributed seeds.
constexpr double significanceLevel = 0.04;
/// Three seeds per side estimate a variance with four degrees of freedom. The mean variance of the windows within
/// `pooledWindowRadius` positions adds degrees of freedom, and has the weight `pooledVarianceWeight`.
constexpr double pooledVarianceWeight = 0.6;
constexpr std::size_t pooledWindowRadius = 4;
/// A squared t statistic is weighted by its window's fraction of the run to the power `windowWeightExponent`.
/// Otherwise the many narrow windows would set the critical value for the few wide ones.
constexpr double windowWeightExponent = 0.25;
/// The weights of the generalization gap's and the noise's statistics. Seeds differ less in both than in the metrics,
/// so their largest t under the null hypothesis is smaller.
constexpr double generalizationGapWeight = 2.5;
constexpr double noiseWeight = 3.5;
/// The width of the narrowest test window is the bin count divided by `narrowestWindowDivisor`.
constexpr std::size_t narrowestWindowDivisor = 50;

// The point-to-point noise of a validation loss, which follows the learning rate.

constexpr std::size_t maxNoiseBinCount = 12;
constexpr std::size_t minPointsPerNoiseBin = 4;
constexpr std::size_t minNoiseBinCount = 3;
/// The lower bound of a noise level: bfloat16's epsilon, about the relative second differences that bfloat16 gives a
/// smooth loss. Lower noise is raised to `precisionNoise`, so that a change of precision alone is not significant.
constexpr double precisionNoise = 0x1p-7;
/// The term added to a log noise level's variance, so that a small variance cannot make a ratio near 1 significant.
constexpr double logNoiseVarianceFloor = 0.01;

// Paired seeds.

/// Runs share a batch order if their residuals' signs agree in `minPairedSignAgreement` of the first `pairingBinCount`.
constexpr double minPairedSignAgreement = 0.75;
constexpr std::size_t pairingBinCount = 48;
/// The minimum fraction of bins with a sign change (0.73 for white noise). Smoother residuals may agree by chance.
constexpr double minSignChangeRate = 0.4;
constexpr std::size_t minPairCount = 3;
/// Pairs resolve gaps far below the seed variance, such as another precision's bias. So `betweenPairVarianceWeight` of
/// the between-pair variance is added to the within-pair one, and a weighted squared t must reach `minPairedStatistic`.
constexpr double betweenPairVarianceWeight = 0.05;
constexpr double minPairedStatistic = 8;
/// The multiple-testing correction of the paired test's p-value. The paired test runs in addition to the test of
/// independent seeds, which has more degrees of freedom and rarely rejects for paired seeds.
constexpr double pairedPValueFactor = 2;

// The verdict "noise".

/// The one-sided confidence level of the bound on the final gap, as in an equivalence test at 5%.
constexpr double boundConfidence = 0.95;
/// The bound must be below `maxBoundInDeviations` seed standard deviations or `maxRelativeBound` of the level.
constexpr double maxBoundInDeviations = 3;
constexpr double maxRelativeBound = 0.02;
/// The maximum final gap, in standard deviations of the side with the smaller variance.
constexpr double maxGapInSmallerDeviations = 8;
/// The minimum run count for using the standard deviation as the unit. With fewer runs, the estimate is too uncertain.
constexpr std::size_t minRunCountForDeviation = 6;
/// The p-value that "noise" must exceed. The test misses more faults in small groups, so their minimum is higher.
constexpr double minPValueForNoise = 0.08;
constexpr double minPValueForNoiseInSmallGroups = 0.25;
constexpr std::size_t maxRunCountOfSmallGroups = 7;

/// The suggested seed count reduces the confidence margin to the distance to a decision / `suggestedMarginDivisor`.
constexpr double suggestedMarginDivisor = 1.5;
constexpr int maxSuggestedSeedCount = 30;

// The selection of runs.

/// The number of leading points that determine whether two runs have the same seed.
constexpr std::size_t prefixLength = 20;
/// A run is truncated if it is shorter than `minCompleteLengthFraction` of both groups' median lengths.
constexpr double minCompleteLengthFraction = 0.9;

/// A seed is an outlier if its distance from the other seeds' mean exceeds both `deviationCount` of their standard
/// deviations and `levelFraction` of the level.
namespace outlier {
struct Threshold {
    double deviationCount = 0;
    double levelFraction = 0;
};
constexpr Threshold singleSeed{10, 0.05};
/// The threshold for several outliers is higher, since excluding several seeds underestimates the variance of the rest.
constexpr Threshold multipleSeeds{30, 0.5};
/// The outlier count is at most the run count divided by `minRunsPerOutlier`, so that outliers remain a minority.
constexpr std::size_t minRunsPerOutlier = 3;
constexpr std::size_t minDegreesOfFreedom = 2;
} // namespace outlier

/// The model of the gap under seed variance alone, which the change-point estimate uses.
namespace seednoise {
/// The variance is smoothed over a radius of the bin count divided by `smoothingRadiusDivisor`, and its white noise
/// fraction over `fractionRadiusFactor` times that radius.
constexpr std::size_t smoothingRadiusDivisor = 60;
constexpr std::size_t fractionRadiusFactor = 5;
/// The bounds of the white noise fraction, so that the white and the autoregressive component keep a positive variance.
constexpr double minWhiteNoiseFraction = 0.01;
constexpr double maxWhiteNoiseFraction = 0.95;
/// The variance floor: `relativeVarianceFloor` times the largest squared gap, plus a constant against division by zero.
constexpr double relativeVarianceFloor = 1e-10;
constexpr double absoluteVarianceFloor = 1e-100;
/// The candidate correlation times of the autoregressive component, in bins.
constexpr std::array correlationTimes{1.5, 4.0, 8.0, 16.0, 32.0, 64.0, 200.0};
} // namespace seednoise

/// The change-point estimate.
namespace changepoint {
/// The largest gap is measured after smoothing over a radius of the bin count divided by `smoothingRadiusDivisor`.
constexpr std::size_t smoothingRadiusDivisor = 100;
/// The candidate changes: the variance of a level shift over the largest squared gap, the fraction of the run in which
/// a trend reaches that gap, and the relative variance of the trend's curvature.
constexpr std::array jumpVarianceFractions{0.0, 1.0 / 16, 1.0};
constexpr std::array riseFractions{1.0 / 27, 1.0 / 9, 1.0 / 3, 1.0};
constexpr std::array curvatureFactors{1.0, 0.1, 0.01};
/// A hypothesis whose log-likelihood is `pruningLogLikelihood` below the maximum is negligible and is discarded.
constexpr double pruningLogLikelihood = 18;
/// The prior probability that a change is present from the first step.
constexpr double initialOnsetProbability = 0.25;
constexpr double intervalProbability = 0.9;
/// The maximum number of combined metrics. Metrics are correlated, so more would count the same evidence repeatedly.
constexpr std::size_t maxMetricCount = 3;
/// The prior weights, relative to an immediate effect, that a metric shows a cause late or never, and that the metric
/// has an unrelated change. `meanDelayFraction` is the mean delay as a fraction of the run.
constexpr double delayedOnsetWeight = 0.2;
constexpr double independentOnsetWeight = 0.01;
constexpr double meanDelayFraction = 0.15;
} // namespace changepoint

} // namespace rundiff::seedthresholds
