#include "core/import/formats/table/tableaxis.h"

#include "core/base/hugepages.h"
#include "core/import/io/numberparser.h"
#include "core/import/stepcounter.h"

#include <algorithm>
#include <utility>

namespace rundiff {
namespace {

/// A counter that decreases once in `minRowsPerRestart` rows, or more often, is not explained by restarts.
constexpr std::size_t minRowsPerRestart = 20;

/// How a column's value changes from one row of a partition to the next.
struct CounterProgress {
    std::size_t transitionCount = 0;
    std::size_t riseCount = 0;
    /// Decreases that do not return to the first value.
    std::size_t irregularFallCount = 0;
    std::size_t riseWithinEpochCount = 0;
    std::size_t newEpochCount = 0;
    std::size_t riseAtNewEpochCount = 0;

    bool advancesWithinEpochs() const { return minRowsPerRestart * riseWithinEpochCount > newEpochCount; }
};

bool isFrequent(std::size_t count, std::size_t total)
{
    return count > 1 && minRowsPerRestart * count >= total;
}

class AxisSelector {
public:
    AxisSelector(const TableCells& table, const RowGroup& group, const RowPartitions& partitions)
        : m_table(table), m_group(group), m_partitions(partitions)
    {
    }

    TableAxis selectAxis()
    {
        std::vector<std::size_t> epochCandidates;
        std::vector<std::size_t> stepCandidates;
        for (std::size_t column = 0; column < m_group.columns.size(); ++column) {
            if (const ColumnCells& cells = m_group.columns[column];
                cells.counts.size() + cells.invalidRows.size() > 0) {
                (getColumnInfo(column).role == ColumnRole::Epoch ? epochCandidates : stepCandidates).push_back(column);
            }
        }
        for (std::vector<std::size_t>* candidates : {&epochCandidates, &stepCandidates}) {
            std::ranges::stable_sort(*candidates, {},
                                     [&](std::size_t column) { return getColumnInfo(column).priority; });
        }
        selectEpochColumn(epochCandidates);
        selectStepColumns(stepCandidates);
        m_axis.sources.resize(m_group.rowCount);
        if (!m_axis.stepColumns.empty()) {
            assignSteps();
        } else if (m_axis.epochColumn) {
            assignEpochs();
        } else {
            m_axis.steps = computeRowIndices(m_group, m_partitions);
            std::ranges::fill(m_axis.sources, StepSource::Explicit);
        }
        return std::move(m_axis);
    }

private:
    const ColumnInfo& getColumnInfo(std::size_t column) const { return m_table.headings[column].info; }
    std::size_t getRunIndex(std::size_t row) const
    {
        return m_partitions.partitions[m_partitions.getIndex(row)].runIndex;
    }

    CounterProgress measureProgress(std::size_t column) const
    {
        const ColumnCells& cells = m_group.columns[column];
        CounterProgress progress;
        struct IndexRange {
            std::size_t first = 0;
            std::size_t last = 0;
        };
        std::vector<std::optional<IndexRange>> rangesByPartition(m_partitions.partitions.size());
        for (std::size_t index = 0; index < cells.rows.size(); ++index) {
            std::optional<IndexRange>& indices = rangesByPartition[m_partitions.getIndex(cells.rows[index])];
            if (!indices) {
                indices = {index, index};
                continue;
            }
            const std::size_t previous = std::exchange(indices->last, index);
            const double value = cells.values[index];
            const bool isRising = value > cells.values[previous];
            ++progress.transitionCount;
            progress.riseCount += isRising;
            progress.irregularFallCount += value < cells.values[previous] && value != cells.values[indices->first];
            if (!m_axis.epochs.empty()) {
                const double change = m_axis.epochs[cells.rows[index]] - m_axis.epochs[cells.rows[previous]];
                progress.riseWithinEpochCount += isRising && change == 0;
                progress.newEpochCount += change > 0;
                progress.riseAtNewEpochCount += isRising && change > 0;
            }
        }
        return progress;
    }

