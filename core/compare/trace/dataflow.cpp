#include "core/compare/trace/dataflow.h"

#include <algorithm>
#include <cmath>

namespace rundiff::tracing {
namespace {

/// The norms of contributions to the same elements do not add up to that of their sum, but their sketches do.
bool isSumOfContributions(const TensorComparison::Side& side)
{
    if (side.records.size() < 2 || side.info->site.phase != Phase::Backward) {
        return false;
    }
    const auto isSameShard = [](const TensorRecord* left, const TensorRecord* right) {
        return left->rank == right->rank && left->passIndex == right->passIndex;
    };
    return side.info->site.role == TensorRole::Gradient ||
           std::ranges::adjacent_find(side.records, isSameShard) != side.records.end();
}

} // namespace

bool isMask(const TensorComparison& tensor)
{
    return tensor.b.type == DType::Bool || tensor.getSiteInfo().site.slot.find("mask") != std::string::npos;
}

bool hasComparableNorm(const TensorComparison& tensor)
{
    // A gradient's row count includes those of all contributions.
    const bool hasSameShape = tensor.a.rowCount == tensor.b.rowCount || tensor.getPhase() == Phase::Backward ||
                              tensor.getPhase() == Phase::Gradient;
    return tensor.isComparable && hasSameShape && isFloatingPoint(tensor.b.type) &&
           tensor.b.rowCount * tensor.b.width >= gain::minElementCount;
}

bool hasExactNorm(const TensorComparison& tensor)
{
    return !isSumOfContributions(tensor.a) && !isSumOfContributions(tensor.b);
}

double computeLogNormRatio(const TensorComparison& tensor)
{
    const bool usesSketch = !tensor.isNormOnly && !hasExactNorm(tensor);
    const double logRatio =
        std::log(usesSketch ? tensor.distance.ratio
                            : static_cast<double>(tensor.b.fingerprint.norm) / tensor.a.fingerprint.norm);
    return std::isfinite(logRatio) ? logRatio : 0;
}

void Dataflow::clear()
{
    for (auto& [producer, scope] : m_scopes) {
        scope = {};
    }
    m_allTensors = {};
}

InputSummary Dataflow::summarizeInputs(const TensorComparison& tensor, double weightError) const
{
    const Producer& producer = m_producers.getProducer(tensor);
    const auto entry = m_scopes.find(&producer);
    const bool isKnown = producer.hasMatchedInputs && entry != m_scopes.end();
    const Scope& scope = isKnown ? entry->second : m_allTensors;
    InputSummary inputs = tensor.getPhase() == Phase::Backward ? scope.backward : scope.forward;
    inputs.error = std::max({inputs.error, scope.forward.error, weightError});
    inputs.rounding = std::ranges::max({inputs.rounding, scope.forward.rounding}, {}, &RoundingModel::unit);
    // A parameter's gradient is the product of a gradient and an activation.
    inputs.logNormRatio += tensor.getRole() == TensorRole::Gradient ? scope.forward.logNormRatio : 0;
    return inputs;
}

void Dataflow::addTensor(const TensorComparison& tensor, double error)
{
    if (tensor.getRole() == TensorRole::Gradient || tensor.getRole() == TensorRole::Indices) {
        return;
    }
    const bool isFloat = isFloatingPoint(tensor.b.type);
    const bool isBackward = tensor.getPhase() == Phase::Backward;
    if (!tensor.isComparable || tensor.isNormOnly) {
        error = std::max({tensor.isComparable ? error : 0, m_allTensors.forward.error, m_allTensors.backward.error});
    }
    const auto addToScope = [&](Scope& scope, double inputError) {
        InputSummary& inputs = isBackward ? scope.backward : scope.forward;
        inputs.error = std::max(inputs.error, inputError);
        inputs.hasMask |= isMask(tensor);
        if (hasComparableNorm(tensor)) {
            inputs.hasExactNorm = hasExactNorm(tensor);
            inputs.logNormRatio = error > 0 ? computeLogNormRatio(tensor) : 0;
        }
        if (isFloat) {
            inputs.rounding =
                std::ranges::max({inputs.rounding, &getRoundingModel(tensor.a.type), &getRoundingModel(tensor.b.type)},
                                 {}, &RoundingModel::unit);
        }
    };
    addToScope(m_allTensors, error);
    // A different index selects different values, however close the indices are.
    addToScope(m_scopes[&m_producers.getConsumer(tensor)], !isFloat && error > shardSummationError ? 1 : error);
}

} // namespace rundiff::tracing
