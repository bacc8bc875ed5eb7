#include "core/import/formats/table/tableruns.h"

#include "core/base/error.h"
#include "core/import/columnutils.h"
#include "core/import/formats/formathelpers.h"
#include "core/import/formats/table/rowkinds.h"
#include "core/import/formats/table/runcolumns.h"
#include "core/import/io/numberparser.h"
#include "core/import/io/textfile.h"
#include "core/run/importkeys.h"
#include "core/run/metricrole.h"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

namespace rundiff {
namespace {

/// Fewer than `minCurvePoints` points before a run's first step are metadata, not a curve.
constexpr std::size_t minCurvePoints = 3;

/// Whether over a third of `rows` repeat the previous step, so that `steps` cannot be their axis.
template <typename T>
bool hasMostlyRepeatedSteps(const std::vector<std::int64_t>& rows, const std::vector<T>& steps)
{
    std::size_t repeatCount = 0;
    for (std::size_t index = 1; index < rows.size(); ++index) {
        repeatCount += steps[rows[index]] == steps[rows[index - 1]];
    }
    return 3 * repeatCount > rows.size();
}

/// The runs of one file, by name.
class RunCollector {
public:
    ParsedLog& getRun(const std::string& name)
    {
        if (!name.empty() && m_runIndices.emplace(name, fileLog.additionalRuns.size()).second) {
            fileLog.additionalRuns.push_back({.info = {.id = name, .name = name}});
        }
        return name.empty() ? fileLog : fileLog.additionalRuns[m_runIndices[name]];
    }

    ParsedLog fileLog;
    std::size_t seriesCount = 0;
    /// The columns that produced a series, and those already named in a warning.
    std::set<std::size_t> usedColumns;
    std::set<std::size_t> reportedColumns;

private:
    std::map<std::string, std::size_t> m_runIndices;
};

class GroupInterpreter {
public:
    GroupInterpreter(TableCells& table, RowGroup& group, RunCollector& runs)
        : m_table(table),
          m_group(group),
          m_runs(runs),
          m_partitions(partitionRows(table, group)),
          m_axis(selectTableAxis(table, group, m_partitions)),
          m_isCounted(m_partitions.partitions.size())
    {
    }

    void interpret()
    {
        const std::optional<std::size_t> axisColumn =
            m_axis.stepColumns.empty() ? m_axis.epochColumn : m_axis.stepColumns.front();
        for (auto count = std::ranges::count(m_axis.sources, StepSource::Invalid); count > 0; --count) {
            m_table.errors.addCorruption(m_table.headings[*axisColumn].firstInvalidCountOffset.value_or(0));
        }
        m_isEveryStepExplicit = std::ranges::count(m_axis.sources, StepSource::Explicit) == std::ssize(m_axis.sources);
        // Distinguishing row kinds copies each column's row indices, so skip it unless needed.
        m_hasValidationRows = RowKinds::hasValidationRows(m_table, m_group);
        if (m_hasValidationRows || hasRepeatedStep(axisColumn)) {
            m_kinds.emplace(m_table, m_group, m_axis);
        }
        for (std::size_t column = 0; column < m_group.columns.size(); ++column) {
            if (column != axisColumn && std::ranges::count(m_axis.stepColumns, column) == 0 &&
                std::ranges::count(m_partitions.labelColumns, column) == 0) {
                collectSeries(column);
            }
        }
        if (m_axis.stepColumns.empty() && m_axis.epochColumn) {
            countRowsWithinEpochs();
        }
        std::vector<Column> columns(m_series.size());
        for (const TableSeries& series : m_series) {
            warnAboutRepeatedSteps(series);
        }
        tbb::parallel_for(std::size_t{0}, m_series.size(),
                          [&](std::size_t index) { columns[index] = makeColumn(m_series[index]); });
        for (std::size_t index = 0; index < columns.size(); ++index) {
            addColumn(m_series[index], std::move(columns[index]));
        }
    }

private:
    /// Whether the step fails to increase in some column within a partition.
    bool hasRepeatedStep(std::optional<std::size_t> axisColumn) const
    {
        if (std::ranges::adjacent_find(m_axis.steps, std::greater_equal()) == m_axis.steps.end()) {
            return false;
        }
        // By partition: the last column that had a cell in it, and that cell's step.
        std::vector<std::optional<std::pair<std::size_t, std::int64_t>>> lastCells(m_partitions.partitions.size());
        for (std::size_t column = 0; column < m_group.columns.size(); ++column) {
            if (column == axisColumn) {
                continue;
            }
            for (const std::int64_t row : m_group.columns[column].rows) {
                const std::pair cell(column, m_axis.steps[row]);
                if (const auto lastCell = std::exchange(lastCells[m_partitions.getIndex(row)], cell);
                    lastCell && cell <= *lastCell) {
                    return true;
                }
            }
        }
        return false;
    }

