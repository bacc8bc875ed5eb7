#include "core/compare/values/loggingmismatch.h"

#include "core/compare/values/prefixmatch.h"
#include "core/compare/values/valuethresholds.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace rundiff {
namespace {

/// B / A, if that ratio is constant over the first rows beyond chance. A loss that is scaled in the training itself
/// has that ratio only at the first step.
std::optional<double> findConstantRatio(const AlignedSeries& curve, double tolerance)
{
    const std::size_t end = std::min(curve.size(), valuethresholds::logging::maxRatioRowCount);
    const double ratio = curve.b[0] / curve.a[0];
    std::size_t changeCount = 0;
    for (std::size_t row = 1; row < end; ++row) {
        const auto getResolution = [&](std::size_t index) {
            return curve.printPrecisionA.getResolution(curve.a[index]) / std::abs(curve.a[index]) +
                   curve.printPrecisionB.getResolution(curve.b[index]) / std::abs(curve.b[index]);
        };
        const double ratioTolerance = tolerance + curve.halfPrecisionEpsilon + getResolution(0) + getResolution(row);
        const bool isRatioConstant = std::abs(curve.b[row] / curve.a[row] / ratio - 1) <= ratioTolerance;
        if (!isRatioConstant) {
            return std::nullopt;
        }
        changeCount += std::abs(curve.a[row] / curve.a[row - 1] - 1) >
                       valuethresholds::logging::minChangeInTolerances * ratioTolerance;
    }
    return changeCount + 1 >= valuethresholds::logging::minRatioValueCount ? std::optional(ratio) : std::nullopt;
}

/// A validation loss, and the last step up to which it agrees.
struct AgreeingValidation {
    const AlignedSeries* curve = nullptr;
    std::int64_t lastStep = 0;
};

/// For each length of a step axis, the validation loss with the longest matching prefix.
using ValidationsByLength = std::map<std::int64_t, AgreeingValidation>;

ValidationsByLength findAgreeingValidations(const std::vector<AlignedSeries>& curves, double tolerance)
{
    ValidationsByLength validations;
    for (const AlignedSeries& curve : curves) {
        if (curve.role != MetricRole::Loss || !isValidationMetric(curve.name)) {
            continue;
        }
        const std::size_t count = curve.findFirstRowAbove(tolerance).value_or(curve.size());
        if (count > 1 && curve.a[count - 1] != curve.a[count - 2] &&
            curve.getRelativeResolution(count - 1) < valuethresholds::logging::maxValidationResolution &&
            hasMatchingPrefix(curve, tolerance)) {
            AgreeingValidation& bestValidation = validations[curve.lastStepInA];
            if (!bestValidation.curve || curve.steps[count - 1] > bestValidation.lastStep) {
                bestValidation = {&curve, curve.steps[count - 1]};
            }
        }
    }
    return validations;
}

/// A validation loss that still matches after `step`, which shows that the weights matched at `step`.
const AlignedSeries* findAgreeingValidation(std::int64_t step, const AlignedSeries& curve,
                                            const ValidationsByLength& validations)
{
    for (const auto& [length, validation] : validations) {
        const bool isSameAxis = length > curve.lastStepInA / 2;
        const std::int64_t validationStep =
            isSameAxis ? step : step * (length + 1) / std::max<std::int64_t>(1, curve.lastStepInA + 1);
        if (validation.lastStep > validationStep) {
            return validation.curve;
        }
    }
    return nullptr;
}

} // namespace

MethodVerdict makeLoggedValueVerdict(const ValueVerdict& values, std::size_t metricIndex, const DivergencePoint& point)
{
    MethodVerdict result{.verdict = Verdict::Diverged,
                         .firstDivergence = values.result.firstDivergence.value_or(point),
                         .metrics = values.result.metrics};
    result.metrics.at(metricIndex) = {Verdict::Diverged, point};
    return result;
}

std::optional<LoggingVerdict> computeLoggingVerdict(const std::vector<AlignedSeries>& curves, double tolerance,
                                                    const ValueVerdict& values)
{
    const ValidationsByLength validations = findAgreeingValidations(curves, tolerance);
    for (std::size_t index = 0; index < curves.size(); ++index) {
        const AlignedSeries& curve = curves[index];
        const auto row = curve.role <= MetricRole::Quality && !curve.isInterpolated ? curve.findFirstRowAbove(tolerance)
                                                                                    : std::nullopt;
        const auto mismatchRow = row ? curve.findFirstRowAbove(valuethresholds::logging::minMismatchGap) : std::nullopt;
        if (!mismatchRow) {
            continue;
        }
        LoggingMismatch mismatch{curve.getDivergencePoint(*row),
                                 row == 0U ? findConstantRatio(curve, tolerance) : std::nullopt};
        if (const AlignedSeries* validation =
                isValidationMetric(curve.name)
                    ? nullptr
                    : findAgreeingValidation(curve.steps[*mismatchRow], curve, validations)) {
            mismatch.agreeingMetric = validation->name;
        }
        if (mismatch.ratio || (!mismatch.agreeingMetric.empty() && curve.role == MetricRole::Loss)) {
            return LoggingVerdict{makeLoggedValueVerdict(values, index, mismatch.point), mismatch};
        }
    }
    return std::nullopt;
}

} // namespace rundiff
