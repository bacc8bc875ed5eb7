// Names and settings of the built-in recipes, for programs that do not link LibTorch.
#pragma once

#include "core/settings/settings.h"

#include <optional>

namespace rundiff {

struct Recipe {
    std::string_view name;
    TranslatableString summary;
    /// Overrides of the setting table's default values.
    Properties defaults;
    /// Describes the numbers in the `sizes` setting.
    TranslatableString sizesDescription;
    /// The model-dependent settings that this recipe supports, such as `sync_batchnorm`.
    std::vector<std::string_view> optionalSettings;
    /// Whether the length of `sizes` sets the number of layers.
    bool hasVariableDepth = false;
};

std::span<const Recipe> getRecipeTable();

/// Throws Error, listing the available recipes, if `name` is unknown.
const Recipe& findRecipe(std::string_view name);

/// An error message if the setting does not apply to `recipe`.
std::optional<std::string> findInapplicableReason(const Recipe& recipe, std::string_view settingName);

/// Every applicable setting, with `overrides` replacing the defaults. Throws Error for an inapplicable setting or
/// for incompatible values.
Properties resolveSettings(const Recipe& recipe, const Properties& overrides);

/// The first resolved setting that requires a GPU, as NAME=VALUE.
std::optional<std::string> findGpuOnlySetting(const Properties& settings);

} // namespace rundiff
