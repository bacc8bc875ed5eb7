// Describes the missing evidence that prevents a passing verdict.
#pragma once

#include "core/compare/comparison.h"

namespace rundiff {

/// One sentence on what is missing.
std::string describeMissingEvidence(const MissingEvidence& evidence, const Comparison& comparison);

/// One sentence on how to get a verdict.
std::string formatMissingEvidenceAdvice(const MissingEvidence& evidence, const Comparison& comparison);

/// The verdict text for a comparison that is undecided because of missing evidence.
std::string formatMissingEvidenceVerdict(const Comparison& comparison);

/// The entries that appear neither in the verdict text nor in another caveat.
std::vector<std::string> listMissingEvidence(const Comparison& comparison);

} // namespace rundiff
