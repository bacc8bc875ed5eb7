// Collects the modules in which errors arise.
#pragma once

#include "core/compare/trace/tracecomparison.h"

#include <set>
#include <tuple>

namespace rundiff::tracing {

class OriginList {
public:
    /// Whether addOrigin() would ignore these, since it keeps only the first step of each.
    bool hasOrigin(Phase phase, const std::optional<std::string>& module, bool isFault) const;
    void addOrigin(const TraceDivergence& divergence, bool isFault, bool propagates);
    /// In execution order.
    std::vector<ErrorOrigin> getSortedOrigins() const;

private:
    std::set<std::tuple<Phase, std::optional<std::string>, bool>, std::less<>> m_keys;
    /// With TraceDivergence::sequenceIndex.
    std::vector<std::pair<ErrorOrigin, std::size_t>> m_origins;
};

} // namespace rundiff::tracing
