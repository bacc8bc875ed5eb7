// Reads a trial of Ray Tune, Ray Train or RLlib: result.json or progress.csv, with one row per reported result.
#include "core/import/formats/formathelpers.h"
#include "core/import/formats/json/jsonlines.h"
#include "core/import/formats/table/csvtable.h"
#include "core/import/io/textfile.h"

namespace rundiff {
namespace {

namespace fs = std::filesystem;

/// Ray adds the trial's configuration and identity to each result.
ColumnInfo classifyRayColumn(std::string_view name)
{
    const bool isTrialMetadata =
        name.empty() || name.starts_with("config/") || name.ends_with("_since_restore") ||
        isOneOf(name, {"done", "should_checkpoint", "checkpoint_dir_name", "trial_id", "experiment_id",
                       "experiment_tag", "date", "pid", "hostname", "node_ip"});
    return {name == "training_iteration" ? ColumnRole::Step
            : name == "timestamp"        ? ColumnRole::WallTime
            : isTrialMetadata            ? ColumnRole::Ignored
                                         : ColumnRole::Metric};
}

bool isRayResultFile(const fs::path& file)
{
    if (!hasJsonExtension(file) && getExtension(file) != ".csv") {
        return false;
    }
    // RLlib's first result can hold many episodes' statistics before these keys.
    constexpr std::uint64_t longResultBytes = 1 << 20;
    const std::string head =
        getUncompressedName(file) == "result.json" ? readFileHead(file, longResultBytes) : readFileHead(file);
    const std::string_view text = trimWhitespace(head);
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    return (!hasJsonExtension(file) || (line.starts_with("{\"") && line.ends_with('}'))) &&
           line.find("training_iteration") != std::string_view::npos &&
           line.find("time_this_iter_s") != std::string_view::npos &&
           // An experiment's summary has a row for each trial.
           (hasJsonExtension(file) || line.find("logdir") == std::string_view::npos);
}

ParsedLog readRayResults(const fs::path& file, const ReadContext& context)
{
    // The CSV file joins nested keys with slashes, and both files must produce the same metric names.
    constexpr TableDialect dialect{classifyRayColumn, interpretMetricColumns, false, '/'};
    return hasJsonExtension(file) ? readJsonLines(file, context, dialect) : readCsv(file, context, dialect);
}

} // namespace

const Format formats::rayTune{isRayResultFile, readRayResults, deriveRunName};

} // namespace rundiff
