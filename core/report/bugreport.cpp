#include "core/report/bugreport.h"

#include "core/base/error.h"
#include "core/base/version.h"
#include "core/compare/config/differenceranking.h"
#include "core/report/atomicwrite.h"
#include "core/report/curvesummary.h"
#include "core/report/document.h"
#include "core/report/replaysummary.h"
#include "core/report/reproduction.h"
#include "core/report/textreport.h"
#include "core/report/tracesummary.h"
#include "core/settings/settings.h"

#include <algorithm>
#include <set>

namespace rundiff {
namespace {

using enum DocumentBlock::Kind;
using TableRow = std::vector<std::string>;

bool isMarkdown(const std::filesystem::path& file)
{
    return file.extension() == ".md";
}

void addCauses(Document& document, const TranslatableString& title, const std::vector<Cause>& causes)
{
    if (!causes.empty()) {
        document.push_back({Heading, {title.str()}});
    }
    for (const Cause& cause : causes) {
        document.push_back({Subheading, {translate("Report", "%1 (%2)").arg(cause.summary, cause.id)}});
        document.push_back({List, cause.evidence});
        for (const SourceDiff& diff : cause.sourceDiffs) {
            document.push_back({Paragraph, {diff.summary}});
            if (!diff.lines.empty()) {
                document.push_back({Diff, diff.lines});
            }
        }
        if (const std::string& advice = cause.rerun ? cause.advice : cause.nextAction; !advice.empty()) {
            document.push_back({Paragraph, {advice}});
        }
        if (cause.rerun) {
            document.push_back({Code, {cause.nextAction}});
        }
    }
}

void addReplay(Document& document, const Comparison& comparison)
{
    const replay::RunNames names{comparison.a, comparison.b};
    document.push_back({Heading, {translate("Report", "Replay").str()}});
    for (const replay::StepFinding& entry : selectShownFindings(*comparison.replay)) {
        document.push_back({Subheading, {formatFindingLine(entry, names)}});
        document.push_back({List, listFindingEvidence(*entry.finding, names)});
        for (std::size_t index = 0; index < entry.finding->axes.size(); ++index) {
            if (const replay::AxisProfile& axis = entry.finding->axes[index]; axis.size > 1) {
                const std::string label =
                    translate("Report", "Error by %1, from 0 to %2").arg(formatAxisLabel(axis, index), axis.size - 1);
                document.push_back({.kind = Bars, .lines = {label}, .values = axis.errors});
            }
        }
    }
    document.push_back({List, formatReplayTotals(*comparison.replay)});
}

void addMetrics(Document& document, const Comparison& comparison)
{
    const TableRow header{translate("Report", "metric").str(), translate("Report", "result").str(),
                          translate("Report", "final value").str()};
    DocumentBlock verdictTable{.kind = Table, .rows = {header}};
    DocumentBlock otherTable{.kind = Table,
                             .rows = {{header[0], header[1]}},
                             .collapsedTitle = translate("Report", "Informational metrics").str()};
    for (const MetricComparison& metric : comparison.metrics) {
        if (metric.isDeciding) {
            verdictTable.rows.push_back({metric.name, formatMetricVerdict(metric), formatMetricEffect(metric)});
        } else {
            otherTable.rows.push_back({metric.name, formatMetricVerdict(metric)});
        }
    }
    document.push_back({Heading, {translate("Report", "Metrics").str()}});
    document.push_back(verdictTable);
    if (otherTable.rows.size() > 1) {
        document.push_back(otherTable);
    }
}

/// Omits incidental differences such as paths and host names, which are irrelevant and may be private.
void addDifferences(Document& document, const Comparison& comparison)
{
    const std::size_t shownCount = getShownDifferences(comparison).size();
    DocumentBlock likelyTable{.kind = Table, .rows = {{translate("Report", "name").str(), comparison.a, comparison.b}}};
    DocumentBlock unlikelyTable = likelyTable;
    unlikelyTable.collapsedTitle =
        translate("Report", "%n more that are unlikely to matter", nullptr, comparison.differences.size() - shownCount)
            .str();
    for (const Difference& difference : comparison.differences) {
        (likelyTable.rows.size() <= shownCount ? likelyTable : unlikelyTable)
            .rows.push_back({difference.key, formatOptionalValue(difference.a), formatOptionalValue(difference.b)});
    }
    document.push_back({Heading, {translate("Report", "Differences").str()}});
    if (comparison.differences.empty()) {
        document.push_back(
            {Paragraph, {translate("Report", "No recorded difference in settings, packages or hardware.").str()}});
    }
    for (const DocumentBlock* table : {&likelyTable, &unlikelyTable}) {
        if (table->rows.size() > 1) {
            document.push_back(*table);
        }
    }
}

/// Lists the package versions and hardware that both sides share.
void addSharedEnvironment(Document& document, const ReportSection& section)
{
    DocumentBlock sharedList{.kind = List, .collapsedTitle = translate("Report", "Shared environment").str()};
    std::vector<Difference> sharedProperties;
    for (const auto& [kind, member] :
         {std::pair(DifferenceKind::Package, &RunInfo::packages), {DifferenceKind::Hardware, &RunInfo::hardware}}) {
        for (const auto& [key, value] : section.a.front().*member) {
            if (value == getSettingOrNull(section.b.front().*member, key)) {
                sharedProperties.push_back({kind, key, value, Value()});
            }
        }
    }
    rankDifferences(sharedProperties);
    for (const Difference& property : sharedProperties) {
        if (property.relevance <= Relevance::Possible) {
            sharedList.lines.push_back(property.key + ' ' + toString(property.a));
        }
    }
    if (!sharedList.lines.empty()) {
        document.push_back(sharedList);
    }
}

void addSection(Document& document, const ReportSection& section, const std::string& pngName)
{
    const Diagnosis& diagnosis = section.diagnosis;
    const Comparison& comparison = diagnosis.comparison;
    document.push_back({Title,
                        {translate("Report", "%1 vs. %2: %3")
                             .arg(comparison.b, comparison.a, formatVerdictLabel(comparison.verdict))}});
    document.push_back({Paragraph, {formatVerdict(comparison)}});
    if (const std::vector<std::string> notes = formatCaveats(comparison); !notes.empty()) {
        document.push_back({List, notes});
    }
    if (!section.chartsPng.empty()) {
        document.push_back({.kind = Image,
                            .lines = {translate("Report", "Metric curves of both sides").str()},
                            .png = section.chartsPng,
                            .pngName = pngName});
    }
    addCauses(document, translate("Report", "Causes"), diagnosis.causes);
    addCauses(document, translate("Report", "Faults on both sides"), diagnosis.sharedCauses);
    if (comparison.replay) {
        addReplay(document, comparison);
    }
    if (const std::vector<std::string> origins = formatErrorOrigins(comparison); !origins.empty()) {
        document.push_back({Heading, {translate("Report", "Error origins").str()}});
        document.push_back({List, origins});
    }
    if (!diagnosis.followUpReruns.empty() || !diagnosis.replayCommand.empty()) {
        document.push_back({Heading, {translate("Report", "Suggested reruns").str()}});
        document.push_back({Code, std::vector(diagnosis.replayCommand.empty() ? 0 : 1, diagnosis.replayCommand)});
        std::ranges::transform(diagnosis.followUpReruns, std::back_inserter(document.back().lines), formatRerunCommand);
    }
    addMetrics(document, comparison);
    addDifferences(document, comparison);
    addSharedEnvironment(document, section);
    document.push_back({Heading, {translate("Report", "To reproduce").str()}});
    document.push_back({Code, formatReproductionCommands(section)});
}

} // namespace

std::vector<std::string> selectChartMetrics(const Diagnosis& diagnosis)
{
    constexpr std::size_t maxChartCount = 4;
    const Comparison& comparison = diagnosis.comparison;
    std::set<std::string> citedMetrics{comparison.firstDivergence.value_or(DivergencePoint()).metric};
    for (const Cause& cause : diagnosis.causes) {
        citedMetrics.insert(cause.location.value_or(DivergencePoint()).metric);
    }
    std::vector<MetricComparison> metrics = comparison.metrics;
    std::erase_if(metrics, [&](const MetricComparison& metric) {
        return !metric.isDeciding && !citedMetrics.contains(metric.name);
    });
    std::ranges::stable_sort(metrics, {}, [&](const MetricComparison& metric) {
        return std::tuple(!citedMetrics.contains(metric.name), metric.sharedStepCount < 2,
                          metric.verdict != Verdict::Diverged);
    });
    metrics.resize(std::min(maxChartCount, metrics.size()));
    std::vector<std::string> names;
    std::ranges::transform(metrics, std::back_inserter(names), &MetricComparison::name);
    return names;
}

std::optional<std::int64_t> findMarkerStep(const Comparison& comparison)
{
    const auto metric = std::ranges::find(
        comparison.metrics, comparison.firstDivergence.value_or(DivergencePoint()).metric, &MetricComparison::name);
    return metric != comparison.metrics.end() && metric->firstDivergence ? std::optional(metric->firstDivergence->step)
                                                                         : std::nullopt;
}

bool shouldShowHeatMap(const ReportSection& section)
{
    // The heat map shows the verdict on all metrics, and is empty for identical runs.
    const Comparison& comparison = section.diagnosis.comparison;
    return comparison.trace && section.a.size() + section.b.size() == 2 && section.options.metrics.empty() &&
           comparison.verdict != Verdict::Identical;
}

void checkReportName(const std::filesystem::path& file)
{
    if (!isMarkdown(file) && file.extension() != ".html" && file.extension() != ".htm") {
        throw Error(
            translate("Report", "Cannot write the report %1: the file name must end in .html or .md.").arg(file));
    }
}

std::string formatEmbeddedReport(std::span<const ReportSection> sections)
{
    Document document;
    for (const ReportSection& section : sections) {
        addSection(document, section, "");
    }
    return toHtmlFragment(document);
}

void saveReport(std::span<const ReportSection> sections, const std::filesystem::path& file)
{
    checkReportName(file);
    Document document;
    for (std::size_t index = 0; index < sections.size(); ++index) {
        const std::string pngName =
            file.stem().string() + "-charts" + (index > 0 ? '-' + std::to_string(index + 1) : "") + ".png";
        addSection(document, sections[index], pngName);
        if (isMarkdown(file) && !sections[index].chartsPng.empty()) {
            saveText((file.parent_path() / pngName).c_str(), sections[index].chartsPng);
        }
    }
    document.push_back({Paragraph, {translate("Report", "Generated by Rundiff %1.").arg(getVersion())}});
    saveText(file.c_str(), isMarkdown(file) ? toMarkdown(document) : toHtml(document));
}

} // namespace rundiff
