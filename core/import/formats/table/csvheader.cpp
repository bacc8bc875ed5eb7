#include "core/import/formats/table/csvheader.h"

#include "core/import/formats/table/columnroles.h"
#include "core/import/formats/wandb/wandbexport.h"
#include "core/import/io/numberparser.h"
#include "core/import/io/textfile.h"

#include <cmath>

namespace rundiff {
namespace {

bool isFormattedNumber(std::string_view cell)
{
    return parseCellWithAnyDecimalMark(cell).has_value();
}

bool hasStepColumn(std::span<const std::string_view> cells)
{
    return std::ranges::count_if(cells, [](std::string_view cell) { return !cell.empty(); }) > 1 &&
           (std::ranges::any_of(cells, [](std::string_view cell) { return classifyColumn(cell).isCounter(); }) ||
            !parseWandbChartHeader(cells).empty());
}

/// The decimal marks observed in a set of cells.
struct DecimalMarkVotes {
    bool hasPoint = false;
    bool hasComma = false;

    void addVote(char mark) { (mark == '.' ? hasPoint : hasComma) = true; }
    char getDecimalMark() const { return hasPoint == hasComma ? '\0' : hasPoint ? '.' : ','; }
};

} // namespace

std::optional<double> parseCellWithAnyDecimalMark(std::string_view cell)
{
    PrintPrecision unusedPrecision;
    const auto number = parseFormattedNumber(cell, '.', unusedPrecision);
    return number ? number : parseFormattedNumber(cell, ',', unusedPrecision);
}

bool isStepHeader(std::span<const std::string_view> cells)
{
    return std::ranges::none_of(cells, isFormattedNumber) && hasStepColumn(cells);
}

std::optional<CsvHeader> findCsvHeader(std::string_view text)
{
    std::optional<CsvHeader> headerWithoutStep;
    std::optional<CsvHeader> bestHeader;
    std::size_t bestWidth = 0;
    for (const char delimiter : {',', ';', '\t', '|'}) {
        CsvRows rows(text, delimiter);
        std::optional<CsvHeader> previousRowHeader;
        std::size_t width = 0;
        for (int row = 0; row <= maxRowsBeforeHeader && rows.readNextRow(); ++row) {
            const std::vector<std::string_view>& cells = rows.getCells();
            const auto numberCount = std::ranges::count_if(cells, isFormattedNumber);
            // A header may have numeric names (seeds), but in a data row "epoch" may be a long-format metric name.
            if ((numberCount == 0 || !bestHeader) && hasStepColumn(cells)) {
                // A title row may contain the cell "epoch", so the last candidate before the data rows wins.
                if (cells.size() >= bestWidth || (bestHeader && bestHeader->delimiter == delimiter)) {
                    bestHeader = {delimiter, rows.getOffset(), true};
                    bestWidth = cells.size();
                }
            } else if (numberCount > 0 && bestHeader && bestHeader->delimiter == delimiter) {
                break;
            } else if (!headerWithoutStep && previousRowHeader && cells.size() == width &&
                       2 * numberCount >= std::ssize(cells)) {
                headerWithoutStep = previousRowHeader;
            }
            previousRowHeader =
                numberCount == 0 && (cells.size() > 1 || (delimiter == '|' && isLossOrQualityMetric(cells.front())))
                    ? std::optional(CsvHeader{delimiter, rows.getOffset()})
                    : std::nullopt;
            width = cells.size();
        }
    }
    return bestHeader ? bestHeader : headerWithoutStep;
}

std::string inferCsvHeader(const std::string& stem, std::string_view text)
{
    constexpr int minRowCount = 3;
    constexpr int maxRowCount = 10;
    CsvRows rows(text, ',');
    std::size_t width = 0;
    std::optional<std::int64_t> lastStep;
    int rowCount = 0;
    for (; rowCount < maxRowCount && rows.readNextRow(); ++rowCount) {
        const std::vector<std::string_view>& cells = rows.getCells();
        width = rowCount == 0 ? cells.size() : width;
        const auto step = parseStep(cells.front(), '.');
        if (cells.size() != width || width > 2 || !isFormattedNumber(cells.back()) ||
            (width == 2 && step <= lastStep)) {
            return "";
        }
        lastStep = step;
    }
    const bool isNamedAfterMetric =
        rowCount >= minRowCount && stem.find_first_of(",\"\r\n") == std::string::npos && isLossOrQualityMetric(stem);
    return !isNamedAfterMetric ? "" : (width == 2 ? "step," : "") + stem + '\n';
}

std::vector<char> detectDecimalMarks(CsvRows rows)
{
    constexpr std::size_t maxCellCount = 20'000;
    const std::vector<std::string> names(rows.getCells().begin(), rows.getCells().end());
    std::vector<DecimalMarkVotes> columnVotes(names.size());
    std::vector<DecimalMarkVotes> ambiguousVotes(names.size());
    DecimalMarkVotes fileVotes;
    for (std::size_t cellCount = 0; cellCount < maxCellCount && rows.readNextRow(); cellCount += names.size()) {
        for (std::size_t index = 0; index < std::min(names.size(), rows.getCells().size()); ++index) {
            const std::string_view cell = rows.getCells()[index];
            const std::size_t mark = cell.find_first_of(".,");
            if (mark == std::string_view::npos || columnVotes[index].getDecimalMark() == cell[mark]) {
                continue;
            }
            PrintPrecision unusedPrecision;
            auto pointValue = parseFormattedNumber(cell, '.', unusedPrecision);
            auto commaValue = parseFormattedNumber(cell, ',', unusedPrecision);
            if (pointValue && commaValue && classifyColumn(names[index]).role == ColumnRole::Step) {
                pointValue = toInteger(pointValue) ? pointValue : std::nullopt;
                commaValue = toInteger(commaValue) ? commaValue : std::nullopt;
            }
            if (pointValue && commaValue) {
                ambiguousVotes[index].addVote(cell[mark]);
            } else if (pointValue || commaValue) {
                columnVotes[index].addVote(pointValue ? '.' : ',');
                fileVotes.addVote(pointValue ? '.' : ',');
            }
        }
    }
    if (!fileVotes.hasPoint && !fileVotes.hasComma) {
        // Losses and accuracies are not integers, so the comma in 2,303 is a decimal mark.
        for (std::size_t index = 0; index < names.size(); ++index) {
            if (ambiguousVotes[index].getDecimalMark() != 0 && isLossOrQualityMetric(names[index])) {
                fileVotes.addVote(ambiguousVotes[index].getDecimalMark());
            }
        }
    }
    std::vector<char> marks(names.size());
    std::ranges::transform(columnVotes, marks.begin(), [&](DecimalMarkVotes votes) {
        return votes.getDecimalMark() ? votes.getDecimalMark() : fileVotes.getDecimalMark();
    });
    return marks;
}

} // namespace rundiff
