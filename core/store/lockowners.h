// Records in a lock file which processes use it, since a lock may be invisible on other nodes (Lustre's localflock,
// NFS's nolock) and ends with the one process that took it.
#pragma once

#include <filesystem>
#include <string>

#include <sys/types.h>

namespace rundiff::lockowners {

enum class State {
    /// Every owner has released the file or is known to be dead.
    Released,
    Running,
    /// An owner on another node has not touched the file for a day. It may be dead or suspended.
    Unresponsive
};

/// These two append to an existing file, and set errno if they return false. `line` has no line break.
bool appendLine(const std::filesystem::path& file, const std::string& line);
bool addOwner(const std::filesystem::path& file, pid_t pid);

void releaseOwner(const std::filesystem::path& file, pid_t pid);
/// Updates the modification time, which signals to other nodes that an owner is alive.
void sendHeartbeat(const std::filesystem::path& file);

/// Ignores lines that addOwner() and releaseOwner() did not write.
State getState(const std::filesystem::path& file);

} // namespace rundiff::lockowners
