// Compares the evaluation that follows a step: its weights, its data and its forward passes.
#pragma once

#include "core/compare/trace/tensortests.h"

namespace rundiff::tracing {

struct EvaluationResult {
    std::optional<TraceDivergence> divergence;
    /// The evaluations used different samples or random numbers.
    bool usesOtherSamples = false;
    /// The largest relative error of the outermost outputs.
    double outputError = 0;
};

EvaluationResult compareEvaluation(const TracePair& pair, std::int64_t step, const StepTensors& stepTensors,
                                   const WeightComparator& weightComparator, TensorTests& tests);

} // namespace rundiff::tracing
