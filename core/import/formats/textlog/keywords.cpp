#include "core/import/formats/textlog/keywords.h"

#include "core/import/formats/table/columnroles.h"
#include "core/import/formats/textlog/numbertokenizer.h"
#include "core/import/io/stringutils.h"
#include "core/settings/aliases.h"

#include <functional>

namespace rundiff {

std::optional<CounterType> parseCounterWord(std::string_view word)
{
    constexpr std::size_t maxLength = 24;
    if (word.empty() || word.size() > maxLength || word.find('/') != std::string_view::npos) {
        return std::nullopt;
    }
    const std::string lowerWord = toLowerCase(word);
    const ColumnRole role = classifyColumn(word).role;
    if (role == ColumnRole::Epoch) {
        return CounterType::Epoch;
    }
    if (role == ColumnRole::Batch || isOneOf(lowerWord, {"batch_id", "minibatch", "mini-batch", "batches", "sample"})) {
        return CounterType::Batch;
    }
    if (isOneOf(lowerWord, {"global_steps", "total_steps", "total_step", "total_it", "total_iter"})) {
        return CounterType::PluralStep;
    }
    if (role != ColumnRole::Step) {
        return std::nullopt;
    }
    if (containsWord(word, {"global", "num", "total"})) {
        return CounterType::GlobalStep;
    }
    return lowerWord.ends_with('s') ? CounterType::PluralStep : CounterType::Step;
}

std::optional<std::string> findSplit(std::string_view text)
{
    const std::optional<DataSplit> split = findDataSplit(text);
    if (!split) {
        return std::nullopt;
    }
    return split == DataSplit::Train ? "" : std::string(getDataSplitName(*split)) + '/';
}

std::optional<std::string> findSplitInLabel(std::string_view label)
{
    std::optional<std::string> split;
    for (const std::string_view word : splitAtAny(label)) {
        if (const auto wordSplit =
                word.find_first_of("_-") == std::string_view::npos ? findSplit(word) : std::nullopt) {
            split = wordSplit;
        }
    }
    return split;
}

std::string extractLabel(std::string_view text)
{
    constexpr std::size_t maxLength = 128;
    std::string label;
    for (std::string_view word : splitAtAny(text, " \t[](){}<>|:;,=*#'\"!~+")) {
        const std::size_t firstOffset = word.find_first_not_of(".-");
        word = firstOffset == std::string_view::npos
                   ? ""
                   : word.substr(firstOffset, word.find_last_not_of(".-") + 1 - firstOffset);
        // Box-drawing and block characters start with this byte.
        const bool isText = !word.empty() && (isLetter(word[0]) || ((word[0] & 0x80) != 0 && word[0] != '\xe2'));
        const bool isIdentifier = word.find('_') != std::string_view::npos;
        if (!isText || word.find_first_of("./\\") != std::string_view::npos || isLogLevel(word) ||
            (!isIdentifier && std::ranges::any_of(word, isDigit)) || parseCounterWord(word) ||
            label.size() > maxLength ||
            isOneOf(word, {"Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun", "Jan", "Feb", "Mar", "Apr", "May",
                           "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec", "AM",  "PM",  "nan", "inf", "eta"})) {
            continue;
        }
        label += label.empty() ? "" : " ";
        std::ranges::copy_if(word, std::back_inserter(label), std::not_fn(isDigit));
    }
    return label;
}

bool isLogLevel(std::string_view word)
{
    return isOneOf(word, {"INFO", "DEBUG", "WARNING", "WARN", "CRITICAL"});
}

std::vector<std::string_view> splitAtAny(std::string_view text, std::string_view separators)
{
    std::vector<std::string_view> parts;
    for (std::size_t begin = 0; (begin = text.find_first_not_of(separators, begin)) != std::string_view::npos;) {
        parts.push_back(text.substr(begin, text.find_first_of(separators, begin) - begin));
        begin += parts.back().size();
    }
    return parts;
}

bool containsWord(std::string_view text, std::initializer_list<std::string_view> words)
{
    return std::ranges::any_of(tokenizeName(text), [&](const std::string& word) { return isOneOf(word, words); });
}

} // namespace rundiff
