#include "core/import/formats/textlog/scannedmetrics.h"

#include "core/import/formats/table/columnroles.h"
#include "core/import/formats/textlog/numbertokenizer.h"
#include "core/run/metricrole.h"

#include <array>
#include <ranges>

namespace rundiff {
namespace {

/// The "train/val" of "train/val loss: 0.5/0.6", which names the splits of the two values.
struct SplitPair {
    std::string_view word;
    std::array<std::string, 2> prefixes;

    /// `name` without the word.
    std::string removeSplitWord(std::string_view name) const
    {
        std::string result;
        for (const std::string_view part : splitAtAny(name, " ()")) {
            if (part != word) {
                result.append(result.empty() ? "" : " ").append(part);
            }
        }
        return result;
    }
};

std::optional<SplitPair> findSplitPair(std::string_view line)
{
    for (const std::string_view word : splitAtAny(line, " \t()[]:,|=")) {
        const std::vector<std::string_view> parts = splitAtAny(word, "/");
        const auto firstSplit = parts.size() == 2 ? findSplitInLabel(parts[0]) : std::nullopt;
        const auto secondSplit = firstSplit ? findSplitInLabel(parts[1]) : std::nullopt;
        if (secondSplit && firstSplit != secondSplit) {
            return SplitPair{word, {*firstSplit, *secondSplit}};
        }
    }
    return std::nullopt;
}

/// The words between the previous pair and the metric's name.
std::string extractOwnLabel(const ScannedMetric& metric)
{
    if (metric.name.begin() < metric.pair->precedingText.begin()) {
        return {};
    }
    const std::string_view text(metric.pair->precedingText.begin(), metric.name.begin());
    // "dev=cuda" is a setting, and "0.5 (val)" describes the number before it.
    return text.find('=') != std::string_view::npos
               ? ""
               : extractLabel(text.substr(text.starts_with(" (") ? text.find(')') + 1 : 0));
}

/// A split applies to the names after it, up to the next: "val loss: 1 acc: 0.4", "train: loss=1 | val: loss=2".
void assignPrefixes(std::span<ScannedMetric> metrics, LineFormat& format)
{
    const bool hasInnerLabel = std::ranges::any_of(metrics | std::views::drop(1), [](const ScannedMetric& metric) {
        return findSplitInLabel(extractOwnLabel(metric)).has_value();
    });
    const bool hasSplitInName = std::ranges::any_of(metrics, [](const ScannedMetric& metric) {
        return findSplit(metric.name) && isLossOrQualityMetric(metric.name);
    });
    std::map<std::string_view, int> nameCounts;
    for (const ScannedMetric& metric : metrics) {
        ++nameCounts[metric.name];
    }
    // In "Test: loss 1, val_acc 0.4", the split of the loss is unknown.
    std::string split = hasSplitInName && !hasInnerLabel ? "" : format.split.value_or("");
    for (ScannedMetric& metric : metrics) {
        const std::string label = &metric == &metrics.front() ? "" : extractOwnLabel(metric);
        const bool isRepeated = nameCounts[metric.name] > 1;
        const std::optional<std::string> labelSplit = findSplitInLabel(label);
        split = labelSplit.value_or(split);
        if (findSplit(metric.name)) {
            split = isLossOrQualityMetric(metric.name) ? findSplitInLabel(metric.name).value_or(split) : split;
            format.split = format.split ? format.split : findSplit(metric.name);
        } else if (isLossOrQualityMetric(metric.name) || isRepeated ||
                   (!hasInnerLabel && !hasSplitInName && classifyMetric(metric.name) != MetricRole::Schedule)) {
            metric.prefix = split.empty() && isRepeated && !labelSplit && !label.empty() ? label + '/' : split;
        }
    }
}

} // namespace

void addScannedMetrics(std::string_view line, std::span<ScannedMetric> metrics, LineAnalysis& analysis)
{
    LineFormat& format = analysis.format;
    assignPrefixes(metrics, format);
    // An evaluation's last line has the mean over all batches in parentheses.
    const bool usesMeans = (format.counterType != CounterType::None && !format.split.value_or("").empty()) ||
                           containsWord(format.label, {"averaged"});
    const std::string bestPrefix = containsWord(format.label, {"best"}) ? "best/" : "";
    for (const auto& [name, pair, prefix, listIndex] : metrics) {
        const std::string fullName =
            bestPrefix + prefix + std::string(name) + (listIndex ? '[' + std::to_string(*listIndex) + ']' : "");
        const bool isMean = usesMeans && !pair->mean.empty() && pair->total.empty();
        const bool isRatio = isIntegerToken(pair->total) && isLossOrQualityMetric(name);
        // "loss: 0.5/0.6" is two values.
        const bool hasTwoValues = !pair->total.empty() && !isIntegerToken(pair->total);
        const std::optional<SplitPair> splits = hasTwoValues ? findSplitPair(line) : std::nullopt;
        const auto getName = [&](std::size_t index) {
            return splits ? splits->prefixes[index] + splits->removeSplitWord(name) : fullName;
        };
        analysis.addMetric(getName(0), isMean ? pair->mean : pair->number, isRatio ? pair->total : "");
        if (hasTwoValues) {
            analysis.addMetric(getName(1), pair->total);
        }
        analysis.nameSpans.push_back(name);
        format.hasMeans |= isMean;
        format.hasSeparators &= pair->separator != ' ' || listIndex > 0;
        format.isAssignment |= pair->separator == '~';
    }
    analysis.finalizeMetrics();
}

} // namespace rundiff
