#include "core/compare/trace/textdifferences.h"

#include <algorithm>
#include <set>

namespace rundiff::tracing {
namespace {

/// In a shape, "?" is an axis of varying size, and matches any size.
bool isSameArgument(std::string_view a, std::string_view b)
{
    while (!a.empty() && !b.empty()) {
        if (a.front() == '?' || b.front() == '?') {
            a.remove_prefix(std::min(a.find_first_not_of("?0123456789"), a.size()));
            b.remove_prefix(std::min(b.find_first_not_of("?0123456789"), b.size()));
        } else if (a.front() == b.front()) {
            a.remove_prefix(1);
            b.remove_prefix(1);
        } else {
            return false;
        }
    }
    return a == b;
}

struct TextSiteState {
    const SiteInfo* infoInB = nullptr;
    /// Empty while unknown.
    std::array<std::string_view, 2> texts;
    /// The probe stopped recording the site, since it changes at nearly every step.
    bool isVolatile = false;
    /// The index of the interval that has not ended yet.
    std::optional<std::size_t> openIntervalIndex;

    bool hasDifferentTexts() const
    {
        if (isVolatile || texts[0].empty() || texts[1].empty()) {
            return false;
        }
        if (infoInB->site.role == TensorRole::Argument) {
            return !isSameArgument(texts[0], texts[1]);
        }
        // The same code may be in another file, or on another line.
        const auto getIdentity = [&](std::string_view text) {
            return infoInB->site.role == TensorRole::Code ? text.substr(text.rfind(' ') + 1) : text;
        };
        return getIdentity(texts[0]) != getIdentity(texts[1]);
    }
};

} // namespace

std::vector<TextDifferenceInterval> listTextDifferenceIntervals(const TracePair& pair)
{
    const std::array traces{&pair.getTraceA(), &pair.getTraceB()};
    std::array remainingRecords{std::span(traces[0]->scalarRecords), std::span(traces[1]->scalarRecords)};
    std::vector<TextSiteState> states(pair.getSiteCount());
    std::vector<TextDifferenceInterval> intervals;
    for (std::int64_t step = 0; step < pair.getStepCount(); ++step) {
        std::set<std::uint32_t> changedSites;
        for (const std::size_t side : {0, 1}) {
            for (auto& records = remainingRecords[side]; !records.empty() && records.front().step <= step;
                 records = records.subspan(1)) {
                const ScalarRecord& record = records.front();
                if (const SiteInfo& info = traces[side]->sites[record.siteIndex];
                    record.rank == 0 && isTextRole(info.site.role)) {
                    const std::uint32_t site = side == 0 ? record.siteIndex : pair.mapSiteOfB(record.siteIndex);
                    states[site].texts[side] = traces[side]->getText(record);
                    states[site].infoInB = side == 1 ? &info : states[site].infoInB;
                    states[site].isVolatile |= states[site].texts[side] == "?";
                    changedSites.insert(site);
                }
            }
        }
        for (const std::uint32_t site : changedSites) {
            TextSiteState& state = states[site];
            if (state.openIntervalIndex) {
                intervals[*state.openIntervalIndex].endStep = step;
                state.openIntervalIndex.reset();
            }
            if (state.hasDifferentTexts()) {
                state.openIntervalIndex = intervals.size();
                intervals.push_back({{*state.infoInB, step, std::string(state.texts[0]), std::string(state.texts[1])},
                                     pair.getStepCount(),
                                     site});
            }
        }
    }
    std::erase_if(intervals,
                  [&](const TextDifferenceInterval& interval) { return states[interval.siteIndex].isVolatile; });
    return intervals;
}

std::vector<TextDifference> findTextDifferences(const TracePair& pair, std::int64_t step)
{
    std::vector<TextDifference> differences;
    for (TextDifferenceInterval& interval : listTextDifferenceIntervals(pair)) {
        if (interval.difference.step <= step && step < interval.endStep) {
            differences.push_back(std::move(interval.difference));
        }
    }
    return differences;
}

} // namespace rundiff::tracing
