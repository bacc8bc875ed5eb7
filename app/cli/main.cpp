// rundiff: reads the command line and runs one command.
#include "app/cli/commands.h"
#include "app/cli/completion.h"
#include "app/cli/language.h"
#include "app/cli/manualpage.h"
#include "app/cli/terminal.h"
#include "core/base/error.h"
#include "core/base/version.h"
#include "core/jobs/recovery.h"
#include "translations/translations.h"

#include <CLI/CLI.hpp>
#include <QCoreApplication>

#include <iostream>

#include <malloc.h>

namespace rundiff::cli {
namespace {

using CommandHandler = ExitStatus (*)(const Workspace&, const CommandArguments&);

class CommandLine {
public:
    CommandLine()
    {
        translateHeadings(m_app);
        m_app.set_version_flag("--version", std::string("rundiff ") + getVersion(),
                               translate("Help", "Print the version and exit").str());
        addCommonOptions(m_app);
        m_app
            .add_option("LOGS", m_logPaths,
                        translate("Help", "Logs to open in the window if no command is given").str())
            ->type_name("");
        m_app.footer(translate("Help", "A RUN is a run name in the workspace, or a path, which is imported first.\n"
                                       "Exit status: 0, 1 for diverged, 2 for an error, 3 for undecided.")
                         .str());
        m_app.require_subcommand(0, 1);
        addVerdictCommands();
        addTrainingCommands();
        addImportCommands();
        addWorkspaceCommands();
        addWindowCommands();
    }

    int run(int argumentCount, char** argv)
    {
        if (const std::optional<std::string> output = handleHiddenOption({argv + 1, argv + argumentCount})) {
            std::cout << *output;
            return Success;
        }
        // Rewrites "help COMMAND" to "--help COMMAND". CLI11 handles --help before it reports missing arguments.
        std::string helpOption = "--help";
        if (char** name = findCommandName(argumentCount, argv);
            name != argv + argumentCount && *name == std::string_view("help")) {
            *name = helpOption.data();
        }
        try {
            m_app.parse(extractTrailingCommand(argumentCount, argv), argv);
            // In "rerun -- -name", the "--" only prevents the run name from being parsed as an option.
            if (m_command == runRerunCommand && m_arguments.target.empty() && !m_arguments.command.empty()) {
                m_arguments.target = m_arguments.command.front();
                m_arguments.command.erase(m_arguments.command.begin());
            }
            if (m_app.get_subcommands().empty()) {
                m_arguments.runs = m_logPaths;
            } else if (!m_logPaths.empty()) {
                throw CLI::ExtrasError(m_logPaths);
            }
        } catch (const CLI::ParseError& error) {
            if (m_app.got_subcommand("record") && dynamic_cast<const CLI::ExtrasError*>(&error)) {
                throw Error(translate("Terminal", "The command must follow \"--\": rundiff record -- python train.py"));
            }
            return m_app.exit(error) == 0 ? Success : Failure;
        }
        // Machine-readable output is always English.
        if (m_arguments.json || (m_command == runCompareCommand && !m_arguments.outputFile.empty())) {
            installTranslations(english);
        }
        const Workspace workspace(m_workspace.empty() ? Workspace::getDefaultDirectory()
                                                      : std::filesystem::path(m_workspace));
        try {
            recoverJobs(workspace);
        } catch (const Error& error) {
            printWarning(error.getMessage());
        }
        const ExitStatus status = m_command(workspace, m_arguments);
        if (!std::cout.flush()) {
            throw Error(translate("Terminal", "Cannot write the complete result to standard output."));
        }
        return status;
    }

private:
    /// Options for shell completion and for generating the manual. They are omitted from the help.
    std::optional<std::string> handleHiddenOption(const std::vector<std::string>& arguments) const
    {
        const std::string firstArgument = arguments.empty() ? "" : arguments.front();
        if (firstArgument == "--complete") {
            return listCompletions(m_app, {arguments.begin() + 1, arguments.end()});
        }
        if (firstArgument == "--manual-page") {
            return formatManualPage(m_app);
        }
        return firstArgument == "--markdown-page" ? std::optional(formatMarkdownPage(m_app)) : std::nullopt;
    }

