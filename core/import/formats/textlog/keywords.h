// Recognizes the keywords of a log line that denote a counter or a data split.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace rundiff {

/// In priority order: of several counters in a line, the first in this order is the step axis.
enum class CounterType {
    GlobalStep,
    Step,
    /// Resets in each epoch.
    Batch,
    /// "steps: 200", which may be a length or a counter.
    PluralStep,
    /// "200/600" without a counter's name, as in a progress bar.
    Fraction,
    Epoch,
    None,
};

std::optional<CounterType> parseCounterWord(std::string_view word);

/// The metric prefix for the last split that `text` names: "val/", "test/", or "" for training.
std::optional<std::string> findSplit(std::string_view text);

/// As findSplit(), but ignores compound words: a host "dev-box" or a logger "test_model" names no split.
std::optional<std::string> findSplitInLabel(std::string_view label);

/// The words of `text` that distinguish line kinds, separated by spaces. Excludes numbers, dates, log levels, file
/// names and counter names.
std::string extractLabel(std::string_view text);

bool isLogLevel(std::string_view word);

/// The non-empty parts of `text` between any of the `separators`.
std::vector<std::string_view> splitAtAny(std::string_view text, std::string_view separators = " ");

/// Whether a token of tokenizeName(text) is among the lower-case `words`.
bool containsWord(std::string_view text, std::initializer_list<std::string_view> words);

} // namespace rundiff
