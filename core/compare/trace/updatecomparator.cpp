#include "core/compare/trace/updatecomparator.h"

#include "core/run/fingerprintops.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <utility>

namespace rundiff::tracing {
namespace {

constexpr int minFlipStepCount = 8;
/// The factor by which residual connections reduce a module's error on its way to the output, or to the next weight.
constexpr double maxResidualDilution = 10;

/// Whether code outside all modules produced the gradient, like the first gradient of each backward pass.
bool isLossGradient(const TensorComparison& tensor, TensorSpan backward)
{
    return &tensor == backward.front() ||
           (tensor.getRole() == TensorRole::GradOutput && !tensor.getSiteInfo().hasCaller);
}

} // namespace

UpdateComparator::UpdateComparator(const TracePair& pair, const NumericContext& context, TensorTests& tests,
                                   WeightComparator& weightComparator)
    : m_pair(pair),
      m_context(context),
      m_tests(tests),
      m_errorBound(tests.getErrorBound()),
      m_weightComparator(weightComparator),
      m_siteHistories(pair.getSiteCount())
{
}

std::vector<const TensorComparison*> UpdateComparator::selectTensors(Phase phase) const
{
    std::vector<const TensorComparison*> tensors;
    for (const TensorComparison& tensor : m_stepTensors->tensors) {
        if (tensor.updateIndex == m_updateIndex && tensor.getPhase() == phase) {
            tensors.push_back(&tensor);
        }
    }
    return tensors;
}

std::optional<TraceDivergence> UpdateComparator::compareUpdate(std::int64_t step, std::uint16_t updateIndex,
                                                               const StepTensors& stepTensors, double compensation)
{
    m_step = step;
    m_updateIndex = updateIndex;
    m_stepTensors = &stepTensors;
    m_compensation = compensation;
    m_hasOutput = false;
    m_firstDivergence.reset();
    m_deferredFaults.clear();
    m_tests.beginPass();
    std::optional<TraceDivergence> weightDivergence =
        m_weightComparator.compareStartWeights(step, updateIndex, selectTensors(Phase::Init));
    addDivergence(m_tests.canAmplify() ? std::move(weightDivergence) : std::nullopt);
    m_errorBound.raiseError(m_weightComparator.getError());
    const bool isUpdateSkipped = m_pair.getTraceB().steps[step].flags & StepSummary::UpdateSkipped;
    const std::vector<const TensorComparison*> gradients = selectTensors(Phase::Gradient);
    measureDownstreamErrors(gradients, isUpdateSkipped);
    const auto hasRngMismatch = [&] { return m_firstDivergence && m_firstDivergence->isRngMismatch; };
    // Compare in recorded order, since the data of a later pass may be the output of an earlier one.
    for (auto tensor = stepTensors.tensors.begin(); tensor != stepTensors.tensors.end() && !hasRngMismatch();
         ++tensor) {
        if (tensor->updateIndex == updateIndex && tensor->getPhase() == Phase::Data) {
            compareData(*tensor);
        } else if (tensor->updateIndex == updateIndex && tensor->getPhase() == Phase::Forward) {
            compareForward(*tensor);
        }
    }
    m_forwardError = m_errorBound.getMaxError();
    if (hasRngMismatch() || isUpdateSkipped) {
        return m_firstDivergence;
    }
    const std::vector<const TensorComparison*> backward = selectTensors(Phase::Backward);
    for (const TensorComparison* tensor : backward) {
        compareBackward(*tensor, !isLossGradient(*tensor, backward));
    }
    compareGradients(gradients, backward);
    m_weightComparator.recordGradients(gradients);
    compareUpdatedWeights();
    return m_firstDivergence;
}

void UpdateComparator::addDivergence(std::optional<TraceDivergence> divergence)
{
    if (!divergence) {
        return;
    }
    if (!divergence->isRngMismatch) {
        m_tests.getOrigins().addOrigin(*divergence, true, true);
    }
    m_tests.disableAmplificationTest();
    if (!m_firstDivergence) {
        m_firstDivergence = std::move(divergence);
    }
}

/// Uses a minimum norm, since a gradient may be only rounding error, like that of a bias before batch normalization.
Distance UpdateComparator::computeDistance(const TensorComparison& tensor) const
{
    if (tensor.getRole() != TensorRole::Gradient || tensor.distance.relativeError == 0 || tensor.isNormOnly) {
        return tensor.distance;
    }
    Fingerprint b = tensor.b.fingerprint;
    if (tensor.getPhase() == Phase::Gradient) {
        divideFingerprint(b, static_cast<float>(m_compensation));
    }
    constexpr double minNormFraction = 0.03;
    const auto elementCount = static_cast<double>(std::max(tensor.a.width, tensor.b.width));
    return Distance::fromFingerprints(tensor.a.fingerprint, b, Distance::SketchSet::SumOnly,
                                      minNormFraction * m_gradientRms * std::sqrt(elementCount));
}

/// A difference counts only if it affects the gradients and, in the forward pass, the loss.
void UpdateComparator::measureDownstreamErrors(TensorSpan gradients, bool isUpdateSkipped)
{
    double sumOfSquares = 0;
    double count = 0;
    for (const TensorComparison* tensor : gradients) {
        sumOfSquares += std::pow(tensor->a.fingerprint.norm, 2);
        count += static_cast<double>(tensor->a.width);
    }
    m_gradientRms = count > 0 ? std::sqrt(sumOfSquares / count) : 0;
    m_gradientError = gradients.empty() || isUpdateSkipped ? 1 : 0;
    if (gradients.empty() && selectTensors(Phase::Backward).empty()) {
        // Without a backward pass, the model's outputs are the result.
        std::optional<double> outputError;
        for (const TensorComparison* tensor : selectTensors(Phase::Forward)) {
            if (tensor->getRole() == TensorRole::Output && !tensor->getSiteInfo().hasCaller && tensor->isComparable) {
                outputError = std::max(outputError.value_or(0), maxResidualDilution * tensor->distance.relativeError);
            }
        }
        m_gradientError = outputError.value_or(1);
    }
    for (const TensorComparison* tensor : gradients) {
        m_gradientError = std::max(m_gradientError, computeDistance(*tensor).relativeError);
    }
    std::optional<double> lossError;
    for (const TensorComparison* tensor : selectTensors(Phase::Forward)) {
        lossError = tensor->getRole() == TensorRole::Loss
                        ? std::max(lossError.value_or(0), tensor->distance.relativeError)
                        : lossError;
    }
    m_lossError = lossError.value_or(1);
    // The input of a zero-initialized layer, such as LoRA's second matrix, affects only that layer's gradient.
    for (const TensorComparison* weight : selectTensors(Phase::Init)) {
        if (weight->getMaxNorm() == 0 && weight->getSiteInfo().site.slot != "bias") {
            const auto gradient = std::ranges::find(gradients, weight->tensorIndex, &TensorComparison::tensorIndex);
            m_lossError =
                std::max(m_lossError, gradient == gradients.end() ? 0 : computeDistance(**gradient).relativeError);
        }
    }
    const std::vector<const TensorComparison*> backward =
        isUpdateSkipped ? std::vector<const TensorComparison*>() : selectTensors(Phase::Backward);
    for (const TensorComparison* tensor : backward) {
        m_lossError =
            std::max(m_lossError, isLossGradient(*tensor, backward) ? computeDistance(*tensor).relativeError : 0);
    }
    m_isLossScaled = !backward.empty() && computeDistance(*backward.front()).isScaled;
}

/// An error in a tensor gives the gradient of the next weight about the same error.
bool UpdateComparator::reachesGradients(double error) const
{
    const StepRounding& rounding = m_tests.getRounding();
    return m_gradientError > std::min(error / 3, rounding.model->gradientTolerance / (rounding.isExact ? 10 : 1));
}

bool UpdateComparator::reachesLoss() const
{
    return m_lossError > float32Rounding.gradientTolerance / (m_tests.getRounding().isExact ? 10 : 1);
}

void UpdateComparator::compareData(const TensorComparison& tensor)
{
    // A data loader's batch is independent of the weights, but a module input or a target may depend on them.
    const double inputError = tensor.getRole() == TensorRole::Input ? m_errorBound.getMaxError() : 0;
    const double error = tensor.distance.relativeError;
    const bool differs =
        (tensor.isComparable ? error > std::max(dataTolerance, m_errorBound.computeAmplifiedError(inputError))
                             : m_stepTensors->sameSharding && inputError == 0) &&
        !(m_hasOutput && m_errorBound.mayHaveFlipped(tensor));
    const bool hasEffect = differs && reachesGradients(tensor.isComparable ? error : 1) && reachesLoss() &&
                           !m_tests.isAbsorbedArgument(tensor);
    if (hasEffect && m_tests.canAmplify()) {
        TraceDivergence divergence = makeDivergence(m_pair, m_step, tensor, tensor.distance, inputError);
        divergence.isRngMismatch = isDataRngMismatch(m_pair, m_step, m_stepTensors->tensors);
        addDivergence(std::move(divergence));
    }
    const double inheritedError = (differs && !hasEffect) || tensor.getRole() == TensorRole::Indices ? 0 : error;
    m_errorBound.acceptTensor(tensor, inheritedError);
    m_tests.addInput(tensor, inheritedError > dataTolerance || m_stepTensors->sameSharding ? inheritedError : 0);
}

/// Buffers also hold caches and unused tables, so one counts only if the code that may read it has a fault.
std::optional<TraceDivergence> UpdateComparator::findInitialBufferDivergence(const Producer& faultyProducer) const
{
    if (m_step > 0) {
        return std::nullopt;
    }
    for (const TensorComparison* tensor : selectTensors(Phase::Init)) {
        if (tensor->getRole() != TensorRole::Buffer || !tensor->isComparable || !differsInitially(*tensor)) {
            continue;
        }
        // Any module may read the buffer of one that is never called.
        const Producer& owner = m_tests.getProducer(*tensor);
        if (&owner == &faultyProducer || owner.module != tensor->getSiteInfo().site.module) {
            return makeDivergence(m_pair, 0, *tensor, tensor->distance, 0);
        }
    }
    return std::nullopt;
}

/// An unrelated tensor with a weak effect looks like another layout, until the code that reads it has a fault.
void UpdateComparator::deferUnrelatedTensor(const TensorFinding& finding)
{
    const TensorComparison& tensor = finding.tensor;
    if (tensor.a.type != tensor.b.type || isMask(tensor) || !finding.exceedsLimit) {
        return;
    }
    const auto inherited = m_deferredFaults.find(&finding.producer);
    TraceDivergence origin =
        inherited != m_deferredFaults.end()
            ? inherited->second
            : findInitialBufferDivergence(finding.producer).value_or(m_tests.makeTensorDivergence(finding));
    m_deferredFaults.try_emplace(&m_tests.getConsumer(tensor), std::move(origin));
}

void UpdateComparator::compareForward(const TensorComparison& tensor)
{
    m_hasOutput |= tensor.getRole() == TensorRole::Output;
    const bool isScalar = tensor.b.width == 1 && tensor.b.records.front()->rowCount == 1;
    // A scale factor on the loss also scales the gradients, and is reported there.
    if (m_isLossScaled && isScalar) {
        return;
    }
    const TensorFinding finding = m_tests.testTensor(tensor, tensor.distance);
    const double error = finding.distance.relativeError;
    const double tolerance = m_tests.getRounding().getTolerance();
    bool& hasNoEffect = m_siteHistories[tensor.siteIndex].hasNoEffect;
    // Another layout or encoding is unrelated or scaled. Any other error is a fault if the inputs are equal, even
    // where 16-bit rounding hides its effect on the gradients.
    const bool isFaultWithoutEffect = finding.exceedsLimit && finding.test == TraceDivergence::Test::EqualInputs &&
                                      m_tests.getRounding().model != &float32Rounding && error < uncorrelatedError &&
                                      !isScalar && !finding.distance.isScaled && !finding.inputs.hasMask &&
                                      m_lossError > 0;
    if (finding.hasAttributeFault) {
        addDivergence(m_tests.makeTensorDivergence(finding));
    } else if (hasNoEffect || ((finding.exceedsLimit || error > tolerance) && !isFaultWithoutEffect &&
                               (!reachesGradients(error) || !reachesLoss() || m_tests.isAbsorbedArgument(tensor)))) {
        if (!hasNoEffect) {
            deferUnrelatedTensor(finding);
        }
        hasNoEffect |= error > std::min(100 * tolerance, uncorrelatedError / 5);
        return m_tests.ignoreTensor(finding);
    } else if (finding.exceedsLimit) {
        const bool isRngMismatch = isPassRngMismatch(m_pair, m_step, tensor, finding.producer.isOpaque,
                                                     m_stepTensors->sameSharding, m_context);
        if (isRngMismatch || !m_errorBound.mayHaveFlipped(tensor)) {
            TraceDivergence divergence = m_tests.makeTensorDivergence(finding);
            divergence.isRngMismatch = isRngMismatch;
            const auto deferred = m_deferredFaults.find(&finding.producer);
            addDivergence(deferred != m_deferredFaults.end() && !isRngMismatch
                              ? deferred->second
                              : findInitialBufferDivergence(finding.producer).value_or(std::move(divergence)));
        } else if (isScalar && !tensor.hasFlag(TensorRecord::NonSmooth)) {
            // A mean reduces any error to the size of a flip. Keep it out of the bound, so that its gradient is tested.
            return;
        }
    }
    m_tests.acceptTensor(finding);
}

void UpdateComparator::compareBackward(const TensorComparison& tensor, bool isPastLoss)
{
    // An opaque module's input gradient includes the shares of its submodules.
    if (tensor.getRole() == TensorRole::GradInput && m_tests.getProducer(tensor).isOpaqueInOneRun) {
        return;
    }
    const TensorFinding finding = m_tests.testTensor(tensor, computeDistance(tensor), isPastLoss);
    const Distance& distance = finding.distance;
    // Some of cuDNN's algorithms round a filter's gradient coarsely: by 3e-4 for a 5×5 filter on an H200.
    constexpr double cudnnRounding = 3e-3;
    const bool isCoarse = m_context.isOnGpu && tensor.getRole() == TensorRole::Gradient &&
                          tensor.getSiteInfo().className.starts_with("Conv") && !distance.isScaled &&
                          distance.relativeError < cudnnRounding;
    const bool exceedsLimit = finding.exceedsLimit && !isCoarse;
    const double tolerance = m_tests.getRounding().getTolerance();
    // A residual connection dilutes a partial error before it reaches a weight. Only another layout, normalization or
    // tie-breaking can leave the weights' gradients unchanged.
    // A block's own share of its input gradient also depends on nodes that wrappers such as FSDP2 insert.
    const bool isShare = tensor.getRole() == TensorRole::GradInput && !finding.producer.isLeaf;
    const bool mayBeHarmless = isShare || distance.relativeError >= uncorrelatedError || distance.isScaled ||
                               distance.isSparse || tensor.hasFlag(TensorRecord::NonSmooth);
    const bool hasEffect = reachesGradients(distance.relativeError / (mayBeHarmless ? 1 : maxResidualDilution));
    bool& hasNoEffect = m_siteHistories[tensor.siteIndex].hasNoEffect;
    if (hasNoEffect || ((exceedsLimit || distance.relativeError > tolerance) && !hasEffect)) {
        hasNoEffect |= (distance.relativeError > uncorrelatedError / 2 || (isShare && m_step == 0)) &&
                       !tensor.hasFlag(TensorRecord::NonSmooth);
        return m_tests.ignoreTensor(finding);
    }
    if (exceedsLimit) {
        addDivergence(checkNonSmoothFlip(finding));
    }
    m_tests.acceptTensor(finding);
}

/// After different rounding in the forward pass, a ReLU or maximum may route a gradient differently. That can add a
/// large error, but not in many consecutive steps.
std::optional<TraceDivergence> UpdateComparator::checkNonSmoothFlip(const TensorFinding& finding)
{
    const TensorComparison& tensor = finding.tensor;
    const Distance& distance = finding.distance;
    const double flipError = ErrorBound::estimateFlipError(m_forwardError);
    const TensorRecord* oneSidedRecord = m_pair.findOneSidedProducer(tensor).record;
    const bool isNonSmooth =
        oneSidedRecord ? oneSidedRecord->flags & TensorRecord::NonSmooth : tensor.hasFlag(TensorRecord::NonSmooth);
    const bool isLarge = distance.relativeError > uncorrelatedError && m_gradientError > uncorrelatedError / 2;
    const bool isExplained = !m_errorBound.isBitIdentical() && !distance.isScaled &&
                             distance.relativeError < Distance::nonFiniteError &&
                             (distance.isSparse || (isNonSmooth && !isLarge) || distance.relativeError < 3 * flipError);
    if (!isExplained) {
        return m_tests.makeTensorDivergence(finding);
    }
    // Ties between equal values flip at every step without changing the parameter gradients.
    if (distance.relativeError < 5 * flipError || m_gradientError < distance.relativeError / 10) {
        return std::nullopt;
    }
    SiteHistory& history = m_siteHistories[tensor.siteIndex];
    if (!history.firstLargeFlip || history.lastLargeFlipStep < m_step - 1) {
        history.firstLargeFlip = m_tests.makeTensorDivergence(finding);
    }
    history.lastLargeFlipStep = m_step;
    return m_step + 1 - history.firstLargeFlip->location.step >= minFlipStepCount ? history.firstLargeFlip
                                                                                  : std::nullopt;
}

void UpdateComparator::compareGradients(TensorSpan gradients, TensorSpan backward)
{
    // Clipping scales all gradients by a factor that has the error of their total norm.
    double squaredErrorSum = 0;
    double squaredNormSum = 0;
    std::unordered_map<std::uint32_t, double> backwardErrors;
    for (const TensorComparison* tensor : backward) {
        if (tensor->getRole() == TensorRole::Gradient) {
            double& error = backwardErrors[tensor->tensorIndex];
            error = std::max(error, tensor->distance.relativeError);
            squaredErrorSum += std::pow(tensor->distance.relativeError * tensor->getMaxNorm(), 2);
            squaredNormSum += std::pow(tensor->getMaxNorm(), 2);
        }
    }
    const double totalError = squaredNormSum > 0 ? std::sqrt(squaredErrorSum / squaredNormSum) : 0;
    const double inputError = m_errorBound.getMaxError();
    const StepRounding& rounding = m_tests.getRounding();
    MismatchList mismatches;
    for (const TensorComparison* tensor : gradients) {
        const Distance distance = computeDistance(*tensor);
        m_errorBound.updatePeakNorm(*tensor);
        if (m_errorBound.exceedsBound(*tensor, distance, inputError, rounding.getTolerance(), true)) {
            mismatches.emplace_back(tensor, distance);
        }
        const auto backwardError = backwardErrors.find(tensor->tensorIndex);
        // The sketch may underestimate that error by a factor of two.
        const InputSummary inputs{
            2 * std::max(totalError, backwardError == backwardErrors.end() ? inputError : backwardError->second),
            std::log(std::abs(m_compensation))};
        m_tests.getGainTest().addTensor({m_step, m_tests.getSequenceIndex(*tensor)}, *tensor, distance, inputs,
                                        *rounding.model);
    }
    for (const TensorComparison* tensor : gradients) {
        m_errorBound.raiseError(computeDistance(*tensor).relativeError);
    }
    if (!mismatches.empty() && m_tests.canAmplify()) {
        addDivergence(makeParameterDivergence(m_pair, m_step, gradients, mismatches, inputError));
    }
}

void UpdateComparator::compareUpdatedWeights()
{
    const std::vector<const TensorComparison*> weights = selectTensors(Phase::Update);
    std::optional<TraceDivergence> divergence = m_weightComparator.compareDeltas(
        m_step, weights, m_tests.getRounding().getTolerance(), m_forwardError, m_stepTensors->sameSharding);
    addDivergence(m_tests.canAmplify() ? std::move(divergence) : std::nullopt);
    if (!weights.empty()) {
        m_tests.getGainTest().addUpdate({m_step, m_tests.getSequenceIndex(*weights.front())}, *weights.front(),
                                        m_weightComparator.getDeltaDistance(), m_gradientError);
    }
}

} // namespace rundiff::tracing
