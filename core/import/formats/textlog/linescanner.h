// The general scanner: finds counters and metrics in a line that no pattern matches.
#pragma once

#include "core/import/formats/textlog/lineformat.h"

#include <span>

namespace rundiff {

/// LineFormat::counterName for the 200 of "eval 200:".
constexpr std::string_view splitCounterName = "number after the split";

/// `tokens` are those of tokenizeNumbers(). The result depends only on the line's template and its `nameSpans`.
LineAnalysis scanLine(std::string_view line, std::span<const std::string_view> tokens);

} // namespace rundiff
