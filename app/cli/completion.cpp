#include "app/cli/completion.h"

#include "core/base/escaping.h"
#include "core/run/trace.h"
#include "core/settings/recipes.h"
#include "core/store/workspace.h"

#include <CLI/CLI.hpp>
#include <QDir>
#include <QRegularExpression>

namespace rundiff::cli {
namespace {

/// Tracks an incomplete command line, which CLI11 would reject.
struct ParserState {
    const CLI::App* command = nullptr;
    /// The option whose value is the next argument.
    const CLI::Option* pendingOption = nullptr;
    std::vector<std::string> operands;
    std::string workspace;
    bool isAfterSeparator = false;

    const CLI::Option* findOption(const std::string& argument) const
    {
        return isAfterSeparator || !argument.starts_with('-')
                   ? nullptr
                   : command->get_option_no_throw(argument.substr(0, argument.find('=')));
    }

    const CLI::Option* findNextOperand() const
    {
        std::size_t index = 0;
        for (const CLI::Option* option : command->get_options(&CLI::Option::get_positional)) {
            if (index++ == operands.size() || option->get_allow_extra_args()) {
                return option;
            }
        }
        return nullptr;
    }

    void consumeArgument(const std::string& argument)
    {
        const auto subcommands =
            command->get_subcommands([&](const CLI::App* subcommand) { return subcommand->check_name(argument); });
        if (const CLI::Option* option = findOption(argument)) {
            pendingOption = option->get_items_expected_max() > 0 ? option : nullptr;
            if (const std::size_t separatorIndex = argument.find('=');
                pendingOption && separatorIndex != std::string::npos) {
                consumeValue(argument.substr(separatorIndex + 1));
            }
        } else if (argument == "--") {
            isAfterSeparator = true;
            pendingOption = nullptr;
        } else if (pendingOption) {
            consumeValue(argument);
        } else if (operands.empty() && !subcommands.empty()) {
            command = subcommands.front();
        } else {
            operands.push_back(argument);
        }
    }

    void consumeValue(const std::string& value)
    {
        if (pendingOption->check_lname("workspace")) {
            workspace = value.starts_with("~/") ? QDir::homePath().toStdString() + value.substr(1) : value;
        }
        if (!pendingOption->get_allow_extra_args()) {
            pendingOption = nullptr;
        }
    }
};

class CompletionList {
public:
    CompletionList(ParserState state, std::string prefix) : m_state(std::move(state)), m_prefix(std::move(prefix))
    {
        const std::string& command = m_state.command->get_name();
        const CLI::Option* inlineOption =
            m_prefix.find('=') == std::string::npos ? nullptr : m_state.findOption(m_prefix);
        const CLI::Option* expectedOption = m_state.pendingOption ? m_state.pendingOption : m_state.findNextOperand();
        if (m_state.isAfterSeparator && (command == "record" || command == "rerun")) {
            m_shellAction = "command";
        } else if (inlineOption) {
            m_optionPrefix = m_prefix.substr(0, m_prefix.find('=') + 1);
            addValues(*inlineOption);
        } else if (expectedOption && (m_state.isAfterSeparator || !m_prefix.starts_with('-'))) {
            addCommands();
            addValues(*expectedOption);
        } else {
            addOptions();
        }
    }

    std::string toString() const { return m_shellAction + '\n' + m_lines; }

private:
    void addCandidate(std::string_view suffix, const std::string& description = {})
    {
        const std::string candidate = m_optionPrefix + std::string(suffix);
        if (candidate.starts_with(m_prefix) && escapeUnprintable(candidate) == candidate) {
            m_lines += candidate + '\t' + description.substr(0, description.find('\n')) + '\n';
        }
    }

    void addCommands()
    {
        if (m_state.operands.empty() && !m_state.pendingOption) {
            for (const CLI::App* command : m_state.command->get_subcommands({})) {
                addCandidate(command->get_name(), command->get_description());
            }
        }
    }

    void addOptions()
    {
        for (const CLI::Option* option : m_state.command->get_options(&CLI::Option::nonpositional)) {
            // CLI11 hides an option whose group is empty.
            if (!option->get_group().empty()) {
                addCandidate(option->get_name(), option->get_description());
            }
        }
    }

