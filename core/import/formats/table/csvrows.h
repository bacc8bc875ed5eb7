// Splits delimited text into rows of cells.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace rundiff {

/// Removes quotes and padding from cells. Accepts LF, CR LF and CR line endings.
class CsvRows {
public:
    CsvRows(std::string_view text, char delimiter) : m_text(text), m_delimiter(delimiter) {}

    /// Advances to the next non-blank row. Returns false at the end of the text.
    bool readNextRow();

    /// The text after the current row.
    std::string_view getRemainingText() const { return m_text.substr(m_position); }
    /// `byteCount` must cover whole rows of the remaining text.
    void skipBytes(std::size_t byteCount) { m_position += byteCount; }

    /// Valid until the next row is read. Holds at most one cell more than the column limit.
    const std::vector<std::string_view>& getCells() const { return m_cells; }
    /// Byte offset of the current row.
    std::size_t getOffset() const { return m_offset; }
    /// The raw text of the current row.
    std::string_view getLine() const
    {
        return m_text.substr(m_offset, m_position - m_offset - (m_isUnterminated ? 0 : 1));
    }
    /// The row is the last one and has no line ending, so it may be incomplete.
    bool isUnterminated() const { return m_isUnterminated; }
    /// The text ends inside a quoted cell of this row.
    bool endsInQuote() const { return m_endsInQuote; }

    /// Returns a reader at the same row whose remaining text is limited to `byteCount` bytes.
    CsvRows limitRemainder(std::size_t byteCount) const
    {
        CsvRows limitedRows(m_text.substr(m_offset, m_position - m_offset + byteCount), m_delimiter);
        limitedRows.readNextRow();
        return limitedRows;
    }

    /// For Rundiff's own export, in which names may have leading or trailing spaces.
    void keepQuotedPadding() { m_keepQuotedPadding = true; }

private:
    std::string_view readCell();
    std::optional<std::string_view> readQuotedCell();
    bool isPadding(char c) const { return c == ' ' || (c == '\t' && m_delimiter != '\t'); }

    std::string_view m_text;
    char m_delimiter;
    std::size_t m_position = 0;
    std::size_t m_offset = 0;
    bool m_isUnterminated = false;
    bool m_endsInQuote = false;
    bool m_keepQuotedPadding = false;
    std::vector<std::string_view> m_cells;
    std::deque<std::string> m_unquotedCells;
};

} // namespace rundiff
