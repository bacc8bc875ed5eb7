#include "core/compare/matching/namematching.h"

#include <algorithm>
#include <functional>

namespace rundiff::tracing::matching {
namespace {

/// The module of A that has the name of B's module `indexB` relative to `prefixes`, or noIndex.
std::uint32_t findModuleWithSameName(const ModelMatch& match, const NamePrefixes& prefixes, std::uint32_t indexB)
{
    const std::string_view name = match.b.modules[indexB].name;
    if (!isInSubtree(name, prefixes.b)) {
        return noIndex;
    }
    const std::string_view suffix = name.substr(std::min(name.size(), prefixes.b.empty() ? 0 : prefixes.b.size() + 1));
    if (prefixes.a.empty() || suffix.empty()) {
        return match.a.findModule(suffix.empty() ? prefixes.a : suffix);
    }
    return match.a.findModule(std::string(prefixes.a).append(".").append(suffix));
}

struct NameMatchCount {
    std::size_t parameterCount = 0;
    bool haveEqualSizes = true;
};

NameMatchCount countNameMatches(const ModelMatch& match, const NamePrefixes& prefixes)
{
    NameMatchCount count;
    for (const ParameterOutline& parameter : match.b.parameters) {
        const std::uint32_t moduleIndex = match.modules.hasB(parameter.moduleIndex)
                                              ? match.modules.getIndexInA(parameter.moduleIndex)
                                              : findModuleWithSameName(match, prefixes, parameter.moduleIndex);
        if (const std::uint32_t index = match.a.findParameter(moduleIndex, parameter.site->slot); index != noIndex) {
            ++count.parameterCount;
            count.haveEqualSizes &= match.a.parameters[index].record->width == parameter.record->width;
        }
    }
    return count;
}

/// The ancestors of the first parameter's module, beginning with the root.
std::vector<std::string_view> listNestingCandidates(const ModelOutline& model)
{
    const std::string_view name = model.parameters.empty() ? "" : model.modules[model.parameters[0].moduleIndex].name;
    std::vector<std::string_view> ancestors{""};
    for (std::size_t dotIndex = name.find('.'); dotIndex != std::string::npos;
         dotIndex = name.find('.', dotIndex + 1)) {
        ancestors.push_back(name.substr(0, dotIndex));
    }
    return ancestors;
}

bool endsWithIndex(std::string_view name)
{
    return !name.empty() && name.find_first_not_of("0123456789", name.rfind('.') + 1) == std::string::npos;
}

} // namespace

bool isInSubtree(std::string_view name, std::string_view subtree)
{
    return subtree.empty() || name == subtree || (name.starts_with(subtree) && name[subtree.size()] == '.');
}

NamePrefixes findNesting(const ModelMatch& match)
{
    NamePrefixes nesting;
    std::size_t maxCount = 0;
    for (const std::string_view prefixA : listNestingCandidates(match.a)) {
        for (const std::string_view prefixB : listNestingCandidates(match.b)) {
            const std::size_t count =
                maxCount < match.b.parameters.size() ? countNameMatches(match, {prefixA, prefixB}).parameterCount : 0;
            if (count > maxCount) {
                nesting = {prefixA, prefixB};
                maxCount = count;
            }
        }
    }
    return nesting;
}

bool areNamesReliable(const ModelMatch& match, const NamePrefixes& nesting)
{
    const NameMatchCount count = countNameMatches(match, nesting);
    const std::size_t countA = match.a.parameters.size();
    const std::size_t countB = match.b.parameters.size();
    // A fused layer may keep the name of its first part.
    return count.parameterCount >= std::min(countA, countB) && (countA == countB || count.haveEqualSizes);
}

void pairRequestedModules(const ModulePairs& modulePairs, ModelMatch& match)
{
    std::vector<NamePrefixes> subtrees;
    for (const auto& [nameA, nameB] : modulePairs) {
        subtrees.push_back({nameA, nameB});
    }
    std::ranges::stable_sort(subtrees, std::greater(),
                             [](const NamePrefixes& subtree) { return subtree.a.size() + subtree.b.size(); });
    for (const NamePrefixes& subtree : subtrees) {
        pairModulesByName(subtree, true, match);
    }
}

void pairModulesByName(const NamePrefixes& prefixes, bool isReliable, ModelMatch& match)
{
    for (std::uint32_t indexB = 0; indexB < match.b.modules.size(); ++indexB) {
        const ModuleOutline& module = match.b.modules[indexB];
        const std::uint32_t indexA = findModuleWithSameName(match, prefixes, indexB);
        if (indexA != noIndex &&
            (isReliable || !endsWithIndex(module.name) || match.a.modules[indexA].className == module.className) &&
            match.modules.tryAdd(indexA, indexB)) {
            match.isPairedByName[indexB] = isReliable || match.hasSameClass(indexB);
        }
    }
}

} // namespace rundiff::tracing::matching
