#include "core/compare/trace/tensortests.h"

#include "core/compare/align/alignment.h"

#include <algorithm>

namespace rundiff::tracing {

TensorTests::TensorTests(const TracePair& pair, const WeightComparator& weightComparator)
    : m_pair(pair),
      m_weightComparator(weightComparator),
      m_producers(pair),
      m_dataflow(m_producers),
      m_attributeTest(pair, m_producers),
      m_errorBound(pair.getSiteCount()),
      m_gainTest(pair, m_producers),
      m_isPermuted(pair.getSiteCount()),
      m_isIgnoredArgument(pair.getSiteCount())
{
}

void TensorTests::beginStep(std::int64_t step, const StepTensors& stepTensors, const StepRounding& rounding,
                            bool hasDrifted, bool canAmplify)
{
    m_step = step;
    m_stepTensors = &stepTensors;
    m_rounding = rounding;
    m_canAmplify = canAmplify;
    m_maxActivationError = 0;
    m_activationErrors.clear();
    m_errorBound.beginStep(hasDrifted, step == 0);
}

double TensorTests::getMedianActivationError() const
{
    return m_activationErrors.empty() ? 0 : computeMedian(m_activationErrors);
}

/// Whether the outputs of a module in the pass of `tensor` are non-zero, and have no more than the error so far.
bool TensorTests::hasMatchingOutputs(const TensorComparison& tensor, std::uint32_t moduleIndex) const
{
    const double limit = std::max(m_rounding.getTolerance(), 3 * m_errorBound.getMaxError());
    const Phase phase = tensor.getPhase() == Phase::Data ? Phase::Forward : tensor.getPhase();
    bool hasOutput = false;
    for (const TensorComparison& output : m_stepTensors->tensors) {
        if (output.moduleIndex == moduleIndex && output.getRole() == TensorRole::Output && output.getPhase() == phase &&
            output.updateIndex == tensor.updateIndex) {
            if (!output.isComparable || output.distance.relativeError > std::min(limit, uncorrelatedError / 2)) {
                return false;
            }
            hasOutput |= output.getMaxNorm() > 0;
        }
    }
    return hasOutput;
}

bool TensorTests::isAbsorbedArgument(const TensorComparison& tensor) const
{
    // Labels change the gradients, but no output except a loss, whose mean may hide them.
    const SiteInfo& info = tensor.getSiteInfo();
    const bool mayBeLabels = info.className.empty() || info.site.slot.starts_with("loss.") ||
                             (tensor.getPhase() == Phase::Data && tensor.a.type == tensor.b.type);
    return tensor.getRole() == TensorRole::Input && !mayBeLabels &&
           tensor.distance.relativeError >= std::max(uncorrelatedError, 3 * m_errorBound.getMaxError()) &&
           ((tensor.getPhase() == Phase::Eval && m_isIgnoredArgument[tensor.tensorIndex]) ||
            hasMatchingOutputs(tensor, tensor.moduleIndex));
}

/// Returns `distance`, or one that is independent of the row order if the module's caller restores that order.
Distance TensorTests::ignoreRowOrder(const TensorComparison& tensor, const Distance& distance)
{
    const bool isNewCandidate = tensor.getRole() == TensorRole::Input && distance.relativeError > uncorrelatedError / 2;
    if ((!isNewCandidate && !m_isPermuted[tensor.moduleIndex]) || tensor.getRole() == TensorRole::Gradient ||
        tensor.isNormOnly || tensor.a.rowCount != tensor.b.rowCount) {
        return distance;
    }
    const Distance unordered =
        Distance::fromFingerprints(tensor.a.fingerprint, tensor.b.fingerprint, Distance::SketchSet::SumOnly);
    if (const std::optional<std::uint32_t> caller = m_pair.getCallerModule(tensor);
        !m_isPermuted[tensor.moduleIndex] && caller && unordered.relativeError < distance.relativeError / 4) {
        m_isPermuted[tensor.moduleIndex] = m_isPermuted[*caller] || hasMatchingOutputs(tensor, *caller);
    }
    return m_isPermuted[tensor.moduleIndex] ? unordered : distance;
}

TensorFinding TensorTests::testTensor(const TensorComparison& tensor, Distance distance, bool isPastLoss)
{
    distance = ignoreRowOrder(tensor, distance);
    const Producer& producer = m_producers.getProducer(tensor);
    const double ownWeightError = m_weightComparator.getProducerError(tensor);
    // A module may also read the weights of its submodules, or tied ones.
    const double weightError = std::max(ownWeightError, producer.hasParameters ? m_weightComparator.getError() : 0);
    TensorFinding finding{tensor, distance, producer, m_dataflow.summarizeInputs(tensor, weightError)};
    const double error = tensor.isComparable ? distance.relativeError : 0;
    const double earlierError = std::max(m_errorBound.getMaxError(), ownWeightError);
    m_errorBound.updatePeakNorm(tensor);
    // Once drift saturates the comparison, an ignored input may carry it.
    if (finding.inputs.areEqual() && (m_canAmplify || !m_errorBound.hasDrifted())) {
        finding.test = TraceDivergence::Test::EqualInputs;
        finding.inputError = finding.inputs.error;
        finding.exceedsLimit =
            error > m_errorBound.getCancellationFactor(tensor) *
                        computeEqualInputsLimit(tensor, producer, finding.inputs, m_rounding, earlierError);
    } else {
        finding.inputError = std::max(earlierError, std::min(finding.inputs.error, m_maxActivationError));
        finding.exceedsLimit = m_canAmplify && m_errorBound.exceedsBound(tensor, distance, finding.inputError,
                                                                         m_rounding.getTolerance(producer), isPastLoss);
    }
    finding.hasAttributeFault =
        tensor.getPhase() != Phase::Backward && m_attributeTest.isFault(m_step, tensor, error, finding.inputs);
    return finding;
}

TraceDivergence TensorTests::makeTensorDivergence(const TensorFinding& finding) const
{
    TraceDivergence divergence = makeDivergence(m_pair, m_step, finding.tensor, finding.distance,
                                                finding.hasAttributeFault ? finding.inputs.error : finding.inputError);
    divergence.test = finding.test;
    divergence.sequenceIndex = getSequenceIndex(finding.tensor);
    if (finding.producer.isOpaque) {
        divergence.location.module = finding.producer.module;
        divergence.isInOpaqueRegion = true;
    }
    return divergence;
}

void TensorTests::addHarmlessOrigin(const TensorFinding& finding, bool propagates)
{
    const Phase phase = finding.tensor.getPhase();
    const bool arisesHere = finding.inputs.areEqual() && finding.distance.relativeError > shardSummationError;
    if (arisesHere && !m_origins.hasOrigin(phase, finding.producer.module, false)) {
        m_origins.addOrigin(makeTensorDivergence(finding), false, propagates);
    }
}

void TensorTests::acceptTensor(const TensorFinding& finding)
{
    const TensorComparison& tensor = finding.tensor;
    const double error = finding.distance.relativeError;
    addHarmlessOrigin(finding, true);
    m_gainTest.addTensor({m_step, getSequenceIndex(tensor)}, tensor, finding.distance, finding.inputs,
                         *m_rounding.model);
    m_errorBound.acceptTensor(tensor, error);
    // Bits that differ are an input difference, even if the sketch rounds it away.
    const bool hasOtherBits =
        !tensor.isBitIdentical && m_stepTensors->sameSharding && tensor.getPhase() != Phase::Backward;
    m_dataflow.addTensor(tensor, std::max(error, hasOtherBits ? 2 * shardSummationError : 0));
    if (tensor.getRole() != TensorRole::Gradient && isFloatingPoint(tensor.b.type)) {
        m_maxActivationError = std::max(m_maxActivationError, error);
        m_activationErrors.push_back(error);
    }
}

void TensorTests::ignoreTensor(const TensorFinding& finding)
{
    addHarmlessOrigin(finding, false);
    if (finding.tensor.getRole() == TensorRole::Input && finding.distance.relativeError >= uncorrelatedError) {
        m_isIgnoredArgument[finding.tensor.tensorIndex] = true;
    }
    // Later tensors dilute an error in some elements, such as padding, but undo another layout or encoding at once.
    const double error = finding.distance.relativeError;
    const bool isUnexplained =
        finding.tensor.getPhase() != Phase::Backward && error > 2 * m_rounding.model->tolerance &&
        error < uncorrelatedError && error > gain::minAmplificationRatio * finding.inputs.error &&
        finding.tensor.b.width > 1 && !finding.distance.isScaled && !finding.tensor.hasFlag(TensorRecord::NonSmooth);
    if (isUnexplained && m_rounding.model != &float32Rounding && !m_dilutedError) {
        m_dilutedError = makeTensorDivergence(finding);
    }
    m_dataflow.addTensor(finding.tensor, error < uncorrelatedError ? error : 0);
}

} // namespace rundiff::tracing
