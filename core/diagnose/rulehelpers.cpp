#include "core/diagnose/rulehelpers.h"

#include "core/compare/align/alignment.h"
#include "core/compare/align/metricmatching.h"
#include "core/diagnose/curves/thresholds.h"
#include "core/settings/launchers.h"
#include "core/settings/settings.h"

#include <algorithm>

namespace rundiff::rules {
namespace {

template <typename KeyFilter>
std::vector<Difference> filterSettingDifferences(const Comparison& comparison, KeyFilter keyFilter)
{
    std::vector<Difference> matches;
    std::ranges::copy_if(comparison.differences, std::back_inserter(matches), [&](const Difference& difference) {
        return difference.kind == DifferenceKind::Setting && difference.a != Value() && difference.b != Value() &&
               keyFilter(difference.key);
    });
    return matches;
}

} // namespace

const Series* findTrainingLoss(const Run& run)
{
    const Series* bestSeries = nullptr;
    // Prefer the total loss to its terms: its name contains "total" or is the shortest.
    const auto computePriority = [](const Series* candidate) {
        return std::tuple(candidate->points.size(), containsTokens(candidate->name, {"total"}),
                          -std::ssize(candidate->name));
    };
    for (const Series& series : run.series) {
        if ((!bestSeries || computePriority(&series) > computePriority(bestSeries)) && !series.points.empty() &&
            !isValidationMetric(series.name) && classifyMetric(series.name) == MetricRole::Loss) {
            bestSeries = &series;
        }
    }
    return bestSeries;
}

std::vector<std::pair<const Series*, const Series*>> findSharedSeries(const RuleInput& input,
                                                                      bool (*nameFilter)(std::string_view name))
{
    const auto collectNames = [&](const Run& run) {
        std::vector<std::string> names;
        for (const Series& series : run.series) {
            if (nameFilter(series.name) && findFirstMeasuredRow(series) < series.points.size()) {
                names.push_back(series.name);
            }
        }
        return names;
    };
    std::vector<std::pair<const Series*, const Series*>> pairs;
    for (const auto& [nameInA, nameInB] : matchMetrics(collectNames(input.a), collectNames(input.b))) {
        pairs.emplace_back(input.a.findSeries(nameInA), input.b.findSeries(nameInB));
    }
    return pairs;
}

bool hasMatchingPrefix(const Comparison& comparison)
{
    return comparison.basis >= Basis::Trace || (comparison.basis == Basis::Values && comparison.lastVerifiedStep);
}

std::optional<DivergencePoint> getDivergencePoint(const Comparison& comparison)
{
    return comparison.firstDivergence ? comparison.firstDivergence : comparison.firstGap;
}

bool differsFromStart(const Comparison& comparison)
{

    const std::int64_t earlyStepLimit =
        std::max(threshold::minEarlyStepCount,
                 std::min(comparison.lastStepA, comparison.lastStepB) / threshold::earlyPartDivisor);
    if (comparison.lastVerifiedStep > earlyStepLimit || comparison.stepMap || comparison.metrics.empty()) {
        return false;
    }
    if (comparison.verdict == Verdict::Diverged) {
        const std::optional<OnsetInterval> onset = getOnset(comparison);
        return !onset || onset->earliest <= threshold::earlyOnsetFactor * earlyStepLimit;
    }
    return comparison.verdict == Verdict::Undecided &&
           std::ranges::any_of(comparison.metrics, [](const MetricComparison& metric) {
               return metric.effect && metric.effect->convergence > ConvergenceOutcome::SameFinalValue;
           });
}

std::vector<Difference> findSettingDifferences(const Comparison& comparison,
                                               std::initializer_list<std::string_view> aliases)
{
    return filterSettingDifferences(comparison, [&](std::string_view key) { return endsWithTokens(key, aliases); });
}

std::vector<Difference> findSettingDifferences(const Comparison& comparison, std::initializer_list<SettingKind> kinds)
{
    return filterSettingDifferences(comparison, [&](std::string_view key) { return isSettingKind(key, kinds); });
}

std::optional<OnsetInterval> getOnset(const Comparison& comparison)
{
    return comparison.metrics.empty() ? std::nullopt : comparison.metrics.at(comparison.decisiveMetricIndex).onset;
}

std::string describeSettingDifference(const Difference& setting, const Comparison& comparison)
{
    return translate("Causes", "%1 is %2 in %3 and %4 in %5.")
        .arg(setting.key, toString(setting.a), comparison.a, toString(setting.b), comparison.b);
}

bool isSettingApplicable(const Run& run, const std::string& setting)
{
    // A script that spawns its own ranks, as Lightning does, takes the rank count from an argument or a variable.
    if (const auto& arguments = run.info.command.arguments;
        setting == setting::worldSize && !arguments.empty() && std::ranges::none_of(arguments, isLauncher)) {
        return false;
    }
    // A command's own precision is one of its arguments; the setting can only force fp32.
    if (setting == setting::precision && run.info.recipe.empty()) {
        return false;
    }
    const std::optional<SettingScope> scope = findSettingScope(setting);
    return scope && scope != (run.info.recipe.empty() ? SettingScope::Recipes : SettingScope::Commands);
}

std::optional<RerunSuggestion> suggestRevertRerun(const RuleInput& input, const std::vector<Difference>& settings)
{
    RerunSuggestion rerun{input.b.info.name};
    for (const Difference& difference : settings) {
        if (isSettingApplicable(input.b, difference.key)) {
            rerun.changes[difference.key] = difference.a;
        }
    }
    return rerun.changes.empty() ? std::nullopt : std::optional(rerun);
}

} // namespace rundiff::rules