    CLI::App& addCommand(const std::string& name, CommandHandler command, const TranslatableString& help)
    {
        CLI::App& subcommand =
            *m_app.add_subcommand(name, help.str())->callback([this, command] { m_command = command; });
        subcommand.get_help_ptr()->group(subcommand.option_defaults()->get_group());
        addCommonOptions(subcommand);
        return subcommand;
    }

    void addCommonOptions(CLI::App& command)
    {
        const TranslatableString help =
            translate("Help", "Directory of stored runs. Default: RUNDIFF_WORKSPACE, else your data directory");
        command.add_option("--workspace", m_workspace, help.str())->type_name("DIR");
        command
            .add_option("--language", m_arguments.language,
                        translate("Help", "en, de or zh_CN. Default: RUNDIFF_LANGUAGE, else your locale").str())
            ->type_name("L");
    }

    CLI::Option& addRunsOperand(CLI::App& command, const std::string& name, const TranslatableString& help)
    {
        return *command.add_option(name, m_arguments.runs, help.str())->type_name("");
    }

    CLI::Option& addTargetOperand(CLI::App& command, const std::string& name, const TranslatableString& help)
    {
        return *command.add_option(name, m_arguments.target, help.str())->type_name("");
    }

    static void addRepeatedOption(CLI::App& command, const std::string& name, std::vector<std::string>& values,
                                  const std::string& type, const TranslatableString& help)
    {
        command.add_option(name, values, help.str())->type_name(type)->allow_extra_args(false);
    }

    void addMetricOptions(CLI::App& command)
    {
        addRepeatedOption(command, "--metric", m_arguments.metrics, "M",
                          translate("Help", "Select this metric; may be repeated"));
        addRepeatedOption(
            command, "--pair", m_arguments.pairs, "A=B",
            translate("Help", "Match baseline metric A with metric B of the other runs; may be repeated"));
    }

    void addMapOption(CLI::App& command)
    {
        addRepeatedOption(
            command, "--map", m_arguments.modulePairs, "A=B",
            translate("Help", "Match the baseline's module or subtree A with B of the other runs; may be repeated"));
    }

    void addImportCommands()
    {
        CLI::App& importCommand =
            addCommand("import", runImportCommand, translate("Help", "Import or update every run under the paths"));
        addRunsOperand(importCommand, "PATH", translate("Help", "Directories, log files or archives")).required();
        importCommand
            .add_option("--decimal", m_arguments.decimalMark,
                        translate("Help", "Decimal separator for tables in which 1,234 is ambiguous").str())
            ->type_name("")
            ->check(CLI::IsMember({"point", "comma"}));
        CLI::Option* preview = importCommand.add_flag(
            "--preview", m_arguments.preview,
            translate("Help", "Show each series with its axis and a sample line, and store nothing").str());
        importCommand.add_flag("--json", m_arguments.json, translate("Help", "Print the preview as JSON").str())
            ->needs(preview);

        CLI::App& attachCommand =
            addCommand("attach", runAttachCommand, translate("Help", "Add settings, packages or hardware to a run"));
        addTargetOperand(attachCommand, "RUN", translate("Help", "The run")).required();
        addRunsOperand(attachCommand, "FILE",
                       translate("Help", "A config file, or the output of pip, conda or collect_env"))
            .required();
    }

