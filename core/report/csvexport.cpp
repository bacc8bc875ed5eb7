#include "core/report/csvexport.h"

#include "core/base/escaping.h"
#include "core/base/value.h"

#include <cmath>

namespace rundiff {
namespace {

std::string formatCsvCell(std::string_view name)
{
    // A quoted cell can hold tabs and line breaks.
    std::string text = escapeUnprintable(name, "\t\r\n");
    // A leading apostrophe is escaped too, so that removing the first apostrophe always restores the name.
    if (text.find_first_of("=+-@\t\r\n' ") == 0) {
        text.insert(0, 1, '\'');
    }
    if (text.find_first_of(",;\t\"\r\n") == std::string::npos && !text.ends_with(' ')) {
        return text;
    }
    std::string quotedText = "\"";
    for (const char character : text) {
        quotedText.append(character == '"' ? 2 : 1, character);
    }
    return quotedText + '"';
}

} // namespace

void writeCsvHeader(std::ostream& out)
{
    out << "run,metric,step,wall_time,value\n";
}

void writeCsvRows(std::ostream& out, const std::string& run, const std::string& metric, const Points& points)
{
    constexpr std::size_t bufferSize = 1 << 16;
    const std::string rowPrefix = formatCsvCell(run) + ',' + formatCsvCell(metric) + ',';
    std::string text;
    for (std::size_t row = 0; row < points.size(); ++row) {
        text.append(rowPrefix).append(std::to_string(points.steps[row])).push_back(',');
        if (!std::isnan(points.wallTimes[row])) {
            appendNumber(text, points.wallTimes[row]);
        }
        text.push_back(',');
        appendNumber(text, points.values[row]);
        text.push_back('\n');
        if (text.size() >= bufferSize || row + 1 == points.size()) {
            out << text;
            text.clear();
        }
    }
}

} // namespace rundiff
