#include "core/plot/xaxis.h"

#include "core/base/stringmatch.h"
#include "core/plot/curvetransforms.h"
#include "core/run/metricrole.h"
#include "core/settings/settingnames.h"

#include <cmath>

namespace rundiff {
namespace {

std::optional<std::string> findCounterMetric(const RunInfo& run, std::initializer_list<std::string_view> counterTokens)
{
    for (const MetricSummary& metric : run.metrics) {
        const std::vector<std::string> tokens = tokenizeName(metric.name);
        if (std::ranges::find_first_of(tokens, counterTokens) != tokens.end() &&
            classifyMetric(metric.name) == MetricRole::Counter) {
            return metric.name;
        }
    }
    return std::nullopt;
}

std::optional<double> findBatchSize(const RunInfo& run)
{
    for (const auto& [key, value] : run.settings) {
        if (key.substr(key.rfind('.') + 1) == setting::batchSize) {
            if (const auto* integer = std::get_if<std::int64_t>(&value); integer && *integer > 0) {
                return *integer;
            }
            if (const auto* number = std::get_if<double>(&value); number && *number > 0) {
                return *number;
            }
        }
    }
    return std::nullopt;
}

/// `counter` is a step function (epoch 0, 0, 0, 1, 1), so positions are interpolated between its increases and
/// extrapolated at its mean rate.
std::optional<std::vector<double>> computeCounterPositions(const Points& points, const Points& counter)
{
    std::vector<std::int64_t> steps;
    std::vector<double> counts;
    for (std::size_t row = 0; row < counter.size(); ++row) {
        if (std::isfinite(counter.values[row]) && (counts.empty() || counter.values[row] > counts.back())) {
            steps.push_back(counter.steps[row]);
            counts.push_back(counter.values[row]);
        }
    }
    if (steps.size() < 2) {
        return std::nullopt;
    }
    const double countPerStep = (counts.back() - counts.front()) / (static_cast<double>(steps.back()) - steps.front());
    Interpolator interpolator(steps, counts);
    std::vector<double> positions;
    for (const double step : points.steps) {
        const std::size_t end = step < steps.front() ? 0 : steps.size() - 1;
        positions.push_back(interpolator.interpolate(step).value_or(counts[end] + (step - steps[end]) * countPerStep));
    }
    return positions;
}

std::optional<std::vector<double>> computeWallTimePositions(const Points& points, const Series* axisSeries)
{
    if (points.empty() || !std::isfinite(points.wallTimes.front())) {
        return std::nullopt;
    }
    double start = points.wallTimes.front();
    if (axisSeries && !axisSeries->points.empty()) {
        start = std::min(start, axisSeries->points.wallTimes.front());
    }
    std::vector<double> positions;
    double latestTime = 0;
    for (const double time : points.wallTimes) {
        // The system clock may be set back.
        latestTime = std::isfinite(time) ? std::max(latestTime, time - start) : latestTime;
        positions.push_back(latestTime);
    }
    return positions;
}

std::vector<double> computeStepPositions(const Points& points, double unitsPerStep)
{
    std::vector<double> positions(points.size());
    std::ranges::transform(points.steps, positions.begin(), [&](std::int64_t step) { return step * unitsPerStep; });
    return positions;
}

} // namespace

std::optional<std::string> findAxisMetric(const RunInfo& run, XAxis axis)
{
    if (axis == XAxis::Epoch) {
        return findCounterMetric(run, {"epoch", "epochs"});
    }
    if (axis == XAxis::Samples) {
        return findCounterMetric(run, {"samples", "examples"});
    }
    if (axis == XAxis::WallTime && !run.metrics.empty()) {
        // The metric logged most often starts closest to the run's start.
        return std::ranges::max_element(run.metrics, {}, &MetricSummary::pointCount)->name;
    }
    return std::nullopt;
}

std::optional<std::vector<double>> computePositions(const Points& points, XAxis axis, const RunInfo& run,
                                                    const Series* axisSeries)
{
    if (axis == XAxis::Step) {
        return computeStepPositions(points, 1);
    }
    if (axis == XAxis::WallTime) {
        return computeWallTimePositions(points, axisSeries);
    }
    if (axisSeries) {
        return computeCounterPositions(points, axisSeries->points);
    }
    if (const auto size = findBatchSize(run); size && axis == XAxis::Samples) {
        return computeStepPositions(points, *size);
    }
    return std::nullopt;
}

} // namespace rundiff
