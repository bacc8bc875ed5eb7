// Reads one DVCLive metric: a TSV file with an optional timestamp, the step and the value. frameworklayouts.cpp finds
// these files.
#include "core/import/formats/formathelpers.h"
#include "core/import/formats/table/csvtable.h"

#include <utility>

namespace rundiff {
namespace {

/// The value column may have any name, including "epoch" or "rank".
ColumnInfo classifyDvcliveColumn(std::string_view name)
{
    return {name == "step" ? ColumnRole::Step : name == "timestamp" ? ColumnRole::WallTime : ColumnRole::Metric};
}

ParsedLog readDvcliveMetric(const std::filesystem::path& file, const ReadContext& context)
{
    ParsedLog parsedLog = readCsv(file, context, {classifyDvcliveColumn, interpretMetricColumns, false});
    // Some versions repeat the file's directories in the header. LogFile::prefix already has them.
    for (auto& [name, column] : std::exchange(parsedLog.columns, {})) {
        parsedLog.columns.emplace(name.substr(name.rfind('/') + 1), std::move(column));
    }
    return parsedLog;
}

} // namespace

const Format formats::dvclive{matchesNoFile, readDvcliveMetric};

} // namespace rundiff
