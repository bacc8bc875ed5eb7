// step_axis_differs: the curves match after their steps are shifted or scaled.
#include "core/base/translation.h"
#include "core/diagnose/rulehelpers.h"

#include <cmath>

namespace rundiff::rules {

std::optional<Cause> detectStepAxisDiffers(const RuleInput& input)
{
    const Comparison& comparison = input.comparison;
    const std::optional<StepMap>& stepMap = comparison.stepMap;
    if (!stepMap) {
        return std::nullopt;
    }
    std::string stepExpression = stepMap->factor == 1 ? "n" : formatSignificant(stepMap->factor, 6) + " × n";
    if (stepMap->shift != 0) {
        stepExpression += (stepMap->shift > 0 ? " + " : " − ") + formatSignificant(std::abs(stepMap->shift), 6);
    }
    const TranslatableString agreement =
        stepMap->matchesAllPoints
            ? translate("Causes", "After aligning the steps, all %1 shared values of %2 match, up to step %3.")
            : translate("Causes", "After aligning the steps, the first %1 values of %2 match, up to step %3.");
    const TranslatableString advice =
        stepMap->factor == 1
            ? translate("Causes", "Use the same step convention in both runs: 0-based or 1-based, logged before or "
                                  "after the optimizer step.")
            : translate("Causes", "Log both runs against optimizer steps, not batches, per-optimizer calls or samples. "
                                  "Check any step limit or schedule that reads this counter.");
    return Cause{
        .id = cause_id::stepAxisDiffers,
        .summary = translate("Causes", "The step counters differ: %1 logs at step %2 the value that %3 logs at step n.")
                       .arg(comparison.b, stepExpression, comparison.a),
        .evidence = {agreement.arg(stepMap->matchingPointCount, stepMap->metric, stepMap->lastMatchingStep)},
        .nextAction = advice.str(),
        .location = comparison.firstDivergence};
}

} // namespace rundiff::rules
