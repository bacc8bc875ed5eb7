#include "core/run/run.h"

#include <algorithm>
#include <array>
#include <bit>

namespace rundiff {
namespace {

constexpr std::array<std::string_view, 5> statusNames{"imported", "running", "finished", "cancelled", "failed"};

} // namespace

std::string_view getStatusName(RunStatus status)
{
    return statusNames.at(static_cast<std::size_t>(status));
}

std::optional<RunStatus> parseRunStatus(std::string_view name)
{
    const auto it = std::ranges::find(statusNames, name);
    if (it == statusNames.end()) {
        return std::nullopt;
    }
    return static_cast<RunStatus>(it - statusNames.begin());
}

const Series* Run::findSeries(std::string_view metric) const
{
    const auto it = std::ranges::lower_bound(series, metric, {}, &Series::name);
    return it != series.end() && it->name == metric ? &*it : nullptr;
}

bool extendsRun(const Run& laterRun, const Run& earlierRun)
{
    return std::ranges::all_of(earlierRun.series, [&](const Series& series) {
        const Series* laterSeries = laterRun.findSeries(series.name);
        if (!laterSeries) {
            return false;
        }
        const Points& earlierPoints = series.getRawPoints();
        const Points& laterPoints = laterSeries->getRawPoints();
        std::size_t matchCount = 0;
        for (std::size_t row = 0; row < laterPoints.size() && matchCount < earlierPoints.size(); ++row) {
            const bool isSameValue = std::bit_cast<std::uint64_t>(laterPoints.values[row]) ==
                                     std::bit_cast<std::uint64_t>(earlierPoints.values[matchCount]);
            matchCount += laterPoints.steps[row] == earlierPoints.steps[matchCount] &&
                          (isSameValue || (matchCount > 0 && matchCount + 1 == earlierPoints.size()));
        }
        return matchCount == earlierPoints.size();
    });
}

std::vector<MetricSummary> summarizeMetrics(const std::vector<Series>& series)
{
    std::vector<MetricSummary> summaries;
    for (const Series& metric : series) {
        if (const Points& points = metric.points; !points.empty()) {
            summaries.push_back({.name = metric.name,
                                 .pointCount = static_cast<std::int64_t>(points.size()),
                                 .lastStep = points.steps.back(),
                                 .lastValue = points.values.back()});
        }
    }
    return summaries;
}

} // namespace rundiff
