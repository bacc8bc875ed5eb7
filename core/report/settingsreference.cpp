#include "core/report/settingsreference.h"

#include "core/base/stringlist.h"
#include "core/report/texttable.h"
#include "core/settings/recipes.h"

namespace rundiff {
namespace {

std::string formatInlineCode(std::string_view text)
{
    return text.empty() ? "" : '`' + std::string(text) + '`';
}

/// The cells of `rows` are Markdown whose only markup is inline code.
std::string formatReferenceTable(TableRows rows, bool asMarkdown)
{
    if (asMarkdown) {
        return formatMarkdownTable(rows);
    }
    for (std::vector<std::string>& row : rows) {
        for (std::string& cell : row) {
            std::erase(cell, '`');
        }
    }
    return formatTextTable(rows);
}

std::string formatScopeName(SettingScope scope)
{
    return (scope == SettingScope::Both      ? translate("Settings", "both")
            : scope == SettingScope::Recipes ? translate("Settings", "recipes")
                                             : translate("Settings", "commands"))
        .str();
}

std::string describeSetting(const Setting& setting)
{
    const std::string choices = joinWithCommas(setting.choices, formatInlineCode);
    std::string supportedRecipes;
    std::string unsupportedRecipes;
    for (const Recipe& recipe : getRecipeTable()) {
        appendToList(findInapplicableReason(recipe, setting.name) ? unsupportedRecipes : supportedRecipes,
                     formatInlineCode(recipe.name));
    }
    std::string text = setting.help.str();
    if (!choices.empty()) {
        text += ' ' + translate("Settings", "One of %1.").arg(choices);
    }
    if (!unsupportedRecipes.empty() && !supportedRecipes.empty()) {
        text += ' ' + (supportedRecipes.size() < unsupportedRecipes.size()
                           ? translate("Settings", "Applies only to %1.").arg(supportedRecipes)
                           : translate("Settings", "Does not apply to %1.").arg(unsupportedRecipes));
    }
    return text;
}

} // namespace

std::string formatSettingsReference(bool asMarkdown)
{
    TableRows recipes{{translate("Settings", "recipe").str(), translate("Settings", "default overrides").str(),
                       translate("Settings", "model").str()}};
    for (const Recipe& recipe : getRecipeTable()) {
        const auto formatAssignment = [](const auto& entry) {
            return formatInlineCode(entry.first + '=' + toString(entry.second));
        };
        recipes.push_back(
            {formatInlineCode(recipe.name), joinWithCommas(recipe.defaults, formatAssignment), recipe.summary.str()});
    }
    TableRows settings{{translate("Settings", "setting").str(), translate("Settings", "scope").str(),
                        translate("Settings", "recipe default").str(), translate("Settings", "description").str()}};
    for (const Setting& setting : getSettingTable()) {
        settings.push_back({formatInlineCode(setting.name), formatScopeName(setting.scope),
                            formatInlineCode(toString(setting.defaultValue)), describeSetting(setting)});
    }
    settings.push_back({formatInlineCode("env.NAME"), formatScopeName(SettingScope::Both), "",
                        translate("Settings", "Sets the environment variable NAME for the training processes.").str()});
    settings.push_back({formatInlineCode("arg.NAME"), formatScopeName(SettingScope::Commands), "",
                        translate("Settings", "Replaces or adds the script's argument NAME.").str()});
    return formatReferenceTable(recipes, asMarkdown) + '\n' + formatReferenceTable(settings, asMarkdown);
}

} // namespace rundiff
