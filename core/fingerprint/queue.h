// Fingerprints CPU and GPU tensors without synchronizing with the GPU.
#pragma once

#include "core/fingerprint/tensorview.h"

#include <memory>
#include <optional>
#include <vector>

namespace rundiff {

/// Tensors are submitted to a batch, and batches are returned complete and in order. Not thread-safe. Throws Error if a
/// GPU tensor cannot be fingerprinted, and remains usable for CPU tensors afterwards.
class FingerprintQueue {
public:
    FingerprintQueue();
    ~FingerprintQueue();

    /// Returns the first tensor's index in the open batch; the others follow it. The tensors may be changed or freed
    /// right after the call, on a GPU in stream order.
    std::size_t submitTensors(std::span<const TensorView> tensors);
    /// Closes the open batch, even an empty one.
    void closeBatch();
    /// Returns the oldest closed batch. Without `shouldWait`, only if the GPUs have finished it.
    std::optional<std::vector<Fingerprint>> collectBatch(bool shouldWait);

private:
    struct State;
    std::unique_ptr<State> m_state;
};

} // namespace rundiff
