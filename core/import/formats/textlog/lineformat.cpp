#include "core/import/formats/textlog/lineformat.h"

#include "core/import/formats/table/columnroles.h"

namespace rundiff {

void LineAnalysis::addMetric(std::string name, std::string_view number, std::string_view denominator)
{
    format.metrics.push_back({std::move(name)});
    fields.push_back(number);
    fields.push_back(denominator);
}

void LineAnalysis::finalizeMetrics()
{
    std::map<std::string, int> nameCounts;
    bool hasEvaluation = false;
    bool hasTraining = false;
    for (LineMetric& metric : format.metrics) {
        metric.isLossOrQuality = isLossOrQualityMetric(metric.name);
        metric.isEvaluation = !findSplit(metric.name).value_or("").empty();
        hasEvaluation |= metric.isEvaluation;
        hasTraining |= metric.isLossOrQuality && !metric.isEvaluation;
        if (const int occurrenceCount = ++nameCounts[metric.name]; occurrenceCount > 1) {
            metric.name += " (" + std::to_string(occurrenceCount) + ')';
        }
    }
    format.isEvaluation = format.metrics.empty() ? !format.split.value_or("").empty() : hasEvaluation && !hasTraining;
}

} // namespace rundiff
