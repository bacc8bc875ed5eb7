#include "core/report/evidencesummary.h"

#include "core/base/message.h"
#include "core/compare/trace/tracecomparison.h"
#include "core/diagnose/numberformat.h"
#include "core/diagnose/trace/ruletext.h"

#include <span>

namespace rundiff {
namespace {

using EvidenceKind = MissingEvidence::Kind;

constexpr std::size_t maxListedCount = 8;

bool isEmptyRun(const MissingEvidence& evidence)
{
    return evidence.kind == EvidenceKind::MissingMetric && evidence.metric.empty();
}

bool isUncomparedRegression(const MissingEvidence& evidence)
{
    return evidence.kind == EvidenceKind::MetricStoppedEarly && evidence.value != evidence.expectedValue;
}

/// Whether formatCaveats() has a separate line for `evidence`.
bool hasOwnCaveat(const MissingEvidence& evidence, const Comparison& comparison)
{
    switch (evidence.kind) {
    case EvidenceKind::StoppedEarly:
        return comparison.basis != Basis::Seeds && evidence.expectedStep.has_value();
    case EvidenceKind::MissingMetric:
        return comparison.basis != Basis::Seeds || isEmptyRun(evidence);
    case EvidenceKind::NoCommonSteps:
    case EvidenceKind::NotTraced:
        return true;
    default:
        return false;
    }
}

std::string describeUnverifiedAttribute(const Comparison& comparison)
{
    const tracing::TextDifference& difference = comparison.trace->unverifiedAttribute.value();
    const TraceSite& site = difference.site.site;
    return translate("Verdict", "From step %1, %2 of %3 is %4 in %5 and %6 in %7, and rounding error in the module's "
                                "inputs hides the effect.")
        .arg(difference.step, site.slot, rules::formatModuleName(site.module), difference.b, comparison.b, difference.a,
             comparison.a);
}

} // namespace

std::string describeMissingEvidence(const MissingEvidence& evidence, const Comparison& comparison)
{
    const std::int64_t step = evidence.step.value_or(0);
    const std::int64_t expectedStep = evidence.expectedStep.value_or(0);
    if (isEmptyRun(evidence)) {
        return translate("Verdict", "%1 logged no metrics.").arg(evidence.run);
    }
    if (isUncomparedRegression(evidence)) {
        return translate("Verdict", "%1 worsens from %2 to %3 in %4 after step %5, where the baseline ends.")
            .arg(evidence.metric, formatSignificant(evidence.expectedValue, 4), formatSignificant(evidence.value, 4),
                 evidence.referenceRun, step);
    }
    switch (evidence.kind) {
    case EvidenceKind::NonFiniteMetric:
        return (evidence.expectedStep ? translate("Verdict", "%1 is NaN or infinite in %2 from step %3 to %4.")
                                      : translate("Verdict", "%1 is NaN or infinite in %2 from step %3 on."))
            .arg(evidence.metric, evidence.run, step, expectedStep);
    case EvidenceKind::RunFailed:
        return translate("Verdict", "%1 failed after step %2.").arg(evidence.run, step);
    case EvidenceKind::RunCancelled:
        return translate("Verdict", "%1 was cancelled after step %2.").arg(evidence.run, step);
    case EvidenceKind::StillRunning:
        return translate("Verdict", "%1 is still running, at step %2.").arg(evidence.run, step);
    case EvidenceKind::StoppedEarly:
        if (!evidence.expectedStep) {
            return translate("Verdict", "%1 stopped early at step %2, before the training length set by %3.")
                .arg(evidence.run, step, evidence.detail);
        }
        return translate(
                   "Verdict",
                   "%1 stops at step %2 and %3 at step %4, although their step and epoch limits do not explain the difference.")
            .arg(evidence.run, step, evidence.referenceRun, expectedStep);
    case EvidenceKind::OutlierSeed:
        return translate("Verdict",
                         "%1 is an outlier: its last-quarter mean of %2 is %3 vs. %4 for the other seeds of its group.")
            .arg(evidence.run, evidence.metric, formatSignificant(evidence.value, 4),
                 formatSignificant(evidence.expectedValue, 4));
    case EvidenceKind::MissingMetric:
        return translate("Verdict", "%1 has no value of %2, which %3 logs.")
            .arg(evidence.run, evidence.metric, evidence.referenceRun);
    case EvidenceKind::MetricStoppedEarly:
        return translate("Verdict", "%1 stops logging %2 at step %3, and %4 logs it up to step %5.")
            .arg(evidence.run, evidence.metric, step, evidence.referenceRun, expectedStep);
    case EvidenceKind::NoCommonSteps:
        return translate("Verdict", "%1 was not compared, since the runs log it at different steps.")
            .arg(evidence.metric);
    case EvidenceKind::EvaluationNotCompared:
        return translate("Verdict",
                         "The evaluations were not compared, since their samples, RNG states or steps differ.")
            .str();
    case EvidenceKind::NotTraced:
        return translate("Verdict", "The trace of %1 is incomplete and may miss a difference. %2")
            .arg(evidence.run, localizeMessage(evidence.detail));
    case EvidenceKind::UnverifiedOption:
        return translate("Verdict", "At step %1, %2 is %3 in %4 and %5 in %6. That is a bug unless the script derives "
                                    "the value from evaluation results.")
            .arg(step, evidence.metric, formatSignificant(evidence.value, 7), evidence.run,
                 formatSignificant(evidence.expectedValue, 7), evidence.referenceRun);
    case EvidenceKind::UnverifiedAttribute:
        return describeUnverifiedAttribute(comparison);
    }
    return {};
}

std::string formatMissingEvidenceAdvice(const MissingEvidence& evidence, const Comparison& comparison)
{
    if (isUncomparedRegression(evidence)) {
        return translate("Verdict", "Use a baseline with the same number of steps.").str();
    }
    if (evidence.kind == EvidenceKind::StoppedEarly && !evidence.expectedStep) {
        return translate("Verdict", "Compare a run that finished.").str();
    }
    switch (isEmptyRun(evidence) ? EvidenceKind::OutlierSeed : evidence.kind) {
    case EvidenceKind::NonFiniteMetric:
        return translate("Verdict", "To exclude this metric, select the others with rundiff compare --metric.").str();
    case EvidenceKind::RunFailed:
    case EvidenceKind::RunCancelled:
        return translate("Verdict", "Compare a run that finished.").str();
    case EvidenceKind::StillRunning:
        return translate("Verdict", "Compare again after the run has finished.").str();
    case EvidenceKind::StoppedEarly:
        return translate("Verdict", "Compare complete runs. If one side is shorter by design, make it the baseline.")
            .str();
    case EvidenceKind::OutlierSeed:
        return translate("Verdict", "Inspect the outlier run, or exclude it from its group.").str();
    case EvidenceKind::MissingMetric:
        return translate("Verdict", "If the metric has a different name in that run, use --pair; otherwise select the "
                                    "metrics to compare with rundiff compare --metric.")
            .str();
    case EvidenceKind::MetricStoppedEarly:
    case EvidenceKind::NoCommonSteps:
        return translate("Verdict",
                         "Log the metric at the same steps, or select the other metrics with rundiff compare --metric.")
            .str();
    case EvidenceKind::EvaluationNotCompared:
        return translate(
                   "Verdict",
                   "Use the same evaluation data, RNG state and steps in both runs, or select a training metric with rundiff compare --metric.")
            .str();
    case EvidenceKind::NotTraced:
        return translate("Verdict", "To compare only logged metrics, use rundiff compare --metric.").str();
    case EvidenceKind::UnverifiedOption:
        return (comparison.trace && comparison.trace->isLockstep
                    ? translate("Verdict", "Check how the script sets this option.")
                    : translate("Verdict", "Rerun with --lockstep to verify the remaining steps."))
            .str();
    case EvidenceKind::UnverifiedAttribute:
        return translate("Verdict", "Use the same value in both runs, or record both with the same kernels to measure "
                                    "its effect.")
            .str();
    }
    return {};
}

std::string formatMissingEvidenceVerdict(const Comparison& comparison)
{
    const MissingEvidence& firstEvidence = comparison.missingEvidence.front();
    const std::string reason = describeMissingEvidence(firstEvidence, comparison);
    const std::string advice = formatMissingEvidenceAdvice(firstEvidence, comparison);
    if (comparison.verdict == Verdict::Diverged) {
        return translate("Verdict", "Diverged at step %1: %2 %3").arg(comparison.firstDivergence->step, reason, advice);
    }
    return (comparison.comparedVerdict < Verdict::Undecided
                ? translate("Verdict", "Undecided: %1 The available data shows no divergence. %2")
                : translate("Verdict", "Undecided: %1 %2"))
        .arg(reason, advice);
}

std::vector<std::string> listMissingEvidence(const Comparison& comparison)
{
    std::vector<std::string> notes;
    std::size_t count = 0;
    for (const MissingEvidence& evidence :
         std::span(comparison.missingEvidence)
             .subspan(comparison.undecidedReason == UndecidedReason::MissingEvidence ? 1 : 0)) {
        if (!hasOwnCaveat(evidence, comparison) && ++count <= maxListedCount) {
            notes.push_back(describeMissingEvidence(evidence, comparison));
        }
    }
    if (count > maxListedCount) {
        notes.push_back(translate("Verdict", "Additional missing-evidence entries, listed by --json: %1.")
                            .arg(count - maxListedCount));
    }
    return notes;
}

} // namespace rundiff
