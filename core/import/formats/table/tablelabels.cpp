#include "core/import/formats/table/tablelabels.h"

#include "core/import/io/textfile.h"
#include "core/import/metadata/yamlsettings.h"
#include "core/run/metricrole.h"

#include <algorithm>
#include <utility>

namespace rundiff {
namespace {

/// The minimum row count of a curve.
constexpr std::size_t minRowsPerRun = 3;
constexpr std::size_t maxSplitCount = 16;
constexpr std::size_t maxSplitNameTokens = 3;
/// A run that starts within this fraction of the first run's rows is a new training, not a resumed one.
constexpr double earlyRowFraction = 0.1;

/// A column's label in each row. Index 0 is the empty label.
struct RowLabels {
    std::size_t column = 0;
    std::vector<std::string> names{""};
    std::vector<std::uint32_t> indexByRow;
};

using EpochAndStep = std::pair<double, double>;

/// How the training position changes in the rows where a label changes.
struct LabelChanges {
    std::size_t count = 0;
    /// Changes at which the position does not increase.
    std::size_t overlapCount = 0;
    std::size_t labelCount = 0;
    /// The labels whose first row is at the start of a training.
    std::size_t earlyLabelCount = 0;

    /// Two interleaved runs overlap at every second change.
    bool hasOverlap() const { return count > 0 && 3 * overlapCount >= count; }
};

bool isHeldOutLabel(const std::string& label)
{
    return isValidationMetric(label) && tokenizeName(label).size() <= maxSplitNameTokens;
}

bool isSplitLabel(const std::string& label)
{
    return isValidationMetric(label) || isTrainingName(label);
}

bool isBooleanLabel(const std::string& label)
{
    return isOneOf(toLowerCase(label), {"true", "false"});
}

class RowPartitioner {
public:
    RowPartitioner(const TableCells& table, const RowGroup& group) : m_table(table), m_group(group) {}

    RowPartitions buildPartitions()
    {
        std::vector<std::size_t> variantColumns;
        std::vector<std::size_t> textColumns;
        for (std::size_t column = 0; column < m_group.columns.size(); ++column) {
            const TableHeading& heading = m_table.headings[column];
            // Occasional text in a numeric column is not a label.
            if (m_group.columns[column].labels.size() <= m_group.columns[column].rows.size() || heading.isFreeText) {
                continue;
            }
            if (heading.info.role == ColumnRole::Variant) {
                variantColumns.push_back(column);
            } else if (!divideBySplit(column)) {
                textColumns.push_back(column);
            }
        }
        if (!variantColumns.empty() || !textColumns.empty() || hasFallingCounter()) {
            const RowPartitions splits = m_partitions;
            computePositions();
            divideByVariants(variantColumns);
            for (const std::size_t column : textColumns) {
                divideByUnknownText(column);
            }
            for (std::size_t column = 0; column < m_group.columns.size(); ++column) {
                divideByUnknownNumber(column);
            }
            // A table of final scores has a row for each run, and no curves.
            if (!m_hasNamedCounter && 2 * m_partitions.partitions.size() > m_group.rowCount) {
                m_partitions = splits;
            }
        }
        std::map<std::string, std::size_t> runIndices;
        for (RowPartition& partition : m_partitions.partitions) {
            partition.runIndex = runIndices.emplace(partition.runSuffix, runIndices.size()).first->second;
        }
        return std::move(m_partitions);
    }

private:
    /// With `fillsForward`, an unlabeled row inherits the previous row's label: a header row may state the seed once.
    RowLabels getRowLabels(std::size_t column, bool fillsForward) const
    {
        RowLabels labels{.column = column, .indexByRow = std::vector<std::uint32_t>(m_group.rowCount)};
        std::unordered_map<std::uint32_t, std::uint32_t> localIndices;
        for (const auto& [row, label] : m_group.columns[column].labels) {
            const auto [it, isNew] = localIndices.try_emplace(label, labels.names.size());
            if (isNew) {
                labels.names.push_back(m_table.headings[column].labels[label]);
            }
            labels.indexByRow[row] = it->second;
        }
        for (std::size_t row = 1; fillsForward && row < labels.indexByRow.size(); ++row) {
            labels.indexByRow[row] = labels.indexByRow[row] == 0 ? labels.indexByRow[row - 1] : labels.indexByRow[row];
        }
        return labels;
    }

    /// Subdivides each partition by label. Labels to which `applyLabel` assigns the same run and prefix share a
    /// partition.
    void subdividePartitions(const RowLabels& labels,
                             const std::function<void(RowPartition&, const std::string&)>& applyLabel)
    {
        std::vector<RowPartition> newPartitions;
        std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> indexByLabel;
        std::map<std::pair<std::string, std::string>, std::uint32_t> indexByName;
        m_partitions.indexByRow.resize(m_group.rowCount);
        for (std::size_t row = 0; row < m_group.rowCount; ++row) {
            std::uint32_t& index = m_partitions.indexByRow[row];
            const auto [it, isNew] = indexByLabel.try_emplace({index, labels.indexByRow[row]});
            if (isNew) {
                RowPartition partition = m_partitions.partitions[index];
                if (const std::string& label = labels.names[labels.indexByRow[row]]; !label.empty()) {
                    applyLabel(partition, label);
                }
                it->second = indexByName.try_emplace({partition.runSuffix, partition.prefix}, newPartitions.size())
                                 .first->second;
                if (it->second == newPartitions.size()) {
                    checkRunCount(m_table.file, newPartitions.size() + 1);
                    newPartitions.push_back(std::move(partition));
                }
            }
            index = it->second;
        }
        m_partitions.partitions = std::move(newPartitions);
    }

