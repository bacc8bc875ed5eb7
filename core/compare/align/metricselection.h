// Selects the metrics that decide a comparison, by their names and their values.
#pragma once

#include "core/run/metricrole.h"
#include "core/run/series.h"

#include <span>

namespace rundiff {

/// One metric's series, one for each run that has it. The first gives the name.
using MetricSeries = std::vector<const Series*>;

/// The role by name, unless the values show a constant (Metadata) or, under an unknown name, a Counter.
MetricRole inferRole(const MetricSeries& series);

struct SelectedMetric {
    MetricRole role = MetricRole::Other;
    bool isDeciding = false;
};

/// One result for each of `metrics`. Losses and quality metrics decide. Only if there are none, metrics of unknown
/// meaning do, and after those the losses and quality metrics that are constant.
std::vector<SelectedMetric> selectMetrics(std::span<const MetricSeries> metrics);

} // namespace rundiff
