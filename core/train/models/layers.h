// Layers that several models share.
#pragma once

#include "core/train/models/call.h"
#include "core/train/models/model.h"

#include <torch/nn/modules.h>

namespace rundiff::train {

namespace nn = torch::nn;

class ProcessGroup;

/// nn::Sequential cannot hold another, since its forward() is a template.
class Layers : public nn::SequentialImpl {
public:
    /// Takes one layer per call: argument evaluation order is unspecified and would change the weight initialization.
    template <typename Layer>
    Layers& addLayer(const Layer& layer)
    {
        push_back(layer);
        return *this;
    }

    at::Tensor forward(const at::Tensor& input);
};

nn::ReLU makeRelu(const Properties& settings);

/// nn.BatchNorm2d, or nn.SyncBatchNorm once it has a process group. PyTorch's own requires Python and a GPU.
class BatchNorm : public nn::BatchNorm2dImpl {
public:
    using BatchNorm2dImpl::BatchNorm2dImpl;
    // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): Layers calls it on this type.
    at::Tensor forward(const at::Tensor& input);

    /// Makes every BatchNorm in `model` compute its statistics across `group`, which must outlive `model`.
    static void enableSynchronization(Model& model, const ProcessGroup& group);

private:
    const ProcessGroup* m_group = nullptr;
};

/// Cross-entropy of a linear head on the features.
std::shared_ptr<Model> makeClassifier(const std::shared_ptr<Layers>& features, const nn::Linear& head);

} // namespace rundiff::train
