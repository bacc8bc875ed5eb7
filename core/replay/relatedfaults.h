// Selects the modules that a further round must replay, and applies that round's findings.
#pragma once

#include "core/replay/classifier.h"
#include "core/replay/passoptions.h"

namespace rundiff::replay {

/// A refactoring may move work across a boundary, such as a bias from a Linear module to its caller. Both then differ,
/// and the caller as a whole does not.
struct RelatedFaults {
    /// The modules to replay as a part of their callers.
    std::vector<std::string> mergedModules;
    std::vector<std::string> callers;
};

RelatedFaults findRelatedFaults(const std::vector<ClassifiedFinding>& findings, const RoundResults& results);

/// Marks the faults in and directly below each caller as harmless, unless `mergedFindings` has a difference in it.
void markCancellingFaults(const RelatedFaults& related, const std::vector<ClassifiedFinding>& mergedFindings,
                          std::vector<ClassifiedFinding>& findings);

/// The faulty modules whose submodules exceeded the disk budget, unless `selection` already consists of them.
std::vector<std::string> listFaultyRegions(const std::vector<ClassifiedFinding>& findings, const RoundResults& results,
                                           const ModuleSelection& selection);

/// Replaces the findings of each region by the faults that `innerFindings` has in it, if there are any.
void replaceRegions(const std::vector<std::string>& regions, const std::vector<ClassifiedFinding>& innerFindings,
                    std::vector<ClassifiedFinding>& findings);

} // namespace rundiff::replay
