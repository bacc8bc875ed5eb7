// Recognizes programs whose writes the preloaded library cannot intercept. A protected rerun does not start them.
//
// The library calls this code between fork and exec, so it must not allocate or depend on the C++ runtime.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <initializer_list>
#include <string_view>

#include <elf.h>
#include <unistd.h>

namespace rundiff::preload {

inline const char* findFileName(const char* path)
{
    const char* slash = std::strrchr(path, '/');
    return slash ? slash + 1 : path;
}

inline bool matchesAnyName(std::string_view text, std::initializer_list<std::string_view> candidates)
{
    return std::ranges::find(candidates, text) != candidates.end();
}

inline bool isStaticallyLinked(int descriptor)
{
    Elf64_Ehdr header{};
    if (::pread(descriptor, &header, sizeof header, 0) != sizeof header ||
        std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_ident[EI_CLASS] != ELFCLASS64) {
        return false;
    }
    for (std::size_t index = 0; index < header.e_phnum; ++index) {
        Elf64_Phdr segment{};
        const auto offset = static_cast<off_t>(header.e_phoff + index * header.e_phentsize);
        if (::pread(descriptor, &segment, sizeof segment, offset) != sizeof segment || segment.p_type == PT_INTERP) {
            return false;
        }
    }
    return true;
}

/// Launchers that propagate LD_PRELOAD, and tools that libraries spawn. They write no training results.
inline bool isKnownTool(const char* path)
{
    const std::string_view name = findFileName(path);
    return matchesAnyName(
               name, {"uv", "uvx", "pixi", "micromamba", "git-lfs", "ninja", "ldconfig", "ldconfig.real", "ld.so"}) ||
           name.starts_with("ld-") || std::strstr(path, "/site-packages/") || std::strstr(path, "/dist-packages/");
}

/// The argument that names a container runtime, or null. It may follow a wrapper such as srun.
inline const char* findContainerLauncher(const char* const* argv)
{
    const char* runtime = nullptr;
    for (const char* const* argument = argv; *argument; ++argument) {
        const std::string_view name = findFileName(*argument);
        if (std::string_view(*argument).starts_with("--container-image") &&
            matchesAnyName(findFileName(*argv), {"srun", "sbatch"})) {
            return *argv;
        }
        if (matchesAnyName(name, {"ch-run", "shifter", "run-singularity"}) ||
            (argument == argv && name.ends_with(".sif"))) {
            return *argument;
        }
        // The remaining arguments belong to the script.
        if (!runtime && name.ends_with(".py")) {
            return nullptr;
        }
        // `docker --version` and `docker inspect` start nothing.
        if (runtime && matchesAnyName(*argument, {"run", "exec", "start", "restart", "shell", "up"})) {
            return runtime;
        }
        if (matchesAnyName(name, {"docker", "docker-compose", "nvidia-docker", "podman", "podman-compose", "podman-hpc",
                                  "nerdctl", "singularity", "apptainer", "enroot", "sarus", "udocker", "kubectl"})) {
            runtime = *argument;
        }
    }
    return nullptr;
}

/// The program name if `argv` runs a script through a program that drops LD_PRELOAD, such as ssh or sudo; else null.
inline const char* findScriptDelegator(const char* const* argv)
{
    if (!*argv || !matchesAnyName(findFileName(*argv), {"ssh", "pdsh", "sudo", "doas", "su"})) {
        return nullptr;
    }
    for (const char* const* argument = argv + 1; *argument; ++argument) {
        for (const char* marker :
             {"python", "torchrun", ".py", ".sh", "docker ", "podman ", "apptainer ", "singularity "}) {
            if (std::strstr(*argument, marker)) {
                return *argv;
            }
        }
    }
    return nullptr;
}

/// The program that would bypass the protection if `path` were executed with the null-terminated `argv`; else null.
/// `descriptor` is `path` opened for reading, or -1.
inline const char* findUnprotectedProgram(const char* path, int descriptor, const char* const* argv)
{
    if (const char* launcher = findContainerLauncher(argv)) {
        return launcher;
    }
    return !isKnownTool(path) && isStaticallyLinked(descriptor) ? path : findScriptDelegator(argv);
}

} // namespace rundiff::preload
