#include "core/import/formats/textlog/linecleanup.h"

#include "core/import/io/stringutils.h"

#include <array>

namespace rundiff {
namespace {

constexpr std::string_view decimalDigits = "0123456789";

constexpr std::string_view nonBreakingSpace = "\u00a0";

std::string_view removeRayPrefix(std::string_view line)
{
    const std::size_t end = line.starts_with('(') ? line.find(") ") : std::string_view::npos;
    return end != std::string_view::npos && line.substr(0, end).find("pid=") != std::string_view::npos
               ? line.substr(end + 2)
               : line;
}

} // namespace

bool needsNormalization(std::string_view lines)
{
    // One byte of each sequence that is removed or replaced.
    return std::ranges::any_of(std::string_view("\x1b\b\xa0\xef\x82"),
                               [&](char c) { return lines.find(c) != std::string_view::npos; });
}

std::string_view normalizeLine(std::string_view line, std::string& buffer)
{
    buffer.clear();
    for (std::size_t index = 0; index < line.size(); ++index) {
        const std::string_view remainder = line.substr(index);
        if (remainder.starts_with("\x1b[")) {
            index = std::min(line.find_first_not_of("0123456789;?", index + 2), line.size());
        } else if (remainder.front() == '\b') {
            index = line.find_first_not_of('\b', index);
            if (index-- == std::string_view::npos) {
                break;
            }
            // Keras erases its progress line before it writes the next.
            buffer.clear();
        } else if (remainder.starts_with(nonBreakingSpace)) {
            buffer += ' ';
            index += nonBreakingSpace.size() - 1;
        } else {
            buffer += remainder.front();
        }
    }
    return buffer;
}

std::string_view normalizePunctuation(std::string_view line, std::string& buffer)
{
    static constexpr std::array<std::pair<std::string_view, std::string_view>, 3> replacements{
        {{"\uff1a", ": "}, {"\uff0c", ", "}, {"\u2502", "|"}}};
    if (std::ranges::none_of(replacements, [&](const auto& replacement) {
            return line.find(replacement.first) != std::string_view::npos;
        })) {
        return line;
    }
    buffer.clear();
    while (!line.empty()) {
        const auto it = std::ranges::find_if(
            replacements, [&](const auto& replacement) { return line.starts_with(replacement.first); });
        buffer += it == replacements.end() ? line.substr(0, 1) : it->second;
        line.remove_prefix(it == replacements.end() ? 1 : it->first.size());
    }
    return buffer;
}

std::size_t findNextRayPrefix(std::string_view line)
{
    const std::size_t textBegin = line.size() - removeRayPrefix(line).size();
    const std::size_t pidOffset = textBegin == 0 ? std::string_view::npos : line.find("pid=", textBegin);
    const std::size_t begin = pidOffset == std::string_view::npos ? std::string_view::npos : line.rfind('(', pidOffset);
    const bool isPrefix = begin != std::string_view::npos && begin >= textBegin && line.find(')', begin) > pidOffset &&
                          removeRayPrefix(line.substr(begin)).size() < line.size() - begin;
    return isPrefix ? begin : line.size();
}

ProcessPrefix splitProcessPrefix(std::string_view line)
{
    constexpr std::size_t maxLength = 24;
    line = removeRayPrefix(line);
    const std::string_view head = line.substr(0, maxLength);
    const bool isBracketed = line.starts_with('[');
    const std::size_t end = head.find(isBracketed ? ']' : ':');
    if (end == std::string_view::npos || end == 0 || !isDigit(head[end - 1])) {
        return {line};
    }
    const std::size_t begin = head.find_last_not_of(decimalDigits, end - 1) + 1;
    const std::string_view number = head.substr(begin, end - begin);
    const std::string_view label = trimWhitespace(head.substr(0, begin));
    std::string_view remainder = line.substr(end + 1);
    if (label.empty() && remainder.starts_with(' ')) {
        return {.text = remainder.substr(1), .index = number};
    }
    if (remainder.starts_with("<stdout>") || remainder.starts_with("<stderr>")) {
        remainder.remove_prefix(std::size("<stdout>") - 1);
    } else if (!isBracketed || !isOneOf(toLowerCase(label), {"[rank", "[default", "[rank:", "[rank=", "[gpu"})) {
        return {line};
    }
    remainder.remove_prefix(remainder.starts_with(':'));
    return {.text = remainder.substr(remainder.starts_with(' ')), .rank = number};
}

std::optional<ProgressBar> findProgressBar(std::string_view line)
{
    const std::size_t percentOffset = line.find("%|");
    const std::size_t barEnd =
        percentOffset == std::string_view::npos ? std::string_view::npos : line.find("| ", percentOffset + 2);
    const std::size_t bracketOffset =
        barEnd == std::string_view::npos ? std::string_view::npos : line.find(" [", barEnd);
    if (bracketOffset == std::string_view::npos ||
        line.substr(barEnd, bracketOffset - barEnd).find_first_not_of("| 0123456789/.kMG") != std::string_view::npos) {
        return std::nullopt;
    }
    std::size_t end = bracketOffset + 1;
    for (int depth = 0; end < line.size() && (depth > 0 || end == bracketOffset + 1); ++end) {
        depth += (line[end] == '[') - (line[end] == ']');
    }
    return ProgressBar{line.substr(0, percentOffset).find_last_not_of(decimalDigits) + 1, bracketOffset + 1, end};
}

} // namespace rundiff
