// Maps between a logger's step numbers, which may count epochs or samples, and a trace's.
#pragma once

#include "core/run/series.h"
#include "core/run/trace.h"

#include <algorithm>
#include <optional>
#include <ranges>

namespace rundiff::tracing {

/// The last trace step that had ended when the point at `loggedStep` was logged. Empty if the log has no wall times.
std::optional<std::int64_t> toTraceStep(const Trace& trace, const Series& series, std::int64_t loggedStep);

/// The inverse: `step` on the logger's axis, interpolated if necessary. `trace` and `series` must be non-empty.
double toLoggedStep(const Trace& trace, const Series& series, double step);

/// Interpolates at `x` between `count` non-decreasing points. Extrapolates with the mean slope.
double interpolateLinearly(std::size_t count, double x, const auto& getX, const auto& getY)
{
    const auto rows = std::views::iota(std::size_t{0}, count);
    const auto upperRow = static_cast<std::size_t>(
        std::ranges::partition_point(rows, [&](std::size_t row) { return getX(row) < x; }) - rows.begin());
    const bool isInside = upperRow > 0 && upperRow < count;
    const std::size_t firstRow = isInside ? upperRow - 1 : 0;
    const std::size_t lastRow = isInside ? upperRow : count - 1;
    const double deltaX = static_cast<double>(getX(lastRow)) - getX(firstRow);
    const std::size_t nearestRow = std::min(upperRow, count - 1);
    return getY(nearestRow) +
           (x - getX(nearestRow)) * (deltaX > 0 ? (static_cast<double>(getY(lastRow)) - getY(firstRow)) / deltaX : 1);
}

} // namespace rundiff::tracing
