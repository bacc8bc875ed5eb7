#include "core/compare/config/techniques.h"

#include "core/base/stringmatch.h"
#include "core/run/metricrole.h"

#include <algorithm>
#include <array>
#include <ranges>

namespace rundiff {
namespace {

constexpr auto reinforcementLearningTokens =
    std::to_array<std::string_view>({"reward", "rewards", "rew", "return", "returns", "episode", "episodes", "episodic",
                                     "success", "actor", "critic", "policy"});

/// A run whose losses and quality metrics consist only of these tokens reports the score of a game.
constexpr auto gameScoreTokens =
    std::to_array<std::string_view>({"score", "avg", "average", "mean", "running", "best", "max", "high", "game"});

constexpr auto adversarialTokens =
    std::to_array<std::string_view>({"gan", "generator", "discriminator", "gen", "disc", "adv", "adversarial", "g"});

/// The token "d" means the discriminator unless the name contains one of these.
constexpr auto dimensionSuffixes = std::to_array<std::string_view>({"1d", "2d", "3d", "1D", "2D", "3D"});

constexpr auto preferenceTuningTokens = std::to_array<std::string_view>({"rejected", "kl"});

bool isGameScore(const Series& series)
{
    return std::ranges::all_of(tokenizeName(series.name),
                               [](const std::string& token) { return isOneOf(token, gameScoreTokens); });
}

} // namespace

bool isReinforcementLearning(const Run& run)
{
    auto resultSeries = run.series | std::views::filter([](const Series& series) {
                            return classifyMetric(series.name) <= MetricRole::Quality;
                        });
    return (!resultSeries.empty() && std::ranges::all_of(resultSeries, isGameScore)) ||
           std::ranges::any_of(run.series, [](const Series& series) {
               return containsTokens(series.name, reinforcementLearningTokens);
           });
}

bool isAdversarialMetric(std::string_view metric)
{
    const bool hasDimensionSuffix = std::ranges::any_of(
        dimensionSuffixes, [&](std::string_view suffix) { return metric.find(suffix) != std::string_view::npos; });
    return containsTokens(metric, adversarialTokens) || (containsTokens(metric, {"d"}) && !hasDimensionSuffix);
}

bool isPreferenceTuningDiagnostic(std::string_view metric)
{
    return containsTokens(metric, preferenceTuningTokens);
}

} // namespace rundiff
