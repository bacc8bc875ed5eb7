#include "core/diagnose/trace/moduleevidence.h"

#include "core/base/stringmatch.h"
#include "core/diagnose/trace/ruletext.h"
#include "core/diagnose/trace/suspects.h"

#include <algorithm>

namespace rundiff::rules {
namespace {

constexpr std::size_t maxListedSuspectCount = 5;
constexpr std::size_t maxSourceDiffCount = 4;

/// By slot. A run without the slot has an empty text.
using CodeTexts = std::map<std::string, PerSide<std::string_view>>;

CodeTexts pairCodeTexts(const BlamedScope::SlotTexts& a, const BlamedScope::SlotTexts& b)
{
    CodeTexts pairs;
    for (const auto& [slot, text] : a) {
        pairs[slot].a = text;
    }
    for (const auto& [slot, text] : b) {
        pairs[slot].b = text;
    }
    return pairs;
}

std::optional<SourceDiff> compareCodeTexts(const DivergenceContext& context, const std::string& name,
                                           const PerSide<std::string_view>& texts, const SourceDiffOptions& options)
{
    return compareSource(name, {context.getRun(Side::A).info, texts.a}, {context.getRun(Side::B).info, texts.b},
                         options);
}

std::vector<SourceDiff> compareFunctions(const DivergenceContext& context, const std::string& module, Phase phase)
{
    const CodeTexts pairs = pairCodeTexts(context.scope.getTexts(Side::A, TensorRole::Code, module, phase),
                                          context.scope.getTexts(Side::B, TensorRole::Code, module, phase));
    const bool isComparable = std::ranges::any_of(
        pairs, [](const auto& entry) { return !entry.second.a.empty() && !entry.second.b.empty(); });
    std::vector<SourceDiff> diffs;
    for (const auto& [slot, texts] : pairs) {
        const bool isForward = slot == "forward";
        const std::string className = context.scope.getClassName(toSide(!texts.b.empty()), module);
        const std::string name = isForward && !className.empty() ? className + ".forward" : slot;
        // If one run recorded no code, the other's is unknown rather than added, so only its location is shown.
        const SourceDiffOptions options{.identifiers =
                                            isComparable ? std::nullopt : std::optional(std::vector<std::string>())};
        const std::optional<SourceDiff> diff = compareCodeTexts(context, name, texts, options);
        if (diff && (isForward || phase != Phase::Forward || (isComparable && !diff->isEqual))) {
            const bool isFirst = isForward || (context.isInPhase(Phase::Backward) && slot.ends_with("backward"));
            diffs.insert(isFirst ? diffs.begin() : diffs.end(), *diff);
        }
    }
    return diffs;
}

std::vector<SourceDiff> compareScripts(const DivergenceContext& context, const SourceDiffOptions& options)
{
    CodeTexts pairs = pairCodeTexts(context.scope.getScriptTexts(Side::A), context.scope.getScriptTexts(Side::B));
    const auto isOnlyInA = [](const auto& entry) { return entry.second.b.empty(); };
    const auto isOnlyInB = [](const auto& entry) { return entry.second.a.empty(); };
    // A copy of the script under another name.
    if (std::ranges::count_if(pairs, isOnlyInA) == 1 && std::ranges::count_if(pairs, isOnlyInB) == 1) {
        std::ranges::find_if(pairs, isOnlyInB)->second.a = std::ranges::find_if(pairs, isOnlyInA)->second.a;
    }
    std::vector<SourceDiff> diffs;
    for (const auto& entry : pairs) {
        const std::string name = entry.first.substr(scriptSlotPrefix.size());
        if (!isOnlyInA(entry) && !isOnlyInB(entry)) {
            if (std::optional<SourceDiff> diff = compareCodeTexts(context, name, entry.second, options)) {
                diffs.push_back(*std::move(diff));
            }
        }
    }
    return diffs;
}

void appendChangedSources(std::vector<SourceDiff>& diffs, std::vector<SourceDiff> candidates)
{
    for (SourceDiff& candidate : candidates) {
        const auto isSameCode = [&](const SourceDiff& diff) {
            return diff.locationA == candidate.locationA && diff.locationB == candidate.locationB;
        };
        if (!candidate.isEqual && std::ranges::none_of(diffs, isSameCode)) {
            diffs.push_back(std::move(candidate));
        }
    }
}

std::vector<SourceDiff> compareModuleCode(const DivergenceContext& context, const std::vector<Suspect>& suspects)
{
    const std::string& module = *context.scope.getModule();
    const std::vector<SourceDiff> ownDiffs = compareFunctions(context, module, Phase::Forward);
    std::vector<SourceDiff> diffs;
    appendChangedSources(diffs, ownDiffs);
    for (const std::string& submodule : context.scope.getHiddenSubmodules()) {
        if (diffs.size() < maxSourceDiffCount &&
            !context.scope.getTexts(Side::A, TensorRole::Code, submodule).empty() &&
            !context.scope.hasEqualCode(submodule)) {
            appendChangedSources(diffs, compareFunctions(context, submodule, Phase::Forward));
        }
    }
    if (!diffs.empty()) {
        return diffs;
    }
    // The script may configure or hook the module.
    std::vector<std::string> identifiers{context.scope.getClassName(Side::B, module)};
    if (const std::string name = module.substr(module.rfind('.') + 1);
        name.find_first_not_of("0123456789") != std::string::npos) {
        identifiers.push_back(name);
    }
    if (!suspects.empty() && suspects.front().rank != Suspect::Rank::Listed) {
        identifiers.push_back(getSlotIdentifier(suspects.front().difference.site.site.slot));
    }
    diffs = ownDiffs;
    appendChangedSources(diffs, compareScripts(context, {.identifiers = identifiers, .isWholeFile = true}));
    return diffs;
}

std::vector<SourceDiff> compareOutsideCode(const DivergenceContext& context, const Cause& cause)
{
    std::vector<SourceDiff> candidates;
    if (cause.id == cause_id::optimizerDiffers) {
        candidates = compareFunctions(context, "", Phase::Update);
    }
    std::ranges::move(compareScripts(context, {.isWholeFile = true}), std::back_inserter(candidates));
    std::vector<SourceDiff> diffs;
    appendChangedSources(diffs, candidates);
    if (diffs.empty() && !candidates.empty() &&
        isOneOf(cause.id, {cause_id::forwardDiffers, cause_id::backwardDiffers, cause_id::optimizerDiffers})) {
        diffs.push_back(candidates.front());
    }
    return diffs;
}

void addSuspectEvidence(const DivergenceContext& context, std::span<const Suspect> suspects, Cause& cause)
{
    for (const Suspect& suspect : suspects.first(std::min(suspects.size(), maxListedSuspectCount))) {
        const tracing::TextDifference& difference = suspect.difference;
        const TraceSite& site = difference.site.site;
        cause.evidence.push_back((site.role == TensorRole::Attribute
                                      ? translate("Causes", "The attribute %1 of %2 also differs: %3 → %4.")
                                      : translate("Causes", "The argument %1 of %2 also differs: %3 → %4."))
                                     .arg(site.slot, formatModuleName(site.module), difference.a, difference.b));
    }
    if (suspects.size() > maxListedSuspectCount) {
        std::vector<std::string> names;
        for (const Suspect& suspect : suspects.subspan(maxListedSuspectCount)) {
            names.push_back(suspect.difference.site.site.slot);
        }
        cause.evidence.push_back(translate("Causes", "Further differing attributes and arguments at step %1: %2.")
                                     .arg(context.step, formatTruncatedList(names)));
    }
}

} // namespace

void addModuleEvidence(const DivergenceContext& context, Cause& cause)
{
    using Kind = tracing::TraceDivergence::Kind;
    // A wrong recomputation shows in the gradients of a later module, whose own code is not at fault.
    if ((context.divergence.kind != Kind::Tensor && context.divergence.kind != Kind::Structure) ||
        cause.id == cause_id::recomputeDiffers) {
        return;
    }
    const std::optional<std::string>& module = context.scope.getModule();
    if (module) {
        const std::string classA = context.scope.getClassName(Side::A, *module);
        const std::string classB = context.scope.getClassName(Side::B, *module);
        if (classA != classB && !classA.empty() && !classB.empty()) {
            cause.evidence.push_back(
                translate("Causes", "The class of %1 is %2 in %3 and %4 in %5.")
                    .arg(formatModuleName(module), classA, context.getName(Side::A), classB, context.getName(Side::B)));
        }
    }
    const std::vector<Suspect> suspects = rankSuspects(context);
    const bool statesTopSuspect = !suspects.empty() && suspects.front().rank != Suspect::Rank::Listed &&
                                  isOneOf(cause.id, {cause_id::attributeDiffers, cause_id::argumentDiffers});
    addSuspectEvidence(context, std::span(suspects).subspan(statesTopSuspect ? 1 : 0), cause);
    cause.sourceDiffs = module && context.divergence.location.phase != Phase::Init
                            ? compareModuleCode(context, suspects)
                            : compareOutsideCode(context, cause);
    cause.sourceDiffs.resize(std::min(cause.sourceDiffs.size(), maxSourceDiffCount));
}

} // namespace rundiff::rules
