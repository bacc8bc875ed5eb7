#include "core/compare/align/lognormalization.h"

#include "core/base/error.h"
#include "core/run/importkeys.h"
#include "core/run/metricrole.h"
#include "core/settings/settings.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace rundiff {
namespace {

/// Fewer measurements do not establish a logging interval.
constexpr std::size_t minMeasurementCount = 3;
/// The NaN count per measurement above which a validation metric below `minMeasurementCount` has placeholders.
constexpr std::size_t minNansPerRareMeasurement = 8;

bool hasNanPlaceholders(const Series& series, const Run& run)
{
    constexpr std::size_t maxSampleCount = 20'000;
    const std::span values = std::span(series.points.values).first(std::min(maxSampleCount, series.points.size()));
    std::size_t nanCount = 0;
    std::size_t measurementCount = 0;
    for (std::size_t row = 1; row < values.size(); ++row) {
        nanCount += std::isnan(values[row - 1]);
        measurementCount += std::isnan(values[row - 1]) && std::isfinite(values[row]);
    }
    // Periodic measurements are isolated values between NaNs, unlike the values of an intermittently overflowing run.
    const auto isLoggedInEveryRow = [&] {
        return std::ranges::all_of(run.series, [&](const Series& otherSeries) {
            return otherSeries.points.size() < 2 * series.points.size();
        });
    };
    const bool isPeriodic = measurementCount >= minMeasurementCount ||
                            (measurementCount > 0 && nanCount > minNansPerRareMeasurement * measurementCount &&
                             isValidationMetric(series.name) && isLoggedInEveryRow());
    return isPeriodic && 2 * nanCount + 2 >= values.size() && 2 * measurementCount + 2 >= values.size() - nanCount;
}

Points getMeasuredPoints(const Points& allPoints)
{
    Points points;
    std::size_t nanRunLength = 0;
    std::size_t maxNanRunLength = 0;
    for (std::size_t row = 0; row < allPoints.size(); ++row) {
        if (std::isnan(allPoints.values[row])) {
            ++nanRunLength;
        } else {
            points.append(allPoints.steps[row], std::nan(""), allPoints.values[row]);
            maxNanRunLength = std::max(maxNanRunLength, std::exchange(nanRunLength, 0));
        }
    }
    // A NaN tail longer than the logging interval is a real NaN value.
    if (nanRunLength > (points.size() < minMeasurementCount ? maxNanRunLength : 2 * maxNanRunLength + 1)) {
        points.append(allPoints.steps[allPoints.size() - nanRunLength + maxNanRunLength], std::nan(""), std::nan(""));
    }
    return points;
}

std::optional<Run> removePlaceholdersOnce(const Run& run)
{
    const auto isSparse = [&](const Series& series) { return hasNanPlaceholders(series, run); };
    if (std::ranges::none_of(run.series, isSparse)) {
        return std::nullopt;
    }
    Run normalizedRun = run;
    for (Series& series : normalizedRun.series) {
        if (isSparse(series)) {
            series.points = getMeasuredPoints(series.points);
        }
    }
    return normalizedRun;
}

} // namespace

std::optional<Run> removeNanPlaceholders(const Run& run)
{
    // Shortening one series can qualify another, since hasNanPlaceholders() compares their lengths.
    std::optional<Run> normalizedRun;
    while (std::optional<Run> nextRun = removePlaceholdersOnce(normalizedRun ? *normalizedRun : run)) {
        normalizedRun = std::move(nextRun);
    }
    return normalizedRun;
}

void requireSameStepUnit(const Run& a, const Run& b)
{
    // A log of another format may count epochs without declaring it, and then has a similar length.
    constexpr std::int64_t minStepsPerEpoch = 5;
    const auto isLoggedByEpoch = [](const Run& run) {
        return getSettingOrNull(run.info.settings, loggedByEpochKey) == Value(true);
    };
    const Run& epochRun = isLoggedByEpoch(a) ? a : b;
    const Run& stepRun = isLoggedByEpoch(a) ? b : a;
    if (isLoggedByEpoch(a) != isLoggedByEpoch(b) && getRunLength(stepRun) / minStepsPerEpoch > getRunLength(epochRun)) {
        throw Error(translate("Compare", "Nothing to compare: %1 is logged by epoch, and %2 is logged by step.")
                        .arg(epochRun.info.name, stepRun.info.name));
    }
}

std::int64_t getRunLength(const Run& run)
{
    std::int64_t lastStep = 0;
    for (const Series& series : run.series) {
        if (!series.points.empty() && series.points.steps.back() > lastStep &&
            classifyMetric(series.name) <= MetricRole::Quality) {
            lastStep = series.points.steps.back();
        }
    }
    return lastStep;
}

} // namespace rundiff
