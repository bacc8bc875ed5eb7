// Detects the header, delimiter and decimal marks of delimited text.
#pragma once

#include "core/import/formats/table/csvrows.h"

#include <span>

namespace rundiff {

/// Allows for title and comment rows above the header.
constexpr int maxRowsBeforeHeader = 20;

/// Tries '.' and then ',' as the decimal mark.
std::optional<double> parseCellWithAnyDecimalMark(std::string_view cell);

/// Whether no cell is numeric and one is a step or epoch name.
bool isStepHeader(std::span<const std::string_view> cells);

struct CsvHeader {
    char delimiter = ',';
    /// Byte offset of the header row.
    std::size_t offset = 0;
    /// False if the header has no step column and was detected from the numeric rows below it.
    bool hasStep = false;
};

std::optional<CsvHeader> findCsvHeader(std::string_view text);

/// Returns a header line for a headerless file that is named after a metric and has "VALUE" or "STEP,VALUE" rows.
/// Returns an empty string for any other file.
std::string inferCsvHeader(const std::string& stem, std::string_view text);

/// `rows` is positioned at the header. Returns '.', ',' or 0 (undetermined) for each column.
std::vector<char> detectDecimalMarks(CsvRows rows);

} // namespace rundiff
