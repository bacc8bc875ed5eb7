// Identifies the records of one tensor in the traces of several ranks, and edits those traces.
#pragma once

#include "core/journal/tracemerge.h"

#include <algorithm>
#include <limits>
#include <map>

namespace rundiff {

/// Unique within a step.
struct RecordKey {
    std::uint32_t siteIndex = 0;
    std::uint16_t updateIndex = 0;
    std::uint16_t passIndex = 0;
    /// The number of earlier records with the same other fields.
    int repetition = 0;

    auto operator<=>(const RecordKey&) const = default;
};

/// For one rank. The ranks share `siteTable`.
class RecordKeyMaker {
public:
    RecordKeyMaker(const Trace& trace, SiteTable& siteTable)
    {
        for (const SiteInfo& info : trace.sites) {
            m_siteIndices.push_back(siteTable.try_emplace(info.site, siteTable.size()).first->second);
        }
    }

    /// Call for the records in their order.
    RecordKey makeKey(const TensorRecord& record)
    {
        if (m_step != record.step) {
            m_step = record.step;
            m_recordCounts.clear();
        }
        RecordKey key{m_siteIndices.at(record.siteIndex), record.updateIndex, record.passIndex};
        key.repetition = m_recordCounts[key]++;
        return key;
    }

private:
    std::vector<std::uint32_t> m_siteIndices;
    std::int64_t m_step = -1;
    std::map<RecordKey, int> m_recordCounts;
};

inline std::span<TensorRecord> getStepRecords(Trace& trace, std::int64_t step)
{
    return std::ranges::equal_range(trace.tensorRecords, step, {}, &TensorRecord::step);
}

/// A module's argument or result, or the gradient of one.
inline bool isActivation(const TraceSite& site)
{
    return site.role == TensorRole::Input || site.role == TensorRole::Output || site.role == TensorRole::GradInput ||
           site.role == TensorRole::GradOutput || site.role == TensorRole::Recomputation;
}

inline void markForRemoval(TensorRecord* record)
{
    record->siteIndex = std::numeric_limits<std::uint32_t>::max();
}

inline void removeMarkedRecords(Trace& trace)
{
    std::erase_if(trace.tensorRecords,
                  [&](const TensorRecord& record) { return record.siteIndex >= trace.sites.size(); });
}

} // namespace rundiff
