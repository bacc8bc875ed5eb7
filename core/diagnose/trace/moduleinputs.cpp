// attribute_differs and argument_differs: the blamed module is configured or called differently.
#include "core/diagnose/trace/rules.h"
#include "core/diagnose/trace/ruletext.h"
#include "core/diagnose/trace/suspects.h"

#include <algorithm>

namespace rundiff::rules {
namespace {

constexpr TranslatableString attributeSummary = translate("Causes", "The attribute %1 of %2 differs: %3 → %4.");
constexpr TranslatableString attributeAdvice =
    translate("Causes", "Give %1 the same value in both runs. Check the constructor's arguments and defaults, the "
                        "configuration, and code that assigns it later.");

/// The most likely suspect, if it has `role` and at least `minRank`.
std::optional<tracing::TextDifference> findTopSuspect(const DivergenceContext& context, TensorRole role,
                                                      Suspect::Rank minRank)
{
    // Random initial weights differ whatever the attributes are, but a buffer is computed from them.
    if (!context.tensor || (context.isInPhase(Phase::Init) && context.tensor->getRole() != TensorRole::Buffer)) {
        return std::nullopt;
    }
    const std::vector<Suspect> suspects = rankSuspects(context);
    const bool isMatch =
        !suspects.empty() && suspects.front().rank <= minRank && suspects.front().difference.site.site.role == role;
    return isMatch ? std::optional(suspects.front().difference) : std::nullopt;
}

Cause makeAttributeCause(const DivergenceContext& context, const tracing::TextDifference& difference)
{
    const TraceSite& site = difference.site.site;
    Cause cause = context.makeCause(
        cause_id::attributeDiffers,
        attributeSummary.arg(site.slot, context.describeModule(site.module), difference.a, difference.b));
    cause.nextAction = attributeAdvice.arg(site.slot);
    return cause;
}

std::optional<Cause> explainByAttribute(const DivergenceContext& context, Suspect::Rank minRank)
{
    const std::optional<tracing::TextDifference> difference = findTopSuspect(context, TensorRole::Attribute, minRank);
    if (!difference) {
        return std::nullopt;
    }
    const TraceSite& site = difference->site.site;
    Cause cause = makeAttributeCause(context, *difference);
    cause.evidence = {context.describeError(),
                      translate("Causes", "From step %1, %2 is %3 in %4 and %5 in %6.")
                          .arg(difference->step, site.slot, difference->a, context.getName(Side::A), difference->b,
                               context.getName(Side::B))};
    const std::string identifier = getSlotIdentifier(site.slot);
    std::vector<Difference> settings;
    std::ranges::copy_if(context.input.comparison.differences, std::back_inserter(settings),
                         [&](const Difference& setting) {
                             return setting.kind == DifferenceKind::Setting &&
                                    setting.key.ends_with('.' + identifier) && !setting.key.starts_with("optimizer.");
                         });
    cause.rerun = suggestRevertRerun(context.input, settings);
    return cause;
}

/// The parameter name of the divergent Input. The probe declares a positional one by the Argument site "INDEX=NAME".
std::string findArgumentName(const DivergenceContext& context)
{
    const TraceSite& site = context.divergence.site.site;
    const std::string prefix = getSlotIdentifier(site.slot) + '=';
    for (const SiteInfo& info : context.getTrace(Side::B).sites) {
        if (info.site.role == TensorRole::Argument && info.site.module == site.module &&
            info.site.slot.starts_with(prefix)) {
            return info.site.slot.substr(prefix.size());
        }
    }
    return site.slot;
}

/// Whether the divergent tensor is the loss's labels, or a named argument other than a module's main input.
bool divergesInArgument(const DivergenceContext& context)
{
    const tracing::TensorComparison* tensor = context.tensor;
    if (!tensor || tensor->getRole() != TensorRole::Input) {
        return false;
    }
    const SiteInfo& info = tensor->getSiteInfo();
    const std::vector<const tracing::TensorComparison*> inputs =
        context.selectTensors(tensor->getPhase(), TensorRole::Input);
    if (tensor->getPhase() == Phase::Data) {
        const auto matches = [&](const tracing::TensorComparison* other) {
            return other->getSiteInfo().site.slot == "labels" || other->distance.relativeError < 1e-5;
        };
        const auto isEqual = [](const tracing::TensorComparison* other) {
            return other->distance.relativeError < 1e-5;
        };
        return info.site.slot == "labels" && std::ranges::all_of(inputs, matches) &&
               std::ranges::all_of(context.selectTensors(Phase::Data, TensorRole::Batch), isEqual);
    }
    if (info.site.slot.starts_with("loss.")) {
        return true;
    }
    const auto firstInput = std::ranges::find(inputs, tensor->moduleIndex, &tracing::TensorComparison::moduleIndex);
    return info.hasCaller && findArgumentName(context).find_first_not_of("0123456789.#") != std::string::npos &&
           (*firstInput)->siteIndex != tensor->siteIndex &&
           getSlotIdentifier((*firstInput)->getSiteInfo().site.slot) != getSlotIdentifier(info.site.slot);
}

Cause makeArgumentValueCause(const DivergenceContext& context)
{
    const TraceSite& site = context.divergence.site.site;
    const bool isLabel = isLabelSite(site);
    Cause cause = context.makeCause(
        cause_id::argumentDiffers,
        (isLabel ? translate("Causes", "The loss receives different labels.")
                 : translate("Causes", "The argument %1 of %2 has different values, computed in %3."))
            .arg(findArgumentName(context), context.describeModule(site.module), context.describeModule()));
    cause.evidence = {context.describeError()};
    cause.nextAction =
        (isLabel ? translate("Causes", "Compare how the labels are shifted, masked and padded before the loss.")
                 : translate("Causes", "Compare how the calling code computes %1."))
            .arg(findArgumentName(context));
    return cause;
}

} // namespace

std::optional<Cause> detectAttributeDiffersByNumber(const DivergenceContext& context)
{
    return explainByAttribute(context, Suspect::Rank::Numeric);
}

std::optional<Cause> detectAttributeDiffers(const DivergenceContext& context)
{
    return explainByAttribute(context, Suspect::Rank::Possible);
}

std::optional<Cause> detectAttributeDiffersInModule(const DivergenceContext& context)
{
    const std::vector<Suspect> suspects = rankSuspects(context);
    if (suspects.empty() || suspects.front().rank > Suspect::Rank::Likely ||
        suspects.front().difference.site.site.role != TensorRole::Attribute) {
        return std::nullopt;
    }
    return makeAttributeCause(context, suspects.front().difference);
}

std::optional<Cause> detectAttributeDiffersUnverified(const RuleInput& input)
{
    if (!input.comparison.trace || !input.comparison.trace->unverifiedAttribute ||
        input.comparison.trace->unverifiedAttribute->site.site.role != TensorRole::Attribute) {
        return std::nullopt;
    }
    const tracing::TextDifference& difference = *input.comparison.trace->unverifiedAttribute;
    const TraceSite& site = difference.site.site;
    return Cause{
        .id = cause_id::attributeDiffers,
        .summary = translate("Causes", "Suspected: %1")
                       .arg(attributeSummary.arg(site.slot, formatModuleName(site.module), difference.a, difference.b)),
        .evidence = {translate("Causes", "The module's inputs already differ by rounding error, which hides the "
                                         "effect of this attribute.")
                         .str()},
        .nextAction = attributeAdvice.arg(site.slot),
        .location = DivergencePoint{.step = difference.step, .phase = site.phase, .module = site.module}};
}

std::optional<Cause> detectArgumentDiffers(const DivergenceContext& context)
{
    const std::optional<tracing::TextDifference> difference =
        findTopSuspect(context, TensorRole::Argument, Suspect::Rank::Possible);
    if (!difference) {
        return divergesInArgument(context) ? std::optional(makeArgumentValueCause(context)) : std::nullopt;
    }
    const TraceSite& site = difference->site.site;
    const bool isOneSided = difference->a == "None" || difference->b == "None";
    Cause cause = context.makeCause(cause_id::argumentDiffers,
                                    (isOneSided ? translate("Causes", "Only %5 passes the argument %1 to %2.")
                                                : translate("Causes", "The argument %1 of %2 differs: %3 → %4."))
                                        .arg(site.slot, context.describeModule(site.module), difference->a,
                                             difference->b, context.getName(toSide(difference->a == "None"))));
    cause.evidence = {context.describeError(),
                      translate("Causes", "From step %1, %2 is %3 in %4 and %5 in %6.")
                          .arg(difference->step, site.slot, difference->a, context.getName(Side::A), difference->b,
                               context.getName(Side::B))};
    cause.nextAction =
        translate("Causes", "Pass the same %1 in both runs. Compare the calling code, and the collate function if "
                            "the argument comes from the batch.")
            .arg(getSlotIdentifier(site.slot));
    return cause;
}

} // namespace rundiff::rules
