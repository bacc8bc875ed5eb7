// The gap between the groups' means is modeled as seed noise plus, from the onset on, a level shift and a local linear
// trend. A Kalman filter gives the likelihood of each onset.
#include "core/compare/seeds/changepoint.h"

#include "core/compare/seeds/seednoise.h"
#include "core/compare/seeds/seedthresholds.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace rundiff {
namespace {

namespace changepoint = seedthresholds::changepoint;

using Vector = std::vector<double>;

/// The prior variances of the level shift and the slope at the onset, and the slope's process variance per bin.
struct ChangeModel {
    double jumpVariance = 0;
    double slopeVariance = 0;
    double curvatureVariance = 0;
};

/// The state is the autoregressive seed effect, the change, and the change's slope.
class KalmanFilter {
public:
    /// A copy of this filter with a change that begins at `bin`.
    KalmanFilter forkWithChange(const ChangeModel& model, std::size_t bin) const
    {
        KalmanFilter filter = *this;
        filter.m_covariance[1][1] = model.jumpVariance;
        filter.m_covariance[2][2] = model.slopeVariance;
        filter.m_curvatureVariance = model.curvatureVariance;
        filter.onsetBin = bin;
        return filter;
    }

    void update(const SeedNoise& noise, double observation)
    {
        predictState(noise);
        Triple gain{};
        for (std::size_t i = 0; i < 3; ++i) {
            gain[i] = m_covariance[i][0] + m_covariance[i][1];
        }
        const double variance = std::max(gain[0] + gain[1], 0.0) + noise.whiteNoiseVariance;
        const double weight = 1 / variance;
        const double innovation = observation - m_state[0] - m_state[1];
        logLikelihood -= (std::log(variance) + innovation * innovation * weight) / 2;
        for (std::size_t i = 0; i < 3; ++i) {
            m_state[i] += gain[i] * innovation * weight;
            for (std::size_t j = 0; j < 3; ++j) {
                m_covariance[i][j] -= gain[i] * gain[j] * weight;
            }
        }
    }

    std::size_t onsetBin = 0;
    double logLikelihood = 0;

private:
    using Triple = std::array<double, 3>;

    void predictState(const SeedNoise& noise)
    {
        const auto applyTransition = [&](const Triple& x) {
            return Triple{noise.arCoefficient * x[0], x[1] + x[2], x[2]};
        };
        m_state = applyTransition(m_state);
        std::ranges::transform(m_covariance, m_covariance.begin(), applyTransition);
        const std::array<Triple, 3> partialProduct = m_covariance;
        for (std::size_t i = 0; i < 3; ++i) {
            m_covariance[i] = applyTransition({partialProduct[0][i], partialProduct[1][i], partialProduct[2][i]});
        }
        m_covariance[0][0] += noise.innovationVariance;
        m_covariance[2][2] += m_curvatureVariance;
    }

    Triple m_state{};
    std::array<Triple, 3> m_covariance{};
    double m_curvatureVariance = 0;
};

/// A grid of level shifts, rise times and curvatures, scaled by the largest of `gaps`.
std::vector<ChangeModel> makeChangeModels(const Vector& gaps)
{
    const auto binCount = static_cast<double>(gaps.size());
    const double maxGap = std::ranges::max(smoothValues(gaps, gaps.size() / changepoint::smoothingRadiusDivisor), {},
                                           [](double gap) { return std::abs(gap); });
    std::vector<ChangeModel> models;
    for (const double jumpFraction : changepoint::jumpVarianceFractions) {
        const double jumpVariance = jumpFraction * maxGap * maxGap;
        for (const double fraction : changepoint::riseFractions) {
            const double riseBinCount = std::max(1.0, fraction * binCount);
            const double slopeVariance = std::pow(maxGap / riseBinCount, 2);
            for (const double curvatureFactor : changepoint::curvatureFactors) {
                models.push_back({jumpVariance, slopeVariance, curvatureFactor * slopeVariance / riseBinCount});
            }
        }
    }
    return models;
}

/// For each of `lastSteps`, the likelihood of `metric` if the cause began there, with immediate, delayed or no effect.
Vector computeOnsetLikelihoods(const OnsetEvidence& metric, const std::vector<std::int64_t>& lastSteps,
                               bool isOnlyMetric)
{
    const Vector& likelihoods = metric.likelihoods;
    const double decay = std::exp(-1 / (changepoint::meanDelayFraction * static_cast<double>(likelihoods.size())));
    Vector delayedLikelihoods(likelihoods.size() + 1, metric.noChangeLikelihood);
    for (std::size_t bin = likelihoods.size(); bin-- > 0;) {
        delayedLikelihoods[bin] = (1 - decay) * likelihoods[bin] + decay * delayedLikelihoods[bin + 1];
    }
    const double mean =
        std::accumulate(likelihoods.begin(), likelihoods.end(), 0.0) / static_cast<double>(likelihoods.size());
    Vector values;
    for (const std::int64_t end : lastSteps) {
        const std::size_t bin = std::ranges::lower_bound(metric.lastSteps, end) - metric.lastSteps.begin();
        const double immediateLikelihood = bin < likelihoods.size() ? likelihoods[bin] : metric.noChangeLikelihood;
        values.push_back(isOnlyMetric ? immediateLikelihood
                                      : immediateLikelihood +
                                            changepoint::delayedOnsetWeight *
                                                (delayedLikelihoods[bin] + metric.noChangeLikelihood) +
                                            changepoint::independentOnsetWeight * mean);
    }
    return values;
}

} // namespace

