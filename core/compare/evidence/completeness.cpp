#include "core/compare/evidence/completeness.h"

#include "core/base/stringmatch.h"
#include "core/compare/align/alignment.h"
#include "core/compare/align/metricselection.h"
#include "core/compare/align/nonfinitetail.h"
#include "core/compare/evidence/runlength.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace rundiff {
namespace {

using Kind = MissingEvidence::Kind;
using MissingEvidenceList = std::vector<MissingEvidence>;

struct CheckedRun {
    const Run& run;
    /// The required metrics that both runs have, in the same order on both sides.
    std::vector<const Series*> pairedSeries;
    /// The required metrics that only this run has.
    std::vector<const Series*> unpairedSeries;
    RunProgress progress;
    /// The run is the shorter one, so it is not expected to have the other run's later points.
    bool isTruncated = false;
};

RunProgress measureProgress(const CheckedRun& side, const CheckedRun& otherSide)
{
    const auto densestSeries =
        std::ranges::max_element(side.pairedSeries, {}, [](const Series* series) { return series->points.size(); });
    RunProgress progress{.firstStep = (*densestSeries)->points.steps.front(),
                         .lastStep = (*densestSeries)->points.steps.back(),
                         .coveredStep = getCoveredStep(
                             **densestSeries, *otherSide.pairedSeries[densestSeries - side.pairedSeries.begin()]),
                         .interval = getLoggingInterval(**densestSeries)};
    for (const Series* series : side.pairedSeries) {
        progress.lastStep = std::max(progress.lastStep, series->points.steps.back());
    }
    progress.coveredStep = std::max(progress.coveredStep, static_cast<double>(progress.lastStep));
    return progress;
}

/// Whether `side` ran long enough to log the point that `otherSide` has at `step` of `series`.
bool isPointExpected(const CheckedRun& side, const CheckedRun& otherSide, const Series& series, std::int64_t step)
{
    if (!side.isTruncated) {
        return true;
    }
    // A series that ends in the first half of its run counts epochs, or another unit of its own.
    const double scale = (static_cast<double>(otherSide.progress.lastStep) + 1) /
                         std::max(1.0, static_cast<double>(series.points.steps.back()) + 1);
    const double runStep = (static_cast<double>(step) + 1) * (scale > 2 ? scale : 1) - 1;
    // A job that Rundiff stopped may not have flushed its logs.
    return !side.run.info.stoppedOnRequest && runStep < static_cast<double>(side.progress.lastStep);
}

std::int64_t getFirstMeasuredStep(const Series& series)
{
    return series.points.steps[findFirstMeasuredRow(series)];
}

bool isFirstPointExpected(const CheckedRun& side, const CheckedRun& otherSide, const Series& series)
{
    return isPointExpected(side, otherSide, series, getFirstMeasuredStep(series));
}

MissingEvidence makeMissingEvidence(Kind kind, const CheckedRun& side, const CheckedRun& otherSide,
                                    const std::string& metric = {})
{
    return {.kind = kind, .run = side.run.info.name, .referenceRun = otherSide.run.info.name, .metric = metric};
}

/// The first step at which `series` is NaN and `finiteSeries` is finite.
std::optional<std::int64_t> findOneSidedNan(const Series& series, const Series& finiteSeries)
{
    for (std::size_t row = 0; row < finiteSeries.points.size(); ++row) {
        if (std::isfinite(finiteSeries.points.values[row]) &&
            std::ranges::binary_search(series.points.steps, finiteSeries.points.steps[row])) {
            return finiteSeries.points.steps[row];
        }
    }
    return std::nullopt;
}

void checkUnpairedMetrics(const CheckedRun& side, const CheckedRun& otherSide, MissingEvidenceList& entries)
{
    for (const Series* series : otherSide.unpairedSeries) {
        const Series* sideSeries = side.run.findSeries(series->name);
        const bool isAllNan = sideSeries && findFirstMeasuredRow(*sideSeries) == sideSeries->points.size();
        if (const auto step = isAllNan ? findOneSidedNan(*sideSeries, *series) : std::nullopt) {
            entries.push_back(makeMissingEvidence(Kind::NonFiniteMetric, side, otherSide, series->name));
            entries.back().step = step;
        } else if (isFirstPointExpected(side, otherSide, *series)) {
            entries.push_back(makeMissingEvidence(Kind::MissingMetric, side, otherSide, series->name));
        }
    }
}

void checkNonFiniteEnds(const CheckedRun& side, const CheckedRun& otherSide, MissingEvidenceList& entries)
{
    for (std::size_t index = 0; index < side.pairedSeries.size(); ++index) {
        const Series& series = *side.pairedSeries[index];
        const std::optional<std::int64_t> step = findNonFiniteTail(series);
        // Some loggers end every run with one row of NaN.
        const bool isClosingRow = step == series.points.steps.back() && series.points.size() > 1 &&
                                  findNonFiniteTail(*otherSide.pairedSeries[index]);
        if (step && !isClosingRow) {
            entries.push_back(makeMissingEvidence(Kind::NonFiniteMetric, side, otherSide, series.name));
            entries.back().step = step;
        }
    }
}

struct RowRange {
    std::size_t begin = 0;
    std::size_t end = 0;
};

/// The first range of non-finite values from `firstStep` on that exceeds `fraction` of `series` and is not its tail.
std::optional<RowRange> findNonFiniteRange(const Series& series, double fraction, std::int64_t firstStep)
{
    const std::vector<double>& values = series.points.values;
    const std::vector<std::int64_t>& steps = series.points.steps;
    const std::size_t firstRow = std::ranges::lower_bound(steps, firstStep) - steps.begin();
    // A single value may be an overflow that a loss scaler skips.
    const std::size_t minCount =
        std::max<std::size_t>(2, static_cast<std::size_t>(fraction * static_cast<double>(values.size())) + 1);
    // Every range of `minCount` rows contains one of these rows.
    for (std::size_t row = firstRow; row < values.size(); row += minCount) {
        if (std::isfinite(values[row])) {
            continue;
        }
        RowRange range{row, row};
        while (range.begin > firstRow && !std::isfinite(values[range.begin - 1])) {
            --range.begin;
        }
        while (range.end < values.size() && !std::isfinite(values[range.end])) {
            ++range.end;
        }
        if (range.end < values.size() && range.end - range.begin >= minCount) {
            return range;
        }
    }
    return std::nullopt;
}

/// The statistics skip non-finite values, and a pair is compared only at its common steps.
void checkNonFiniteRanges(const CheckedRun& side, const CheckedRun& otherSide, MissingEvidenceList& entries)
{
    // NaN before a run's first measurement is a placeholder, as in the log of a resumed run.
    std::int64_t firstRunStep = std::numeric_limits<std::int64_t>::max();
    for (const Series* series : side.pairedSeries) {
        firstRunStep = std::min(firstRunStep, getFirstMeasuredStep(*series));
    }
    for (std::size_t index = 0; index < side.pairedSeries.size(); ++index) {
        const Series& series = *side.pairedSeries[index];
        const Series& reference = *otherSide.pairedSeries[index];
        const std::optional<RowRange> range =
            findNonFiniteRange(series, toleratedShortfall, std::max(firstRunStep, getFirstMeasuredStep(reference)));
        // A metric with such ranges in both runs is intermittently undefined, like a mean over zero episodes.
        if (range && isPointExpected(otherSide, side, series, series.points.steps[range->end]) &&
            !findNonFiniteRange(reference, toleratedShortfall / 2, reference.points.steps.front())) {
            entries.push_back(makeMissingEvidence(Kind::NonFiniteMetric, side, otherSide, series.name));
            entries.back().step = series.points.steps[range->begin];
            entries.back().expectedStep = series.points.steps[range->end - 1];
        }
    }
}

void checkSeriesEnds(const CheckedRun& side, const CheckedRun& otherSide, MissingEvidenceList& entries)
{
    for (std::size_t index = 0; index < side.pairedSeries.size(); ++index) {
        const Series& series = *side.pairedSeries[index];
        const Series& reference = *otherSide.pairedSeries[index];
        const std::vector<std::int64_t>& steps = reference.points.steps;
        const double coveredStep = getCoveredStep(series, reference);
        const auto firstMissingStep = std::ranges::upper_bound(steps, coveredStep, std::less());
        if (firstMissingStep == steps.end() || !isPointExpected(side, otherSide, reference, *firstMissingStep)) {
            continue;
        }
        // Every evaluation is required. A training metric may lack its last point, or several at the end of the run,
        // since some loggers write NaN as null. A "best" metric is logged only when it improves.
        const bool runContinues = firstMissingStep + 1 != steps.end() && firstMissingStep[1] <= side.progress.lastStep;
        const bool isIncomplete = isValidationMetric(series.name) || runContinues ||
                                  isShort({.coveredStep = coveredStep}, {steps.front(), steps.back()});
        if (isIncomplete && !containsTokens(series.name, {"best"})) {
            entries.push_back(makeMissingEvidence(Kind::MetricStoppedEarly, side, otherSide, series.name));
            entries.back().step = series.points.steps.back();
            entries.back().expectedStep = steps.back();
        }
    }
}

/// Loggers may use a different step unit than the traces.
bool hasEqualTraceLengths(const Run& a, const Run& b)
{
    return a.trace && b.trace && a.trace->steps.size() == b.trace->steps.size();
}

} // namespace

