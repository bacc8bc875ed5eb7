// Compares one fully traced step: its optimizer updates, then its evaluation.
#pragma once

#include "core/compare/trace/updatecomparator.h"

namespace rundiff::tracing {

/// What the earlier steps showed.
struct StepHistory {
    /// There are earlier steps, all bit-identical.
    bool isExact = false;
    bool isVerified = true;
    /// False after a fault, or once a step is saturated.
    bool canAmplify = true;
};

struct StepResult {
    /// The first in the step.
    std::optional<TraceDivergence> divergence;
    /// Shifts that began in earlier steps, and that this step confirms.
    GainShifts gainShifts;
    /// All activations and their gradients agree within the drift that rounding error explains.
    bool isVerified = false;
    /// The drift is so large that the amplification test can detect no error.
    bool isSaturated = false;
    /// The same for the gain test.
    bool isGainSaturated = false;
    bool evaluationDiffers = false;
    /// The largest relative error of the forward passes and the evaluation.
    double forwardError = 0;
    /// The largest relative error of all activations and their gradients.
    double activationError = 0;
};

/// Steps must be compared in order.
class StepComparator {
public:
    StepComparator(const TracePair& pair, const NumericContext& context);

    StepResult compareStep(std::int64_t step, const StepTensors& stepTensors, const StepHistory& history);
    /// B's gradients are A's times this factor, which B's learning rate offsets.
    double getCompensation() const { return m_compensation; }
    TensorTests& getTests() { return m_tests; }

private:
    StepResult compareUpdatesAndEvaluation(std::int64_t step, const StepTensors& stepTensors,
                                           const StepHistory& history);

    const TracePair& m_pair;
    bool m_usesTf32;
    WeightComparator m_weightComparator;
    TensorTests m_tests;
    UpdateComparator m_updateComparator;
    double m_compensation = 1;
};

} // namespace rundiff::tracing
