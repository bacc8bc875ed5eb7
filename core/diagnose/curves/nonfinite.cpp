// non_finite: a loss becomes NaN or infinite in one run and stays finite in the other.
#include "core/base/translation.h"
#include "core/compare/align/nonfinitetail.h"
#include "core/diagnose/rules.h"

namespace rundiff::rules {
namespace {

Cause makeNonFiniteLossCause(const Run& run, const std::string& metric, std::int64_t step)
{
    const std::string& name = run.info.name;
    return {
        .id = cause_id::nonFinite,
        .summary = translate("Causes", "The loss of %1 becomes NaN or infinite at step %2.").arg(name, step),
        .evidence = {translate("Causes", "%1 is NaN or infinite from step %2 on.").arg(metric, step)},
        .nextAction =
            translate("Causes", "Rerun %1 with a lower learning rate, gradient clipping or fp32 precision.").arg(name),
        .location = DivergencePoint{step, metric}};
}

} // namespace

std::optional<Cause> detectNonFiniteLoss(const Run& run)
{
    std::optional<Cause> cause;
    for (const Series& series : run.series) {
        const auto step = findNonFiniteTail(series);
        if (step && classifyMetric(series.name) == MetricRole::Loss && (!cause || *step < cause->location->step)) {
            cause = makeNonFiniteLossCause(run, series.name, *step);
        }
    }
    return cause;
}

std::optional<Cause> detectNonFinite(const RuleInput& input)
{
    std::optional<Cause> cause;
    for (const MetricComparison& metric : input.comparison.metrics) {
        const Series* a = input.a.findSeries(metric.name);
        const Series* b = input.b.findSeries(metric.nameInB);
        if (metric.role != MetricRole::Loss || !a || !b) {
            continue;
        }
        const auto stepInA = findNonFiniteTail(*a);
        const auto stepInB = findNonFiniteTail(*b);
        const std::int64_t step = stepInA.value_or(stepInB.value_or(0));
        if (stepInA.has_value() == stepInB.has_value() || step > (stepInA ? b : a)->points.steps.back() ||
            (cause && step >= cause->location->step)) {
            continue;
        }
        cause = makeNonFiniteLossCause(stepInA ? input.a : input.b, metric.name, step);
        cause->evidence.push_back(translate("Causes", "The same metric is finite at the end of %1.")
                                      .arg((stepInA ? input.b : input.a).info.name));
    }
    return cause;
}

} // namespace rundiff::rules
