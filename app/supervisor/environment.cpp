#include "app/supervisor/environment.h"

#include "app/supervisor/filesystem.h"
#include "app/supervisor/interposition.h"
#include "core/supervision/unprotectedprograms.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include <alloca.h>
#include <spawn.h>
#include <sys/stat.h>

namespace rundiff::preload {
namespace {

enum VariableIndex { WriteLog, Protection, Preload, VariableCount };
constexpr std::array<const char*, VariableCount> variableNames{"RUNDIFF_WRITES", "RUNDIFF_PROTECTION", "LD_PRELOAD"};

/// Each is "NAME=VALUE" or empty. They are copies, since a program may clear its environment.
std::array<PathBuffer, VariableCount> savedEntries;

[[gnu::constructor]] void saveVariables()
{
    for (std::size_t index = 0; index < VariableCount; ++index) {
        if (const char* value = std::getenv(variableNames[index])) {
            savedEntries[index] = formatPath("%s=%s", variableNames[index], value);
        }
    }
}

/// Null unless `entry` sets that variable.
const char* parseValue(const char* entry, std::size_t index)
{
    const std::size_t length = std::strlen(variableNames[index]);
    return std::strncmp(entry, variableNames[index], length) == 0 && entry[length] == '=' ? entry + length + 1
                                                                                          : nullptr;
}

const char* getSavedValue(VariableIndex index)
{
    return parseValue(savedEntries[index].data(), index);
}

/// Calls `spawn` with `environment` plus any missing saved variables, so that a child process with a custom
/// environment is also subject to the protection.
template <typename Spawn>
int startWithVariables(char* const* environment, const Spawn& spawn)
{
    if (!getProtectionSetting() || !getSavedValue(Preload)) {
        return spawn(environment);
    }
    std::size_t count = 0;
    while (environment && environment[count]) {
        ++count;
    }
    auto** entries = static_cast<char**>(alloca((count + VariableCount + 1) * sizeof(char*)));
    char** end = std::copy_n(environment, count, entries);
    PathBuffer combinedPreload{};
    for (std::size_t index = 0; index < VariableCount; ++index) {
        char** entry = std::find_if(entries, end, [&](const char* candidate) { return parseValue(candidate, index); });
        if (entry == end && savedEntries[index].front() != '\0') {
            *end++ = savedEntries[index].data();
        } else if (index == Preload && !std::strstr(*entry, "librundiff-writes")) {
            combinedPreload = formatPath("%s:%s", *entry, getSavedValue(Preload));
            *entry = combinedPreload.data();
        }
    }
    *end = nullptr;
    return spawn(entries);
}

bool isExecutableFile(const char* path)
{
    struct stat status{};
    return ::stat(path, &status) == 0 && S_ISREG(status.st_mode) && ::access(path, X_OK) == 0;
}

/// As execvp() searches PATH. The result is empty if there is no such program.
PathBuffer searchPath(const char* name)
{
    if (std::strchr(name, '/')) {
        return formatPath("%s", name);
    }
    const char* directory = std::getenv("PATH");
    for (directory = directory ? directory : "/bin:/usr/bin";; ++directory) {
        const auto length = static_cast<int>(std::strcspn(directory, ":"));
        const PathBuffer path = formatPath("%.*s%s/%s", length, directory, length == 0 ? "." : "", name);
        if (isExecutableFile(path.data())) {
            return path;
        }
        directory += length;
        if (*directory == '\0') {
            return {};
        }
    }
}

enum class Lookup { Direct, InPath };

/// Whether the program's writes could bypass the protection. Sets errno if it returns true.
bool refuseProgram(const char* name, char* const* arguments, Lookup lookup)
{
    if (!getProtectionSetting() || !arguments) {
        return false;
    }
    const PathBuffer path = lookup == Lookup::InPath ? searchPath(name) : formatPath("%s", name);
    if (!isExecutableFile(path.data())) {
        return false;
    }
    const char* program =
        findUnprotectedProgram(path.data(), File(AT_FDCWD, path.data(), O_RDONLY).getDescriptor(), arguments);
    if (program) {
        appendToWriteLog(formatPath("e 0 /%s", findFileName(program)).data());
        errno = EACCES;
    }
    return program != nullptr;
}

} // namespace

void appendToWriteLog(const char* record)
{
    const File log(AT_FDCWD, getWriteLogPath(), O_WRONLY | O_APPEND);
    [[maybe_unused]] const ssize_t size = ::write(log.getDescriptor(), record, std::strlen(record) + 1);
}

const char* getWriteLogPath()
{
    return getSavedValue(WriteLog);
}

const char* getProtectionSetting()
{
    return getSavedValue(Protection);
}

} // namespace rundiff::preload

using rundiff::preload::Lookup;
using rundiff::preload::refuseProgram;
using rundiff::preload::startWithVariables;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's names are reserved ones.
extern "C" {

int execve(const char* path, char* const* arguments, char* const* environment) noexcept
{
    if (refuseProgram(path, arguments, Lookup::Direct)) {
        return -1;
    }
    return startWithVariables(environment,
                              [&](char* const* entries) { return ORIGINAL(execve)(path, arguments, entries); });
}

int execvpe(const char* name, char* const* arguments, char* const* environment) noexcept
{
    if (refuseProgram(name, arguments, Lookup::InPath)) {
        return -1;
    }
    return startWithVariables(environment,
                              [&](char* const* entries) { return ORIGINAL(execvpe)(name, arguments, entries); });
}

int execv(const char* path, char* const* arguments) noexcept
{
    return execve(path, arguments, environ);
}

int execvp(const char* name, char* const* arguments) noexcept
{
    return execvpe(name, arguments, environ);
}

int posix_spawn(pid_t* process, const char* path, const posix_spawn_file_actions_t* actions,
                const posix_spawnattr_t* attributes, char* const* arguments, char* const* environment)
{
    if (refuseProgram(path, arguments, Lookup::Direct)) {
        return EACCES;
    }
    return startWithVariables(environment, [&](char* const* entries) {
        return ORIGINAL(posix_spawn)(process, path, actions, attributes, arguments, entries);
    });
}

int posix_spawnp(pid_t* process, const char* name, const posix_spawn_file_actions_t* actions,
                 const posix_spawnattr_t* attributes, char* const* arguments, char* const* environment)
{
    if (refuseProgram(name, arguments, Lookup::InPath)) {
        return EACCES;
    }
    return startWithVariables(environment, [&](char* const* entries) {
        return ORIGINAL(posix_spawnp)(process, name, actions, attributes, arguments, entries);
    });
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