    void divideIntoRuns(const RowLabels& labels)
    {
        subdividePartitions(
            labels, [&name = m_table.headings[labels.column].name](RowPartition& partition, const std::string& label) {
                partition.runSuffix += (partition.runSuffix.empty() ? "/" : ",") + name + '=' + label;
                partition.settings[name] = parsePythonValue(label);
            });
    }

    /// Detects a data split column by its name or by a value such as "eval". Returns whether `column` is one.
    bool divideBySplit(std::size_t column)
    {
        const RowLabels labels = getRowLabels(column, false);
        const auto names = std::span(labels.names).subspan(1);
        const bool isNamedSplit = m_table.headings[column].info.role == ColumnRole::Split &&
                                  !std::ranges::all_of(names, [](const std::string& name) { return isDigit(name[0]); });
        if (isNamedSplit && std::ranges::none_of(names, isSplitLabel)) {
            computePositions();
            // Consecutive phases, such as "warmup" and "main", form one curve.
            if (m_hasCounter && measureChanges(labels).overlapCount == 0) {
                return true;
            }
        }
        const bool hasUnlabeledRows = m_group.columns[column].labels.size() < m_group.rowCount;
        if (!isNamedSplit && (names.size() + hasUnlabeledRows < 2 || names.size() > maxSplitCount ||
                              std::ranges::none_of(names, isHeldOutLabel))) {
            return false;
        }
        std::vector<std::size_t> rowCounts(labels.names.size());
        for (const std::uint32_t label : labels.indexByRow) {
            ++rowCounts[label];
        }
        const std::string& mainLabel = labels.names[std::ranges::max_element(rowCounts) - rowCounts.begin()];
        subdividePartitions(labels, [&](RowPartition& partition, const std::string& label) {
            // Training rows get no prefix, so their metric names do not change when the first evaluation is logged.
            if (isNamedSplit || isHeldOutLabel(label) || (label != mainLabel && !isTrainingName(label))) {
                partition.isPrefixOptional = partition.prefix.empty() && !isNamedSplit;
                partition.prefix += label + '/';
            }
        });
        return true;
    }

    bool hasFallingCounter() const
    {
        return std::ranges::any_of(m_group.columns,
                                   [](const ColumnCells& column) { return !std::ranges::is_sorted(column.counts); });
    }

    void computePositions()
    {
        std::optional<std::size_t> epoch;
        std::optional<std::size_t> step;
        for (std::size_t column = 0; column < m_group.columns.size(); ++column) {
            const ColumnInfo& columnInfo = m_table.headings[column].info;
            std::optional<std::size_t>& bestColumn = columnInfo.role == ColumnRole::Epoch ? epoch : step;
            if (!m_group.columns[column].counts.empty() &&
                (!bestColumn || columnInfo.priority < m_table.headings[*bestColumn].info.priority)) {
                bestColumn = column;
            }
        }
        if (step && epoch && m_table.headings[*epoch].info.isAmbiguous) {
            epoch.reset();
        }
        m_hasCounter = step || epoch;
        m_hasNamedCounter = (step && !m_table.headings[*step].info.isAmbiguous) ||
                            (epoch && !m_table.headings[*epoch].info.isAmbiguous);
        m_positions.resize(m_group.rowCount);
        for (const auto& [column, member] : {std::pair(epoch, &EpochAndStep::first), {step, &EpochAndStep::second}}) {
            double value = 0;
            for (std::size_t row = 0, index = 0; column && row < m_group.rowCount; ++row) {
                const ColumnCells& cells = m_group.columns[*column];
                for (; index < cells.rows.size() && cells.rows[index] <= static_cast<std::int64_t>(row); ++index) {
                    value = cells.values[index];
                }
                m_positions[row].*member = value;
            }
        }
    }

    LabelChanges measureChanges(const RowLabels& labels) const
    {
        LabelChanges changes{.labelCount = labels.names.size() - 1};
        const auto earlyRowCount = static_cast<std::size_t>(earlyRowFraction * static_cast<double>(m_group.rowCount) /
                                                            static_cast<double>(changes.labelCount));
        const EpochAndStep earlyLimit = std::ranges::max(
            std::span(m_positions).first(std::min(std::max(earlyRowCount, minRowsPerRun), m_group.rowCount)));
        std::vector<std::optional<std::size_t>> previousRows(m_partitions.partitions.size());
        std::vector<bool> isSeen(labels.names.size());
        for (std::size_t row = 0; row < m_group.rowCount; ++row) {
            const std::uint32_t label = labels.indexByRow[row];
            if (label == 0) {
                continue;
            }
            const auto previousRow = std::exchange(previousRows[m_partitions.getIndex(row)], row);
            if (previousRow && labels.indexByRow[*previousRow] != label) {
                ++changes.count;
                changes.overlapCount += m_positions[row] <= m_positions[*previousRow];
            }
            changes.earlyLabelCount += !isSeen[label] && m_positions[row] <= earlyLimit;
            isSeen[label] = true;
        }
        return changes;
    }

