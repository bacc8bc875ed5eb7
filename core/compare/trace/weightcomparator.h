// Compares the initial weights and the weight deltas of each update.
#pragma once

#include "core/compare/trace/tracecomparison.h"
#include "core/compare/trace/tracepair.h"

namespace rundiff::tracing {

using TensorSpan = std::span<const TensorComparison* const>;
using MismatchList = std::vector<std::pair<const TensorComparison*, Distance>>;

/// Whether a parameter or buffer differs before step 0 by more than its storage explains.
bool differsInitially(const TensorComparison& tensor);
/// The divergence at `tensor`, with its producer module and, if the ranks' errors differ widely, the worst rank.
TraceDivergence makeDivergence(const TracePair& pair, std::int64_t step, const TensorComparison& tensor,
                               const Distance& distance, double inputError);
/// The divergence at the first of `mismatches`. It has no module if most modules of `parameters` are affected.
TraceDivergence makeParameterDivergence(const TracePair& pair, std::int64_t step, TensorSpan parameters,
                                        const MismatchList& mismatches, double inputError);

class WeightComparator {
public:
    WeightComparator(const TracePair& pair, bool orthogonalizesUpdates);

    /// `weights` are the Init tensors of an update. A change between two updates is attributed to the earlier one.
    std::optional<TraceDivergence> compareStartWeights(std::int64_t step, std::uint16_t updateIndex,
                                                       TensorSpan weights);
    void recordGradients(TensorSpan gradients);
    /// `inputError` is the largest error in the update's forward pass, which is the only input of the buffers.
    std::optional<TraceDivergence> compareDeltas(std::int64_t step, TensorSpan updatedWeights, double tolerance,
                                                 double inputError, bool sameSharding);
    /// Whether an evaluation's `weights` differ by more than the update left them.
    std::optional<TraceDivergence> compareEvaluationWeights(std::int64_t step, TensorSpan weights) const;
    /// The distance between all weight deltas of the last compareDeltas(); `ratio` is that of their norms.
    const Distance& getDeltaDistance() const { return m_deltaDistance; }

    /// The relative error over all weights.
    double getError() const { return m_error; }
    /// The largest relative error in the parameters of the tensor's producer; in an evaluation, also in its buffers.
    double getProducerError(const TensorComparison& tensor) const;

private:
    struct ParameterState {
        Fingerprint a;
        Fingerprint b;
        std::uint32_t moduleIndex = 0;
        double error = 0;
        /// The step of the latest records; -1 before the first.
        std::int64_t step = -1;
        /// The largest error of its gradients so far, which persists in the optimizer state.
        double gradientError = 0;
        bool sameGradients = true;
        bool gradientIsZero = false;
        bool isBuffer = false;
        /// Its gradient is only rounding error, so the loss does not depend on it.
        bool hasNegligibleGradient = false;
    };

    std::optional<TraceDivergence> compareInitialWeights(TensorSpan weights);
    void updateStates(std::int64_t step, TensorSpan tensors);

    const TracePair& m_pair;
    bool m_isLockstep;
    bool m_orthogonalizesUpdates;
    /// Indexed by TensorComparison::tensorIndex.
    std::vector<ParameterState> m_states;
    std::vector<std::uint32_t> m_trackedTensors;
    /// Indexed by TensorComparison::moduleIndex: the error of the parameters, and of parameters and buffers.
    std::vector<std::pair<double, double>> m_moduleErrors;
    double m_error = 0;
    Distance m_deltaDistance;
};

} // namespace rundiff::tracing
