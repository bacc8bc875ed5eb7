#include "core/import/formats/table/runcolumns.h"

#include "core/import/formats/formathelpers.h"
#include "core/import/io/textfile.h"
#include "core/run/metricrole.h"
#include "core/settings/aliases.h"

#include <re2/re2.h>

#include <set>
#include <utility>

namespace rundiff {
namespace {

std::string stripSeparators(std::string_view text)
{
    constexpr std::string_view separators = " _-./:()[]";
    text.remove_prefix(std::min(text.find_first_not_of(separators), text.size()));
    return std::string(text.substr(0, text.find_last_not_of(separators) + 1));
}

/// Handles names that contain "seed3", "run_2", "fold 0" or "trial=1". Returns false for fewer than two such runs.
bool assignNumberedRuns(const std::vector<TableHeading*>& metrics, const std::string& defaultMetric)
{
    static const RE2 pattern(R"((?i)(|.*[^a-z])((?:seed|run|fold|trial)[ _=-]?\d+)(|[^a-z0-9].*))");
    std::vector<std::tuple<TableHeading*, std::string, std::string>> matches;
    std::set<std::string> runs;
    for (TableHeading* heading : metrics) {
        if (std::string prefix, run, suffix; RE2::FullMatch(heading->name, pattern, &prefix, &run, &suffix)) {
            prefix = stripSeparators(prefix);
            suffix = stripSeparators(suffix);
            const char* separator = prefix.empty() || suffix.empty() ? "" : "/";
            matches.emplace_back(heading, run, prefix.append(separator).append(suffix));
            runs.insert(run);
        }
    }
    if (runs.size() < 2) {
        return false;
    }
    for (const auto& [heading, run, metric] : matches) {
        heading->run = '/' + run;
        heading->name = metric.empty() ? defaultMetric : metric;
    }
    return true;
}

/// False for a component or statistic of one run's metric: "train", "kl", "l2", "mean".
bool looksLikeRunName(const std::string& name)
{
    const std::vector<std::string> tokens = tokenizeName(name);
    const bool isNumbered = std::ranges::any_of(name, isDigit) && (tokens.size() != 2 || tokens.front().size() != 1);
    return isNumbered || std::ranges::any_of(tokens, [](const std::string& token) {
               return isOneOf(token, {"baseline", "ours", "proposed", "vanilla", "original", "before", "after", "run",
                                      "model", "adam", "adamw", "sgd", "rmsprop", "adagrad", "muon"});
           });
}

bool isAggregateName(const std::string& name)
{
    return findDataSplit(name) || std::ranges::any_of(tokenizeName(name), [](const std::string& token) {
               return isOneOf(token, {"total", "mean", "avg", "average", "std", "min", "max"});
           });
}

} // namespace

void assignColumnsToRuns(TableCells& table)
{
    std::vector<TableHeading*> metrics;
    for (std::size_t column = 0; column < table.headings.size(); ++column) {
        TableHeading& heading = table.headings[column];
        if (heading.info.role == ColumnRole::Metric && heading.run.empty() && !heading.isLongMetric &&
            std::ranges::any_of(table.groups, [&](const RowGroup& group) {
                return column < group.columns.size() && !group.columns[column].rows.empty();
            })) {
            metrics.push_back(&heading);
        }
    }
    const std::string stem = getUncompressedStem(table.file);
    const auto hasMatchingName = [&](const auto& predicate) {
        return std::ranges::any_of(metrics, predicate, &TableHeading::name);
    };
    if (metrics.size() < 2 || assignNumberedRuns(metrics, isLossOrQualityMetric(stem) ? stem : "value") ||
        !isLossOrQualityMetric(stem) || hasMatchingName(isLossOrQualityMetric) || hasMatchingName(isAggregateName) ||
        !hasMatchingName(looksLikeRunName)) {
        return;
    }
    for (TableHeading* heading : metrics) {
        if (classifyMetric(heading->name) == MetricRole::Other || looksLikeRunName(heading->name)) {
            heading->run = '/' + std::exchange(heading->name, stem);
        }
    }
}

} // namespace rundiff
