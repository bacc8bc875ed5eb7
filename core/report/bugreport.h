// Writes an HTML or Markdown report: verdict, charts, causes, differences and reproduction commands.
#pragma once

#include "core/diagnose/diagnose.h"

#include <filesystem>

namespace rundiff {

struct ReportSection {
    Diagnosis diagnosis;
    /// The runs of each side, and the comparison's options.
    std::vector<RunInfo> a;
    std::vector<RunInfo> b;
    CompareOptions options;
    /// The contents of a PNG file; may be empty.
    std::string chartsPng;
};

/// The few metrics that best illustrate the verdict.
std::vector<std::string> selectChartMetrics(const Diagnosis& diagnosis);

/// The divergence step on the logger's step axis, which may differ from the trace's.
std::optional<std::int64_t> findMarkerStep(const Comparison& comparison);

/// Whether to draw the traces' heat map below the charts.
bool shouldShowHeatMap(const ReportSection& section);

/// Throws Error unless `file` ends in .html or .md.
void checkReportName(const std::filesystem::path& file);

/// The report as an HTML fragment.
std::string formatEmbeddedReport(std::span<const ReportSection> sections);

/// For Markdown, writes the charts next to `file` as NAME-charts.png. Throws Error.
void saveReport(std::span<const ReportSection> sections, const std::filesystem::path& file);

} // namespace rundiff
