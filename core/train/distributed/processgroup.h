// The c10d process group of a run's ranks.
#pragma once

#include "core/train/distributed/rankconfig.h"

#include <ATen/core/Tensor.h>

namespace c10d {
class ProcessGroup;
}

namespace rundiff::train {

/// Every rank must make the same calls in the same order. With a single rank the collectives do nothing.
class ProcessGroup {
public:
    /// Waits for the other ranks. `backend` is "gloo" or "nccl".
    ProcessGroup(const RankConfig& rankConfig, at::Device device, const std::string& backend);
    ~ProcessGroup();

    int getWorldSize() const { return m_worldSize; }
    const c10::intrusive_ptr<c10d::ProcessGroup>& getNativeGroup() const { return m_group; }

    at::Tensor allReduceMean(const at::Tensor& localValue) const;
    /// Overwrites the tensors with rank 0's.
    void broadcast(at::TensorList tensors) const;
    /// Starts with a barrier, since the other ranks would treat an early exit as a crash.
    void shutDown() const;

private:
    int m_worldSize;
    at::Device m_device;
    c10::intrusive_ptr<c10d::ProcessGroup> m_group;
};

} // namespace rundiff::train
