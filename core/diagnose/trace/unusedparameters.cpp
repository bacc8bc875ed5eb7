// unused_parameters: parameters that receive no gradient in a step.
#include "core/compare/trace/invariantchecks.h"
#include "core/diagnose/trace/gradientflow.h"
#include "core/diagnose/trace/rules.h"
#include "core/diagnose/trace/ruletext.h"
#include "core/diagnose/trace/tracequeries.h"
#include "core/settings/settingnames.h"
#include "core/settings/settings.h"

namespace rundiff::rules {
namespace {

using ParameterNames = std::vector<std::string>;

ParameterNames findUnusedParameters(const Trace& trace, std::int64_t step)
{
    ParameterNames names;
    for (const auto& [name, flow] : collectGradientFlows(trace, step)) {
        if (flow.isUnused) {
            names.push_back(name);
        }
    }
    return names;
}

/// Checks all traced steps, since a randomly dropped layer or a rarely routed expert has a gradient in some of them.
ParameterNames findNeverUsedParameters(const Trace& trace)
{
    std::optional<std::int64_t> step = findNextFullTraceStep(trace, 0);
    while (step && collectGradientFlows(trace, *step).empty() &&
           (trace.steps[*step].flags & StepSummary::UpdateSkipped)) {
        step = findNextFullTraceStep(trace, *step + 1);
    }
    ParameterNames names = step ? findUnusedParameters(trace, *step) : ParameterNames();
    std::vector<bool> hasGradient(trace.sites.size());
    for (const TensorRecord& record : names.empty() ? std::span<const TensorRecord>() : trace.tensorRecords) {
        hasGradient[record.siteIndex] = hasGradient[record.siteIndex] || record.fingerprint.norm > 0;
    }
    for (std::size_t index = 0; index < hasGradient.size(); ++index) {
        if (const TraceSite& site = trace.sites[index].site; hasGradient[index] && site.role == TensorRole::Gradient) {
            std::erase(names, formatParameterName(site));
        }
    }
    return names;
}

Value getFindUnusedSetting(const Run& run)
{
    return run.trace->rankCount > 1 ? getSettingOrNull(run.info.settings, setting::findUnusedParameters) : Value();
}

Cause makeUnusedParametersCause(const Run& run, std::int64_t step, const ParameterNames& names, std::string evidence)
{
    Cause cause{.id = cause_id::unusedParameters,
                .summary =
                    translate("Causes", "No gradient reaches %1 in %2.").arg(formatTruncatedList(names), run.info.name),
                .evidence = {std::move(evidence)},
                .nextAction =
                    translate("Causes", "Check for a layer that forward() skips, a detach(), no_grad() or "
                                        "requires_grad=False. Freeze or remove parameters that should not be trained.")
                        .str(),
                .location = DivergencePoint{.step = step, .phase = Phase::Backward}};
    for (const SiteInfo& info : run.trace->sites) {
        if (info.site.role == TensorRole::Weight && formatParameterName(info.site) == names.front()) {
            cause.location->module = info.site.module;
        }
    }
    if (getFindUnusedSetting(run) != Value()) {
        cause.evidence.push_back(translate("Causes", "find_unused_parameters is %1 in %2.")
                                     .arg(toString(getFindUnusedSetting(run)), run.info.name));
    }
    return cause;
}

/// Without find_unused_parameters, DDP stops all-reducing at the first step that has an unused parameter.
std::optional<Cause> detectUnusedParametersWithoutAllReduce(const Run& run)
{
    const auto step = run.trace && getFindUnusedSetting(run) == Value(false)
                          ? tracing::findPersistentFlags(*run.trace, StepSummary::GradientsOutOfSync)
                          : std::nullopt;
    const ParameterNames names = step ? findUnusedParameters(*run.trace, *step) : ParameterNames();
    if (names.empty()) {
        return std::nullopt;
    }
    Cause cause = makeUnusedParametersCause(
        run, *step, names,
        translate("Causes", "At step %1 DDP waits for their gradients, so it never all-reduces the other gradients.")
            .arg(*step));
    cause.nextAction =
        translate("Causes", "Set find_unused_parameters=True, or freeze or remove these parameters.").str();
    cause.rerun = suggestRerunWithSetting(run, setting::findUnusedParameters, true);
    return cause;
}

} // namespace

std::optional<Cause> detectUnusedParameters(const Run& run)
{
    if (std::optional<Cause> cause = detectUnusedParametersWithoutAllReduce(run); cause || !run.trace) {
        return cause;
    }
    const ParameterNames names = findNeverUsedParameters(*run.trace);
    if (names.empty()) {
        return std::nullopt;
    }
    return makeUnusedParametersCause(
        run, 0, names,
        translate("Causes", "These parameters are in an optimizer, but receive no gradient in any fully traced step.")
            .str());
}

std::optional<Cause> detectUnusedParametersBlockingDdp(const RuleInput& input)
{
    return detectOnOneSide<detectUnusedParametersWithoutAllReduce>(input);
}

std::optional<Cause> detectUnusedParametersOnOneSide(const RuleInput& input)
{
    for (const Side side : sidesByPriority) {
        const Run& run = selectSide(input, side);
        const Run& otherRun = selectSide(input, getOtherSide(side));
        ParameterNames names = run.trace && otherRun.trace ? findNeverUsedParameters(*run.trace) : ParameterNames();
        const GradientFlowMap flows = names.empty() ? GradientFlowMap() : collectGradientFlows(*otherRun.trace, 0);
        std::erase_if(names, [&](const std::string& name) {
            return !flows.contains(name) || flows.at(name).currentRecords.empty();
        });
        if (!names.empty()) {
            return makeUnusedParametersCause(
                run, 0, names,
                translate("Causes", "In %1 these parameters receive a gradient at step %2.")
                    .arg(otherRun.info.name, 0));
        }
    }
    return std::nullopt;
}

std::optional<Cause> detectUnusedParametersInPair(const DivergenceContext& context)
{
    if (!context.tensor || context.divergence.location.phase < Phase::Forward ||
        context.divergence.location.phase > Phase::Gradient) {
        return std::nullopt;
    }
    for (const Side side : sidesByPriority) {
        const GradientFlowMap flows = collectGradientFlows(context.getTrace(side), context.step);
        ParameterNames names;
        for (const tracing::TensorComparison& tensor : context.stepComparison.tensors) {
            const tracing::TensorComparison::Side& thisSide = selectSide(tensor, side);
            const tracing::TensorComparison::Side& otherSide = selectSide(tensor, getOtherSide(side));
            if (flows.empty() || tensor.getPhase() != Phase::Gradient || otherSide.fingerprint.norm == 0 ||
                thisSide.fingerprint.norm > 0) {
                continue;
            }
            // A frozen parameter has no entry in `flows`.
            const std::string name = formatParameterName((thisSide.info ? thisSide : otherSide).info->site);
            if (const auto flow = flows.find(name); flow == flows.end() || flow->second.isUnused) {
                names.push_back(name);
            }
        }
        if (!names.empty()) {
            Cause cause =
                makeUnusedParametersCause(context.getRun(side), context.step, names,
                                          translate("Causes", "In %1 these parameters receive a gradient at step %2.")
                                              .arg(context.getName(getOtherSide(side)), context.step));
            if (context.isInPhase(Phase::Forward)) {
                cause.evidence.push_back(context.describeError());
            }
            return cause;
        }
    }
    return std::nullopt;
}

} // namespace rundiff::rules
