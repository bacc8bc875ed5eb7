#include "core/compare/trace/weightcomparator.h"

#include "core/compare/align/alignment.h"
#include "core/compare/trace/tracethresholds.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace rundiff::tracing {
namespace {

constexpr auto sumSketchOnly = Distance::SketchSet::SumOnly;

/// The error that storing the weights and summing their sketch adds to a delta, relative to the weights' norm.
double getStorageEpsilon(const TensorComparison& tensor)
{
    const auto hasType = [&](DType type) { return tensor.a.type == type || tensor.b.type == type; };
    return hasType(DType::BFloat16) ? 1e-2 : hasType(DType::Float16) ? 2e-3 : 1e-6;
}

/// Whether both tensors can be samples of one distribution, whose log norms vary by about 1 / sqrt(element count).
bool mayShareDistribution(const TensorComparison& tensor)
{
    const double maxLogRatio = std::max(0.2, 6 / std::sqrt(static_cast<double>(tensor.b.width)));
    constexpr std::int64_t minElementCount = 8;
    return tensor.isComparable && !tensor.distance.isScaled &&
           tensor.distance.relativeError < Distance::nonFiniteError &&
           (tensor.b.width < minElementCount ||
            std::abs(std::log(tensor.b.fingerprint.norm / tensor.a.fingerprint.norm)) < maxLogRatio);
}

/// Squared norms, summed over the parameters of an update.
struct DeltaSums {
    double a = 0;
    double b = 0;
    double difference = 0;

    void addDeltas(const Fingerprint& deltaA, const Fingerprint& deltaB, const Fingerprint& deltaDifference)
    {
        a += std::pow(deltaA.norm, 2);
        b += std::pow(deltaB.norm, 2);
        difference += std::pow(deltaDifference.norm, 2);
    }

    Distance getDistance() const
    {
        return a > 0 && b > 0 ? Distance{std::sqrt(difference / std::max(a, b)), std::sqrt(b / a)} : Distance();
    }
};

} // namespace

bool differsInitially(const TensorComparison& tensor)
{
    return !tensor.isComparable || tensor.distance.relativeError > 30 * getStorageEpsilon(tensor);
}

TraceDivergence makeDivergence(const TracePair& pair, std::int64_t step, const TensorComparison& tensor,
                               const Distance& distance, double inputError)
{
    TraceDivergence divergence{.location = {step,
                                            {},
                                            tensor.a.fingerprint.norm,
                                            tensor.b.fingerprint.norm,
                                            tensor.getPhase(),
                                            pair.findProducerModule(tensor)},
                               .site = tensor.getSiteInfo(),
                               .distance = distance,
                               .inputError = inputError};
    if (const std::vector<double> rankDistances = pair.computeRankDistances(tensor); rankDistances.size() > 1) {
        constexpr double minRankErrorRatio = 30;
        if (const auto [minDistance, maxDistance] = std::ranges::minmax_element(rankDistances);
            *maxDistance > minRankErrorRatio * *minDistance) {
            divergence.location.rank =
                static_cast<int>(std::ranges::find(rankDistances, *maxDistance) - rankDistances.begin());
        }
    } else {
        divergence.location.rank = pair.findOneSidedProducer(tensor).rank;
    }
    return divergence;
}

TraceDivergence makeParameterDivergence(const TracePair& pair, std::int64_t step, TensorSpan parameters,
                                        const MismatchList& mismatches, double inputError)
{
    std::set<std::uint32_t> modules;
    std::set<std::uint32_t> faultyModules;
    for (const TensorComparison* tensor : parameters) {
        if (tensor->getRole() != TensorRole::Buffer && tensor->getMaxNorm() > 0) {
            modules.insert(tensor->moduleIndex);
        }
    }
    for (const auto& [tensor, distance] : mismatches) {
        faultyModules.insert(tensor->moduleIndex);
    }
    TraceDivergence divergence =
        makeDivergence(pair, step, *mismatches.front().first, mismatches.front().second, inputError);
    if (faultyModules.size() > 1 && 2 * faultyModules.size() > modules.size()) {
        divergence.location.module.reset();
    }
    return divergence;
}

WeightComparator::WeightComparator(const TracePair& pair, bool orthogonalizesUpdates)
    : m_pair(pair),
      m_isLockstep(pair.isLockstep()),
      m_orthogonalizesUpdates(orthogonalizesUpdates),
      m_states(pair.getSiteCount()),
      m_moduleErrors(pair.getSiteCount())
{
}

