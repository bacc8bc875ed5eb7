// The equal-inputs test: a module whose inputs are equal may differ only by the rounding error of its dtype.
#pragma once

#include "core/compare/trace/dataflow.h"

namespace rundiff::tracing {

/// The rounding error that is expected in one step.
struct StepRounding {
    /// That of the coarsest dtype in the more precise run, so that a change of precision is detected.
    const RoundingModel* model = &float32Rounding;
    /// There are earlier steps, and all are bit-identical.
    bool isExact = false;

    static StepRounding fromTensors(std::span<const TensorComparison> tensors, bool usesTf32, bool isExact);

    double getTolerance() const { return isExact ? model->exactTolerance : model->tolerance; }
    /// For a result of `producer`. The errors of the modules that it hides add up.
    double getTolerance(const Producer& producer) const;
};

/// The largest error of `tensor` that rounding explains, given that its `inputs` are equal. `earlierError` is the
/// largest error before it in the step.
double computeEqualInputsLimit(const TensorComparison& tensor, const Producer& producer, const InputSummary& inputs,
                               const StepRounding& rounding, double earlierError);

} // namespace rundiff::tracing
