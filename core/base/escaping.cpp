#include "core/base/escaping.h"

#include <array>
#include <bit>
#include <optional>

namespace rundiff {
namespace {

struct CodePoint {
    /// Unset for a byte that begins no valid UTF-8 sequence.
    std::optional<char32_t> value;
    std::string_view bytes;
};

CodePoint decodeFirstCodePoint(std::string_view text)
{
    constexpr std::array<char32_t, 5> minValueByLength{0, 0, 0x80, 0x800, 0x10000};
    const auto leadByte = static_cast<unsigned char>(text.front());
    const auto length = static_cast<std::size_t>(std::countl_one(leadByte));
    const CodePoint invalidCodePoint{std::nullopt, text.substr(0, 1)};
    if (length == 0) {
        return {leadByte, text.substr(0, 1)};
    }
    if (length == 1 || length >= minValueByLength.size() || length > text.size()) {
        return invalidCodePoint;
    }
    char32_t value = leadByte & (0x7f >> length);
    for (const unsigned char byte : text.substr(1, length - 1)) {
        if (std::countl_one(byte) != 1) {
            return invalidCodePoint;
        }
        value = value << 6 | (byte & 0x3f);
    }
    const bool isSurrogate = value >= 0xd800 && value <= 0xdfff;
    return value < minValueByLength[length] || value > 0x10ffff || isSurrogate
               ? invalidCodePoint
               : CodePoint{value, text.substr(0, length)};
}

bool isUnprintable(char32_t value)
{
    const bool isControl = value < ' ' || (value >= 0x7f && value <= 0x9f);
    const bool breaksOrReordersLine = (value >= 0x2028 && value <= 0x202e) || (value >= 0x2066 && value <= 0x2069);
    return isControl || breaksOrReordersLine || value == 0xfffe || value == 0xffff;
}

void appendHex(std::string& text, char32_t number, int digitCount)
{
    while (digitCount-- > 0) {
        text += "0123456789abcdef"[number >> (4 * digitCount) & 0xf];
    }
}

void appendByteEscapes(std::string& text, const CodePoint& codePoint)
{
    for (const unsigned char byte : codePoint.bytes) {
        appendHex(text.append("\\x"), byte, 2);
    }
}

template <typename Predicate, typename Appender>
std::string escapeMatchingCodePoints(std::string_view text, Predicate needsEscape, Appender appendEscape)
{
    std::string escapedText;
    escapedText.reserve(text.size());
    while (!text.empty()) {
        const CodePoint codePoint = decodeFirstCodePoint(text);
        if (!codePoint.value) {
            appendByteEscapes(escapedText, codePoint);
        } else if (needsEscape(*codePoint.value)) {
            appendEscape(escapedText, codePoint);
        } else {
            escapedText += codePoint.bytes;
        }
        text.remove_prefix(codePoint.bytes.size());
    }
    return escapedText;
}

} // namespace

std::string escapeUnprintable(std::string_view text, std::string_view allowedCharacters)
{
    const auto needsEscape = [&](char32_t value) {
        return isUnprintable(value) &&
               (value >= ' ' || allowedCharacters.find(static_cast<char>(value)) == std::string_view::npos);
    };
    return escapeMatchingCodePoints(text, needsEscape, appendByteEscapes);
}

std::string escapeInvalidUtf8(std::string_view text)
{
    return escapeMatchingCodePoints(text, [](char32_t) { return false; }, appendByteEscapes);
}

std::string escapeUnprintableInJson(std::string_view json)
{
    return escapeMatchingCodePoints(
        json, [](char32_t value) { return value >= ' ' && isUnprintable(value); },
        [](std::string& text, const CodePoint& codePoint) { appendHex(text.append("\\u"), *codePoint.value, 4); });
}

} // namespace rundiff
