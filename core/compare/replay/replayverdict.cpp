#include "core/compare/replay/replayverdict.h"

#include "core/compare/trace/tracecomparison.h"

#include <algorithm>
#include <utility>

namespace rundiff::replay {
namespace {

/// Whether every step of chooseReplaySteps() was replayed completely, and has only rounding error.
bool rulesOutFault(const ReplayResult& result, const Trace& traceA, const tracing::TraceComparison& traces)
{
    const auto isReplayed = [&](std::int64_t stepIndex) {
        return std::ranges::any_of(result.steps, [&](const StepResult& step) {
            return step.step == stepIndex && !step.selectedModule && step.omissions.empty();
        });
    };
    return listFindings(result, FindingKind::Unresolved).empty() &&
           std::ranges::all_of(chooseReplaySteps(traceA, &traces), isReplayed);
}

} // namespace

std::optional<Message> checkReplayable(const RunInfo& run)
{
    if (!run.recipe.empty()) {
        return defineMessage("replay.recipe_unsupported",
                             "%1 is a run of a recipe, which cannot be replayed. Rerun both runs with precision=fp32 "
                             "and compare those.")
            .arg(run.name);
    }
    if (run.command.arguments.empty()) {
        return defineMessage("replay.no_command",
                             "%1 has no command to replay. Record both runs with rundiff record -- COMMAND.")
            .arg(run.name);
    }
    if (run.command.exitStatus && !run.command.isProbeAttached) {
        return defineMessage("replay.no_training", "%1 cannot be replayed: the probe found no PyTorch training in it.")
            .arg(run.name);
    }
    if (run.status == RunStatus::Running) {
        return defineMessage("replay.still_running", "%1 is still running, so it cannot be replayed yet.")
            .arg(run.name);
    }
    return std::nullopt;
}

bool coversFault(const tracing::TraceComparison& traces)
{
    using Kind = tracing::TraceDivergence::Kind;
    const tracing::TraceDivergence& fault = traces.fault.value();
    const bool isInTensor = fault.kind == Kind::Tensor || fault.kind == Kind::Summary;
    const bool isInState = fault.kind == Kind::Tensor && fault.site.site.role <= TensorRole::Batch &&
                           fault.location.phase != Phase::Update;
    return isInTensor && !isInState && fault.location.phase > Phase::Data;
}

std::vector<std::int64_t> chooseReplaySteps(const Trace& traceA, const tracing::TraceComparison* traces)
{
    const auto getStep = [](const DivergencePoint& point) { return point.step + (point.phase == Phase::Eval ? 1 : 0); };
    if (traces && traces->fault) {
        return {getStep(traces->fault->location)};
    }
    std::int64_t firstStep = 0;
    if (traces && traces->suspect) {
        firstStep = getStep(traces->suspect->location);
    } else if (traces && traces->unverifiedAttribute) {
        firstStep = traces->unverifiedAttribute->step;
    } else if (traces) {
        firstStep = traces->lateRoundingStep.value_or(0);
    }
    // A skipped update has infinite gradients.
    const auto isSkipped = [&](std::int64_t step) { return traceA.steps[step].flags & StepSummary::UpdateSkipped; };
    std::int64_t lastStep = (traces ? traces->stepCount : std::ssize(traceA.steps)) - 1;
    while (lastStep > 0 && isSkipped(lastStep)) {
        --lastStep;
    }
    while (firstStep < lastStep && isSkipped(firstStep)) {
        ++firstStep;
    }
    return firstStep < lastStep ? std::vector{firstStep, lastStep} : std::vector{firstStep};
}

std::optional<StepFinding> findBorderlineFinding(const ReplayResult& result)
{
    for (const StepFinding& entry : listFindings(result, FindingKind::Unresolved)) {
        if (entry.finding->unresolvedReason == UnresolvedReason::NearTolerance) {
            return entry;
        }
    }
    return std::nullopt;
}

std::optional<MethodVerdict> computeReplayVerdict(const ReplayResult& result, const Run& a,
                                                  const tracing::TraceComparison* traces, MethodVerdict otherVerdict)
{
    MethodVerdict verdict = std::move(otherVerdict);
    const Verdict previousVerdict = std::exchange(verdict.verdict, Verdict::Diverged);
    verdict.basis = Basis::Replay;
    verdict.undecidedReason = UndecidedReason::None;
    // Functions that differ in fp32 may still round to the same bits throughout.
    if (previousVerdict == Verdict::Identical && traces) {
        verdict.verdict = previousVerdict;
        return verdict;
    }
    if (const std::vector<StepFinding> faults = listFindings(result); !faults.empty()) {
        const DivergencePoint point{.step = faults.front().step,
                                    .metric = verdict.firstDivergence.value_or(DivergencePoint()).metric,
                                    .phase = faults.front().finding->phase,
                                    .module = faults.front().finding->module};
        if (traces && traces->fault &&
            (tracing::isEarlier(traces->fault->location, point) ||
             (!coversFault(*traces) && !tracing::isEarlier(point, traces->fault->location)))) {
            return std::nullopt;
        }
        verdict.firstDivergence = point;
        return verdict;
    }
    if (previousVerdict != Verdict::Diverged && findBorderlineFinding(result)) {
        verdict.verdict = Verdict::Undecided;
        verdict.undecidedReason = UndecidedReason::UnverifiedTrace;
        return verdict;
    }
    // With other initial weights or samples, equal functions do not make equal runs.
    const bool hasOtherSeed = traces && traces->rngMismatch && traces->rngMismatch->location.phase <= Phase::Data;
    if (!traces || previousVerdict == Verdict::Diverged || hasOtherSeed || !rulesOutFault(result, *a.trace, *traces)) {
        return std::nullopt;
    }
    verdict.verdict = traces->rngMismatch ? Verdict::Noise : Verdict::Rounding;
    for (MetricVerdict& metric : verdict.metrics) {
        metric.verdict = metric.verdict == Verdict::Undecided ? verdict.verdict : metric.verdict;
    }
    return verdict;
}

} // namespace rundiff::replay
