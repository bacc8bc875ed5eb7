// Operations on a column's points that several formats share.
#pragma once

#include "core/base/hugepages.h"
#include "core/import/format.h"

namespace rundiff {

/// Reserves large columns in huge pages: page faults on regular pages cost as much as decoding.
void reservePoints(Points& points, std::size_t pointCount);

/// Prefaults the pages on an idle thread while the caller fills them. It writes no data, so the memory may be freed
/// at any time.
void prefaultInBackground(void* data, std::size_t byteCount);

/// Reserves capacity for the whole file, extrapolated from `readFraction`. Does nothing if `items` is too small.
template <typename T>
void reserveEstimatedCapacity(std::vector<T>& items, double readFraction)
{
    constexpr double headroom = 1.1;
    constexpr std::size_t minItemCount = 64;
    if (readFraction < 1 && items.size() >= minItemCount) {
        const double expectedCount = static_cast<double>(items.size()) / readFraction;
        reserveInHugePages(items, static_cast<std::size_t>(headroom * expectedCount));
        prefaultInBackground(items.data(), static_cast<std::size_t>(expectedCount) * sizeof(T));
    }
}
void reserveEstimatedCapacity(Points& points, double readFraction);

/// Keeps one purge per row index. Ignores a purge at row 0, which supersedes nothing.
void addPurge(std::vector<Purge>& purges, Purge purge);

/// Appends each of `laterColumns` to the column with the same name.
void appendColumns(Columns& columns, Columns laterColumns);

/// makeSeries() of the points that no purge supersedes, with all points in `rawPoints`. nullopt if none remains.
std::optional<Series> resolveColumn(std::string name, Column column);

/// The points at `indices`, in that order.
Points selectPoints(const Points& points, std::span<const std::size_t> indices);

/// Removes the points at `indices`, which are ascending, and returns them.
Points extractPoints(Column& column, const std::vector<std::size_t>& indices);

/// A stable sort by wall time, and by step among equal times.
void sortByTime(Points& points);

/// Replaces the steps with 0, 1, 2 and so on.
void renumberPoints(Column& column);

/// TensorBoard's writers and MLflow assign step 0 to a point that is logged without a step. Renumbers a column that
/// has only such points. In a mixed column, moves them to a new column, "NAME (no step)".
void renumberSteplessPoints(Columns& columns);

/// MLflow stores rows in arrival order, which differs from logging order under asynchronous logging. Sorts them by
/// timestamp and step, as MLflow does, and renumbers those without a step.
void orderMlflowPoints(Columns& columns);

} // namespace rundiff
