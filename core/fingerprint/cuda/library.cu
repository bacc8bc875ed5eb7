// The host side of the kernel: result slots, and launches that preserve the caller's CUDA state.
#include "core/fingerprint/cuda/kernel.h"
#include "core/fingerprint/gpulibrary.h"

#include <dlfcn.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <vector>

namespace rundiff::fingerprint {

struct Slot {
    int device;
    Word* deviceSums;
    Word* hostSums;
};

namespace {

void throwOnCudaError(cudaError_t error)
{
    if (error != cudaSuccess) {
        throw error;
    }
}

template <typename Action>
const char* captureCudaError(Action action)
{
    try {
        action();
        return nullptr;
    } catch (cudaError_t error) {
        return cudaGetErrorString(error);
    } catch (const std::bad_alloc&) {
        return cudaGetErrorString(cudaErrorMemoryAllocation);
    }
}

/// Makes the device current, and keeps this library's calls from invalidating another stream's graph capture.
class DeviceGuard {
public:
    explicit DeviceGuard(int device)
    {
        if (!getContext || !setContext) {
            throw cudaErrorInsufficientDriver;
        }
        // Restoring the device instead would create a context on GPU 0 for a thread that had none.
        getContext(&m_context);
        throwOnCudaError(cudaSetDevice(device));
        cudaThreadExchangeStreamCaptureMode(&m_mode);
    }

    ~DeviceGuard()
    {
        cudaThreadExchangeStreamCaptureMode(&m_mode);
        setContext(m_context);
    }

private:
    static inline void* const driver = dlopen("libcuda.so.1", RTLD_NOW);
    static inline const auto getContext = reinterpret_cast<int (*)(void**)>(dlsym(driver, "cuCtxGetCurrent"));
    static inline const auto setContext = reinterpret_cast<int (*)(void*)>(dlsym(driver, "cuCtxSetCurrent"));

    void* m_context = nullptr;
    cudaStreamCaptureMode m_mode = cudaStreamCaptureModeRelaxed;
};

/// Its memory is never freed, since that would synchronize with the GPU.
class Device {
public:
    explicit Device(int index) : m_index(index)
    {
        throwOnCudaError(configureKernel(index, m_limits));
        throwOnCudaError(cudaStreamCreateWithFlags(&m_stream, cudaStreamNonBlocking));
    }

    const TilingLimits& getLimits() const { return m_limits; }
    cudaError_t queryStream() const { return cudaStreamQuery(m_stream); }
    void releaseSlot(Slot* slot) { m_freeSlots.push_back(slot); }

    Slot* reserveSlot()
    {
        if (m_freeSlots.empty()) {
            allocateSlots();
        }
        Slot* slot = m_freeSlots.back();
        m_freeSlots.pop_back();
        std::fill_n(slot->hostSums, FieldCount, pendingWord);
        return slot;
    }

private:
    void allocateSlots()
    {
        constexpr std::size_t slotCount = 4096;
        constexpr std::size_t wordsPerSlot = 64;
        static_assert(FieldCount <= wordsPerSlot);
        constexpr std::size_t bytes = slotCount * wordsPerSlot * sizeof(Word);
        Word* deviceWords = nullptr;
        Word* hostWords = nullptr;
        throwOnCudaError(cudaMalloc(&deviceWords, bytes));
        throwOnCudaError(cudaMemsetAsync(deviceWords, 0, bytes, m_stream));
        throwOnCudaError(cudaStreamSynchronize(m_stream));
        throwOnCudaError(cudaHostAlloc(&hostWords, bytes, cudaHostAllocMapped | cudaHostAllocPortable));
        for (std::size_t i = 0; i < slotCount; ++i) {
            m_freeSlots.push_back(new Slot{m_index, deviceWords + i * wordsPerSlot, hostWords + i * wordsPerSlot});
        }
    }

    int m_index;
    TilingLimits m_limits{};
    cudaStream_t m_stream = nullptr;
    std::vector<Slot*> m_freeSlots;
};

std::mutex mutex;
/// Never destroyed: a trace may be finished while the process exits.
auto& devices = *new std::map<int, Device>;

/// Batches tensors until a launch is full.
class Launcher {
public:
    Launcher(Device& device, void* stream) : m_device(device), m_stream(static_cast<cudaStream_t>(stream)) {}

