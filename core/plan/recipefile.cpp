#include "core/plan/recipefile.h"

#include "core/base/error.h"
#include "core/import/metadata/yamlsettings.h"
#include "core/settings/recipes.h"
#include "core/settings/settingnames.h"

namespace rundiff {
namespace {

void addRecipeEntry(RecipeFile& recipe, const std::filesystem::path& directory, const std::string& key,
                    std::string text)
{
    constexpr std::string_view settingsPrefix = "settings.";
    if (key == "model") {
        recipe.model = findRecipe(text).name;
        return;
    }
    if (key != setting::sizes && key != setting::data && !key.starts_with(settingsPrefix)) {
        throw Error(defineMessage("launch.recipe_unknown_key",
                                  "Unknown key \"%1\". Valid keys are model, sizes, data and settings.")
                        .arg(key));
    }
    const std::string name = key.starts_with(settingsPrefix) ? key.substr(settingsPrefix.size()) : key;
    if (name == setting::sizes) {
        std::erase_if(text, [](char character) { return character == '[' || character == ']' || character == ' '; });
    } else if (name == setting::data && !text.empty()) {
        text = directory / text;
    }
    recipe.settings[name] = parseSetting(name, text);
}

} // namespace

RecipeFile readRecipeFile(const std::filesystem::path& file)
{
    const Properties entries = readYamlSettings(file);
    RecipeFile recipe;
    try {
        for (const auto& [key, value] : entries) {
            if (value != Value()) {
                addRecipeEntry(recipe, file.parent_path(), key, toString(value));
            }
        }
        if (recipe.model.empty()) {
            throw Error(defineMessage("launch.recipe_without_model",
                                      "The key \"model\" is missing. Add a line such as \"model: lenet\"."));
        }
    } catch (const Error& error) {
        throw Error(
            defineMessage("launch.invalid_recipe_file", "Invalid recipe file %1: %2").arg(file, error.getMessage()));
    }
    return recipe;
}

} // namespace rundiff
