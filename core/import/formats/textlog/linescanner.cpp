#include "core/import/formats/textlog/linescanner.h"

#include "core/import/formats/table/columnroles.h"
#include "core/import/formats/textlog/linecleanup.h"
#include "core/import/formats/textlog/metricnames.h"
#include "core/import/formats/textlog/numbertokenizer.h"
#include "core/import/formats/textlog/scannedmetrics.h"
#include "core/import/io/stringutils.h"
#include "core/run/metricrole.h"

#include <re2/re2.h>

#include <utility>

namespace rundiff {
namespace {

/// A longer line that names a split is prose, and starts no section.
constexpr std::size_t maxHeadingWords = 8;

/// `text` without fields such as "Tot: 45s885ms".
std::string removeDurations(std::string_view text)
{
    static const RE2 duration(R"(\w+ ?[:=] *(?:\d+(?:ms|[Ddhms]))+\b)");
    std::string result(text);
    RE2::GlobalReplace(&result, duration, "");
    return result;
}

/// "Step: 75ms" or "Tot: 45s". Other lines of the same print statement have "1s194ms", which gives no pair.
bool isProgressDuration(WordSpan words, const KeyValuePair& pair)
{
    return pair.hasUnit && isIntegerToken(pair.number) && words.size() == 1 &&
           (parseCounterWord(words.front()) || toLowerCase(words.front()) == "tot");
}

class LineScanner {
public:
    LineScanner(std::string_view line, std::span<const std::string_view> tokens)
        : m_line(line), m_pairs(scanPairs(line, tokens)), m_progressBar(findProgressBar(line))
    {
    }

    LineAnalysis scan()
    {
        for (std::size_t index = 0; index < m_pairs.size(); ++index) {
            scanPair(index);
        }
        LineFormat& format = m_result.format;
        format.isProgressBar = m_progressBar.has_value();
        const std::string_view labelText =
            m_metrics.empty() ? m_line : std::string_view(m_line.begin(), m_metrics.front().name.begin());
        format.label =
            extractLabel(m_metrics.empty() && m_progressBar ? m_line.substr(0, m_progressBar->begin) : labelText);
        format.split = findSplitInLabel(format.label);
        if (!format.split && !m_metrics.empty()) {
            format.label = extractLabel(removeDurations(labelText));
        }
        if (m_metrics.empty() && splitAtAny(format.label).size() > maxHeadingWords) {
            format.split.reset();
        }
        for (const std::string& identifier : m_identifiers) {
            format.label += (format.label.empty() ? "" : " ") + identifier;
        }
        addScannedMetrics(m_line, m_metrics, m_result);
        return std::move(m_result);
    }

private:
    void scanPair(std::size_t index)
    {
        KeyValuePair& pair = m_pairs[index];
        const std::size_t offset = pair.number.begin() - m_line.begin();
        if (m_progressBar && offset >= m_progressBar->begin && offset < m_progressBar->postfixOffset) {
            if (!pair.total.empty() && isIntegerToken(pair.number)) {
                setCounter(CounterType::Fraction, "progress bar", pair);
            }
            return;
        }
        if (scanListElement(pair) || isOneOf(pair.nextWord, {"day", "days"})) {
            return;
        }
        const std::vector<std::string_view> words = extractWords(pair);
        // fairseq prints its millionth update as 1e+06.
        const bool isCount = isIntegerToken(pair.number) ||
                             (!words.empty() && parseCounterWord(words.back()) == CounterType::GlobalStep);
        if (isCount && !pair.hasUnit && scanCounter(index, words)) {
            return;
        }
        if (isProgressDuration(words, pair) || isProgressCount(pair)) {
            return;
        }
        std::string_view name = selectMetricName(words, pair);
        if (words.empty() && pair.separator != ' ' && index > 0 && m_pendingNameIndex == index - 1) {
            name = m_pendingName;
        }
        if (words.empty() && name.empty() && hasTrailingName(pair)) {
            name = pair.nextWord;
        }
        // Before the first counter or loss, an integer is a logger's line number or a process id.
        const bool isPrefix = isIntegerToken(pair.number) && m_metrics.empty() && !m_result.format.hasCounter();
        if (!name.empty() &&
            (isLossOrQualityMetric(name) || (!isPrefix && classifyMetric(name) != MetricRole::Metadata))) {
            m_metrics.push_back({name, &pair});
        }
    }

