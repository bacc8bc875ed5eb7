#include "core/report/texttable.h"

#include "core/base/escaping.h"

#include <QString>

#include <algorithm>
#include <array>
#include <cmath>
#include <cwchar>

namespace rundiff {
namespace {

/// Limits the padding, so that one long cell does not widen every row.
constexpr std::size_t maxPaddedWidth = 72;

std::size_t computeDisplayWidth(const std::string& text)
{
    std::size_t width = 0;
    for (const wchar_t character : QString::fromStdString(text).toStdWString()) {
        // CJK characters are two columns wide; wcwidth() returns -1 for an unknown character.
        width += std::abs(::wcwidth(character));
    }
    return width;
}

} // namespace

std::string toPrintable(std::string_view text)
{
    return escapeUnprintable(text);
}

std::string formatMarkdownTable(const TableRows& rows)
{
    std::string markdown;
    for (const std::vector<std::string>& row : rows) {
        std::string separator;
        for (const std::string& cell : row) {
            markdown += "| " + cell + ' ';
            separator += "| --- ";
        }
        markdown += &row == rows.data() ? "|\n" + separator + "|\n" : "|\n";
    }
    return markdown;
}

std::string formatTextTable(const TableRows& rows, std::string_view indent)
{
    std::vector<std::size_t> widths;
    for (const std::vector<std::string>& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t column = 0; column < row.size(); ++column) {
            widths[column] =
                std::max(widths[column], std::min(maxPaddedWidth, computeDisplayWidth(toPrintable(row[column]))));
        }
    }
    std::string text;
    for (const std::vector<std::string>& row : rows) {
        std::string line(indent);
        for (std::size_t column = 0; column < row.size(); ++column) {
            const std::string cell = toPrintable(row[column]);
            line.append(cell).append(widths[column] - std::min(widths[column], computeDisplayWidth(cell)) + 2, ' ');
        }
        text.append(line, 0, line.find_last_not_of(' ') + 1).push_back('\n');
    }
    return text;
}

std::string formatTextBars(const std::vector<double>& values)
{
    static constexpr std::array blocks{"·", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    const double maxValue = values.empty() ? 0 : std::ranges::max(values);
    std::string bars;
    for (const double value : values) {
        bars += blocks.at(maxValue > 0 ? std::lround(value / maxValue * (blocks.size() - 1)) : 0);
    }
    return bars;
}

} // namespace rundiff
