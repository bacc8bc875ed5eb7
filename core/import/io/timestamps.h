// Parses ISO 8601 timestamps to Unix time in seconds.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace rundiff {

/// Caches the last minute that it parsed, since QDateTime takes longer than the rest of a row.
class TimestampParser {
public:
    /// `defaultZone` is appended to a timestamp that has none: "Z" for UTC, or empty for local time.
    explicit TimestampParser(std::string_view defaultZone = "") : m_defaultZone(defaultZone) {}

    std::optional<double> parse(std::string_view text);

private:
    std::string m_defaultZone;
    std::string m_minute;
    std::string m_zone;
    std::optional<double> m_minuteStart;
};

} // namespace rundiff
