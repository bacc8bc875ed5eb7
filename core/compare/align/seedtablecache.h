// Caches the tables of one comparison, since tabulating a series costs a pass over all of its points.
#pragma once

#include "core/compare/align/seedtable.h"

#include <cstddef>
#include <map>
#include <optional>
#include <tuple>
#include <vector>

namespace rundiff {

/// Identifies series by their addresses, so they must outlive it.
class SeedTableCache {
public:
    /// The result of tabulateSeries() for these arguments.
    const std::optional<SeedTable>& getTable(const std::vector<const Series*>& series, std::size_t runCountA,
                                             MetricRole role)
    {
        const Key key{series, runCountA, role};
        auto entry = m_tables.find(key);
        if (entry == m_tables.end()) {
            entry = m_tables.emplace(key, tabulateSeries(series, runCountA, role)).first;
        }
        return entry->second;
    }

private:
    using Key = std::tuple<std::vector<const Series*>, std::size_t, MetricRole>;
    std::map<Key, std::optional<SeedTable>> m_tables;
};

} // namespace rundiff
