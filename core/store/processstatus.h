// Reads a process's status from /proc.
#pragma once

#include <cstdint>
#include <fstream>
#include <optional>
#include <sstream>

#include <sys/types.h>

namespace rundiff {

struct ProcessStatus {
    /// As in ps(1): R, S, D, T or Z.
    char state = 0;
    pid_t parentPid = 0;
    /// PF_EXITING: the process is terminating or is a zombie.
    bool isExiting = false;
    /// In clock ticks since boot. Distinguishes processes that reuse a pid.
    std::uint64_t startTime = 0;
};

inline std::optional<ProcessStatus> readProcessStatus(pid_t pid)
{
    std::string line;
    std::getline(std::ifstream("/proc/" + std::to_string(pid) + "/stat"), line, '\0');
    // The command name, in parentheses, may contain any character.
    std::istringstream fields(line.substr(line.rfind(')') + 1));
    ProcessStatus status;
    fields >> status.state >> status.parentPid;
    const auto skipFields = [&](int count) {
        for (int index = 0; index < count; ++index) {
            fields >> line;
        }
    };
    constexpr int fieldsBeforeFlags = 4;
    constexpr int fieldsBeforeStartTime = 12;
    constexpr unsigned exitingFlag = 0x4;
    unsigned flags = 0;
    skipFields(fieldsBeforeFlags);
    fields >> flags;
    status.isExiting = (flags & exitingFlag) != 0;
    skipFields(fieldsBeforeStartTime);
    return fields >> status.startTime ? std::optional(status) : std::nullopt;
}

/// One bit per signal. `field` is "SigIgn:" or "SigBlk:". Returns nullopt if the process does not exist.
inline std::optional<std::uint64_t> readSignalBits(pid_t pid, std::string_view field)
{
    std::ifstream status("/proc/" + std::to_string(pid) + "/status");
    for (std::string token; status >> token;) {
        if (std::uint64_t signals = 0; token == field && status >> std::hex >> signals) {
            return signals;
        }
    }
    return std::nullopt;
}

inline bool isProcessRunning(pid_t pid, std::uint64_t startTime)
{
    const auto status = readProcessStatus(pid);
    return status && status->startTime == startTime && !status->isExiting;
}

} // namespace rundiff
