// Resamples series that were logged at different steps onto common steps.
#pragma once

#include "core/run/series.h"

#include <span>

namespace rundiff {

/// The steps of the sparsest series. Averaging the other series between them would bias a decreasing curve.
std::span<const std::int64_t> findCommonSteps(std::span<const Series* const> series);

/// A view of `points.values` if they are at exactly `steps`; otherwise interpolates into the buffer `values`.
std::span<const double> resampleValues(const Points& points, std::span<const std::int64_t> steps,
                                       std::vector<double>& values);

} // namespace rundiff
