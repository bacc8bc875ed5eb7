#include "core/command/commandline.h"

#include "core/base/error.h"
#include "core/run/rerunsuggestion.h"
#include "core/settings/launchers.h"

#include <QFileInfo>
#include <QRegularExpression>

#include <algorithm>
#include <filesystem>

namespace rundiff {
namespace {

namespace fs = std::filesystem;
using FileNameList = std::initializer_list<std::string_view>;

bool hasFileName(const std::string& token, FileNameList names)
{
    return std::ranges::find(names, fs::path(token).filename().native()) != names.end();
}

bool isInterpreter(const std::string& token)
{
    static const QRegularExpression interpreterPattern(R"((^|/)python[\d.]*t?$)");
    return token.find('=') == std::string::npos && interpreterPattern.match(QString::fromStdString(token)).hasMatch();
}

bool isShell(const std::string& token)
{
    return hasFileName(token, {"sh", "bash", "dash", "zsh"});
}

bool isScriptRunner(const std::string& token)
{
    return isInterpreter(token) || isLauncher(token) || isShell(token) ||
           hasFileName(token, {"env", "nice", "time", "timeout", "taskset", "numactl", "srun", "mpirun", "mpiexec",
                               "uv", "conda", "deepspeed", "nohup", "stdbuf", "setsid", "ionice"});
}

/// Detects wrappers that isScriptRunner() omits: `poetry run python t.py`, `singularity exec i.sif torchrun t.py`.
bool wrapsPython(const ArgumentList& argv)
{
    const auto python =
        std::ranges::find_if(argv, [](const std::string& token) { return isInterpreter(token) || isLauncher(token); });
    return std::any_of(python, argv.end(),
                       [](const std::string& token) { return token.ends_with(".py") || token == "-m"; });
}

/// Matches `-c`, also combined with other short options as in `bash -lc`.
bool isCodeOption(const std::string& token)
{
    return token.starts_with('-') && token.ends_with('c') && token.find_first_not_of("eilux", 1) == token.size() - 1;
}

/// Whether `-m` after `token` names a module. For numactl it is a memory node, and for srun a distribution.
bool runsModules(const std::string& token)
{
    return isInterpreter(token) || isLauncher(token) || hasFileName(token, {"uv", "deepspeed"});
}

/// Whether `token` is an option that may consume the next token as its value.
bool mayTakeValue(const std::string& token)
{
    return token.starts_with('-') && !hasFileName(token, {"--", "--no-python", "--no_python"}) &&
           token.find('=') == std::string::npos;
}

/// Whether `argv[index]` is a script file, a module name or the code for `-c`.
bool isScript(const ArgumentList& argv, std::size_t index)
{
    const auto position = argv.begin() + static_cast<std::ptrdiff_t>(index);
    const std::string& token = *position;
    const std::string& previousToken = position[-1];
    const auto runsCode = [](const std::string& program) { return isInterpreter(program) || isShell(program); };
    if (isCodeOption(previousToken) && std::any_of(argv.begin(), position, runsCode)) {
        return true;
    }
    const bool followsPython = std::any_of(argv.begin(), position, runsModules);
    if (token.starts_with('-') || isScriptRunner(token) ||
        // As in `srun --prolog setup.sh python train.py`.
        (!followsPython && mayTakeValue(previousToken) && wrapsPython({position, argv.end()}))) {
        return false;
    }
    return runsCode(previousToken) || (followsPython && (previousToken == "-m" || previousToken == "--module")) ||
           (token.find('=') == std::string::npos &&
            (token.ends_with(".py") || token.ends_with(".sh") ||
             (token.starts_with("./") && !mayTakeValue(previousToken) && !wrapsPython(argv))));
}

/// Whether `argv[index]` is not a wrapper's option, value or subcommand, such as `train` in `srun -n 4 train`.
bool isProgram(const ArgumentList& argv, std::size_t index)
{
    const std::string& token = argv[index];
    return token.find_first_of("-0123456789") != 0 && token.find('=') == std::string::npos && !isScriptRunner(token) &&
           token != "run" && token != "launch" && !mayTakeValue(argv[index - 1]);
}

std::optional<std::size_t> findScript(const ArgumentList& argv)
{
    if (argv.empty() || !(isScriptRunner(argv.front()) || wrapsPython(argv))) {
        return argv.empty() ? std::nullopt : std::optional<std::size_t>(0);
    }
    for (const auto isMatch : {isScript, isProgram}) {
        for (std::size_t index = 1; index < argv.size(); ++index) {
            if (isMatch(argv, index)) {
                return index;
            }
        }
    }
    return std::nullopt;
}

/// The index of the launcher's last token before its options.
std::optional<std::size_t> findLauncher(const ArgumentList& argv)
{
    for (std::size_t index = 0; index < findFirstScriptArgument(argv); ++index) {
        if (isLauncher(argv[index])) {
            return index + (index + 1 < argv.size() && argv[index + 1] == "launch");
        }
    }
    return std::nullopt;
}

/// Removes each occurrence of `option`, spelled with dashes or underscores, and returns its last value.
std::optional<std::string> removeOption(ArgumentList& argv, std::size_t launcherIndex, const std::string& option,
                                        bool isFlag = false)
{
    std::optional<std::string> value;
    for (std::size_t index = launcherIndex + 1; index + 1 < findFirstScriptArgument(argv); ++index) {
        const std::size_t equalsIndex = argv[index].find('=');
        std::string name = argv[index].substr(0, equalsIndex);
        std::replace(name.begin() + std::min<std::ptrdiff_t>(2, std::ssize(name)), name.end(), '-', '_');
        // argparse accepts option prefixes, and --nproc is a common one.
        if (name == option || (name == "--nproc" && option.starts_with(name))) {
            const bool hasSeparateValue = !isFlag && equalsIndex == std::string::npos;
            value = hasSeparateValue ? argv[index + 1] : argv[index].substr(equalsIndex + 1);
            const auto first = argv.begin() + static_cast<std::ptrdiff_t>(index--);
            argv.erase(first, first + (hasSeparateValue ? 2 : 1));
        }
    }
    return value;
}

void setOption(ArgumentList& argv, std::size_t launcherIndex, const std::string& option, const std::string& value)
{
    removeOption(argv, launcherIndex, option);
    argv.insert(argv.begin() + static_cast<std::ptrdiff_t>(launcherIndex) + 1, option + '=' + value);
}

bool usesTorchLauncher(const ArgumentList& argv, std::size_t launcherIndex)
{
    return isTorchLauncher(argv[launcherIndex]);
}

/// 0 for an elastic range such as `--nnodes 1:4`.
int readNodeCount(ArgumentList argv, std::size_t launcherIndex)
{
    const char* option = usesTorchLauncher(argv, launcherIndex) ? "--nnodes" : "--num_machines";
    const QByteArrayList bounds =
        QByteArray::fromStdString(removeOption(argv, launcherIndex, option).value_or("1")).split(':');
    return bounds.first() == bounds.last() ? bounds.first().toInt() : 0;
}

} // namespace

std::string formatArguments(const ArgumentList& argv)
{
    std::string line;
    for (const std::string& token : argv) {
        line += (line.empty() ? "" : " ") + shellQuote(token);
    }
    return line;
}

ArgumentList splitCommandLine(const std::string& line)
{
    static const QRegularExpression tokenPattern(R"re((\s+|\\\s)|'([^']*)'|"([^"]*)"|\\(.)|([|&;<>`'"])|(.))re");
    ArgumentList argv;
    bool isBetweenTokens = true;
    for (const QRegularExpressionMatch& match : tokenPattern.globalMatch(QString::fromStdString(line))) {
        if (match.hasCaptured(5)) {
            throw Error(
                defineMessage(
                    "launch.shell_operator",
                    "Unexpected %1: the command is not run in a shell. Quote the character to pass it as an argument.")
                    .arg(match.captured(5).toStdString()));
        }
        if (std::exchange(isBetweenTokens, match.hasCaptured(1)) && !isBetweenTokens) {
            argv.emplace_back();
        }
        if (!isBetweenTokens) {
            argv.back() += match.captured(match.lastCapturedIndex()).toStdString();
        }
    }
    return argv;
}

std::size_t findFirstScriptArgument(const ArgumentList& argv)
{
    const auto script = findScript(argv);
    return script ? *script + 1 : argv.size();
}

bool hasScript(const ArgumentList& argv)
{
    return findScript(argv).has_value();
}

std::string getScriptName(const ArgumentList& argv)
{
    const std::size_t script = findFirstScriptArgument(argv) - 1;
    const fs::path file = argv.at(script > 0 && isCodeOption(argv[script - 1]) ? 0 : script);
    return file.extension() == ".py" || file.extension() == ".sh" ? file.stem() : file.filename();
}

bool runsPython(const ArgumentList& argv)
{
    return hasLauncher(argv) ||
           std::any_of(argv.begin(), argv.begin() + static_cast<std::ptrdiff_t>(findFirstScriptArgument(argv)),
                       [](const std::string& token) { return isInterpreter(token) || token.ends_with(".py"); });
}

bool isShellCommandString(const ArgumentList& argv)
{
    const std::size_t start = findFirstScriptArgument(argv);
    return start >= 3 && isCodeOption(argv[start - 2]) &&
           std::any_of(argv.begin(), argv.begin() + std::ptrdiff_t(start - 2), isShell) &&
           !isInterpreter(argv[start - 3]);
}

bool hasLauncher(const ArgumentList& argv)
{
    return findLauncher(argv).has_value();
}

std::optional<Message> checkProcessCount(const ArgumentList& argv, std::int64_t processCount)
{
    const auto launcherIndex = findLauncher(argv);
    const int nodeCount = launcherIndex ? readNodeCount(argv, *launcherIndex) : 1;
    if (nodeCount <= 0) {
        return defineMessage("launch.elastic_node_count",
                             "Cannot set world_size: the launcher's node count is an elastic range.");
    }
    if (processCount % nodeCount != 0) {
        return defineMessage("launch.world_size_not_divisible",
                             "world_size=%1 is not a multiple of the launcher's node count (%2).")
            .arg(processCount, nodeCount);
    }
    return std::nullopt;
}

void setProcessCount(ArgumentList& argv, std::int64_t processCount)
{
    const auto launcherIndex = findLauncher(argv);
    if (launcherIndex && usesTorchLauncher(argv, *launcherIndex)) {
        setOption(argv, *launcherIndex, "--nproc_per_node",
                  std::to_string(processCount / std::max(1, readNodeCount(argv, *launcherIndex))));
    } else if (launcherIndex) {
        if (processCount == 1) {
            // accelerate rejects --multi_gpu with a single process.
            removeOption(argv, *launcherIndex, "--multi_gpu", true);
        }
        setOption(argv, *launcherIndex, "--num_processes", std::to_string(processCount));
    }
}

void setLauncherPort(ArgumentList& argv, int port)
{
    const auto launcherIndex = findLauncher(argv);
    if (launcherIndex && removeOption(argv, *launcherIndex, "--rdzv_endpoint")) {
        setOption(argv, *launcherIndex, "--rdzv_endpoint", "localhost:" + std::to_string(port));
    } else if (launcherIndex) {
        // In older torchrun versions, --standalone uses a fixed port.
        const auto end = argv.begin() + static_cast<std::ptrdiff_t>(findFirstScriptArgument(argv));
        argv.erase(std::remove(argv.begin(), end, "--standalone"), end);
        removeOption(argv, *launcherIndex, "--rdzv_backend");
        setOption(argv, *launcherIndex,
                  usesTorchLauncher(argv, *launcherIndex) ? "--master_port" : "--main_process_port",
                  std::to_string(port));
    }
}

void removeEnvAssignments(ArgumentList& argv, const std::string& variable)
{
    const auto end = argv.begin() + static_cast<std::ptrdiff_t>(findFirstScriptArgument(argv));
    const auto env =
        std::find_if(argv.begin(), end, [](const std::string& token) { return hasFileName(token, {"env"}); });
    argv.erase(std::remove_if(env, end, [&](const std::string& token) { return token.starts_with(variable + '='); }),
               end);
}

bool passesVariable(const ArgumentList& argv, const std::string& variable)
{
    for (std::size_t index = 1; index + 1 < findFirstScriptArgument(argv); ++index) {
        const std::string& token = argv[index];
        if (hasFileName(argv[index - 1], {"env"}) && (token == "-i" || token == "--ignore-environment")) {
            return false;
        }
        if (token == "--export" || token.starts_with("--export=")) {
            const std::string list =
                ',' + (token == "--export" ? argv[index + 1] : token.substr(token.find('=') + 1)) + ',';
            const auto listsItem = [&](const std::string& item) { return list.find(',' + item) != std::string::npos; };
            return (listsItem("ALL,") || listsItem(variable + ',')) && !listsItem(variable + '=');
        }
    }
    return true;
}

void setInterpreter(ArgumentList& argv, const std::string& python)
{
    for (std::size_t index = 0; index < findFirstScriptArgument(argv); ++index) {
        const auto token = argv.begin() + static_cast<std::ptrdiff_t>(index);
        if (isInterpreter(*token)) {
            *token = python;
            return;
        }
        // If this environment has no launcher executable, PATH would resolve to that of another environment.
        if (isLauncher(*token)) {
            const std::string module =
                isAccelerateLauncher(*token) ? "accelerate.commands.launch" : "torch.distributed.run";
            const bool hasSubcommand = index + 1 < argv.size() && token[1] == "launch";
            argv.insert(argv.erase(token, token + (hasSubcommand ? 2 : 1)), {python, "-m", module});
            return;
        }
    }
    const fs::path siblingProgram = fs::path(python).parent_path() / fs::path(argv.front()).filename();
    const auto script = argv.begin() + static_cast<std::ptrdiff_t>(findScript(argv).value_or(0));
    // deepspeed starts the script with its own interpreter.
    if (script->ends_with(".py") && std::none_of(argv.begin(), script, [](const std::string& token) {
            return hasFileName(token, {"deepspeed"});
        })) {
        argv.insert(script, python);
    } else if (argv.front().starts_with('/') && QFileInfo(siblingProgram).isExecutable()) {
        argv.front() = siblingProgram;
    }
}

std::string findInterpreter(const ArgumentList& argv)
{
    const auto end = argv.begin() + static_cast<std::ptrdiff_t>(findFirstScriptArgument(argv));
    const auto interpreter = std::find_if(argv.begin(), end, isInterpreter);
    return interpreter == end ? "python3" : *interpreter;
}

} // namespace rundiff
