#include "core/compare/matching/activationmatching.h"

#include "core/compare/matching/agreement.h"

#include <algorithm>
#include <set>
#include <unordered_set>

namespace rundiff::tracing::matching {
namespace {

using ActivationIndices = std::vector<std::uint32_t>;

/// A residual connection attenuates a real error by less than this factor.
constexpr double minAttenuation = 30;

std::string_view getCallSuffix(const Activation& activation)
{
    const std::string_view slot = activation.site->slot;
    return slot.substr(removeCallSuffix(slot).size());
}

/// Pairs the inputs, or the outputs, of B's module `moduleB` with those of its pair.
void pairSlots(const ModelMatch& match, std::uint32_t moduleB, ActivationIndices ModuleOutline::* slots,
               Pairing& pairing)
{
    const ActivationIndices& indicesA = match.a.modules[match.modules.getIndexInA(moduleB)].*slots;
    const ActivationIndices& indicesB = match.b.modules[moduleB].*slots;
    std::set<std::string_view> pairedCalls;
    const auto pairIf = [&](const auto& isSame) {
        for (const std::uint32_t indexB : indicesB) {
            const Activation& b = match.b.activations[indexB];
            for (auto indexA = indicesA.begin(); indexA != indicesA.end() && !pairing.hasB(indexB); ++indexA) {
                if (const Activation& a = match.a.activations[*indexA];
                    !pairing.hasA(*indexA) && getCallSuffix(a) == getCallSuffix(b) && isSame(a, b)) {
                    pairing.tryAdd(*indexA, indexB);
                    pairedCalls.insert(getCallSuffix(b));
                }
            }
        }
    };
    const bool hasReliableSlots = match.isPairedByName[moduleB] && match.isSameImplementation;
    const auto isPositional = [](const Activation& activation) {
        return activation.name.find_first_not_of("0123456789.#") == std::string::npos;
    };
    pairIf([&](const Activation& a, const Activation& b) {
        return a.name == b.name && (hasReliableSlots || haveEqualValues(a, b));
    });
    pairIf([&](const Activation& a, const Activation& b) { return hasReliableSlots && a.site->slot == b.site->slot; });
    pairIf(haveEqualValues);
    pairIf([&](const Activation& a, const Activation& b) {
        const bool hasSameName = a.name == b.name && !isPositional(b);
        return (hasSameName || (a.site->slot == b.site->slot && match.hasSameClass(moduleB))) &&
               haveCompatibleShapes(a, b);
    });
    // Only a call's main tensor is paired by its shape: a mask and the labels may have the same shape too.
    pairIf([&](const Activation& a, const Activation& b) {
        return !pairedCalls.contains(getCallSuffix(b)) && haveCompatibleShapes(a, b);
    });
}

/// Finds the pairs whose difference is one of layout or of module boundaries, since the next tensor agrees again.
class HarmlessDifferenceFinder {
public:
    HarmlessDifferenceFinder(const ModelMatch& match, ActivationMatch& result) : m_match(match), m_result(result)
    {
        std::unordered_set<std::uint64_t> hashes;
        for (std::uint32_t indexB = 0; indexB < match.b.activations.size(); ++indexB) {
            if (result.activations.hasB(indexB)) {
                m_pairs.push_back({indexB, &match.a.activations[result.activations.getIndexInA(indexB)],
                                   &match.b.activations[indexB]});
                const bool isNewInA = hashes.insert(m_pairs.back().a->fingerprint.hash).second;
                m_pairs.back().isNew = hashes.insert(~m_pairs.back().b->fingerprint.hash).second || isNewInA;
            }
        }
    }

