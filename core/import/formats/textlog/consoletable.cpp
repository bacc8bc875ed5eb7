#include "core/import/formats/textlog/consoletable.h"

#include "core/import/formats/table/columnroles.h"
#include "core/import/formats/textlog/keywords.h"
#include "core/import/formats/textlog/numbertokenizer.h"
#include "core/import/io/stringutils.h"

#include <re2/re2.h>

namespace rundiff {
namespace {

constexpr std::string_view cellSeparators = " \t|,";
/// Detectron2 prints each result as three lines: the task, the names and the values.
constexpr std::string_view detectronResultPrefix = "copypaste: ";
constexpr std::string_view detectronTaskPrefix = "copypaste: Task: ";
constexpr std::size_t maxHeaderLength = 1024;
/// With fewer columns, a header needs both a counter and a result to differ from a sentence.
constexpr std::size_t minHeaderColumnCount = 3;

/// Splits at tabs, bars, commas and runs of spaces, so that a name can have several words.
std::vector<std::string_view> splitWideCells(std::string_view line)
{
    std::vector<std::string_view> cells;
    for (const std::string_view word : splitAtAny(line, cellSeparators)) {
        if (!cells.empty() && std::string_view(cells.back().end(), word.begin()) == " ") {
            cells.back() = {cells.back().begin(), word.end()};
        } else {
            cells.push_back(word);
        }
    }
    return cells;
}

/// The text after a logger's time stamp and level.
std::string_view removeLoggerPrefix(std::string_view line)
{
    constexpr std::string_view level = "INFO";
    constexpr std::size_t maxPrefixLength = 100;
    const std::size_t begin = line.substr(0, maxPrefixLength).find(level);
    return begin == std::string_view::npos
               ? line
               : line.substr(std::min(line.find_first_not_of(" ]:-", begin + level.size()), line.size()));
}

/// The text after a leading time stamp, which may have a date before it and a separator after it.
std::string_view removeTimestamp(std::string_view line)
{
    static const RE2 timestamp(
        R"([\[(]?(?:\d+[-/.]\d+(?:[-/.]\d+)?[ T_])?\d+:\d\d:\d\d(?:[.,]\d+)?(?: [AP]M)?[\])]?(?: ?[-:|] )?)");
    RE2::Consume(&line, timestamp);
    return line;
}

bool isConsoleValueCell(std::string_view cell)
{
    return isDigit(cell.front()) || isOneOf(toLowerCase(cell), {"nan", "inf", "-inf", "none", "-"}) ||
           (cell.size() > 1 && cell.front() == '-' && isDigit(cell[1]));
}

} // namespace

bool ConsoleTable::isHeader(std::string_view line)
{
    if (line.size() <= maxHeaderLength && line.find(detectronTaskPrefix) != std::string_view::npos) {
        return true;
    }
    line = removeTimestamp(removeLoggerPrefix(line));
    if (line.size() > maxHeaderLength || line.find('=') != std::string_view::npos ||
        line.find(": ") != std::string_view::npos) {
        return false;
    }
    const std::vector<std::string_view> words = splitAtAny(line, cellSeparators);
    const bool hasCounter = !words.empty() && parseCounterWord(words.front());
    const bool hasManyColumns = splitWideCells(line).size() >= minHeaderColumnCount;
    return (hasCounter || hasManyColumns) &&
           std::ranges::none_of(words, [](std::string_view word) { return isDigit(word.front()); }) &&
           std::ranges::any_of(words, [&](std::string_view word) {
               return hasCounter ? isLossOrQualityMetric(word) || hasManyColumns : containsWord(word, {"loss"});
           });
}

void ConsoleTable::setHeader(std::string_view line)
{
    m_headers.clear();
    m_taskPrefix.clear();
    if (const std::size_t prefixOffset = line.find(detectronTaskPrefix); prefixOffset != std::string_view::npos) {
        m_taskPrefix.append("val/").append(line.substr(prefixOffset + detectronTaskPrefix.size())).push_back('/');
        return;
    }
    const std::string_view message = removeLoggerPrefix(line);
    line = removeTimestamp(message);
    m_hasTimestamp = line.size() < message.size();
    for (const auto& cells : {splitWideCells(line), splitAtAny(line, cellSeparators)}) {
        m_headers.emplace_back(cells.begin(), cells.end());
    }
}

std::string_view ConsoleTable::extractTaskRow(std::string_view line)
{
    const std::size_t prefixOffset = line.find(detectronResultPrefix);
    line = prefixOffset == std::string_view::npos ? std::string_view()
                                                  : line.substr(prefixOffset + detectronResultPrefix.size());
    if (!m_headers.empty() || line.empty()) {
        return line;
    }
    std::vector<std::string>& names = m_headers.emplace_back();
    for (const std::string_view name : splitAtAny(line, ",")) {
        names.push_back(std::string(m_taskPrefix).append(name));
    }
    return {};
}

bool ConsoleTable::convertRow(std::string_view line, std::string& pairs)
{
    if (!m_taskPrefix.empty()) {
        line = extractTaskRow(line);
    } else if (m_headers.empty()) {
        return false;
    } else {
        line = m_hasTimestamp ? removeTimestamp(removeLoggerPrefix(line)) : removeLoggerPrefix(line);
    }
    const std::size_t firstOffset = line.find_first_not_of(cellSeparators);
    if (firstOffset >= line.size() || (!isDigit(line[firstOffset]) && m_taskPrefix.empty())) {
        return false;
    }
    // Ultralytics ends each row with a colon and a progress bar.
    const std::vector<std::string_view> cells = splitAtAny(line.substr(0, line.find(": ")), cellSeparators);
    const auto header = std::ranges::find(m_headers, cells.size(), &std::vector<std::string>::size);
    if (header == m_headers.end() || !std::ranges::all_of(cells, isConsoleValueCell)) {
        return false;
    }
    pairs.clear();
    for (std::size_t columnIndex = 0; columnIndex < cells.size(); ++columnIndex) {
        const std::string_view name = (*header)[columnIndex];
        pairs.append(name.substr(0, name.size() - name.ends_with('.')))
            .append(": ")
            .append(cells[columnIndex])
            .append(" | ");
    }
    return true;
}

} // namespace rundiff
