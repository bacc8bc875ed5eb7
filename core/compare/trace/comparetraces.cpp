#include "core/compare/trace/comparetraces.h"

#include "core/compare/trace/invariantchecks.h"
#include "core/compare/trace/rngmismatch.h"
#include "core/compare/trace/stepcomparator.h"
#include "core/run/fingerprintops.h"

#include <algorithm>

namespace rundiff::tracing {
namespace {

constexpr std::array summarizedPhases{Phase::Data,     Phase::Forward, Phase::Backward,
                                      Phase::Gradient, Phase::Update,  Phase::Eval};

/// The steps after the first fault in which further origins are searched.
constexpr std::int64_t originSearchStepCount = 32;

class TraceComparator {
public:
    TraceComparator(const TracePair& pair, const NumericContext& context)
        : m_pair(pair),
          m_stepComparator(pair, context),
          m_result{.stepCount = pair.getStepCount(),
                   .hasEqualLength = pair.getTraceA().steps.size() == pair.getTraceB().steps.size(),
                   .isLockstep = pair.isLockstep()}
    {
    }

    TraceComparison compareSteps()
    {
        m_invariantFault = findBatchSizeFault(m_pair);
        keepEarlier(m_invariantFault, findOneSidedFault(m_pair));
        keepEarlier(m_invariantFault, findTieFault(m_pair));
        auto nextFullStep = m_pair.getFullTraceSteps().begin();
        const auto shouldContinue = [&](std::int64_t step) {
            if (m_invariantFault && step > m_invariantFault->location.step + std::int64_t{gain::shiftedSampleCount}) {
                return false;
            }
            return m_result.fault ? m_canCompareTensors && step <= m_result.fault->location.step + originSearchStepCount
                                  : m_canCompareTensors || m_canCompareData;
        };
        for (std::int64_t step = 0; step < m_result.stepCount && shouldContinue(step); ++step) {
            const bool isFullStep = nextFullStep != m_pair.getFullTraceSteps().end() && *nextFullStep == step;
            nextFullStep += isFullStep;
            checkSkippedUpdate(step);
            if (!isFullStep || !m_canAmplify) {
                compareSummarizedStep(step, isFullStep);
            }
            if (isFullStep && m_canCompareTensors) {
                compareFullStep(step);
            }
        }
        finalizeResult();
        storeMeasurements();
        return m_result;
    }

private:
    /// At an equal location `candidate` wins, since it is more specific.
    static void keepEarlier(std::optional<TraceDivergence>& earliest, std::optional<TraceDivergence> candidate)
    {
        if (candidate && (!earliest || !isEarlier(earliest->location, candidate->location))) {
            earliest = std::move(candidate);
        }
    }

    static bool precedesFault(const TraceDivergence& candidate, const TraceDivergence& fault)
    {
        const bool isInSamePass = !isEarlier(fault.location, candidate.location) &&
                                  fault.location.phase != Phase::Gradient && fault.location.phase != Phase::Update;
        return isEarlier(candidate.location, fault.location) ||
               (isInSamePass && candidate.sequenceIndex < fault.sequenceIndex);
    }

    /// A loss scaler skipping an update is normal, but if only one run does, later steps are not comparable.
    void checkSkippedUpdate(std::int64_t step)
    {
        if ((m_pair.getTraceA().steps[step].flags ^ m_pair.getTraceB().steps[step].flags) &
                StepSummary::UpdateSkipped &&
            !m_result.isLockstep) {
            recordDifference({.step = step, .phase = Phase::Update});
            m_canCompareTensors = m_canAmplify = m_isVerified = false;
        }
    }

    void recordDifference(const DivergencePoint& point)
    {
        if (!m_result.firstDifference) {
            m_result.firstDifference = point;
        }
    }

    void recordDivergence(TraceDivergence divergence)
    {
        recordDifference(divergence.location);
        m_isVerified = false;
        if (!divergence.isRngMismatch) {
            // A change between two updates belongs to the earlier one, but is visible only in the next step.
            m_canAmplify &= divergence.location.phase == Phase::Eval && !m_result.fault;
            if (!m_result.fault || precedesFault(divergence, *m_result.fault)) {
                m_result.fault = std::move(divergence);
            }
            return;
        }
        m_canCompareData &= divergence.location.phase != Phase::Data;
        m_canCompareTensors = m_canAmplify = false;
        if (!m_result.rngMismatch) {
            m_result.rngMismatch = std::move(divergence);
        }
    }

