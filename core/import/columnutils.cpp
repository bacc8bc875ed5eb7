#include "core/import/columnutils.h"

#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include <unistd.h>

namespace rundiff {
namespace {

/// The indices of points at step 0 that follow a higher step and are no restart: the curve then ends or continues.
std::vector<std::size_t> findSteplessIndices(const std::vector<std::int64_t>& steps)
{
    std::vector<std::size_t> indices;
    for (auto zeroIt = std::ranges::find(steps, 0); zeroIt != steps.end();) {
        const auto nonZeroIt = std::find_if(zeroIt, steps.end(), [](std::int64_t step) { return step != 0; });
        if (zeroIt != steps.begin() && zeroIt[-1] > 0 && (nonZeroIt == steps.end() || *nonZeroIt > zeroIt[-1])) {
            for (; zeroIt != nonZeroIt; ++zeroIt) {
                indices.push_back(zeroIt - steps.begin());
            }
        }
        zeroIt = std::find(nonZeroIt, steps.end(), 0);
    }
    return indices;
}

} // namespace

Points extractPoints(Column& column, const std::vector<std::size_t>& indices)
{
    std::vector<std::size_t> allIndices(column.points.size());
    std::iota(allIndices.begin(), allIndices.end(), 0);
    std::vector<std::size_t> remainingIndices;
    std::ranges::set_difference(allIndices, indices, std::back_inserter(remainingIndices));
    for (Purge& purge : column.purges) {
        purge.rowIndex = std::ranges::lower_bound(remainingIndices, purge.rowIndex) - remainingIndices.begin();
    }
    return selectPoints(std::exchange(column.points, selectPoints(column.points, remainingIndices)), indices);
}

void reservePoints(Points& points, std::size_t pointCount)
{
    reserveInHugePages(points.steps, pointCount);
    reserveInHugePages(points.wallTimes, pointCount);
    reserveInHugePages(points.values, pointCount);
}

void prefaultInBackground(void* data, std::size_t byteCount)
{
    constexpr std::size_t minByteCount = 1 << 20;
    // MADV_POPULATE_WRITE, which older headers lack. Kernels before 5.14 reject it, and fault on first access.
    constexpr int populateWrite = 23;
    if (byteCount >= minByteCount) {
        const std::size_t pageOffset = reinterpret_cast<std::uintptr_t>(data) % ::getpagesize();
        tbb::this_task_arena::enqueue(
            [start = static_cast<char*>(data) - pageOffset, byteCount] { ::madvise(start, byteCount, populateWrite); });
    }
}

void reserveEstimatedCapacity(Points& points, double readFraction)
{
    reserveEstimatedCapacity(points.steps, readFraction);
    reserveEstimatedCapacity(points.wallTimes, readFraction);
    reserveEstimatedCapacity(points.values, readFraction);
}

void addPurge(std::vector<Purge>& purges, Purge purge)
{
    if (!purges.empty() && purges.back().rowIndex == purge.rowIndex) {
        purges.back().step = std::min(purges.back().step, purge.step);
    } else if (purge.rowIndex > 0) {
        purges.push_back(purge);
    }
}

void appendColumns(Columns& columns, Columns laterColumns)
{
    // merge() leaves in `laterColumns` only the names that `columns` already has.
    columns.merge(laterColumns);
    for (const auto& [name, column] : laterColumns) {
        Column& earlierColumn = columns[name];
        for (const Purge& purge : column.purges) {
            earlierColumn.purges.push_back({earlierColumn.points.size() + purge.rowIndex, purge.step});
        }
        earlierColumn.points.append(column.points);
    }
}

std::optional<Series> resolveColumn(std::string name, Column column)
{
    const std::size_t pointCount = column.points.size();
    std::vector<std::size_t> retainedIndices;
    std::optional<std::int64_t> purgeStep;
    auto purge = column.purges.rbegin();
    for (std::size_t index = pointCount; !column.purges.empty() && index-- > 0;) {
        for (; purge != column.purges.rend() && purge->rowIndex > index; ++purge) {
            purgeStep = std::min(purge->step, purgeStep.value_or(purge->step));
        }
        if (!purgeStep || column.points.steps[index] < *purgeStep) {
            retainedIndices.push_back(index);
        }
    }
    std::ranges::reverse(retainedIndices);
    const bool isPurged = !column.purges.empty() && retainedIndices.size() < pointCount;
    if (isPurged && retainedIndices.empty()) {
        return std::nullopt;
    }
    Series series = makeSeries(std::move(name), isPurged ? selectPoints(column.points, retainedIndices)
                                                         : std::exchange(column.points, {}));
    if (isPurged) {
        series.rawPoints = std::move(column.points);
    }
    series.printPrecision = column.printPrecision;
    return series;
}

Points selectPoints(const Points& points, std::span<const std::size_t> indices)
{
    Points selectedPoints;
    selectedPoints.reserve(indices.size());
    for (const std::size_t index : indices) {
        selectedPoints.append(points.steps[index], points.wallTimes[index], points.values[index]);
    }
    return selectedPoints;
}

void sortByTime(Points& points)
{
    const auto isEarlier = [&](std::size_t a, std::size_t b) {
        const auto order = std::strong_order(points.wallTimes[a], points.wallTimes[b]);
        return order == 0 ? points.steps[a] < points.steps[b] : order < 0;
    };
    std::size_t sortedCount = 1;
    while (sortedCount < points.size() && !isEarlier(sortedCount, sortedCount - 1)) {
        ++sortedCount;
    }
    if (sortedCount < points.size()) {
        std::vector<std::size_t> order(points.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::stable_sort(order, isEarlier);
        points = selectPoints(points, order);
    }
}

void renumberPoints(Column& column)
{
    std::iota(column.points.steps.begin(), column.points.steps.end(), 0);
    column.stepAxis.clear();
}

void renumberSteplessPoints(Columns& columns)
{
    Columns steplessColumns;
    for (auto& [name, column] : columns) {
        if (std::ranges::all_of(column.points.steps, [](std::int64_t step) { return step == 0; })) {
            renumberPoints(column);
            // A purge step does not apply to point indices.
            std::erase_if(column.purges, [](const Purge& purge) { return purge.step > 0; });
        } else if (const std::vector<std::size_t> indices = findSteplessIndices(column.points.steps);
                   !indices.empty()) {
            renumberPoints(steplessColumns[name + " (no step)"] = {.points = extractPoints(column, indices)});
        }
    }
    columns.merge(steplessColumns);
}

void orderMlflowPoints(Columns& columns)
{
    for (auto& [name, column] : columns) {
        column.stepAxis = "step";
        sortByTime(column.points);
    }
    renumberSteplessPoints(columns);
}

} // namespace rundiff
