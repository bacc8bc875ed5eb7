#include "core/train/systeminfo.h"

#include "core/base/error.h"
#include "core/base/version.h"
#include "core/settings/recipes.h"
#include "core/settings/settingnames.h"
#include "core/train/cuda.h"

#include <ATen/Context.h>
#include <ATen/DeviceAccelerator.h>
#include <ATen/Parallel.h>
#include <ATen/Version.h>
#include <malloc.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <torch/version.h>

#include <fstream>
#include <thread>

namespace rundiff::train {
namespace {

DeviceConfig selectDevice(const Properties& settings, const RankConfig& rankConfig)
{
    const int gpuCount = getSetting<std::string>(settings, setting::device) == "cpu" ? 0 : getGpuCount();
    if (gpuCount == 0) {
        if (const auto gpuSetting = findGpuOnlySetting(settings)) {
            throw Error((isBuiltWithCuda()
                             ? defineMessage("machine.no_gpu", "%1 needs a GPU, but no CUDA device was found.")
                             : defineMessage("machine.built_without_cuda",
                                             "%1 needs a GPU, but this worker was built without CUDA."))
                            .arg(*gpuSetting));
        }
        return {.backend = "gloo"};
    }
    const bool isGpuShared = rankConfig.localWorldSize > gpuCount;
    const auto backend = getSetting<std::string>(settings, setting::backend);
    if (isGpuShared && backend == "nccl") {
        throw Error(defineMessage("machine.too_few_gpus_for_nccl",
                                  "NCCL requires one GPU per rank, but this machine has %1 for %2 ranks. Set "
                                  "backend=gloo to share a GPU.")
                        .arg(gpuCount, rankConfig.localWorldSize));
    }
    return {.device = {c10::kCUDA, static_cast<c10::DeviceIndex>(rankConfig.localRank % gpuCount)},
            .backend = isGpuShared || backend == "gloo" ? "gloo" : "nccl"};
}

/// By default malloc unmaps each step's tensors, which causes page faults in the next step.
void retainFreedMemory()
{
    constexpr int maxMmapThreshold = 32 << 20;
    mallopt(M_MMAP_THRESHOLD, maxMmapThreshold);
    mallopt(M_TRIM_THRESHOLD, 8 * maxMmapThreshold);
}

std::string readCpuName()
{
    std::ifstream stream("/proc/cpuinfo");
    for (std::string line; std::getline(stream, line);) {
        if (line.starts_with("model name")) {
            return line.substr(std::min(line.find(':') + 2, line.size()));
        }
    }
    return {};
}

} // namespace

DeviceConfig setUpDevice(const Properties& settings, const RankConfig& rankConfig)
{
    DeviceConfig deviceConfig = selectDevice(settings, rankConfig);
    retainFreedMemory();
    at::set_num_threads(static_cast<int>(getSetting<std::int64_t>(settings, setting::threads)));
    at::Context& context = at::globalContext();
    if (getSetting<bool>(settings, setting::deterministic)) {
        setenv("CUBLAS_WORKSPACE_CONFIG", ":4096:8", 0);
        context.setDeterministicAlgorithms(true, false);
        context.setDeterministicCuDNN(true);
    }
    if (deviceConfig.device.is_cuda()) {
        context.setAllowTF32CuBLAS(getSetting<bool>(settings, setting::tf32));
        context.setAllowTF32CuDNN(getSetting<bool>(settings, setting::tf32));
        selectGpu(deviceConfig.device);
    }
    return deviceConfig;
}

Properties describePackages(const DeviceConfig& deviceConfig)
{
    Properties packages = deviceConfig.device.is_cuda() ? describeCudaPackages() : Properties();
    packages.insert({{"rundiff", getVersion()}, {"torch", TORCH_VERSION}});
    return packages;
}

Properties describeHardware(const DeviceConfig& deviceConfig, const RankConfig& rankConfig)
{
    utsname system{};
    uname(&system);
    Properties hardware = deviceConfig.device.is_cuda() ? describeGpu(deviceConfig.device) : Properties();
    hardware.insert({{"device", c10::DeviceTypeName(deviceConfig.device.type(), true)},
                     {"cpu", readCpuName()},
                     {"cpu_capability", at::get_cpu_capability()},
                     {"cpu_count", std::int64_t{std::thread::hardware_concurrency()}},
                     {"os", std::string(system.sysname) + ' ' + system.release + ' ' + system.machine}});
    if (rankConfig.worldSize > 1) {
        hardware["backend"] = deviceConfig.backend;
    }
    return hardware;
}

std::string describeRank(const DeviceConfig& deviceConfig, const RankConfig& rankConfig)
{
    return defineMessage("machine.rank_summary", "Rank %1 of %2 on %3. Threads: %4. Deterministic algorithms: %5.")
        .arg(rankConfig.rank, rankConfig.worldSize, deviceConfig.device, at::get_num_threads(),
             toString(at::globalContext().deterministicAlgorithms()))
        .text;
}

double getPeakMemoryMb(c10::Device device)
{
    constexpr double kibibyte = 1024;
    if (device.is_cuda()) {
        const auto aggregateIndex = static_cast<std::size_t>(c10::CachingAllocator::StatType::AGGREGATE);
        return at::accelerator::getDeviceStats(device.index()).allocated_bytes[aggregateIndex].peak / kibibyte /
               kibibyte;
    }
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss / kibibyte;
}

} // namespace rundiff::train
