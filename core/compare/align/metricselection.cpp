#include "core/compare/align/metricselection.h"

#include "core/compare/align/alignment.h"

#include <algorithm>
#include <cmath>

namespace rundiff {
namespace {

/// Fewer equal points may be a final evaluation that was logged twice.
constexpr std::size_t minPointCount = 3;

enum class MetricPriority { LossOrQuality, Unknown, ConstantLossOrQuality, Never };

std::span<const double> getMeasuredValues(const Series& series)
{
    return std::span(series.points.values).subspan(findFirstMeasuredRow(series));
}

bool isConstant(const Series* series)
{
    const std::span<const double> values = getMeasuredValues(*series);
    return values.size() >= minPointCount && std::isfinite(values.front()) &&
           std::ranges::adjacent_find(values, std::not_equal_to()) == values.end();
}

bool isIncreasingCount(const Series* series)
{
    const std::span<const double> values = getMeasuredValues(*series);
    return values.size() >= minPointCount && std::ranges::is_sorted(values) &&
           std::ranges::all_of(values, [](double value) { return value == std::floor(value); });
}

MetricPriority getPriority(MetricRole inferredRole, const std::string& name)
{
    if (affectsVerdict(inferredRole)) {
        return MetricPriority::LossOrQuality;
    }
    if (inferredRole == MetricRole::Other) {
        return MetricPriority::Unknown;
    }
    return affectsVerdict(classifyMetric(name)) ? MetricPriority::ConstantLossOrQuality : MetricPriority::Never;
}

} // namespace

MetricRole inferRole(const MetricSeries& series)
{
    const Series& firstSeries = *series.front();
    const MetricRole role = classifyMetric(firstSeries.name);
    if (role > MetricRole::Other) {
        return role;
    }
    if (std::ranges::all_of(series, isConstant)) {
        // Validation metrics with different constant values are results, not configuration.
        const bool differs = std::ranges::any_of(series, [&](const Series* otherSeries) {
            return otherSeries->points.values.back() != firstSeries.points.values.back();
        });
        return affectsVerdict(role) && isValidationMetric(firstSeries.name) && differs ? role : MetricRole::Metadata;
    }
    return role == MetricRole::Other && std::ranges::all_of(series, isIncreasingCount) ? MetricRole::Counter : role;
}

std::vector<SelectedMetric> selectMetrics(std::span<const MetricSeries> metrics)
{
    std::vector<SelectedMetric> selection;
    std::vector<MetricPriority> priorities;
    MetricPriority bestPriority = MetricPriority::ConstantLossOrQuality;
    for (const MetricSeries& series : metrics) {
        selection.push_back({inferRole(series)});
        priorities.push_back(getPriority(selection.back().role, series.front()->name));
        bestPriority = std::min(bestPriority, priorities.back());
    }
    for (std::size_t index = 0; index < metrics.size(); ++index) {
        if (priorities[index] == bestPriority) {
            selection[index] = {classifyMetric(metrics[index].front()->name), true};
        }
    }
    return selection;
}

} // namespace rundiff
