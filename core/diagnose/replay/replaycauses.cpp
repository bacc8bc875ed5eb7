#include "core/diagnose/replay/replaycauses.h"

#include "core/base/stringmatch.h"
#include "core/compare/replay/replayverdict.h"
#include "core/diagnose/causeids.h"
#include "core/diagnose/replay/findingtext.h"
#include "core/diagnose/trace/moduleevidence.h"
#include "core/diagnose/trace/rules.h"
#include "core/diagnose/trace/ruletext.h"

#include <algorithm>
#include <set>
#include <utility>

namespace rundiff::replay {
namespace {

const char* chooseCauseId(const Finding& finding)
{
    if (finding.kind == FindingKind::LessPrecise) {
        return cause_id::precisionDiffers;
    }
    if (finding.inPlaceCallee) {
        return cause_id::inplaceOverwrite;
    }
    switch (finding.phase) {
    case Phase::Update:
        return cause_id::optimizerDiffers;
    case Phase::Gradient:
    case Phase::Backward:
        return finding.factor && !finding.module ? cause_id::gradientScaled : cause_id::backwardDiffers;
    default:
        return cause_id::forwardDiffers;
    }
}

Cause makeFindingCause(const char* id, const StepFinding& fault, const RunNames& names)
{
    const Finding& finding = *fault.finding;
    const std::string module =
        rules::formatModuleName(finding.module) + (finding.className.empty() ? "" : " (" + finding.className + ')');
    return {.id = id,
            .summary = translate("Replay", "In %1, %2.").arg(module, summarizeFinding(finding, names)),
            .evidence = listFindingEvidence(finding, names),
            .nextAction = (finding.kind == FindingKind::LessPrecise
                               ? translate("Replay", "Compute this in float32: disable autocast around it, and cast "
                                                     "only its result.")
                               : translate("Replay", "Compare this code in both runs."))
                              .str(),
            .location = DivergencePoint{.step = fault.step, .phase = finding.phase, .module = finding.module}};
}

/// The traces have the module's attributes, arguments and source, also at a step where no tensor was blamed.
void addTracedInputs(const Run& a, const Run& b, const Comparison& comparison, const Finding& finding, Cause& cause)
{
    if (!comparison.trace || cause.location->step >= comparison.trace->stepCount) {
        return;
    }
    const tracing::TraceDivergence divergence{
        .location = *cause.location,
        .site = {.site = {finding.phase, TensorRole::Output, finding.module.value_or("")},
                 .className = finding.className}};
    const rules::DivergenceContext context({a, b, comparison}, divergence);
    if (std::optional<Cause> attributeCause = rules::detectAttributeDiffersInModule(context)) {
        cause.id = attributeCause->id;
        cause.evidence.insert(cause.evidence.begin(), std::exchange(cause.summary, attributeCause->summary));
        cause.nextAction = std::move(attributeCause->nextAction);
    }
    rules::addModuleEvidence(context, cause);
}

} // namespace

void applyReplayToCauses(const Run& a, const Run& b, Diagnosis& diagnosis)
{
    const Comparison& comparison = diagnosis.comparison;
    std::vector<Cause>& causes = diagnosis.causes;
    if (comparison.basis != Basis::Replay || comparison.verdict == Verdict::Undecided) {
        return;
    }
    if (comparison.verdict != Verdict::Diverged) {
        std::erase_if(causes, [](const Cause& cause) { return cause.id == cause_id::attributeDiffers; });
        return;
    }
    const StepFinding fault = listFindings(*comparison.replay).front();
    Cause cause = makeFindingCause(chooseCauseId(*fault.finding), fault, {comparison.a, comparison.b});
    if (comparison.trace && comparison.trace->fault && !causes.empty() && causes.front().location &&
        causes.front().location->phase == comparison.trace->fault->location.phase) {
        // The first cause explains the traces' fault. If that is the replay's, the rules know more than its size.
        Cause& traceCause = causes.front();
        const DivergencePoint& location = comparison.trace->fault->location;
        const bool isFallback = isOneOf(traceCause.id, {cause_id::forwardDiffers, cause_id::backwardDiffers});
        if (location.module == fault.finding->module && location.phase == fault.finding->phase && !isFallback &&
            comparison.trace->fault->kind == tracing::TraceDivergence::Kind::Tensor) {
            std::ranges::move(cause.evidence, std::back_inserter(traceCause.evidence));
            return;
        }
        causes.erase(causes.begin());
    }
    addTracedInputs(a, b, comparison, *fault.finding, cause);
    std::erase_if(causes,
                  [&](const Cause& other) { return other.id == cause.id || other.id == cause_id::nondeterministic; });
    causes.insert(causes.begin(), std::move(cause));
}

std::string suggestReplayCommand(const Run& a, const Run& b, const Comparison& comparison)
{
    const tracing::TraceComparison* traces = comparison.trace.get();
    if (!traces || checkReplayable(a.info) || checkReplayable(b.info)) {
        return "";
    }
    const auto isReplayed = [&](std::int64_t stepIndex) {
        return std::ranges::any_of(comparison.replay->steps, [&](const StepResult& step) {
            return step.step == stepIndex && !step.selectedModule;
        });
    };
    if (comparison.replay && (!listFindings(*comparison.replay).empty() ||
                              std::ranges::all_of(chooseReplaySteps(*a.trace, traces), isReplayed))) {
        return "";
    }
    const bool hasOtherSeed = traces->rngMismatch && traces->rngMismatch->location.phase <= Phase::Data;
    const bool isOpen = comparison.comparedVerdict == Verdict::Undecided || traces->unverifiedAttribute;
    if (traces->fault ? !coversFault(*traces) : !isOpen || hasOtherSeed) {
        return "";
    }
    std::string command = "rundiff replay " + shellQuote(comparison.a) + ' ' + shellQuote(comparison.b);
    for (const auto& [nameA, nameB] : traces->modulePairs) {
        command.append(" --map ").append(shellQuote(formatAssignment(nameA, Value(nameB))));
    }
    return command;
}

std::vector<Cause> listPrecisionLosses(const RunInfo& run, const ReplayResult& result)
{
    std::vector<Cause> causes;
    std::set<std::string> classNames;
    // A class that is repeated in every layer has one fault.
    for (const StepFinding& fault : listFindings(result)) {
        if (classNames.insert(fault.finding->className).second) {
            causes.push_back(makeFindingCause(cause_id::precisionLoss, fault, {run.name}));
        }
    }
    return causes;
}

} // namespace rundiff::replay