    void addWorkspaceCommands()
    {
        addCommand("list", runListCommand, translate("Help", "List the workspace's runs"))
            .add_flag("--json", m_arguments.json,
                      translate("Help", "Print JSON, including settings and metrics").str());

        CLI::App& renameCommand = addCommand("rename", runRenameCommand, translate("Help", "Rename a run"));
        addTargetOperand(renameCommand, "RUN", translate("Help", "The run")).required();
        renameCommand.add_option("NAME", m_arguments.name, translate("Help", "The new name").str())
            ->required()
            ->type_name("");
        addRunsOperand(addCommand("delete", runDeleteCommand,
                                  translate("Help", "Move runs to the workspace's trash; source logs are not deleted")),
                       "RUN", translate("Help", "The runs"))
            .required();

        CLI::App& exportCommand = addCommand("export", runExportCommand,
                                             translate("Help", "Print points as CSV: run,metric,step,wall_time,value"));
        addRunsOperand(exportCommand, "RUN", translate("Help", "The runs"));
        exportCommand.add_flag("--all", m_arguments.exportAll, translate("Help", "Every run").str());
        exportCommand.add_flag("--raw", m_arguments.exportRaw,
                               translate("Help", "Include the points that a restart superseded").str());
        exportCommand.add_flag("--binary", m_arguments.exportBinary)->group("");
    }

    void addOutputOptions(CLI::App& command)
    {
        command
            .add_option("--junit", m_arguments.outputFile,
                        translate("Help", "Also write the result as JUnit XML").str())
            ->type_name("FILE");
        command
            .add_option("--report", m_arguments.reportFile,
                        translate("Help", "Also write a report with charts: a .html or .md file").str())
            ->type_name("FILE");
    }

    /// Returns the options, which `check` accepts only with --replay.
    std::vector<CLI::Option*> addReplayOptions(CLI::App& command)
    {
        return {
            command
                .add_option(
                    "--step", m_arguments.step,
                    translate("Help", "The step to replay. Default: the suspected one, else the first and the last")
                        .str())
                ->type_name("N"),
            command
                .add_option("--module", m_arguments.module,
                            translate("Help", "Replay only this module and its submodules").str())
                ->type_name("NAME"),
            command
                .add_option(
                    "--reproducer", m_arguments.reproducerDirectory,
                    translate("Help", "Write a standalone script for the first faulty module into this new directory")
                        .str())
                ->type_name("DIR"),
            command
                .add_option("--disk-budget", m_arguments.diskBudgetGigabytes,
                            translate("Help", "Disk space for saved tensors. Default: 20").str())
                ->type_name("GB")
                ->check(CLI::Range(0.0, 1e6).description("")),
            command.add_flag("--overwrite", m_arguments.overwrite,
                             translate("Help", "Let reruns overwrite existing files").str()),
            command.add_flag(
                "--trust", m_arguments.trust,
                translate("Help", "Allow executing the command of an untrusted run, such as a copied one").str())};
    }

    void addVerdictCommands()
    {
        CLI::App& compareCommand = addCommand(
            "compare", runCompareCommand, translate("Help", "Report whether and where runs diverge from a baseline"));
        addRunsOperand(compareCommand, "RUN", translate("Help", "The baseline, then one or more runs")).required();
        compareCommand.add_flag("--json", m_arguments.json,
                                translate("Help", "Print JSON: an object, or an array for several runs").str());
        compareCommand.add_flag("--render", m_arguments.render)->group("");
        compareCommand
            .add_option("--vs", m_arguments.groupBRuns,
                        translate("Help", "Compare this group of seeds with the group of runs before it").str())
            ->type_name("RUN");
        addOutputOptions(compareCommand);
        addMetricOptions(compareCommand);
        addMapOption(compareCommand);

        CLI::App& replayCommand =
            addCommand("replay", runReplayCommand,
                       translate("Help", "Run one step of both runs again, and measure each module's own error"));
        addRunsOperand(replayCommand, "RUN", translate("Help", "The baseline A and the run B")).required();
        replayCommand.add_flag("--json", m_arguments.json, translate("Help", "Print JSON").str());
        replayCommand.add_flag("--render", m_arguments.render)->group("");
        addOutputOptions(replayCommand);
        addMapOption(replayCommand);
        addReplayOptions(replayCommand);

        CLI::App& checkCommand =
            addCommand("check", runCheckCommand, translate("Help", "Diagnose faults in a single run"));
        addTargetOperand(checkCommand, "RUN", translate("Help", "The run")).required();
        checkCommand.add_flag("--json", m_arguments.json, translate("Help", "Print JSON").str());
        CLI::Option* replay = checkCommand.add_flag(
            "--replay", m_arguments.replay,
            translate("Help", "Also replay the run in fp32, to find modules that lose precision").str());
        for (CLI::Option* option : addReplayOptions(checkCommand)) {
            option->needs(replay);
        }
    }

