// The pairs of modules and parameters that have been found between two models.
#pragma once

#include "core/compare/matching/modeloutline.h"

namespace rundiff::tracing::matching {

/// A partial one-to-one relation between indices of A and of B.
class Pairing {
public:
    Pairing(std::size_t countA, std::size_t countB) : m_indicesInA(countB, noIndex), m_indicesInB(countA, noIndex) {}

    /// noIndex for an unpaired element.
    std::uint32_t getIndexInA(std::uint32_t indexB) const { return m_indicesInA[indexB]; }
    std::uint32_t getIndexInB(std::uint32_t indexA) const { return m_indicesInB[indexA]; }
    bool hasA(std::uint32_t indexA) const { return m_indicesInB[indexA] != noIndex; }
    bool hasB(std::uint32_t indexB) const { return m_indicesInA[indexB] != noIndex; }

    /// False if an index is noIndex or is already paired.
    bool tryAdd(std::uint32_t indexA, std::uint32_t indexB)
    {
        if (indexA == noIndex || indexB == noIndex || hasA(indexA) || hasB(indexB)) {
            return false;
        }
        m_indicesInA[indexB] = indexA;
        m_indicesInB[indexA] = indexB;
        return true;
    }

private:
    std::vector<std::uint32_t> m_indicesInA;
    std::vector<std::uint32_t> m_indicesInB;
};

/// A parameter of one run whose elements are those of several parameters of the other run.
struct FusedParameter {
    bool isInB = false;
    std::uint32_t index = 0;
    std::vector<std::uint32_t> partIndices;
};

struct ModelMatch {
    ModelMatch(const Trace& traceA, const Trace& traceB)
        : a(traceA),
          b(traceB),
          modules(a.modules.size(), b.modules.size()),
          parameters(a.parameters.size(), b.parameters.size()),
          isPairedByName(b.modules.size()),
          isReorderedParameter(b.parameters.size())
    {
    }

    /// `indexB` must be paired.
    bool hasSameClass(std::uint32_t indexB) const
    {
        return a.modules[modules.getIndexInA(indexB)].className == b.modules[indexB].className;
    }

    ModelOutline a;
    ModelOutline b;
    Pairing modules;
    Pairing parameters;
    /// Indexed by B's module: its pair follows from the names or from `--map`, and not from the tensors.
    std::vector<bool> isPairedByName;
    /// Indexed by B's parameter: its pair has the same elements in another order.
    std::vector<bool> isReorderedParameter;
    std::vector<FusedParameter> fusedParameters;
    /// The names identify the parameters, and all have the same layout.
    bool isSameImplementation = true;
};

} // namespace rundiff::tracing::matching
