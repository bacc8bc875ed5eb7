#include "core/compare/trace/sitemap.h"

#include "core/compare/matching/activationmatching.h"
#include "core/compare/matching/modulematching.h"
#include "core/compare/matching/namematching.h"

#include <algorithm>
#include <tuple>

namespace rundiff::tracing {
namespace {

using matching::ModelOutline;
using matching::ModuleOutline;
using matching::noIndex;

/// Looks up the sites of one trace.
class SiteTable {
public:
    SiteTable(const Trace& trace, const ModelOutline& model) : m_trace(trace), m_sitesByModule(model.modules.size())
    {
        for (std::uint32_t index = 0; index < trace.sites.size(); ++index) {
            m_sitesByModule[model.moduleIndexBySite[index]].push_back(index);
        }
        for (std::vector<std::uint32_t>& indices : m_sitesByModule) {
            std::ranges::sort(indices, {}, [&](std::uint32_t index) { return getKey(index); });
        }
    }

    /// The site with the phase and role of `pattern`, or noIndex.
    std::uint32_t findSite(const TraceSite& pattern, std::uint32_t moduleIndex, std::string_view slot) const
    {
        if (moduleIndex == noIndex) {
            return noIndex;
        }
        const std::vector<std::uint32_t>& indices = m_sitesByModule[moduleIndex];
        const auto it = std::ranges::lower_bound(indices, std::tuple(pattern.phase, pattern.role, slot), {},
                                                 [&](std::uint32_t index) { return getKey(index); });
        return it != indices.end() && getKey(*it) == std::tuple(pattern.phase, pattern.role, slot) ? *it : noIndex;
    }

    const std::vector<std::uint32_t>& getModuleSites(std::uint32_t moduleIndex) const
    {
        return m_sitesByModule[moduleIndex];
    }

private:
    std::tuple<Phase, TensorRole, std::string_view> getKey(std::uint32_t index) const
    {
        const TraceSite& site = m_trace.sites[index].site;
        return {site.phase, site.role, site.slot};
    }

    const Trace& m_trace;
    /// Sorted by getKey().
    std::vector<std::vector<std::uint32_t>> m_sitesByModule;
};

class SiteMatcher {
public:
    SiteMatcher(const Trace& a, const Trace& b, const ModulePairs& modulePairs)
        : m_a(a),
          m_b(b),
          m_match(matching::matchModels(a, b, modulePairs)),
          m_activationMatch(matching::matchActivations(m_match)),
          m_sitesOfA(a, m_match.a),
          m_sitesOfB(b, m_match.b)
    {
    }

    SiteMap buildMap()
    {
        m_map = {.sites = std::vector<SiteMap::Site>(m_a.sites.size() + m_b.sites.size()),
                 .isSameImplementation = m_match.isSameImplementation};
        for (std::uint32_t indexA = 0; indexA < m_a.sites.size(); ++indexA) {
            m_map.sites[indexA] = {getCommonModuleIndex(false, m_match.a.moduleIndexBySite[indexA]),
                                   findCallerModuleIndex(false, m_a.sites[indexA])};
        }
        for (const matching::FusedParameter& fused : m_match.fusedParameters) {
            addFusedSites(fused);
        }
        std::vector<bool> isMatched(m_a.sites.size());
        for (std::uint32_t indexB = 0; indexB < m_b.sites.size(); ++indexB) {
            const std::uint32_t ownIndex = getCommonSiteIndex(true, indexB);
            const bool isFused = m_map.sites[ownIndex].fusedIndex.has_value();
            const auto [indexA, order] = isFused ? Counterpart() : findCounterpart(indexB);
            if (indexA != noIndex && !isMatched[indexA] && !m_map.sites[indexA].fusedIndex) {
                isMatched[indexA] = true;
                m_map.sites[indexA].order = order;
                m_map.sitesOfB.push_back(indexA);
            } else {
                m_map.sitesOfB.push_back(ownIndex);
                if (!isFused) {
                    m_map.sites[ownIndex].moduleIndex = getCommonModuleIndex(true, m_match.b.moduleIndexBySite[indexB]);
                }
            }
            if (const std::optional<std::uint32_t> caller = findCallerModuleIndex(true, m_b.sites[indexB])) {
                m_map.sites[m_map.sitesOfB.back()].callerModuleIndex = caller;
            }
        }
        return std::move(m_map);
    }

private:
    struct Counterpart {
        std::uint32_t indexA = noIndex;
        ElementOrder order = ElementOrder::Same;
    };

    const ModelOutline& getModel(bool isInB) const { return isInB ? m_match.b : m_match.a; }

    std::uint32_t getCommonSiteIndex(bool isInB, std::uint32_t index) const
    {
        return isInB ? m_a.sites.size() + index : index;
    }

    std::uint32_t getCommonModuleIndex(bool isInB, std::uint32_t moduleIndex) const
    {
        return isInB && m_match.modules.hasB(moduleIndex)
                   ? m_match.a.modules[m_match.modules.getIndexInA(moduleIndex)].firstSiteIndex
                   : getCommonSiteIndex(isInB, getModel(isInB).modules[moduleIndex].firstSiteIndex);
    }