    /// A seed that changes while the steps keep increasing is a logged value of one run.
    bool identifiesRuns(const LabelChanges& changes) const
    {
        if (!m_hasCounter) {
            return changes.count > 0 && minRowsPerRun * changes.labelCount <= m_group.rowCount;
        }
        // Concurrent runs that write to one file need not share any step.
        const bool isRecurring = changes.count >= minRowsPerRun * changes.labelCount &&
                                 changes.labelCount * changes.labelCount <= m_group.rowCount;
        return changes.hasOverlap() || isRecurring;
    }

    void divideByVariants(const std::vector<std::size_t>& columns)
    {
        std::vector<RowLabels> selectedLabels;
        bool hasRuns = false;
        for (const std::size_t column : columns) {
            RowLabels labels = getRowLabels(column, true);
            const LabelChanges changes = measureChanges(labels);
            hasRuns |= identifiesRuns(changes);
            if (identifiesRuns(changes) || changes.count == 0) {
                selectedLabels.push_back(std::move(labels));
            }
        }
        for (std::size_t index = 0; hasRuns && index < selectedLabels.size(); ++index) {
            divideIntoRuns(selectedLabels[index]);
        }
    }

    /// For a column with an unknown name: each label must start a curve over the same steps.
    bool startsCurves(const LabelChanges& changes) const
    {
        return m_hasCounter && changes.hasOverlap() && changes.earlyLabelCount > 1 &&
               2 * changes.labelCount <= m_group.rowCount &&
               std::ranges::adjacent_find(m_positions, std::less()) != m_positions.end();
    }

    void divideByUnknownText(std::size_t column)
    {
        const RowLabels labels = getRowLabels(column, false);
        // A text such as "81/86" is a measurement.
        if (m_table.headings[column].isRejectedCellNumeric || !startsCurves(measureChanges(labels))) {
            return;
        }
        if (m_signatures.empty()) {
            m_signatures = computeRowSignatures(m_group);
        }
        std::map<std::uint32_t, std::uint64_t> firstSignatures;
        for (const auto& [row, label] : m_group.columns[column].labels) {
            firstSignatures.try_emplace(label, m_signatures[row]);
        }
        // Labels whose rows have different columns are kinds of rows within one run.
        if (std::ranges::any_of(firstSignatures,
                                [&](const auto& entry) { return entry.second != firstSignatures.begin()->second; })) {
            return;
        }
        if (std::ranges::any_of(labels.names, isBooleanLabel)) {
            subdividePartitions(labels, [&](RowPartition& partition, const std::string& label) {
                partition.prefix += m_table.headings[column].name + '=' + label + '/';
            });
        } else {
            divideIntoRuns(labels);
        }
    }

    /// A swept hyperparameter changes only in rows where the steps restart.
    void divideByUnknownNumber(std::size_t column)
    {
        const ColumnCells& cells = m_group.columns[column];
        const TableHeading& heading = m_table.headings[column];
        if (heading.info.isCounter() || heading.isLongMetric || cells.rows.size() != m_group.rowCount) {
            return;
        }
        for (std::size_t row = 1; row < m_group.rowCount; ++row) {
            if (cells.values[row] != cells.values[row - 1] && m_positions[row] >= m_positions[row - 1]) {
                return;
            }
        }
        RowLabels labels{.column = column};
        NameMap<std::uint32_t> indices;
        for (std::size_t row = 0; row < m_group.rowCount; ++row) {
            if (row > 0 && cells.values[row] == cells.values[row - 1]) {
                labels.indexByRow.push_back(labels.indexByRow.back());
                continue;
            }
            const auto [it, isNew] = indices.try_emplace(formatNumber(cells.values[row]), labels.names.size());
            if (isNew) {
                labels.names.push_back(it->first);
            }
            labels.indexByRow.push_back(it->second);
        }
        if (startsCurves(measureChanges(labels)) && !isLossOrQualityMetric(heading.name)) {
            divideIntoRuns(labels);
            m_partitions.labelColumns.push_back(column);
        }
    }

    const TableCells& m_table;
    const RowGroup& m_group;
    RowPartitions m_partitions{.partitions = {RowPartition()}};
    std::vector<EpochAndStep> m_positions;
    std::vector<std::uint64_t> m_signatures;
    bool m_hasCounter = false;
    bool m_hasNamedCounter = false;
};

} // namespace

RowPartitions partitionRows(const TableCells& table, const RowGroup& group)
{
    return RowPartitioner(table, group).buildPartitions();
}

} // namespace rundiff