    void addTrainingCommands()
    {
        CLI::App& trainCommand = addCommand("train", runTrainCommand,
                                            translate("Help", "Train a recipe with a seed, and print the run's name"));
        addTargetOperand(trainCommand, "RECIPE", translate("Help", "A built-in recipe or a YAML file")).required();
        CLI::App& rerunCommand =
            addCommand("rerun", runRerunCommand, translate("Help", "Repeat a run with changed settings"));
        addRerunOptions(rerunCommand);
        CLI::App& recordSubcommand = addCommand(
            "record", runRecordCommand, translate("Help", "Run COMMAND with tracing, and print the run's name"));
        recordSubcommand.usage(translate("Help", "Usage: rundiff record [OPTIONS] -- COMMAND...").str());
        for (CLI::App* command : {&trainCommand, &rerunCommand, &recordSubcommand}) {
            constexpr int maxSeedCount = 1000;
            command->add_option("--name", m_arguments.name, translate("Help", "The new run's name").str())
                ->type_name("N");
            addRepeatedOption(*command, "--set", m_arguments.settings, "K=V",
                              translate("Help", "A setting from \"rundiff settings\"; may be repeated"));
            command
                ->add_option("--seeds", m_arguments.seedCount,
                             translate("Help", "Number of runs, with consecutive seeds").str())
                ->type_name("N")
                ->check(CLI::Range(1, maxSeedCount).description(""));
        }
        addCommand("settings", runSettingsCommand, translate("Help", "List the recipes and their settings"))
            .add_flag("--markdown", m_arguments.markdown, translate("Help", "Print Markdown").str());
    }

    void addRerunOptions(CLI::App& rerunCommand)
    {
        rerunCommand.usage(translate("Help", "Usage: rundiff rerun RUN [OPTIONS] [-- COMMAND...]").str());
        addTargetOperand(rerunCommand, "RUN", translate("Help", "The baseline"));
        addRepeatedOption(rerunCommand, "--unset", m_arguments.unsetSettings, "K",
                          translate("Help", "Remove an arg.NAME or env.NAME setting; may be repeated"));
        rerunCommand.add_flag("--until-diverged", m_arguments.untilDiverged,
                              translate("Help", "Stop as soon as the rerun has diverged").str());
        CLI::Option* lockstep = rerunCommand.add_flag(
            "--lockstep", m_arguments.lockstep,
            translate("Help", "Run both sides concurrently; each step of the rerun starts from the leader's weights")
                .str());
        rerunCommand
            .add_option("--against", m_arguments.leaderName,
                        translate("Help", "The lockstep leader. Default: RUN").str())
            ->type_name("RUN")
            ->needs(lockstep);

        CLI::App& bisectCommand = addCommand(
            "bisect", runBisectCommand, translate("Help", "Find the minimal set of differences that makes B diverge"));
        addRunsOperand(bisectCommand, "RUN", translate("Help", "The baseline A and the diverging run B")).required();
        bisectCommand
            .add_option("--python", m_arguments.interpreters,
                        translate("Help", "Find the first of these interpreters under which A diverges").str())
            ->type_name("PATH");
        bisectCommand.add_flag("--json", m_arguments.json, translate("Help", "Print JSON").str());
        for (CLI::App* command : {&rerunCommand, &bisectCommand}) {
            command->add_flag("--overwrite", m_arguments.overwrite,
                              translate("Help", "Let reruns overwrite existing files").str());
            command->add_flag(
                "--trust", m_arguments.trust,
                translate("Help", "Allow executing the command of an untrusted run, such as a copied one").str());
        }
    }

