#include "core/import/formats/textlog/metricnames.h"

#include "core/import/formats/table/columnroles.h"
#include "core/import/formats/textlog/keywords.h"
#include "core/import/formats/textlog/numbertokenizer.h"
#include "core/import/io/stringutils.h"

namespace rundiff {
namespace {

/// Names with more words are prose.
constexpr std::size_t maxWordsBeforeColon = 5;
constexpr std::size_t maxWordsBeforeSpace = 3;

/// The start of "train.py:120" or "cuda:0".
bool isSourceOrDeviceLocation(std::string_view word)
{
    const std::size_t dot = word.rfind('.');
    return word == "cuda" ||
           (dot != std::string_view::npos && isOneOf(word.substr(dot), {".py", ".h", ".cc", ".cpp", ".cu"}));
}

} // namespace

std::string_view joinWords(WordSpan words)
{
    return words.empty() ? std::string_view() : std::string_view(words.front().begin(), words.back().end());
}

bool isStopWord(std::string_view word)
{
    return isOneOf(toLowerCase(word), {"the", "a", "to", "from", "with", "and", "at", "by", "for", "in", "on", "after",
                                       "than", "over", "@"});
}

std::vector<std::string_view> extractWords(KeyValuePair& pair)
{
    std::vector<std::string_view> words = splitAtAny(pair.name);
    words.erase(words.begin(), std::find_if(words.rbegin(), words.rend(), isLogLevel).base());
    if (words.size() > 1 && pair.precedingText == " " && (isUnit(words.front()) || words.front().ends_with("/s"))) {
        words.erase(words.begin());
    }
    // "Epoch 3 done val_loss 0.5".
    if (words.size() > 1 && pair.precedingText == " " && isOneOf(words.front(), {"done", "finished", "completed"})) {
        words.erase(words.begin());
    }
    while (words.size() > 1 && isOneOf(words.back(), {"is", "was", "of", "so", "far", "-"})) {
        words.pop_back();
        pair.separator = isIntegerToken(pair.number) ? pair.separator : ':';
    }
    return words;
}

std::string_view selectMetricName(WordSpan words, const KeyValuePair& pair)
{
    if (words.empty() || isStopWord(words.back()) || isSourceOrDeviceLocation(words.back())) {
        return {};
    }
    const bool isAfterSplit = words.size() > 1 && findSplitInLabel(words[words.size() - 2]);
    const WordSpan minimalWords = words.last(isAfterSplit ? 2 : 1);
    const std::size_t maxWordCount = pair.separator == ' ' ? maxWordsBeforeSpace : maxWordsBeforeColon;
    std::string_view name = joinWords(minimalWords);
    if (name.size() > maxScannedNameLength) {
        return {};
    }
    if (pair.separator == '=' &&
        (words.size() == 1 || isLossOrQualityMetric(name) || !isLossOrQualityMetric(joinWords(words)))) {
        return name;
    }
    if (words.size() <= maxWordCount && joinWords(words).size() <= maxScannedNameLength) {
        return joinWords(words);
    }
    return isLossOrQualityMetric(name) && !isIntegerToken(pair.number) ? name : "";
}

} // namespace rundiff
