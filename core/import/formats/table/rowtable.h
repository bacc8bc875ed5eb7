// Accumulates rows of named cells, in wide or long format, for both the CSV and the JSON readers.
#pragma once

#include "core/import/formats/table/tableruns.h"
#include "core/import/io/timestamps.h"

namespace rundiff {

/// Framework-specific overrides of the generic table rules.
struct TableDialect {
    ColumnInfo (*classify)(std::string_view name) = classifyColumn;
    ParsedLog (*interpret)(TableCells table) = interpretTable;
    /// Whether text cells can assign rows to runs and splits.
    bool hasLabels = true;
    /// Joins nested JSON keys.
    char keySeparator = '.';
};

class RowTable {
public:
    struct Cell {
        std::size_t column = 0;
        std::string_view text;
    };

    explicit RowTable(std::filesystem::path file, const TableDialect& dialect = {})
        : m_dialect(dialect), m_table{std::move(file)}
    {
    }

    /// Returns the index of the column `name`. Throws Error if a new column exceeds a limit.
    std::size_t findOrAddColumn(std::string_view name);
    TableHeading& getHeading(std::size_t column) { return m_table.headings[column]; }

    /// `cells` are the non-empty cells. `offset` and `line` identify the row in messages and previews.
    void addRow(std::span<const Cell> cells, std::uint64_t offset, std::string_view line = {});

    /// Fast path for delimited text once each of `columns` has a number: adds the leading rows of `text` that have only
    /// plain numbers and empty cells, without splitting them first. Returns the number of bytes consumed.
    std::size_t addNumberRows(std::string_view text, std::span<const std::size_t> columns, char delimiter,
                              std::uint64_t offset);

    /// Reserves capacity for the entire file, of which `readFraction` has been read.
    void reserveForFile(double readFraction);

    ReadErrors& getErrors() { return m_table.errors; }
    /// If `keepState` is false, these two functions move the cells out of the table.
    TableCells takeCells(bool keepState) { return copyOrMove(m_table, keepState); }
    ParsedLog buildLog(bool keepState) { return m_dialect.interpret(takeCells(keepState)); }

private:
    struct KeyCells;

    KeyCells findKeyCells(std::span<const Cell> cells) const;
    bool acceptsNumberRows(std::span<const std::size_t> columns) const;
    RowGroup& selectGroup(std::string_view run);
    ColumnCells& getColumnCells(RowGroup& group, std::size_t column);
    std::size_t getLongMetric(std::string_view name);
    void addCounterValue(RowGroup& group, const Cell& cell, std::uint64_t offset);
    void addLabel(RowGroup& group, const Cell& cell);
    void addText(RowGroup& group, const Cell& cell, std::uint64_t offset);
    std::optional<double> parseCell(const Cell& cell, PrintPrecision& precision, std::uint64_t offset) const;
    double parseWallTime(const Cell& cell, std::uint64_t offset);

    TableDialect m_dialect;
    TableCells m_table;
    NameMap<std::size_t> m_columnsByName;
    /// Separate from `m_columnsByName`, since a long-format metric may be named "step".
    NameMap<std::size_t> m_longMetricsByName;
    std::size_t m_lastLongMetric = 0;
    NameMap<std::size_t> m_groupsByRun;
    std::size_t m_groupIndex = 0;
    std::size_t m_slotCount = 0;
    /// Maps a column index to the indices of its labels.
    std::unordered_map<std::size_t, NameMap<std::uint32_t>> m_labelIndices;
    TimestampParser m_timestamps;
};

} // namespace rundiff
