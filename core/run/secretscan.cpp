#include "core/run/secretscan.h"

#include "core/run/secretnames.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <unordered_map>

namespace rundiff {
namespace {

/// Lookahead and lookbehind limits, which keep the scan linear in the text length.
constexpr std::size_t maxNameLength = 64;
constexpr std::size_t maxValueLength = 4096;
constexpr std::size_t sampleLength = 128;
constexpr std::size_t maxUserInfoLength = 512;
constexpr std::size_t maxPrivateKeyLength = 16 << 10;

/// Skips to candidate words with one table lookup per byte, indexed by the last three characters.
class MarkerFilter {
public:
    MarkerFilter()
    {
        for (int letter = 0; letter < letterCount; ++letter) {
            m_codes['a' + letter] = m_codes['A' + letter] = letter + 1;
        }
        std::uint8_t nextCode = letterCount;
        for (const unsigned char symbol : std::string_view("_-2@")) {
            m_codes[symbol] = ++nextCode;
        }
        std::vector<std::string_view> markers = getSecretMarkers();
        markers.insert(markers.end(), {"@", "login", "proxy", "curl"});
        for (const std::string_view marker : markers) {
            addMarker(marker.substr(0, windowLength));
        }
    }

    /// The index of a character inside the next marker, or npos.
    std::size_t findNextMarker(std::string_view text, std::size_t start) const
    {
        std::uint32_t window = 0;
        for (std::size_t index = start; index < text.size(); ++index) {
            window = shiftWindow(window, text[index]);
            if (m_isMarker[window % windowCount]) {
                return index;
            }
        }
        return std::string_view::npos;
    }

private:
    static constexpr int letterCount = 26;
    static constexpr std::size_t bitsPerCode = 5;
    static constexpr std::size_t windowLength = 3;
    static constexpr std::uint32_t windowCount = 1 << (bitsPerCode * windowLength);

    std::uint32_t shiftWindow(std::uint32_t window, unsigned char character) const
    {
        return window << bitsPerCode | m_codes[character];
    }

    void addMarker(std::string_view marker)
    {
        std::uint32_t window = 0;
        for (const char character : marker) {
            window = shiftWindow(window, character);
        }
        // A short marker may follow any characters.
        for (; window < windowCount; window += 1 << (bitsPerCode * marker.size())) {
            m_isMarker[window] = true;
        }
    }

    std::array<std::uint8_t, 256> m_codes{};
    std::array<bool, windowCount> m_isMarker{};
};

bool isSpace(char character)
{
    return character == ' ' || (character >= '\t' && character <= '\r');
}

bool isQuote(char character)
{
    return character == '"' || character == '\'';
}

bool isDigit(char character)
{
    return character >= '0' && character <= '9';
}

template <typename Predicate>
std::string_view takePrefix(std::string_view text, Predicate isIncluded)
{
    return {text.begin(), std::ranges::find_if_not(text, isIncluded)};
}

template <typename Predicate>
std::string_view takeSuffix(std::string_view text, std::size_t maxLength, Predicate isIncluded)
{
    text.remove_prefix(text.size() - std::min(text.size(), maxLength));
    return {std::find_if_not(text.rbegin(), text.rend(), isIncluded).base(), text.end()};
}

/// The quoted string or single word at the start of `text`, without an HTTP authentication scheme.
std::string_view parseValue(std::string_view text)
{
    text = text.substr(0, maxValueLength);
    text.remove_prefix(takePrefix(text, [](char c) { return c == ' ' || c == '\\'; }).size());
    if (!text.empty() && isQuote(text.front())) {
        return takePrefix(text.substr(1), [&](char c) { return c != text.front() && c != '\n' && c != '\r'; });
    }
    for (const std::string_view scheme : {"Bearer ", "Basic ", "Token ", "bearer ", "token "}) {
        text.remove_prefix(text.starts_with(scheme) ? scheme.size() : 0);
    }
    text = takePrefix(text, [](char c) { return !isSpace(c) && !isQuote(c) && c != '&' && c != ';' && c != '\x1b'; });
    return text.substr(0, text.find_last_not_of(",)}]") + 1);
}

/// The password of USER:PASSWORD, or all of `userInfo` where the user is long enough to be a token.
std::string_view parseUserInfo(std::string_view userInfo)
{
    constexpr std::size_t maxUserLength = 15;
    const std::size_t colon = userInfo.find(':');
    if (std::min(colon, userInfo.size()) > maxUserLength) {
        return userInfo;
    }
    return userInfo.substr(colon == std::string_view::npos ? userInfo.size() : colon + 1);
}

/// A dotted name, an IPv4 address or NAME:PORT, unlike what follows the "@" of recall@10 or image:tag@sha256:….
bool startsWithHost(std::string_view text)
{
    const std::string_view host = takePrefix(text.substr(0, maxUserInfoLength), isNameCharacter);
    const std::size_t dot = host.rfind('.');
    if (host.empty() || isDigit(host.front())) {
        return std::ranges::count(host, '.') == 3;
    }
    if (dot != std::string_view::npos && dot + 1 < host.size() && !isDigit(host[dot + 1])) {
        return true;
    }
    constexpr std::size_t maxPortLength = 5;
    const std::string_view remainder = text.substr(host.size(), maxNameLength);
    const std::string_view port = remainder.starts_with(':') ? takePrefix(remainder.substr(1), isNameCharacter) : "";
    return port.size() > 1 && port.size() <= maxPortLength && std::ranges::all_of(port, isDigit);
}

bool isProxyName(std::string_view name)
{
    return name.find("prox") != std::string_view::npos || name.find("PROX") != std::string_view::npos;
}

class SecretScanner {
public:
    explicit SecretScanner(std::string_view text) : m_text(text) {}

