// Interprets the history of a W&B or Trackio run: rows with the tracker's step, and metrics that declare another metric
// as their step axis.
#pragma once

#include "core/import/formats/table/rowtable.h"

namespace rundiff {

constexpr std::string_view trackerStepKey = "_step";
constexpr std::string_view trackerTimeKey = "_timestamp";

/// Treats all other keys as metrics, including "step" and "seed". Use with interpretHistory().
extern const TableDialect historyDialect;

/// The declarations made with `define_metric(NAME, step_metric=...)`.
class StepMetrics {
public:
    /// `pattern` is a metric's name, or a prefix followed by "*".
    void defineStepMetric(const std::string& pattern, std::string stepMetric)
    {
        m_stepMetricsByPattern[pattern] = std::move(stepMetric);
    }
    /// Matches the exact name first, then the longest prefix. Returns an empty string if nothing matches.
    std::string findStepMetric(const std::string& metric) const;

private:
    NameMap<std::string> m_stepMetricsByPattern;
};

/// Each metric uses its step metric as the axis, unless that has non-integer values or would supersede over a third of
/// the points.
ParsedLog interpretHistory(TableCells table, const StepMetrics& stepMetrics);

} // namespace rundiff
