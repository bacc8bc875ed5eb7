// Matches strings, and the tokens of metric and setting names, against lists of alternatives.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace rundiff {

constexpr bool isOneOf(std::string_view text, std::span<const std::string_view> candidates)
{
    return std::find(candidates.begin(), candidates.end(), text) != candidates.end();
}

constexpr bool isOneOf(std::string_view text, std::initializer_list<std::string_view> candidates)
{
    return isOneOf(text, std::span(candidates));
}

/// Splits snake case, camel case and digits into lower-case tokens: "Train/totalLoss_2" gives train, total, loss, 2.
std::vector<std::string> tokenizeName(std::string_view name);

/// Whether the last tokens of `name` equal one of `phrases`, whose tokens are separated by spaces:
/// "optimizer.learningRate" ends with "learning rate".
bool endsWithTokens(std::string_view name, std::span<const std::string_view> phrases);
bool endsWithTokens(std::string_view name, std::initializer_list<std::string_view> phrases);

/// As endsWithTokens(), but the phrase may occur anywhere in `name`.
bool containsTokens(std::string_view name, std::span<const std::string_view> phrases);
bool containsTokens(std::string_view name, std::initializer_list<std::string_view> phrases);

} // namespace rundiff