std::optional<TraceDivergence> WeightComparator::compareInitialWeights(TensorSpan weights)
{
    MismatchList mismatches;
    MismatchList distributionMismatches;
    bool isUncorrelated = false;
    for (const TensorComparison* tensor : weights) {
        if (tensor->getRole() == TensorRole::Weight && differsInitially(*tensor)) {
            mismatches.emplace_back(tensor, tensor->distance);
            isUncorrelated |= tensor->distance.relativeError > 0.5;
            if (!mayShareDistribution(*tensor)) {
                distributionMismatches.push_back(mismatches.back());
            }
        }
    }
    if (mismatches.empty()) {
        return std::nullopt;
    }
    TraceDivergence divergence = makeParameterDivergence(
        m_pair, 0, weights, distributionMismatches.empty() ? mismatches : distributionMismatches, 0);
    divergence.isRngMismatch = distributionMismatches.empty() && isUncorrelated;
    return divergence;
}

std::optional<TraceDivergence> WeightComparator::compareStartWeights(std::int64_t step, std::uint16_t updateIndex,
                                                                     TensorSpan weights)
{
    if (step == 0 && m_trackedTensors.empty()) {
        updateStates(step, weights);
        return compareInitialWeights(weights);
    }
    const std::int64_t updateStep = updateIndex == 0 ? step - 1 : step;
    MismatchList mismatches;
    for (const TensorComparison* tensor : weights) {
        const ParameterState& previous = m_states[tensor->tensorIndex];
        if (m_isLockstep || previous.step != updateStep || !tensor->isComparable || tensor->isNormOnly ||
            tensor->isBitIdentical) {
            continue;
        }
        const Fingerprint a = subtractFingerprints(previous.a, tensor->a.fingerprint);
        const Fingerprint b = subtractFingerprints(previous.b, tensor->b.fingerprint);
        // Clamping or rescaling in both runs propagates drift. With ranks out of sync, the records' ranks may differ.
        const double amplification = a.norm == 0 || b.norm == 0 ? 3 : 50;
        const double error = computeNorm(subtractFingerprints(a, b).sketch) / tensor->getMaxNorm();
        if (error > std::max(10 * getStorageEpsilon(*tensor), amplification * previous.error) ||
            tensor->distance.relativeError == Distance::nonFiniteError) {
            mismatches.emplace_back(tensor, tensor->distance);
        }
    }
    const double inputError = m_error;
    updateStates(step, weights);
    if (mismatches.empty()) {
        return std::nullopt;
    }
    TraceDivergence divergence = makeParameterDivergence(m_pair, updateStep, weights, mismatches, inputError);
    divergence.location.phase = Phase::Update;
    return divergence;
}

std::optional<TraceDivergence> WeightComparator::compareEvaluationWeights(std::int64_t step, TensorSpan weights) const
{
    // An average of earlier weights can have a larger relative error than the latest ones, if its norm is smaller.
    constexpr double amplification = 50;
    MismatchList mismatches;
    for (const TensorComparison* tensor : weights) {
        const ParameterState& state = m_states[tensor->tensorIndex];
        const double limit = std::max(10 * getStorageEpsilon(*tensor), amplification * std::max(state.error, m_error));
        if (state.step >= 0 && tensor->isComparable && tensor->distance.relativeError > limit) {
            mismatches.emplace_back(tensor, tensor->distance);
        }
    }
    return mismatches.empty() ? std::nullopt
                              : std::optional(makeParameterDivergence(m_pair, step, weights, mismatches, m_error));
}

double WeightComparator::getProducerError(const TensorComparison& tensor) const
{
    const bool isModuleResult = tensor.getRole() != TensorRole::Input && tensor.getRole() != TensorRole::GradOutput;
    const std::optional<std::uint32_t> producer = isModuleResult ? tensor.moduleIndex : m_pair.getCallerModule(tensor);
    if (!producer || tensor.getRole() == TensorRole::Gradient) {
        return 0;
    }
    return tensor.getPhase() == Phase::Eval ? m_moduleErrors[*producer].second : m_moduleErrors[*producer].first;
}

void WeightComparator::recordGradients(TensorSpan gradients)
{
    double maxNorm = 0;
    for (const TensorComparison* tensor : gradients) {
        maxNorm = std::max(maxNorm, tensor->getMaxNorm());
    }
    for (const TensorComparison* tensor : gradients) {
        ParameterState& state = m_states[tensor->tensorIndex];
        state.hasNegligibleGradient = tensor->getMaxNorm() < 1e-4 * maxNorm && tensor->distance.relativeError > 0.1;
        state.gradientError = std::max(m_isLockstep ? 0 : state.gradientError, tensor->distance.relativeError);
        state.sameGradients = (m_isLockstep || state.sameGradients) && tensor->isBitIdentical;
        state.gradientIsZero = tensor->getMaxNorm() == 0;
    }
}

