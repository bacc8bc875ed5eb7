#include "core/import/formats/textlog/numbertokenizer.h"

#include "core/import/io/stringutils.h"

#include <array>

namespace rundiff {
namespace {

constexpr char integerPlaceholder = '\1';
constexpr char realPlaceholder = '\2';

/// Digits, the first letters of nan and inf, and the placeholders.
constexpr std::array<bool, 256> mayStartToken = [] {
    std::array<bool, 256> table{};
    for (const unsigned char c : std::string_view("0123456789nNiI\1\2")) {
        table[c] = true;
    }
    return table;
}();

bool isWordCharacter(char c)
{
    return isLetter(c) || isDigit(c) || c == '_';
}

class NumberTokenizer {
public:
    explicit NumberTokenizer(std::string_view line) : m_line(line) {}

    void tokenizeLine(std::vector<std::string_view>& tokens, std::string& lineTemplate) const
    {
        // A template is never longer than its line.
        const std::size_t offset = lineTemplate.size();
        lineTemplate.resize(offset + m_line.size());
        char* output = lineTemplate.data() + offset;
        const char* const text = m_line.data();
        const std::size_t size = m_line.size();
        std::size_t copiedLength = 0;
        for (std::size_t index = 0; index < size; ++index) {
            if (!mayStartToken[static_cast<unsigned char>(text[index])]) {
                continue;
            }
            bool isInteger = isDigit(text[index]);
            const std::size_t end = isInteger ? findNumberEnd(index, isInteger) : findNonFiniteEnd(index);
            if (end == index) {
                continue;
            }
            std::size_t begin = index;
            begin -= begin > copiedLength && text[begin - 1] == '.' && startsNumber(begin - 1);
            begin -=
                begin > copiedLength && (text[begin - 1] == '-' || text[begin - 1] == '+') && startsNumber(begin - 1);
            // The padding of a right-aligned number varies with its width.
            std::size_t textEnd = begin;
            while (textEnd > copiedLength + 1 && text[textEnd - 1] == ' ' && text[textEnd - 2] == ' ') {
                --textEnd;
            }
            output = std::copy(text + copiedLength, text + textEnd, output);
            *output++ = isInteger && begin == index ? integerPlaceholder : realPlaceholder;
            tokens.emplace_back(text + begin, end - begin);
            copiedLength = end;
            index = end - 1;
        }
        output = std::copy(text + copiedLength, text + size, output);
        lineTemplate.resize(output - lineTemplate.data());
    }

private:
    /// Whether the point or sign at `offset` belongs to the following digits, and not to a preceding word or rule.
    bool startsNumber(std::size_t offset) const
    {
        return !isWordCharacter(getCharacter(offset - 1)) && getCharacter(offset - 1) != m_line[offset];
    }

    /// Returns NUL for an `index` outside the line.
    char getCharacter(std::size_t index) const { return index < m_line.size() ? m_line[index] : '\0'; }

    std::size_t skipDigits(std::size_t index) const
    {
        while (isDigit(getCharacter(index))) {
            ++index;
        }
        return index;
    }

    std::size_t findNumberEnd(std::size_t begin, bool& isInteger) const
    {
        constexpr std::size_t groupSize = 3;
        std::size_t end = skipDigits(begin);
        if (getCharacter(end) == ',' && getCharacter(begin) != '0' && end - begin <= groupSize) {
            while (getCharacter(end) == ',' && skipDigits(end + 1) == end + 1 + groupSize &&
                   getCharacter(end + 1 + groupSize) != ']') {
                end += 1 + groupSize;
            }
        }
        const std::size_t integerEnd = end;
        if (getCharacter(end) == '.' && isDigit(getCharacter(end + 1))) {
            end = skipDigits(end + 1);
        }
        if ((getCharacter(end) | ' ') == 'e') {
            const std::size_t exponentOffset = end + 1 + (getCharacter(end + 1) == '-' || getCharacter(end + 1) == '+');
            end = isDigit(getCharacter(exponentOffset)) ? skipDigits(exponentOffset) : end;
        }
        end += getCharacter(end) == '%' ? 1 : getCharacter(end) == ' ' && getCharacter(end + 1) == '%' ? 2 : 0;
        isInteger = end == integerEnd;
        return end;
    }

    std::size_t findNonFiniteEnd(std::size_t begin) const
    {
        // A placeholder in the line becomes a token, so that a template determines the token count.
        if (m_line[begin] <= realPlaceholder) {
            return begin + 1;
        }
        if (isWordCharacter(getCharacter(begin - 1))) {
            return begin;
        }
        const std::array lowerCharacters{char(m_line[begin] | ' '), char(getCharacter(begin + 1) | ' '),
                                         char(getCharacter(begin + 2) | ' ')};
        const std::string_view word(lowerCharacters.data(), lowerCharacters.size());
        if (word != "nan" && word != "inf") {
            return begin;
        }
        constexpr std::string_view infinity = "Infinity";
        const std::size_t end = begin + (m_line.substr(begin).starts_with(infinity) ? infinity.size() : word.size());
        // In "number of nan iterations" it is a word.
        const bool isProse =
            getCharacter(end) == ' ' && isLetter(getCharacter(end + 1)) && m_line.substr(0, begin).ends_with(" of ");
        return isWordCharacter(getCharacter(end)) || isProse ? begin : end;
    }

    std::string_view m_line;
};

} // namespace

void tokenizeNumbers(std::string_view line, std::vector<std::string_view>& tokens, std::string& lineTemplate)
{
    tokens.clear();
    NumberTokenizer(line).tokenizeLine(tokens, lineTemplate);
}

bool isIntegerToken(std::string_view token)
{
    return !token.empty() && token.find_first_not_of("0123456789,") == std::string_view::npos;
}

} // namespace rundiff
