#include "core/import/formats/table/rowkinds.h"

#include "core/import/io/textfile.h"
#include "core/run/metricrole.h"
#include "core/settings/aliases.h"

#include <algorithm>
#include <utility>

namespace rundiff {
namespace {

/// More than `maxKindCount` distinct column sets indicate optional columns, not row kinds.
constexpr std::size_t maxKindCount = 8;
constexpr std::size_t maxPairCount = maxKindCount * maxKindCount;

struct RowKindStatistics {
    std::size_t rowCount = 0;
    std::size_t overwriteCount = 0;
    /// Its steps decrease relative to the other rows, and it is not a restart.
    bool hasOwnAxis = false;
    bool isValidation = false;
    /// A conflicting pair of rows: one of this kind, and one of the more frequent kind.
    std::pair<std::int64_t, std::int64_t> conflictRows;
    std::optional<std::size_t> seriesIndex;
};

bool isConflictingPoint(const TableSeries& series, const TableAxis& axis, std::size_t index)
{
    return axis.steps[series.rows[index]] <= axis.steps[series.rows[index - 1]] &&
           !isSameValue(series.values[index], series.values[index - 1]);
}

} // namespace

RowKinds::RowKinds(const TableCells& table, const RowGroup& group, const TableAxis& axis)
    : m_table(table), m_group(group), m_axis(axis), m_signatures(computeRowSignatures(group))
{
}

bool RowKinds::hasConflict(const TableSeries& series, const TableAxis& axis)
{
    for (std::size_t index = 1; index < series.rows.size(); ++index) {
        if (isConflictingPoint(series, axis, index)) {
            return true;
        }
    }
    return false;
}

bool RowKinds::hasValidationRows(const TableCells& table, const RowGroup& group)
{
    const std::vector<std::int64_t>* trainingRows = nullptr;
    const std::vector<std::int64_t>* validationRows = nullptr;
    for (std::size_t column = 0; column < group.columns.size(); ++column) {
        const TableHeading& heading = table.headings[column];
        if (const auto& rows = group.columns[column].rows;
            !rows.empty() && !heading.isLongMetric && !heading.info.isCounter()) {
            trainingRows = !trainingRows && isTrainingName(heading.name) ? &rows : trainingRows;
            validationRows = !validationRows && isValidationMetric(heading.name) ? &rows : validationRows;
        }
    }
    return trainingRows && validationRows && !std::ranges::includes(*trainingRows, *validationRows);
}

RowKinds::ExtraColumns RowKinds::findExtraColumns(std::int64_t row, std::int64_t otherRow)
{
    const auto key = std::pair(m_signatures[row], m_signatures[otherRow]);
    if (const auto it = m_extraColumns.find(key); it != m_extraColumns.end()) {
        return it->second;
    }
    if (m_extraColumns.size() == maxPairCount) {
        return {};
    }
    ExtraColumns& extraColumns = m_extraColumns[key];
    for (std::size_t column = 0; column < m_group.columns.size(); ++column) {
        const std::vector<std::int64_t>& rows = m_group.columns[column].rows;
        if (std::ranges::binary_search(rows, row) && !std::ranges::binary_search(rows, otherRow)) {
            extraColumns.hasAny = true;
            extraColumns.hasTraining |= isTrainingName(m_table.headings[column].name);
            extraColumns.hasValidation |= isValidationMetric(m_table.headings[column].name);
        }
    }
    return extraColumns;
}

/// Whether `row` has a column such as "val_loss" where `otherRow` has "train_loss".
bool RowKinds::isValidationRow(std::int64_t row, std::int64_t otherRow)
{
    const ExtraColumns rowColumns = findExtraColumns(row, otherRow);
    const ExtraColumns otherRowColumns = findExtraColumns(otherRow, row);
    return rowColumns.hasValidation && !rowColumns.hasTraining && otherRowColumns.hasTraining &&
           !otherRowColumns.hasValidation;
}

/// Returns a text cell of `row` that names its kind: the column has few distinct values, and `otherRow` differs.
std::string RowKinds::findLabel(std::int64_t row, std::int64_t otherRow) const
{
    for (std::size_t column = 0; column < m_group.columns.size(); ++column) {
        const TableHeading& heading = m_table.headings[column];
        const auto getLabel = [&, &labels = m_group.columns[column].labels](std::int64_t index) {
            const auto it = std::ranges::lower_bound(labels, std::pair(index, std::uint32_t{0}));
            return it != labels.end() && it->first == index ? heading.labels[it->second] : "";
        };
        if (const std::string label = getLabel(row); !label.empty() && label != getLabel(otherRow) &&
                                                     heading.labels.size() <= maxKindCount &&
                                                     std::isalpha(label[0] & 0xff) && !heading.isFreeText) {
            return label;
        }
    }
    return "";
}

std::vector<TableSeries> RowKinds::extractConflictingKinds(TableSeries& series)
{
    std::unordered_map<std::uint64_t, RowKindStatistics> kinds;
    for (const std::int64_t row : series.rows) {
        ++kinds[m_signatures[row]].rowCount;
    }
    for (std::size_t index = 1; index < series.rows.size(); ++index) {
        std::int64_t majorRow = series.rows[index - 1];
        std::int64_t minorRow = series.rows[index];
        if (m_signatures[majorRow] == m_signatures[minorRow] ||
            !(isConflictingPoint(series, m_axis, index) || isValidationRow(minorRow, majorRow) ||
              isValidationRow(majorRow, minorRow))) {
            continue;
        }
        // Of two equally frequent kinds, the one that the series starts with keeps the name.
        const auto getPriority = [&](std::int64_t row) {
            return std::pair(kinds[m_signatures[row]].rowCount, m_signatures[row] == m_signatures[series.rows.front()]);
        };
        if (isValidationRow(majorRow, minorRow) ||
            (!isValidationRow(minorRow, majorRow) && getPriority(minorRow) > getPriority(majorRow))) {
            std::swap(majorRow, minorRow);
        }
        RowKindStatistics& kind = kinds[m_signatures[minorRow]];
        kind.conflictRows = {minorRow, majorRow};
        if (isValidationRow(minorRow, majorRow)) {
            kind.isValidation = true;
        } else if (m_axis.steps[minorRow] == m_axis.steps[majorRow]) {
            ++kind.overwriteCount;
        } else {
            // A row that only adds columns may be the first row after a restart.
            kind.hasOwnAxis |=
                findExtraColumns(minorRow, majorRow).hasAny && findExtraColumns(majorRow, minorRow).hasAny;
        }
    }
    std::vector<TableSeries> extractedSeries;
    const std::vector<std::int64_t> rows = std::exchange(series.rows, {});
    const std::vector<double> values = std::exchange(series.values, {});
    for (std::size_t index = 0; index < rows.size(); ++index) {
        RowKindStatistics& kind = kinds[m_signatures[rows[index]]];
        if (!kind.seriesIndex && (kind.isValidation || kind.hasOwnAxis || 3 * kind.overwriteCount >= kind.rowCount) &&
            extractedSeries.size() < maxKindCount) {
            kind.seriesIndex = extractedSeries.size();
            const std::string label = kind.isValidation ? std::string(getDataSplitName(DataSplit::Validation))
                                                        : findLabel(kind.conflictRows.first, kind.conflictRows.second);
            std::string name = label + '/' + series.name;
            if (label.empty() || std::ranges::count(extractedSeries, name, &TableSeries::name) > 0) {
                name = series.name + " (" + std::to_string(extractedSeries.size() + 2) + ')';
            }
            extractedSeries.push_back({series.column, series.partition, name});
        }
        TableSeries& target = kind.seriesIndex ? extractedSeries[*kind.seriesIndex] : series;
        target.rows.push_back(rows[index]);
        target.values.push_back(values[index]);
    }
    return extractedSeries;
}

} // namespace rundiff
