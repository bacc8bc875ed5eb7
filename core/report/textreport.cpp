#include "core/report/textreport.h"

#include "core/base/stringlist.h"
#include "core/base/translation.h"
#include "core/report/curvesummary.h"
#include "core/report/evidencesummary.h"
#include "core/report/replaysummary.h"
#include "core/report/texttable.h"
#include "core/report/tracesummary.h"

#include <algorithm>
#include <array>

namespace rundiff {
namespace {

/// "train/loss is 2.3012 in b and 2.3197 in a", with enough digits to distinguish the values.
std::string describeMetricValues(const DivergencePoint& point, const Comparison& comparison)
{
    constexpr int maxDigitCount = 17;
    int digitCount = 5;
    const auto formatsEqually = [&](int precision) {
        return formatSignificant(point.a, precision) == formatSignificant(point.b, precision);
    };
    while (digitCount < maxDigitCount && (formatsEqually(digitCount) || formatsEqually(digitCount - 1))) {
        ++digitCount;
    }
    return translate("Verdict", "%1 is %2 in %3 and %4 in %5")
        .arg(point.metric, formatSignificant(point.b, digitCount), comparison.b, formatSignificant(point.a, digitCount),
             comparison.a);
}

std::string formatUndecidedVerdict(const Comparison& comparison)
{
    const std::int64_t verifiedStep = comparison.lastVerifiedStep.value_or(0);
    switch (comparison.undecidedReason) {
    case UndecidedReason::AmbiguousFirstGap:
        return translate("Verdict", "Undecided: at step %1, %2. That exceeds rounding error, but accumulated rounding "
                                    "error could explain it. Log every step of both runs at full precision, or trace "
                                    "them with rundiff record.")
            .arg(comparison.firstGap->step, describeMetricValues(*comparison.firstGap, comparison));
    case UndecidedReason::LateFirstDifference:
        return translate("Verdict",
                         "Undecided: %1 and %2 are bitwise identical until step %3 and drift apart from "
                         "there. The cause may be a small change in the training or different floating-point "
                         "rounding, for example after a move to other hardware.")
            .arg(comparison.a, comparison.b, comparison.firstDifference->step);
    case UndecidedReason::RelevantSettingDiffers:
        return translate("Verdict", "Undecided: %1 and %2 match within rounding error up to step %3 and then drift "
                                    "apart. Either accumulated rounding error or the changed settings or learning rate "
                                    "could explain that. Rerun %1 with one change at a time.")
            .arg(comparison.a, comparison.b, verifiedStep);
    case UndecidedReason::DriftBeyondNoise:
        return translate("Verdict",
                         "Undecided: %1 and %2 match within rounding error up to step %3, then drift apart by "
                         "more than their step-to-step noise. Accumulated rounding error alone can cause "
                         "that; compare several seeds of each to check.")
            .arg(comparison.a, comparison.b, verifiedStep);
    default:
        return formatSinglePairVerdict(comparison);
    }
}

std::string formatComparedVerdict(const Comparison& comparison)
{
    if (comparison.basis == Basis::Replay && comparison.verdict != Verdict::Identical) {
        return formatReplayVerdict(comparison);
    }
    if (const std::optional<std::string> summary = formatTraceVerdict(comparison)) {
        return *summary;
    }
    if (comparison.basis == Basis::Seeds) {
        return formatSeedVerdict(comparison);
    }
    if (comparison.basis == Basis::SinglePair && comparison.verdict == Verdict::Diverged) {
        return formatSinglePairVerdict(comparison);
    }
    if (comparison.stepMap && comparison.firstDivergence &&
        comparison.firstDivergence->metric == comparison.stepMap->metric) {
        return formatStepAxisVerdict(comparison);
    }
    const std::int64_t lastSharedStep = std::min(comparison.lastStepA, comparison.lastStepB);
    switch (comparison.verdict) {
    case Verdict::Identical:
        return (comparison.isEqualToPrintPrecision
                    ? translate(
                          "Verdict",
                          "Identical: the compared metrics of %1 and %2 match to all logged digits up to step %3.")
                    : translate("Verdict",
                                "Identical: the compared metrics of %1 and %2 are bitwise identical up to step %3."))
            .arg(comparison.a, comparison.b, lastSharedStep);
    case Verdict::Rounding:
        return (comparison.firstGap
                    ? translate("Verdict",
                                "Rounding only: %1 and %2 match within rounding error up to step %3, and within "
                                "step-to-step noise after that.")
                    : translate("Verdict",
                                "Rounding only: %1 and %2 match within rounding error at every step up to %3."))
            .arg(comparison.a, comparison.b,
                 comparison.firstGap ? comparison.lastVerifiedStep.value_or(0) : lastSharedStep);
    case Verdict::Diverged:
        return translate("Verdict", "Diverged at step %1: %2.")
            .arg(comparison.firstDivergence->step, describeMetricValues(*comparison.firstDivergence, comparison));
    default:
        return formatUndecidedVerdict(comparison);
    }
}

std::string describeUnknownMetrics(const Comparison& comparison)
{
    constexpr std::size_t maxNameCount = 4;
    std::string names;
    std::size_t count = 0;
    for (const MetricComparison& metric : comparison.metrics) {
        if (metric.isDeciding && ++count <= maxNameCount + 1) {
            appendToList(names, count <= maxNameCount ? metric.name : "…");
        }
    }
    return translate("Verdict", "The runs share no loss or quality metric, so the verdict is based on unrecognized "
                                "metrics: %1. Select different ones with rundiff compare --metric.")
        .arg(names);
}

std::string formatSection(const TranslatableString& title, const TableRows& rows)
{
    return rows.empty() ? "" : '\n' + title.str() + '\n' + formatTextTable(rows, "  ");
}

TableRows makeCauseRows(std::span<const Cause> causes)
{
    TableRows rows;
    for (const Cause& cause : causes) {
        rows.push_back({cause.id, cause.summary});
        for (const std::string& line : cause.evidence) {
            rows.push_back({"", line});
        }
        for (const SourceDiff& diff : cause.sourceDiffs) {
            rows.push_back({"", diff.summary});
            for (const std::string& line : diff.lines) {
                rows.push_back({"", "  " + line});
            }
        }
        for (const std::string* line : {&cause.advice, &cause.nextAction}) {
            if (!line->empty()) {
                rows.push_back({"", *line});
            }
        }
    }
    return rows;
}

TableRows makeReplayRows(const Comparison& comparison)
{
    TableRows rows;
    if (!comparison.replay) {
        return rows;
    }
    const replay::RunNames names{comparison.a, comparison.b};
    for (const replay::StepFinding& entry : selectShownFindings(*comparison.replay)) {
        const replay::Finding& finding = *entry.finding;
        // The first cause has the evidence of the fault that decides the verdict.
        const bool isExplained = rows.empty() && comparison.basis == Basis::Replay;
        rows.push_back({formatFindingLine(entry, names)});
        if (!finding.isFault()) {
            continue;
        }
        for (const std::string& line : isExplained ? std::vector<std::string>() : listFindingEvidence(finding, names)) {
            rows.push_back({"  " + line});
        }
        for (std::size_t index = 0; index < finding.axes.size() && !finding.factor; ++index) {
            if (finding.axes[index].size > 1) {
                rows.push_back({"  " + formatTextBars(finding.axes[index].errors) + ' ' +
                                formatAxisLabel(finding.axes[index], index)});
            }
        }
    }
    for (const std::string& line : formatReplayTotals(*comparison.replay)) {
        rows.push_back({line});
    }
    return rows;
}

TableRows makeDifferenceRows(const Comparison& comparison)
{
    const std::span shownDifferences = getShownDifferences(comparison);
    TableRows rows;
    for (const Difference& difference : shownDifferences) {
        rows.push_back({difference.key, formatChange(difference)});
    }
    if (const std::size_t omittedCount =
            comparison.differences.size() - shownDifferences.size() + comparison.incidentalDifferences.size()) {
        rows.push_back({"…", translate("Verdict", "%1 omitted as unlikely to matter, such as paths; --json lists all")
                                 .arg(omittedCount)});
    }
    return rows;
}

} // namespace

std::span<const Difference> getShownDifferences(const Comparison& comparison)
{
    constexpr std::ptrdiff_t maxUnlikelyCount = 8;
    const std::vector<Difference>& differences = comparison.differences;
    const auto firstUnlikely = std::ranges::find(differences, Relevance::Unlikely, &Difference::relevance);
    return {differences.begin(),
            differences.end() - firstUnlikely > maxUnlikelyCount ? firstUnlikely : differences.end()};
}

std::string formatOptionalValue(const Value& value)
{
    return value == Value() ? translate("Verdict", "(none)").str() : toString(value);
}

std::string formatChange(const Difference& difference)
{
    return formatOptionalValue(difference.a) + " → " + formatOptionalValue(difference.b);
}

std::string formatVerdict(const Comparison& comparison)
{
    if (comparison.undecidedReason == UndecidedReason::MissingEvidence) {
        return formatMissingEvidenceVerdict(comparison);
    }
    std::string summary = formatComparedVerdict(comparison);
    if (comparison.verdict == Verdict::Undecided && comparison.basis != Basis::Seeds) {
        summary += describePairGap(comparison);
    }
    summary += describeSpike(comparison);
    if (comparison.usesUnknownMetrics) {
        summary += ' ' + describeUnknownMetrics(comparison);
    }
    return summary;
}

std::string formatVerdictLabel(Verdict verdict)
{
    static constexpr std::array labels{translate("Verdict", "identical"), translate("Verdict", "rounding"),
                                       translate("Verdict", "noise"), translate("Verdict", "undecided"),
                                       translate("Verdict", "diverged")};
    return labels.at(static_cast<std::size_t>(verdict)).str();
}

std::string formatStatusLabel(RunStatus status)
{
    static constexpr std::array labels{translate("Status", "imported"), translate("Status", "running"),
                                       translate("Status", "finished"), translate("Status", "cancelled"),
                                       translate("Status", "failed")};
    return labels.at(static_cast<std::size_t>(status)).str();
}

std::vector<std::string> formatCaveats(const Comparison& comparison)
{
    std::vector<std::string> notes = formatTraceCaveats(comparison);
    std::ranges::move(formatReplayCaveats(comparison), std::back_inserter(notes));
    if (comparison.lateStartStep) {
        notes.push_back(
            translate("Verdict", "The runs share no values before step %1.").arg(*comparison.lateStartStep));
    }
    if (comparison.lastStepA != comparison.lastStepB && comparison.basis == Basis::Seeds) {
        notes.push_back(translate("Verdict",
                                  "The runs have different lengths and are compared up to step %1; the longest "
                                  "continues to step %2.")
                            .arg(comparison.lastStepA, comparison.lastStepB));
    } else if (comparison.lastStepA != comparison.lastStepB &&
               !(comparison.trace && comparison.trace->hasEqualLength)) {
        const auto [shorterRun, longerRun] =
            std::minmax({std::pair(comparison.lastStepA, comparison.a), std::pair(comparison.lastStepB, comparison.b)});
        notes.push_back(translate("Verdict", "%1 stops early, at step %2; %3 continues to step %4.")
                            .arg(shorterRun.second, shorterRun.first, longerRun.second, longerRun.first));
    }
    for (const auto& [run, missingMetrics] :
         {std::pair(&comparison.b, &comparison.onlyInA), std::pair(&comparison.a, &comparison.onlyInB)}) {
        if (!missingMetrics->empty()) {
            notes.push_back(translate("Verdict", "%1 does not log %2.").arg(*run, joinWithCommas(*missingMetrics)));
        }
    }
    if (!comparison.unalignedMetrics.empty()) {
        notes.push_back(translate("Verdict", "Not compared, because the runs do not log them at the same steps: %1.")
                            .arg(joinWithCommas(comparison.unalignedMetrics)));
    }
    std::ranges::move(listMissingEvidence(comparison), std::back_inserter(notes));
    if (!comparison.excludedRuns.empty()) {
        notes.push_back(translate("Verdict", "Excluded from the statistics as incomplete: %1.")
                            .arg(joinWithCommas(comparison.excludedRuns)));
    }
    return notes;
}

std::string formatTextReport(const Diagnosis& diagnosis)
{
    const Comparison& comparison = diagnosis.comparison;
    std::string text = toPrintable(formatVerdict(comparison)) + '\n';
    for (const std::string& note : formatCaveats(comparison)) {
        text += toPrintable(note) + '\n';
    }
    TableRows followUpRows;
    if (!diagnosis.replayCommand.empty()) {
        followUpRows.push_back({diagnosis.replayCommand});
    }
    for (const RerunSuggestion& rerun : diagnosis.followUpReruns) {
        followUpRows.push_back({formatRerunCommand(rerun)});
    }
    TableRows originRows;
    for (const std::string& origin : formatErrorOrigins(comparison)) {
        originRows.push_back({origin});
    }
    TableRows metrics;
    for (const MetricComparison& metric : comparison.metrics) {
        metrics.push_back(
            {metric.name == metric.nameInB ? metric.name : metric.name + " = " + metric.nameInB,
             formatMetricVerdict(metric),
             metric.isDeciding ? formatMetricEffect(metric) : translate("Verdict", "(informational)").str()});
    }
    return text + formatSection(translate("Verdict", "Causes"), makeCauseRows(diagnosis.causes)) +
           formatSection(translate("Verdict", "Faults on both sides"), makeCauseRows(diagnosis.sharedCauses)) +
           formatSection(translate("Verdict", "Replay"), makeReplayRows(comparison)) +
           formatSection(translate("Verdict", "Error origins"), originRows) +
           formatSection(translate("Verdict", "Suggested reruns"), followUpRows) +
           formatSection(translate("Verdict", "Differences"), makeDifferenceRows(comparison)) +
           formatSection(translate("Verdict", "Metrics"), metrics);
}

std::string formatTextCheck(const Run& run, std::span<const Cause> causes)
{
    if (!causes.empty()) {
        return formatTextTable(makeCauseRows(causes));
    }
    const TranslatableString messageTemplate =
        run.trace ? translate("Verdict", "No fault found in the curves or the trace of %1.")
                  : translate("Verdict", "No fault found in the curves of %1. It has no trace, so its ranks, data and "
                                         "gradients were not checked.");
    return toPrintable(messageTemplate.arg(run.info.name)) + '\n';
}

} // namespace rundiff
