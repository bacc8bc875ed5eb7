#include "core/run/trace.h"

#include "core/base/translation.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace rundiff {

std::string_view getPhaseName(Phase phase)
{
    constexpr std::array names{"init", "data", "forward", "backward", "gradient", "update", "eval", "logging"};
    return names.at(static_cast<std::size_t>(phase));
}

std::string getPhaseLabel(Phase phase)
{
    constexpr std::array labels{translate("Phase", "init"),     translate("Phase", "data"),
                                translate("Phase", "forward"),  translate("Phase", "backward"),
                                translate("Phase", "gradient"), translate("Phase", "update"),
                                translate("Phase", "eval"),     translate("Phase", "logging")};
    return labels.at(static_cast<std::size_t>(phase)).str();
}

std::span<const TensorRecord> Trace::getTensorRecords(std::int64_t step) const
{
    return std::ranges::equal_range(tensorRecords, step, {}, &TensorRecord::step);
}

std::string_view Trace::getText(const ScalarRecord& record) const
{
    const auto entry = std::isfinite(record.value) ? texts.find(record.value) : texts.end();
    return entry == texts.end() ? std::string_view() : entry->second;
}

double computeTextKey(std::string_view text)
{
    // FNV-1a, since std::hash may differ between the builds that wrote two runs.
    std::uint64_t hash = 0xcbf29ce484222325U;
    for (const unsigned char byte : text) {
        hash = (hash ^ byte) * 0x100000001b3U;
    }
    return static_cast<double>((hash ^ hash >> 52) & ((std::uint64_t{1} << 52) - 1));
}

bool Trace::isValid() const
{
    const auto isInRange = [&](const auto& record) {
        return record.siteIndex < sites.size() && std::cmp_less(record.rank, rankCount) && record.step >= 0 &&
               record.step < std::ssize(steps);
    };
    const auto hasValidEnums = [](const SiteInfo& info) {
        return info.site.phase < Phase::Logging && info.site.role <= lastTensorRole;
    };
    const auto hasValidShape = [](const TensorRecord& record) {
        constexpr std::int64_t maxExtent = std::int64_t{1} << 40;
        return record.type <= lastDType && record.rowCount >= 0 && record.rowCount < maxExtent && record.width >= 0 &&
               record.width < maxExtent;
    };
    return rankCount > 0 && std::ranges::all_of(sites, hasValidEnums) &&
           std::ranges::all_of(tensorRecords, isInRange) && std::ranges::all_of(tensorRecords, hasValidShape) &&
           std::ranges::all_of(scalarRecords, isInRange) &&
           std::ranges::is_sorted(tensorRecords, {}, &TensorRecord::step) &&
           std::ranges::is_sorted(scalarRecords, {}, &ScalarRecord::step);
}

} // namespace rundiff
