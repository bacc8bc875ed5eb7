// Names the curves of a text log, so that no kind of line overwrites another's series.
#pragma once

#include "core/import/format.h"
#include "core/import/formats/textlog/linestore.h"

namespace rundiff {

/// Builds the columns, an additional run for each trial or later attempt, and a warning for each Ambiguity. `settings`
/// is keyed by line number.
ParsedLog buildParsedLog(const LineStore& store, const std::map<std::uint32_t, Properties>& settings);

} // namespace rundiff
