// Sets up one job of a lockstep rerun. The probes transfer the weights themselves (rundiff_probe/lockstep.py).
#pragma once

#include "core/plan/jobspec.h"

namespace rundiff {

/// Both peers share a rendezvous directory. Each creates a file there on exit, so that the other stops waiting.
class LockstepPeer {
public:
    /// Throws Error.
    explicit LockstepPeer(const JobSpec& spec);
    LockstepPeer(const LockstepPeer&) = delete;
    LockstepPeer& operator=(const LockstepPeer&) = delete;
    ~LockstepPeer();

    /// Passes the rendezvous directory to the probe, and assigns a free port to the follower.
    void prepareCommand(CommandSpec& command) const;

    /// Cleans up after a leader whose recorder was killed.
    static void removeRendezvousDirectory(const std::string& leaderId);

private:
    std::filesystem::path m_directory;
    std::string m_role;
    std::string m_peerRole;
};

} // namespace rundiff
