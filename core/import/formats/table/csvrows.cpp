#include "core/import/formats/table/csvrows.h"

#include "core/import/io/protowire.h"
#include "core/import/limits.h"

#include <algorithm>
#include <bit>

namespace rundiff {
namespace {

/// A quote that is not closed within this length is treated as a literal character.
constexpr std::size_t maxQuotedCellBytes = 2 * limits::maxNameBytes + 4;

/// Scans eight bytes per iteration: a bytewise loop has a branch misprediction at the end of every cell.
std::size_t findCellEnd(std::string_view text, std::size_t position, char delimiter)
{
    constexpr std::uint64_t lowBits = 0x0101010101010101;
    for (; position + sizeof lowBits <= text.size(); position += sizeof lowBits) {
        const auto word = proto::loadUnaligned<std::uint64_t>(text.data() + position);
        const auto matchByte = [&](char c) { return ((word ^ (lowBits * c)) - lowBits) & ~(word ^ (lowBits * c)); };
        if (const std::uint64_t matchMask =
                (matchByte(delimiter) | matchByte('\n') | matchByte('\r')) & (lowBits << 7)) {
            return position + std::countr_zero(matchMask) / 8;
        }
    }
    while (position < text.size() && text[position] != delimiter && text[position] != '\n' && text[position] != '\r') {
        ++position;
    }
    return position;
}

} // namespace

std::optional<std::string_view> CsvRows::readQuotedCell()
{
    std::string_view remainingText = m_text.substr(m_position);
    // A list or dictionary, such as RLlib's episode statistics, may extend to the end of the line.
    const bool isContainer = remainingText.starts_with("\"[") || remainingText.starts_with("\"{");
    const std::size_t containerLength =
        isContainer ? std::min(remainingText.find_first_of("\"\r\n", 1), remainingText.size()) : 0;
    const std::size_t maxLength = containerLength + maxQuotedCellBytes;
    remainingText = remainingText.substr(0, maxLength);
    std::size_t end = remainingText.find('"', 1);
    bool hasEscapedQuotes = false;
    for (; end < remainingText.size() - 1 && remainingText[end + 1] == '"'; end = remainingText.find('"', end + 2)) {
        hasEscapedQuotes = true;
    }
    if (end == std::string_view::npos) {
        m_endsInQuote |= remainingText.size() < maxLength;
        return std::nullopt;
    }
    m_position += end + 1;
    if (!hasEscapedQuotes) {
        return remainingText.substr(1, end - 1);
    }
    std::string& cell = m_unquotedCells.emplace_back();
    for (std::size_t position = 1; position < end; position += remainingText[position] == '"' ? 2 : 1) {
        cell += remainingText[position];
    }
    return cell;
}

[[gnu::always_inline]] inline std::string_view CsvRows::readCell()
{
    while (m_position < m_text.size() && isPadding(m_text[m_position])) {
        ++m_position;
    }
    const std::size_t begin = m_position;
    const auto quotedCell = m_position < m_text.size() && m_text[m_position] == '"' ? readQuotedCell() : std::nullopt;
    m_position = findCellEnd(m_text, m_position, m_delimiter);
    std::string_view cell = quotedCell ? *quotedCell : m_text.substr(begin, m_position - begin);
    if (quotedCell && m_keepQuotedPadding) {
        return cell;
    }
    while (!cell.empty() && isPadding(cell.back())) {
        cell.remove_suffix(1);
    }
    while (!cell.empty() && isPadding(cell.front())) {
        cell.remove_prefix(1);
    }
    return cell;
}

bool CsvRows::readNextRow()
{
    while (m_position < m_text.size()) {
        m_cells.clear();
        m_unquotedCells.clear();
        m_endsInQuote = false;
        m_offset = m_position;
        do {
            if (const std::string_view cell = readCell(); m_cells.size() <= limits::maxColumnCount) {
                m_cells.push_back(cell);
            }
            m_isUnterminated = m_position == m_text.size();
        } while (!m_isUnterminated && m_text[m_position++] == m_delimiter);
        if (!std::ranges::all_of(m_cells, &std::string_view::empty)) {
            return true;
        }
    }
    return false;
}

} // namespace rundiff