    /// The module itself or its nearest caller that both runs have; noIndex if there is none.
    std::uint32_t findPairedAncestor(bool isInB, std::uint32_t moduleIndex) const
    {
        while (moduleIndex != noIndex &&
               !(isInB ? m_match.modules.hasB(moduleIndex) : m_match.modules.hasA(moduleIndex))) {
            moduleIndex = getModel(isInB).modules[moduleIndex].callerIndex;
        }
        return moduleIndex;
    }

    std::optional<std::uint32_t> findCallerModuleIndex(bool isInB, const SiteInfo& info) const
    {
        const std::uint32_t caller =
            info.hasCaller ? findPairedAncestor(isInB, getModel(isInB).findModule(info.caller)) : noIndex;
        return caller == noIndex ? std::nullopt : std::optional(getCommonModuleIndex(isInB, caller));
    }

    Counterpart findCounterpart(std::uint32_t indexB) const
    {
        const SiteInfo& info = m_b.sites[indexB];
        const TraceSite& site = info.site;
        const std::uint32_t moduleB = m_match.b.moduleIndexBySite[indexB];
        const std::uint32_t moduleA =
            info.className.empty() ? m_match.a.findModule(site.module) : m_match.modules.getIndexInA(moduleB);
        switch (site.role) {
        case TensorRole::Weight:
        case TensorRole::Gradient:
        case TensorRole::OptimizerState:
        case TensorRole::Structure:
            return findParameterSite(indexB, moduleA);
        case TensorRole::Input:
        case TensorRole::GradInput:
        case TensorRole::Output:
        case TensorRole::GradOutput:
        case TensorRole::Recomputation:
            if (moduleA != noIndex && !info.className.empty()) {
                return findActivationSite(site, moduleB);
            }
            break;
        case TensorRole::Buffer:
            if (moduleA != noIndex && !info.className.empty() && !haveSameSlots(moduleB)) {
                return {};
            }
            break;
        default:
            break;
        }
        return {m_sitesOfA.findSite(site, moduleA, site.slot)};
    }

    bool haveSameSlots(std::uint32_t moduleB) const
    {
        return m_match.hasSameClass(moduleB) || (m_match.isPairedByName[moduleB] && m_match.isSameImplementation);
    }

    Counterpart findParameterSite(std::uint32_t indexB, std::uint32_t moduleA) const
    {
        const TraceSite& site = m_b.sites[indexB].site;
        const std::uint32_t moduleB = m_match.b.moduleIndexBySite[indexB];
        const std::string_view slot = site.slot;
        const std::string_view name = site.role == TensorRole::OptimizerState ? slot.substr(0, slot.find('.')) : slot;
        const std::uint32_t parameterB = m_match.b.findParameter(moduleB, name);
        if (parameterB != noIndex && m_match.parameters.hasB(parameterB)) {
            const matching::ParameterOutline& a = m_match.a.parameters[m_match.parameters.getIndexInA(parameterB)];
            const bool isReordered = m_match.isReorderedParameter[parameterB];
            // A transposed weight has another shape, which is no difference in structure.
            if (isReordered && site.role == TensorRole::Structure) {
                return {};
            }
            return {
                m_sitesOfA.findSite(site, a.moduleIndex, std::string(a.site->slot).append(slot.substr(name.size()))),
                isReordered ? ElementOrder::Unknown : ElementOrder::Same};
        }
        // By name: a parameter that one run ties, freezes until a later step, or has outside all modules.
        const std::uint32_t parameterA = m_match.a.findParameter(moduleA, name);
        const bool isOutsideModules = m_b.sites[indexB].className.empty();
        const bool isTiedInA = site.role == TensorRole::Structure && parameterA == noIndex;
        const bool wasLeftUnpaired = parameterA != noIndex && parameterB != noIndex && !isOutsideModules;
        if (wasLeftUnpaired || (parameterA != noIndex && m_match.parameters.hasA(parameterA)) ||
            (isTiedInA && parameterB == noIndex && !haveEqualNames(moduleA, moduleB))) {
            return {};
        }
        return {m_sitesOfA.findSite(site, moduleA, slot)};
    }

    /// Otherwise the texts of two equal ties differ, since they name their targets.
    bool haveEqualNames(std::uint32_t moduleA, std::uint32_t moduleB) const
    {
        return m_match.isSameImplementation && moduleA != noIndex &&
               m_match.a.modules[moduleA].name == m_match.b.modules[moduleB].name;
    }

