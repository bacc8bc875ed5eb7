#include "core/compare/trace/stepcomparator.h"

#include "core/compare/trace/evaluationcomparator.h"
#include "core/compare/trace/invariantchecks.h"

#include <algorithm>
#include <cmath>

namespace rundiff::tracing {
namespace {

/// The scale factor from A to B in the first tensor of `phase` that has at least `minElementCount` elements.
double findScaleFactor(const StepTensors& stepTensors, Phase phase)
{
    constexpr std::int64_t minElementCount = 64;
    const auto it = std::ranges::find_if(stepTensors.tensors, [&](const TensorComparison& tensor) {
        return tensor.getPhase() == phase && tensor.b.rowCount * tensor.b.width >= minElementCount;
    });
    return it != stepTensors.tensors.end() && it->distance.isScaled ? it->distance.ratio : 1;
}

bool isNearOne(double ratio)
{
    return std::abs(ratio - 1) < 1e-3;
}

} // namespace

StepComparator::StepComparator(const TracePair& pair, const NumericContext& context)
    : m_pair(pair),
      m_usesTf32(context.usesTf32),
      m_weightComparator(pair, context.orthogonalizesUpdates),
      m_tests(pair, m_weightComparator),
      m_updateComparator(pair, context, m_tests, m_weightComparator)
{
}

StepResult StepComparator::compareStep(std::int64_t step, const StepTensors& stepTensors, const StepHistory& history)
{
    const double backwardScale = findScaleFactor(stepTensors, Phase::Backward);
    const double gradientScale = findScaleFactor(stepTensors, Phase::Gradient);
    if (step == 0 && !isNearOne(gradientScale) && isNearOne(gradientScale * computeInitialRateRatio(m_pair))) {
        m_compensation = 1 / computeInitialRateRatio(m_pair);
    }
    // One script may divide its loss where the other divides its gradients or its learning rate.
    const bool isCompensated = m_compensation != 1 || std::abs(gradientScale - 1) < 0.1 * std::abs(backwardScale - 1);
    return !isNearOne(backwardScale) && isCompensated
               ? compareUpdatesAndEvaluation(step, m_pair.readStep(step, backwardScale), history)
               : compareUpdatesAndEvaluation(step, stepTensors, history);
}

StepResult StepComparator::compareUpdatesAndEvaluation(std::int64_t step, const StepTensors& stepTensors,
                                                       const StepHistory& history)
{
    const StepRounding rounding = StepRounding::fromTensors(stepTensors.tensors, m_usesTf32, history.isExact);
    m_tests.beginStep(step, stepTensors, rounding, !history.isVerified, history.canAmplify);
    StepResult result;
    const int lastUpdateIndex =
        stepTensors.tensors.empty()
            ? 0
            : std::ranges::max_element(stepTensors.tensors, {}, &TensorComparison::updateIndex)->updateIndex;
    for (int updateIndex = 0; updateIndex <= lastUpdateIndex && !result.divergence; ++updateIndex) {
        result.divergence = m_updateComparator.compareUpdate(step, updateIndex, stepTensors, m_compensation);
        if (updateIndex == 0 || !m_pair.isLockstep()) {
            result.forwardError = std::max(result.forwardError, m_updateComparator.getForwardError());
        }
    }
    result.activationError = m_tests.getMaxActivationError();
    // In lockstep, the error from a flip does not persist into the next step.
    if (rounding.model == &float32Rounding) {
        result.isVerified = result.forwardError <= verification::maxForwardError &&
                            (m_pair.isLockstep() || m_tests.getErrorBound().getMaxError() <= verification::maxError);
    } else {
        result.isVerified = m_tests.getMedianActivationError() <= verification::maxMedianError &&
                            (m_pair.isLockstep() || result.activationError < uncorrelatedError);
    }
    result.isSaturated = !m_pair.isLockstep() && !result.isVerified &&
                         m_tests.getErrorBound().computeAmplifiedError(result.forwardError) > uncorrelatedError;
    result.isGainSaturated = m_weightComparator.getError() > gain::maxWeightError;
    if (!result.divergence) {
        EvaluationResult evaluation = compareEvaluation(m_pair, step, stepTensors, m_weightComparator, m_tests);
        result.divergence = std::move(evaluation.divergence);
        result.evaluationDiffers = evaluation.usesOtherSamples;
        result.forwardError = std::max(result.forwardError, evaluation.outputError);
    }
    result.gainShifts = m_tests.getGainTest().collectShifts();
    return result;
}

} // namespace rundiff::tracing
