#include "core/import/format.h"

#include "core/import/formats/table/csvdetection.h"
#include "core/import/io/textfile.h"
#include "core/run/metricrole.h"

#include <algorithm>
#include <array>

namespace rundiff {

std::span<const Format* const> getFormatTable()
{
    using namespace formats;
    static constexpr std::array formatTable{&formats::journal,
                                            &tensorBoardEvents,
                                            &wandb,
                                            &mlflowMetric,
                                            &mlflowDatabase,
                                            &trackio,
                                            &dvclive,
                                            &monitor,
                                            &rayTune,
                                            &openMmLab,
                                            &sacred,
                                            &tensorBoardExport,
                                            &table,
                                            &jsonLines,
                                            &goldenValues,
                                            &json,
                                            &textLog};
    return formatTable;
}

const Format* detectFormat(const std::filesystem::path& file)
{
    const auto it =
        std::ranges::find_if(getFormatTable(), [&](const Format* format) { return format->matchesFile(file); });
    return it == getFormatTable().end() ? nullptr : *it;
}

const Format* guessFormat(const std::filesystem::path& file)
{
    const std::string extension = getExtension(file);
    if (extension == ".csv" || extension == ".tsv") {
        return &formats::table;
    }
    const std::string head = readFileHead(file);
    if (extension == ".jsonl" || extension == ".ndjson") {
        return trimWhitespace(head).starts_with('[') ? &formats::json : &formats::jsonLines;
    }
    if (extension == ".json") {
        const std::size_t secondTokenOffset = head.find_first_not_of(" \t\r\n", head.find_first_not_of(" \t\r\n") + 1);
        const bool isNestedArray = secondTokenOffset != std::string::npos && head[secondTokenOffset] == '[';
        return isNestedArray           ? &formats::tensorBoardExport
               : isJsonLinesData(head) ? &formats::jsonLines
                                       : &formats::json;
    }
    if (isBinaryData(head)) {
        return nullptr;
    }
    return isJsonLinesData(head) ? &formats::jsonLines : hasStepHeader(head) ? &formats::table : &formats::textLog;
}

bool isNamedLikeLog(const std::filesystem::path& file)
{
    return std::ranges::any_of(tokenizeName(file.filename().native()), [](const std::string& token) {
        return isOneOf(token,
                       {"log", "logs", "metrics", "history", "results", "progress", "scalars", "curves", "stdout"});
    });
}

std::string deriveRunName(const std::filesystem::path& file)
{
    const std::string stem = getUncompressedName(file).stem();
    const auto isGenericToken = [](const std::string& token) {
        return isOneOf(token, {"metric",   "metrics", "result", "results",    "log",     "logs",    "train",
                               "training", "trainer", "state",  "output",     "out",     "stdout",  "stderr",
                               "console",  "main",    "run",    "history",    "scalars", "summary", "progress",
                               "stats",    "val",     "valid",  "validation", "eval",    "test",    "wandb"});
    };
    return std::ranges::all_of(tokenizeName(stem), isGenericToken) ? "" : stem;
}

} // namespace rundiff
