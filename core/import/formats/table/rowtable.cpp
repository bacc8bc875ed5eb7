#include "core/import/formats/table/rowtable.h"

#include "core/base/error.h"
#include "core/import/columnutils.h"
#include "core/import/io/numberparser.h"
#include "core/import/io/textdecoder.h"
#include "core/import/io/textfile.h"

#include <fast_float/fast_float.h>

#include <charconv>
#include <cmath>

namespace rundiff {
namespace {

constexpr std::size_t maxLabelBytes = 256;
constexpr std::size_t maxSampleBytes = 240;

/// How spreadsheets, pandas and R write a missing value.
bool isMissingValue(std::string_view cell)
{
    constexpr std::size_t maxLength = 4;
    return cell.size() <= maxLength && isOneOf(toLowerCase(cell), {"na", "n/a", "#n/a", "<na>", "null", "none", "-"});
}

/// CSV exports prefix an apostrophe to text that a spreadsheet would evaluate as a formula.
std::string_view stripFormulaGuard(std::string_view name)
{
    return name.substr(name.size() > 1 && name[0] == '\'' && name.substr(1, 1).find_first_of("=+-@\t\r\n' ") == 0);
}

/// A "rank" of 3.7 is a matrix rank, not a process rank.
bool isFractionalNumber(std::string_view cell)
{
    PrintPrecision unusedPrecision;
    const std::optional<double> number = parseNumber(cell, '.', unusedPrecision);
    return number && !toInteger(number);
}

/// A script that omits .item() writes "tensor(0.5, device='cuda:0')".
std::string_view stripTensorWrapper(std::string_view cell)
{
    constexpr std::string_view tensorPrefix = "tensor(";
    if (cell.front() != 't' || !cell.starts_with(tensorPrefix)) {
        return cell;
    }
    cell.remove_prefix(tensorPrefix.size());
    return cell.substr(0, cell.find_first_of(",)"));
}

/// `time` is a Unix timestamp in seconds or milliseconds.
double convertToSeconds(double time)
{
    constexpr double maxTimestampSeconds = 1e11;
    return time > maxTimestampSeconds ? time / 1000 : time;
}

void addWallTime(RowGroup& group, double time)
{
    group.wallTimes.resize(group.rowCount, std::nan(""));
    group.wallTimes.push_back(time);
}

struct ParsedCell {
    std::string_view text;
    double value = 0;
};

/// Returns the row length including the line ending, or 0 unless the row has `cells.size()` numeric or empty cells and
/// at least one number.
std::size_t parseNumberRow(std::string_view text, char delimiter, std::span<ParsedCell> cells)
{
    const char* position = text.data();
    const char* const end = position + text.size();
    for (ParsedCell& cell : cells) {
        const char* const cellEnd = fast_float::from_chars(position, end, cell.value).ptr;
        const bool isLast = &cell == &cells.back();
        if (cellEnd == end || (isLast ? *cellEnd != '\n' && *cellEnd != '\r' : *cellEnd != delimiter)) {
            return 0;
        }
        cell.text = {position, cellEnd};
        position = cellEnd + 1;
    }
    const std::size_t length = position - text.data();
    return length > cells.size() ? length + (position != end && *position == '\n') : 0;
}

std::string makeSampleLine(std::string_view line)
{
    return decodeText(line.substr(0, maxSampleBytes));
}

} // namespace

struct RowTable::KeyCells {
    const Cell* run = nullptr;
    const Cell* wallTime = nullptr;
    const Cell* name = nullptr;
    const Cell* value = nullptr;
};

std::size_t RowTable::findOrAddColumn(std::string_view name)
{
    if (const auto it = m_columnsByName.find(name); it != m_columnsByName.end()) {
        return it->second;
    }
    checkMetricLimits(m_table.file, m_table.headings.size(), name);
    m_table.headings.push_back({std::string(name), m_dialect.classify(name)});
    return m_columnsByName[std::string(name)] = m_table.headings.size() - 1;
}

[[gnu::always_inline]] inline std::optional<double> RowTable::parseCell(const Cell& cell, PrintPrecision& precision,
                                                                        std::uint64_t offset) const
{
    const TableHeading& heading = m_table.headings[cell.column];
    if (heading.decimalMark != 0) {
        const auto value = parseFormattedNumber(cell.text, heading.decimalMark, precision);
        return value ? value : parseFormattedNumber(cell.text, heading.decimalMark == '.' ? ',' : '.', precision);
    }
    if (const auto plainValue = heading.isPointAmbiguous ? std::nullopt : parseNumber(cell.text, '.', precision)) {
        return plainValue;
    }
    const auto pointValue = parseFormattedNumber(cell.text, '.', precision);
    const auto commaValue = parseFormattedNumber(cell.text, ',', precision);
    if (pointValue && commaValue && std::isfinite(*pointValue) && *pointValue != *commaValue) {
        throw Error(
            defineMessage(
                "import.ambiguous_decimal_mark",
                "%1: the decimal mark of \"%2\" in column \"%3\" (row at byte %4) is ambiguous. Specify it with "
                "\"rundiff import --decimal point\" or \"--decimal comma\".")
                .arg(m_table.file, cell.text, heading.name, offset));
    }
    return pointValue ? pointValue : commaValue;
}

double RowTable::parseWallTime(const Cell& cell, std::uint64_t offset)
{
    constexpr std::size_t yearLength = 4;
    PrintPrecision fullPrecision{.digitCount = 17};
    const bool isDate = cell.text.size() > yearLength && cell.text[yearLength] == '-';
    if (const auto time = isDate ? std::nullopt : parseCell(cell, fullPrecision, offset)) {
        return convertToSeconds(*time);
    }
    if (const auto time = m_timestamps.parse(cell.text)) {
        return *time;
    }
    if (TableHeading& column = getHeading(cell.column); !column.firstRejectedOffset && !isMissingValue(cell.text)) {
        column.firstRejectedOffset = offset;
    }
    return std::nan("");
}

RowTable::KeyCells RowTable::findKeyCells(std::span<const Cell> cells) const
{
    KeyCells keys;
    const auto getColumnInfo = [&](const Cell* cell) { return m_table.headings[cell->column].info; };
    for (const Cell& cell : cells) {
        const ColumnRole role = getColumnInfo(&cell).role;
        const Cell** key = role == ColumnRole::Metric     ? nullptr
                           : role == ColumnRole::Run      ? &keys.run
                           : role == ColumnRole::WallTime ? &keys.wallTime
                           : role == ColumnRole::Name     ? &keys.name
                           : role == ColumnRole::Value    ? &keys.value
                                                          : nullptr;
        if (key && (!*key || getColumnInfo(&cell).priority < getColumnInfo(*key).priority)) {
            *key = &cell;
        }
    }
    return keys;
}

RowGroup& RowTable::selectGroup(std::string_view run)
{
    std::vector<RowGroup>& groups = m_table.groups;
    if (groups.empty() || groups[m_groupIndex].run != run) {
        const auto [it, isNew] = m_groupsByRun.emplace(run, groups.size());
        if (isNew) {
            checkMetricLimits(m_table.file, 0, run);
            checkRunCount(m_table.file, groups.size() + 1);
            groups.push_back({std::string(run)});
        }
        m_groupIndex = it->second;
    }
    return groups[m_groupIndex];
}

inline ColumnCells& RowTable::getColumnCells(RowGroup& group, std::size_t column)
{
    if (column >= group.columns.size()) [[unlikely]] {
        checkSeriesCount(m_table.file, m_slotCount += column + 1 - group.columns.size());
        group.columns.resize(column + 1);
    }
    return group.columns[column];
}

std::size_t RowTable::getLongMetric(std::string_view name)
{
    if (m_longMetricsByName.empty() || getHeading(m_lastLongMetric).name != name) {
        auto it = m_longMetricsByName.find(name);
        if (it == m_longMetricsByName.end()) {
            checkMetricLimits(m_table.file, m_table.headings.size(), name);
            it = m_longMetricsByName.emplace(name, m_table.headings.size()).first;
            m_table.headings.push_back({.name = std::string(name), .isLongMetric = true});
        }
        m_lastLongMetric = it->second;
    }
    return m_lastLongMetric;
}

void RowTable::addCounterValue(RowGroup& group, const Cell& cell, std::uint64_t offset)
{
    ColumnCells& column = getColumnCells(group, cell.column);
    const auto row = static_cast<std::int64_t>(group.rowCount);
    const char* const end = std::to_address(cell.text.end());
    std::int64_t count = 0;
    const auto [parseEnd, error] = std::from_chars(std::to_address(cell.text.begin()), end, count);
    std::optional<double> value = static_cast<double>(count);
    // "3/100" is epoch 3.
    if (error != std::errc() || (parseEnd != end && *parseEnd != '/')) {
        if (isMissingValue(cell.text)) {
            return;
        }
        value = parseCell({cell.column, stripTensorWrapper(cell.text)}, column.printPrecision, offset);
        if (value && std::isnan(*value)) {
            return;
        }
        count = toInteger(value ? std::floor(*value) : value).value_or(0);
        if (!toInteger(value)) {
            column.invalidRows.push_back(row);
            getHeading(cell.column).firstInvalidCountOffset =
                getHeading(cell.column).firstInvalidCountOffset.value_or(offset);
        }
    }
    if (value) {
        column.rows.push_back(row);
        column.values.push_back(*value);
        column.counts.push_back(count);
    }
}

void RowTable::addLabel(RowGroup& group, const Cell& cell)
{
    TableHeading& column = getHeading(cell.column);
    if (!m_dialect.hasLabels || column.isFreeText) {
        return;
    }
    auto& labels = getColumnCells(group, cell.column).labels;
    const auto row = static_cast<std::int64_t>(group.rowCount);
    if (!labels.empty() && column.labels[labels.back().second] == cell.text) {
        labels.emplace_back(row, labels.back().second);
        return;
    }
    NameMap<std::uint32_t>& indices = m_labelIndices[cell.column];
    auto it = indices.find(cell.text);
    if (it == indices.end()) {
        // Only Variant and Split columns may have an unlimited number of distinct labels.
        column.isFreeText = column.info.role != ColumnRole::Variant && column.info.role != ColumnRole::Split &&
                            (cell.text.size() > maxLabelBytes || indices.size() == limits::maxRunsPerFile);
        if (column.isFreeText || cell.text.size() > maxLabelBytes) {
            return;
        }
        it = indices.emplace(cell.text, column.labels.size()).first;
        column.labels.emplace_back(cell.text);
    }
    labels.emplace_back(row, it->second);
}

void RowTable::addText(RowGroup& group, const Cell& cell, std::uint64_t offset)
{
    if (isMissingValue(cell.text)) {
        return;
    }
    if (TableHeading& column = getHeading(cell.column); !column.firstRejectedOffset) {
        column.firstRejectedOffset = offset;
        const bool isList = cell.text.starts_with('[') && cell.text.find(',') != std::string_view::npos;
        column.isRejectedCellNumeric =
            !isList && std::ranges::any_of(cell.text, isDigit) &&
            std::ranges::none_of(cell.text, [](char c) { return std::isalpha(c & 0xff) != 0; });
    }
    addLabel(group, cell);
}

void RowTable::addRow(std::span<const Cell> cells, std::uint64_t offset, std::string_view line)
{
    const KeyCells keys = findKeyCells(cells);
    if (keys.value && !keys.name && !m_longMetricsByName.empty()) {
        getErrors().addCorruption(offset);
        return;
    }
    RowGroup& group = selectGroup(keys.run ? stripFormulaGuard(keys.run->text) : "");
    if (keys.wallTime) {
        addWallTime(group, parseWallTime(*keys.wallTime, offset));
    }
    for (const Cell& cell : cells) {
        std::size_t targetColumn = cell.column;
        if (const ColumnInfo columnInfo = getHeading(targetColumn).info; columnInfo.role != ColumnRole::Metric) {
            const bool isLongFormat = keys.name && keys.value;
            if (columnInfo.isCounter()) {
                addCounterValue(group, cell, offset);
                continue;
            }
            if (columnInfo.role == ColumnRole::Value) {
                targetColumn = isLongFormat && &cell == keys.value ? getLongMetric(stripFormulaGuard(keys.name->text))
                                                                   : targetColumn;
            } else if ((columnInfo.role == ColumnRole::Variant && !isFractionalNumber(cell.text)) ||
                       columnInfo.role == ColumnRole::Split ||
                       (columnInfo.role == ColumnRole::Name && (!isLongFormat || &cell != keys.name))) {
                addLabel(group, cell);
                continue;
            } else if (columnInfo.role != ColumnRole::Variant) {
                continue;
            }
        }
        ColumnCells& column = getColumnCells(group, targetColumn);
        if (const auto value = parseCell({cell.column, stripTensorWrapper(cell.text)}, column.printPrecision, offset)) {
            if (column.rows.empty()) [[unlikely]] {
                column.sampleLine = makeSampleLine(line);
            }
            column.rows.push_back(static_cast<std::int64_t>(group.rowCount));
            column.values.push_back(*value);
        } else {
            addText(group, {targetColumn, cell.text}, offset);
        }
    }
    ++group.rowCount;
}

bool RowTable::acceptsNumberRows(std::span<const std::size_t> columns) const
{
    if (m_table.groups.size() != 1 || !m_table.groups.front().run.empty()) {
        return false;
    }
    const RowGroup& group = m_table.groups.front();
    std::size_t timeColumnCount = 0;
    return std::ranges::all_of(columns, [&](std::size_t column) {
        if (column >= m_table.headings.size()) {
            return false;
        }
        const TableHeading& heading = m_table.headings[column];
        const bool hasPoint = heading.decimalMark == '.' || (heading.decimalMark == 0 && !heading.isPointAmbiguous);
        if (heading.info.role == ColumnRole::WallTime) {
            return hasPoint && ++timeColumnCount == 1;
        }
        return hasPoint && (heading.info.role == ColumnRole::Metric || heading.info.isCounter()) &&
               column < group.columns.size() && !group.columns[column].rows.empty();
    });
}

std::size_t RowTable::addNumberRows(std::string_view text, std::span<const std::size_t> columns, char delimiter,
                                    std::uint64_t offset)
{
    if (!acceptsNumberRows(columns)) {
        return 0;
    }
    RowGroup& group = m_table.groups.front();
    std::vector<ParsedCell> cells(columns.size());
    std::size_t length = 0;
    while (const std::size_t rowLength = parseNumberRow(text.substr(length), delimiter, cells)) {
        for (std::size_t index = 0; index < cells.size(); ++index) {
            const auto& [cell, value] = cells[index];
            const ColumnRole role = getHeading(columns[index]).info.role;
            if (cell.empty()) {
                continue;
            }
            if (role == ColumnRole::Metric) {
                ColumnCells& column = group.columns[columns[index]];
                updatePrecision(column.printPrecision, cell, value, '.');
                column.rows.push_back(static_cast<std::int64_t>(group.rowCount));
                column.values.push_back(value);
            } else if (role == ColumnRole::WallTime) {
                addWallTime(group, convertToSeconds(value));
            } else {
                addCounterValue(group, {columns[index], cell}, offset + length);
            }
        }
        ++group.rowCount;
        length += rowLength;
    }
    return length;
}

void RowTable::reserveForFile(double readFraction)
{
    // Extrapolation is invalid if runs, or the metrics of a long-format table, are stored consecutively.
    if (m_table.groups.size() != 1 || m_longMetricsByName.size() == 1) {
        return;
    }
    RowGroup& group = m_table.groups.front();
    reserveEstimatedCapacity(group.wallTimes, readFraction);
    for (ColumnCells& column : group.columns) {
        reserveEstimatedCapacity(column.rows, readFraction);
        reserveEstimatedCapacity(column.values, readFraction);
        reserveEstimatedCapacity(column.counts, readFraction);
    }
}

} // namespace rundiff
