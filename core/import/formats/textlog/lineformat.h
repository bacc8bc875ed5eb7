// The structure of a log line, independent of its numbers, and the positions of those numbers.
#pragma once

#include "core/import/formats/textlog/keywords.h"
#include "core/import/formats/textlog/linepatterns.h"

#include <algorithm>

namespace rundiff {

struct LineMetric {
    std::string name;
    /// A loss or a quality metric.
    bool isLossOrQuality = false;
    bool isEvaluation = false;

    auto operator<=>(const LineMetric&) const = default;
};

/// Equal for the lines that one print statement writes.
struct LineFormat {
    /// Null if the general scanner read the line.
    const LinePattern* pattern = nullptr;
    std::vector<LineMetric> metrics;
    /// The words before the first metric.
    std::string label;
    /// Names the run, in a log of several.
    std::string trial;
    /// In a multi-line record, the prefix for the following rows.
    std::string section;
    /// The split that the line names, as findSplit() returns it.
    std::optional<std::string> split;
    CounterType counterType = CounterType::None;
    std::string counterName;
    /// Empty if the line has no epoch.
    std::string epochName;
    /// Every loss and quality metric is measured on held-out data.
    bool isEvaluation = false;
    bool isProgressBar = false;
    /// The values are means over the batches so far.
    bool hasMeans = false;
    /// Every name is followed by ':' or '='.
    bool hasSeparators = true;
    /// Has the form "name = value" of source code.
    bool isAssignment = false;
    bool isTableHeader = false;

    auto operator<=>(const LineFormat&) const = default;

    bool hasLossOrQualityMetric() const { return std::ranges::any_of(metrics, &LineMetric::isLossOrQuality); }
    bool hasCounter() const { return counterType != CounterType::None || !epochName.empty(); }
    bool hasBatchCounter() const { return counterType == CounterType::Batch || counterType == CounterType::Fraction; }
};

/// Indices into a line's fields. From `FirstValueField` on, each metric has two: its number and an optional
/// denominator.
enum LineField : std::size_t { CountField, TotalField, EpochField, RankField, IndexField, FirstValueField };

struct LineAnalysis {
    LineFormat format;
    /// Views into the line, indexed by LineField. Empty for an absent field.
    std::vector<std::string_view> fields = std::vector<std::string_view>(FirstValueField);
    /// The spans of the line whose digits are part of `format`.
    std::vector<std::string_view> nameSpans;

    void addMetric(std::string name, std::string_view number, std::string_view denominator = {});
    /// Numbers repeated names, and sets the flags that follow from the names.
    void finalizeMetrics();
};

} // namespace rundiff
