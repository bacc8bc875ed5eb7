#include "core/base/value.h"

#include <array>
#include <charconv>
#include <cmath>

namespace rundiff {

void appendNumber(std::string& text, double number)
{
    std::array<char, 32> buffer{};
    const bool useFixedNotation = number == 0 || (std::abs(number) >= 1e-4 && std::abs(number) < 1e16);
    const auto format = useFixedNotation ? std::chars_format::fixed : std::chars_format::scientific;
    // Clears the sign bit of a NaN, which would print as "-nan".
    const double normalizedNumber = std::isnan(number) ? std::abs(number) : number;
    text.append(buffer.data(),
                std::to_chars(buffer.data(), buffer.data() + buffer.size(), normalizedNumber, format).ptr);
}

std::string formatNumber(double number)
{
    std::string text;
    appendNumber(text, number);
    return text;
}

std::string toString(const Value& value)
{
    struct ValueFormatter {
        std::string operator()(std::monostate) const { return "null"; }
        std::string operator()(bool flag) const { return flag ? "true" : "false"; }
        std::string operator()(std::int64_t integer) const { return std::to_string(integer); }
        std::string operator()(double number) const { return formatNumber(number); }
        std::string operator()(const std::string& text) const { return text; }
    };
    return std::visit(ValueFormatter{}, value);
}

bool isSameValue(const Value& a, const Value& b)
{
    return a == b || toString(a) == toString(b);
}

} // namespace rundiff
