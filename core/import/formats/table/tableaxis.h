// Selects the column that gives a table's steps, from its name and from how its values progress.
#pragma once

#include "core/import/formats/table/tablelabels.h"

namespace rundiff {

enum class StepSource : std::uint8_t {
    /// The row precedes its run's first step or epoch.
    None,
    Explicit,
    /// The row has no step and uses that of the previous row.
    Inherited,
    /// The row's step is not an integer.
    Invalid,
};

struct TableAxis {
    /// One step column, or several names of the same counter. Empty if the table has only epochs or no counter.
    std::vector<std::size_t> stepColumns;
    std::optional<std::size_t> epochColumn;
    /// By row: the step; without `stepColumns`, the epoch; without either, the row's index in its partition.
    std::vector<std::int64_t> steps;
    std::vector<StepSource> sources;
    /// The most recent epoch for each row. Empty without `epochColumn`.
    std::vector<double> epochs;
};

TableAxis selectTableAxis(const TableCells& table, const RowGroup& group, const RowPartitions& partitions);

/// Each row's index in its partition.
std::vector<std::int64_t> computeRowIndices(const RowGroup& group, const RowPartitions& partitions);

} // namespace rundiff
