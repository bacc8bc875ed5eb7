#include "core/import/formats/trackers/monitor.h"

#include "core/import/formats/formathelpers.h"
#include "core/import/formats/table/csvtable.h"
#include "core/import/io/numberparser.h"
#include "core/import/io/textfile.h"
#include "core/run/metricrole.h"

#include <re2/re2.h>

#include <utility>

namespace rundiff {
namespace {

namespace fs = std::filesystem;

std::optional<double> readMonitorStartTime(const fs::path& file)
{
    static const RE2 headerPattern(R"(^\W*#\W*\{[^\r\n]*?t_start"+\s*:\s*([0-9.eE+]+))");
    std::string number;
    PrintPrecision unusedPrecision;
    return RE2::PartialMatch(readFileHead(file, limits::maxNameBytes), headerPattern, &number)
               ? parseNumber(number, '.', unusedPrecision)
               : std::nullopt;
}

/// Returns "" for "0.monitor.csv" and "eval" for "eval.monitor.csv".
std::string getMonitorQualifier(const fs::path& file)
{
    static const RE2 suffixPattern(R"((?:[._-]|^)(?:\d+\.)*monitor$|^\d+$)");
    std::string stem = getUncompressedStem(file);
    RE2::Replace(&stem, suffixPattern, "");
    return std::ranges::all_of(stem, isDigit) ? "" : stem;
}

std::string getMonitorRunName(const fs::path& file)
{
    const std::string qualifier = getMonitorQualifier(file);
    return deriveRunName(qualifier + ".csv").empty() ? "" : qualifier;
}

ColumnInfo classifyMonitorColumn(std::string_view name)
{
    return {name == "t" ? ColumnRole::WallTime : ColumnRole::Metric};
}

bool isMonitorFile(const fs::path& file)
{
    return getExtension(file) == ".csv" && readMonitorStartTime(file);
}

ParsedLog readMonitorFile(const fs::path& file, const ReadContext& context)
{
    ParsedLog parsedLog = readCsv(file, context, {classifyMonitorColumn, interpretMetricColumns, false}, "r");
    const double startTime = readMonitorStartTime(file).value_or(0);
    for (auto& [name, column] : std::exchange(parsedLog.columns, {})) {
        for (double& time : column.points.wallTimes) {
            time += startTime;
        }
        parsedLog.columns[name == "r" ? "episode_reward" : name == "l" ? "episode_length" : name] = std::move(column);
    }
    return parsedLog;
}

} // namespace

std::string getMonitorPrefix(const fs::path& file)
{
    const std::string qualifier = getMonitorQualifier(file);
    return isValidationMetric(qualifier) ? qualifier + '/' : "";
}

const Format formats::monitor{isMonitorFile, readMonitorFile, getMonitorRunName};

} // namespace rundiff
