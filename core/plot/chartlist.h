// Lists and orders the charts for a set of runs.
#pragma once

#include "core/compare/align/metricmatching.h"
#include "core/run/metricrole.h"
#include "core/run/run.h"

#include <span>

namespace rundiff {

struct ChartEntry {
    /// The metric's name in the first run that logs it.
    std::string name;
    /// The metric's name in each run; empty for runs that do not log it.
    std::vector<std::string> names;
    MetricRole role = MetricRole::Other;
    /// The name up to its first slash, if it has one.
    std::string prefix;

    bool isPrimaryMetric() const { return role == MetricRole::Loss || role == MetricRole::Quality; }
    /// `name`, followed by the other names matched with it.
    std::string getTitle() const;
};

/// Returns one chart per metric, with names matched to the first run's as in compare(). Losses come first, then quality
/// metrics, then the rest by prefix.
std::vector<ChartEntry> listCharts(std::span<const RunInfo* const> runs, const MetricPairs& manualPairs = {});

} // namespace rundiff
