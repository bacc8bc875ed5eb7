#include "core/report/curvesummary.h"

#include "core/base/translation.h"
#include "core/report/textreport.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace rundiff {
namespace {

/// How B converges relative to A. Empty if that is unknown or the difference may be noise.
std::string describeConvergence(const MetricComparison& metric)
{
    static constexpr std::array phrases{
        TranslatableString(),
        translate("Verdict", "converges to the same value"),
        translate("Verdict", "converges to the same value more slowly"),
        translate("Verdict", "converges to the same value faster"),
        translate("Verdict", "is worse, but has not converged"),
        translate("Verdict", "is better, but the baseline has not converged"),
        translate("Verdict", "converges to a worse value"),
        translate("Verdict", "converges to a better value"),
    };
    if (metric.verdict != Verdict::Diverged || !metric.effect ||
        metric.effect->convergence == ConvergenceOutcome::Unknown) {
        return {};
    }
    const EffectSize& effect = *metric.effect;
    const std::string phrase = phrases.at(static_cast<std::size_t>(effect.convergence)).str();
    return std::abs(std::log(effect.slowdown.value_or(1))) > 0.2
               ? translate("Verdict", "%1 (%2 times the steps)").arg(phrase, formatSignificant(*effect.slowdown, 2))
               : phrase;
}

/// Prefers a validation metric, provided that its verdict agrees with the comparison's.
const MetricComparison& selectOutcomeMetric(const Comparison& comparison)
{
    const MetricComparison& decisiveMetric = comparison.metrics.at(comparison.decisiveMetricIndex);
    const bool isUndecidedPair = comparison.basis != Basis::Seeds && comparison.verdict == Verdict::Undecided;
    const auto computePriority = [&](const MetricComparison& metric) {
        const bool isDecisive = &metric == &decisiveMetric;
        const bool isEligible = metric.isDeciding && metric.effect &&
                                (isDecisive || isUndecidedPair || metric.verdict == Verdict::Diverged);
        return std::tuple(!isEligible, !isValidationMetric(metric.name), !isDecisive);
    };
    const MetricComparison& bestMetric = *std::ranges::min_element(comparison.metrics, {}, computePriority);
    return bestMetric.isDeciding && bestMetric.effect ? bestMetric : decisiveMetric;
}

std::string describeOnset(const Comparison& comparison)
{
    const std::optional<OnsetInterval>& onset = comparison.metrics.at(comparison.decisiveMetricIndex).onset;
    const DivergencePoint& point = *comparison.firstDivergence;
    if (onset && onset->earliest == onset->latest) {
        return translate("Verdict", "Diverged by step %1, in %2.").arg(point.step, point.metric);
    }
    return onset ? translate("Verdict", "Diverged at about step %1 (between %2 and %3), in %4.")
                       .arg(point.step, onset->earliest, onset->latest, point.metric)
                 : translate("Verdict", "Diverged at step %1, where %2 becomes NaN or blows up in one run.")
                       .arg(point.step, point.metric);
}

/// Explains a divergence in variance, which the mean values do not show.
std::string describeNoiseRatio(const Comparison& comparison)
{
    const auto metric = std::ranges::find_if(
        comparison.metrics, [](const MetricComparison& candidate) { return candidate.noiseRatio.has_value(); });
    if (metric == comparison.metrics.end()) {
        return {};
    }
    const double ratio = *metric->noiseRatio;
    return ' ' + translate("Verdict", "The step-to-step noise of %1 is up to %2 times as large in %3 as in %4.")
                     .arg(metric->name, formatSignificant(std::max(ratio, 1 / ratio), 2),
                          ratio > 1 ? comparison.b : comparison.a, ratio > 1 ? comparison.a : comparison.b);
}

/// B relative to A: "4.1% higher", or the absolute difference if one is zero or their signs differ.
std::string formatGap(double a, double b)
{
    if (a == b) {
        return translate("Verdict", "equal").str();
    }
    const std::string magnitude =
        a * b > 0 ? formatSignificant(100 * std::abs(b / a - 1), 2) + '%' : formatSignificant(std::abs(b - a), 3);
    return (b > a ? translate("Verdict", "%1 higher") : translate("Verdict", "%1 lower")).arg(magnitude);
}

/// If so, the final difference and the seed standard deviation are undefined.
bool endsInNan(const MetricComparison& metric)
{
    return metric.effect && std::isnan(metric.effect->finalMeanB - metric.effect->finalMeanA);
}

std::string describeFinalValues(const MetricComparison& metric, const Comparison& comparison)
{
    if (!metric.effect) {
        return {};
    }
    const EffectSize& effect = *metric.effect;
    std::string finalValue = formatSignificant(effect.lastValueB, 4);
    if (!endsInNan(metric)) {
        finalValue = translate("Verdict", "%1 (%2)").arg(finalValue, formatGap(effect.lastValueA, effect.lastValueB));
    }
    const std::string convergence = describeConvergence(metric);
    const TranslatableString messageTemplate = convergence.empty()
                                                   ? translate("Verdict", "Final %1 is %2 in %3 vs. %4 in %5.")
                                                   : translate("Verdict", "%3 %6: final %1 is %2 vs. %4 in %5.");
    return ' ' + messageTemplate.arg(metric.name, finalValue, comparison.b, formatSignificant(effect.lastValueA, 4),
                                     comparison.a, convergence);
}

} // namespace

