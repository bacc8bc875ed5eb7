#include "core/compare/evidence/runlength.h"

#include "core/base/stringmatch.h"
#include "core/settings/settings.h"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace rundiff {
namespace {

/// Episodes vary in length, so a logging interval is the longest of several.
constexpr std::size_t recentIntervalCount = 10;

/// Matches trainer.max_steps and arg.epochs, but neither warmup_steps nor a checkpoint's own epoch.
bool isLengthSetting(std::string_view key)
{
    std::vector<std::string> tokens = tokenizeName(key.substr(key.rfind('.') + 1));
    if (tokens.empty()) {
        return false;
    }
    const std::string unit = std::move(tokens.back());
    tokens.pop_back();
    const bool isPlural = containsTokens(unit, {"steps", "epochs", "iters", "iterations", "timesteps", "updates",
                                                "batches", "episodes", "frames", "nepochs", "niters", "niter"});
    const bool isSingular = containsTokens(unit, {"step", "epoch", "iter", "iteration", "update", "samples", "tokens"});
    return (isPlural || (isSingular && !tokens.empty())) && std::ranges::all_of(tokens, [](const std::string& token) {
               return containsTokens(token, {"max", "num", "n", "nb", "total", "train", "training", "limit", "env"});
           });
}

/// 0 if the setting is absent or no positive number, as for max_steps=-1.
double getLimit(const Properties& settings, const std::string& key)
{
    const std::string text = toString(getSettingOrNull(settings, key));
    double limit = 0;
    std::from_chars(text.data(), text.data() + text.size(), limit);
    return limit > 0 ? limit : 0;
}

/// Whether a run ends at `limit`, counted in its logged steps.
bool isAtLimit(const RunProgress& progress, double limit)
{
    const auto lastStep = static_cast<double>(progress.lastStep);
    // The last point may lie up to one logging interval before the limit.
    return limit > 0 && lastStep <= limit && lastStep + progress.interval >= (1 - toleratedShortfall) * limit;
}

/// Whether a run ends well after `fraction` of the reference's steps.
bool isLong(const RunProgress& run, const RunProgress& reference, double fraction)
{
    const auto origin = static_cast<double>(reference.firstStep);
    const double stepCount = static_cast<double>(reference.lastStep) + reference.interval - origin;
    return static_cast<double>(run.lastStep) > origin + (1 + toleratedShortfall) * fraction * stepCount;
}

} // namespace

double getLoggingInterval(const Series& series)
{
    const std::vector<std::int64_t>& steps = series.points.steps;
    double interval = steps.size() > 1 ? 0 : static_cast<double>(steps.back());
    for (std::size_t row = steps.size() - std::min(recentIntervalCount, steps.size() - 1); row < steps.size(); ++row) {
        interval = std::max(interval, static_cast<double>(steps[row]) - static_cast<double>(steps[row - 1]));
    }
    return interval;
}

double getCoveredStep(const Series& series, const Series& reference)
{
    const std::vector<std::int64_t>& steps = series.points.steps;
    const std::vector<std::int64_t>& referenceSteps = reference.points.steps;
    const auto afterPrevious =
        steps.size() > 1 ? std::ranges::upper_bound(referenceSteps, steps[steps.size() - 2]) : referenceSteps.begin();
    const bool hasSameSteps = afterPrevious != referenceSteps.end() && *afterPrevious == steps.back();
    return static_cast<double>(steps.back()) + (hasSameSteps ? 0 : getLoggingInterval(series));
}

bool isShort(const RunProgress& run, const RunProgress& reference, double fraction)
{
    const auto origin = static_cast<double>(reference.firstStep);
    const double expectedStep = fraction * (static_cast<double>(reference.lastStep) + 1) - 1;
    return run.coveredStep < expectedStep - toleratedShortfall * (expectedStep - origin);
}

bool isShortOnRequest(const RunInfo& run, const RunProgress& progress, const RunInfo& reference,
                      const RunProgress& referenceProgress)
{
    if (run.stoppedOnRequest) {
        return true;
    }
    const Properties settings = mergeSettings(run.settings, run.command.requestedSettings);
    const Properties referenceSettings = mergeSettings(reference.settings, reference.command.requestedSettings);
    // The run's last point may lie up to one logging interval before its limit.
    RunProgress extendedProgress = progress;
    extendedProgress.coveredStep = static_cast<double>(progress.lastStep) + progress.interval;
    const bool hasFinished = run.status == RunStatus::Finished;
    bool isExplained = false;
    for (const auto& [key, value] : mergeSettings(settings, referenceSettings)) {
        if (!isLengthSetting(key)) {
            continue;
        }
        const double limit = getLimit(settings, key);
        const double referenceLimit = getLimit(referenceSettings, key);
        if (limit == referenceLimit) {
            // This setting ended the reference, so the others, such as a rollout's n_steps, do not set the length.
            if (!hasFinished && isAtLimit(referenceProgress, limit)) {
                return false;
            }
        } else if (limit == 0 || referenceLimit == 0) {
            // One side used its default, so only the exit status or the limit itself shows that the run was complete.
            isExplained |= hasFinished || isAtLimit(progress, limit);
        } else if (const double fraction = limit / referenceLimit;
                   fraction < 1 && !isShort(extendedProgress, referenceProgress, fraction)) {
            // A run that goes on past the limit was not ended by it, unless the reference stopped before its own.
            isExplained |= !isLong(progress, referenceProgress, fraction) || isAtLimit(progress, limit) ||
                           (hasFinished && progress.lastStep < referenceProgress.lastStep);
        }
    }
    return isExplained;
}

std::optional<std::string> findUnreachedLimit(const RunInfo& run, const RunProgress& progress, const RunInfo& reference,
                                              const RunProgress& referenceProgress)
{
    if (run.status != RunStatus::Imported || !isShort(referenceProgress, progress)) {
        return std::nullopt;
    }
    // The reference converts a limit to steps. This errs low, since its first step already counts towards its limit.
    const auto origin = static_cast<double>(referenceProgress.firstStep);
    const double referenceStepCount = static_cast<double>(referenceProgress.lastStep) - origin;
    const double stepCount = static_cast<double>(progress.lastStep) + progress.interval - origin;
    std::optional<std::string> unreachedKey;
    for (const auto& [key, value] : run.settings) {
        const double referenceLimit = isLengthSetting(key) ? getLimit(reference.settings, key) : 0;
        const double ratio = referenceLimit > 0 ? getLimit(run.settings, key) / referenceLimit : 0;
        if (ratio <= 1) {
            continue;
        }
        if (stepCount >= (1 - toleratedShortfall) * ratio * referenceStepCount) {
            return std::nullopt;
        }
        unreachedKey = key;
    }
    return unreachedKey;
}

} // namespace rundiff