    void collectSeries(std::size_t column)
    {
        ColumnCells& cells = m_group.columns[column];
        const std::string& name = m_table.headings[column].name;
        std::map<std::uint32_t, TableSeries> seriesByPartition;
        if (m_partitions.indexByRow.empty()) {
            seriesByPartition[0] = {column, 0, name, copyOrMove(cells.rows, m_kinds.has_value()),
                                    std::move(cells.values)};
        }
        for (std::size_t index = 0; !m_partitions.indexByRow.empty() && index < cells.rows.size(); ++index) {
            const std::uint32_t partition = m_partitions.getIndex(cells.rows[index]);
            TableSeries& series = seriesByPartition.try_emplace(partition, column, partition, name).first->second;
            series.rows.push_back(cells.rows[index]);
            series.values.push_back(cells.values[index]);
        }
        for (auto& [partition, series] : seriesByPartition) {
            removeRowsWithoutStep(series);
            if (m_kinds && !m_table.headings[column].info.isCounter() &&
                (m_hasValidationRows || RowKinds::hasConflict(series, m_axis))) {
                for (TableSeries& extractedSeries : m_kinds->extractConflictingKinds(series)) {
                    warnAboutRowKind(extractedSeries);
                    m_series.push_back(std::move(extractedSeries));
                }
            }
            if (!series.rows.empty()) {
                m_series.push_back(std::move(series));
            }
        }
        checkSeriesCount(m_table.file, m_runs.seriesCount + m_series.size());
    }

    std::size_t countRows(const TableSeries& series, StepSource source) const
    {
        return std::ranges::count(series.rows, source, [&](std::int64_t row) { return m_axis.sources[row]; });
    }

    void removeRowsWithoutStep(TableSeries& series) const
    {
        if (m_isEveryStepExplicit) {
            return;
        }
        // For a metric whose rows never have an explicit step, inherited steps count as missing too.
        const std::size_t steplessCount =
            countRows(series, StepSource::None) +
            (countRows(series, StepSource::Explicit) == 0 ? countRows(series, StepSource::Inherited) : 0);
        std::size_t retainedCount = 0;
        for (std::size_t index = 0; index < series.rows.size(); ++index) {
            const StepSource source = m_axis.sources[series.rows[index]];
            if (source != StepSource::Invalid && (source != StepSource::None || steplessCount >= minCurvePoints)) {
                series.rows[retainedCount] = series.rows[index];
                series.values[retainedCount++] = series.values[index];
            }
        }
        series.rows.resize(retainedCount);
        series.values.resize(retainedCount);
    }

    /// Epochs are the step axis only if each metric has one point per epoch. Otherwise the epoch becomes a metric.
    void countRowsWithinEpochs()
    {
        for (const TableSeries& series : m_series) {
            m_isCounted[series.partition] =
                m_isCounted[series.partition] || hasMostlyRepeatedSteps(series.rows, m_axis.steps);
        }
        for (std::size_t row = 0; row < m_group.rowCount; ++row) {
            if (!toInteger(m_axis.epochs[row])) {
                m_isCounted[m_partitions.getIndex(row)] = true;
            }
        }
        const std::vector<std::int64_t> rowNumbers = computeRowIndices(m_group, m_partitions);
        std::map<std::uint32_t, TableSeries> epochs;
        for (std::size_t row = 0; row < m_group.rowCount; ++row) {
            if (const std::uint32_t partition = m_partitions.getIndex(row); m_isCounted[partition]) {
                const std::size_t column = *m_axis.epochColumn;
                TableSeries& series =
                    epochs.try_emplace(partition, column, partition, m_table.headings[column].name).first->second;
                series.rows.push_back(static_cast<std::int64_t>(row));
                series.values.push_back(m_axis.epochs[row]);
                m_axis.steps[row] = rowNumbers[row];
            }
        }
        for (auto& [partition, series] : epochs) {
            m_series.push_back(std::move(series));
        }
    }

    /// Whether the step column does not apply to `series`: most of its rows have no step, or the step is constant.
    bool lacksSteps(const TableSeries& series) const
    {
        return m_kinds && !m_axis.stepColumns.empty() && series.rows.size() > 1 &&
               hasMostlyRepeatedSteps(series.rows, m_axis.steps) &&
               (2 * countRows(series, StepSource::Explicit) < series.rows.size() ||
                std::ranges::adjacent_find(m_axis.steps, std::not_equal_to()) == m_axis.steps.end());
    }

    Column makeColumn(TableSeries& series) const
    {
        const bool isStepless = lacksSteps(series);
        std::vector<std::int64_t> epochs;
        if (isStepless && m_axis.epochColumn && !hasMostlyRepeatedSteps(series.rows, m_axis.epochs)) {
            for (const std::int64_t row : series.rows) {
                epochs.push_back(toInteger(std::floor(m_axis.epochs[row])).value_or(0));
            }
        }
        Column column = m_group.makeColumn(std::move(series.rows), std::move(series.values), m_axis.steps);
        if (!m_axis.stepColumns.empty() && epochs.empty()) {
            column.stepAxis = m_table.headings[m_axis.stepColumns.front()].name;
        } else if (m_axis.epochColumn && !m_isCounted[series.partition]) {
            column.stepAxis = m_table.headings[*m_axis.epochColumn].name;
        }
        if (!epochs.empty()) {
            column.points.steps = std::move(epochs);
        } else if (isStepless) {
            renumberPoints(column);
        }
        column.sampleLine = m_group.columns[series.column].sampleLine;
        finalizePrecision(column.printPrecision = m_group.columns[series.column].printPrecision);
        return column;
    }

