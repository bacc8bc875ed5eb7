#include "core/diagnose/source/linediff.h"

#include <algorithm>
#include <cstdint>
#include <format>
#include <ranges>
#include <span>

namespace rundiff {
namespace {

using SourceLines = std::span<const std::string>;

constexpr std::size_t contextLineCount = 2;
/// Bounds the time and memory of the quadratic table. Larger changes count as a replacement of all their lines.
constexpr std::size_t maxTableCellCount = 16'000'000;

/// One of ' ', '-' and '+' per line of the diff, from a longest common subsequence.
std::string alignChangedLines(SourceLines a, SourceLines b)
{
    if (a.size() * b.size() > maxTableCellCount) {
        return std::string(a.size(), '-') + std::string(b.size(), '+');
    }
    std::vector<std::uint16_t> table((a.size() + 1) * (b.size() + 1));
    const auto getLength = [&](std::size_t i, std::size_t j) -> std::uint16_t& {
        return table[i * (b.size() + 1) + j];
    };
    for (std::size_t i = a.size(); i-- > 0;) {
        for (std::size_t j = b.size(); j-- > 0;) {
            getLength(i, j) =
                a[i] == b[j] ? getLength(i + 1, j + 1) + 1 : std::max(getLength(i + 1, j), getLength(i, j + 1));
        }
    }
    std::string markers;
    for (std::size_t i = 0, j = 0; i < a.size() || j < b.size();) {
        const bool isCommon = i < a.size() && j < b.size() && a[i] == b[j];
        const bool isRemoved = j == b.size() || (i < a.size() && getLength(i + 1, j) >= getLength(i, j + 1));
        markers += isCommon ? ' ' : isRemoved ? '-' : '+';
        i += markers.back() != '+';
        j += markers.back() != '-';
    }
    return markers;
}

std::string alignSourceLines(SourceLines a, SourceLines b)
{
    const std::size_t prefixLength = std::ranges::mismatch(a, b).in1 - a.begin();
    a = a.subspan(prefixLength);
    b = b.subspan(prefixLength);
    const std::size_t suffixLength = std::mismatch(a.rbegin(), a.rend(), b.rbegin(), b.rend()).first - a.rbegin();
    return std::string(prefixLength, ' ') +
           alignChangedLines(a.first(a.size() - suffixLength), b.first(b.size() - suffixLength)) +
           std::string(suffixLength, ' ');
}

} // namespace

std::vector<std::string> splitSourceLines(std::string_view text)
{
    std::vector<std::string> lines;
    std::size_t indentation = std::string::npos;
    for (const auto characters : std::views::split(text.substr(0, text.find_last_not_of(" \t\r\n") + 1), '\n')) {
        std::string& line = lines.emplace_back();
        for (const char character : characters) {
            line.append(character == '\t' ? 4 : 1, character == '\t' ? ' ' : character);
        }
        line.erase(line.find_last_not_of(" \r") + 1);
        indentation = std::min(indentation, line.find_first_not_of(' '));
    }
    for (std::string& line : lines) {
        line.erase(0, indentation);
    }
    return lines;
}

std::vector<DiffHunk> computeDiffHunks(const std::vector<std::string>& a, const std::vector<std::string>& b)
{
    const std::string markers = alignSourceLines(a, b);
    std::vector<DiffHunk> hunks;
    int indexA = 0;
    int indexB = 0;
    bool isInHunk = false;
    for (std::size_t index = 0; index < markers.size(); ++index) {
        const std::size_t windowStart = index - std::min(index, contextLineCount);
        const std::size_t changeIndex =
            std::string_view(markers).substr(0, index + contextLineCount + 1).find_first_not_of(' ', windowStart);
        const bool isShown = changeIndex != std::string_view::npos;
        if (isShown && !isInHunk) {
            const int offset = static_cast<int>(changeIndex - index);
            hunks.push_back({indexA + offset, indexB + offset, indexA, indexB});
        }
        isInHunk = isShown;
        if (isShown) {
            hunks.back().lines.push_back(markers[index] + (markers[index] == '+' ? b[indexB] : a[indexA]));
        }
        indexA += markers[index] != '+';
        indexB += markers[index] != '-';
    }
    return hunks;
}

std::size_t countMarkedLines(const DiffHunk& hunk, char marker)
{
    return std::ranges::count(hunk.lines, marker, [](const std::string& line) { return line.front(); });
}

std::string formatHunkHeader(const DiffHunk& hunk, int firstLineA, int firstLineB)
{
    return std::format("@@ -{},{} +{},{} @@", firstLineA + hunk.startIndexA,
                       hunk.lines.size() - countMarkedLines(hunk, '+'), firstLineB + hunk.startIndexB,
                       hunk.lines.size() - countMarkedLines(hunk, '-'));
}

} // namespace rundiff
