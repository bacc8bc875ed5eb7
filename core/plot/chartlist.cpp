#include "core/plot/chartlist.h"
#include "core/base/stringmatch.h"
#include "core/settings/aliases.h"

#include <algorithm>
#include <set>

namespace rundiff {

namespace {

/// Orders training metrics first and test metrics, which are often a single point, last.
int getSplitOrder(const std::string& metric)
{
    const std::vector<std::string> tokens = tokenizeName(metric);
    const auto countTokens = [&](DataSplit split) {
        return std::ranges::count(tokens, std::optional(split), parseDataSplit);
    };
    return static_cast<int>(countTokens(DataSplit::Test) - countTokens(DataSplit::Train));
}

} // namespace

std::string ChartEntry::getTitle() const
{
    std::string text = name;
    for (const std::string& alias : std::set(names.begin(), names.end())) {
        if (!alias.empty() && alias != name) {
            text += " = " + alias;
        }
    }
    return text;
}

std::vector<ChartEntry> listCharts(std::span<const RunInfo* const> runs, const MetricPairs& manualPairs)
{
    std::map<std::string, ChartEntry> charts;
    std::vector<std::string> baselineNames;
    for (std::size_t index = 0; index < runs.size(); ++index) {
        std::vector<std::string> metricNames;
        std::ranges::transform(runs[index]->metrics, std::back_inserter(metricNames), &MetricSummary::name);
        std::map<std::string, std::string> chartNameByMetric;
        if (index == 0) {
            baselineNames = metricNames;
        } else if (metricNames != baselineNames) {
            for (const auto& [baselineName, metricName] : matchMetrics(baselineNames, metricNames, manualPairs)) {
                chartNameByMetric[metricName] = baselineName;
            }
        }
        for (const std::string& metric : metricNames) {
            const auto pairedChart = chartNameByMetric.find(metric);
            ChartEntry& chart = charts[pairedChart == chartNameByMetric.end() ? metric : pairedChart->second];
            chart.names.resize(runs.size());
            if (chart.names[index].empty() || pairedChart != chartNameByMetric.end()) {
                chart.names[index] = metric;
            }
        }
    }
    std::vector<ChartEntry> sortedCharts;
    for (auto& [name, chart] : charts) {
        const std::size_t slash = name.find('/');
        chart.name = name;
        chart.role = classifyMetric(name);
        chart.prefix = slash == std::string::npos ? "" : name.substr(0, slash);
        sortedCharts.push_back(std::move(chart));
    }
    std::ranges::stable_sort(sortedCharts, {}, [](const ChartEntry& chart) {
        return std::tuple(!chart.isPrimaryMetric(),
                          std::string_view(chart.isPrimaryMetric() ? "" : chart.prefix.c_str()), chart.role,
                          getSplitOrder(chart.name));
    });
    return sortedCharts;
}

} // namespace rundiff
