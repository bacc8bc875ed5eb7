#include "core/import/io/numberparser.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace rundiff {
namespace {

/// Text with at least `roundTripDigitCount` significant digits is treated as an unrounded double.
constexpr int roundTripDigitCount = 15;
constexpr int maxDecimalCount = 400;

void countPrintedDigits(PrintPrecision& precision, std::string_view text, char decimalPoint)
{
    std::size_t pointOffset = std::string_view::npos;
    std::size_t end = 0;
    int digitCount = 0;
    for (; end < text.size() && (text[end] | ' ') != 'e'; ++end) {
        pointOffset = text[end] == decimalPoint ? end : pointOffset;
        digitCount += text[end] >= (digitCount > 0 ? '0' : '1');
    }
    std::int16_t exponent = 0;
    if (end + 1 < text.size()) {
        std::from_chars(text.data() + end + 1 + (text[end + 1] == '+'), text.data() + text.size(), exponent);
    }
    const int decimalCount = (pointOffset < end ? static_cast<int>(end - pointOffset - 1) : 0) - exponent;
    precision.digitCount = std::max(precision.digitCount, digitCount);
    precision.decimalCount = std::clamp(decimalCount, precision.decimalCount, maxDecimalCount);
}

/// The length of the thousands separator that the text starts with, or 0.
std::size_t getSeparatorLength(std::string_view text, char decimalPoint)
{
    for (const std::string_view separator : {decimalPoint == '.' ? "," : ".", " ", "'", "\u00a0", "\u202f", "\u2019"}) {
        if (text.starts_with(separator)) {
            return separator.size();
        }
    }
    return 0;
}

[[gnu::noinline]] std::optional<double> parsePercentage(std::string_view text, char decimalPoint,
                                                        PrintPrecision& precision)
{
    // Appending an exponent is exact, whereas dividing by 100 would round twice.
    return parseNumber(std::string(text.substr(0, text.find_last_not_of("% ") + 1)) + "e-2", decimalPoint, precision);
}

} // namespace

std::optional<double> parseNumber(std::string_view text, char decimalPoint, PrintPrecision& precision)
{
    if (text.ends_with('%')) [[unlikely]] {
        return parsePercentage(text, decimalPoint, precision);
    }
    const fast_float::parse_options options(
        fast_float::chars_format::general | fast_float::chars_format::allow_leading_plus, decimalPoint);
    double number = 0;
    const auto [end, error] = fast_float::from_chars_advanced(text.data(), text.data() + text.size(), number, options);
    if (error == std::errc::invalid_argument || end != text.data() + text.size()) {
        return std::nullopt;
    }
    updatePrecision(precision, text, number, decimalPoint);
    return number;
}

void updatePrecision(PrintPrecision& precision, std::string_view text, double number, char decimalPoint)
{
    if (precision.digitCount < roundTripDigitCount && std::isfinite(number)) {
        countPrintedDigits(precision, text, decimalPoint);
    }
}

std::optional<double> parseSeparatedNumber(std::string_view text, char decimalPoint, PrintPrecision& precision)
{
    constexpr std::string_view minusSign = "\u2212";
    constexpr std::size_t groupSize = 3;
    const std::size_t signLength = text.starts_with(minusSign) ? minusSign.size() : text.starts_with('-');
    std::string plainText = signLength > 0 ? "-" : "";
    text.remove_prefix(signLength);
    const auto consumeDigits = [&] {
        const std::size_t digitCount = std::min(text.find_first_not_of("0123456789"), text.size());
        plainText += text.substr(0, digitCount);
        text.remove_prefix(digitCount);
        return digitCount;
    };
    const bool hasLeadingZero = text.starts_with('0');
    const std::size_t leadingDigitCount = consumeDigits();
    while (const std::size_t separatorLength = getSeparatorLength(text, decimalPoint)) {
        text.remove_prefix(separatorLength);
        if (text != "%" && (hasLeadingZero || leadingDigitCount == 0 || leadingDigitCount > groupSize ||
                            consumeDigits() != groupSize)) {
            return std::nullopt;
        }
    }
    return leadingDigitCount == 0 ? std::nullopt : parseNumber(plainText.append(text), decimalPoint, precision);
}

std::optional<std::int64_t> toInteger(std::optional<double> number)
{
    if (!number || !(std::abs(*number) < 0x1p53) || *number != std::trunc(*number)) {
        return std::nullopt;
    }
    return static_cast<std::int64_t>(*number);
}

std::optional<std::int64_t> parseStep(std::string_view text, char decimalPoint)
{
    std::int64_t step = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), step);
    if (error == std::errc() && end == text.data() + text.size()) {
        return step;
    }
    PrintPrecision ignoredPrecision;
    return toInteger(parseNumber(text, decimalPoint, ignoredPrecision));
}

void mergePrecision(PrintPrecision& precision, const PrintPrecision& otherPrecision)
{
    precision.digitCount = std::max(precision.digitCount, otherPrecision.digitCount);
    precision.decimalCount = std::max(precision.decimalCount, otherPrecision.decimalCount);
}

void finalizePrecision(PrintPrecision& precision)
{
    // Integers are counts, and a single digit indicates a configured value such as 0.001: neither was rounded.
    if (precision.digitCount >= roundTripDigitCount || precision.digitCount <= 1 || precision.decimalCount == 0) {
        precision = {};
    }
}

} // namespace rundiff