    void classifyPairs()
    {
        for (std::size_t position = m_pairs.size(); position-- > 0;) {
            const ActivationPair& pair = m_pairs[position];
            const double error = computeActivationError(*pair.a, *pair.b);
            if (error <= getAgreementTolerance(*pair.a, *pair.b)) {
                m_result.orders[pair.indexB] =
                    havePermutedRows(*pair.a, *pair.b) ? ElementOrder::PermutedRows : ElementOrder::Same;
            } else if (const ActivationPair* successor = findSuccessor(position)) {
                const double successorError = computeActivationError(*successor->a, *successor->b);
                const bool isRestored = successorError <= getAgreementTolerance(*successor->a, *successor->b) &&
                                        error > minAttenuation * successorError;
                if (haveEqualNorms(*pair.a, *pair.b) &&
                    (isRestored || m_result.orders[successor->indexB] == ElementOrder::Unknown)) {
                    m_result.orders[pair.indexB] = ElementOrder::Unknown;
                } else {
                    m_result.isRejected[pair.indexB] = isRestored && isInferred(*pair.b);
                }
            }
        }
    }

private:
    struct ActivationPair {
        std::uint32_t indexB = 0;
        const Activation* a = nullptr;
        const Activation* b = nullptr;
        /// In at least one run, no earlier pair has these bits.
        bool isNew = false;
    };

    bool isInferred(const Activation& b) const
    {
        const bool isSameLayer = m_match.hasSameClass(b.moduleIndex) && !m_match.b.modules[b.moduleIndex].hasCallees;
        return b.site->phase != Phase::Data && !m_match.isPairedByName[b.moduleIndex] && !isSameLayer;
    }

    bool isEnclosedBy(std::uint32_t moduleB, std::uint32_t enclosingModuleB) const
    {
        while (moduleB != noIndex && moduleB != enclosingModuleB) {
            moduleB = m_match.b.modules[moduleB].callerIndex;
        }
        return moduleB != noIndex;
    }

    /// The next pair that is probably computed from the one at `position`: a new input, or an enclosing call's output.
    const ActivationPair* findSuccessor(std::size_t position) const
    {
        const ActivationPair& pair = m_pairs[position];
        for (const ActivationPair& candidate : std::span(m_pairs).subspan(position + 1)) {
            const Activation& b = *candidate.b;
            const bool isCopy = candidate.a->fingerprint.hash == pair.a->fingerprint.hash &&
                                b.fingerprint.hash == pair.b->fingerprint.hash;
            const bool isSameCall = b.moduleIndex == pair.b->moduleIndex && b.site->role == pair.b->site->role;
            const bool isDownstream =
                b.site->role == TensorRole::Input ? candidate.isNew : isEnclosedBy(pair.b->moduleIndex, b.moduleIndex);
            if (isDownstream && !isCopy && !isSameCall && isFloatingPoint(b.type) && b.fingerprint.norm > 0) {
                return &candidate;
            }
        }
        return nullptr;
    }

    const ModelMatch& m_match;
    ActivationMatch& m_result;
    /// In B's execution order.
    std::vector<ActivationPair> m_pairs;
};

} // namespace

ActivationMatch matchActivations(const ModelMatch& match)
{
    const std::size_t countB = match.b.activations.size();
    ActivationMatch result{Pairing(match.a.activations.size(), countB), std::vector(countB, ElementOrder::Same),
                           std::vector<bool>(countB)};
    bool hasInferredPair = !match.isSameImplementation;
    for (const std::uint32_t moduleB : match.b.callOrder) {
        if (match.modules.hasB(moduleB)) {
            pairSlots(match, moduleB, &ModuleOutline::inputs, result.activations);
            pairSlots(match, moduleB, &ModuleOutline::outputs, result.activations);
            hasInferredPair |= !match.isPairedByName[moduleB];
        }
    }
    if (hasInferredPair) {
        HarmlessDifferenceFinder(match, result).classifyPairs();
    }
    // In one implementation, a tensor in another order is a fault.
    if (match.isSameImplementation) {
        std::ranges::fill(result.orders, ElementOrder::Same);
    }
    return result;
}

} // namespace rundiff::tracing::matching
