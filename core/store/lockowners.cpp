#include "core/store/lockowners.h"

#include "core/store/processstatus.h"

#include <array>
#include <chrono>
#include <climits>
#include <format>
#include <map>

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/sysinfo.h>
#include <unistd.h>

namespace rundiff::lockowners {
namespace {

namespace fs = std::filesystem;

/// Longer than a scheduler is likely to suspend a job.
constexpr std::chrono::hours heartbeatTimeout(24);

/// The scope within which process ids are unique.
struct Node {
    std::string bootId;
    ino_t pidNamespace = 0;
    std::string hostName;

    bool operator==(const Node&) const = default;
};

struct Owner {
    std::uint64_t startTime = 0;
    Node node;
};

Node identifyNode()
{
    Node node{.bootId = "unknown"};
    std::ifstream("/proc/sys/kernel/random/boot_id") >> node.bootId;
    if (struct stat status{}; ::stat("/proc/self/ns/pid", &status) == 0) {
        node.pidNamespace = status.st_ino;
    }
    std::array<char, HOST_NAME_MAX + 1> name{};
    ::gethostname(name.data(), name.size() - 1);
    std::istringstream(name.data()) >> node.hostName;
    return node;
}

std::map<pid_t, Owner> readOwners(const fs::path& file)
{
    std::map<pid_t, Owner> owners;
    std::ifstream stream(file);
    for (std::string line; std::getline(stream, line) && !stream.eof();) {
        std::istringstream fields(line);
        std::string keyword;
        pid_t pid = 0;
        fields >> keyword >> pid;
        if (keyword == "owner") {
            Owner& owner = owners[pid];
            fields >> owner.startTime >> owner.node.bootId >> owner.node.pidNamespace >> owner.node.hostName;
        } else if (keyword == "released") {
            owners.erase(pid);
        }
    }
    return owners;
}

std::chrono::seconds getUptime()
{
    struct sysinfo systemInfo{};
    ::sysinfo(&systemInfo);
    return std::chrono::seconds(systemInfo.uptime);
}

} // namespace

bool appendLine(const fs::path& file, const std::string& line)
{
    const int descriptor = ::open(file.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
    const std::string bytes = line + '\n';
    const bool isWritten = descriptor >= 0 && ::write(descriptor, bytes.data(), bytes.size()) == std::ssize(bytes);
    return descriptor >= 0 && ::close(descriptor) == 0 && isWritten;
}

bool addOwner(const fs::path& file, pid_t pid)
{
    const Node node = identifyNode();
    const std::uint64_t startTime = readProcessStatus(pid).value_or(ProcessStatus()).startTime;
    return appendLine(
        file, std::format("owner {} {} {} {} {}", pid, startTime, node.bootId, node.pidNamespace, node.hostName));
}

void releaseOwner(const fs::path& file, pid_t pid)
{
    appendLine(file, std::format("released {}", pid));
}

void sendHeartbeat(const fs::path& file)
{
    ::utimensat(AT_FDCWD, file.c_str(), nullptr, 0);
}

State getState(const fs::path& file)
{
    const Node localNode = identifyNode();
    std::error_code ignoredError;
    const fs::file_time_type heartbeatTime = fs::last_write_time(file, ignoredError);
    const fs::file_time_type now = fs::file_time_type::clock::now();
    State state = State::Released;
    for (const auto& [pid, owner] : readOwners(file)) {
        const bool hasRebooted = owner.node.hostName == localNode.hostName && owner.node.bootId != localNode.bootId &&
                                 heartbeatTime < now - getUptime();
        if (owner.node == localNode) {
            if (isProcessRunning(pid, owner.startTime)) {
                return State::Running;
            }
        } else if (!hasRebooted) {
            state = heartbeatTime < now - heartbeatTimeout ? State::Unresponsive : State::Running;
        }
    }
    return state;
}

} // namespace rundiff::lockowners
