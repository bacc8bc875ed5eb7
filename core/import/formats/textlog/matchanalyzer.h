// Interprets the named groups of a pattern that matched a line.
#pragma once

#include "core/import/formats/textlog/lineformat.h"
#include "core/run/run.h"

#include <span>

namespace rundiff {

/// `matches` come from LinePattern::matchLine(), and `tokens` from tokenizeNumbers(). Adds the settings in the line to
/// `settings`.
LineAnalysis analyzeMatch(const LinePattern& pattern, std::string_view line, std::span<const std::string_view> matches,
                          std::span<const std::string_view> tokens, Properties& settings);

} // namespace rundiff
