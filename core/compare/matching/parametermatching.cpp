#include "core/compare/matching/parametermatching.h"

#include "core/compare/matching/agreement.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

namespace rundiff::tracing::matching {
namespace {

using ParameterIndices = std::vector<std::uint32_t>;
/// A's and B's parameter.
using ParameterPair = std::pair<std::uint32_t, std::uint32_t>;

bool isFusedOrPart(const ModelMatch& match, bool isInB, std::uint32_t index)
{
    return std::ranges::any_of(match.fusedParameters, [&](const FusedParameter& fused) {
        return fused.isInB == isInB ? fused.index == index : std::ranges::count(fused.partIndices, index) > 0;
    });
}

bool isParameterUnpaired(const ModelMatch& match, bool isInB, std::uint32_t index)
{
    return !(isInB ? match.parameters.hasB(index) : match.parameters.hasA(index)) &&
           !isFusedOrPart(match, isInB, index);
}

/// The unpaired parameters that are not constant, in call order.
ParameterIndices listRemainingWeights(const ModelMatch& match, bool isInB)
{
    const ModelOutline& model = isInB ? match.b : match.a;
    ParameterIndices indices;
    for (std::uint32_t index = 0; index < model.parameters.size(); ++index) {
        if (isParameterUnpaired(match, isInB, index) && !isConstantWeight(*model.parameters[index].record)) {
            indices.push_back(index);
        }
    }
    return indices;
}

/// For each remaining weight of B, the first remaining weight of A with the same size that satisfies `isSame`. Call
/// order thus separates cloned layers, and large weights whose norms are equal by chance.
template <typename Predicate>
std::vector<ParameterPair> findWeightPairs(const ModelMatch& match, const Predicate& isSame)
{
    std::multimap<std::int64_t, std::uint32_t> indicesBySize;
    for (const std::uint32_t indexA : listRemainingWeights(match, false)) {
        indicesBySize.emplace(match.a.parameters[indexA].record->width, indexA);
    }
    std::vector<ParameterPair> pairs;
    for (const std::uint32_t indexB : listRemainingWeights(match, true)) {
        const TensorRecord& record = *match.b.parameters[indexB].record;
        const auto [begin, end] = indicesBySize.equal_range(record.width);
        const auto entry = std::find_if(begin, end, [&](const auto& candidate) {
            return isSame(match.a.parameters[candidate.second].record->fingerprint, record.fingerprint);
        });
        if (entry != end) {
            pairs.emplace_back(entry->second, indexB);
            indicesBySize.erase(entry);
        }
    }
    return pairs;
}

template <typename Predicate>
bool testFirstOutputs(const ModelMatch& match, std::uint32_t moduleA, std::uint32_t moduleB, const Predicate& predicate)
{
    return moduleA != noIndex && moduleB != noIndex && !match.a.modules[moduleA].outputs.empty() &&
           !match.b.modules[moduleB].outputs.empty() &&
           predicate(match.a.activations[match.a.modules[moduleA].outputs.front()],
                     match.b.activations[match.b.modules[moduleB].outputs.front()]);
}

/// Equal norms alone prove nothing: orthogonal initialization gives them for any seed.
bool isConfirmedByOutputs(const ModelMatch& match, const ParameterPair& pair)
{
    const std::uint32_t moduleA = match.a.parameters[pair.first].moduleIndex;
    const std::uint32_t moduleB = match.b.parameters[pair.second].moduleIndex;
    // Permuted output features, as in the two conventions for rotary embeddings, are restored by the caller.
    return testFirstOutputs(match, moduleA, moduleB, haveEqualValues) ||
           (testFirstOutputs(match, moduleA, moduleB, haveEqualNorms) &&
            testFirstOutputs(match, match.a.modules[moduleA].callerIndex, match.b.modules[moduleB].callerIndex,
                             haveEqualValues));
}

/// Consecutive entries of `candidates` with one slot, whose sizes and squared norms add up to those of `fused`.
ParameterIndices findFusedParts(const TensorRecord& fused, const ModelOutline& model,
                                const ParameterIndices& candidates)
{
    for (auto first = candidates.begin(); first != candidates.end(); ++first) {
        ParameterIndices parts;
        std::int64_t size = 0;
        double norm = 0;
        for (auto it = first; it != candidates.end() && size < fused.width; ++it) {
            if (const ParameterOutline& part = model.parameters[*it];
                part.site->slot == model.parameters[*first].site->slot) {
                parts.push_back(*it);
                size += part.record->width;
                norm = std::hypot(norm, static_cast<double>(part.record->fingerprint.norm));
            }
        }
        if (parts.size() > 1 && size == fused.width && areWeightNormsEqual(norm, fused.fingerprint.norm)) {
            return parts;
        }
    }
    return {};
}

/// A constant bias is fused like the weight of its module.
void addFusedConstants(const FusedParameter& weight, ModelMatch& match)
{
    const ModelOutline& model = weight.isInB ? match.b : match.a;
    const ModelOutline& otherModel = weight.isInB ? match.a : match.b;
    for (const std::uint32_t index : model.modules[model.parameters[weight.index].moduleIndex].parameters) {
        const ParameterOutline& parameter = model.parameters[index];
        ParameterIndices candidates;
        for (const std::uint32_t partIndex : weight.partIndices) {
            const std::uint32_t candidate =
                otherModel.findParameter(otherModel.parameters[partIndex].moduleIndex, parameter.site->slot);
            if (candidate != noIndex && isParameterUnpaired(match, !weight.isInB, candidate)) {
                candidates.push_back(candidate);
            }
        }
        if (ParameterIndices parts = findFusedParts(*parameter.record, otherModel, candidates);
            !parts.empty() && isConstantWeight(*parameter.record) && isParameterUnpaired(match, weight.isInB, index)) {
            match.fusedParameters.push_back({weight.isInB, index, std::move(parts)});
        }
    }
}

void addFusedParameters(bool isInB, ModelMatch& match)
{
    ParameterIndices candidates = listRemainingWeights(match, !isInB);
    for (const std::uint32_t index : listRemainingWeights(match, isInB)) {
        const FusedParameter fused{isInB, index,
                                   findFusedParts(*(isInB ? match.b : match.a).parameters[index].record,
                                                  isInB ? match.a : match.b, candidates)};
        if (!fused.partIndices.empty()) {
            std::erase_if(candidates, [&](std::uint32_t part) { return std::ranges::count(fused.partIndices, part); });
            match.fusedParameters.push_back(fused);
            addFusedConstants(fused, match);
        }
    }
}

void pairRemainingWeightsByOrder(ModelMatch& match)
{
    const ParameterIndices indicesA = listRemainingWeights(match, false);
    const ParameterIndices indicesB = listRemainingWeights(match, true);
    if (std::ranges::equal(indicesA, indicesB, [&](std::uint32_t indexA, std::uint32_t indexB) {
            return match.a.parameters[indexA].record->width == match.b.parameters[indexB].record->width;
        })) {
        for (std::size_t position = 0; position < indicesA.size(); ++position) {
            match.parameters.tryAdd(indicesA[position], indicesB[position]);
        }
    }
}

/// With the same slot, or else with the same value or, in modules from `--map`, size; noIndex if there is none.
std::uint32_t findParameterInPairedModule(const ModelMatch& match, const ParameterOutline& parameter)
{
    const std::uint32_t moduleB = parameter.moduleIndex;
    const std::uint32_t moduleA = match.modules.getIndexInA(moduleB);
    const auto hasSameValue = [&](std::uint32_t indexA) {
        const TensorRecord& record = *match.a.parameters[indexA].record;
        return record.width == parameter.record->width && record.fingerprint.hash == parameter.record->fingerprint.hash;
    };
    if (const std::uint32_t indexA = match.a.findParameter(moduleA, parameter.site->slot); indexA != noIndex) {
        // Another class may have another parametrization: a norm's scale is `weight` in one, `1 + weight` in another.
        const bool hasSameMeaning =
            match.hasSameClass(moduleB) || (match.isPairedByName[moduleB] && match.isSameImplementation);
        const bool isComparedByName =
            match.isPairedByName[moduleB] || !testFirstOutputs(match, moduleA, moduleB, haveEqualValues);
        const bool areBothConstant =
            isConstantWeight(*parameter.record) && isConstantWeight(*match.a.parameters[indexA].record);
        return hasSameValue(indexA) || !areBothConstant || (hasSameMeaning && isComparedByName) ? indexA : noIndex;
    }
    const ParameterIndices& candidates = match.a.modules[moduleA].parameters;
    const bool isRequested = match.isPairedByName[moduleB] && !match.isSameImplementation;
    const auto it = std::ranges::find_if(candidates, [&](std::uint32_t indexA) {
        const TensorRecord& record = *match.a.parameters[indexA].record;
        const bool mayBeSameWeight = isRequested && record.width == parameter.record->width &&
                                     !isConstantWeight(record) && !isConstantWeight(*parameter.record);
        return !match.parameters.hasA(indexA) && (hasSameValue(indexA) || mayBeSameWeight);
    });
    return it == candidates.end() ? noIndex : *it;
}

} // namespace

void pairParametersByValue(ModelMatch& match)
{
    const auto addPairs = [&](const std::vector<ParameterPair>& pairs) {
        for (const auto& [indexA, indexB] : pairs) {
            match.parameters.tryAdd(indexA, indexB);
        }
    };
    const std::vector<ParameterPair> hashPairs =
        findWeightPairs(match, [](const Fingerprint& a, const Fingerprint& b) { return a.hash == b.hash; });
    addPairs(hashPairs);
    const std::vector<ParameterPair> normPairs = findWeightPairs(
        match, [](const Fingerprint& a, const Fingerprint& b) { return areWeightNormsEqual(a.norm, b.norm); });
    if (!hashPairs.empty() ||
        std::ranges::any_of(normPairs, [&](const ParameterPair& pair) { return isConfirmedByOutputs(match, pair); })) {
        addPairs(normPairs);
        addFusedParameters(false, match);
        addFusedParameters(true, match);
    }
    pairRemainingWeightsByOrder(match);
}

void pairParametersByModule(ModelMatch& match)
{
    for (std::uint32_t indexB = 0; indexB < match.b.parameters.size(); ++indexB) {
        const ParameterOutline& parameter = match.b.parameters[indexB];
        if (match.modules.hasB(parameter.moduleIndex) && isParameterUnpaired(match, true, indexB)) {
            if (const std::uint32_t indexA = findParameterInPairedModule(match, parameter);
                indexA != noIndex && isParameterUnpaired(match, false, indexA)) {
                match.parameters.tryAdd(indexA, indexB);
            }
        }
    }
}

void markReorderedParameters(ModelMatch& match)
{
    std::vector<ParameterPair> candidates;
    bool sharesWeights = false;
    for (std::uint32_t indexB = 0; indexB < match.b.parameters.size(); ++indexB) {
        if (const std::uint32_t indexA = match.parameters.getIndexInA(indexB); indexA != noIndex) {
            const TensorRecord& a = *match.a.parameters[indexA].record;
            const TensorRecord& b = *match.b.parameters[indexB].record;
            sharesWeights = sharesWeights || (a.fingerprint.hash == b.fingerprint.hash && !isConstantWeight(b));
            if (mayBeReorderedWeight(a, b)) {
                candidates.emplace_back(indexA, indexB);
            }
        }
    }
    // If a fault precedes all such weights, no output confirms them; another class is then the evidence of a layout.
    const auto isConfirmed = [&](const ParameterPair& pair) {
        return isConfirmedByOutputs(match, pair) ||
               (sharesWeights && match.a.modules[match.a.parameters[pair.first].moduleIndex].className !=
                                     match.b.modules[match.b.parameters[pair.second].moduleIndex].className);
    };
    if (std::ranges::any_of(candidates, isConfirmed)) {
        match.isSameImplementation = false;
        for (const ParameterPair& pair : candidates) {
            match.isReorderedParameter[pair.second] = true;
        }
    }
}

} // namespace rundiff::tracing::matching
