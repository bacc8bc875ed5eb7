// Points as CSV: run,metric,step,wall_time,value.
#pragma once

#include "core/run/series.h"

#include <ostream>

namespace rundiff {

void writeCsvHeader(std::ostream& out);

/// Numbers round-trip exactly. A name that a spreadsheet would evaluate as a formula is prefixed with an apostrophe.
void writeCsvRows(std::ostream& out, const std::string& run, const std::string& metric, const Points& points);

} // namespace rundiff
