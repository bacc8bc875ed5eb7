// Assigns samples to ranks like PyTorch's DistributedSampler.
#pragma once

#include "core/base/value.h"
#include "core/train/distributed/rankconfig.h"

#include <ATen/core/Tensor.h>

namespace rundiff::train {

/// The rank's sample indices for `epoch`, padded by wrapping around so that all ranks have the same count.
at::Tensor makeTrainingShard(std::int64_t sampleCount, std::int64_t epoch, const Properties& settings,
                             const RankConfig& rankConfig);

at::Tensor makeValidationShard(std::int64_t sampleCount, const Properties& settings, const RankConfig& rankConfig);

/// Drops a last partial batch.
std::int64_t countStepsPerEpoch(std::int64_t sampleCount, const Properties& settings, const RankConfig& rankConfig);

} // namespace rundiff::train
