#include "core/compare/trace/originlist.h"

#include <algorithm>

namespace rundiff::tracing {

bool OriginList::hasOrigin(Phase phase, const std::optional<std::string>& module, bool isFault) const
{
    return m_keys.contains(std::tie(phase, module, isFault));
}

void OriginList::addOrigin(const TraceDivergence& divergence, bool isFault, bool propagates)
{
    const DivergencePoint& location = divergence.location;
    const Phase phase = location.phase.value_or(Phase::Forward);
    if (!hasOrigin(phase, location.module, true) && m_keys.emplace(phase, location.module, isFault).second) {
        m_origins.emplace_back(ErrorOrigin{location, divergence.distance.relativeError, isFault, propagates},
                               divergence.sequenceIndex);
    }
}

std::vector<ErrorOrigin> OriginList::getSortedOrigins() const
{
    auto entries = m_origins;
    std::ranges::stable_sort(entries, {}, [](const auto& entry) {
        return std::tuple(entry.first.location.step, entry.first.location.phase, entry.second);
    });
    std::vector<ErrorOrigin> origins;
    std::ranges::transform(entries, std::back_inserter(origins), [](auto& entry) { return std::move(entry.first); });
    return origins;
}

} // namespace rundiff::tracing
