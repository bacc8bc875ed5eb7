#include "core/fingerprint/queue.h"

#include "core/base/error.h"
#include "core/fingerprint/cpu.h"
#include "core/fingerprint/gpulibrary.h"

#include <algorithm>
#include <deque>
#include <thread>
#include <utility>

namespace rundiff {

using namespace fingerprint;

struct PendingGpuResult {
    std::size_t index;
    std::int64_t elementCount;
    std::optional<ShardPosition> shard;
    std::int64_t indexOffset;
    Slot* slot;
};

struct FingerprintBatch {
    std::vector<Fingerprint> fingerprints;
    /// The fingerprints that a GPU is still computing.
    std::vector<PendingGpuResult> pendingResults;
};

namespace {

bool needsGpu(const TensorView& tensor)
{
    return tensor.device >= 0 && tensor.getRowCount() * tensor.getWidth() > 0;
}

void throwOnCudaFailure(const char* failure)
{
    if (failure) {
        throw Error(defineMessage("fingerprint.cuda_failed", "CUDA cannot fingerprint a tensor: %1.").arg(failure));
    }
}

/// Launches one kernel per stream. `firstIndex` is the batch index of the first of `tensors`.
std::vector<PendingGpuResult> launchGpuTensors(std::span<const TensorView> tensors, std::size_t firstIndex)
{
    std::vector<PendingGpuResult> pendingResults;
    for (std::size_t i = 0; i < tensors.size(); ++i) {
        if (needsGpu(tensors[i])) {
            pendingResults.push_back({firstIndex + i, tensors[i].getRowCount() * tensors[i].getWidth(),
                                      tensors[i].shard, tensors[i].getIndexOffset(), nullptr});
        }
    }
    for (auto begin = pendingResults.begin(); begin != pendingResults.end();) {
        const TensorView& firstTensor = tensors[begin->index - firstIndex];
        if (getGpuLibrary().isCaptured(firstTensor)) {
            throw Error(defineMessage("fingerprint.cuda_graph_capture",
                                      "Tensors cannot be fingerprinted during CUDA graph capture."));
        }
        const auto end = std::partition(begin, pendingResults.end(), [&](const PendingGpuResult& pendingResult) {
            const TensorView& tensor = tensors[pendingResult.index - firstIndex];
            return tensor.device == firstTensor.device && tensor.stream == firstTensor.stream;
        });
        std::vector<TensorView> streamTensors;
        std::transform(begin, end, std::back_inserter(streamTensors), [&](const PendingGpuResult& pendingResult) {
            return tensors[pendingResult.index - firstIndex];
        });
        std::vector<Slot*> slots(streamTensors.size());
        throwOnCudaFailure(getGpuLibrary().launchTensors(streamTensors.data(), streamTensors.size(), slots.data()));
        for (Slot* slot : slots) {
            begin++->slot = slot;
        }
    }
    return pendingResults;
}

/// Returns whether all results have arrived. Starts with the last, which completes last, to minimize polling.
bool receiveGpuResults(FingerprintBatch& batch)
{
    for (Sums sums; !batch.pendingResults.empty(); batch.pendingResults.pop_back()) {
        const PendingGpuResult& lastResult = batch.pendingResults.back();
        if (!getGpuLibrary().tryTakeSums(lastResult.slot, sums)) {
            return false;
        }
        batch.fingerprints[lastResult.index] = lastResult.shard
                                                   ? finalizeShard(sums, *lastResult.shard, lastResult.indexOffset)
                                                   : finalizeFingerprint(sums, lastResult.elementCount);
    }
    return true;
}

} // namespace

struct FingerprintQueue::State {
    CpuFingerprinter cpuFingerprinter;
    FingerprintBatch openBatch;
    std::deque<FingerprintBatch> closedBatches;
    /// If so, the CPUs belong to the data loader, and OpenMP threads would busy-wait on them once woken.
    bool trainsOnGpu = false;
};

FingerprintQueue::FingerprintQueue() : m_state(std::make_unique<State>()) {}

FingerprintQueue::~FingerprintQueue() = default;

std::size_t FingerprintQueue::submitTensors(std::span<const TensorView> tensors)
{
    FingerprintBatch& batch = m_state->openBatch;
    const std::size_t firstIndex = batch.fingerprints.size();
    std::ranges::copy(launchGpuTensors(tensors, firstIndex), std::back_inserter(batch.pendingResults));
    m_state->trainsOnGpu |= !batch.pendingResults.empty();
    for (const TensorView& tensor : tensors) {
        batch.fingerprints.push_back(needsGpu(tensor)
                                         ? Fingerprint()
                                         : m_state->cpuFingerprinter.computeFingerprint(tensor, !m_state->trainsOnGpu));
    }
    return firstIndex;
}

void FingerprintQueue::closeBatch()
{
    m_state->closedBatches.push_back(std::exchange(m_state->openBatch, {}));
    m_state->openBatch.fingerprints.reserve(m_state->closedBatches.back().fingerprints.size());
}

std::optional<std::vector<Fingerprint>> FingerprintQueue::collectBatch(bool shouldWait)
{
    if (m_state->closedBatches.empty()) {
        return std::nullopt;
    }
    FingerprintBatch& oldestBatch = m_state->closedBatches.front();
    while (!receiveGpuResults(oldestBatch)) {
        if (!shouldWait) {
            return std::nullopt;
        }
        if (const char* failure = getGpuLibrary().getFailure(oldestBatch.pendingResults.back().slot)) {
            m_state->closedBatches.pop_front();
            throwOnCudaFailure(failure);
        }
        std::this_thread::sleep_for(std::chrono::microseconds(20));
    }
    std::vector<Fingerprint> fingerprints = std::move(oldestBatch.fingerprints);
    m_state->closedBatches.pop_front();
    return fingerprints;
}

} // namespace rundiff
