// Tracks what has entered each module in a step, so that a tensor can be held against its own inputs.
#pragma once

#include "core/compare/trace/producers.h"
#include "core/compare/trace/tracethresholds.h"

#include <unordered_map>

namespace rundiff::tracing {

/// The tensors that a producer's code can have read: its arguments and the results of its submodules so far. In the
/// backward pass, their gradients too.
struct InputSummary {
    /// The largest relative error, including that of the producer's weights.
    double error = 0;
    /// log(norm in B / norm in A) of the latest input with a comparable norm.
    double logNormRatio = 0;
    /// False if `logNormRatio` is estimated from sketches.
    bool hasExactNorm = true;
    /// Kernels may leave any values at the positions that a mask excludes.
    bool hasMask = false;
    /// That of the coarsest dtype.
    const RoundingModel* rounding = &float32Rounding;

    bool areEqual() const { return error <= shardSummationError; }
};

bool isMask(const TensorComparison& tensor);
/// False for a small tensor, and for one that a run repeats in each shard, such as a loss.
bool hasComparableNorm(const TensorComparison& tensor);
/// False for a sum of contributions, whose norm is estimated from the sketches.
bool hasExactNorm(const TensorComparison& tensor);
/// log(norm in B / norm in A); 0 if either norm is 0 or not finite.
double computeLogNormRatio(const TensorComparison& tensor);

class Dataflow {
public:
    explicit Dataflow(const ProducerTable& producers) : m_producers(producers) {}

    /// Call before each update and evaluation.
    void clear();
    /// `weightError` is that of the weights that the tensor's producer reads.
    InputSummary summarizeInputs(const TensorComparison& tensor, double weightError) const;
    /// Tensors must be added in execution order. `error` is 0 for a difference without effect.
    void addTensor(const TensorComparison& tensor, double error);

private:
    struct Scope {
        InputSummary forward;
        InputSummary backward;
    };

    const ProducerTable& m_producers;
    std::unordered_map<const Producer*, Scope> m_scopes;
    /// All tensors so far: the inputs of a producer whose own are unknown.
    Scope m_allTensors;
};

} // namespace rundiff::tracing
