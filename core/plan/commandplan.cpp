#include "core/plan/commandplan.h"

#include "core/base/error.h"
#include "core/command/environmentvariables.h"
#include "core/command/scriptarguments.h"
#include "core/settings/settingnames.h"
#include "core/store/workspace.h"

#include <QFileInfo>
#include <QStandardPaths>

namespace rundiff {
namespace {

namespace fs = std::filesystem;

/// Returns an error message if the finished `run` shows that `setting` has no effect on its script.
std::optional<Message> checkSettingHasEffect(const RunInfo& run, std::string_view setting)
{
    if (needsProbe(setting) && !run.command.isProbeAttached && run.status == RunStatus::Finished) {
        return defineMessage("launch.setting_needs_probe",
                             "%1 is applied by the probe, which found no PyTorch training in %2.")
            .arg(setting, run.name);
    }
    const bool isUnreported =
        run.command.isProbeAttached && run.status == RunStatus::Finished && !run.settings.contains(setting);
    if (isUnreported && setting == setting::inplace) {
        return defineMessage("launch.no_inplace_module",
                             "%1 does not apply to %2, which has no module with an inplace option.")
            .arg(setting, run.name);
    }
    if (isUnreported && setting == setting::syncBatchnorm) {
        return defineMessage("launch.no_batch_norm", "%1 does not apply to %2, which has no BatchNorm module.")
            .arg(setting, run.name);
    }
    if (isUnreported && setting == setting::findUnusedParameters && !hasLauncher(run.command.arguments)) {
        return defineMessage("launch.no_ddp", "%1 does not apply to %2, which does not use DistributedDataParallel.")
            .arg(setting, run.name);
    }
    if (setting == setting::tf32 && getSettingOrNull(run.hardware, "device") == Value("cpu")) {
        return defineMessage("launch.no_gpu", "%1 does not apply to %2, which uses no GPU.").arg(setting, run.name);
    }
    return std::nullopt;
}

void applyInterpreter(CommandSpec& command, const std::string& name)
{
    const auto python = findProgram(name, command);
    if (!python) {
        throw Error(
            defineMessage("launch.interpreter_not_found", "Invalid value for python: %1 is not an executable file.")
                .arg(name));
    }
    setInterpreter(command.arguments, *python);
    QProcessEnvironment environment = makeEnvironment(command.variables);
    prependSearchPath(environment, "PATH", fs::path(*python).parent_path());
    command.variables["env.PATH"] = environment.value("PATH").toStdString();
}

} // namespace

std::optional<std::string> findProgram(const std::string& name, const CommandSpec& command)
{
    QStringList directories;
    for (const QString& directory : makeEnvironment(command.variables).value("PATH").split(':')) {
        directories << QString::fromStdString(command.workingDirectory / directory.toStdString());
    }
    const std::string programPath =
        name.find('/') == std::string::npos ? name : (command.workingDirectory / name).string();
    const QString executablePath =
        name.empty() ? "" : QStandardPaths::findExecutable(QString::fromStdString(programPath), directories);
    return executablePath.isEmpty() ? std::nullopt : std::optional(executablePath.toStdString());
}

std::optional<Message> checkSettingApplicable(const RunInfo& run, std::string_view setting)
{
    const ArgumentList& argv = run.command.arguments;
    if (findSettingScope(setting).value_or(SettingScope::Recipes) == SettingScope::Recipes) {
        return defineMessage("launch.recipe_only_setting",
                             "%1 applies only to recipes. If the script has such an argument, set arg.%1.")
            .arg(setting);
    }
    if (setting == setting::worldSize && !hasLauncher(argv)) {
        return defineMessage(
            "launch.no_launcher",
            "world_size requires a command that uses torchrun or accelerate launch. If the script has its own argument for the process count, set arg.NAME.");
    }
    if (setting.starts_with(argumentPrefix) && isShellCommandString(argv)) {
        return defineMessage(
                   "launch.shell_command_string",
                   "%1 cannot be set inside a shell command string (sh -c). Record the command without the shell.")
            .arg(setting);
    }
    if (setting.starts_with(argumentPrefix) && !hasScript(argv)) {
        return defineMessage(
                   "launch.ambiguous_script",
                   "Cannot set %1: the script cannot be distinguished from the wrapper's options. Put \"--\" before the script.")
            .arg(setting);
    }
    if (setting.starts_with(environmentPrefix) &&
        !passesVariable(argv, std::string(setting.substr(environmentPrefix.size())))) {
        return defineMessage("launch.variable_not_inherited",
                             "Cannot set %1: env -i or --export in the command hides the variable from the script.")
            .arg(setting);
    }
    return checkSettingHasEffect(run, setting);
}

void applySettings(JobSpec& job, const Properties& settings, const Properties& observedSettings)
{
    CommandSpec& command = *job.command;
    for (const auto& [name, value] : settings) {
        if (const auto reason = checkSettingApplicable({.command = {.arguments = command.arguments}}, name)) {
            throw Error(*reason);
        }
        job.settings[name] = value;
        if (name.starts_with(environmentPrefix)) {
            command.variables[name] = value;
            removeEnvAssignments(command.arguments, name.substr(environmentPrefix.size()));
        } else if (name.starts_with(argumentPrefix)) {
            setArgument(command.arguments, name, value, observedSettings);
        } else if (value == Value()) {
            job.settings.erase(name);
        } else if (name == setting::worldSize) {
            if (const auto reason = checkProcessCount(command.arguments, std::get<std::int64_t>(value))) {
                throw Error(*reason);
            }
            setProcessCount(command.arguments, std::get<std::int64_t>(value));
        } else if (name == setting::precision && toString(value) != "fp32") {
            throw Error(defineMessage("launch.precision_needs_fp32",
                                      "Invalid precision=%1: a command accepts only fp32. If the script has its own "
                                      "argument, set arg.NAME.")
                            .arg(toString(value)));
        } else if (name == setting::python) {
            applyInterpreter(command, toString(value));
        }
    }
}

void requireRunnable(const CommandSpec& command)
{
    if (std::error_code errorCode; !fs::is_directory(command.workingDirectory, errorCode)) {
        throw Error(defineMessage("launch.working_directory_missing",
                                  "Working directory %1 does not exist. Pass the command again after \"--\".")
                        .arg(command.workingDirectory));
    }
    if (!findProgram(command.arguments.front(), command)) {
        throw Error(
            defineMessage(
                "launch.program_not_found",
                "Program \"%1\" not found. Pass the program and each of its arguments separately; the command is not run in a shell.")
                .arg(SecretMasker::fromEnvironment().maskText(command.arguments.front())));
    }
}

JobSpec planRecording(const ArgumentList& argv, const fs::path& directory, const Properties& settings,
                      const std::string& name)
{
    if (argv.empty()) {
        throw Error(defineMessage("launch.empty_command", "No command to record. Pass it after \"--\"."));
    }
    if (!name.empty()) {
        Workspace::validateName(name);
    }
    JobSpec job{.id = Workspace::generateId(),
                .command = CommandSpec{.arguments = argv, .workingDirectory = fs::absolute(directory)}};
    applySettings(job, settings, {});
    requireRunnable(*job.command);
    job.name = name.empty() ? getScriptName(job.collectSecrets().maskArguments(argv).arguments) : name;
    return job;
}

} // namespace rundiff
