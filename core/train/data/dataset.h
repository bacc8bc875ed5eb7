// The recipes' data as tensors.
#pragma once

#include "core/base/value.h"

#include <ATen/core/Tensor.h>

namespace rundiff::train {

/// Dimension 0 of both tensors is the sample index.
struct Samples {
    at::Tensor inputs;
    at::Tensor targets;

    std::int64_t size() const { return inputs.size(0); }
    Samples selectRows(const at::Tensor& indices) const;
    Samples to(at::Device device) const { return {inputs.to(device), targets.to(device)}; }
};

struct Dataset {
    Samples training;
    Samples validation;
    /// The number of labels, or the vocabulary size.
    std::int64_t classCount = 0;
};

/// Inputs of shape [samples, 1, rows, columns] in [0, 1], and their labels.
Dataset loadImages(const Properties& settings);

/// Inputs of shape [samples, time, 2] with a number and a mask; the target is the sum of the two masked numbers.
Dataset loadAddingTask(const Properties& settings);

/// Character tokens of shape [samples, time]; the targets are the next tokens.
Dataset loadText(const Properties& settings);

} // namespace rundiff::train
