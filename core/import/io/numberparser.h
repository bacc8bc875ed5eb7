// Parses numbers in the notations of logs and spreadsheets.
#pragma once

#include "core/run/series.h"

#include <optional>

namespace rundiff {

/// Also accepts nan, inf, a plus sign and a percent sign. Updates `precision` with the digit counts of `text`.
std::optional<double> parseNumber(std::string_view text, char decimalPoint, PrintPrecision& precision);

/// Updates `precision` for a `text` that the caller has already parsed to `number`.
void updatePrecision(PrintPrecision& precision, std::string_view text, double number, char decimalPoint);

/// Parses a number with thousands separators or a Unicode minus sign.
std::optional<double> parseSeparatedNumber(std::string_view text, char decimalPoint, PrintPrecision& precision);

/// Tries parseNumber(), and then parseSeparatedNumber().
inline std::optional<double> parseFormattedNumber(std::string_view text, char decimalPoint, PrintPrecision& precision)
{
    const std::optional<double> number = parseNumber(text, decimalPoint, precision);
    return number ? number : parseSeparatedNumber(text, decimalPoint, precision);
}

std::optional<std::int64_t> toInteger(std::optional<double> number);

/// Parses an integer, also in the forms 49.0 and 1e3.
std::optional<std::int64_t> parseStep(std::string_view text, char decimalPoint);

/// Widens `precision` to cover `otherPrecision`.
void mergePrecision(PrintPrecision& precision, const PrintPrecision& otherPrecision);

/// Call after all of a column's text is parsed. Clears `precision` if the values were not rounded.
void finalizePrecision(PrintPrecision& precision);

} // namespace rundiff
