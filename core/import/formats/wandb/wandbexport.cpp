#include "core/import/formats/wandb/wandbexport.h"

#include "core/import/formats/table/columnroles.h"
#include "core/import/io/textfile.h"

#include <map>
#include <set>

namespace rundiff {
namespace {

constexpr std::string_view wandbNameSeparator = " - ";

bool isBandColumn(std::string_view name)
{
    const std::string lowerName = toLowerCase(name);
    return lowerName.ends_with("__min") || lowerName.ends_with("__max");
}

std::vector<WandbChartColumn> splitColumnNames(std::span<const std::string_view> header, bool splitsAtLastSeparator)
{
    std::vector<WandbChartColumn> columns(header.size());
    for (std::size_t index = 0; index < header.size(); ++index) {
        const std::string_view name = header[index];
        const std::size_t position =
            splitsAtLastSeparator ? name.rfind(wandbNameSeparator) : name.find(wandbNameSeparator);
        if (position != std::string_view::npos && !isBandColumn(name) && !name.ends_with(" - _step")) {
            columns[index] = {std::string(name.substr(0, position)),
                              std::string(name.substr(position + wandbNameSeparator.size()))};
        }
    }
    return columns;
}

/// A chart has the same metrics for every run, so the correct split minimizes runs × metrics, then the metric count.
std::pair<std::size_t, std::size_t> computeGridSize(const std::vector<WandbChartColumn>& columns)
{
    std::set<std::string_view> runs;
    std::set<std::string_view> metrics;
    for (const WandbChartColumn& column : columns) {
        if (!column.metric.empty()) {
            runs.insert(column.run);
            metrics.insert(column.metric);
        }
    }
    return {runs.size() * metrics.size(), metrics.size()};
}

} // namespace

std::vector<WandbChartColumn> parseWandbChartHeader(std::span<const std::string_view> header)
{
    const auto hasSeparator = [](std::string_view name) {
        return name.find(wandbNameSeparator) != std::string_view::npos;
    };
    const auto plainColumnCount =
        std::ranges::count_if(header, [&](std::string_view name) { return !name.empty() && !hasSeparator(name); });
    auto axis = std::ranges::find_if(
        header, [](std::string_view name) { return classifyColumn(name).role == ColumnRole::Step; });
    if (std::ranges::none_of(header, hasSeparator) ||
        (std::ranges::none_of(header, isBandColumn) && (axis == header.end() || plainColumnCount > 1))) {
        return {};
    }
    axis = axis == header.end() ? std::ranges::find_if_not(header, hasSeparator) : axis;
    // Both run names and metric names may contain the separator.
    std::vector<WandbChartColumn> columns = splitColumnNames(header, false);
    if (std::vector<WandbChartColumn> alternativeColumns = splitColumnNames(header, true);
        computeGridSize(alternativeColumns) < computeGridSize(columns)) {
        columns = std::move(alternativeColumns);
    }
    // Runs may share a name.
    std::map<std::pair<std::string, std::string>, int> occurrenceCounts;
    for (WandbChartColumn& column : columns) {
        if (const int count = ++occurrenceCounts[{column.run, column.metric}]; count > 1 && !column.metric.empty()) {
            column.run += '-' + std::to_string(count);
        }
    }
    if (axis != header.end()) {
        columns[axis - header.begin()].isAxis = true;
    }
    return columns;
}

} // namespace rundiff
