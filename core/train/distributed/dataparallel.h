// A C++ equivalent of DistributedDataParallel, built on c10d::Reducer.
#pragma once

#include "core/base/error.h"
#include "core/train/distributed/processgroup.h"
#include "core/train/models/model.h"

namespace c10d {
class Logger;
class Reducer;
} // namespace c10d

namespace rundiff::train {

/// Thrown if a parameter received no gradient and `find_unused_parameters` is false.
class UnusedParametersError : public Error {
public:
    using Error::Error;
};

/// With a single rank it only runs the forward and backward passes.
class DataParallel {
public:
    /// Broadcasts the weights of rank 0.
    DataParallel(Model& model, const ProcessGroup& group, const Properties& settings);

    /// Broadcasts the buffers of rank 0, as DDP does before a forward pass.
    void broadcastBuffers() const { m_group.broadcast(m_buffers); }

    /// Calls backward() on the result of `forward`. With `shouldReduce` the gradients are all-reduced during the
    /// backward pass; otherwise they accumulate locally, as under no_sync().
    void runPass(const std::function<at::Tensor()>& forward, bool shouldReduce);

private:
    void checkReductionFinished() const;

    Model& m_model;
    const ProcessGroup& m_group;
    std::vector<at::Tensor> m_buffers;
    std::shared_ptr<c10d::Reducer> m_reducer;
    std::shared_ptr<c10d::Logger> m_logger;
};

} // namespace rundiff::train
