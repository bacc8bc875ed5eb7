#include "core/compare/config/comparisonhints.h"

#include "core/base/stringmatch.h"
#include "core/settings/aliases.h"
#include "core/settings/settingnames.h"
#include "core/settings/settings.h"

#include <algorithm>
#include <array>
#include <span>

namespace rundiff {
namespace {

using Differences = std::vector<Difference>;

bool hasValue(const Properties& properties, std::string_view key, const Value& value)
{
    return getSettingOrNull(properties, key) == value;
}

bool usesLowPrecision(const RunInfo& run)
{
    return std::ranges::any_of(run.settings, [](const auto& entry) {
        const auto& [key, value] = entry;
        if (value == Value(true)) {
            return endsWithTokens(key, {"fp 16", "bf 16", "tf 32", "amp", "mixed precision"});
        }
        return toString(value).find("16") != std::string::npos && endsWithTokens(key, {"precision", "dtype"});
    });
}

/// Matches the last tokens of each key, since imported settings have arbitrary nesting and spelling.
bool hasDifference(const Differences& differences, std::span<const std::string_view> phrases)
{
    return std::ranges::any_of(differences, [&](const Difference& difference) {
        return difference.a != Value() && difference.b != Value() && endsWithTokens(difference.key, phrases);
    });
}

/// As hasDifference(), with the tokens of each of `settingNames` as a phrase.
bool hasSettingDifference(const Differences& differences, std::initializer_list<const char*> settingNames)
{
    return std::ranges::any_of(settingNames, [&](std::string phrase) {
        std::ranges::replace(phrase, '_', ' ');
        return hasDifference(differences, std::array{std::string_view(phrase)});
    });
}

/// Settings of imported runs that may affect an update, apart from the learning rate and its schedule.
constexpr auto updateSettingPhrases =
    std::to_array<std::string_view>({"momentum", "weight decay", "optimizer", "clip norm", "clip val", "grad norm",
                                     "grad clip", "dropout", "eps", "betas", "label smoothing"});

/// Whether two recipe runs have the same initial weights, batches and dropout masks.
bool hasSameRngStream(const RunInfo& a, const RunInfo& b, const Differences& differences)
{
    const bool rankCountDiffers = hasSettingDifference(differences, {setting::worldSize});
    const bool hasPerRankOrder =
        hasValue(a.settings, setting::sameBatches, false) || hasValue(b.settings, setting::sameBatches, false);
    // Only recipes with dropout or noise have this setting. They sample for each shard of a batch, on its device.
    const bool isStochastic = a.settings.contains(setting::seedPerRank);
    const bool devicesDiffer =
        hasValue(a.hardware, "device", std::string("cpu")) != hasValue(b.hardware, "device", std::string("cpu"));
    return !hasSettingDifference(differences, {setting::seed, setting::data, setting::shuffle, setting::sameBatches}) &&
           !(rankCountDiffers && hasPerRankOrder) &&
           !(isStochastic && (rankCountDiffers || devicesDiffer ||
                              hasSettingDifference(differences, {setting::accumulate, setting::seedPerRank})));
}

/// For a difference between two recipe runs.
bool onlyChangesRounding(const Difference& difference)
{
    if (difference.kind != DifferenceKind::Setting || difference.key.starts_with(environmentPrefix)) {
        return true;
    }
    const Setting* definition = findSetting(difference.key);
    return definition && definition->onlyChangesRounding;
}

bool preservesUpdates(const Difference& difference)
{
    return onlyChangesRounding(difference) ||
           isOneOf(difference.key, {setting::steps, setting::evalEvery, setting::logEvery});
}

/// Only numeric values count: an optimizer's name or repr may differ while its arithmetic is the same.
bool affectsEveryUpdate(const Difference& difference)
{
    const auto isNumber = [](const Value& value) {
        return std::holds_alternative<double>(value) || std::holds_alternative<std::int64_t>(value);
    };
    return isNumber(difference.a) && isNumber(difference.b) &&
           (isSettingKind(difference.key, SettingKind::LearningRate) ||
            endsWithTokens(difference.key, {"momentum", "weight decay"})) &&
           !endsWithTokens(difference.key, {"min lr", "max lr", "end lr", "final lr"});
}

} // namespace

ComparisonHints deriveHints(const RunInfo& a, const RunInfo& b, const Differences& differences)
{
    const bool areRecipeRuns = !a.recipe.empty() && !b.recipe.empty();
    const bool isLowPrecision = usesLowPrecision(a) && usesLowPrecision(b);
    const bool mayDiffer = areRecipeRuns
                               ? !std::ranges::all_of(differences, preservesUpdates)
                               : hasDifference(differences, getAliases(SettingKind::LearningRate)) ||
                                     hasDifference(differences, getAliases(SettingKind::LearningRateSchedule)) ||
                                     hasDifference(differences, updateSettingPhrases);
    return {.sameRngStream = areRecipeRuns && hasSameRngStream(a, b, differences),
            .rankCountDiffers = hasDifference(differences, getAliases(SettingKind::RankCount)),
            .singlePrecision = areRecipeRuns && !isLowPrecision,
            .lowPrecision = isLowPrecision,
            .sameRounding = areRecipeRuns && hasValue(a.hardware, "device", std::string("cpu")) &&
                            std::ranges::none_of(differences, onlyChangesRounding),
            // A summed loss with a proportionally smaller learning rate gives the same update.
            .updateDiffers = std::ranges::any_of(differences, affectsEveryUpdate) &&
                             !hasSettingDifference(differences, {setting::lossReduction}),
            .updateMayDiffer = mayDiffer};
}

} // namespace rundiff
