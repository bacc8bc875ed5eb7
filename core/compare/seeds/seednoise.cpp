#include "core/compare/seeds/seednoise.h"

#include "core/compare/seeds/seedthresholds.h"

#include <algorithm>
#include <cmath>

namespace rundiff {
namespace {

namespace seednoise = seedthresholds::seednoise;

using Vector = std::vector<double>;
using SeedNoiseModel = std::vector<SeedNoise>;

/// Each run minus its group's mean, scaled so that the mean square is the variance of the gap.
std::vector<Vector> computeResiduals(const SeedTable& table)
{
    const auto runCount = static_cast<double>(table.rows.size());
    const double scale = std::sqrt((1.0 / table.runCountA + 1.0 / table.getRunCountB()) * runCount / (runCount - 2));
    std::vector<Vector> residuals(table.rows.size());
    for (std::size_t bin = 0; bin < table.getBinCount(); ++bin) {
        const Vector values = table.computeMeans(bin, bin + 1);
        const auto [a, b] = table.computeGroupMeans(values);
        for (std::size_t run = 0; run < values.size(); ++run) {
            residuals[run].push_back(scale * (values[run] - (run < table.runCountA ? a : b)));
        }
    }
    return residuals;
}

/// Twice the log-likelihood of `residuals`, up to a constant.
double computeLogLikelihood(const SeedNoiseModel& model, const std::vector<Vector>& residuals)
{
    double logLikelihood = 0;
    Vector arStates(residuals.size());
    double stateVariance = 0;
    for (std::size_t bin = 0; bin < model.size(); ++bin) {
        const auto [arCoefficient, innovationVariance, whiteNoiseVariance] = model[bin];
        stateVariance = arCoefficient * arCoefficient * stateVariance + innovationVariance;
        const double variance = stateVariance + whiteNoiseVariance;
        for (std::size_t run = 0; run < residuals.size(); ++run) {
            const double innovation = residuals[run][bin] - arCoefficient * arStates[run];
            arStates[run] = arCoefficient * arStates[run] + innovation * stateVariance / variance;
            logLikelihood -= innovation * innovation / variance;
        }
        stateVariance *= whiteNoiseVariance / variance;
        logLikelihood -= static_cast<double>(residuals.size()) * std::log(variance);
    }
    return logLikelihood;
}

/// The variance in each bin, and the fraction of it that is white noise.
struct VarianceProfile {
    Vector totalVariance;
    Vector whiteNoiseFraction;
};

VarianceProfile estimateVarianceProfile(const std::vector<Vector>& residuals, std::size_t radius, double minVariance)
{
    const std::size_t binCount = residuals.front().size();
    const auto runCount = static_cast<double>(residuals.size());
    VarianceProfile profile{Vector(binCount, minVariance), Vector(binCount)};
    for (const Vector& row : residuals) {
        for (std::size_t bin = 0; bin < binCount; ++bin) {
            profile.totalVariance[bin] += row[bin] * row[bin] / runCount;
            profile.whiteNoiseFraction[bin] += std::pow(row[bin] - (bin > 0 ? row[bin - 1] : 0), 2) / (2 * runCount);
        }
    }
    profile.totalVariance = smoothValues(profile.totalVariance, radius);
    // The white noise fraction changes more slowly than the variance, and its estimate is noisier.
    std::ranges::transform(smoothValues(profile.whiteNoiseFraction, radius), profile.totalVariance,
                           profile.whiteNoiseFraction.begin(), std::divides());
    profile.whiteNoiseFraction = smoothValues(profile.whiteNoiseFraction, seednoise::fractionRadiusFactor * radius);
    return profile;
}

/// `correlationTime` is in bins. With `isTimeIncreasing` it grows linearly along the run.
SeedNoiseModel makeSeedNoiseModel(const VarianceProfile& profile, double correlationTime, bool isTimeIncreasing)
{
    const auto binCount = static_cast<double>(profile.totalVariance.size());
    SeedNoiseModel model;
    double previousArVariance = 0;
    for (std::size_t bin = 0; bin < profile.totalVariance.size(); ++bin) {
        const double whiteNoiseFraction = std::clamp(profile.whiteNoiseFraction[bin], seednoise::minWhiteNoiseFraction,
                                                     seednoise::maxWhiteNoiseFraction);
        const double arVariance = (1 - whiteNoiseFraction) * profile.totalVariance[bin];
        const double correlation =
            bin == 0 ? 0 : std::exp(-1 / (correlationTime * (isTimeIncreasing ? 2 * (bin + 1) / binCount : 1)));
        model.push_back({.arCoefficient = bin == 0 ? 0 : correlation * std::sqrt(arVariance / previousArVariance),
                         .innovationVariance = (1 - correlation * correlation) * arVariance,
                         .whiteNoiseVariance = whiteNoiseFraction * profile.totalVariance[bin]});
        previousArVariance = arVariance;
    }
    return model;
}

} // namespace

SeedNoiseModel fitSeedNoise(const SeedTable& table)
{
    const std::vector<Vector> residuals = computeResiduals(table);
    const std::size_t radius = std::max<std::size_t>(1, table.getBinCount() / seednoise::smoothingRadiusDivisor);
    const double maxGap = std::ranges::max(table.computeGaps(), {}, [](double gap) { return std::abs(gap); });
    const VarianceProfile profile = estimateVarianceProfile(
        residuals, radius, seednoise::relativeVarianceFloor * maxGap * maxGap + seednoise::absoluteVarianceFloor);
    std::vector<SeedNoiseModel> models;
    for (const double correlationTime : seednoise::correlationTimes) {
        models.push_back(makeSeedNoiseModel(profile, correlationTime, false));
        models.push_back(makeSeedNoiseModel(profile, correlationTime, true));
    }
    return std::ranges::max(models, {},
                            [&](const SeedNoiseModel& model) { return computeLogLikelihood(model, residuals); });
}

} // namespace rundiff
