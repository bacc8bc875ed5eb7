// The JSON documents of a run file: metadata, the series index, and the user's annotations.
#pragma once

#include "core/run/run.h"

namespace rundiff::infojson {

/// Rows of the three columns.
struct RowRange {
    std::uint64_t start = 0;
    std::uint64_t rowCount = 0;
    /// CRC-32C of the steps, wall times and values. Absent in format version 1.
    std::optional<std::uint32_t> checksum;
};

struct SeriesIndex {
    MetricSummary summary;
    RowRange curveRows;
    /// Empty unless points were superseded.
    RowRange rawRows;
    PrintPrecision printPrecision;
};

struct RunMetadata {
    /// Without id, name and annotations.
    RunInfo info;
    std::vector<SeriesIndex> index;
    /// False for a file written before variables were stored as digests.
    bool isRedacted = false;
};

std::string serializeInfo(const RunInfo& info, const std::vector<SeriesIndex>& index);
std::string serializeAnnotations(const Annotations& annotations);

/// Both throw a std::exception if `text` is malformed.
RunMetadata parseMetadata(std::string_view text);
Annotations parseAnnotations(std::string_view text);

} // namespace rundiff::infojson
