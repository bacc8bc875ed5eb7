#include "core/compare/align/nonfinitetail.h"

#include "core/compare/align/alignment.h"

#include <algorithm>
#include <cmath>

namespace rundiff {

std::optional<std::int64_t> findNonFiniteTail(const Series& series)
{
    const std::span<const double> values = series.points.values;
    const std::size_t firstRow = findFirstMeasuredRow(series);
    std::size_t end = values.size();
    while (end > firstRow && !std::isfinite(values[end - 1])) {
        --end;
    }
    if (end == values.size()) {
        return std::nullopt;
    }
    const std::span<const double> earlierValues = values.subspan(firstRow, end - firstRow);
    const auto nonFiniteCount =
        std::ranges::count_if(earlierValues, [](double value) { return !std::isfinite(value); });
    // The series uses NaN as a placeholder if over 1 / `minValuesPerNonFinite` of the earlier values are non-finite.
    constexpr std::ptrdiff_t minValuesPerNonFinite = 4;
    return minValuesPerNonFinite * nonFiniteCount > std::ssize(earlierValues) ? std::nullopt
                                                                              : std::optional(series.points.steps[end]);
}

} // namespace rundiff
