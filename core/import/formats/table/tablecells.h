// A table's cells by column, before its runs and its step axis are determined.
#pragma once

#include "core/import/format.h"
#include "core/import/formats/table/columnroles.h"
#include "core/import/warnings.h"

#include <unordered_map>

namespace rundiff {

/// Enables string_view lookup in a map with std::string keys.
struct NameHash : std::hash<std::string_view> {
    using is_transparent = void; // NOLINT(readability-identifier-naming): the standard's name
};
template <typename T>
using NameMap = std::unordered_map<std::string, T, NameHash, std::equal_to<>>;

struct TableHeading {
    std::string name;
    ColumnInfo info;
    /// '.', ',' or 0 if unknown. If unknown, 1,234 is an error, and so is 1.234 if `isPointAmbiguous`.
    char decimalMark = '.';
    bool isPointAmbiguous = false;
    /// The column's run, in a table with separate columns per run.
    std::string run;
    /// Byte offset of the first row with a non-numeric cell in this column.
    std::optional<std::uint64_t> firstRejectedOffset;
    /// That cell resembles a number, such as "(0.5)", rather than a label.
    bool isRejectedCellNumeric = false;
    /// For a counter: byte offset of the first row with a non-integer cell.
    std::optional<std::uint64_t> firstInvalidCountOffset;
    /// The column is a metric of a long-format table.
    bool isLongMetric = false;
    /// The distinct texts of its cells.
    std::vector<std::string> labels;
    /// The text cells are too numerous or too long to be labels.
    bool isFreeText = false;
};

/// Row indices are ascending.
struct ColumnCells {
    /// The rows that hold a number.
    std::vector<std::int64_t> rows;
    std::vector<double> values;
    /// For a counter: `values` rounded down, and exact beyond 2^53.
    std::vector<std::int64_t> counts;
    /// For a counter: the rows that hold text or a fraction.
    std::vector<std::int64_t> invalidRows;
    /// The rows that hold text, and its index in TableHeading::labels.
    std::vector<std::pair<std::int64_t, std::uint32_t>> labels;
    PrintPrecision printPrecision;
    std::string sampleLine;
};

/// The rows with the same value in the table's run column.
struct RowGroup {
    std::string run;
    std::size_t rowCount = 0;
    /// By heading. Trailing columns without cells are absent.
    std::vector<ColumnCells> columns;
    /// By row. Trailing rows without a time are absent.
    std::vector<double> wallTimes;

    /// A column of `values` whose steps are `steps[row]` for each of `rows`.
    Column makeColumn(std::vector<std::int64_t> rows, std::vector<double> values,
                      std::span<const std::int64_t> steps) const;
};

struct TableCells {
    std::filesystem::path file;
    std::vector<TableHeading> headings;
    std::vector<RowGroup> groups;
    ReadErrors errors;

    /// Returns the index of the column `name` if it has a number in `group`.
    std::optional<std::size_t> findColumn(const RowGroup& group, std::string_view name) const;
};

/// A hash for each row, equal for rows that have numbers in the same columns.
std::vector<std::uint64_t> computeRowSignatures(const RowGroup& group);

} // namespace rundiff
