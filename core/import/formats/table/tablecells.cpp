#include "core/import/formats/table/tablecells.h"

#include "core/base/hugepages.h"

#include <cmath>
#include <random>

namespace rundiff {

Column RowGroup::makeColumn(std::vector<std::int64_t> rows, std::vector<double> values,
                            std::span<const std::int64_t> steps) const
{
    Column column{.points = {.steps = std::move(rows), .values = std::move(values)}};
    Points& points = column.points;
    reserveInHugePages(points.wallTimes, points.size());
    points.wallTimes.resize(points.size(), std::nan(""));
    for (std::size_t index = 0; index < points.size(); ++index) {
        const auto row = static_cast<std::size_t>(points.steps[index]);
        if (row < wallTimes.size()) {
            points.wallTimes[index] = wallTimes[row];
        }
        points.steps[index] = steps[row];
    }
    return column;
}

std::optional<std::size_t> TableCells::findColumn(const RowGroup& group, std::string_view name) const
{
    const std::size_t index = std::ranges::find(headings, name, &TableHeading::name) - headings.begin();
    return index < group.columns.size() && !group.columns[index].rows.empty() ? std::optional(index) : std::nullopt;
}

std::vector<std::uint64_t> computeRowSignatures(const RowGroup& group)
{
    std::vector<std::uint64_t> signatures(group.rowCount);
    std::mt19937_64 generator;
    for (const ColumnCells& column : group.columns) {
        const std::uint64_t key = generator();
        for (const std::int64_t row : column.rows) {
            signatures[row] += key;
        }
    }
    return signatures;
}

} // namespace rundiff