std::optional<TraceDivergence> WeightComparator::compareDeltas(std::int64_t step, TensorSpan updatedWeights,
                                                               double tolerance, double inputError, bool sameSharding)
{
    constexpr double amplification = 50;
    MismatchList certainMismatches;
    MismatchList suspectMismatches;
    std::size_t parameterCount = 0;
    double maxInputError = 0;
    DeltaSums deltaSums;
    for (const TensorComparison* tensor : updatedWeights) {
        const ParameterState& previous = m_states[tensor->tensorIndex];
        const bool isBuffer = tensor->getRole() == TensorRole::Buffer;
        // Running statistics are computed per shard, and updated once per pass.
        if (!tensor->isComparable || tensor->isNormOnly || previous.step < step - (isBuffer ? 1 : 0) ||
            previous.step < 0 || (isBuffer && (!sameSharding || m_isLockstep))) {
            continue;
        }
        parameterCount += !isBuffer;
        const Fingerprint a = subtractFingerprints(previous.a, tensor->a.fingerprint);
        const Fingerprint b = subtractFingerprints(previous.b, tensor->b.fingerprint);
        const Distance distance = Distance::fromFingerprints(a, b, sumSketchOnly);
        const Fingerprint deltaDifference = subtractFingerprints(a, b);
        if (!isBuffer) {
            deltaSums.addDeltas(a, b, deltaDifference);
        }
        if (tensor->isBitIdentical || (deltaDifference.norm < getStorageEpsilon(*tensor) * tensor->getMaxNorm() &&
                                       distance.relativeError < Distance::nonFiniteError)) {
            continue;
        }
        const double sourceError = std::max(isBuffer ? inputError : previous.gradientError, previous.error);
        maxInputError = std::max(maxInputError, sourceError);
        const bool isWeightDecay = Distance::fromFingerprints(previous.b, deltaDifference, sumSketchOnly).isScaled;
        const bool mayRound = m_orthogonalizesUpdates && !isBuffer && !distance.isScaled && !isWeightDecay;
        const bool exceedsBound =
            distance.relativeError > std::max(mayRound ? uncorrelatedError : tolerance, amplification * sourceError);
        // An optimizer skips a parameter without a gradient, but updates one with a zero gradient.
        const bool isSkipped = (a.norm == 0) != (b.norm == 0) && previous.gradientIsZero;
        if (isBuffer ? exceedsBound && inputError == 0
                     : exceedsBound && (previous.sameGradients || distance.isScaled || isWeightDecay || isSkipped)) {
            certainMismatches.emplace_back(tensor, distance);
        }
        // Adam normalizes a gradient of pure rounding error to a full-size update, so one parameter is not evidence.
        if (!isBuffer && exceedsBound && distance.relativeError > 10 * std::sqrt(sourceError)) {
            suspectMismatches.emplace_back(tensor, distance);
        }
    }
    m_deltaDistance = deltaSums.getDistance();
    updateStates(step, updatedWeights);
    const MismatchList& mismatches =
        suspectMismatches.size() > std::max<std::size_t>({parameterCount / 2, certainMismatches.size(), 1})
            ? suspectMismatches
            : certainMismatches;
    return mismatches.empty()
               ? std::nullopt
               : std::optional(makeParameterDivergence(m_pair, step, updatedWeights, mismatches, maxInputError));
}

void WeightComparator::updateStates(std::int64_t step, TensorSpan tensors)
{
    for (const TensorComparison* tensor : tensors) {
        ParameterState& state = m_states[tensor->tensorIndex];
        if (state.step < 0) {
            m_trackedTensors.push_back(tensor->tensorIndex);
        } else if (state.step < step - 1 && !tensor->isBitIdentical) {
            // The gradients of the steps in between were not traced.
            state.gradientError = std::max(state.gradientError, std::sqrt(tensor->distance.relativeError));
            state.sameGradients = false;
        }
        state.a = tensor->a.fingerprint;
        state.b = tensor->b.fingerprint;
        state.moduleIndex = tensor->moduleIndex;
        state.error = tensor->isComparable ? tensor->distance.relativeError : 1;
        state.step = step;
        state.isBuffer = tensor->getRole() == TensorRole::Buffer;
    }
    std::ranges::fill(m_moduleErrors, std::pair(0.0, 0.0));
    std::vector<double> errors;
    double squaredErrorSum = 0;
    double squaredNormSum = 0;
    for (const std::uint32_t tensorIndex : m_trackedTensors) {
        const ParameterState& state = m_states[tensorIndex];
        auto& [parameterError, stateError] = m_moduleErrors[state.moduleIndex];
        parameterError = std::max(parameterError, state.isBuffer ? 0 : state.error);
        stateError = std::max(stateError, state.error);
        if (!state.isBuffer && !state.hasNegligibleGradient) {
            errors.push_back(state.error);
            squaredErrorSum += std::pow(state.error * state.b.norm, 2);
            squaredNormSum += std::pow(state.b.norm, 2);
        }
    }
    // Include the median, so that one large embedding table does not dominate.
    m_error = std::max(squaredNormSum > 0 ? std::sqrt(squaredErrorSum / squaredNormSum) : 0,
                       errors.empty() ? 0 : computeMedian(errors) / 10);
}

} // namespace rundiff::tracing
