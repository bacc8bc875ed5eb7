// Compares one optimizer update, from data to weights, and finds the first operation that is at fault.
#pragma once

#include "core/compare/trace/rngmismatch.h"
#include "core/compare/trace/tensortests.h"

namespace rundiff::tracing {

/// Updates must be compared in order, since it keeps a history for each site.
class UpdateComparator {
public:
    UpdateComparator(const TracePair& pair, const NumericContext& context, TensorTests& tests,
                     WeightComparator& weightComparator);

    /// B's gradients are expected to be `compensation` times A's.
    std::optional<TraceDivergence> compareUpdate(std::int64_t step, std::uint16_t updateIndex,
                                                 const StepTensors& stepTensors, double compensation);
    /// The largest relative error up to the loss, in the last compared update.
    double getForwardError() const { return m_forwardError; }

private:
    struct SiteHistory {
        /// The tensor differs without any downstream effect, as with a different memory layout.
        bool hasNoEffect = false;
        /// The first and the last of consecutive steps with an error above the typical flip error.
        std::optional<TraceDivergence> firstLargeFlip;
        std::int64_t lastLargeFlipStep = 0;
    };

    std::vector<const TensorComparison*> selectTensors(Phase phase) const;
    Distance computeDistance(const TensorComparison& tensor) const;
    void measureDownstreamErrors(TensorSpan gradients, bool isUpdateSkipped);
    bool reachesGradients(double error) const;
    bool reachesLoss() const;
    std::optional<TraceDivergence> findInitialBufferDivergence(const Producer& faultyProducer) const;
    void addDivergence(std::optional<TraceDivergence> divergence);
    void compareData(const TensorComparison& tensor);
    void deferUnrelatedTensor(const TensorFinding& finding);
    void compareForward(const TensorComparison& tensor);
    void compareBackward(const TensorComparison& tensor, bool isPastLoss);
    std::optional<TraceDivergence> checkNonSmoothFlip(const TensorFinding& finding);
    void compareGradients(TensorSpan gradients, TensorSpan backward);
    void compareUpdatedWeights();

    const TracePair& m_pair;
    NumericContext m_context;
    TensorTests& m_tests;
    ErrorBound& m_errorBound;
    WeightComparator& m_weightComparator;
    /// Indexed by site.
    std::vector<SiteHistory> m_siteHistories;

    std::int64_t m_step = 0;
    std::uint16_t m_updateIndex = 0;
    const StepTensors* m_stepTensors = nullptr;
    std::optional<TraceDivergence> m_firstDivergence;
    /// By consumer: the origin of an ignored tensor that it has read in this update.
    std::map<const Producer*, TraceDivergence> m_deferredFaults;
    double m_compensation = 1;
    double m_forwardError = 0;
    /// The root mean square of all gradients' elements.
    double m_gradientRms = 0;
    /// The largest relative errors in the parameter gradients, and in the loss or its gradient.
    double m_gradientError = 0;
    double m_lossError = 0;
    bool m_isLossScaled = false;
    bool m_hasOutput = false;
};

} // namespace rundiff::tracing