    void compareFullStep(std::int64_t step)
    {
        const StepTensors stepTensors = m_pair.readStep(step);
        if ((m_pair.getTraceA().steps[step].flags ^ m_pair.getTraceB().steps[step].flags) &
            StepSummary::UpdateSkipped) {
            return;
        }
        const bool isExact = step > 0 && !m_result.firstDifference;
        m_result.sameSharding &= stepTensors.sameSharding;
        if (!m_result.firstDifference) {
            recordFirstDifference(step, stepTensors);
        }
        const StepResult result =
            m_stepComparator.compareStep(step, stepTensors, {isExact, m_isVerified, m_canAmplify});
        m_result.evaluationDiffers |= result.evaluationDiffers;
        m_isVerified &= result.isVerified;
        m_canAmplify &= !result.isSaturated;
        m_canCompareTensors &= m_canAmplify || !result.isGainSaturated;
        if (step == 0) {
            calibratePhases(stepTensors);
        }
        TensorTests& tests = m_stepComparator.getTests();
        if (result.divergence) {
            if (!result.divergence->isRngMismatch) {
                tests.getOrigins().addOrigin(*result.divergence, true, true);
            }
            recordDivergence(*result.divergence);
        } else if (m_isVerified) {
            m_result.lastVerifiedStep = step;
            m_result.maxForwardError = std::max(m_result.maxForwardError, result.forwardError);
            m_activationErrors.emplace_back(step, result.activationError);
        }
        for (const TraceDivergence& shift : result.gainShifts.faults) {
            tests.getOrigins().addOrigin(shift, true, true);
            recordDivergence(shift);
        }
        addSuspect(tests.getDilutedError());
        addSuspect(result.gainShifts.suspect);
        const RoundingModel& model = *tests.getRounding().model;
        m_result.isHalfPrecision |= &model != &float32Rounding;
        if (isExact && step >= equal_inputs::minIdenticalStepCount && &model != &float32Rounding &&
            result.activationError > equal_inputs::minUnitFraction * model.unit) {
            m_result.lateRoundingStep = step;
        }
    }

    /// After the verified steps, drift can explain a suspect.
    void addSuspect(const std::optional<TraceDivergence>& suspect)
    {
        if (suspect && !m_result.suspect && suspect->location.step <= m_result.lastVerifiedStep.value_or(-1) + 1) {
            m_result.suspect = suspect;
        }
    }

    void recordFirstDifference(std::int64_t step, const StepTensors& stepTensors)
    {
        const TensorComparison* first = nullptr;
        const auto getSortKey = [](const TensorComparison& tensor) {
            return std::tuple(tensor.getPhase() == Phase::Eval, tensor.updateIndex, tensor.getPhase());
        };
        for (const TensorComparison& tensor : stepTensors.tensors) {
            // Different shards of the same batch have different hashes, and sums with different rounding.
            const bool isResharding =
                !stepTensors.sameSharding && !isReplicated(tensor.getSiteInfo().site) &&
                tensor.distance.relativeError < (tensor.getPhase() == Phase::Data ? dataTolerance : 1e-7);
            // A transposed or fused copy of the initial weights has another hash.
            const bool isRelayout = step == 0 && tensor.getPhase() == Phase::Init && tensor.isNormOnly;
            if (!tensor.isBitIdentical && !isResharding && !isRelayout &&
                (!first || getSortKey(tensor) < getSortKey(*first))) {
                first = &tensor;
            }
        }
        if (first) {
            DivergencePoint point = makeDivergence(m_pair, step, *first, first->distance, 0).location;
            if (step > 0 && point.phase == Phase::Init) {
                point.step -= first->updateIndex == 0;
                point.phase = Phase::Update;
            }
            recordDifference(point);
        }
    }

