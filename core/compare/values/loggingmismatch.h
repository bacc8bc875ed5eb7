// Finds a metric whose logged values differ although the training matches.
#pragma once

#include "core/compare/values/valueverdict.h"

namespace rundiff {

struct LoggingVerdict {
    MethodVerdict result;
    LoggingMismatch mismatch;
};

/// `values` is the result of the values method for `curves`.
std::optional<LoggingVerdict> computeLoggingVerdict(const std::vector<AlignedSeries>& curves, double tolerance,
                                                    const ValueVerdict& values);

/// The verdict if the metric at `metricIndex` proves that the runs have the same seed, but is logged differently from
/// `point` on. The other metrics keep their verdicts from `values`.
MethodVerdict makeLoggedValueVerdict(const ValueVerdict& values, std::size_t metricIndex, const DivergencePoint& point);

} // namespace rundiff
