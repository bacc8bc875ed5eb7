// Parses the header of a W&B chart export: an axis, then "RUN - METRIC" with __MIN and __MAX columns for each line.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace rundiff {

struct WandbChartColumn {
    std::string run;
    /// Empty for the axis and for __MIN and __MAX columns.
    std::string metric;
    bool isAxis = false;
};

/// Returns one entry per cell of `header`, or none if it is not the header of a W&B chart export.
std::vector<WandbChartColumn> parseWandbChartHeader(std::span<const std::string_view> header);

} // namespace rundiff
