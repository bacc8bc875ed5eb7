#include "core/diagnose/trace/tracequeries.h"

#include "core/run/untraced.h"

#include <algorithm>
#include <functional>

namespace rundiff::rules {

std::map<TraceSite, double> getScalarValues(const Trace& trace, std::int64_t step)
{
    std::map<std::uint32_t, double> latestValues;
    for (auto record = trace.scalarRecords.begin(); record != trace.scalarRecords.end() && record->step <= step;
         ++record) {
        if (record->rank == 0 && !isTextRole(trace.sites[record->siteIndex].site.role)) {
            latestValues[record->siteIndex] = record->value;
        }
    }
    std::map<TraceSite, double> values;
    for (const auto& [site, value] : latestValues) {
        values[trace.sites[site].site] = value;
    }
    return values;
}

std::optional<std::int64_t> findNextFullTraceStep(const Trace& trace, std::int64_t step)
{
    const auto record = std::ranges::lower_bound(trace.tensorRecords, step, {}, &TensorRecord::step);
    return record == trace.tensorRecords.end() ? std::nullopt : std::optional(record->step);
}

bool hasEqualInitialWeights(const Trace& trace)
{
    std::vector<std::uint64_t> hashes(trace.rankCount);
    for (const TensorRecord& record : trace.getTensorRecords(0)) {
        const TraceSite& site = trace.sites[record.siteIndex].site;
        hashes[record.rank] += site.phase == Phase::Init && site.role == TensorRole::Weight && record.updateIndex == 0
                                   ? record.fingerprint.hash
                                   : 0;
    }
    return std::ranges::adjacent_find(hashes, std::not_equal_to()) == hashes.end();
}

bool hasUntracedTensors(const Trace& trace)
{
    return std::ranges::any_of(trace.omissions, [](const Message& omission) {
        return omission.id == untraced::shardedParameters || omission.id == untraced::unsupportedTensors;
    });
}

int countBackwardPasses(const Trace& trace, std::int64_t step)
{
    int passCount = 1;
    for (const TensorRecord& record : trace.getTensorRecords(step)) {
        passCount =
            std::max(passCount, trace.sites[record.siteIndex].site.phase == Phase::Backward ? record.passIndex + 1 : 0);
    }
    return passCount;
}

} // namespace rundiff::rules
