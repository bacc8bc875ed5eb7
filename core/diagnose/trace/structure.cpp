// structure_differs: the models differ in the number, shapes or ties of their parameters.
#include "core/compare/trace/textdifferences.h"
#include "core/diagnose/trace/rules.h"
#include "core/diagnose/trace/ruletext.h"
#include "core/diagnose/trace/tracequeries.h"

#include <algorithm>
#include <set>

namespace rundiff::rules {
namespace {

using tracing::TensorComparison;

constexpr std::string_view tiePrefix = "tied to ";
constexpr TranslatableString modelSizeAdvice =
    translate("Causes", "Compare the model configurations. If the models differ intentionally, compare several seeds "
                        "of each.");

std::optional<Cause> explainByTie(const DivergenceContext& context)
{
    const bool isStructureFault = context.divergence.kind == tracing::TraceDivergence::Kind::Structure;
    std::vector<tracing::TextDifference> ties = tracing::findTextDifferences(context.tracePair, context.step);
    std::erase_if(ties, [](const tracing::TextDifference& difference) {
        return difference.site.site.role != TensorRole::Structure || difference.a.empty() || difference.b.empty() ||
               difference.a.starts_with(tiePrefix) == difference.b.starts_with(tiePrefix);
    });
    if (ties.empty() || (!isStructureFault && !context.isInPhase(Phase::Init))) {
        return std::nullopt;
    }
    const Side side = toSide(ties.front().b.starts_with(tiePrefix));
    Cause cause = context.makeCause(cause_id::structureDiffers,
                                    translate("Causes", "%1 is tied to %2 in %3, but is a separate parameter in %4.")
                                        .arg(formatParameterName(ties.front().site.site),
                                             selectSide(ties.front(), side).substr(tiePrefix.size()),
                                             context.getName(side), context.getName(getOtherSide(side))));
    std::vector<std::string> names;
    std::ranges::transform(ties, std::back_inserter(names),
                           [](const tracing::TextDifference& tie) { return formatParameterName(tie.site.site); });
    cause.evidence = {translate("Causes", "From step %1, these parameters are tied in only one run: %2.")
                          .arg(ties.front().step, formatTruncatedList(names))};
    cause.nextAction = translate("Causes", "Tie the weights again after to_empty(), load_state_dict(assign=True), "
                                           "resizing or sharding, and before the optimizer is created.")
                           .str();
    return cause;
}

std::optional<Cause> explainByShape(const DivergenceContext& context)
{
    if (!context.isInPhase(Phase::Init)) {
        return std::nullopt;
    }
    const auto countElements = [](const TensorComparison::Side& side) { return side.width; };
    const std::vector<const TensorComparison*> weights = context.selectTensors(Phase::Init, TensorRole::Weight);
    const auto resizedWeight = std::ranges::find_if(weights, [&](const TensorComparison* weight) {
        return weight->a.info && weight->b.info && !weight->isComparable &&
               countElements(weight->a) != countElements(weight->b);
    });
    if (resizedWeight == weights.end()) {
        return std::nullopt;
    }
    const TensorComparison& weight = **resizedWeight;
    const TraceSite& site = weight.getSiteInfo().site;
    Cause cause =
        context.makeCause(cause_id::structureDiffers, translate("Causes", "%1 and %2 train models of different sizes.")
                                                          .arg(context.getName(Side::A), context.getName(Side::B)));
    cause.evidence = {translate("Causes", "%1 has %2 elements in %3 and %4 in %5.")
                          .arg(formatParameterName(site), countElements(weight.a), context.getName(Side::A),
                               countElements(weight.b), context.getName(Side::B))};
    const auto& textsA = context.scope.getTexts(Side::A, TensorRole::Structure, site.module, Phase::Init);
    const auto& textsB = context.scope.getTexts(Side::B, TensorRole::Structure, site.module, Phase::Init);
    if (textsA.contains(site.slot) && textsB.contains(site.slot)) {
        cause.evidence.push_back(translate("Causes", "%1 is %2 in %3 and %4 in %5.")
                                     .arg(formatParameterName(site), textsA.at(site.slot), context.getName(Side::A),
                                          textsB.at(site.slot), context.getName(Side::B)));
    }
    cause.nextAction = modelSizeAdvice.str();
    addSettingEvidence(cause, context.input, {"sizes"});
    return cause;
}

struct UnmatchedParameters {
    std::vector<std::string> names;
    std::int64_t elementCount = 0;
    /// Of all the model's parameters.
    std::int64_t totalElementCount = 0;
};

/// The modules whose parameters can affect the divergent tensor and no earlier one. Unset: all modules.
std::optional<std::set<std::string>> listContributingModules(const DivergenceContext& context, Side side)
{
    if (context.isInPhase(Phase::Init)) {
        return std::nullopt;
    }
    const std::string& module = context.scope.mapModuleName(side, *context.scope.getModule());
    std::set<std::string> modules{module};
    // A caller's first record precedes those of the modules that it calls.
    for (const SiteInfo& info : context.getTrace(side).sites) {
        if (info.hasCaller && modules.contains(info.caller) &&
            context.scope.getClassName(getOtherSide(side), info.site.module).empty()) {
            modules.insert(info.site.module);
        }
    }
    return modules;
}

UnmatchedParameters findUnmatchedParameters(const DivergenceContext& context, Side side)
{
    std::set<const SiteInfo*> matchedSites;
    for (const TensorComparison& tensor : context.stepComparison.tensors) {
        matchedSites.insert(selectSide(tensor, side).info);
    }
    const std::optional<std::set<std::string>> modules = listContributingModules(context, side);
    const Trace& trace = context.getTrace(side);
    UnmatchedParameters parameters;
    std::set<const SiteInfo*> visitedSites;
    for (const TensorRecord& record : trace.getTensorRecords(context.step)) {
        const SiteInfo& info = trace.sites[record.siteIndex];
        if (info.site.phase != Phase::Init || info.site.role != TensorRole::Weight ||
            !visitedSites.insert(&info).second) {
            continue;
        }
        parameters.totalElementCount += record.width;
        if (!matchedSites.contains(&info) && (!modules || modules->contains(info.site.module))) {
            parameters.names.push_back(formatParameterName(info.site));
            parameters.elementCount += record.width;
        }
    }
    return parameters;
}

std::optional<Cause> explainByCount(const DivergenceContext& context)
{
    const bool isInModule = context.isInPhase(Phase::Forward) && context.scope.getModule();
    if (!context.tensor || (!context.isInPhase(Phase::Init) && !isInModule)) {
        return std::nullopt;
    }
    const PerSide<UnmatchedParameters> parameters{findUnmatchedParameters(context, Side::A),
                                                  findUnmatchedParameters(context, Side::B)};
    // Renamed, fused and split weights leave the total unchanged, and untraced weights are unknown.
    const Side side = toSide(parameters.b.elementCount > parameters.a.elementCount);
    const std::vector<const TensorComparison*> weights = context.selectTensors(Phase::Init, TensorRole::Weight);
    if (parameters.a.names.empty() == parameters.b.names.empty() || weights.empty() ||
        parameters.a.totalElementCount == parameters.b.totalElementCount ||
        hasUntracedTensors(context.getTrace(getOtherSide(side)))) {
        return std::nullopt;
    }
    const UnmatchedParameters& extraParameters = selectSide(parameters, side);
    Cause cause = context.makeCause(cause_id::structureDiffers,
                                    translate("Causes", "Only %1 has these parameters: %2.")
                                        .arg(context.getName(side), formatTruncatedList(extraParameters.names)));
    cause.evidence = {
        context.describeError(),
        translate("Causes", "These parameters have %1 elements in total.").arg(extraParameters.elementCount)};
    cause.nextAction = modelSizeAdvice.str();
    return cause;
}

} // namespace

std::optional<Cause> detectStructureDiffers(const DivergenceContext& context)
{
    for (const auto explain : {explainByTie, explainByShape, explainByCount}) {
        if (std::optional<Cause> cause = explain(context)) {
            return cause;
        }
    }
    return std::nullopt;
}

} // namespace rundiff::rules