std::string formatSeedVerdict(const Comparison& comparison)
{
    const MetricComparison& metric = selectOutcomeMetric(comparison);
    const SeedEvidence& seeds = *metric.seeds;
    std::string evidence = describeFinalValues(metric, comparison);
    if (!endsInNan(metric)) {
        evidence +=
            ' ' + translate("Verdict",
                            "The last-quarter mean is %6 vs. %7, a difference of %1 seed standard deviations (SD "
                            "%2, %3 vs. %4 seeds, p = %5).")
                      .arg(formatSignificant(std::abs(seeds.standardizedGap), 2),
                           formatSignificant(seeds.standardDeviation, 3), comparison.runCountB, comparison.runCountA,
                           formatSignificant(seeds.pValue, 2), formatSignificant(metric.effect->finalMeanB, 4),
                           formatSignificant(metric.effect->finalMeanA, 4));
    }
    if (comparison.verdict == Verdict::Diverged) {
        return describeOnset(comparison) + describeNoiseRatio(comparison) + evidence;
    }
    const TranslatableString messageTemplate =
        comparison.verdict == Verdict::Noise
            ? translate("Verdict", "Noise: the difference between the groups is within seed variance, and a final "
                                   "difference above %1 is ruled out.")
            : translate("Verdict",
                        "Undecided: seed variance may explain the difference, but a true difference of up to "
                        "%1 is not ruled out. About %2 seeds per side are needed.");
    return messageTemplate.arg(formatSignificant(seeds.gapUpperBound, 3), seeds.requiredSeedCount) + evidence;
}

std::string describePairGap(const Comparison& comparison)
{
    if (comparison.metrics.empty()) {
        return {};
    }
    const MetricComparison& metric = selectOutcomeMetric(comparison);
    std::string text = describeFinalValues(metric, comparison);
    // The last value of a training metric is from a single batch, so add the mean.
    if (metric.effect && !endsInNan(metric) && !isValidationMetric(metric.name)) {
        const EffectSize& effect = *metric.effect;
        text += ' ' + translate("Verdict", "The last-quarter mean is %1 (%2) vs. %3.")
                          .arg(formatSignificant(effect.finalMeanB, 4), formatGap(effect.finalMeanA, effect.finalMeanB),
                               formatSignificant(effect.finalMeanA, 4));
    }
    return text;
}

std::string formatSinglePairVerdict(const Comparison& comparison)
{
    if (comparison.verdict == Verdict::Diverged) {
        return describeOnset(comparison) + describeNoiseRatio(comparison) + describePairGap(comparison) + ' ' +
               translate(
                   "Verdict",
                   "The difference exceeds typical seed variance, but one seed per configuration cannot exclude seed variance.")
                   .str();
    }
    if (comparison.commonStart == CommonStart::None || !comparison.firstGap) {
        return translate("Verdict", "Undecided: %1 and %2 differ from the first step, so seed variance may explain the "
                                    "difference. Use the same seed and RNG state in both runs to find the first "
                                    "divergent step, or compare several seeds of each.")
            .arg(comparison.a, comparison.b);
    }
    const TranslatableString messageTemplate =
        comparison.commonStart == CommonStart::SameSeed
            ? translate("Verdict", "Undecided: %1 and %2 have the same seed, but differ from step %3.")
            : translate("Verdict", "Undecided: %1 and %2 match at first, but differ from step %3.");
    return messageTemplate.arg(comparison.a, comparison.b, comparison.firstGap->step) + ' ' +
           translate(
               "Verdict",
               "The difference appears too early to distinguish a bug from rounding error or a different RNG state. Trace both runs with rundiff record, or compare several seeds of each.")
               .str();
}

std::string describeSpike(const Comparison& comparison)
{
    if (!comparison.spike) {
        return {};
    }
    return ' ' + translate("Verdict", "%1 has a loss spike at step %2: %3 rises from %4 to %5 and then recovers.")
                     .arg(comparison.spike->run, comparison.spike->step, comparison.spike->metric,
                          formatSignificant(comparison.spike->baseLevel, 3),
                          formatSignificant(comparison.spike->peak, 3));
}

std::string formatStepAxisVerdict(const Comparison& comparison)
{
    return translate("Verdict", "Diverged in the step counter: %1 logs the values of %2 at different steps. After "
                                "aligning the steps, %3 matches within rounding error up to step %4.")
        .arg(comparison.b, comparison.a, comparison.stepMap->metric, comparison.stepMap->lastMatchingStep);
}

std::string formatMetricVerdict(const MetricComparison& metric)
{
    if (!metric.isDeciding && metric.verdict == Verdict::Undecided) {
        return translate("Verdict", "mean %1 → %2")
            .arg(formatSignificant(metric.meanA, 4), formatSignificant(metric.meanB, 4));
    }
    if (!metric.firstDivergence) {
        return formatVerdictLabel(metric.verdict);
    }
    return (metric.onset ? translate("Verdict", "diverged at about step %1")
                         : translate("Verdict", "diverged at step %1"))
        .arg(metric.firstDivergence->step);
}

std::string formatMetricEffect(const MetricComparison& metric)
{
    if (!metric.effect) {
        return {};
    }
    const EffectSize& effect = *metric.effect;
    if (endsInNan(metric)) {
        return formatSignificant(effect.lastValueA, 4) + " → " + formatSignificant(effect.lastValueB, 4);
    }
    std::string difference = (effect.finalMeanB > effect.finalMeanA ? "+" : "") +
                             formatSignificant(effect.finalMeanB - effect.finalMeanA, 3);
    if (metric.seeds) {
        difference = translate("Verdict", "%1, %2 seed SDs")
                         .arg(difference, formatSignificant(std::abs(metric.seeds->standardizedGap), 2));
    }
    const std::string convergence = describeConvergence(metric);
    return (convergence.empty() ? translate("Verdict", "last-quarter mean %1 → %2 (%3)")
                                : translate("Verdict", "last-quarter mean %1 → %2 (%3), %4"))
        .arg(formatSignificant(effect.finalMeanA, 4), formatSignificant(effect.finalMeanB, 4), difference, convergence);
}

} // namespace rundiff
