// Reads TensorBoard's CSV and JSON downloads: one file per metric, named run-RUN-tag-TAG, or RUN in newer versions.
#include "core/base/error.h"
#include "core/import/format.h"
#include "core/import/formats/formathelpers.h"
#include "core/import/io/numberparser.h"
#include "core/import/io/textfile.h"
#include "core/import/warnings.h"

#include <re2/re2.h>

#include <array>

namespace rundiff {
namespace {

namespace fs = std::filesystem;

struct ExportNames {
    std::string run;
    std::string tag;
};

std::optional<ExportNames> parseExportFileName(const fs::path& file)
{
    const std::string stem = getUncompressedStem(file);
    if (!stem.starts_with("run-") && !stem.starts_with("run_")) {
        return std::nullopt;
    }
    constexpr std::size_t runNameOffset = 4;
    for (const std::string_view separator : {"-tag-", ",tag_"}) {
        if (const std::size_t position = stem.find(separator, runNameOffset); position != std::string::npos) {
            return ExportNames{stem.substr(runNameOffset, position - runNameOffset),
                               stem.substr(position + separator.size())};
        }
    }
    return std::nullopt;
}

bool isTensorBoardExport(const fs::path& file)
{
    const bool isCsv = getExtension(file) == ".csv";
    if (!isCsv && !hasJsonExtension(file)) {
        return false;
    }
    constexpr std::size_t headBytes = 96;
    if (parseExportFileName(file)) {
        return true;
    }
    static const RE2 firstPointPattern(R"(^\s*\[\s*\[\s*\d{10}(?:\.\d+)?\s*,\s*\d+\s*,[^,\]]+\])");
    const std::string head = readFileHead(file, headBytes);
    return isCsv ? toLowerCase(head).find("wall time") != std::string::npos
                 : RE2::PartialMatch(head, firstPointPattern);
}

std::string getExportRunName(const fs::path& file)
{
    const std::string run = parseExportFileName(file).value_or(ExportNames{getUncompressedStem(file)}).run;
    return run == "." ? "" : run;
}

/// Parses `row` as "WALL_TIME, STEP, VALUE". Returns false if it is malformed.
bool addExportRow(std::string_view row, Column& column)
{
    std::array<std::string_view, 3> cells;
    for (std::string_view& cell : cells) {
        const std::size_t end = &cell == &cells.back() ? row.size() : std::min(row.find(','), row.size());
        cell = trimWhitespace(row.substr(0, end));
        if (cell.size() > 2 && cell.front() == '"' && cell.back() == '"') {
            cell = cell.substr(1, cell.size() - 2);
        }
        row.remove_prefix(std::min(end + 1, row.size()));
    }
    PrintPrecision unusedPrecision;
    const auto wallTime = parseNumber(cells[0], '.', unusedPrecision);
    const auto step = parseStep(cells[1], '.');
    const auto value = parseNumber(cells[2] == "null" ? "nan" : cells[2], '.', column.printPrecision);
    if (wallTime && step && value) {
        column.points.append(*step, *wallTime, *value);
    }
    return wallTime && step && value;
}

/// A JSON library would reject Python's unquoted NaN and all rows of a truncated file.
ParsedLog parseJsonExport(const fs::path& file, std::string_view text)
{
    const std::size_t start = text.find_first_not_of(" \t\r\n");
    ParsedLog parsedLog;
    Column& column = parsedLog.columns["Value"];
    column.stepAxis = "Step";
    ReadErrors errors;
    std::size_t position = start;
    while (position != std::string_view::npos && (position = text.find('[', position + 1)) != std::string_view::npos) {
        const std::size_t end = text.find_first_of("[]", position + 1);
        if (end == std::string_view::npos) {
            errors.setTruncation(position);
            break;
        }
        if (text[end] != ']' || !addExportRow(text.substr(position + 1, end - position - 1), column)) {
            errors.addCorruption(position);
        }
    }
    if (start != std::string_view::npos && column.points.empty() && (text[start] != '[' || errors.hasCorruption())) {
        throw Error(defineMessage("import.invalid_tensorboard_export",
                                  "%1 is not a TensorBoard JSON download: expected a list of [wall time, step, value].")
                        .arg(file));
    }
    if (const std::size_t lastBracket = text.rfind('[');
        position == std::string_view::npos && lastBracket != std::string_view::npos &&
        std::ranges::count(text.substr(lastBracket), ']') < (lastBracket == start ? 1 : 2)) {
        errors.setTruncation(text.size());
    }
    errors.appendWarnings(file, parsedLog.info.warnings);
    finalizePrecision(column.printPrecision);
    return parsedLog;
}

ParsedLog readTensorBoardExport(const fs::path& file, const ReadContext& context)
{
    ParsedLog parsedLog =
        hasJsonExtension(file) ? parseJsonExport(file, readTextFile(file)) : formats::table.readFile(file, context);
    const auto value =
        std::ranges::find(parsedLog.columns, "value", [](const auto& column) { return toLowerCase(column.first); });
    if (value != parsedLog.columns.end()) {
        auto column = parsedLog.columns.extract(value);
        column.key() = parseExportFileName(file).value_or(ExportNames{.tag = "value"}).tag;
        parsedLog.columns.insert(std::move(column));
    }
    return parsedLog;
}

} // namespace

const Format formats::tensorBoardExport{isTensorBoardExport, readTensorBoardExport, getExportRunName};

} // namespace rundiff
