// The model interface of the training loop, and the factory of each recipe's model.
#pragma once

#include "core/settings/settings.h"
#include "core/train/data/dataset.h"

#include <torch/nn/module.h>

namespace rundiff::train {

struct LossOutput {
    /// The mean over the samples.
    at::Tensor loss;
    /// Shape [samples, classes]; undefined unless the targets are class labels.
    at::Tensor logits;
};

class Model : public torch::nn::Module {
public:
    /// The parameters of each optimizer. A step makes one pass over the batch for each.
    virtual std::vector<std::vector<at::Tensor>> getParameterGroups() const { return {parameters()}; }
    virtual LossOutput computeLoss(const Samples& batch, std::size_t objective) = 0;
};

/// Initializes weights like the same layers in Python, so that a seed gives the same model in both.
using ModelFactory = std::shared_ptr<Model>(const Properties& settings, const Dataset& data);
ModelFactory makeMlp, makeLenet, makeResnet, makePreact, makeLstm, makeVae, makeGpt, makeTwoHeads;

} // namespace rundiff::train
