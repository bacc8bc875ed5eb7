#include "core/compare/trace/evaluationcomparator.h"

#include "core/compare/trace/invariantchecks.h"

#include <algorithm>
#include <cmath>

namespace rundiff::tracing {
namespace {

/// Whether the next evaluation of the trace has the same bits at the site of `side`.
bool isRepeatedInEvaluations(const Trace& trace, const TensorComparison::Side& side)
{
    const TensorRecord& current = *side.records.front();
    const auto laterRecords = std::span(trace.tensorRecords).subspan(&current - trace.tensorRecords.data());
    const auto next = std::ranges::find_if(laterRecords, [&](const TensorRecord& record) {
        return record.siteIndex == current.siteIndex && record.rank == current.rank && record.step > current.step;
    });
    return next != laterRecords.end() && next->fingerprint.hash == current.fingerprint.hash;
}

/// Whether a random subset or sampled noise can explain that `tensor`, the data of an evaluation, differs.
bool mayBeRandomData(const TracePair& pair, const TensorComparison& tensor, TensorSpan tensors)
{
    if (tensor.a.rowCount != tensor.b.rowCount) {
        return true;
    }
    // So many samples of one distribution cannot differ in norm by a factor of 2.
    constexpr std::int64_t minRowCount = 32;
    const bool normDiffers = isFloatingPoint(tensor.b.type) && tensor.b.rowCount >= minRowCount &&
                             std::abs(computeLogNormRatio(tensor)) > std::log(2);
    const bool hasSameLabels = std::ranges::any_of(tensors, [](const TensorComparison* other) {
        return other->getRole() == TensorRole::Batch && other->isBitIdentical && other->getMaxNorm() > 0;
    });
    const bool isDeterministic = hasSameLabels && (isRepeatedInEvaluations(pair.getTraceA(), tensor.a) ||
                                                   isRepeatedInEvaluations(pair.getTraceB(), tensor.b));
    return !normDiffers && !isDeterministic;
}

} // namespace

EvaluationResult compareEvaluation(const TracePair& pair, std::int64_t step, const StepTensors& stepTensors,
                                   const WeightComparator& weightComparator, TensorTests& tests)
{
    std::vector<const TensorComparison*> weights;
    std::vector<const TensorComparison*> tensors;
    EvaluationResult result;
    for (const TensorComparison& tensor : stepTensors.tensors) {
        if (tensor.getPhase() == Phase::Eval) {
            (isReplicated(tensor.getSiteInfo().site) ? weights : tensors).push_back(&tensor);
            if (tensor.getRole() == TensorRole::Output && !tensor.getSiteInfo().hasCaller && tensor.isComparable) {
                result.outputError = std::max(result.outputError, tensor.distance.relativeError);
            }
        }
    }
    const double tolerance = tests.getRounding().getTolerance();
    if (result.outputError > 0 && tests.canAmplify()) {
        result.divergence = weightComparator.compareEvaluationWeights(step, weights);
    }
    ErrorBound& errorBound = tests.getErrorBound();
    errorBound.resetError(weightComparator.getError());
    tests.beginPass();
    for (auto it = tensors.begin(); it != tensors.end() && !result.divergence; ++it) {
        const TensorComparison& tensor = **it;
        const bool isData = tensor.getRole() == TensorRole::Batch || it == tensors.begin();
        if (result.divergence = isData ? findValidationSizeFault(pair, step, tensor) : std::nullopt;
            result.divergence) {
            break;
        }
        const TensorFinding finding = tests.testTensor(tensor, tensor.distance);
        const bool hasEffect = result.outputError > std::min(tolerance, tensor.distance.relativeError / 10) / 10 &&
                               !tests.isAbsorbedArgument(tensor);
        const bool exceedsLimit = finding.exceedsLimit && hasEffect;
        const bool isScaled = tensor.distance.isScaled && tensor.a.rowCount == tensor.b.rowCount;
        const bool usesRng = tensor.a.flags & tensor.b.flags & TensorRecord::UsesRng;
        if ((isData && !tensor.isComparable) ||
            (exceedsLimit && !isScaled && (usesRng || (isData && mayBeRandomData(pair, tensor, tensors))))) {
            return {.usesOtherSamples = true};
        }
        if (finding.hasAttributeFault || (exceedsLimit && !errorBound.mayHaveFlipped(tensor))) {
            result.divergence = tests.makeTensorDivergence(finding);
        } else if (!hasEffect && (finding.exceedsLimit || tensor.distance.relativeError > tolerance)) {
            tests.ignoreTensor(finding);
        } else {
            tests.acceptTensor(finding);
        }
    }
    return result;
}

} // namespace rundiff::tracing
