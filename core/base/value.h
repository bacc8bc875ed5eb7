// The value of a setting, a package version or a hardware property.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <variant>

namespace rundiff {

/// std::monostate is YAML's null, and a key that one side of a comparison lacks.
using Value = std::variant<std::monostate, bool, std::int64_t, double, std::string>;

/// Nested keys are joined with dots.
using Properties = std::map<std::string, Value, std::less<>>;

/// The shortest representation that round-trips.
std::string formatNumber(double number);
void appendNumber(std::string& text, double number);

/// In the syntax of `--set`: true, 3, 0.05, text.
std::string toString(const Value& value);

/// Like ==, but 1 equals 1.0 and NaN equals itself: formats differ in how they type one setting.
bool isSameValue(const Value& a, const Value& b);

} // namespace rundiff
