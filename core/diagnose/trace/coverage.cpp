#include "core/diagnose/trace/coverage.h"

#include "core/diagnose/trace/ruletext.h"
#include "core/diagnose/trace/suspects.h"
#include "core/diagnose/trace/tracequeries.h"
#include "core/run/untraced.h"

#include <algorithm>
#include <set>

namespace rundiff::rules {
namespace {

/// Why the run does not trace the submodules of the blamed module; empty if it does.
std::string findOpaqueReason(const DivergenceContext& context, Side side)
{
    std::vector<std::string> modules = context.scope.getHiddenSubmodules();
    modules.insert(modules.begin(), context.scope.getModule().value_or(""));
    for (const std::string& module : modules) {
        if (const auto& texts = context.scope.getTexts(side, TensorRole::OpaqueRegion, module); !texts.empty()) {
            return std::string(texts.begin()->second);
        }
    }
    // A compiled function has no record, and neither has a trace of format 2.
    const bool isCompiled = std::ranges::any_of(context.getTrace(side).omissions, [](const Message& omission) {
        return omission.id == untraced::compiledModule || omission.id == untraced::compiledFunction;
    });
    return isCompiled && context.divergence.isInOpaqueRegion ? "torch.compile" : "";
}

/// The first setting that exposes more of an opaque region and that the run does not have yet.
std::optional<RerunSuggestion> suggestExposingRerun(const DivergenceContext& context, Side side)
{
    const Run& run = context.getRun(side);
    const std::string reason = findOpaqueReason(context, side);
    if (reason.empty()) {
        return std::nullopt;
    }
    if (reason == "TorchScript") {
        return suggestRerunWithSetting(run, "env.PYTORCH_JIT", std::string("0"));
    }
    if (!run.info.recipe.empty()) {
        return suggestRerunWithSetting(run, setting::cudaGraph, false);
    }
    const std::optional<RerunSuggestion> rerun =
        reason == "torch.compile" ? suggestRerunWithSetting(run, setting::traceCompiled, true) : std::nullopt;
    return rerun ? rerun : suggestRerunWithSetting(run, setting::compile, std::string("false"));
}

void addOpaqueRegionAdvice(const DivergenceContext& context, Cause& cause)
{
    cause.nextAction =
        translate("Causes", "Rerun with the region's submodules traced, and compare again. If only compile=false or "
                            "compile=aot_eager removes the divergence, the compiler causes it.")
            .str();
    setRerunsOfBothSides(cause, {suggestExposingRerun(context, Side::A), suggestExposingRerun(context, Side::B)});
    if (!cause.rerun) {
        cause.nextAction = translate("Causes", "No setting exposes this region. Change the script to call it without "
                                               "compilation, scripting or graph capture, and record both runs again.")
                               .str();
    }
}

/// The tensor arguments of the blamed module that only the run `side` records.
std::vector<std::string> listOneSidedInputs(const DivergenceContext& context, Side side)
{
    std::set<const SiteInfo*> comparedSites;
    for (const tracing::TensorComparison& tensor : context.stepComparison.tensors) {
        comparedSites.insert(selectSide(tensor, side).info);
    }
    const Trace& trace = context.getTrace(side);
    const std::string& module = context.scope.mapModuleName(side, *context.scope.getModule());
    std::set<std::string> slots;
    for (const TensorRecord& record : trace.getTensorRecords(context.step)) {
        const SiteInfo& info = trace.sites[record.siteIndex];
        if (info.site.role == TensorRole::Input && info.site.module == module && !info.className.empty() &&
            (info.site.phase == Phase::Eval) == context.isInPhase(Phase::Eval) && !comparedSites.contains(&info)) {
            slots.insert(info.site.slot);
        }
    }
    return {slots.begin(), slots.end()};
}

void addUncomparedInputsOfRun(const DivergenceContext& context, Side side, std::vector<std::string>& sentences)
{
    const std::string& module = *context.scope.getModule();
    const std::string& name = context.getName(side);
    if (std::ranges::all_of(std::array{TensorRole::Attribute, TensorRole::Argument, TensorRole::Code},
                            [&](TensorRole role) { return context.scope.getTexts(side, role, module).empty(); })) {
        sentences.push_back(
            translate("Causes", "Not compared: %1 has no record of the attributes, arguments and source code of %2.")
                .arg(name, formatModuleName(module)));
    }
    if (const std::vector<std::string> slots = listOneSidedInputs(context, side); !slots.empty()) {
        sentences.push_back(translate("Causes", "Not compared: only %1 records these tensor arguments of %2: %3.")
                                .arg(name, formatModuleName(module), formatTruncatedList(slots)));
    }
    if (hasUntracedTensors(context.getTrace(side))) {
        sentences.push_back(
            translate("Causes", "Not compared: %1 has weights or other tensors that are not traced.").arg(name));
    }
}

} // namespace

std::vector<std::string> listUncomparedInputs(const DivergenceContext& context)
{
    std::vector<std::string> sentences;
    if (context.divergence.isInOpaqueRegion) {
        sentences.push_back(translate("Causes", "Not compared: the tensors inside %1, which is compiled, scripted or "
                                                "captured. Any of its submodules may cause the error.")
                                .arg(formatModuleName(context.divergence.location.module)));
    }
    if (context.tensor && context.scope.getModule()) {
        addUncomparedInputsOfRun(context, Side::A, sentences);
        addUncomparedInputsOfRun(context, Side::B, sentences);
        if (context.isInPhase(Phase::Eval) && context.selectTensors(Phase::Eval, TensorRole::Weight).empty()) {
            sentences.push_back(translate("Causes", "Not compared: the weights that this evaluation uses.").str());
        }
        if (std::ranges::any_of(context.selectTensors(Phase::Init, TensorRole::Weight), [&](const auto* weight) {
                return weight->isNormOnly && weight->getSiteInfo().site.module == context.scope.getModule();
            })) {
            sentences.push_back(
                translate("Causes", "The weights of %1 have different layouts, so only their norms are compared.")
                    .arg(formatModuleName(context.scope.getModule())));
        }
    }
    return sentences;
}

bool hasVerifiedInputs(const DivergenceContext& context)
{
    const auto isOwnInput = [&](const Suspect& suspect) {
        return std::ranges::count(context.scope.getCallers(), suspect.difference.site.site.module) == 0;
    };
    return context.tensor && context.scope.getModule() && listUncomparedInputs(context).empty() &&
           std::ranges::none_of(rankSuspects(context), isOwnInput) &&
           std::ranges::all_of(std::array{"autocast", "autocast_cache", "tf32"}, [&](const char* slot) {
               return context.scope.getInheritedText(Side::A, TensorRole::Precision, slot) ==
                      context.scope.getInheritedText(Side::B, TensorRole::Precision, slot);
           });
}

Cause addCoverage(const DivergenceContext& context, Cause cause)
{
    std::ranges::move(listUncomparedInputs(context), std::back_inserter(cause.evidence));
    const bool isVerified = hasVerifiedInputs(context);
    if (isVerified && context.divergence.inputError == 0) {
        cause.evidence.push_back(
            translate(
                "Causes",
                "The module's recorded inputs are identical: tensors, weights, attributes, arguments and precision.")
                .str());
    }
    if (isVerified && context.scope.hasEqualCode(*context.scope.getModule())) {
        cause.evidence.push_back(
            translate("Causes", "The recorded code, scalar attributes and arguments match. Global variables, hooks, "
                                "other objects and library kernels are not recorded.")
                .str());
    }
    if (context.divergence.isInOpaqueRegion) {
        addOpaqueRegionAdvice(context, cause);
    }
    return suggestFullTraceRerun(context, std::move(cause));
}

} // namespace rundiff::rules
