#include "app/cli/manualpage.h"

#include "core/base/stringlist.h"
#include "core/base/version.h"
#include "core/report/texttable.h"
#include "core/run/rerunsuggestion.h"
#include "core/settings/recipes.h"

#include <CLI/CLI.hpp>
#include <QString>

namespace rundiff::cli {
namespace {

/// Prefixes each line with a zero-width character, so that a leading dot is not a roff request.
std::string formatRoffLine(const std::string& text)
{
    return "\\&" +
           QString::fromStdString(text)
               .trimmed()
               .replace('\\', "\\e")
               .replace('-', "\\-")
               .replace('\n', "\n\\&")
               .toStdString() +
           '\n';
}

std::string formatRoffEntry(const std::string& term, const std::string& description)
{
    return ".TP\n.B " + formatRoffLine(term) + formatRoffLine(description);
}

/// One row of names and description per option. For a subcommand, omits the global options.
TableRows listOptions(const CLI::App& command)
{
    TableRows rows;
    for (const CLI::Option* option : command.get_options()) {
        const bool isHidden = option->get_group().empty();
        if (isHidden || (command.get_parent() && command.get_parent()->get_option_no_throw(option->get_name()))) {
            continue;
        }
        const QString value = QString::fromStdString(option->get_type_name()).remove(':');
        const QString names = QString::fromStdString(option->get_name(false, true, true)).replace(',', ", ");
        rows.push_back({option->get_positional() ? option->get_name() : (names + ' ' + value).trimmed().toStdString(),
                        option->get_description()});
    }
    return rows;
}

/// The usage line of the help, without the "Usage:" label.
std::string getUsageLine(const CLI::App& command)
{
    const std::string name = command.get_parent() ? "rundiff " + command.get_name() : "rundiff";
    const QString labeledUsage = QString::fromStdString(CLI::Formatter().make_usage(&command, name)).simplified();
    return labeledUsage.sliced(labeledUsage.indexOf(name.c_str())).toStdString();
}

std::string formatRoffOptions(const CLI::App& command)
{
    std::string text;
    for (const std::vector<std::string>& option : listOptions(command)) {
        text += formatRoffEntry(option[0], option[1]);
    }
    return text;
}

std::string formatRoffUsage(const CLI::App& command)
{
    return ".B " + formatRoffLine(getUsageLine(command));
}

std::string formatMarkdownSection(const std::string& title, const CLI::App& command)
{
    TableRows rows{{"argument", "description"}};
    for (const std::vector<std::string>& option : listOptions(command)) {
        rows.push_back({'`' + option[0] + '`', option[1]});
    }
    const std::string summary = command.get_parent() ? ": " + command.get_description() + '.' : "";
    return "\n## " + title + "\n\n`" + getUsageLine(command) + '`' + summary + "\n\n" + formatMarkdownTable(rows);
}

std::string formatRoffSettings(SettingScope scope)
{
    std::string text;
    for (const Setting& setting : getSettingTable()) {
        if (setting.scope == scope) {
            const std::string choices = setting.choices.empty() ? "" : " (" + joinWithCommas(setting.choices) + ')';
            const Value defaultValue = scope == SettingScope::Commands ? std::string() : setting.defaultValue;
            text += formatRoffEntry(formatAssignment(std::string(setting.name), defaultValue) + choices,
                                    setting.help.str());
        }
    }
    return text;
}

std::string formatRoffRecipes()
{
    std::string text;
    for (const Recipe& recipe : getRecipeTable()) {
        text += formatRoffEntry(std::string(recipe.name), recipe.summary.str()) + ".br\n" +
                formatRoffLine(joinWithCommas(recipe.defaults, [](const auto& setting) {
                    return formatAssignment(setting.first, setting.second);
                }));
    }
    return text;
}

} // namespace

std::string formatManualPage(const CLI::App& app)
{
    std::string text = std::string(".TH RUNDIFF 1 \"\" \"Rundiff ") + getVersion() + "\"\n.nh\n.ad l\n";
    text += ".SH NAME\nrundiff \\- " + app.get_description() + '\n';
    text += ".SH SYNOPSIS\n" + formatRoffUsage(app);
    text += ".SH DESCRIPTION\n" + formatRoffLine(app.get_footer());
    text += ".SH OPTIONS\n" + formatRoffOptions(app);
    text += ".SH COMMANDS\n";
    for (const CLI::App* command : app.get_subcommands({})) {
        text += ".SS " + command->get_name() + '\n' + formatRoffUsage(*command) + ".br\n" +
                formatRoffLine(command->get_description()) + formatRoffOptions(*command);
    }
    text += ".SH RECIPES\n" + formatRoffRecipes();
    text += R"(.SH SETTINGS
Each setting is shown with its default value. The recipes above may override it.
.SS For recipes and recorded commands
)" + formatRoffSettings(SettingScope::Both);
    text +=
        formatRoffEntry("env.NAME=", translate("Settings", "Sets the variable NAME for the training processes.").str());
    text += ".SS For recipes\n" + formatRoffSettings(SettingScope::Recipes);
    text += ".SS For recorded commands\n" + formatRoffSettings(SettingScope::Commands);
    text += formatRoffEntry("arg.NAME=", translate("Settings", "Replaces or adds the script's argument NAME.").str());
    return text + ".SH SEE ALSO\nThe full manual is in\n.I share/doc/rundiff\nof the installation.\n";
}

std::string formatMarkdownPage(const CLI::App& app)
{
    std::string text = formatMarkdownSection("Global options", app);
    for (const CLI::App* command : app.get_subcommands({})) {
        text += formatMarkdownSection(command->get_name(), *command);
    }
    return text;
}

} // namespace rundiff::cli