    /// The 12 of "12it [00:01, 9.5it/s]", which tqdm prints where it has no total.
    bool isProgressCount(const KeyValuePair& pair) const
    {
        static const RE2 suffix(R"(^[A-Za-z]+ \[\d+:\d\d)");
        const std::string_view remainder(pair.number.end(), m_line.end());
        return !pair.hasUnit && !remainder.empty() && isLetter(remainder.front()) &&
               RE2::PartialMatch(remainder, suffix);
    }

    /// "2.25 bpc" at the end of a field.
    bool hasTrailingName(const KeyValuePair& pair) const
    {
        if (pair.nextWord.empty() || isIntegerToken(pair.number) || !m_result.format.hasCounter() ||
            !isLossOrQualityMetric(pair.nextWord)) {
            return false;
        }
        const std::string_view remainder = trimWhitespace({pair.nextWord.end(), m_line.end()});
        return remainder.empty() || remainder.front() == '|' || remainder.front() == ',';
    }

    /// "dice [0.5, 0.7]" is a value for each class.
    bool scanListElement(const KeyValuePair& pair)
    {
        if (m_metrics.empty() || m_metrics.back().pair + 1 != &pair || !pair.name.empty()) {
            return false;
        }
        ScannedMetric& previousMetric = m_metrics.back();
        if (!isOneOf(trimWhitespace({previousMetric.pair->number.end(), pair.number.begin()}), {",", ""}) ||
            (!previousMetric.listIndex && !isAfterBracket(*previousMetric.pair))) {
            return false;
        }
        previousMetric.listIndex = previousMetric.listIndex.value_or(0);
        m_metrics.push_back({.name = previousMetric.name, .pair = &pair, .listIndex = *previousMetric.listIndex + 1});
        return true;
    }

    /// Returns true if the pair's integer is consumed as a counter or identifier, and so is not a metric.
    bool scanCounter(std::size_t index, WordSpan words)
    {
        const KeyValuePair& pair = m_pairs[index];
        const std::string lastWord = words.empty() ? "" : toLowerCase(words.back());
        if (const auto type = parseCounterWord(lastWord)) {
            const WordSpan qualifiers = words.first(words.size() - 1);
            if (isCounterReference(pair, joinWords(qualifiers))) {
                return true;
            }
            // "Loss at step 100: 0.5" names the value after the counter.
            if (qualifiers.size() > 1 && isStopWord(qualifiers.back())) {
                m_pendingName = selectMetricName(qualifiers.first(qualifiers.size() - 1), {.separator = ':'});
            } else {
                m_pendingName = {};
            }
            m_pendingNameIndex = index;
            setCounter(*type, words.back(), pair);
            return true;
        }
        if (!words.empty() && isLossOrQualityMetric(joinWords(words))) {
            return false;
        }
        if (const auto type = pair.separator == ' ' || words.empty() ? parseCounterWord(pair.nextWord) : std::nullopt) {
            if (!isCounterReference(pair, joinWords(words))) {
                setCounter(*type, pair.nextWord, pair);
            }
            return true;
        }
        if (!m_metrics.empty()) {
            // "(50/200)" after an accuracy is its numerator and denominator.
            if (words.empty() && !pair.total.empty() && !trimWhitespace(pair.precedingText).ends_with('(') &&
                pair.nextWord.empty()) {
                setCounter(CounterType::Fraction, "N/M", pair);
            }
            return words.empty();
        }
        return scanLeadingInteger(index, lastWord);
    }

