// Reads the rank, world size and rendezvous address from the launcher's environment variables.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

namespace rundiff::train {

struct RankConfig {
    int rank = 0;
    int worldSize = 1;
    int localRank = 0;
    /// The rank count on this machine; 1 if the launcher does not set it.
    int localWorldSize = 1;
    /// If empty, the rendezvous uses `host` and `port`.
    std::filesystem::path rendezvousFile;
    std::string host;
    std::uint16_t port = 0;
    /// Whether torchrun hosts the TCPStore; otherwise rank 0 does.
    bool usesAgentStore = false;

    /// Whether all ranks are on this machine, so that sockets can bind to loopback.
    bool isLocal() const;
};

/// Reads torchrun's variables (RANK, WORLD_SIZE and so on), or else Slurm's. Throws Error on invalid values.
RankConfig readRankConfig(const std::filesystem::path& rendezvous);

} // namespace rundiff::train
