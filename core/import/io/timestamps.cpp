#include "core/import/io/timestamps.h"

#include "core/import/io/textfile.h"

#include <QDateTime>

#include <fast_float/fast_float.h>

namespace rundiff {
namespace {

constexpr std::size_t minuteLength = std::string_view("2025-01-02T03:04").size();

std::optional<double> parseTimestampWithQt(std::string_view text)
{
    const auto time = QDateTime::fromString(QString::fromUtf8(text), Qt::ISODateWithMs);
    return time.isValid() ? std::optional(static_cast<double>(time.toMSecsSinceEpoch()) / 1000) : std::nullopt;
}

} // namespace

std::optional<double> TimestampParser::parse(std::string_view text)
{
    if (text.size() < minuteLength + 2 || text[minuteLength] != ':' || !isDigit(text[minuteLength + 1])) {
        return parseTimestampWithQt(text);
    }
    double seconds = 0;
    const char* const end = text.data() + text.size();
    const char* const zoneStart =
        fast_float::from_chars(&text[minuteLength + 1], end, seconds, fast_float::chars_format::fixed).ptr;
    const std::string_view zone(zoneStart, end);
    if (zone.starts_with(',')) {
        return parseTimestampWithQt(text);
    }
    if (const std::string_view minute = text.substr(0, minuteLength); minute != m_minute || zone != m_zone) {
        m_minute = minute;
        m_zone = zone;
        m_minuteStart = parseTimestampWithQt(m_minute + ":00" + (zone.empty() ? m_defaultZone : m_zone));
    }
    return m_minuteStart ? std::optional(*m_minuteStart + seconds) : std::nullopt;
}

} // namespace rundiff
