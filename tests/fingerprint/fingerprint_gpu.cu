// Checks the CUDA kernel against the CPU, and times it. Prints one line per check, and exits with 1 if one fails.
#include "core/base/error.h"
#include "core/fingerprint/cpu.h"
#include "core/fingerprint/queue.h"
#include "tests/fingerprint/fingerprintcases.h"

#include <atomic>
#include <chrono>
#include <cstdio>
#include <thread>

using namespace rundiff;
using test::Layout;
using test::Tensor;

namespace {

bool haveAllPassed = true;

template <typename... Arguments>
void reportCheck(bool hasPassed, const char* format, Arguments... arguments)
{
    std::printf("%-8s", hasPassed ? "ok" : "FAILED");
    std::printf(format, arguments...);
    std::puts("");
    std::fflush(stdout);
    haveAllPassed = haveAllPassed && hasPassed;
}

void throwOnCudaError(cudaError_t error)
{
    if (error != cudaSuccess) {
        throw std::runtime_error(cudaGetErrorString(error));
    }
}

struct Stream {
    int device;
    cudaStream_t handle = nullptr;

    explicit Stream(int index = 0) : device(index)
    {
        throwOnCudaError(cudaSetDevice(device));
        throwOnCudaError(cudaStreamCreateWithFlags(&handle, cudaStreamNonBlocking));
    }
};

/// Copies in stream order. The memory is never freed.
TensorView copyToGpu(const Tensor& tensor, bool isBatched, const Stream& stream)
{
    char* memory = nullptr;
    throwOnCudaError(cudaSetDevice(stream.device));
    throwOnCudaError(cudaMalloc(&memory, tensor.bytes.size()));
    throwOnCudaError(
        cudaMemcpyAsync(memory, tensor.bytes.data(), tensor.bytes.size(), cudaMemcpyDefault, stream.handle));
    TensorView view = tensor.makeView(isBatched);
    view.data = memory + tensor.layout.offset * test::getElementSize(tensor.type);
    view.device = stream.device;
    view.stream = stream.handle;
    return view;
}

Fingerprint computeFingerprint(const TensorView& view)
{
    FingerprintQueue queue;
    queue.submitTensors({&view, 1});
    queue.closeBatch();
    return queue.collectBatch(true).value().at(0);
}

void checkGpuMatchesCpu()
{
    std::vector<Tensor> tensors = test::makeExtremeTensors();
    for (const DType type : test::allTypes) {
        for (const Layout& layout : test::getTestLayouts()) {
            tensors.emplace_back(type, layout);
        }
    }
    tensors.emplace_back(DType::BFloat16, Layout{{5000, 4098}});
    for (const DType type : {DType::UInt8, DType::BFloat16, DType::Float32, DType::Float64}) {
        for (const Layout& layout : test::getTiledLayouts()) {
            tensors.emplace_back(type, layout);
        }
    }
    int gpuCount = 0;
    throwOnCudaError(cudaGetDeviceCount(&gpuCount));
    std::vector<Stream> streams;
    for (int i = 0; i < 3 * gpuCount; ++i) {
        streams.emplace_back(i % gpuCount);
    }
    std::vector<TensorView> views;
    std::vector<Fingerprint> expected;
    for (const Tensor& tensor : tensors) {
        for (const bool isBatched : {false, true}) {
            views.push_back(copyToGpu(tensor, isBatched, streams[views.size() % streams.size()]));
            TensorView hostView = tensor.makeView(isBatched);
            // Every other unbatched tensor is a shard, at an offset that varies.
            if (const auto offset = 37 * std::ssize(views); !isBatched && views.size() % 4 == 1) {
                views.back().shard = hostView.shard = {offset, hostView.getWidth(), offset + hostView.getWidth()};
            }
            expected.push_back(fingerprint::CpuFingerprinter().computeFingerprint(hostView));
        }
    }
    // Batched and singly, often enough that every slot is reused.
    FingerprintQueue queue;
    double maxError = 0;
    std::size_t maxErrorIndex = 0;
    for (int iteration = 0; iteration < 8; ++iteration) {
        const std::size_t batchSize = iteration % 2 ? 1 : views.size();
        for (std::size_t i = 0; i < views.size(); i += batchSize) {
            queue.submitTensors({&views[i], batchSize});
        }
        queue.closeBatch();
        const std::vector<Fingerprint> fingerprints = queue.collectBatch(true).value();
        for (std::size_t i = 0; i < expected.size(); ++i) {
            if (const double error = test::computeMaxRelativeError(fingerprints.at(i), expected[i]); error > maxError) {
                maxError = error;
                maxErrorIndex = i / 2;
            }
        }
    }
    reportCheck(maxError <= test::roundingTolerance,
                "against the CPU: %zu tensors on %zu streams, largest error %.1e (%s)", views.size(), streams.size(),
                maxError, tensors[maxErrorIndex].formatDescription().c_str());
}

void checkElementCountAbove32Bits()
{
    const Tensor row(DType::UInt8, {{2, 2200, 1000003}, {0, 0, 1}});
    const double error = test::computeMaxRelativeError(computeFingerprint(copyToGpu(row, false, Stream())),
                                                       computeFingerprint(row.makeView(false)));
    reportCheck(error <= test::roundingTolerance, "4.4 billion elements: error %.1e", error);
}

void checkBusyStreamDoesNotBlock()
{
    const Stream stream;
    const Tensor tensor(DType::Float32, {{64, 3456}});
    const TensorView view = copyToGpu(tensor, true, stream);
    std::atomic<bool> isBlocked = true;
    const auto blockStream = [](void* flag) {
        for (int i = 0; i < 2000 && *static_cast<std::atomic<bool>*>(flag); ++i) {
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
        }
    };
    throwOnCudaError(cudaLaunchHostFunc(stream.handle, blockStream, &isBlocked));
    FingerprintQueue queue;
    queue.submitTensors(std::array{view, tensor.makeView(true)});
    throwOnCudaError(cudaMemsetAsync(const_cast<void*>(view.data), 0, tensor.bytes.size(), stream.handle));
    queue.closeBatch();
    const bool wasReadyEarly = queue.collectBatch(false).has_value();
    isBlocked = false;
    const auto fingerprints = queue.collectBatch(true);
    reportCheck(
        !wasReadyEarly &&
            test::computeMaxRelativeError(fingerprints->at(0), fingerprints->at(1)) <= test::roundingTolerance,
        "%s", "a busy stream blocks neither submission nor collection, and the tensor may be overwritten immediately");
}

/// Runs first, so that the library also allocates memory and loads its kernel during the capture.
void checkGraphCaptureIsUnaffected()
{
    const Stream capturingStream;
    const Tensor tensor(DType::Float32, {{1000}});
    const TensorView capturedView = copyToGpu(tensor, false, capturingStream);
    const TensorView uncapturedView = copyToGpu(tensor, false, Stream());
    throwOnCudaError(cudaStreamBeginCapture(capturingStream.handle, cudaStreamCaptureModeGlobal));
    throwOnCudaError(cudaMemsetAsync(const_cast<void*>(capturedView.data), 0, 4, capturingStream.handle));
    bool wasRejected = false;
    try {
        computeFingerprint(capturedView);
    } catch (const Error&) {
        wasRejected = true;
    }
    const std::uint64_t uncapturedHash = computeFingerprint(uncapturedView).hash;
    cudaGraph_t graph = nullptr;
    std::size_t nodeCount = 0;
    throwOnCudaError(cudaStreamEndCapture(capturingStream.handle, &graph));
    throwOnCudaError(cudaGraphGetNodes(graph, nullptr, &nodeCount));
    reportCheck(wasRejected && nodeCount == 1 && computeFingerprint(capturedView).hash == uncapturedHash, "%s",
                "a capturing stream is rejected and its graph is unchanged, while another stream works");
}

/// Returns the seconds per call on the GPU and on the calling thread.
std::pair<double, double> measureSubmitTime(std::span<const TensorView> views, int callCount)
{
    const auto stream = static_cast<cudaStream_t>(views[0].stream);
    cudaEvent_t begin = nullptr;
    cudaEvent_t end = nullptr;
    throwOnCudaError(cudaEventCreate(&begin));
    throwOnCudaError(cudaEventCreate(&end));
    FingerprintQueue queue;
    std::vector<std::pair<double, double>> times;
    for (int trial = 0; trial < 5; ++trial) {
        throwOnCudaError(cudaEventRecord(begin, stream));
        const auto start = std::chrono::steady_clock::now();
        for (int call = 0; call < callCount; ++call) {
            queue.submitTensors(views);
        }
        const std::chrono::duration<double> hostDuration = std::chrono::steady_clock::now() - start;
        throwOnCudaError(cudaEventRecord(end, stream));
        throwOnCudaError(cudaEventSynchronize(end));
        queue.closeBatch();
        queue.collectBatch(true);
        float milliseconds = 0;
        throwOnCudaError(cudaEventElapsedTime(&milliseconds, begin, end));
        times.emplace_back(milliseconds / 1e3 / callCount, hostDuration.count() / callCount);
    }
    std::ranges::sort(times);
    return times[times.size() / 2];
}

__global__ void fillRandomly(std::uint32_t* words)
{
    const std::uint32_t index = blockIdx.x * blockDim.x + threadIdx.x;
    // Ordinary numbers in every floating-point type.
    words[index] = (fingerprint::mix32(index) & 0x83ff83ffU) | 0x3c003c00U;
}

void checkThroughput()
{
    struct ThroughputCase {
        const char* name;
        DType type;
        test::Dimensions sizes;
        test::Dimensions strides;
        double target = 0;
    };
    const ThroughputCase cases[] = {
        {"fp32", DType::Float32, {64, 1 << 22}, {1 << 22, 1}, 70},
        {"bf16", DType::BFloat16, {128, 1 << 22}, {1 << 22, 1}, 70},
        {"fp16", DType::Float16, {128, 1 << 22}, {1 << 22, 1}, 70},
        {"fp32, rows of 768", DType::Float32, {340000, 768}, {768, 1}, 70},
        {"bf16, rows of 768", DType::BFloat16, {680000, 768}, {768, 1}, 70},
        {"bf16, rows of 4096", DType::BFloat16, {130000, 4096}, {4096, 1}, 70},
        {"bf16, rows of 50257", DType::BFloat16, {10000, 50257}, {50257, 1}, 70},
        {"bf16, heads transposed", DType::BFloat16, {512, 16, 1024, 64}, {1 << 20, 64, 1024, 1}, 70},
        {"fp32, channels_last 56x56", DType::Float32, {256, 256, 56, 56}, {802816, 1, 14336, 256}, 70},
        {"fp32, channels_last 14x14", DType::Float32, {1024, 1024, 14, 14}, {200704, 1, 14336, 1024}, 70},
        {"bf16, channels_last 112x112", DType::BFloat16, {512, 64, 112, 112}, {802816, 1, 7168, 64}, 70},
        {"bf16, channels_last 56x56", DType::BFloat16, {512, 256, 56, 56}, {802816, 1, 14336, 256}, 70},
        {"bf16, channels_last 28x28", DType::BFloat16, {1024, 512, 28, 28}, {401408, 1, 14336, 512}, 70},
        {"bf16, channels_last 14x14", DType::BFloat16, {2048, 1024, 14, 14}, {200704, 1, 14336, 1024}, 70},
        {"bf16, channels_last 7x7", DType::BFloat16, {4096, 2048, 7, 7}, {100352, 1, 14336, 2048}, 70},
        {"fp32, channels_last RGB", DType::Float32, {1024, 3, 224, 224}, {150528, 1, 672, 3}},
        {"fp32, 32 MB", DType::Float32, {8192, 1024}, {1024, 1}},
        {"bf16, 32 MB", DType::BFloat16, {16384, 1024}, {1024, 1}},
        {"fp32, 4 MB", DType::Float32, {1024, 1024}, {1024, 1}},
        {"fp32, rows of 64", DType::Float32, {1 << 22, 64}, {64, 1}}};
    const Stream stream;
    int kilohertz = 0;
    int busBits = 0;
    throwOnCudaError(cudaDeviceGetAttribute(&kilohertz, cudaDevAttrMemoryClockRate, 0));
    throwOnCudaError(cudaDeviceGetAttribute(&busBits, cudaDevAttrGlobalMemoryBusWidth, 0));
    const double peakBandwidth = 2e3 * kilohertz * busBits / 8;
    std::uint32_t* memory = nullptr;
    throwOnCudaError(cudaMalloc(&memory, 1 << 30));
    fillRandomly<<<1 << 20, 256, 0, stream.handle>>>(memory);
    for (const ThroughputCase& throughputCase : cases) {
        const TensorView view{memory, throughputCase.type, throughputCase.sizes, throughputCase.strides, true,
                              0,      stream.handle};
        const double rate = view.getRowCount() * view.getWidth() * test::getElementSize(throughputCase.type) /
                            measureSubmitTime({&view, 1}, 10).first;
        reportCheck(100 * rate / peakBandwidth >= throughputCase.target,
                    "speed, %s: %.0f GB/s, %.0f%% of the card's %.0f, target %.0f%%", throughputCase.name, rate / 1e9,
                    100 * rate / peakBandwidth, peakBandwidth / 1e9, throughputCase.target);
    }
    const test::Dimensions sizes{64, 120};
    const test::Dimensions strides{120, 1};
    const std::vector<TensorView> smallViews(50, {memory, DType::Float32, sizes, strides, true, 0, stream.handle});
    const auto [singleSeconds, singleHostSeconds] = measureSubmitTime(std::span(smallViews).first(1), 500);
    const auto [batchSeconds, batchHostSeconds] = measureSubmitTime(smallViews, 50);
    reportCheck(batchSeconds < 10 * singleSeconds,
                "speed, 64 x 120: one in %.1f us (the caller's %.1f), fifty in %.1f us (%.1f)", singleSeconds * 1e6,
                singleHostSeconds * 1e6, batchSeconds * 1e6, batchHostSeconds * 1e6);
}

} // namespace

int main(int argumentCount, char** arguments)
{
    const auto runGuarded = [](void (*runCheck)()) {
        try {
            runCheck();
        } catch (const std::exception& error) {
            reportCheck(false, "%s", error.what());
        }
    };
    if (argumentCount > 1 && std::string_view(arguments[1]) == "speed") {
        runGuarded(checkThroughput);
    } else {
        std::ranges::for_each(std::array{checkGraphCaptureIsUnaffected, checkGpuMatchesCpu,
                                         checkElementCountAbove32Bits, checkBusyStreamDoesNotBlock},
                              runGuarded);
    }
    return haveAllPassed ? 0 : 1;
}
