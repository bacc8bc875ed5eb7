// Computes the x positions of a run's points by step, epoch, sample count or wall time.
#pragma once

#include "core/run/run.h"

namespace rundiff {

enum class XAxis { Step, Epoch, Samples, WallTime };

/// Returns the metric that converts the steps of `run` to `axis`, if one is needed and the run logs it.
std::optional<std::string> findAxisMetric(const RunInfo& run, XAxis axis);

/// Returns finite, non-decreasing positions, one per point, or nullopt if the run lacks the data for `axis`.
/// `axisSeries` is the series that findAxisMetric() names, or null. Wall time is in seconds since the run's start.
std::optional<std::vector<double>> computePositions(const Points& points, XAxis axis, const RunInfo& run,
                                                    const Series* axisSeries);

} // namespace rundiff