    /// An integer before the first metric, with no counter's name.
    bool scanLeadingInteger(std::size_t index, const std::string& name)
    {
        const KeyValuePair& pair = m_pairs[index];
        std::vector<std::string_view>& fields = m_result.fields;
        if (isOneOf(name, {"rank", "local_rank", "global_rank", "gpu"})) {
            fields[RankField] = pair.number;
        } else if (isOneOf(name, {"fold", "seed", "run", "trial", "task", "class", "client", "agent", "layer", "stage",
                                  "phase", "model"})) {
            m_identifiers.push_back(std::string(pair.number));
            m_result.nameSpans.push_back(pair.number);
        } else if (isIntegerToken(pair.total)) {
            if (isOneOf(name, {"passed", "failed", "solved", "correct", "won"})) {
                return true;
            }
            // "[0/5][50/1583]" is an epoch and a batch.
            if (m_result.format.counterType == CounterType::Fraction && m_result.format.epochName.empty()) {
                setCounter(CounterType::Epoch, "epoch", {.number = fields[CountField]});
                m_result.format.counterType = CounterType::None;
            }
            setCounter(CounterType::Fraction, "N/M", pair);
        } else if (!m_result.format.hasCounter() && pair.separator == ' ' && findSplitInLabel(name) &&
                   (hasNextCharacter(pair, ':') || hasNextCharacter(pair, ','))) {
            // "eval 200:" is a step if it increases regularly.
            setCounter(CounterType::PluralStep, splitCounterName, pair);
        } else if (!name.empty()) {
            return false;
        } else if (index > 0 && isOneOf(trimWhitespace(pair.precedingText), {",", "]"}) &&
                   hasNextCharacter(pair, ']')) {
            // "[1, 2000]" and "Epoch: [1][2000]" too.
            if (fields[IndexField].data() == m_pairs[index - 1].number.data()) {
                setCounter(CounterType::Epoch, "epoch", {.number = std::exchange(fields[IndexField], {})});
            }
            if (fields[EpochField].data() == m_pairs[index - 1].number.data()) {
                setCounter(CounterType::Batch, "batch", pair);
            }
        } else if (isAfterBracket(pair) && fields[IndexField].empty()) {
            fields[IndexField] = pair.number;
        } else if (index == 0 && isOneOf(trimWhitespace(pair.precedingText), {"", "#"})) {
            setCounter(CounterType::Fraction, "leading number", pair);
        }
        return true;
    }

    bool isAfterBracket(const KeyValuePair& pair) const
    {
        return trimWhitespace({pair.precedingText.begin(), pair.number.begin()}).ends_with('[');
    }

    bool hasNextCharacter(const KeyValuePair& pair, char c) const
    {
        return pair.number.end() != m_line.end() && *pair.number.end() == c;
    }

    /// Whether a counter name denotes a setting or refers to another step, as in "best epoch 3".
    bool isCounterReference(const KeyValuePair& pair, std::string_view qualifiers) const
    {
        const std::string_view context =
            m_metrics.empty() ? m_line.substr(0, std::min<std::size_t>(pair.number.begin() - m_line.begin(),
                                                                       2 * maxScannedNameLength))
                              : m_metrics.back().name;
        return containsWord(context, {"best", "resume", "resuming", "resumed", "load", "loading", "loaded"}) ||
               containsWord(qualifiers, {"best", "last", "per", "max", "next", "from", "every", "warmup", "number",
                                         "accumulation", "skipped", "remaining", "patience"});
    }

    void setCounter(CounterType type, std::string_view name, const KeyValuePair& pair)
    {
        LineFormat& format = m_result.format;
        if (type == CounterType::Epoch) {
            if (format.epochName.empty()) {
                format.epochName = name;
                m_result.fields[EpochField] = pair.number;
            }
        } else if (type < format.counterType) {
            format.counterType = type;
            format.counterName = name;
            m_result.fields[CountField] = pair.number;
            m_result.fields[TotalField] = pair.total;
        }
    }

    std::string_view m_line;
    std::vector<KeyValuePair> m_pairs;
    std::optional<ProgressBar> m_progressBar;
    std::vector<ScannedMetric> m_metrics;
    /// The 3 of "Fold 3".
    std::vector<std::string> m_identifiers;
    /// The metric that the counter at `m_pendingNameIndex` names for the next pair.
    std::string_view m_pendingName;
    std::size_t m_pendingNameIndex = std::string_view::npos;
    LineAnalysis m_result;
};

} // namespace

LineAnalysis scanLine(std::string_view line, std::span<const std::string_view> tokens)
{
    // Some programs print their own source, and all print tracebacks.
    const std::string_view text = trimWhitespace(line);
    if (isOneOf(text.substr(0, text.find(' ')), {"def", "return", "if", "for", "assert", "import", "from", "File"})) {
        return {};
    }
    LineAnalysis result = LineScanner(line, tokens).scan();
    const LineFormat& format = result.format;
    const bool isCode = format.isAssignment && line.starts_with("    ");
    return !format.hasCounter() && isCode ? LineAnalysis() : result;
}

} // namespace rundiff