    void addColumn(const TableSeries& series, Column column)
    {
        const RowPartition& partition = m_partitions.partitions[series.partition];
        const std::string& columnRun = m_table.headings[series.column].run;
        // Numeric run names would collide between files. A long-format table may be a Rundiff export, which keeps them.
        const bool isNumbered = !m_group.run.empty() && std::ranges::all_of(m_group.run, isDigit) &&
                                !m_table.headings[series.column].isLongMetric;
        const std::string groupRun = (isNumbered ? "/run=" : "") + m_group.run;
        // A column's run is a full name in a W&B chart export, and a suffix otherwise.
        ParsedLog& run = m_runs.getRun(groupRun + (columnRun.starts_with('/') ? partition.runSuffix + columnRun
                                                                              : columnRun + partition.runSuffix));
        if (m_axis.stepColumns.empty() && !column.stepAxis.empty()) {
            run.info.settings[loggedByEpochKey] = true;
        }
        run.info.settings.insert(partition.settings.begin(), partition.settings.end());
        std::string name =
            (partition.isPrefixOptional && isValidationMetric(series.name) ? "" : partition.prefix) + series.name;
        name = run.columns.contains(name) ? partition.prefix + series.name : name;
        for (int number = 2; run.columns.contains(name); ++number) {
            name = partition.prefix + series.name + " (" + std::to_string(number) + ')';
        }
        run.columns.emplace(std::move(name), std::move(column));
        m_runs.usedColumns.insert(series.column);
        ++m_runs.seriesCount;
    }

    /// Returns true once per loss or quality metric in the file.
    bool shouldReport(std::size_t column)
    {
        return isLossOrQualityMetric(m_table.headings[column].name) && m_runs.reportedColumns.insert(column).second;
    }

    void warnAboutRowKind(const TableSeries& extractedSeries)
    {
        if (extractedSeries.name.ends_with(')') && shouldReport(extractedSeries.column)) {
            m_runs.fileLog.info.warnings.push_back(
                defineMessage(
                    "import.row_kind_split",
                    "%1 logs \"%2\" at the same steps in rows with different columns. The less frequent rows were "
                    "imported as \"%3\".")
                    .arg(m_table.file, m_table.headings[extractedSeries.column].name, extractedSeries.name));
        }
    }

    void warnAboutRepeatedSteps(const TableSeries& series)
    {
        if (m_kinds && hasMostlyRepeatedSteps(series.rows, m_axis.steps) && !lacksSteps(series) &&
            RowKinds::hasConflict(series, m_axis) && shouldReport(series.column)) {
            m_runs.fileLog.info.warnings.push_back(
                defineMessage(
                    "import.duplicate_steps",
                    "%1 has several values of \"%2\" at the same step; the last one was used. If the rows belong to "
                    "different runs or data splits, name the column that identifies them \"run\" or \"split\".")
                    .arg(m_table.file, series.name));
        }
    }

    TableCells& m_table;
    RowGroup& m_group;
    RunCollector& m_runs;
    RowPartitions m_partitions;
    TableAxis m_axis;
    std::optional<RowKinds> m_kinds;
    std::vector<TableSeries> m_series;
    /// Per partition: whether row indices replace epochs as the step axis.
    std::vector<bool> m_isCounted;
    bool m_isEveryStepExplicit = false;
    bool m_hasValidationRows = false;
};

} // namespace

ParsedLog interpretMetricColumns(TableCells table)
{
    RunCollector runs;
    for (RowGroup& group : table.groups) {
        GroupInterpreter(table, group, runs).interpret();
    }
    std::vector<Message>& warnings = runs.fileLog.info.warnings;
    for (std::size_t index = 0; index < table.headings.size(); ++index) {
        // A column without any number is a label.
        if (const TableHeading& heading = table.headings[index];
            heading.firstRejectedOffset &&
            (runs.usedColumns.contains(index) || heading.info.role == ColumnRole::WallTime || heading.isLongMetric ||
             (heading.isRejectedCellNumeric && isLossOrQualityMetric(heading.name)))) {
            warnings.push_back(
                defineMessage(
                    "import.non_numeric_cells",
                    "%1: column \"%2\" has non-numeric cells, which were skipped. The first is in the row at byte %3.")
                    .arg(table.file, heading.name, *heading.firstRejectedOffset));
        }
    }
    if (runs.seriesCount == 0 && std::ranges::any_of(table.headings, [](const TableHeading& heading) {
            return heading.firstInvalidCountOffset.has_value();
        })) {
        throw Error(makeNoIntegerStepsMessage(table.file));
    }
    table.errors.appendWarnings(table.file, warnings);
    return std::move(runs.fileLog);
}

ParsedLog interpretTable(TableCells table)
{
    assignColumnsToRuns(table);
    return interpretMetricColumns(std::move(table));
}

} // namespace rundiff