    /// Excludes phases whose summaries differ at step 0 without a downstream effect.
    void calibratePhases(const StepTensors& firstStepTensors)
    {
        for (const Phase phase : summarizedPhases) {
            const double error = computeRelativeDistance(m_pair.getTraceA().steps[0].getPhase(phase),
                                                         m_pair.getTraceB().steps[0].getPhase(phase));
            m_isPhaseComparable.at(static_cast<std::size_t>(phase)) =
                m_pair.areSummariesComparable(phase, firstStepTensors) && (error < 0.01 || phase == Phase::Eval);
        }
    }

    double computePhaseError(std::int64_t step, Phase phase) const
    {
        const FingerprintSummary& a = m_pair.getTraceA().steps[step].getPhase(phase);
        const FingerprintSummary& b = m_pair.getTraceB().steps[step].getPhase(phase);
        const bool isComparable = a.hash != 0 && b.hash != 0 && m_isPhaseComparable.at(static_cast<std::size_t>(phase));
        return isComparable ? computeRelativeDistance(a, b) : 0;
    }

    TraceDivergence makeSummaryDivergence(std::int64_t step, Phase phase, bool isRngMismatch = false) const
    {
        const StepSummary& a = m_pair.getTraceA().steps[step];
        const StepSummary& b = m_pair.getTraceB().steps[step];
        return {.kind = TraceDivergence::Kind::Summary,
                .location = {step, {}, a.getPhase(phase).norm, b.getPhase(phase).norm, phase},
                .distance = {.relativeError = computePhaseError(step, phase)},
                .isRngMismatch = isRngMismatch};
    }

    void compareSummarizedStep(std::int64_t step, bool isFullStep)
    {
        const StepSummary& a = m_pair.getTraceA().steps[step];
        const StepSummary& b = m_pair.getTraceB().steps[step];
        const bool isExact = !m_result.firstDifference;
        // Without a data loader, the data may depend on the weights, as in reinforcement learning.
        m_canCompareData &= m_isVerified || (a.flags & b.flags & StepSummary::FromDataLoader);
        if (m_canCompareData && computePhaseError(step, Phase::Data) > dataTolerance) {
            const StepTensors data = isFullStep ? m_pair.readStep(step, 1, Phase::Data) : StepTensors();
            recordDivergence(makeSummaryDivergence(step, Phase::Data, isDataRngMismatch(m_pair, step, data.tensors)));
            return;
        }
        if (!m_isVerified) {
            return;
        }
        const double tolerance = m_stepComparator.getTests().getRounding().getTolerance();
        const bool isUpdateSkipped = a.flags & StepSummary::UpdateSkipped;
        for (const Phase phase : summarizedPhases) {
            if (a.getPhase(phase).hash == b.getPhase(phase).hash ||
                (isUpdateSkipped && (phase == Phase::Backward || phase == Phase::Gradient))) {
                continue;
            }
            const double error = computePhaseError(step, phase);
            if (error > 0) {
                recordDifference(makeSummaryDivergence(step, phase).location);
            }
            // Without per-module records, a fault differs from a ReLU flip only if all earlier steps are bit-identical.
            if (isExact && error > (phase == Phase::Update ? 3e-6 : tolerance)) {
                const bool isRngMismatch = phase != Phase::Update && a.rngStateHash != b.rngStateHash;
                recordDivergence(makeSummaryDivergence(step, phase, isRngMismatch));
                return;
            }
            m_isVerified &= error <= std::max(1e-4, tolerance);
            m_result.maxForwardError = std::max(m_result.maxForwardError, m_isVerified ? error : 0);
        }
        if (m_isVerified) {
            m_result.lastVerifiedStep = step;
        }
    }

    void storeMeasurements()
    {
        TensorTests& tests = m_stepComparator.getTests();
        addSuspect(tests.getGainTest().findUnconfirmedShift());
        m_result.origins = tests.getOrigins().getSortedOrigins();
        double maxError = m_result.maxForwardError;
        for (const auto& [step, error] : m_activationErrors) {
            maxError = std::max(maxError, step <= m_result.lastVerifiedStep ? error : 0);
        }
        // A sketch may underestimate an error by a factor of two.
        m_result.minDetectableError = m_result.firstDifference ? 2 * std::max(maxError, float32Rounding.unit) : 0;
        if (m_result.fault) {
            m_result.lateRoundingStep.reset();
            m_result.suspect.reset();
        } else if (!m_result.rngMismatch) {
            m_result.unverifiedAttribute = tests.getAttributeTest().getUnverifiedAttribute();
        }
    }

