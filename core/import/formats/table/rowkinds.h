// Distinguishes row kinds by their columns, so that an evaluation "loss" does not overwrite the training "loss".
#pragma once

#include "core/import/formats/table/tableaxis.h"

namespace rundiff {

/// The values of one column in one partition.
struct TableSeries {
    std::size_t column = 0;
    std::uint32_t partition = 0;
    std::string name;
    std::vector<std::int64_t> rows;
    std::vector<double> values;
};

/// Valid while the row indices of the group's columns are unchanged.
class RowKinds {
public:
    RowKinds(const TableCells& table, const RowGroup& group, const TableAxis& axis);

    /// Whether a point of `series` does not advance the step and differs in value from the previous point.
    static bool hasConflict(const TableSeries& series, const TableAxis& axis);

    /// Whether the table logs columns such as "train_loss" and "val_loss" in different rows.
    static bool hasValidationRows(const TableCells& table, const RowGroup& group);

    /// Moves the points of each validation row kind, and of each kind that conflicts with a more frequent one, into a
    /// separate series.
    std::vector<TableSeries> extractConflictingKinds(TableSeries& series);

private:
    /// The columns that one row has and another lacks.
    struct ExtraColumns {
        bool hasAny = false;
        bool hasTraining = false;
        bool hasValidation = false;
    };

    ExtraColumns findExtraColumns(std::int64_t row, std::int64_t otherRow);
    bool isValidationRow(std::int64_t row, std::int64_t otherRow);
    std::string findLabel(std::int64_t row, std::int64_t otherRow) const;

    const TableCells& m_table;
    const RowGroup& m_group;
    const TableAxis& m_axis;
    std::vector<std::uint64_t> m_signatures;
    std::map<std::pair<std::uint64_t, std::uint64_t>, ExtraColumns> m_extraColumns;
};

} // namespace rundiff
