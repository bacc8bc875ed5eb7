#include "core/base/stringmatch.h"

#include <cctype>

namespace rundiff {
namespace {

/// With a space before and after each token.
std::string joinSpacedTokens(std::string_view name)
{
    std::string text = " ";
    for (const std::string& token : tokenizeName(name)) {
        text += token + ' ';
    }
    return text;
}

} // namespace

std::vector<std::string> tokenizeName(std::string_view name)
{
    std::vector<std::string> tokens;
    unsigned char previousCharacter = ' ';
    const auto isTokenCharacter = [](unsigned char c) { return std::isalnum(c) != 0 || c >= 0x80; };
    for (const unsigned char c : name) {
        if (isTokenCharacter(c)) {
            if (!isTokenCharacter(previousCharacter) || (std::islower(previousCharacter) && std::isupper(c)) ||
                !std::isdigit(previousCharacter) != !std::isdigit(c)) {
                tokens.emplace_back();
            }
            tokens.back() += static_cast<char>(std::tolower(c));
        }
        previousCharacter = c;
    }
    return tokens;
}

bool endsWithTokens(std::string_view name, std::span<const std::string_view> phrases)
{
    const std::string text = joinSpacedTokens(name);
    return std::ranges::any_of(
        phrases, [&](std::string_view phrase) { return text.ends_with(' ' + std::string(phrase) + ' '); });
}

bool endsWithTokens(std::string_view name, std::initializer_list<std::string_view> phrases)
{
    return endsWithTokens(name, std::span(phrases));
}

bool containsTokens(std::string_view name, std::span<const std::string_view> phrases)
{
    const std::string text = joinSpacedTokens(name);
    return std::ranges::any_of(phrases, [&](std::string_view phrase) {
        return text.find(' ' + std::string(phrase) + ' ') != std::string::npos;
    });
}

bool containsTokens(std::string_view name, std::initializer_list<std::string_view> phrases)
{
    return containsTokens(name, std::span(phrases));
}

} // namespace rundiff