    void finalizeResult()
    {
        std::optional<TraceDivergence>& fault = m_result.fault;
        const std::int64_t lastVerifiedStep = m_result.lastVerifiedStep.value_or(-1);
        // At an equal location, the tensor provides the module and rank, and the invariant check provides the kind.
        const auto addFault = [&](std::optional<TraceDivergence> candidate) {
            if (candidate && fault && !isEarlier(fault->location, candidate->location) &&
                !isEarlier(candidate->location, fault->location)) {
                candidate->location.rank = fault->location.rank;
                candidate->location.module = candidate->kind == TraceDivergence::Kind::Option
                                                 ? fault->location.module
                                                 : candidate->location.module;
            }
            keepEarlier(fault, std::move(candidate));
        };
        if (std::optional<TraceDivergence> modeFault = findModeFault(m_pair, lastVerifiedStep);
            modeFault && (!fault || isEarlier(modeFault->location, fault->location))) {
            fault = modeFault;
        }
        addFault(findOptionFault(m_pair, m_stepComparator.getCompensation(), lastVerifiedStep, true));
        addFault(m_invariantFault);
        if (!fault) {
            // Different random numbers change the evaluations, and thus any learning rate that depends on them.
            m_result.unverifiedOption =
                m_result.rngMismatch
                    ? std::nullopt
                    : findOptionFault(m_pair, m_stepComparator.getCompensation(), lastVerifiedStep, false);
            return;
        }
        if (!m_result.firstDifference || isEarlier(fault->location, *m_result.firstDifference)) {
            m_result.firstDifference = fault->location;
        }
        if (m_result.rngMismatch && !isEarlier(m_result.rngMismatch->location, fault->location)) {
            m_result.rngMismatch.reset();
        }
        if (lastVerifiedStep >= fault->location.step) {
            m_result.lastVerifiedStep =
                fault->location.step > 0 ? std::optional(fault->location.step - 1) : std::nullopt;
        }
    }

    const TracePair& m_pair;
    StepComparator m_stepComparator;
    TraceComparison m_result;
    /// A fault that is detectable without comparing tensor values.
    std::optional<TraceDivergence> m_invariantFault;
    std::array<bool, static_cast<std::size_t>(Phase::Logging)> m_isPhaseComparable{};
    /// For each verified step that is fully traced.
    std::vector<std::pair<std::int64_t, double>> m_activationErrors;
    /// False once drift or an RNG mismatch prevents the comparison.
    bool m_canCompareTensors = true;
    bool m_canAmplify = true;
    bool m_canCompareData = true;
    bool m_isVerified = true;
};

} // namespace

std::optional<TraceComparison> compareTraces(const Trace& a, const Trace& b, const NumericContext& context,
                                             const ModulePairs& modulePairs)
{
    const TracePair pair(a, b, modulePairs);
    if (pair.getStepCount() == 0 || pair.getFullTraceSteps().empty() || pair.getFullTraceSteps().front() != 0) {
        return std::nullopt;
    }
    const auto isWeightOrOutput = [](const TensorComparison& tensor) {
        return tensor.getRole() == TensorRole::Weight || tensor.getRole() == TensorRole::Output;
    };
    if (std::ranges::none_of(pair.readStep(0).tensors, isWeightOrOutput)) {
        return std::nullopt;
    }
    TraceComparison result = TraceComparator(pair, context).compareSteps();
    result.modulePairs = modulePairs;
    result.omissions = a.omissions;
    std::ranges::copy_if(b.omissions, std::back_inserter(result.omissions), [&](const Message& omission) {
        return std::ranges::find(a.omissions, omission) == a.omissions.end();
    });
    return result;
}

} // namespace rundiff::tracing
