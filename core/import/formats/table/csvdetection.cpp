#include "core/import/formats/table/csvdetection.h"

#include "core/base/stringmatch.h"
#include "core/import/format.h"
#include "core/import/formats/formathelpers.h"
#include "core/import/formats/table/columnroles.h"
#include "core/import/formats/table/csvheader.h"
#include "core/import/formats/wandb/wandbexport.h"
#include "core/import/io/textfile.h"
#include "core/run/metricrole.h"

#include <algorithm>

namespace rundiff {
namespace {

namespace fs = std::filesystem;

/// Returns no names if there is no header. Sets `hasStep` if the header has a step or epoch column.
std::vector<std::string> readHeaderNames(std::string_view head, bool& hasStep)
{
    const std::optional<CsvHeader> header = findCsvHeader(head);
    hasStep = header && header->hasStep;
    CsvRows rows(header ? head.substr(header->offset) : "", header ? header->delimiter : ',');
    rows.readNextRow();
    return {rows.getCells().begin(), rows.getCells().end()};
}

bool isWandbExport(const std::vector<std::string>& names)
{
    return !parseWandbChartHeader(std::vector<std::string_view>(names.begin(), names.end())).empty();
}

/// Parses the cells of the first data rows as numbers.
std::vector<std::vector<std::optional<double>>> parseSampleRows(std::string_view head)
{
    constexpr std::size_t maxRowCount = 20;
    const CsvHeader header = findCsvHeader(head).value_or(CsvHeader{.offset = head.size()});
    CsvRows rows(head.substr(header.offset), header.delimiter);
    std::vector<std::vector<std::optional<double>>> sample;
    for (rows.readNextRow(); sample.size() < maxRowCount && rows.readNextRow();) {
        std::ranges::transform(rows.getCells(), std::back_inserter(sample.emplace_back()), parseCellWithAnyDecimalMark);
    }
    return sample;
}

/// Evidence from the first data rows about columns with counter names.
struct CounterEvidence {
    /// A column has an unambiguous step or epoch name.
    bool isNamed = false;
    /// Such a column increases frequently, in rows that also have other numbers.
    bool isRising = false;
    /// A counter column, possibly with an ambiguous name such as "steps", mostly increases.
    bool isOrdered = false;
};

CounterEvidence inspectCounters(const std::vector<std::string>& names, std::string_view head)
{
    constexpr std::size_t minRiseCount = 2;
    const auto sample = parseSampleRows(head);
    CounterEvidence evidence;
    for (std::size_t column = 0; column < names.size(); ++column) {
        const ColumnInfo columnInfo = classifyColumn(names[column]);
        std::size_t riseCount = 0;
        std::size_t fallCount = 0;
        for (std::size_t row = 1; columnInfo.isCounter() && row < sample.size(); ++row) {
            if (column < std::min(sample[row].size(), sample[row - 1].size()) && sample[row - 1][column] &&
                sample[row][column] &&
                std::ranges::count(sample[row], std::optional<double>()) + 1 < std::ssize(sample[row])) {
                riseCount += sample[row][column] > sample[row - 1][column];
                fallCount += sample[row][column] < sample[row - 1][column];
            }
        }
        const bool isNamed = columnInfo.isCounter() && !columnInfo.isAmbiguous;
        evidence.isNamed |= isNamed;
        evidence.isRising |= isNamed && riseCount >= minRiseCount && 3 * riseCount >= sample.size();
        evidence.isOrdered |=
            columnInfo.isCounter() && (sample.size() < 2 || (riseCount > 0 && 2 * fallCount <= riseCount));
    }
    return evidence;
}

/// A table without steps is a log only if it has a loss or reward name and all its cells are numeric.
bool isSteplessLog(const fs::path& file, const std::vector<std::string>& names, std::string_view head)
{
    const auto isLoss = [](const std::string& name) { return classifyMetric(name) == MetricRole::Loss; };
    // A pandas export of a Keras history. A plain "loss" column also occurs in datasets.
    if (std::ranges::any_of(names, [&](const std::string& name) { return isValidationMetric(name) && isLoss(name); })) {
        return true;
    }
    const std::string stem = getUncompressedStem(file);
    const auto isCurveName = [&](const std::string& name) {
        return isLoss(name) || endsWithTokens(name, {"reward", "rewards"});
    };
    const bool hasCurveName =
        isCurveName(stem) ||
        (std::ranges::any_of(names, isCurveName) &&
         (isNamedLikeLog(file) || 2 * std::ranges::count_if(names, isLossOrQualityMetric) >= std::ssize(names)));
    const auto sample = hasCurveName ? parseSampleRows(head) : decltype(parseSampleRows(head))();
    return !sample.empty() && std::ranges::count(sample.front(), std::optional<double>()) == 0 &&
           std::ranges::none_of(names, [](const std::string& name) { return endsWithTokens(name, {"id"}); });
}

} // namespace

bool isCsvLog(const fs::path& file)
{
    const bool isText = isOneOf(getExtension(file), {".txt", ".log", ".dat"});
    if (!isText && !isOneOf(getExtension(file), {".csv", ".tsv"})) {
        return false;
    }
    if (toLowerCase(getUncompressedName(file).native()) == "metrics.csv") {
        return true;
    }
    constexpr std::uint64_t textHeadBytes = 1 << 14;
    const std::string head = isText ? readFileHead(file, textHeadBytes) : readFileHead(file);
    if (!inferCsvHeader(getUncompressedStem(file), head).empty()) {
        return true;
    }
    bool hasStep = false;
    const std::vector<std::string> names = readHeaderNames(head, hasStep);
    const CounterEvidence counters = hasStep ? inspectCounters(names, head) : CounterEvidence();
    if (isText || counters.isRising) {
        return counters.isRising;
    }
    if (!counters.isNamed && !counters.isOrdered) {
        return !names.empty() && (isWandbExport(names) || isSteplessLog(file, names, head));
    }
    const auto hasRole = [&](ColumnRole role) {
        return std::ranges::any_of(names, [&](const std::string& name) { return classifyColumn(name).role == role; });
    };
    return std::ranges::any_of(names, isLossOrQualityMetric) || isWandbExport(names) ||
           (hasRole(ColumnRole::Name) && hasRole(ColumnRole::Value)) || isNamedLikeLog(file) ||
           isLossOrQualityMetric(getUncompressedStem(file));
}

std::string getCsvRunName(const fs::path& file)
{
    if (toLowerCase(file.filename().native()) == "metrics.csv") {
        return "";
    }
    bool hasStep = false;
    return isWandbExport(readHeaderNames(readFileHead(file), hasStep)) ? wandbExportsRunName : deriveRunName(file);
}

bool hasStepHeader(std::string_view head)
{
    const std::optional<CsvHeader> header = findCsvHeader(head);
    return header && header->hasStep;
}

} // namespace rundiff