    /// The first argument that is not a global option or its value; otherwise the end of `argv`.
    static char** findCommandName(int argumentCount, char** argv)
    {
        int index = 1;
        while (index < argumentCount) {
            const std::string_view argument = argv[index];
            if (!argument.starts_with("--workspace") && !argument.starts_with("--language")) {
                break;
            }
            index += argument.find('=') == std::string_view::npos ? 2 : 1;
        }
        return argv + std::min(index, argumentCount);
    }

    /// Removes the arguments after "--", since CLI11 would split "[a,b]" into two. Returns the remaining argument
    /// count.
    int extractTrailingCommand(int argumentCount, char** argv)
    {
        char** const name = findCommandName(argumentCount, argv);
        char** const end = argv + argumentCount;
        if (name == end || (*name != std::string_view("record") && *name != std::string_view("rerun"))) {
            return argumentCount;
        }
        char** const separator = std::find(name, end, std::string_view("--"));
        m_arguments.command.assign(separator + (separator != end), end);
        return static_cast<int>(separator - argv);
    }

    void addWindowCommands()
    {
        addRunsOperand(addCommand("open", runOpenCommand, translate("Help", "Open the window")), "PATH",
                       translate("Help", "Logs to import"));

        CLI::App& plotCommand = addCommand("plot", runPlotCommand,
                                           translate("Help", "Render the runs' charts to a file; needs no display"));
        addRunsOperand(plotCommand, "RUN", translate("Help", "The runs; the first is the baseline")).required();
        plotCommand
            .add_option("-o,--output", m_arguments.outputFile, translate("Help", "A .png, .svg or .pdf file").str())
            ->required()
            ->type_name("FILE");
        addMetricOptions(plotCommand);
        addMapOption(plotCommand);
        CLI::Option* trace = plotCommand.add_flag("--trace", m_arguments.heatMap,
                                                  translate("Help", "Plot the heat map of two traced runs").str());
        plotCommand.add_option("--phase", m_arguments.phase, translate("Help", "Show only this phase").str())
            ->type_name("NAME")
            ->needs(trace);
        plotCommand.add_flag("--log", m_arguments.logScale, translate("Help", "Use a logarithmic Y axis").str());
        plotCommand
            .add_option("--smoothing", m_arguments.smoothing,
                        translate("Help", "Smoothing factor in [0, 1), as in TensorBoard").str())
            ->type_name("X");
        plotCommand.add_option("--size", m_arguments.size, translate("Help", "Image size in pixels").str())
            ->type_name("WxH");
    }

    CLI::App m_app{translate("Help", "Finds where training runs diverge.").str(), "rundiff"};
    std::string m_workspace;
    std::vector<std::string> m_logPaths;
    CommandArguments m_arguments;
    CommandHandler m_command = runOpenCommand;
};

} // namespace
} // namespace rundiff::cli

int main(int argc, char** argv)
{
    using namespace rundiff;
    std::ios::sync_with_stdio(false);
    // Keeps freed memory in the heap, so that loading the next run causes no new page faults.
    constexpr int retainedHeapBytes = 32 << 20;
    ::mallopt(M_MMAP_THRESHOLD, retainedHeapBytes);
    ::mallopt(M_TRIM_THRESHOLD, 2 * retainedHeapBytes);
    // A huge page can be used only once all of it is in the heap.
    ::mallopt(M_TOP_PAD, retainedHeapBytes / 2);
    // Qt receives no arguments, since it would consume some of them.
    int qtArgumentCount = 1;
    // Suppresses Qt's warning that it switches to UTF-8 when no locale is set, as under cron.
    qInstallMessageHandler([](QtMsgType, const QMessageLogContext&, const QString&) {});
    const QCoreApplication application(qtArgumentCount, argv);
    qInstallMessageHandler(nullptr);
    installTranslations();
    try {
        if (const std::optional<Language> language = cli::findRequestedLanguage({argv, argv + argc})) {
            installTranslations(*language);
        }
        return cli::CommandLine().run(argc, argv);
    } catch (const std::exception& error) {
        cli::printError(toMessage(error));
        return cli::Failure;
    }
}
