// Parses and rewrites a command's argv. The arguments are never joined and passed to a shell.
#pragma once

#include "core/base/message.h"
#include "core/base/value.h"

#include <optional>
#include <vector>

namespace rundiff {

using ArgumentList = std::vector<std::string>;

/// Shell-quotes and joins `argv` for display.
std::string formatArguments(const ArgumentList& argv);

/// Splits `line` with shell quoting rules and no expansion. Throws Error on an unquoted operator such as `|`.
ArgumentList splitCommandLine(const std::string& line);

/// The name of the script or module, without directory and extension.
std::string getScriptName(const ArgumentList& argv);

/// The index of the script's first argument, after the options of the interpreter and the launcher.
std::size_t findFirstScriptArgument(const ArgumentList& argv);

/// False if the script is ambiguous with a wrapper's option value, as in `srun --exclusive train`.
bool hasScript(const ArgumentList& argv);
/// Whether `argv` names a Python interpreter, launcher or script.
bool runsPython(const ArgumentList& argv);
/// Whether `argv` passes a command string to a shell, as `bash -c` does. The script's arguments are then unknown.
bool isShellCommandString(const ArgumentList& argv);
/// Whether `argv` contains a launcher, such as torchrun, that takes a process count.
bool hasLauncher(const ArgumentList& argv);

/// Returns an error message if the launcher cannot distribute `processCount` processes evenly over its nodes.
std::optional<Message> checkProcessCount(const ArgumentList& argv, std::int64_t processCount);
/// Both have no effect if `argv` has no launcher.
void setProcessCount(ArgumentList& argv, std::int64_t processCount);
void setLauncherPort(ArgumentList& argv, int port);

/// Rewrites `argv` to use the interpreter `python`. The caller must also prepend its directory to PATH.
void setInterpreter(ArgumentList& argv, const std::string& python);
/// The interpreter in `argv`, or "python3".
std::string findInterpreter(const ArgumentList& argv);

/// False if `env -i` or `srun --export` hides `variable` from the script.
bool passesVariable(const ArgumentList& argv, const std::string& variable);
/// Removes `env VARIABLE=VALUE` assignments before the script, which would override the environment.
void removeEnvAssignments(ArgumentList& argv, const std::string& variable);

} // namespace rundiff
