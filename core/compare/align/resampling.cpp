#include "core/compare/align/resampling.h"

#include "core/compare/align/alignment.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace rundiff {

std::span<const std::int64_t> findCommonSteps(std::span<const Series* const> series)
{
    std::int64_t firstStep = std::numeric_limits<std::int64_t>::min();
    std::int64_t lastStep = std::numeric_limits<std::int64_t>::max();
    for (const Series* runSeries : series) {
        firstStep = std::max(firstStep, runSeries->points.steps[findFirstMeasuredRow(*runSeries)]);
        lastStep = std::min(lastStep, runSeries->points.steps.back());
    }
    std::span<const std::int64_t> sparsestSteps;
    for (const Series* runSeries : series) {
        const auto begin = std::ranges::lower_bound(runSeries->points.steps, firstStep);
        const auto end = std::ranges::upper_bound(runSeries->points.steps, lastStep);
        if (end > begin && (sparsestSteps.empty() || end - begin < std::ssize(sparsestSteps))) {
            sparsestSteps = {begin, end};
        }
    }
    return sparsestSteps;
}

std::span<const double> resampleValues(const Points& points, std::span<const std::int64_t> steps,
                                       std::vector<double>& values)
{
    std::size_t row = steps.empty() ? 0 : std::ranges::lower_bound(points.steps, steps.front()) - points.steps.begin();
    if (row + steps.size() <= points.size() &&
        std::equal(steps.begin(), steps.end(), points.steps.begin() + static_cast<std::ptrdiff_t>(row))) {
        return std::span(points.values).subspan(row, steps.size());
    }
    values.clear();
    for (const std::int64_t step : steps) {
        while (points.steps[row] < step) {
            ++row;
        }
        if (points.steps[row] == step) {
            values.push_back(points.values[row]);
        } else {
            const auto previousStep = static_cast<double>(points.steps[row - 1]);
            const double fraction =
                (static_cast<double>(step) - previousStep) / (static_cast<double>(points.steps[row]) - previousStep);
            values.push_back(std::lerp(points.values[row - 1], points.values[row], fraction));
        }
    }
    return values;
}

} // namespace rundiff
