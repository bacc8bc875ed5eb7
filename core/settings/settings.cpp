#include "core/settings/settings.h"

#include "core/base/error.h"
#include "core/base/stringlist.h"
#include "core/settings/settingnames.h"

#include <algorithm>
#include <charconv>

namespace rundiff {
namespace {

using enum SettingType;

bool parseFlag(const Setting& setting, std::string text)
{
    std::ranges::transform(text, text.begin(), [](unsigned char c) { return std::tolower(c); });
    if (text == "true" || text == "on" || text == "yes" || text == "1") {
        return true;
    }
    if (text == "false" || text == "off" || text == "no" || text == "0") {
        return false;
    }
    throw Error(translate("Settings", "%1 must be true or false, not \"%2\".").arg(setting.name, text));
}

template <typename T>
T parseBoundedNumber(const Setting& setting, std::string_view text, const TranslatableString& errorText)
{
    T number{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    const bool isInRange = number >= setting.minimum && number <= setting.maximum;
    if (error != std::errc() || end != text.data() + text.size() || !isInRange) {
        throw Error(errorText.arg(setting.name, formatNumber(setting.minimum), formatNumber(setting.maximum), text));
    }
    return number;
}

std::vector<std::int64_t> parseSizes(std::string_view text)
{
    const TranslatableString errorText =
        translate("Settings", "%1 must be comma-separated integers from %2 to %3, not \"%4\".");
    std::vector<std::int64_t> sizes;
    std::istringstream stream(std::string(text) + ',');
    for (std::string token; std::getline(stream >> std::ws, token, ',');) {
        sizes.push_back(parseBoundedNumber<std::int64_t>(*findSetting(setting::sizes), token, errorText));
    }
    return sizes;
}

std::pair<std::int64_t, std::int64_t> parseStepRange(std::string_view text)
{
    const Setting& setting = *findSetting(setting::traceSteps);
    const TranslatableString errorText =
        translate("Settings", "%1 must be a step range FIRST:LAST within %2 to %3, not \"%4\".");
    const std::size_t separatorIndex = text.find(':');
    if (separatorIndex != std::string_view::npos) {
        const std::pair steps(parseBoundedNumber<std::int64_t>(setting, text.substr(0, separatorIndex), errorText),
                              parseBoundedNumber<std::int64_t>(setting, text.substr(separatorIndex + 1), errorText));
        if (steps.first <= steps.second) {
            return steps;
        }
    }
    throw Error(errorText.arg(setting.name, formatNumber(setting.minimum), formatNumber(setting.maximum), text));
}

} // namespace

const Setting* findSetting(std::string_view name)
{
    const std::span<const Setting> table = getSettingTable();
    const auto it = std::ranges::find(table, name, &Setting::name);
    return it == table.end() ? nullptr : &*it;
}

std::optional<SettingScope> findSettingScope(std::string_view name)
{
    for (const auto& [prefix, scope] :
         {std::pair(environmentPrefix, SettingScope::Both), {argumentPrefix, SettingScope::Commands}}) {
        if (name.starts_with(prefix) && name.size() > prefix.size()) {
            return scope;
        }
    }
    const Setting* setting = findSetting(name);
    return setting ? std::optional(setting->scope) : std::nullopt;
}

Value parseSetting(std::string_view name, std::string_view text)
{
    const Setting* setting = findSetting(name);
    if (!setting && findSettingScope(name)) {
        return std::string(text);
    }
    if (!setting) {
        std::vector<std::string_view> names;
        std::ranges::transform(getSettingTable(), std::back_inserter(names), &Setting::name);
        throw Error(translate("Settings", "Unknown setting \"%1\". Available settings: %2, env.NAME, arg.NAME.")
                        .arg(name, joinWithCommas(names)));
    }
    switch (setting->type) {
    case Flag:
        return parseFlag(*setting, std::string(text));
    case Integer:
        return parseBoundedNumber<std::int64_t>(
            *setting, text, translate("Settings", "%1 must be an integer from %2 to %3, not \"%4\"."));
    case Number:
        return parseBoundedNumber<double>(*setting, text,
                                          translate("Settings", "%1 must be a number from %2 to %3, not \"%4\"."));
    case Choice:
        if (std::ranges::find(setting->choices, text) == setting->choices.end()) {
            throw Error(translate("Settings", "%1 must be one of %2, not \"%3\".")
                            .arg(name, joinWithCommas(setting->choices), text));
        }
        break;
    case Directory:
        // Absolute, so that a rerun from another working directory reads the same files.
        return text.empty() ? std::string()
                            : std::filesystem::weakly_canonical(std::filesystem::absolute(text)).string();
    case Sizes: {
        // Canonicalized, so that equal sizes are never reported as a difference.
        std::string canonicalText;
        for (const std::int64_t size : parseSizes(text)) {
            canonicalText.append(canonicalText.empty() ? "" : ",").append(std::to_string(size));
        }
        return canonicalText;
    }
    case Steps:
        if (!text.empty()) {
            const auto [first, last] = parseStepRange(text);
            return std::to_string(first) + ':' + std::to_string(last);
        }
        break;
    case Program:
        // Symlinks are not resolved: a virtual environment's interpreter locates its environment by the link's path.
        return text.find('/') == std::string_view::npos ? std::string(text)
                                                        : std::filesystem::absolute(text).lexically_normal().string();
    }
    return std::string(text);
}

Properties parseAssignments(std::span<const std::string> assignments)
{
    Properties settings;
    for (const std::string& assignment : assignments) {
        const std::size_t separatorIndex = assignment.find('=');
        if (separatorIndex == std::string::npos) {
            throw Error(translate("Settings", "Setting \"%1\" has no value. Use NAME=VALUE.").arg(assignment));
        }
        const std::string name = assignment.substr(0, separatorIndex);
        settings[name] = parseSetting(name, assignment.substr(separatorIndex + 1));
    }
    return settings;
}

std::vector<std::int64_t> getLayerSizes(const Properties& settings)
{
    return parseSizes(getSetting<std::string>(settings, setting::sizes));
}

std::optional<std::pair<std::int64_t, std::int64_t>> getTraceStepRange(const Properties& settings)
{
    const Value steps = getSettingOrNull(settings, setting::traceSteps);
    return steps == Value() || toString(steps).empty() ? std::nullopt : std::optional(parseStepRange(toString(steps)));
}

Properties mergeSettings(Properties overrides, const Properties& defaults)
{
    overrides.insert(defaults.begin(), defaults.end());
    return overrides;
}

Value getSettingOrNull(const Properties& settings, std::string_view name)
{
    const auto it = settings.find(name);
    return it == settings.end() ? Value() : it->second;
}

} // namespace rundiff
