// The code that needs CUDA headers. Without CUDA, getGpuCount() is 0 and the other GPU functions must not be called.
#pragma once

#include "core/base/value.h"
#include "core/train/distributed/gloo.h"

#include <ATen/core/Tensor.h>

#include <functional>

namespace rundiff::train {

bool isBuiltWithCuda();
int getGpuCount();

/// Makes `device` current, with a non-default stream so that a CUDA graph can be captured.
void selectGpu(at::Device device);

/// The cudaStream_t.
void* getCurrentStream(at::Device device);

Properties describeCudaPackages();
Properties describeGpu(at::Device device);

c10::intrusive_ptr<c10d::Backend> connectNccl(const c10::intrusive_ptr<c10d::Store>& store,
                                              const RankConfig& rankConfig);

using Computation = std::function<std::vector<at::Tensor>(const at::Tensor& input)>;

/// Runs `computation` eagerly for a few calls, then captures and replays it as a CUDA graph. It must launch the same
/// kernels for every input and never synchronize. Each call overwrites the previous results.
Computation wrapInCudaGraph(const Computation& computation);

} // namespace rundiff::train
