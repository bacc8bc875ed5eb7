#include "core/compare/trace/equalinputs.h"

#include <algorithm>
#include <cmath>

namespace rundiff::tracing {
namespace {

const RoundingModel* selectCoarserModel(const RoundingModel* model, DType type)
{
    return std::ranges::max({model, &getRoundingModel(type)}, {}, &RoundingModel::unit);
}

} // namespace

StepRounding StepRounding::fromTensors(std::span<const TensorComparison> tensors, bool usesTf32, bool isExact)
{
    const RoundingModel* a = usesTf32 ? &float16Rounding : &float32Rounding;
    const RoundingModel* b = a;
    for (const TensorComparison& tensor : tensors) {
        if (tensor.getPhase() == Phase::Forward) {
            a = selectCoarserModel(a, tensor.a.type);
            b = selectCoarserModel(b, tensor.b.type);
        }
    }
    return {std::ranges::min({a, b}, {}, &RoundingModel::unit), isExact};
}

double StepRounding::getTolerance(const Producer& producer) const
{
    return getTolerance() * (isExact ? 1 : std::max(1.0, 2 * std::sqrt(producer.hiddenModuleCount)));
}

double computeEqualInputsLimit(const TensorComparison& tensor, const Producer& producer, const InputSummary& inputs,
                               const StepRounding& rounding, double earlierError)
{
    double limit = rounding.getTolerance(producer);
    // Autocast and TF32 lower the precision of matrix products without changing a module's result dtype.
    const bool mayMultiplyMatrices =
        producer.isOpaque || (!producer.isNormalization && (producer.hasParameters || producer.hasGradients));
    if (!mayMultiplyMatrices) {
        const RoundingModel* ownModel = std::ranges::min(
            {selectCoarserModel(inputs.rounding, tensor.a.type), selectCoarserModel(inputs.rounding, tensor.b.type)},
            {}, &RoundingModel::unit);
        limit = std::min(limit, std::max(ownModel->tolerance, equal_inputs::minUnitFraction * rounding.model->unit));
    }
    return std::max(std::min(limit, uncorrelatedError), equal_inputs::minErrorRatio * earlierError);
}

} // namespace rundiff::tracing
