// Assigns a table's rows to runs and splits, by the columns that label them.
#pragma once

#include "core/import/formats/table/tablecells.h"

namespace rundiff {

/// The rows of one run and split.
struct RowPartition {
    /// Appended to the run name: "/seed=1".
    std::string runSuffix;
    /// Equal for the splits of one run.
    std::size_t runIndex = 0;
    /// The label values that identify the run.
    Properties settings;
    /// Prepended to metric names: "val/".
    std::string prefix;
    /// The split was inferred from its label, so a metric such as "val_loss" needs no prefix.
    bool isPrefixOptional = false;
};

struct RowPartitions {
    std::vector<RowPartition> partitions;
    /// Empty if there is one partition.
    std::vector<std::uint32_t> indexByRow;
    /// The numeric columns that identify runs, such as the learning rate of a sweep.
    std::vector<std::size_t> labelColumns;

    std::uint32_t getIndex(std::size_t row) const { return indexByRow.empty() ? 0 : indexByRow[row]; }
};

/// Throws Error if the run count exceeds its limit.
RowPartitions partitionRows(const TableCells& table, const RowGroup& group);

} // namespace rundiff
