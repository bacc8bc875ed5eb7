// logging_only: a metric differs by a constant factor, or the training loss differs while validation metrics match.
#include "core/base/translation.h"
#include "core/diagnose/curves/thresholds.h"
#include "core/diagnose/rulehelpers.h"

#include <algorithm>
#include <cmath>

namespace rundiff::rules {

std::optional<Cause> detectLoggingOnly(const RuleInput& input)
{
    const Comparison& comparison = input.comparison;
    if (!comparison.loggingMismatch || !comparison.firstDivergence) {
        return std::nullopt;
    }
    const auto& [point, ratio, agreeingMetric] = *comparison.loggingMismatch;
    // If another loss diverges earlier, or later by a different ratio, the training itself differs.
    const auto computeMeanRatio = [](const MetricComparison& metric) { return metric.meanB / metric.meanA; };
    const double mismatchRatio =
        computeMeanRatio(*std::ranges::find(comparison.metrics, point.metric, &MetricComparison::name));
    if (std::ranges::any_of(comparison.metrics, [&](const MetricComparison& metric) {
            const bool hasDiverged =
                metric.firstDivergence || (metric.verdict == Verdict::Undecided &&
                                           std::abs(computeMeanRatio(metric) - 1) > threshold::minLossRatioDeviation);
            const bool isEarlier = metric.firstDivergence && metric.firstDivergence->step < point.step;
            return metric.role == MetricRole::Loss &&
                   (isEarlier || (hasDiverged && std::abs(computeMeanRatio(metric) / mismatchRatio - 1) >
                                                     threshold::sameRatioTolerance));
        })) {
        return std::nullopt;
    }
    Cause cause{.id = cause_id::loggingOnly,
                .summary = translate("Causes", "Suspected: %1 is logged differently, but the training is equivalent.")
                               .arg(point.metric),
                .nextAction =
                    translate("Causes",
                              "Compare how the metric is reduced before logging: sum or mean, rank 0 or all ranks, "
                              "a running average, or division by the gradient accumulation steps.")
                        .str(),
                .rerun = suggestRevertRerun(input, findSettingDifferences(comparison, {"sync metrics", "sync dist"})),
                .location = point};
    if (ratio) {
        cause.evidence.push_back(translate("Causes", "%1 in %2 is %3 times its value in %4 at every step.")
                                     .arg(point.metric, comparison.b, formatSignificant(*ratio, 4), comparison.a));
    }
    if (!agreeingMetric.empty()) {
        cause.evidence.push_back(
            translate("Causes", "%1 differs from step %2, while %3 still matches within rounding error.")
                .arg(point.metric, point.step, agreeingMetric));
    }
    return cause;
}

} // namespace rundiff::rules