    /// Selects the candidates by the option's placeholder in the help text.
    void addValues(const CLI::Option& option)
    {
        const std::string placeholder = option.get_positional() ? option.get_name() : option.get_type_name();
        static const QRegularExpression choicePattern(R"(\{(.*)\})");
        if (const auto match = choicePattern.match(QString::fromStdString(option.get_type_name())); match.hasMatch()) {
            for (const QString& choice : match.captured(1).split(',')) {
                addCandidate(choice.toStdString());
            }
        } else if (option.check_lname("phase")) {
            for (auto phase = int(Phase::Init); phase < int(Phase::Logging); ++phase) {
                addCandidate(getPhaseName(Phase(phase)));
            }
        } else if (option.check_lname("metric")) {
            addMetrics();
        } else if (placeholder == "K=V") {
            addSettings();
        } else if (placeholder == "RECIPE") {
            m_shellAction = "files";
            for (const Recipe& recipe : getRecipeTable()) {
                addCandidate(recipe.name, recipe.summary.str());
            }
        } else if (placeholder == "RUN") {
            m_shellAction = "files";
            for (const RunEntry& run : listRunEntries()) {
                addCandidate(run.name);
            }
        } else if (placeholder == "FILE" || placeholder == "PATH" || placeholder == "LOGS") {
            m_shellAction = "files";
        } else if (placeholder == "DIR") {
            m_shellAction = "folders";
        }
    }

    std::vector<RunEntry> listRunEntries() const
    {
        return Workspace(m_state.workspace.empty() ? Workspace::getDefaultDirectory()
                                                   : std::filesystem::path(m_state.workspace))
            .listEntries();
    }

    /// Adds the metrics of the baseline.
    void addMetrics()
    {
        for (const RunEntry& run : listRunEntries()) {
            if (!m_state.operands.empty() && run.name == m_state.operands.front()) {
                for (const MetricSummary& metric : Workspace::loadInfo(run).metrics) {
                    addCandidate(metric.name);
                }
            }
        }
    }

    bool isApplicable(const Setting& setting) const
    {
        if (m_state.command->get_name() == "record") {
            return setting.scope != SettingScope::Recipes;
        }
        if (m_state.command->get_name() != "train") {
            return true;
        }
        return setting.scope != SettingScope::Commands &&
               std::ranges::none_of(getRecipeTable(), [&](const Recipe& recipe) {
                   return !m_state.operands.empty() && recipe.name == m_state.operands.front() &&
                          findInapplicableReason(recipe, setting.name);
               });
    }

    void addSettings()
    {
        for (const Setting& setting : getSettingTable()) {
            const std::string name = std::string(setting.name) + '=';
            if (!isApplicable(setting)) {
                continue;
            }
            if (!m_prefix.starts_with(m_optionPrefix + name)) {
                addCandidate(name, setting.label.str());
            } else if (setting.type == SettingType::Directory || setting.type == SettingType::Program) {
                m_shellAction = setting.type == SettingType::Directory ? "folders" : "files";
            } else if (setting.type == SettingType::Flag) {
                addCandidate(name + "true");
                addCandidate(name + "false");
            } else {
                for (const std::string_view choice : setting.choices) {
                    addCandidate(name + std::string(choice));
                }
            }
        }
        addCandidate(environmentPrefix);
        if (m_state.command->get_name() != "train") {
            addCandidate(argumentPrefix);
        }
    }

    ParserState m_state;
    std::string m_prefix;
    /// "--set=" if the value is in the same argument as its option.
    std::string m_optionPrefix;
    std::string m_shellAction = "nothing";
    std::string m_lines;
};

} // namespace

std::string listCompletions(const CLI::App& app, std::vector<std::string> arguments)
{
    arguments.resize(std::max<std::size_t>(arguments.size(), 1));
    ParserState state{.command = &app};
    std::for_each(arguments.begin(), arguments.end() - 1,
                  [&](const std::string& argument) { state.consumeArgument(argument); });
    return CompletionList(state, arguments.back()).toString();
}

} // namespace rundiff::cli
