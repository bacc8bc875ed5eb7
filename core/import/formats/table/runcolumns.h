// Detects tables with one column per run.
#pragma once

#include "core/import/formats/table/tablecells.h"

namespace rundiff {

/// Sets TableHeading::run and TableHeading::name for columns such as "loss_seed1" and "loss_seed2", or "width-8" and
/// "width-16" in a file that is named after a metric.
void assignColumnsToRuns(TableCells& table);

} // namespace rundiff
