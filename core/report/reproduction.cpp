#include "core/report/reproduction.h"

#include "core/settings/recipes.h"
#include "core/settings/settings.h"

#include <algorithm>

namespace rundiff {
namespace {

std::string formatSetOptions(const Properties& settings, const Properties& defaults = {})
{
    std::string options;
    for (const auto& [key, value] : settings) {
        if (!isSameValue(value, getSettingOrNull(defaults, key))) {
            options += " --set " + shellQuote(formatAssignment(key, value));
        }
    }
    return options;
}

/// Omits the parent directories of imported logs, which may be private.
std::string formatRunCommand(const RunInfo& run)
{
    const std::string nameOption = " --name=" + shellQuote(run.name);
    if (const auto recipe = std::ranges::find(getRecipeTable(), run.recipe, &Recipe::name);
        recipe != getRecipeTable().end()) {
        return "rundiff train " + run.recipe + nameOption +
               formatSetOptions(run.settings, resolveSettings(*recipe, {}));
    }
    if (run.command.arguments.empty()) {
        const std::filesystem::path source = run.source.empty() ? run.name : run.source;
        return "rundiff import " + shellQuote("…/" + source.filename().string());
    }
    std::string command = "rundiff record" + nameOption + formatSetOptions(run.command.requestedSettings) + " --";
    for (const std::string& argument : run.command.arguments) {
        command += ' ' + shellQuote(argument);
    }
    return command;
}

} // namespace

std::vector<std::string> formatReproductionCommands(const ReportSection& section)
{
    std::vector<std::string> commands;
    std::string compareCommand = "rundiff compare";
    for (const std::string& metric : section.options.metrics) {
        compareCommand += " --metric=" + shellQuote(metric);
    }
    for (const auto& [nameInA, nameInB] : section.options.pairs) {
        compareCommand += " --pair=" + shellQuote(formatAssignment(nameInA, nameInB));
    }
    for (const auto& [nameInA, nameInB] : section.options.modulePairs) {
        compareCommand += " --map=" + shellQuote(formatAssignment(nameInA, nameInB));
    }
    for (const std::vector<RunInfo>* side : {&section.a, &section.b}) {
        compareCommand += side == &section.b && section.a.size() + section.b.size() > 2 ? " --vs" : "";
        for (const RunInfo& run : *side) {
            commands.push_back(formatRunCommand(run));
            compareCommand += ' ' + shellQuote(run.name);
        }
    }
    commands.push_back(compareCommand);
    return commands;
}

} // namespace rundiff
