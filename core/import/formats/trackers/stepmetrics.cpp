#include "core/import/formats/trackers/stepmetrics.h"

#include "core/import/io/numberparser.h"

#include <algorithm>

namespace rundiff {
namespace {

ColumnInfo classifyHistoryColumn(std::string_view name)
{
    return {name == trackerTimeKey     ? ColumnRole::WallTime
            : name == trackerStepKey   ? ColumnRole::Step
            : isWandbInternalKey(name) ? ColumnRole::Ignored
                                       : ColumnRole::Metric};
}

/// Returns the most recent value for each row (0 before the first), or an empty vector if a value is not an integer.
std::vector<std::int64_t> forwardFillSteps(const ColumnCells& cells, std::size_t rowCount)
{
    std::vector<std::int64_t> steps;
    steps.reserve(rowCount);
    std::int64_t step = 0;
    for (std::size_t index = 0; index < cells.rows.size(); ++index) {
        steps.resize(cells.rows[index], step);
        const auto count = cells.counts.empty() ? toInteger(cells.values[index]) : cells.counts[index];
        if (!count) {
            return {};
        }
        step = *count;
    }
    steps.resize(rowCount, step);
    return steps;
}

/// Detects an axis that is too coarse: "epoch" for a per-batch loss would leave one point per epoch.
bool supersedesCurve(const ColumnCells& cells, const std::vector<std::int64_t>& steps)
{
    const auto getStep = [&](std::int64_t row) { return steps[row]; };
    if (std::ranges::adjacent_find(cells.rows, std::greater_equal(), getStep) == cells.rows.end()) {
        return false;
    }
    Points distinctPoints;
    for (std::size_t index = 0; index < cells.rows.size(); ++index) {
        const std::int64_t step = getStep(cells.rows[index]);
        if (distinctPoints.empty() || step != distinctPoints.steps.back() ||
            cells.values[index] != distinctPoints.values.back()) {
            distinctPoints.append(step, 0, cells.values[index]);
        }
    }
    const std::size_t pointCount = distinctPoints.size();
    const std::size_t supersededCount = pointCount - makeSeries("", std::move(distinctPoints)).points.size();
    return supersededCount > 1 && 3 * supersededCount > pointCount;
}

} // namespace

const TableDialect historyDialect{.classify = classifyHistoryColumn, .hasLabels = false};

std::string StepMetrics::findStepMetric(const std::string& metric) const
{
    auto it = m_stepMetricsByPattern.find(metric);
    for (std::size_t length = metric.size() + 1;
         !m_stepMetricsByPattern.empty() && it == m_stepMetricsByPattern.end() && length-- > 0;) {
        it = m_stepMetricsByPattern.find(metric.substr(0, length) + '*');
    }
    return it == m_stepMetricsByPattern.end() ? "" : it->second;
}

ParsedLog interpretHistory(TableCells table, const StepMetrics& stepMetrics)
{
    ParsedLog parsedLog;
    if (table.groups.empty()) {
        return parsedLog;
    }
    RowGroup& group = table.groups.front();
    std::map<std::string, std::vector<std::int64_t>> stepsByAxis;
    const auto getSteps = [&](const std::string& axis) -> const std::vector<std::int64_t>& {
        const auto [it, isNew] = stepsByAxis.try_emplace(axis);
        if (const auto column = isNew && !axis.empty() ? table.findColumn(group, axis) : std::nullopt) {
            it->second = forwardFillSteps(group.columns[*column], group.rowCount);
        }
        return it->second;
    };
    const std::string trackerAxis(trackerStepKey);
    const std::vector<std::int64_t>& trackerSteps = getSteps(trackerAxis);
    if (trackerSteps.empty()) {
        return parsedLog;
    }
    parsedLog.trackerStepRange = {trackerSteps.front(), trackerSteps.back()};
    // Lightning and Hugging Face's Trainer log these keys as the step, even without define_metric().
    const std::string defaultAxis =
        getSteps("trainer/global_step").empty() ? "train/global_step" : "trainer/global_step";
    std::vector<std::string> axes(group.columns.size());
    for (std::size_t index = 0; index < axes.size(); ++index) {
        const TableHeading& heading = table.headings[index];
        if (heading.info.role == ColumnRole::Metric && !group.columns[index].rows.empty()) {
            const std::string declaredAxis = stepMetrics.findStepMetric(heading.name);
            const std::string& axis = declaredAxis.empty() ? defaultAxis : declaredAxis;
            const std::vector<std::int64_t>& steps = getSteps(axis);
            axes[index] = steps.empty() || supersedesCurve(group.columns[index], steps) ? trackerAxis : axis;
        }
    }
    for (std::size_t index = 0; index < axes.size(); ++index) {
        if (ColumnCells& cells = group.columns[index]; !axes[index].empty()) {
            Column& column = parsedLog.columns[table.headings[index].name];
            column = group.makeColumn(std::move(cells.rows), std::move(cells.values), getSteps(axes[index]));
            column.stepAxis = axes[index];
            column.sampleLine = cells.sampleLine;
        }
    }
    return parsedLog;
}

} // namespace rundiff
