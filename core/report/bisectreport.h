// Formats the state of a bisection as text.
#pragma once

#include "core/compare/bisectresult.h"

namespace rundiff {

/// One line for the candidates and one per trial. A later state only appends lines.
std::vector<std::string> formatBisectHistory(const BisectState& state);

/// The running trial, or the result and its notes.
std::vector<std::string> formatBisectStatus(const BisectState& state);

} // namespace rundiff