    Slot* addTensor(const TensorView& tensor)
    {
        CoalescedAxes layout(tensor);
        const std::span<Axis> axes = layout.getAxes();
        if (m_jobCount == Launch::maxJobCount || m_axisCount + axes.size() > Launch::maxAxisCount) {
            flush();
        }
        const Tiling tiling = planTiling(tensor, axes, m_device.getLimits());
        m_blockCount += std::min<std::int64_t>(tiling.tileCount, m_device.getLimits().blockCount);
        m_bufferBytes = std::max(m_bufferBytes, computeBufferBytes(tiling, tensor.type));
        Slot* slot = m_device.reserveSlot();
        m_launch.jobs[m_jobCount++] = {.data = tensor.data,
                                       .deviceSums = slot->deviceSums,
                                       .hostSums = slot->hostSums,
                                       .width = tensor.getWidth(),
                                       .indexOffset = tensor.getIndexOffset(),
                                       .tiling = tiling,
                                       .endBlock = m_blockCount,
                                       .firstAxis = static_cast<std::uint8_t>(m_axisCount),
                                       .axisCount = static_cast<std::uint8_t>(axes.size()),
                                       .type = tensor.type};
        std::ranges::copy(axes, m_launch.axes + m_axisCount);
        m_axisCount += axes.size();
        return slot;
    }

    void flush()
    {
        throwOnCudaError(launchKernel(m_launch, m_blockCount, m_bufferBytes, m_stream));
        m_bufferBytes = m_jobCount = m_axisCount = m_blockCount = 0;
    }

private:
    Device& m_device;
    cudaStream_t m_stream;
    Launch m_launch;
    std::uint32_t m_jobCount = 0;
    std::uint32_t m_axisCount = 0;
    std::uint32_t m_blockCount = 0;
    std::int64_t m_bufferBytes = 0;
};

bool isCaptured(const TensorView& tensor)
{
    bool isCapturing = false;
    // launchTensors() reports any other error.
    captureCudaError([&] {
        const DeviceGuard deviceGuard(tensor.device);
        cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
        const cudaError_t error = cudaStreamIsCapturing(static_cast<cudaStream_t>(tensor.stream), &status);
        isCapturing = error == cudaErrorStreamCaptureImplicit || status != cudaStreamCaptureStatusNone;
    });
    return isCapturing;
}

const char* launchTensors(const TensorView* tensors, std::size_t count, Slot** slots)
{
    return captureCudaError([&] {
        const int index = tensors[0].device;
        const DeviceGuard deviceGuard(index);
        const std::lock_guard lock(mutex);
        Launcher launcher(devices.try_emplace(index, index).first->second, tensors[0].stream);
        std::transform(tensors, tensors + count, slots,
                       [&](const TensorView& tensor) { return launcher.addTensor(tensor); });
        launcher.flush();
    });
}

bool tryTakeSums(Slot* slot, Sums& sums)
{
    Word words[FieldCount];
    for (int field = 0; field < FieldCount; ++field) {
        words[field] = __atomic_load_n(slot->hostSums + field, __ATOMIC_RELAXED);
        if (words[field] == pendingWord) {
            return false;
        }
    }
    words[Hash] |= words[HashTop] << 32;
    static_assert(sizeof sums == FinishedBlockCount * sizeof(Word));
    std::memcpy(&sums, words, sizeof sums);
    const std::lock_guard lock(mutex);
    devices.at(slot->device).releaseSlot(slot);
    return true;
}

const char* getFailure(const Slot* slot)
{
    return captureCudaError([&] {
        const DeviceGuard deviceGuard(slot->device);
        const std::lock_guard lock(mutex);
        throwOnCudaError(devices.at(slot->device).queryStream());
    });
}

} // namespace
} // namespace rundiff::fingerprint

const rundiff::fingerprint::GpuLibrary* rundiffGpuLibrary2()
{
    using namespace rundiff::fingerprint;
    static constexpr GpuLibrary library{isCaptured, launchTensors, tryTakeSums, getFailure};
    return &library;
}
