// Tests whether a run or series is shorter than another, and whether its settings explain that.
#pragma once

#include "core/run/run.h"

#include <optional>
#include <string>

namespace rundiff {

/// A run may end this fraction of the reference's steps early without counting as incomplete.
constexpr double toleratedShortfall = 0.05;

/// The steps between a series' last points.
double getLoggingInterval(const Series& series);

/// The last step that `series` accounts for: its own last, plus one logging interval if `reference` logs at other
/// steps.
double getCoveredStep(const Series& series, const Series& reference);

/// A run's step range, over the metrics that it shares with a reference run.
struct RunProgress {
    std::int64_t firstStep = 0;
    std::int64_t lastStep = 0;
    /// By getCoveredStep().
    double coveredStep = 0;
    /// By getLoggingInterval().
    double interval = 0;
};

/// Whether a run ends well before `fraction` of the reference's steps.
bool isShort(const RunProgress& run, const RunProgress& reference, double fraction = 1);

/// Whether Rundiff stopped `run`, or a setting for its steps or epochs explains that it is shorter than `reference`.
bool isShortOnRequest(const RunInfo& run, const RunProgress& progress, const RunInfo& reference,
                      const RunProgress& referenceProgress);

/// For a run that is longer than `reference` and has no exit status: the key of the setting for its steps or epochs
/// that asks for many more steps than it has.
std::optional<std::string> findUnreachedLimit(const RunInfo& run, const RunProgress& progress, const RunInfo& reference,
                                              const RunProgress& referenceProgress);

} // namespace rundiff
