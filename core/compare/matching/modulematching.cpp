#include "core/compare/matching/modulematching.h"

#include "core/compare/matching/agreement.h"
#include "core/compare/matching/namematching.h"
#include "core/compare/matching/parametermatching.h"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <tuple>

namespace rundiff::tracing::matching {
namespace {

/// Above the error that a subtle fault leaves in later modules' inputs, and below that of an activation function.
constexpr double maxRelatedInputError = 0.1;

/// An unpaired module that was called, and its position among the paired ones. Modules are given by their index in A.
struct ModuleCandidate {
    std::uint32_t index = 0;
    const ModuleOutline* module = nullptr;
    bool isIdentity = false;
    /// A hash of the set of paired parameters that it and its callees own; 0 for none.
    std::uint64_t parameterSetHash = 0;
    std::uint32_t pairedCaller = noIndex;
    /// The paired module whose call began last before this one's.
    std::uint32_t pairedPredecessor = noIndex;
};

using ModuleCandidates = std::vector<ModuleCandidate>;

std::vector<std::uint64_t> hashParameterSets(const ModelMatch& match, bool isInB)
{
    const ModelOutline& model = isInB ? match.b : match.a;
    std::vector<std::uint64_t> hashes(model.modules.size());
    for (std::uint32_t indexB = 0; indexB < match.b.parameters.size(); ++indexB) {
        const std::uint32_t indexA = match.parameters.getIndexInA(indexB);
        const std::uint32_t moduleB = match.b.parameters[indexB].moduleIndex;
        // A tied parameter may have another owner in each run.
        if (indexA != noIndex && match.modules.getIndexInA(moduleB) == match.a.parameters[indexA].moduleIndex) {
            const std::uint64_t hash = std::hash<std::string>()(std::to_string(indexB));
            for (std::uint32_t index = isInB ? moduleB : match.modules.getIndexInA(moduleB); index != noIndex;
                 index = model.modules[index].callerIndex) {
                hashes[index] += hash;
            }
        }
    }
    return hashes;
}

/// In call order.
ModuleCandidates listModuleCandidates(const ModelMatch& match, bool isInB)
{
    const ModelOutline& model = isInB ? match.b : match.a;
    const auto findPairInA = [&](std::uint32_t index) {
        return isInB ? match.modules.getIndexInA(index) : match.modules.hasA(index) ? index : noIndex;
    };
    const std::vector<std::uint64_t> hashes = hashParameterSets(match, isInB);
    ModuleCandidates candidates;
    std::uint32_t predecessor = noIndex;
    for (const std::uint32_t index : model.callOrder) {
        const ModuleOutline& module = model.modules[index];
        if (findPairInA(index) != noIndex) {
            predecessor = findPairInA(index);
        } else if (!module.outputs.empty()) {
            std::uint32_t caller = module.callerIndex;
            while (caller != noIndex && findPairInA(caller) == noIndex) {
                caller = model.modules[caller].callerIndex;
            }
            candidates.push_back({index, &module, model.isIdentity(module), hashes[index],
                                  caller == noIndex ? noIndex : findPairInA(caller), predecessor});
        }
    }
    return candidates;
}

/// Whether `predicate` holds for any activation of A's `indicesA` with any of B's `indicesB`.
template <typename Predicate>
bool testAnyActivations(const ModelMatch& match, const std::vector<std::uint32_t>& indicesA,
                        const std::vector<std::uint32_t>& indicesB, const Predicate& predicate)
{
    return std::ranges::any_of(indicesA, [&](std::uint32_t indexA) {
        return std::ranges::any_of(indicesB, [&](std::uint32_t indexB) {
            return predicate(match.a.activations[indexA], match.b.activations[indexB]);
        });
    });
}

void pairModulesByParameters(ModelMatch& match)
{
    for (std::uint32_t indexB = 0; indexB < match.b.parameters.size(); ++indexB) {
        if (const std::uint32_t indexA = match.parameters.getIndexInA(indexB); indexA != noIndex) {
            const std::uint32_t moduleA = match.a.parameters[indexA].moduleIndex;
            const std::uint32_t moduleB = match.b.parameters[indexB].moduleIndex;
            const ModuleOutline& a = match.a.modules[moduleA];
            const ModuleOutline& b = match.b.modules[moduleB];
            // The owner of a tied parameter may be the embedding in one run and the head in the other. A block may own
            // a parameter for which the other run has a layer.
            const bool areCalledAlike =
                a.hasCallees == b.hasCallees && testAnyActivations(match, a.outputs, b.outputs, haveCompatibleShapes);
            if (areCalledAlike || (a.outputs.empty() && b.outputs.empty() && a.className == b.className)) {
                match.modules.tryAdd(moduleA, moduleB);
            }
        }
    }
}

/// An identity module agrees with any other at the same position, so it needs the same class.
bool areSameKind(const ModuleCandidate& a, const ModuleCandidate& b)
{
    return a.parameterSetHash == b.parameterSetHash && a.module->hasCallees == b.module->hasCallees &&
           (a.parameterSetHash != 0 || (!a.isIdentity && !b.isIdentity) || a.module->className == b.module->className);
}

void pairModulesByActivations(ModelMatch& match)
{
    const ModuleCandidates candidatesA = listModuleCandidates(match, false);
    for (const ModuleCandidate& b : listModuleCandidates(match, true)) {
        const auto a = std::ranges::find_if(candidatesA, [&](const ModuleCandidate& candidate) {
            return !match.modules.hasA(candidate.index) && areSameKind(candidate, b) &&
                   testAnyActivations(match, candidate.module->outputs, b.module->outputs, haveEqualValues) &&
                   testAnyActivations(match, candidate.module->inputs, b.module->inputs, haveEqualValues);
        });
        if (a != candidatesA.end()) {
            match.modules.tryAdd(a->index, b.index);
        }
    }
}

/// Pairs two modules if no other has their key, and `isPlausible` holds. `getKey` returns an optional key.
template <typename KeyFunction, typename Predicate>
void pairModulesByUniqueKey(ModelMatch& match, const KeyFunction& getKey, const Predicate& isPlausible)
{
    using Key = typename std::invoke_result_t<KeyFunction, ModuleCandidate, const ModelOutline&>::value_type;
    std::map<Key, std::array<ModuleCandidates, 2>> groups;
    for (const bool isInB : {false, true}) {
        for (const ModuleCandidate& candidate : listModuleCandidates(match, isInB)) {
            if (const std::optional<Key> key = getKey(candidate, isInB ? match.b : match.a)) {
                groups[*key].at(isInB).push_back(candidate);
            }
        }
    }
    for (const auto& [key, group] : groups) {
        if (group[0].size() == 1 && group[1].size() == 1 && isPlausible(group[0][0], group[1][0])) {
            match.modules.tryAdd(group[0][0].index, group[1][0].index);
        }
    }
}

/// Blocks that enclose the same parameters are paired even if a fault has changed their activations.
void pairEnclosingModules(ModelMatch& match)
{
    pairModulesByUniqueKey(
        match,
        [](const ModuleCandidate& candidate, const ModelOutline&) {
            const std::pair key(candidate.parameterSetHash, candidate.module->callerIndex == noIndex);
            return candidate.parameterSetHash != 0 ? std::optional(key) : std::nullopt;
        },
        [&](const ModuleCandidate& a, const ModuleCandidate& b) {
            return a.module->callerIndex == noIndex ||
                   testAnyActivations(match, a.module->outputs, b.module->outputs, haveCompatibleShapes);
        });
}

bool mayHaveSameRole(const ModelMatch& match, const ModuleCandidate& a, const ModuleCandidate& b)
{
    const auto usesRng = [](const ModelOutline& model, const ModuleCandidate& candidate) {
        return (model.activations[candidate.module->outputs.front()].flags & TensorRecord::UsesRng) != 0;
    };
    const auto areRelated = [](const Activation& inputA, const Activation& inputB) {
        return computeActivationError(inputA, inputB) < maxRelatedInputError;
    };
    return a.module->className == b.module->className ||
           (usesRng(match.a, a) == usesRng(match.b, b) &&
            a.module->parameters.empty() == b.module->parameters.empty() &&
            testAnyActivations(match, a.module->inputs, b.module->inputs, areRelated));
}

/// Pairs the layers that a fault has changed: those with the same caller and output width, and with `byPredecessor`
/// the same predecessor, or with `byClass` the same class.
void pairLayersByPosition(ModelMatch& match, bool byPredecessor, bool byClass)
{
    pairModulesByUniqueKey(
        match,
        [&](const ModuleCandidate& candidate, const ModelOutline& model) {
            const ModuleOutline& module = *candidate.module;
            const std::tuple key(candidate.pairedCaller, byPredecessor ? candidate.pairedPredecessor : noIndex,
                                 byClass ? module.className : "", model.activations[module.outputs.front()].width);
            return !module.hasCallees && (byClass || !candidate.isIdentity) ? std::optional(key) : std::nullopt;
        },
        [&](const ModuleCandidate& a, const ModuleCandidate& b) { return mayHaveSameRole(match, a, b); });
}

/// Pairs a layer whose input agrees and whose output does not, if no other layer has that input.
void pairLayersByInput(ModelMatch& match)
{
    const std::array candidates{listModuleCandidates(match, false), listModuleCandidates(match, true)};
    const auto hasSameInput = [&](const ModuleCandidate& a, const ModuleCandidate& b) {
        return a.pairedCaller == b.pairedCaller && !a.module->hasCallees && !b.module->hasCallees && !a.isIdentity &&
               !b.isIdentity && testAnyActivations(match, a.module->inputs, b.module->inputs, haveEqualValues) &&
               testAnyActivations(match, a.module->outputs, b.module->outputs, haveCompatibleShapes);
    };
    for (const ModuleCandidate& b : candidates[1]) {
        const auto matchesB = [&](const ModuleCandidate& a) { return hasSameInput(a, b); };
        const auto a = std::ranges::find_if(candidates[0], matchesB);
        const auto matchesA = [&](const ModuleCandidate& otherB) { return hasSameInput(*a, otherB); };
        if (a != candidates[0].end() && std::ranges::count_if(candidates[0], matchesB) == 1 &&
            std::ranges::count_if(candidates[1], matchesA) == 1 && mayHaveSameRole(match, *a, b)) {
            match.modules.tryAdd(a->index, b.index);
        }
    }
}

bool hasUnpairedCallsOnBothSides(const ModelMatch& match)
{
    return !std::ranges::all_of(match.a.callOrder, [&](std::uint32_t index) { return match.modules.hasA(index); }) &&
           !std::ranges::all_of(match.b.callOrder, [&](std::uint32_t index) { return match.modules.hasB(index); });
}

bool hasParameterPair(const ModelMatch& match)
{
    for (std::uint32_t indexB = 0; indexB < match.b.parameters.size(); ++indexB) {
        if (match.parameters.hasB(indexB) && !isConstantWeight(*match.b.parameters[indexB].record)) {
            return true;
        }
    }
    return !match.fusedParameters.empty();
}

} // namespace

ModelMatch matchModels(const Trace& a, const Trace& b, const ModulePairs& modulePairs)
{
    ModelMatch match(a, b);
    pairRequestedModules(modulePairs, match);
    const NamePrefixes nesting = findNesting(match);
    const bool hasReliableNames = areNamesReliable(match, nesting);
    match.isSameImplementation = hasReliableNames;
    if (hasReliableNames) {
        pairModulesByName(nesting, true, match);
    }
    pairParametersByModule(match);
    if (!hasReliableNames) {
        pairParametersByValue(match);
        pairModulesByParameters(match);
    }
    if (hasUnpairedCallsOnBothSides(match) && hasParameterPair(match)) {
        pairModulesByActivations(match);
        pairEnclosingModules(match);
        pairLayersByInput(match);
        pairLayersByPosition(match, true, true);
        pairLayersByPosition(match, true, false);
        pairLayersByPosition(match, false, false);
    }
    if (!hasReliableNames) {
        pairModulesByName(nesting, false, match);
        pairParametersByModule(match);
        // Without a pair of weights, differing activations cannot be told from the effect of another seed.
        if (!hasParameterPair(match)) {
            return {a, b};
        }
    }
    markReorderedParameters(match);
    return match;
}

} // namespace rundiff::tracing::matching
