#include "core/run/series.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>

namespace rundiff {
namespace {

bool hasRepeatedStep(std::vector<std::int64_t> steps)
{
    std::ranges::sort(steps);
    return std::ranges::adjacent_find(steps) != steps.end();
}

/// The first row of each restart. A single out-of-order point, such as a delayed evaluation, is not a restart.
std::vector<std::size_t> findRestartRows(const std::vector<std::int64_t>& steps)
{
    std::vector<std::size_t> rows;
    std::int64_t maxStep = std::numeric_limits<std::int64_t>::min();
    for (std::size_t row = 0; row < steps.size(); ++row) {
        if (row > 0 && steps[row] < steps[row - 1]) {
            const auto next = std::find_if(steps.begin() + static_cast<std::ptrdiff_t>(row), steps.end(),
                                           [&](std::int64_t step) { return step != steps[row]; });
            if (next != steps.end() && *next > steps[row] && *next <= maxStep) {
                rows.push_back(row);
                maxStep = steps[row];
            }
        }
        maxStep = std::max(maxStep, steps[row]);
    }
    // An asynchronous logger produces frequent step decreases but never repeats a step; those are not restarts.
    constexpr std::size_t minRowsPerRestart = 20;
    if (rows.size() > 1 && minRowsPerRestart * rows.size() >= steps.size() && !hasRepeatedStep(steps)) {
        rows.clear();
    }
    return rows;
}

/// The rows that no restart supersedes, latest first.
std::vector<std::size_t> findRetainedRows(const std::vector<std::int64_t>& steps)
{
    std::vector<std::size_t> restartIndices = findRestartRows(steps);
    std::vector<std::size_t> rows;
    std::int64_t stepLimit = std::numeric_limits<std::int64_t>::max();
    for (std::size_t row = steps.size(); row-- > 0;) {
        if (steps[row] <= stepLimit) {
            rows.push_back(row);
        }
        if (!restartIndices.empty() && restartIndices.back() == row) {
            stepLimit = std::min(stepLimit, steps[row]);
            restartIndices.pop_back();
        }
    }
    return rows;
}

} // namespace

void Points::append(const Points& other)
{
    steps.insert(steps.end(), other.steps.begin(), other.steps.end());
    wallTimes.insert(wallTimes.end(), other.wallTimes.begin(), other.wallTimes.end());
    values.insert(values.end(), other.values.begin(), other.values.end());
}

void Points::reserve(std::size_t count)
{
    steps.reserve(count);
    wallTimes.reserve(count);
    values.reserve(count);
}

double PrintPrecision::getResolution(double value) const
{
    if (digitCount == 0) {
        return 0;
    }
    const double exponent = value == 0 ? -decimalCount : std::floor(std::log10(std::abs(value))) + 1 - digitCount;
    return std::pow(10.0, std::max<double>(exponent, -decimalCount));
}

Series makeSeries(std::string name, Points rawPoints)
{
    const std::vector<std::int64_t>& steps = rawPoints.steps;
    if (std::ranges::adjacent_find(steps, std::greater_equal()) == steps.end()) {
        return {.name = std::move(name), .points = std::move(rawPoints)};
    }
    std::vector<std::size_t> rows = findRetainedRows(steps);
    std::ranges::reverse(rows);
    const auto getStep = [&](std::size_t row) { return steps[row]; };
    if (!std::ranges::is_sorted(rows, {}, getStep)) {
        std::ranges::stable_sort(rows, {}, getStep);
    }
    Points points;
    points.reserve(rows.size());
    for (std::size_t i = 0; i < rows.size(); ++i) {
        const std::size_t row = rows[i];
        if (i + 1 == rows.size() || steps[rows[i + 1]] != steps[row]) {
            points.append(steps[row], rawPoints.wallTimes[row], rawPoints.values[row]);
        }
    }
    return {.name = std::move(name), .points = std::move(points), .rawPoints = std::move(rawPoints)};
}

std::vector<std::int64_t> findRestartSteps(const Series& series)
{
    std::vector<std::int64_t> steps;
    for (const std::size_t row : findRestartRows(series.rawPoints.steps)) {
        steps.push_back(series.rawPoints.steps[row]);
    }
    return steps;
}

} // namespace rundiff
