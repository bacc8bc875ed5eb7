// batch_size_differs: the logged sample counters, or else the settings, show different global batch sizes.
#include "core/base/translation.h"
#include "core/compare/align/alignment.h"
#include "core/diagnose/curves/thresholds.h"
#include "core/diagnose/rulehelpers.h"
#include "core/run/trace.h"

#include <algorithm>
#include <cmath>

namespace rundiff::rules {
namespace {

bool isSignificantRatio(double ratio)
{
    return ratio > threshold::minBatchRatio || ratio < 1 / threshold::minBatchRatio;
}

bool isDataCounter(std::string_view name)
{
    return !isValidationMetric(name) && containsTokens(name, {"samples", "examples", "tokens", "epoch"}) &&
           classifyMetric(name) == MetricRole::Counter;
}

/// Measured between the first and last change of the counter, since the last epoch may be incomplete.
std::optional<double> computeIncrementPerStep(const Series& counter)
{
    const Points& points = counter.points;
    if (!std::ranges::is_sorted(points.values)) {
        return std::nullopt;
    }
    const std::size_t firstChangeRow =
        std::ranges::upper_bound(points.values, points.values.front()) - points.values.begin();
    const std::size_t lastChangeRow =
        std::ranges::lower_bound(points.values, points.values.back()) - points.values.begin();
    if (firstChangeRow >= lastChangeRow) {
        return std::nullopt;
    }
    const auto stepCount = static_cast<double>(points.steps[lastChangeRow] - points.steps[firstChangeRow]);
    const double increment = (points.values[lastChangeRow] - points.values[firstChangeRow]) / stepCount;
    // A log with one row per epoch has no step count, and a sparse log locates epoch boundaries too coarsely.
    const bool isPrecise = lastChangeRow - firstChangeRow >= threshold::minCounterRowCount ||
                           points.values[lastChangeRow] != std::round(points.values[lastChangeRow]) || increment > 1 ||
                           points.size() <= lastChangeRow + 2;
    return isPrecise && increment != 1 && std::isfinite(increment) ? std::optional(increment) : std::nullopt;
}

struct CountSetting {
    std::string key;
    double value = 1;
};

/// The first positive integer setting that matches an alias of `kind`, in the order of the aliases.
std::optional<CountSetting> findCountSetting(const Properties& settings, SettingKind kind)
{
    for (const std::string_view alias : getAliases(kind)) {
        for (const auto& [key, value] : settings) {
            const auto* count = std::get_if<std::int64_t>(&value);
            if (count && *count > 0 && endsWithTokens(key, {alias}) && !isValidationMetric(key)) {
                return CountSetting{key, static_cast<double>(*count)};
            }
        }
    }
    return std::nullopt;
}

struct BatchSizeSettings {
    /// The configured value, and that value times the rank count and the gradient accumulation steps.
    double configuredSize = 0;
    double globalSize = 0;
    /// Whether the setting's name says if it is per rank or global.
    bool isUnambiguous = false;
};

std::optional<BatchSizeSettings> readBatchSize(const RunInfo& run)
{
    const Properties& settings = run.settings;
    // A recipe's batch_size is global.
    const auto globalBatch =
        findCountSetting(settings, run.recipe.empty() ? SettingKind::GlobalBatchSize : SettingKind::BatchSize);
    if (globalBatch) {
        return BatchSizeSettings{globalBatch->value, globalBatch->value, true};
    }
    const auto localBatch = findCountSetting(settings, SettingKind::BatchSize);
    if (!localBatch) {
        return std::nullopt;
    }
    const CountSetting rankCount = findCountSetting(settings, SettingKind::RankCount).value_or(CountSetting());
    const CountSetting microBatchCount =
        findCountSetting(settings, SettingKind::AccumulationSteps).value_or(CountSetting());
    return BatchSizeSettings{localBatch->value, localBatch->value * rankCount.value * microBatchCount.value,
                             containsTokens(localBatch->key, {"per", "micro", "loader"})};
}

std::optional<double> computeBatchRatioFromSettings(const RuleInput& input)
{
    const auto a = readBatchSize(input.a.info);
    const auto b = readBatchSize(input.b.info);
    // A script may divide its batch size by the world size itself.
    const bool isComparable =
        a && b && ((a->isUnambiguous && b->isUnambiguous) || a->configuredSize != b->configuredSize);
    return isComparable ? std::optional(b->globalSize / a->globalSize) : std::nullopt;
}

bool hasEqualTracedBatchSizes(const RuleInput& input)
{
    const auto getSampleCount = [](const Run& run) {
        return run.trace && !run.trace->steps.empty() ? run.trace->steps.front().sampleCount : 0;
    };
    return getSampleCount(input.a) > 0 && getSampleCount(input.a) == getSampleCount(input.b);
}

} // namespace

std::optional<Cause> detectBatchSizeDiffers(const RuleInput& input)
{
    const Comparison& comparison = input.comparison;
    if (comparison.lastVerifiedStep > 0 || comparison.stepMap || hasEqualTracedBatchSizes(input)) {
        return std::nullopt;
    }
    const auto settings = findSettingDifferences(
        comparison, {SettingKind::BatchSize, SettingKind::RankCount, SettingKind::AccumulationSteps});
    Cause cause{.id = cause_id::batchSizeDiffers,
                .nextAction =
                    translate("Causes",
                              "Use the same global batch size in both runs: per-rank batch size × world size × "
                              "gradient accumulation steps.")
                        .str(),
                .rerun = suggestRevertRerun(input, findSettingDifferences(comparison, {SettingKind::BatchSize})),
                .location = getDivergencePoint(comparison)};
    std::optional<double> ratio = computeBatchRatioFromSettings(input);
    for (const auto& [a, b] : findSharedSeries(input, isDataCounter)) {
        const auto incrementA = computeIncrementPerStep(*a);
        const auto incrementB = computeIncrementPerStep(*b);
        // A smaller dataset also shortens epochs, so an epoch counter is evidence only if a setting supports it.
        if (incrementA && incrementB &&
            (!containsTokens(a->name, {"epoch"}) || (!settings.empty() && (!ratio || isSignificantRatio(*ratio))))) {
            ratio = *incrementB / *incrementA;
            cause.evidence = {translate("Causes", "%1 increases by %2 per step in %3 and by %4 in %5.")
                                  .arg(a->name, formatSignificant(*incrementA, 4), comparison.a,
                                       formatSignificant(*incrementB, 4), comparison.b)};
        }
    }
    if (!ratio || !isSignificantRatio(*ratio)) {
        return std::nullopt;
    }
    cause.summary = translate("Causes", "Suspected: the global batch size of %1 is %2 times that of %3.")
                        .arg(comparison.b, formatSignificant(*ratio, 3), comparison.a);
    for (const Difference& setting : settings) {
        cause.evidence.push_back(describeSettingDifference(setting, comparison));
    }
    return cause;
}

} // namespace rundiff::rules
