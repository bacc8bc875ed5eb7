// Selects the metric name from the words that precede a number in a log line.
#pragma once

#include "core/import/formats/textlog/keyvaluescanner.h"

namespace rundiff {

using WordSpan = std::span<const std::string_view>;

/// A longer name is prose.
constexpr std::size_t maxScannedNameLength = 128;

/// The text from the first to the last of `words`, which are views into one line.
std::string_view joinWords(WordSpan words);

/// Whether `word` is an article, a preposition or a conjunction.
bool isStopWord(std::string_view word);

/// The words of `pair.name`, without a log level, the previous number's unit, and a verb before the number. Such a verb
/// acts as a colon, so `pair.separator` may be updated.
std::vector<std::string_view> extractWords(KeyValuePair& pair);

/// The trailing `words` that form a metric name. Empty for prose.
std::string_view selectMetricName(WordSpan words, const KeyValuePair& pair);

} // namespace rundiff