    std::vector<SecretSpan> scan(std::string_view name)
    {
        static const MarkerFilter filter;
        if (!name.empty() && addNamedValue(name, m_text, 0) == m_text.size()) {
            return std::move(m_spans);
        }
        for (std::size_t index = 0; (index = filter.findNextMarker(m_text, index)) != std::string_view::npos;) {
            index = m_text[index] == '@' ? scanAuthority(index) : scanWord(index);
        }
        return std::move(m_spans);
    }

private:
    /// `secret` is a view into `m_text`. Returns the index after it, or `fallbackIndex` if it is empty.
    std::size_t addSpan(std::string_view secret, std::string_view name, std::size_t fallbackIndex)
    {
        if (secret.empty()) {
            return fallbackIndex;
        }
        const auto start = static_cast<std::size_t>(secret.data() - m_text.data());
        m_spans.push_back({start, start + secret.size(), std::string(name)});
        return std::max(fallbackIndex, start + secret.size());
    }

    /// USER:PASSWORD@HOST, with or without a scheme. Returns the index at which scanning resumes.
    std::size_t scanAuthority(std::size_t index)
    {
        if (index < m_authorityEnd) {
            return index + 1;
        }
        const auto isInAuthority = [](char c) { return !isSpace(c) && !isQuote(c) && c != '/'; };
        const std::string_view authorityPrefix = takeSuffix(m_text.substr(0, index), maxUserInfoLength, isInAuthority);
        const std::size_t start = index - authorityPrefix.size();
        // The password may contain "@".
        const std::size_t end = index + takePrefix(m_text.substr(index, maxUserInfoLength), isInAuthority).rfind('@');
        const std::string_view userInfo = m_text.substr(start, end - start);
        if (m_text.substr(0, start).ends_with("://")) {
            addSpan(parseUserInfo(userInfo), "password", 0);
        } else if (const std::size_t colon = userInfo.find(':');
                   colon != std::string_view::npos && startsWithHost(m_text.substr(end + 1))) {
            addSpan(userInfo.substr(colon + 1), "password", 0);
        }
        m_authorityEnd = end + 1;
        return index + 1;
    }

    /// Scans the word around `index` as an API token or a key name. Returns the index at which scanning resumes.
    std::size_t scanWord(std::size_t index)
    {
        const std::size_t start = index - takeSuffix(m_text.substr(0, index), maxNameLength, isNameCharacter).size();
        const std::size_t end = index + takePrefix(m_text.substr(index), isNameCharacter).size();
        const std::string_view word = m_text.substr(start, end - start);
        if (hasTokenShape(word)) {
            return addSpan(word.substr(0, word.find_last_not_of('.') + 1), {}, end);
        }
        if (word.starts_with("KEY-----") && m_text.substr(0, start).ends_with("PRIVATE ")) {
            return scanPrivateKey(start, start + std::string_view("KEY-----").size());
        }
        const std::string_view remainder = m_text.substr(end, maxValueLength);
        const std::size_t separatorIndex =
            takePrefix(remainder, [](char c) { return c == ' ' || c == '\\' || isQuote(c); }).size();
        if (separatorIndex < remainder.size() &&
            (remainder[separatorIndex] == '=' || remainder[separatorIndex] == ':')) {
            // In prose, a name may have two words, as in "API key".
            const bool isProse = remainder[separatorIndex] == ':' && m_text.substr(0, start).ends_with(' ');
            const std::size_t nameStart =
                isProse ? start - 1 - takeSuffix(m_text.substr(0, start - 1), maxNameLength, isNameCharacter).size()
                        : start;
            // Neither a URL's scheme nor "NAME==VERSION" assigns a value.
            const bool isAssignment = !remainder.substr(separatorIndex).starts_with("://") &&
                                      !remainder.substr(separatorIndex).starts_with("==");
            return isAssignment
                       ? scanValue(m_text.substr(nameStart, end - nameStart), remainder.substr(separatorIndex + 1), end)
                       : end;
        }
        if (!remainder.starts_with(' ')) {
            return end;
        }
        if (word.starts_with("--") && !remainder.starts_with(" -")) {
            return scanValue(word, remainder, end);
        }
        return addSpan(parseOperand(word, remainder), word == "Bearer" ? word : "password", end);
    }

