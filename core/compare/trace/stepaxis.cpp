#include "core/compare/trace/stepaxis.h"

#include <algorithm>
#include <cmath>

namespace rundiff::tracing {

std::optional<std::int64_t> toTraceStep(const Trace& trace, const Series& series, std::int64_t loggedStep)
{
    const Points& points = series.points;
    const std::size_t row = std::ranges::lower_bound(points.steps, loggedStep) - points.steps.begin();
    if (row == points.size() || std::isnan(points.wallTimes[row])) {
        return std::nullopt;
    }
    const auto nextStep = std::ranges::upper_bound(trace.steps, points.wallTimes[row], {}, &StepSummary::wallTime);
    return std::max<std::int64_t>(nextStep - trace.steps.begin() - 1, 0);
}

double toLoggedStep(const Trace& trace, const Series& series, double step)
{
    const std::vector<std::int64_t>& loggedSteps = series.points.steps;
    const auto getTraceStep = [&](std::size_t row) { return toTraceStep(trace, series, loggedSteps[row]); };
    // Wall times entirely outside the trace's range come from a different clock or run.
    const std::vector<double>& times = series.points.wallTimes;
    const bool hasUsableTimes =
        times.back() >= trace.steps.front().wallTime && times.front() <= trace.steps.back().wallTime;
    const std::optional<std::int64_t> lastTraceStep =
        hasUsableTimes ? getTraceStep(loggedSteps.size() - 1) : std::nullopt;
    const auto count = static_cast<double>(trace.steps.size());
    const auto firstStep = static_cast<double>(loggedSteps.front());
    const auto lastStep = static_cast<double>(loggedSteps.back());
    const double interval =
        loggedSteps.size() > 1 ? (lastStep - firstStep) / static_cast<double>(loggedSteps.size() - 1) : 1;
    // A logger counts steps from 0 or from 1. Its wall times may be coarse, or precede the update.
    if (lastStep <= count && (lastStep + interval + 1 >= count || (!lastTraceStep && 2 * (lastStep + 1) > count))) {
        const bool isOneBased =
            lastTraceStep ? *lastTraceStep < loggedSteps.back() : std::fmod(firstStep, interval) == 0;
        return step + (lastStep == count || (firstStep > 0 && isOneBased) ? 1 : 0);
    }
    if (lastTraceStep) {
        return interpolateLinearly(
            loggedSteps.size(), step, [&](std::size_t row) { return getTraceStep(row).value_or(*lastTraceStep); },
            [&](std::size_t row) { return loggedSteps[row]; });
    }
    // Without wall times, assume equal intervals with each point at the end of its interval.
    return lastStep - (count - 1 - step) * (lastStep - firstStep + interval) / count;
}

} // namespace rundiff::tracing
