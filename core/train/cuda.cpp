#include "core/train/cuda.h"

#ifdef RUNDIFF_CUDA

#define USE_C10D_NCCL
#include <ATen/DeviceAccelerator.h>
#include <ATen/cuda/CUDAContext.h>
#include <ATen/cuda/CUDAGraph.h>
#include <torch/csrc/distributed/c10d/ProcessGroupNCCL.hpp>

namespace rundiff::train {
namespace {

std::string formatVersion(std::initializer_list<long> parts)
{
    return c10::Join(".", parts);
}

class CudaGraphRunner {
public:
    explicit CudaGraphRunner(Computation computation) : m_computation(std::move(computation)) {}

    std::vector<at::Tensor> run(const at::Tensor& input)
    {
        // The first calls select algorithms and allocate workspaces, which a CUDA graph cannot capture.
        constexpr int warmUpCallCount = 3;
        if (m_callCount < warmUpCallCount) {
            ++m_callCount;
            return m_computation(input);
        }
        if (m_input.defined()) {
            m_input.copy_(input);
        } else {
            m_input = input.clone();
            at::accelerator::synchronizeDevice(input.device().index());
            m_graph.capture_begin();
            m_results = m_computation(m_input);
            m_graph.capture_end();
        }
        m_graph.replay();
        return m_results;
    }

private:
    Computation m_computation;
    int m_callCount = 0;
    at::cuda::CUDAGraph m_graph;
    at::Tensor m_input;
    std::vector<at::Tensor> m_results;
};

} // namespace

bool isBuiltWithCuda()
{
    return true;
}

int getGpuCount()
{
    return c10::cuda::device_count();
}

void selectGpu(at::Device device)
{
    at::globalContext().lazyInitDevice(at::kCUDA);
    c10::cuda::set_device(device.index());
    c10::cuda::setCurrentCUDAStream(c10::cuda::getStreamFromPool(false, device.index()));
}

void* getCurrentStream(at::Device device)
{
    return c10::cuda::getCurrentCUDAStream(device.index()).stream();
}

Properties describeCudaPackages()
{
    const long cudaVersion = at::detail::getCUDAHooks().versionCUDART();
    const long cudnnVersion = at::Context::versionCuDNN();
    return {{"cuda", formatVersion({cudaVersion / 1000, cudaVersion % 1000 / 10})},
            {"cudnn", formatVersion({cudnnVersion / 10000, cudnnVersion % 10000 / 100, cudnnVersion % 100})},
            {"nccl", c10d::getNcclVersion()}};
}

Properties describeGpu(at::Device device)
{
    const cudaDeviceProp& gpu = *at::cuda::getDeviceProperties(device.index());
    return {{"gpu", std::string(gpu.name)},
            {"gpu_capability", formatVersion({gpu.major, gpu.minor})},
            {"gpu_count", std::int64_t{getGpuCount()}}};
}

c10::intrusive_ptr<c10d::Backend> connectNccl(const c10::intrusive_ptr<c10d::Store>& store,
                                              const RankConfig& rankConfig)
{
    if (rankConfig.isLocal()) {
        setenv("NCCL_SOCKET_IFNAME", "lo", 1);
    }
    return c10::make_intrusive<c10d::ProcessGroupNCCL>(store, rankConfig.rank, rankConfig.worldSize);
}

Computation wrapInCudaGraph(const Computation& computation)
{
    return std::bind_front(&CudaGraphRunner::run, std::make_shared<CudaGraphRunner>(computation));
}

} // namespace rundiff::train

#else

namespace rundiff::train {
namespace {

[[noreturn]] void throwCudaUnavailable()
{
    throw std::logic_error("A GPU was selected in a worker built without CUDA.");
}

} // namespace

bool isBuiltWithCuda()
{
    return false;
}

int getGpuCount()
{
    return 0;
}

void selectGpu(at::Device /*device*/)
{
    throwCudaUnavailable();
}

void* getCurrentStream(at::Device /*device*/)
{
    throwCudaUnavailable();
}

Properties describeCudaPackages()
{
    throwCudaUnavailable();
}

Properties describeGpu(at::Device /*device*/)
{
    throwCudaUnavailable();
}

c10::intrusive_ptr<c10d::Backend> connectNccl(const c10::intrusive_ptr<c10d::Store>& /*store*/,
                                              const RankConfig& /*place*/)
{
    throwCudaUnavailable();
}

Computation wrapInCudaGraph(const Computation& /*computation*/)
{
    throwCudaUnavailable();
}

} // namespace rundiff::train

#endif
