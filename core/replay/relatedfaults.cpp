#include "core/replay/relatedfaults.h"

#include "core/replay/replaythresholds.h"

#include <algorithm>

namespace rundiff::replay {
namespace {

bool isInSubtree(const std::string& root, const std::optional<std::string>& module)
{
    return module && (root.empty() || (*module + '.').starts_with(root + '.'));
}

bool isActivationFault(const ClassifiedFinding& entry)
{
    return entry.finding.kind == FindingKind::OtherFunction && entry.owner && entry.measurement &&
           entry.measurement->boundary < Boundary::ParameterGradient;
}

} // namespace

RelatedFaults findRelatedFaults(const std::vector<ClassifiedFinding>& findings, const RoundResults& results)
{
    std::set<std::string> mergedModules;
    const PassResult& reference = results.reference;
    const auto addModule = [&](const std::string& module) {
        if (reference.getFacts(module).caller) {
            mergedModules.insert(module);
        }
    };
    for (const ClassifiedFinding& entry : findings) {
        if (!isActivationFault(entry)) {
            continue;
        }
        // Calls are paired in order, which is wrong if one side has more of them.
        const std::string& boundaryModule = entry.measurement->module;
        if (reference.getFacts(boundaryModule).callCount != results.nativeB->getFacts(boundaryModule).callCount) {
            addModule(boundaryModule);
        }
        const std::optional<std::string> caller = reference.getFacts(entry.owner).caller;
        for (const ClassifiedFinding& other : findings) {
            if (!isActivationFault(other) || other.owner == entry.owner || other.finding.phase != entry.finding.phase) {
                continue;
            }
            const bool isLargeSibling =
                reference.getFacts(other.owner).caller == caller &&
                std::min(entry.finding.error, other.finding.error) > thresholds::minMovedWorkError;
            if (other.owner == caller || isLargeSibling) {
                addModule(*entry.owner);
            }
            if (other.owner == caller && other.measurement->module != caller) {
                addModule(other.measurement->module);
            }
        }
    }
    RelatedFaults related{.mergedModules = {mergedModules.begin(), mergedModules.end()}};
    for (const std::string& module : mergedModules) {
        std::string caller = *reference.getFacts(module).caller;
        const auto contains = [&](const std::string& other) { return isInSubtree(other, caller); };
        if (std::ranges::none_of(mergedModules, contains) && std::ranges::count(related.callers, caller) == 0) {
            related.callers.push_back(std::move(caller));
        }
    }
    return related;
}

void markCancellingFaults(const RelatedFaults& related, const std::vector<ClassifiedFinding>& mergedFindings,
                          std::vector<ClassifiedFinding>& findings)
{
    for (const std::string& caller : related.callers) {
        const auto differs = [&](const ClassifiedFinding& entry) {
            return entry.owner == caller && entry.finding.kind >= FindingKind::Unresolved;
        };
        if (std::ranges::any_of(mergedFindings, differs)) {
            continue;
        }
        for (ClassifiedFinding& entry : findings) {
            const auto isMerged = [&](const std::string& module) {
                return isInSubtree(caller, module) && isInSubtree(module, entry.owner);
            };
            if (entry.finding.kind >= FindingKind::Unresolved &&
                (entry.owner == caller || std::ranges::any_of(related.mergedModules, isMerged))) {
                entry.finding.kind = FindingKind::Harmless;
            }
        }
    }
}

std::vector<std::string> listFaultyRegions(const std::vector<ClassifiedFinding>& findings, const RoundResults& results,
                                           const ModuleSelection& selection)
{
    std::set<std::string> regions;
    for (const ClassifiedFinding& entry : findings) {
        const ModuleFacts facts = results.reference.getFacts(entry.owner);
        if (entry.finding.isFault() && facts.isAtDepthLimit && !facts.isOpaque && facts.caller) {
            regions.insert(*entry.owner);
        }
    }
    std::vector<std::string> list(regions.begin(), regions.end());
    return selection.selectedModules == list ? std::vector<std::string>() : list;
}

void replaceRegions(const std::vector<std::string>& regions, const std::vector<ClassifiedFinding>& innerFindings,
                    std::vector<ClassifiedFinding>& findings)
{
    for (const std::string& region : regions) {
        std::vector<ClassifiedFinding> faults;
        std::ranges::copy_if(innerFindings, std::back_inserter(faults), [&](const ClassifiedFinding& entry) {
            return entry.finding.isFault() && isInSubtree(region, entry.owner);
        });
        const auto isRegionFault = [&](const ClassifiedFinding& entry) {
            return entry.owner == region && entry.finding.isFault();
        };
        if (!faults.empty()) {
            const auto index = std::ranges::find_if(findings, isRegionFault) - findings.begin();
            std::erase_if(findings, isRegionFault);
            findings.insert(findings.begin() + index, faults.begin(), faults.end());
        }
    }
    // A region's backward fault was hidden by its forward fault, and now stands next to it.
    std::ranges::stable_sort(findings, {}, [](const ClassifiedFinding& entry) {
        return entry.finding.phase == Phase::Eval ? Phase::Init : entry.finding.phase;
    });
}

} // namespace rundiff::replay
