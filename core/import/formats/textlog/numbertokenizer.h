// Splits a log line into its numbers and the text around them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace rundiff {

inline bool isLetter(char c)
{
    return static_cast<unsigned char>((c | ' ') - 'a') < 26;
}

/// Replaces `tokens` with every number in `line`, those inside words, dates and versions included. A token has its
/// sign, thousands separators and percent sign. Appends the line's template to `lineTemplate`: the text with a
/// placeholder for each integer and another for each other number.
void tokenizeNumbers(std::string_view line, std::vector<std::string_view>& tokens, std::string& lineTemplate);

/// Whether a token is an unsigned integer, with or without thousands separators.
bool isIntegerToken(std::string_view token);

} // namespace rundiff
