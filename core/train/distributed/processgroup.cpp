#include "core/train/distributed/processgroup.h"

#include "core/base/error.h"
#include "core/train/cuda.h"
#include "core/train/distributed/gloo.h"

#include <netinet/in.h>
#include <torch/csrc/distributed/c10d/FileStore.hpp>
#include <torch/csrc/distributed/c10d/PrefixStore.hpp>
#include <torch/csrc/distributed/c10d/TCPStore.hpp>
#include <torch/csrc/distributed/c10d/comm.hpp>

#include <iostream>

namespace rundiff::train {
namespace {

/// By default TCPStore listens on every interface.
int bindLoopback(std::uint16_t port)
{
    const int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    const int reuseAddress = 1;
    setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &reuseAddress, sizeof reuseAddress);
    const sockaddr_in address{.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    if (bind(listener, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
        throw Error(
            defineMessage("cluster.listen_failed", "Cannot listen on port %1: %2. Set MASTER_PORT to a free port.")
                .arg(port, describeErrno()));
    }
    return listener;
}

c10::intrusive_ptr<c10d::Store> createRendezvousStore(const RankConfig& rankConfig)
{
    if (!rankConfig.rendezvousFile.empty()) {
        return c10::make_intrusive<c10d::FileStore>(rankConfig.rendezvousFile.string(), rankConfig.worldSize);
    }
    std::cerr << defineMessage("cluster.connecting", "Waiting for the rendezvous of all ranks at %1:%2.")
                     .arg(rankConfig.host, rankConfig.port)
                     .text
              << '\n';
    c10d::TCPStoreOptions options{.port = rankConfig.port,
                                  .isServer = rankConfig.rank == 0 && !rankConfig.usesAgentStore,
                                  .numWorkers = rankConfig.worldSize};
    const bool isLoopback = rankConfig.isLocal() && !rankConfig.usesAgentStore;
    if (isLoopback && options.isServer) {
        options.masterListenFd = bindLoopback(rankConfig.port);
    }
    const auto store = c10::make_intrusive<c10d::TCPStore>(isLoopback ? "127.0.0.1" : rankConfig.host, options);
    // torchrun keeps its own keys in the same store.
    return c10::make_intrusive<c10d::PrefixStore>("rundiff", store);
}

} // namespace

ProcessGroup::ProcessGroup(const RankConfig& rankConfig, at::Device device, const std::string& backend)
    : m_worldSize(rankConfig.worldSize), m_device(device)
{
    if (m_worldSize == 1) {
        return;
    }
    using enum c10d::ProcessGroup::BackendType;
    const c10::intrusive_ptr<c10d::Store> store = createRendezvousStore(rankConfig);
    const auto type = backend == "nccl" ? NCCL : GLOO;
    const c10::intrusive_ptr<c10d::Backend> connection = (type == NCCL ? connectNccl : connectGloo)(store, rankConfig);
    m_group = c10::make_intrusive<c10d::ProcessGroup>(store, rankConfig.rank, m_worldSize);
    m_group->setDefaultBackend(type);
    m_group->setBackend(device.type(), type, connection);
    if (type == GLOO) {
        m_group->setBackend(at::kCPU, type, connection);
    }
}

ProcessGroup::~ProcessGroup() = default;

at::Tensor ProcessGroup::allReduceMean(const at::Tensor& localValue) const
{
    if (!m_group) {
        return localValue;
    }
    std::vector<at::Tensor> sum{localValue.clone(at::MemoryFormat::Contiguous)};
    // With NCCL, wait() blocks the CUDA stream, not the host.
    m_group->allreduce(sum)->wait();
    return sum[0].div_(m_worldSize);
}

void ProcessGroup::broadcast(at::TensorList tensors) const
{
    constexpr std::size_t broadcastBufferBytes = 250 << 20;
    if (m_group && !tensors.empty()) {
        const at::NoGradGuard noGrad;
        c10d::broadcast_coalesced(m_group, tensors, broadcastBufferBytes);
    }
}

void ProcessGroup::shutDown() const
{
    if (m_group) {
        allReduceMean(at::zeros({1}, m_device)).item();
        m_group->shutdown();
    }
}

} // namespace rundiff::train