    bool hasIntegerValues(std::size_t column) const
    {
        return 2 * m_group.columns[column].invalidRows.size() <= m_group.columns[column].rows.size();
    }

    /// False for a constant such as the batch size, or a fluctuating value such as an episode length.
    bool isCounter(std::size_t column, const CounterProgress& progress) const
    {
        const bool isNamedCounter =
            !getColumnInfo(column).isAmbiguous && getColumnInfo(column).role != ColumnRole::Batch;
        if (!hasIntegerValues(column) || (progress.riseCount == 0 && progress.transitionCount > 0 && !isNamedCounter)) {
            return false;
        }
        if (progress.newEpochCount > 0 && !progress.advancesWithinEpochs()) {
            const std::size_t stallCount = progress.newEpochCount - progress.riseAtNewEpochCount;
            return 2 * stallCount <= progress.newEpochCount && !isFrequent(stallCount, progress.newEpochCount);
        }
        return isNamedCounter || progress.advancesWithinEpochs() ||
               !isFrequent(progress.irregularFallCount, progress.transitionCount);
    }

    void selectEpochColumn(const std::vector<std::size_t>& candidates)
    {
        const auto it = std::ranges::find_if(candidates, [&](std::size_t column) {
            return !m_group.columns[column].rows.empty() &&
                   (!getColumnInfo(column).isAmbiguous || isCounter(column, measureProgress(column)));
        });
        if (it == candidates.end()) {
            return;
        }
        m_axis.epochColumn = *it;
        const ColumnCells& cells = m_group.columns[*it];
        m_axis.epochs.resize(m_group.rowCount);
        std::vector<double> lastEpochs(m_partitions.partitions.size());
        for (std::size_t row = 0, index = 0; row < m_group.rowCount; ++row) {
            double& epoch = lastEpochs[getRunIndex(row)];
            for (; index < cells.rows.size() && cells.rows[index] == static_cast<std::int64_t>(row); ++index) {
                epoch = cells.values[index];
            }
            m_axis.epochs[row] = epoch;
        }
    }

    void selectStepColumns(const std::vector<std::size_t>& candidates)
    {
        const auto isBetterThanEpochs = [&](std::size_t column, const CounterProgress& progress) {
            return !m_axis.epochColumn ||
                   getColumnInfo(column).priority < getColumnInfo(*m_axis.epochColumn).priority ||
                   progress.advancesWithinEpochs();
        };
        // A constant "step" column has the lowest precedence.
        std::optional<std::size_t> constantColumn;
        for (const std::size_t column : candidates) {
            const CounterProgress progress = measureProgress(column);
            if (!isCounter(column, progress) || !isBetterThanEpochs(column, progress)) {
                continue;
            }
            if (progress.transitionCount > 0 &&
                std::ranges::adjacent_find(m_group.columns[column].counts, std::not_equal_to()) ==
                    m_group.columns[column].counts.end()) {
                constantColumn = constantColumn.value_or(column);
                continue;
            }
            m_axis.stepColumns = {column};
            addAlternativeNames(candidates);
            return;
        }
        if (constantColumn) {
            m_axis.stepColumns = {*constantColumn};
        } else if (!candidates.empty() && !m_axis.epochColumn && isStepName(candidates.front())) {
            // Falling back to row indices would hide that the step column is corrupt.
            m_axis.stepColumns = {candidates.front()};
        }
    }

    bool isStepName(std::size_t column) const
    {
        return getColumnInfo(column).role == ColumnRole::Step && !getColumnInfo(column).isAmbiguous;
    }

