// Turns a table's cells into runs and their series.
#pragma once

#include "core/import/formats/table/tablecells.h"

namespace rundiff {

/// Detects runs, data splits and the step axis from column names and values. Throws Error if a limit is exceeded.
ParsedLog interpretTable(TableCells table);

/// Like interpretTable(), but never treats a column name as a run name.
ParsedLog interpretMetricColumns(TableCells table);

} // namespace rundiff