    /// `remainder` begins with the value of `name`.
    std::size_t scanValue(std::string_view name, std::string_view remainder, std::size_t nameEnd)
    {
        // Cached, since a log repeats the same names on every line.
        const auto [it, isNew] = m_risks.try_emplace(name);
        NameRisk& risk = it->second;
        if (isNew) {
            risk = isProxyName(name) ? NameRisk::AnyValue : assessNameRisk(name);
        }
        if (risk == NameRisk::None) {
            return nameEnd;
        }
        const std::string_view sample = parseValue(remainder.substr(0, sampleLength));
        const bool isHarmless = risk == NameRisk::NonNumericValue && (isMetricValue(sample) || !isSecret(name, sample));
        return isHarmless ? nameEnd : addNamedValue(name, parseValue(remainder), nameEnd);
    }

    std::size_t addNamedValue(std::string_view name, std::string_view value, std::size_t nameEnd)
    {
        if (isSecret(name, value)) {
            return addSpan(value, name, nameEnd);
        }
        if (isProxyName(name)) {
            // In a proxy setting the port is optional, and the password may contain "/".
            std::string_view userInfo =
                value.substr(0, value.rfind('@') == std::string_view::npos ? 0 : value.rfind('@'));
            userInfo.remove_prefix(userInfo.find("://") == std::string_view::npos ? 0 : userInfo.find("://") + 3);
            return addSpan(parseUserInfo(userInfo), "password", nameEnd);
        }
        return nameEnd;
    }

    /// The positional credential that follows `word`.
    static std::string_view parseOperand(std::string_view word, std::string_view remainder)
    {
        if (word == "Bearer" || word == "login") {
            const std::string_view value = parseValue(remainder);
            return (word == "login" ? looksRandom(value) : isSecret("token", value)) ? value : "";
        }
        if (word == "sshpass" && remainder.starts_with(" -p")) {
            return parseValue(remainder.substr(3));
        }
        if (word == "curl") {
            const std::string_view line = remainder.substr(0, std::min(maxUserInfoLength, remainder.find('\n')));
            for (const std::string_view option : {" -u ", " --user "}) {
                if (const std::size_t optionIndex = line.find(option); optionIndex != std::string_view::npos) {
                    return parseUserInfo(parseValue(line.substr(optionIndex + option.size())));
                }
            }
        }
        return {};
    }

    /// The body of a PEM block, whose header has its last word at `wordStart`.
    std::size_t scanPrivateKey(std::size_t wordStart, std::size_t bodyStart)
    {
        const auto isInLabel = [](char c) { return c == ' ' || (c >= 'A' && c <= 'Z'); };
        if (takeSuffix(m_text.substr(0, wordStart), maxNameLength, isInLabel).starts_with("END")) {
            return bodyStart;
        }
        std::string_view body = m_text.substr(bodyStart, maxPrivateKeyLength);
        body = body.substr(0, body.find("-----"));
        if (!m_text.substr(bodyStart + body.size()).starts_with("-----END")) {
            body = takePrefix(body, [](char c) { return c != ' '; });
        }
        return addSpan(body.substr(0, body.find_last_not_of("\r\n") + 1), {}, bodyStart);
    }

    std::string_view m_text;
    std::size_t m_authorityEnd = 0;
    std::unordered_map<std::string_view, NameRisk> m_risks;
    std::vector<SecretSpan> m_spans;
};

} // namespace

bool isNameCharacter(char character)
{
    return (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z') || isDigit(character) ||
           character == '_' || character == '-' || character == '.';
}

std::vector<SecretSpan> scanForSecrets(std::string_view text, std::string_view name)
{
    return SecretScanner(text).scan(name);
}

} // namespace rundiff