    /// Some rows may use "step" and others "global_step". Columns that differ within a row are separate counters.
    void addAlternativeNames(const std::vector<std::size_t>& candidates)
    {
        const std::size_t primaryColumn = m_axis.stepColumns.front();
        const ColumnCells& axis = m_group.columns[primaryColumn];
        for (const std::size_t column : candidates) {
            const ColumnCells& cells = m_group.columns[column];
            bool isConsistent = column != primaryColumn && isStepName(primaryColumn) && isStepName(column) &&
                                cells.invalidRows.empty() && axis.rows.size() < m_group.rowCount;
            for (std::size_t index = 0; isConsistent && index < cells.rows.size(); ++index) {
                const auto sharedRow = std::ranges::lower_bound(axis.rows, cells.rows[index]);
                isConsistent = sharedRow == axis.rows.end() || *sharedRow != cells.rows[index] ||
                               axis.counts[sharedRow - axis.rows.begin()] == cells.counts[index];
            }
            if (isConsistent) {
                m_axis.stepColumns.push_back(column);
            }
        }
    }

    void markRows(std::span<const std::int64_t> rows, StepSource source)
    {
        for (const std::int64_t row : rows) {
            m_axis.sources[row] = source;
        }
    }

    /// Assigns each row without a step the step of the previous row of the same run.
    void inheritSteps()
    {
        std::vector<std::optional<std::int64_t>> lastSteps(m_partitions.partitions.size());
        for (std::size_t row = 0; row < m_group.rowCount; ++row) {
            std::optional<std::int64_t>& lastStep = lastSteps[getRunIndex(row)];
            if (m_axis.sources[row] == StepSource::Explicit) {
                lastStep = m_axis.steps[row];
            } else if (m_axis.sources[row] == StepSource::None && lastStep) {
                m_axis.steps[row] = *lastStep;
                m_axis.sources[row] = StepSource::Inherited;
            }
        }
    }

    void copyCounts(std::size_t column)
    {
        const ColumnCells& cells = m_group.columns[column];
        reserveInHugePages(m_axis.steps, m_group.rowCount);
        m_axis.steps.resize(m_group.rowCount);
        for (std::size_t index = 0; index < cells.rows.size(); ++index) {
            m_axis.steps[cells.rows[index]] = cells.counts[index];
        }
    }

    void assignSteps()
    {
        for (const std::size_t column : m_axis.stepColumns) {
            copyCounts(column);
            markRows(m_group.columns[column].rows, StepSource::Explicit);
        }
        markRows(m_group.columns[m_axis.stepColumns.front()].invalidRows, StepSource::Invalid);
        const bool isBatch = getColumnInfo(m_axis.stepColumns.front()).role == ColumnRole::Batch;
        std::vector<StepCounter> stepCounters(m_partitions.partitions.size());
        for (std::size_t row = 0; (isBatch || m_axis.epochColumn) && row < m_group.rowCount; ++row) {
            if (m_axis.sources[row] == StepSource::Explicit) {
                const auto epoch = m_axis.epochColumn ? toInteger(m_axis.epochs[row]) : std::nullopt;
                m_axis.steps[row] =
                    stepCounters[m_partitions.getIndex(row)].computeGlobalStep({m_axis.steps[row], epoch, 0, isBatch});
            }
        }
        inheritSteps();
    }

    void assignEpochs()
    {
        const ColumnCells& cells = m_group.columns[*m_axis.epochColumn];
        copyCounts(*m_axis.epochColumn);
        // A fractional epoch is valid; text is not.
        markRows(cells.invalidRows, StepSource::Invalid);
        markRows(cells.rows, StepSource::Explicit);
        inheritSteps();
    }

    const TableCells& m_table;
    const RowGroup& m_group;
    const RowPartitions& m_partitions;
    TableAxis m_axis;
};

} // namespace

TableAxis selectTableAxis(const TableCells& table, const RowGroup& group, const RowPartitions& partitions)
{
    return AxisSelector(table, group, partitions).selectAxis();
}

std::vector<std::int64_t> computeRowIndices(const RowGroup& group, const RowPartitions& partitions)
{
    std::vector<std::int64_t> rowIndices(group.rowCount);
    std::vector<std::int64_t> rowCounts(partitions.partitions.size());
    for (std::size_t row = 0; row < group.rowCount; ++row) {
        rowIndices[row] = rowCounts[partitions.getIndex(row)]++;
    }
    return rowIndices;
}

} // namespace rundiff
