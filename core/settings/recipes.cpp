#include "core/settings/recipes.h"

#include "core/base/error.h"
#include "core/base/stringlist.h"
#include "core/settings/settingnames.h"

#include <algorithm>
#include <array>

namespace rundiff {
namespace {

/// The model-dependent settings, each with the error for recipes that do not support it.
constexpr std::array<std::pair<std::string_view, TranslatableString>, 5> optionalSettingReasons{{
    {setting::inplace, translate("Recipes", "%2 does not apply to %1, which has no in-place operation.")},
    {setting::data, translate("Recipes", "%2 does not apply to %1, which uses only synthetic data.")},
    {setting::syncBatchnorm, translate("Recipes", "%2 does not apply to %1, which has no batch norm.")},
    {setting::seedPerRank, translate("Recipes", "%2 does not apply to %1, which has neither dropout nor noise.")},
    {setting::tbptt, translate("Recipes", "%2 does not apply to %1, which is not recurrent.")},
}};

void validateSizes(const Recipe& recipe, const Properties& settings)
{
    const std::vector<std::int64_t> sizes = getLayerSizes(settings);
    if (!recipe.hasVariableDepth && sizes.size() != getLayerSizes(recipe.defaults).size()) {
        throw Error(translate("Recipes", "Invalid sizes for %1: expected %2, for example sizes=%3.")
                        .arg(recipe.name, recipe.sizesDescription.str(), toString(recipe.defaults.at(setting::sizes))));
    }
    if (recipe.name == "gpt" && sizes[0] % sizes[2] != 0) {
        throw Error(translate("Recipes", "Invalid sizes for gpt: width %2 is not divisible by head count %1.")
                        .arg(sizes[2], sizes[0]));
    }
    if (recipe.name == "lstm" && sizes[1] < 2) {
        throw Error(translate("Recipes", "Invalid sizes for lstm: sequence length %1 is less than 2.").arg(sizes[1]));
    }
}

void validateSettingCombinations(const Properties& settings)
{
    const auto rankCount = getSetting<std::int64_t>(settings, setting::worldSize);
    const auto microBatchCount = getSetting<std::int64_t>(settings, setting::accumulate);
    const auto batchSize = getSetting<std::int64_t>(settings, setting::batchSize);
    if (batchSize % (rankCount * microBatchCount) != 0) {
        throw Error(translate("Recipes", "batch_size %1 is not a multiple of world_size %2 times accumulate %3.")
                        .arg(batchSize, rankCount, microBatchCount));
    }
    if (const auto gpuSetting = findGpuOnlySetting(settings);
        gpuSetting && getSetting<std::string>(settings, setting::device) == "cpu") {
        throw Error(translate("Recipes", "%1 needs a GPU, but device is cpu.").arg(*gpuSetting));
    }
    if (rankCount > 1 && getSetting<bool>(settings, setting::cudaGraph)) {
        throw Error(translate("Recipes", "cuda_graph needs a single rank, but world_size is %1.").arg(rankCount));
    }
}

} // namespace

std::span<const Recipe> getRecipeTable()
{
    static const std::vector<Recipe> recipes{
        {.name = "mlp",
         .summary = translate("Recipes", "A classifier with one hidden layer."),
         .defaults = {{setting::sizes, "128"}},
         .sizesDescription = translate("Recipes", "the width of each hidden layer"),
         .optionalSettings = {setting::inplace, setting::data},
         .hasVariableDepth = true},
        {.name = "lenet",
         .summary = translate("Recipes", "LeNet-5."),
         .defaults = {{setting::sizes, "6,16,120,84"}},
         .sizesDescription =
             translate("Recipes", "the filters of two convolutions, then the widths of two hidden layers"),
         .optionalSettings = {setting::inplace, setting::data}},
        {.name = "resnet",
         .summary = translate("Recipes", "Residual blocks with batch norm."),
         .defaults = {{setting::sizes, "16,32"}},
         .sizesDescription = translate("Recipes", "the channels of each block"),
         .optionalSettings = {setting::inplace, setting::data, setting::syncBatchnorm},
         .hasVariableDepth = true},
        {.name = "preact",
         .summary =
             translate("Recipes", "Pre-activation residual blocks, whose skip input an in-place ReLU overwrites."),
         .defaults = {{setting::sizes, "16,2"}, {setting::lr, 0.01}},
         .sizesDescription = translate("Recipes", "channels and blocks"),
         .optionalSettings = {setting::inplace, setting::data, setting::syncBatchnorm}},
        {.name = "lstm",
         .summary = translate("Recipes", "An LSTM that adds the two marked numbers of a sequence."),
         .defaults = {{setting::sizes, "32,20"}, {setting::optimizer, "adam"}, {setting::lr, 0.01}},
         .sizesDescription = translate("Recipes", "the hidden width and the length of a sequence"),
         .optionalSettings = {setting::tbptt}},
        {.name = "vae",
         .summary = translate("Recipes", "A variational autoencoder of images."),
         .defaults = {{setting::sizes, "128,16"}, {setting::optimizer, "adam"}, {setting::lr, 0.001}},
         .sizesDescription = translate("Recipes", "the hidden and the latent width"),
         .optionalSettings = {setting::inplace, setting::data, setting::seedPerRank}},
        {.name = "gpt",
         .summary = translate("Recipes", "A small transformer with dropout that predicts the next character."),
         .defaults = {{setting::sizes, "32,2,2,16"}, {setting::optimizer, "adamw"}, {setting::lr, 0.003}},
         .sizesDescription = translate("Recipes", "width, layers, heads and context length"),
         .optionalSettings = {setting::inplace, setting::data, setting::seedPerRank}},
        {.name = "two-heads",
         .summary = translate(
             "Recipes",
             "Two classifiers on one trunk, with an optimizer each, so that each backward pass leaves parameters unused."),
         .defaults = {{setting::sizes, "128"}},
         .sizesDescription = translate("Recipes", "the width of each hidden layer"),
         .optionalSettings = {setting::inplace, setting::data},
         .hasVariableDepth = true},
    };
    return recipes;
}

const Recipe& findRecipe(std::string_view name)
{
    std::string names;
    for (const Recipe& recipe : getRecipeTable()) {
        if (recipe.name == name) {
            return recipe;
        }
        appendToList(names, recipe.name);
    }
    throw Error(translate("Recipes", "Unknown recipe \"%1\". Available recipes: %2.").arg(name, names));
}

std::optional<std::string> findInapplicableReason(const Recipe& recipe, std::string_view settingName)
{
    if (!findSettingScope(settingName)) {
        return translate("Recipes", "%1 has no setting %2.").arg(recipe.name, settingName);
    }
    if (findSettingScope(settingName) == SettingScope::Commands) {
        return translate("Recipes", "%2 does not apply to %1: the setting requires a recorded command.")
            .arg(recipe.name, settingName);
    }
    for (const auto& [name, reason] : optionalSettingReasons) {
        if (name == settingName && std::ranges::count(recipe.optionalSettings, name) == 0) {
            return reason.arg(recipe.name, settingName);
        }
    }
    return std::nullopt;
}

Properties resolveSettings(const Recipe& recipe, const Properties& overrides)
{
    Properties settings;
    for (const auto& [name, value] : overrides) {
        if (const auto reason = findInapplicableReason(recipe, name)) {
            throw Error(*reason);
        }
        // A stored run or a recipe file may hold a value of another type, or one out of range.
        settings[name] = parseSetting(name, toString(value));
    }
    settings.insert(recipe.defaults.begin(), recipe.defaults.end());
    for (const Setting& setting : getSettingTable()) {
        if (!findInapplicableReason(recipe, setting.name)) {
            settings.emplace(setting.name, setting.defaultValue);
        }
    }
    validateSizes(recipe, settings);
    validateSettingCombinations(settings);
    return settings;
}

std::optional<std::string> findGpuOnlySetting(const Properties& settings)
{
    for (const auto& [name, value] : {std::pair(setting::device, "cuda"),
                                      {setting::backend, "nccl"},
                                      {setting::tf32, "true"},
                                      {setting::cudaGraph, "true"}}) {
        if (toString(settings.at(name)) == value) {
            return std::string(name) + '=' + value;
        }
    }
    return std::nullopt;
}

} // namespace rundiff
