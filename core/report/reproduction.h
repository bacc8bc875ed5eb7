// Builds the commands that reproduce a comparison's runs and verdict.
#pragma once

#include "core/report/bugreport.h"

namespace rundiff {

/// Quoted for a shell.
std::vector<std::string> formatReproductionCommands(const ReportSection& section);

} // namespace rundiff
