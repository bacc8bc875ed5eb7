#include "core/import/formats/textlog/keyvaluescanner.h"

#include "core/import/formats/textlog/keywords.h"
#include "core/import/formats/textlog/numbertokenizer.h"
#include "core/import/io/stringutils.h"

namespace rundiff {
namespace {

/// Bounds the backward search for a name, which keeps a scan linear in the line's length.
constexpr std::size_t maxLookbehind = 256;

bool isNameCharacter(char c)
{
    return isLetter(c) || isDigit(c) || (c & 0x80) != 0 || std::string_view("_/.@-").find(c) != std::string_view::npos;
}

void removeTrailing(std::string_view& text, std::string_view characters)
{
    text = text.substr(0, text.find_last_not_of(characters) + 1);
}

/// The offset of the parenthesis that the text's last character closes, or std::string_view::npos.
std::size_t findOpeningParenthesis(std::string_view text)
{
    int depth = 0;
    for (std::size_t index = text.ends_with(')') ? text.size() : 0; index-- > 0;) {
        depth += (text[index] == ')') - (text[index] == '(');
        if (depth == 0) {
            return index;
        }
    }
    return std::string_view::npos;
}

/// Sets the pair's name and separator from the text before its number.
void extractName(std::string_view textBefore, KeyValuePair& pair)
{
    textBefore.remove_prefix(textBefore.size() - std::min(textBefore.size(), maxLookbehind));
    pair.name = textBefore.substr(textBefore.size());
    for (const std::string_view wrapper : {"tensor(", "tensor([", "np.float64(", "np.float32(", "array("}) {
        textBefore.remove_suffix(textBefore.ends_with(wrapper) ? wrapper.size() : 0);
    }
    removeTrailing(textBefore, " \t'\"[");
    if (textBefore.ends_with(':') || textBefore.ends_with('=')) {
        pair.separator = textBefore.ends_with(" =") ? '~' : textBefore.back();
        textBefore.remove_suffix(1);
        removeTrailing(textBefore, " \t'\"");
    }
    std::size_t start = textBefore.size();
    if (const std::size_t openOffset = findOpeningParenthesis(textBefore); openOffset > 0 && openOffset < start) {
        start = openOffset;
    }
    const auto isWordSeparator = [&](std::size_t spaceOffset) {
        return textBefore[spaceOffset] == ' ' && spaceOffset > 0 && isNameCharacter(textBefore[spaceOffset - 1]) &&
               textBefore[spaceOffset - 1] != '-' && textBefore[spaceOffset - 1] != '.';
    };
    // LightGBM prints "valid_0's auc".
    const auto isApostrophe = [&](std::size_t index) {
        return index > 0 && textBefore.substr(index).starts_with("'s ");
    };
    while (start > 0 &&
           (isNameCharacter(textBefore[start - 1]) || isWordSeparator(start - 1) || isApostrophe(start - 1))) {
        --start;
    }
    while (start < textBefore.size() && !isLetter(textBefore[start]) && (textBefore[start] & 0x80) == 0) {
        ++start;
    }
    pair.name = textBefore.substr(start);
}

bool endsWithCounter(std::string_view name)
{
    return parseCounterWord(name.substr(name.rfind(' ') + 1)).has_value();
}

class KeyValueScanner {
public:
    KeyValueScanner(std::string_view text, std::span<const std::string_view> tokens) : m_text(text)
    {
        std::ranges::copy_if(tokens, std::back_inserter(m_tokens), [&](std::string_view token) {
            return token.begin() >= text.begin() && token.end() <= text.end();
        });
    }

    std::vector<KeyValuePair> scan()
    {
        std::vector<KeyValuePair> pairs;
        for (std::size_t index = 0; index < m_tokens.size(); ++index) {
            if (isInsideWord(index)) {
                continue;
            }
            KeyValuePair pair{.number = m_tokens[index]};
            extractName(m_text.substr(m_nameStart, getTokenBegin(index) - m_nameStart), pair);
            if (isPartOfName(index, pair)) {
                continue;
            }
            std::size_t end = 0;
            if (scanSuffix(index, pair, end)) {
                pair.precedingText = {m_text.begin() + m_pairEnd, pair.name.begin()};
                pairs.push_back(pair);
                m_pairEnd = end;
            }
            m_nameStart = end;
        }
        return pairs;
    }

private:
    char getCharacter(std::size_t index) const { return index < m_text.size() ? m_text[index] : '\0'; }
    std::size_t getTokenBegin(std::size_t token) const { return m_tokens[token].begin() - m_text.begin(); }
    std::size_t getTokenEnd(std::size_t token) const { return getTokenBegin(token) + m_tokens[token].size(); }

