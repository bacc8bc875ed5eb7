#include "core/compare/evidence/evidencegate.h"

#include "core/compare/align/lognormalization.h"
#include "core/compare/evidence/completeness.h"
#include "core/compare/evidence/uncomparedtail.h"
#include "core/compare/trace/tracecomparison.h"
#include "core/run/untraced.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace rundiff {
namespace {

using Kind = MissingEvidence::Kind;
using MissingEvidenceList = std::vector<MissingEvidence>;
using Group = std::span<const Run>;

void appendEntries(MissingEvidenceList& entries, MissingEvidenceList newEntries)
{
    std::ranges::move(newEntries, std::back_inserter(entries));
}

void checkStatus(const Run& run, MissingEvidenceList& entries)
{
    const RunInfo& info = run.info;
    std::optional<Kind> kind;
    if (info.status == RunStatus::Running) {
        kind = Kind::StillRunning;
    } else if (info.status == RunStatus::Failed) {
        kind = Kind::RunFailed;
    } else if (info.status == RunStatus::Cancelled && !info.stoppedOnRequest) {
        kind = Kind::RunCancelled;
    }
    if (kind) {
        entries.push_back({.kind = *kind, .run = info.name, .step = getRunLength(run), .detail = info.failure});
    }
}

/// Checks each run against the longest of its group, and the longest of B against that of A.
void checkCompleteness(Group a, Group b, const CompareOptions& options, const Comparison& comparison,
                       MissingEvidenceList& entries)
{
    const CompletenessCheck check(comparison, options);
    const Run& longestA = *std::ranges::max_element(a, {}, getRunLength);
    const Run& longestB = *std::ranges::max_element(b, {}, getRunLength);
    appendEntries(entries, check.checkRuns(longestA, longestB, options.pairs));
    for (const auto& [group, longestRun] : {std::pair(b, &longestB), std::pair(a, &longestA)}) {
        for (const Run& run : group) {
            if (&run != longestRun) {
                appendEntries(entries, check.checkRuns(*longestRun, run, {}));
            }
        }
    }
}

/// Whether only one run evaluates within the steps that both have, other than at the end of the shorter.
bool hasUnmatchedEvaluation(const Trace& a, const Trace& b)
{
    const std::size_t stepCount = std::min(a.steps.size(), b.steps.size());
    const bool areEquallyLong = a.steps.size() == b.steps.size();
    bool isUnmatched = false;
    for (std::size_t step = 0; step < stepCount; ++step) {
        const bool hasEvaluationA = a.steps[step].getPhase(Phase::Eval).hash != 0;
        const bool hasEvaluationB = b.steps[step].getPhase(Phase::Eval).hash != 0;
        if (hasEvaluationA && hasEvaluationB) {
            return false;
        }
        isUnmatched |= hasEvaluationA != hasEvaluationB && (areEquallyLong || step + 1 < stepCount);
    }
    return isUnmatched;
}

void checkTraces(const Run& a, const Run& b, const tracing::TraceComparison& traceComparison, bool isIdentical,
                 MissingEvidenceList& entries)
{
    if (traceComparison.evaluationDiffers || hasUnmatchedEvaluation(*a.trace, *b.trace)) {
        entries.push_back({.kind = Kind::EvaluationNotCompared});
    }
    for (const Run* run : {&b, &a}) {
        for (const Message& omission : run->trace->omissions) {
            if (mayHideDifference(omission, run->info, isIdentical)) {
                entries.push_back({.kind = Kind::NotTraced, .run = run->info.name, .detail = omission});
            }
        }
    }
    if (const std::optional<tracing::TraceDivergence>& option = traceComparison.unverifiedOption) {
        const std::string& slot = option->site.site.slot;
        entries.push_back({.kind = Kind::UnverifiedOption,
                           .run = b.info.name,
                           .referenceRun = a.info.name,
                           .metric = slot.substr(slot.rfind('.') + 1),
                           .step = option->location.step,
                           .value = option->location.b,
                           .expectedValue = option->location.a});
    }
    if (const std::optional<tracing::TextDifference>& attribute = traceComparison.unverifiedAttribute) {
        entries.push_back({.kind = Kind::UnverifiedAttribute,
                           .run = b.info.name,
                           .referenceRun = a.info.name,
                           .metric = attribute->site.site.slot,
                           .step = attribute->step});
    }
}

/// Sorts by severity and keeps the first entry for each run and metric, which implies the others.
void removeRedundantEntries(MissingEvidenceList& entries)
{
    std::ranges::stable_sort(entries, {}, &MissingEvidence::kind);
    std::set<std::pair<std::string, std::string>> reportedKeys;
    std::erase_if(entries, [&](const MissingEvidence& entry) {
        if (entry.kind >= Kind::EvaluationNotCompared) {
            return false;
        }
        const bool isNew = reportedKeys.emplace(entry.run, entry.metric).second;
        if (!entry.metric.empty()) {
            // NoCommonSteps has no run.
            reportedKeys.emplace("", entry.metric);
        }
        return !isNew;
    });
}

/// The point at which one run's metric is NaN and the other's is finite, if `entry` reports one.
std::optional<DivergencePoint> findNanDivergence(const Run& a, const Run& b, const MissingEvidence& entry)
{
    const bool isInB = entry.run == b.info.name;
    // Non-finite values that end at `expectedStep` may be placeholders.
    const bool endsNonFinite = entry.kind == Kind::NonFiniteMetric && !entry.expectedStep;
    const Series* series = endsNonFinite ? (isInB ? a : b).findSeries(entry.metric) : nullptr;
    if (!series) {
        return std::nullopt;
    }
    const Points& points = series->points;
    const std::size_t row = std::ranges::lower_bound(points.steps, *entry.step) - points.steps.begin();
    if (row == points.size() || points.steps[row] != entry.step || !std::isfinite(points.values[row])) {
        return std::nullopt;
    }
    return isInB ? DivergencePoint{*entry.step, entry.metric, points.values[row], std::nan("")}
                 : DivergencePoint{*entry.step, entry.metric, std::nan(""), points.values[row]};
}

} // namespace

EvidenceGateResult EvidenceGate::findMissingEvidence(const Comparison& comparison, Verdict comparedVerdict) const
{
    MissingEvidenceList entries;
    for (const Group group : {b, a}) {
        std::ranges::for_each(group, [&](const Run& run) { checkStatus(run, entries); });
    }
    // A running job may still log what it lacks.
    if (std::ranges::count(entries, Kind::StillRunning, &MissingEvidence::kind) == 0) {
        checkCompleteness(a, b, options, comparison, entries);
        if (comparison.trace && options.metrics.empty()) {
            checkTraces(a.front(), b.front(), *comparison.trace, comparedVerdict == Verdict::Identical, entries);
        }
        if (comparison.basis == Basis::Replay) {
            // The replay has measured the attribute's effect.
            std::erase_if(entries,
                          [](const MissingEvidence& entry) { return entry.kind == Kind::UnverifiedAttribute; });
        }
        if (comparedVerdict < Verdict::Undecided) {
            appendEntries(entries, findUncomparedRegressions(a, b, comparison));
        }
        appendEntries(entries, outlierSeeds);
    } else if (options.allowRunning) {
        return {};
    }
    removeRedundantEntries(entries);
    std::optional<DivergencePoint> nanDivergence =
        entries.empty() ? std::nullopt : findNanDivergence(a.front(), b.front(), entries.front());
    return {std::move(entries), std::move(nanDivergence)};
}

} // namespace rundiff
