// The setting table, shared by the command line, the rerun panel, validation and the docs.
#pragma once

#include "core/base/error.h"
#include "core/base/value.h"

#include <limits>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace rundiff {

/// Choice and the following types are stored as strings. Sizes: comma-separated integers. Steps: A:B, or empty.
enum class SettingType { Flag, Integer, Number, Choice, Directory, Sizes, Steps, Program };

/// The kinds of run that a setting applies to.
enum class SettingScope { Recipes, Commands, Both };

struct Setting {
    std::string_view name;
    SettingType type = SettingType::Flag;
    /// Recipe::defaults may override it.
    Value defaultValue;
    TranslatableString label;
    TranslatableString help;
    double minimum = 0;
    double maximum = std::numeric_limits<std::int32_t>::max();
    std::vector<std::string_view> choices;
    SettingScope scope = SettingScope::Recipes;
    /// Changing it for a recipe is expected to change only floating-point rounding, not the training algorithm.
    bool onlyChangesRounding = false;
};

std::span<const Setting> getSettingTable();
const Setting* findSetting(std::string_view name);

/// `env.NAME` sets the environment variable NAME for the training process. It has no table row.
constexpr std::string_view environmentPrefix = "env.";
/// `arg.NAME` replaces or adds an argument of a recorded command. It has no table row.
constexpr std::string_view argumentPrefix = "arg.";

/// Also accepts `env.NAME` and `arg.NAME`. Returns nullopt for an unknown setting.
std::optional<SettingScope> findSettingScope(std::string_view name);

/// The typed value of `text` for the setting `name`. Throws Error on an unknown name or a bad value.
Value parseSetting(std::string_view name, std::string_view text);

/// Parses the NAME=VALUE arguments of `--set`.
Properties parseAssignments(std::span<const std::string> assignments);

/// `settings` must contain `name`, with a value of type `T`.
template <typename T>
T getSetting(const Properties& settings, const std::string& name)
{
    return std::get<T>(settings.at(name));
}

/// The numbers of the `sizes` setting.
std::vector<std::int64_t> getLayerSizes(const Properties& settings);

/// The first and the last step of the `trace_steps` setting, if it is set.
std::optional<std::pair<std::int64_t, std::int64_t>> getTraceStepRange(const Properties& settings);

/// The union of both maps; `overrides` takes precedence.
Properties mergeSettings(Properties overrides, const Properties& defaults);

/// Returns a null Value if `name` is missing.
Value getSettingOrNull(const Properties& settings, std::string_view name);

} // namespace rundiff