CompletenessCheck::CompletenessCheck(const Comparison& comparison, const CompareOptions& options)
    : m_requestedNames(options.metrics.begin(), options.metrics.end()),
      m_unalignedNames(comparison.unalignedMetrics.begin(), comparison.unalignedMetrics.end())
{
    for (const MetricComparison& metric : comparison.metrics) {
        if (metric.isDeciding) {
            m_decidingNames.insert({metric.name, metric.nameInB});
        }
    }
    if (options.metrics.empty()) {
        m_lastRequiredRole = comparison.usesUnknownMetrics ? MetricRole::Other : MetricRole::Quality;
    }
}

bool CompletenessCheck::isRequired(const MetricSeries& series) const
{
    const std::string& name = series.front()->name;
    const bool isPaired = series.size() > 1;
    // Only a traced run has the trace's own loss.
    if (!isPaired && name == traceLossName) {
        return false;
    }
    return m_requestedNames.contains(name) || (isPaired && m_decidingNames.contains(name)) ||
           inferRole(series) <= m_lastRequiredRole;
}

MissingEvidenceList CompletenessCheck::checkRuns(const Run& reference, const Run& run, const MetricPairs& pairs) const
{
    CheckedRun a{reference};
    CheckedRun b{run};
    const std::vector<std::string> namesA = listMeasuredMetrics(reference);
    const std::vector<std::string> namesB = listMeasuredMetrics(run);
    std::set<std::string_view> unpairedA(namesA.begin(), namesA.end());
    std::set<std::string_view> unpairedB(namesB.begin(), namesB.end());
    for (const auto& [nameA, nameB] : matchMetrics(namesA, namesB, pairs)) {
        unpairedA.erase(nameA);
        unpairedB.erase(nameB);
        if (const MetricSeries series{reference.findSeries(nameA), run.findSeries(nameB)}; isRequired(series)) {
            a.pairedSeries.push_back(series[0]);
            b.pairedSeries.push_back(series[1]);
        }
    }
    for (const auto& [side, names] : {std::pair(&a, &unpairedA), std::pair(&b, &unpairedB)}) {
        for (const std::string_view name : *names) {
            if (const Series* series = side->run.findSeries(name); isRequired({series})) {
                side->unpairedSeries.push_back(series);
            }
        }
    }

    MissingEvidenceList entries;
    if (!a.pairedSeries.empty()) {
        a.progress = measureProgress(a, b);
        b.progress = measureProgress(b, a);
    }
    const auto isRequested = [](const CheckedRun& side, const CheckedRun& otherSide) {
        return side.progress.lastStep <= otherSide.progress.lastStep &&
               isShortOnRequest(side.run.info, side.progress, otherSide.run.info, otherSide.progress);
    };
    // A baseline with a single step shows no training.
    a.isTruncated =
        isRequested(a, b) || (isShort(a.progress, b.progress) && a.progress.firstStep < a.progress.lastStep);
    b.isTruncated = isRequested(b, a);
    if (!b.isTruncated && isShort(b.progress, a.progress) && !hasEqualTraceLengths(reference, run)) {
        b.isTruncated = true;
        entries.push_back(makeMissingEvidence(Kind::StoppedEarly, b, a));
        entries.back().step = b.progress.lastStep;
        entries.back().expectedStep = a.progress.lastStep;
    } else if (auto setting = findUnreachedLimit(run.info, b.progress, reference.info, a.progress)) {
        entries.push_back(makeMissingEvidence(Kind::StoppedEarly, b, a));
        entries.back().step = b.progress.lastStep;
        entries.back().detail = std::move(*setting);
    }
    for (const auto& [side, otherSide] : {std::pair(&b, &a), std::pair(&a, &b)}) {
        checkNonFiniteEnds(*side, *otherSide, entries);
        checkNonFiniteRanges(*side, *otherSide, entries);
        checkUnpairedMetrics(*side, *otherSide, entries);
        checkSeriesEnds(*side, *otherSide, entries);
    }
    for (std::size_t index = 0; index < a.pairedSeries.size(); ++index) {
        if (m_unalignedNames.contains(a.pairedSeries[index]->name) &&
            isFirstPointExpected(b, a, *a.pairedSeries[index]) && isFirstPointExpected(a, b, *b.pairedSeries[index])) {
            entries.push_back({.kind = Kind::NoCommonSteps, .metric = a.pairedSeries[index]->name});
        }
    }
    return entries;
}

} // namespace rundiff