    /// The text up to the next token. A line feed, which no line contains, after the last.
    std::string_view getFollowingText(std::size_t token) const
    {
        return token + 1 < m_tokens.size()
                   ? m_text.substr(getTokenEnd(token), getTokenBegin(token + 1) - getTokenEnd(token))
                   : "\n";
    }

    bool isInsideWord(std::size_t token) const
    {
        const std::size_t begin = getTokenBegin(token);
        std::size_t wordBegin = begin;
        while (wordBegin > m_nameStart && isLetter(getCharacter(wordBegin - 1))) {
            --wordBegin;
        }
        // "Epoch3" is a counter.
        const std::string_view word = m_text.substr(wordBegin, begin - wordBegin);
        return begin < m_nameStart ||
               (isNameCharacter(getCharacter(begin - 1)) && !isOneOf(toLowerCase(word), {"epoch", "step", "iter"}));
    }

    /// The .75 of "AP .75: 0.3", or the 100 of "reward (last 100): 5".
    bool isPartOfName(std::size_t token, const KeyValuePair& pair) const
    {
        const std::string_view textAfter = getFollowingText(token);
        const std::string_view separatorText = trimWhitespace(textAfter);
        const bool isNameEnd = !pair.name.empty() && textAfter != ":" && isOneOf(separatorText, {":", "="});
        const bool isInParentheses =
            (separatorText.ends_with("):") || separatorText.ends_with(")=") || separatorText.ends_with(") =")) &&
            separatorText.find('(') == std::string_view::npos &&
            m_text.substr(m_nameStart, getTokenBegin(token) - m_nameStart).rfind('(') != std::string_view::npos;
        return pair.separator == ' ' && (isNameEnd || isInParentheses) &&
               !m_text.substr(getTokenEnd(token + 1) - 1).starts_with("%|") && !endsWithCounter(pair.name);
    }

    /// Advances `tokenIndex` and `end` past a total, a unit and a mean. Returns false for a date, a time or a version.
    bool scanSuffix(std::size_t& token, KeyValuePair& pair, std::size_t& end) const
    {
        if (isOneOf(trimWhitespace(getFollowingText(token)), {"/", "]/[", "of"})) {
            pair.total = m_tokens[++token];
        }
        // "02/20 14:43:11" is a date.
        const bool isDate = !pair.total.empty() && getFollowingText(token) == " " &&
                            getFollowingText(token + 1) == ":" && isIntegerToken(m_tokens[token + 2]) &&
                            !endsWithCounter(pair.name);
        const std::size_t lastTokenIndex = token;
        while (isOneOf(getFollowingText(token), {":", "-", ".", "/"})) {
            ++token;
        }
        end = getTokenEnd(token);
        if (isDate || token > lastTokenIndex || getCharacter(end) == '_' ||
            (getCharacter(end) == '.' && isLetter(getCharacter(end + 1)))) {
            return false;
        }
        const std::size_t wordBegin = end + (getCharacter(end) == ' ');
        std::size_t wordEnd = wordBegin;
        while (isLetter(getCharacter(wordEnd)) || (getCharacter(wordEnd) == '/' && wordEnd > wordBegin)) {
            ++wordEnd;
        }
        const std::string_view word = m_text.substr(wordBegin, wordEnd - wordBegin);
        const bool isNextName = token + 1 < m_tokens.size() && wordEnd <= getTokenBegin(token + 1) &&
                                m_text.find_first_not_of(" :=[", wordEnd) == getTokenBegin(token + 1);
        pair.nextWord = isNextName || getCharacter(wordEnd) == '_' ? "" : word;
        if (wordBegin == end && !word.empty()) {
            end = wordEnd;
            pair.hasUnit = isUnit(word) || word.find('/') != std::string_view::npos;
            return !isDigit(getCharacter(end)) &&
                   (pair.hasUnit || isOneOf(word, {"st", "nd", "rd", "th"}) || parseCounterWord(word));
        }
        if (trimWhitespace(getFollowingText(token)) == "(" && getCharacter(getTokenEnd(token + 1)) == ')') {
            pair.mean = m_tokens[++token];
            end = getTokenEnd(token) + 1;
        }
        return true;
    }

    std::string_view m_text;
    std::vector<std::string_view> m_tokens;
    /// The end of the last pair, and of the last number that is no part of a name.
    std::size_t m_pairEnd = 0;
    std::size_t m_nameStart = 0;
};

} // namespace

std::vector<KeyValuePair> scanPairs(std::string_view text, std::span<const std::string_view> tokens)
{
    return KeyValueScanner(text, tokens).scan();
}

bool isUnit(std::string_view word)
{
    return isOneOf(word, {"ms", "s", "us", "sec", "secs", "seconds", "min", "h", "dB", "MB", "GB", "MiB", "GiB"});
}

} // namespace rundiff
