#include "core/train/distributed/gloo.h"

#include <sched.h>

#include <chrono>
#include <vector>

// The Gloo types that ProcessGroupGloo.hpp refers to. Only LibTorch instantiates them, with the real definitions.
namespace gloo {

class Context {
public:
    void setTimeout(std::chrono::milliseconds timeout);
};

namespace transport {
class Device;
class UnboundBuffer {};
} // namespace transport

namespace rendezvous {
class Store {
public:
    virtual ~Store();
    virtual void set(const std::string& key, const std::vector<char>& value) = 0;
    virtual std::vector<char> get(const std::string& key) = 0;
    virtual void wait(const std::vector<std::string>& keys) = 0;
    virtual void wait(const std::vector<std::string>& keys, const std::chrono::milliseconds& timeout) = 0;
};
} // namespace rendezvous

} // namespace gloo

#define USE_C10D_GLOO
#include <torch/csrc/distributed/c10d/ProcessGroupGloo.hpp>

namespace rundiff::train {
namespace {

/// Gloo's socket thread spins while a sender holds the connection lock. With a rank on every core, it preempts that
/// sender and spins for its whole time slice. SCHED_BATCH threads do not preempt, and new threads inherit the policy.
void enableBatchScheduling()
{
    if (sched_getscheduler(0) == SCHED_OTHER) {
        const sched_param parameters{};
        sched_setscheduler(0, SCHED_BATCH, &parameters);
    }
}

} // namespace

c10::intrusive_ptr<c10d::Backend> connectGloo(const c10::intrusive_ptr<c10d::Store>& store,
                                              const RankConfig& rankConfig)
{
    using Gloo = c10d::ProcessGroupGloo;
    enableBatchScheduling();
    // The default options listen on GLOO_SOCKET_IFNAME, or else on the address of the host name.
    const auto options = rankConfig.isLocal() ? Gloo::Options::create() : Gloo::Options::create_default();
    if (rankConfig.isLocal()) {
        options->devices.push_back(Gloo::createDeviceForHostname("127.0.0.1"));
    }
    return c10::make_intrusive<Gloo>(store, rankConfig.rank, rankConfig.worldSize, options);
}

} // namespace rundiff::train
