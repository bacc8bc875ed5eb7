#include "app/cli/pythonoutput.h"

#include "core/report/jsonreport.h"
#include "core/report/textreport.h"

#include <nlohmann/json.hpp>

#include <array>
#include <cstdint>

namespace rundiff::cli {
namespace {

template <typename Values>
void writeRawValues(std::ostream& out, const Values& values)
{
    const std::span bytes = std::as_bytes(std::span(values));
    out.write(reinterpret_cast<const char*>(bytes.data()), static_cast<std::streamsize>(bytes.size()));
}

} // namespace

void writeBinaryRun(std::ostream& out, const RunEntry& entry)
{
    Run run = Workspace::loadRun(entry);
    // The counts must be those of the loaded series, even if the run is still being written.
    run.info.metrics = summarizeMetrics(run.series);
    std::string header = formatJsonRunList(std::array{ListedRun{run.info, entry.file}});
    header.append(sizeof(double) - header.size() % sizeof(double), ' ');
    writeRawValues(out, std::array<std::uint64_t, 1>{header.size()});
    out << header;
    for (const Series& series : run.series) {
        writeRawValues(out, series.points.steps);
        writeRawValues(out, series.points.wallTimes);
        writeRawValues(out, series.points.values);
    }
}

std::string addRenderings(const std::string& json, std::span<const ReportSection> sections)
{
    using Json = nlohmann::ordered_json;
    std::string text;
    for (const ReportSection& section : sections) {
        text += formatTextReport(section.diagnosis);
    }
    const Json document{{"json", Json::parse(json)}, {"text", text}, {"html", formatEmbeddedReport(sections)}};
    return document.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

} // namespace rundiff::cli
