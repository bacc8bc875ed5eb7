// Finds the name and value pairs in a log line.
#pragma once

#include <span>
#include <string_view>
#include <vector>

namespace rundiff {

/// All views point into the line.
struct KeyValuePair {
    /// The text between the previous pair and `name`.
    std::string_view precedingText;
    /// The words after the last separator or number. May be empty.
    std::string_view name;
    std::string_view number;
    /// The 600 of "200/600".
    std::string_view total;
    /// The 6.7 of "6.5 (6.7)".
    std::string_view mean;
    /// The word after the number, unless it names the next number: the "epoch" of "3 epoch, loss 0.5".
    std::string_view nextWord;
    /// '=', ':', ' ' for neither, or '~' for an equals sign between spaces, as in source code.
    char separator = ' ';
    bool hasUnit = false;
};

/// `tokens` are those of tokenizeNumbers() for a line that contains `text`. Times, dates, versions and the digits
/// inside words give no pair.
std::vector<KeyValuePair> scanPairs(std::string_view text, std::span<const std::string_view> tokens);

/// Whether the word is a unit of time or memory.
bool isUnit(std::string_view word);

} // namespace rundiff
