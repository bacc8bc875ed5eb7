// Checks that two runs have similar lengths and logged the same metrics.
#pragma once

#include "core/compare/compare.h"

#include <set>

namespace rundiff {

class CompletenessCheck {
public:
    /// `comparison` provides the deciding and the unaligned metrics. It must outlive this object.
    CompletenessCheck(const Comparison& comparison, const CompareOptions& options);

    /// The data that one run has and the other lacks. `reference` may be shorter without a length setting.
    std::vector<MissingEvidence> checkRuns(const Run& reference, const Run& run, const MetricPairs& pairs) const;

private:
    bool isRequired(const std::vector<const Series*>& series) const;

    std::set<std::string_view> m_requestedNames;
    /// Contains the names in both runs.
    std::set<std::string_view> m_decidingNames;
    std::set<std::string_view> m_unalignedNames;
    /// Without CompareOptions::metrics, every metric up to this role is required.
    std::optional<MetricRole> m_lastRequiredRole;
};

} // namespace rundiff
