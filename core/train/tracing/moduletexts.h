// Describes modules, parameters and the numeric context with the probe's names and formats, so that traces compare.
#pragma once

#include <torch/nn/module.h>

namespace rundiff::train {

/// Pairs of a slot and its text.
using SlotTexts = std::vector<std::pair<const char*, std::string>>;

/// For TensorRole::Attribute: the options that change a module's result but not its parameters' shapes.
SlotTexts describeAttributes(const torch::nn::Module& module);
/// For TensorRole::Precision: the calling thread's current state.
SlotTexts describePrecision(at::Device device);
/// For TensorRole::Structure: "float32[4, 64]".
std::string describeStructure(const at::Tensor& parameter);

} // namespace rundiff::train