OnsetEvidence computeOnsetEvidence(const SeedTable& table)
{
    const Vector gaps = table.computeGaps();
    const std::vector<SeedNoise> noise = fitSeedNoise(table);
    const std::vector<ChangeModel> models = makeChangeModels(gaps);
    KalmanFilter nullFilter;
    std::vector<KalmanFilter> changeFilters;
    double maxLogLikelihood = 0;
    for (std::size_t bin = 0; bin < gaps.size(); ++bin) {
        for (const ChangeModel& model : models) {
            changeFilters.push_back(nullFilter.forkWithChange(model, bin));
        }
        nullFilter.update(noise[bin], gaps[bin]);
        maxLogLikelihood = nullFilter.logLikelihood;
        for (KalmanFilter& filter : changeFilters) {
            filter.update(noise[bin], gaps[bin]);
            maxLogLikelihood = std::max(maxLogLikelihood, filter.logLikelihood);
        }
        std::erase_if(changeFilters, [&](const KalmanFilter& filter) {
            return filter.logLikelihood < maxLogLikelihood - changepoint::pruningLogLikelihood;
        });
    }
    OnsetEvidence evidence{table.lastSteps, Vector(gaps.size()), std::exp(nullFilter.logLikelihood - maxLogLikelihood)};
    for (const KalmanFilter& filter : changeFilters) {
        evidence.likelihoods[filter.onsetBin] +=
            std::exp(filter.logLikelihood - maxLogLikelihood) / static_cast<double>(models.size());
    }
    return evidence;
}

Onset findOnset(std::span<const OnsetEvidence> metrics)
{
    const std::vector<std::int64_t>& lastSteps = std::ranges::max_element(metrics, {}, [](const OnsetEvidence& metric) {
                                                     return metric.lastSteps.size();
                                                 })->lastSteps;
    Vector posterior(lastSteps.size(),
                     (1 - changepoint::initialOnsetProbability) / static_cast<double>(lastSteps.size()));
    posterior.front() = changepoint::initialOnsetProbability;
    for (const OnsetEvidence& metric : metrics) {
        const Vector likelihoods = computeOnsetLikelihoods(metric, lastSteps, metrics.size() == 1);
        std::ranges::transform(posterior, likelihoods, posterior.begin(), std::multiplies());
    }
    std::partial_sum(posterior.begin(), posterior.end(), posterior.begin());
    const auto findQuantileBin = [&](double mass) -> std::size_t {
        return std::ranges::lower_bound(posterior, mass) - posterior.begin();
    };
    // The shortest interval that holds `intervalProbability` of the posterior.
    std::size_t earliest = 0;
    std::size_t latest = lastSteps.size() - 1;
    for (std::size_t first = 0; first < lastSteps.size(); ++first) {
        const std::size_t last = findQuantileBin((first > 0 ? posterior[first - 1] : 0) +
                                                 changepoint::intervalProbability * posterior.back());
        if (last < lastSteps.size() && last - first < latest - earliest) {
            std::tie(earliest, latest) = std::pair(first, last);
        }
    }
    const auto getFirstStep = [&](std::size_t bin) {
        return bin > 0 ? lastSteps[bin - 1] + 1 : std::min<std::int64_t>(0, lastSteps[0]);
    };
    return {getFirstStep(findQuantileBin(posterior.back() / 2)), {getFirstStep(earliest), lastSteps[latest]}};
}

MetricVerdict makeDivergedVerdict(const Onset& onset, const SeedTable& table, const std::string& metric)
{
    const std::size_t bin = table.findBin(onset.step);
    const std::int64_t step = table.firstSteps[bin];
    const auto [a, b] = table.computeGroupMeans(table.computeMeans(bin, bin + 1));
    return {.verdict = Verdict::Diverged,
            .firstDivergence = DivergencePoint{step, metric, table.toMetricUnits(a), table.toMetricUnits(b)},
            .onset = OnsetInterval{std::min(onset.interval.earliest, step), std::max(onset.interval.latest, step)}};
}

} // namespace rundiff