    Counterpart findActivationSite(const TraceSite& site, std::uint32_t moduleB) const
    {
        const std::uint32_t moduleA = m_match.modules.getIndexInA(moduleB);
        const ModuleOutline& module = m_match.b.modules[moduleB];
        const auto isAccepted = [&](std::uint32_t index) {
            return m_activationMatch.activations.hasB(index) && !m_activationMatch.isRejected[index];
        };
        // A module's contribution to its input's gradient depends on what it returns.
        if (site.role == TensorRole::GradInput && !m_match.isPairedByName[moduleB] &&
            std::ranges::none_of(module.outputs, isAccepted)) {
            return {};
        }
        const bool isInput = site.role == TensorRole::Input || site.role == TensorRole::GradInput;
        const std::vector<std::uint32_t>& indices = isInput ? module.inputs : module.outputs;
        // A call that step 0 lacks has the slots of the first call.
        for (const std::string_view slot : {std::string_view(site.slot), matching::removeCallSuffix(site.slot)}) {
            const auto it = std::ranges::find_if(
                indices, [&](std::uint32_t index) { return m_match.b.activations[index].site->slot == slot; });
            if (it != indices.end() && isAccepted(*it)) {
                std::string slotInA = m_match.a.activations[m_activationMatch.activations.getIndexInA(*it)].site->slot;
                return {m_sitesOfA.findSite(site, moduleA, slotInA.append(site.slot, slot.size())),
                        m_activationMatch.orders[*it]};
            }
            if (it != indices.end() && !(m_match.isPairedByName[moduleB] && m_match.isSameImplementation)) {
                return {};
            }
        }
        return {haveSameSlots(moduleB) ? m_sitesOfA.findSite(site, moduleA, site.slot) : noIndex};
    }

    /// The site at which the parts of `fused` are reported together, in the module `callerIndex`.
    SiteInfo describeParts(const matching::FusedParameter& fused, const TraceSite& site,
                           std::uint32_t callerIndex) const
    {
        const ModelOutline& model = getModel(!fused.isInB);
        const ModuleOutline& caller = model.modules[callerIndex];
        SiteInfo info{{site.phase, site.role, std::string(caller.name), {}}, std::string(caller.className)};
        for (const std::uint32_t partIndex : fused.partIndices) {
            const TraceSite& part = *model.parameters[partIndex].site;
            const std::string name = part.module.empty() ? part.slot : std::string(part.module) + '.' + part.slot;
            const bool isRelative = !caller.name.empty() && matching::isInSubtree(part.module, caller.name);
            info.site.slot.append(info.site.slot.empty() ? "" : "+")
                .append(name, isRelative ? caller.name.size() + 1 : 0);
        }
        return info;
    }

    void addFusedSites(const matching::FusedParameter& fused)
    {
        const bool arePartsInB = !fused.isInB;
        const ModelOutline& partModel = getModel(arePartsInB);
        const std::uint32_t caller =
            findPairedAncestor(arePartsInB, partModel.parameters[fused.partIndices.back()].moduleIndex);
        const matching::ParameterOutline& parameter = getModel(fused.isInB).parameters[fused.index];
        for (const std::uint32_t index :
             (fused.isInB ? m_sitesOfB : m_sitesOfA).getModuleSites(parameter.moduleIndex)) {
            const SiteInfo& info = (fused.isInB ? m_b : m_a).sites[index];
            // The passes' contributions to a gradient have no common norm.
            const bool isReplica = info.site.role == TensorRole::Weight ||
                                   (info.site.role == TensorRole::Gradient && info.site.phase == Phase::Gradient);
            if (caller == noIndex || !isReplica || info.site.slot != parameter.site->slot) {
                continue;
            }
            std::vector<std::uint32_t> partSites;
            for (const std::uint32_t partIndex : fused.partIndices) {
                const matching::ParameterOutline& part = partModel.parameters[partIndex];
                partSites.push_back(
                    (arePartsInB ? m_sitesOfB : m_sitesOfA).findSite(info.site, part.moduleIndex, part.site->slot));
            }
            if (std::ranges::count(partSites, noIndex) > 0) {
                continue;
            }
            const std::uint32_t siteIndex = getCommonSiteIndex(fused.isInB, index);
            const auto fusedIndex = static_cast<std::uint32_t>(m_map.fusedSites.size());
            m_map.sites[siteIndex] = {.moduleIndex = getCommonModuleIndex(arePartsInB, caller),
                                      .fusedIndex = fusedIndex,
                                      .order = ElementOrder::Unknown};
            for (const std::uint32_t partSite : partSites) {
                m_map.sites[getCommonSiteIndex(arePartsInB, partSite)] = m_map.sites[siteIndex];
            }
            m_map.fusedSites.push_back({siteIndex, {info, info}});
            m_map.fusedSites.back().infos.at(arePartsInB) = describeParts(fused, info.site, caller);
        }
    }

    const Trace& m_a;
    const Trace& m_b;
    matching::ModelMatch m_match;
    matching::ActivationMatch m_activationMatch;
    SiteTable m_sitesOfA;
    SiteTable m_sitesOfB;
    SiteMap m_map;
};

} // namespace

SiteMap matchSites(const Trace& a, const Trace& b, const ModulePairs& modulePairs)
{
    return SiteMatcher(a, b, modulePairs).buildMap();
}

} // namespace rundiff::tracing
