// SGD, Adam and AdamW with the same operation order as torch.optim. LibTorch's own Adam rounds differently.
#pragma once

#include "core/base/value.h"

#include <ATen/core/Tensor.h>

namespace rundiff::train {

class Optimizer {
public:
    Optimizer(std::vector<at::Tensor> parameters, const Properties& settings);

    const std::vector<at::Tensor>& getParameters() const { return m_parameters; }

    /// Hyperparameters under their torch.optim names.
    using Options = std::array<std::pair<const char*, double>, 3>;
    Options getOptions(double learningRate) const;

    /// The state by its torch.optim key, with one tensor per parameter. As there, it is empty before the first step.
    std::vector<std::pair<const char*, at::TensorList>> getState() const;

    /// Both take one gradient per parameter and may modify `gradients` in place.
    void clipGradients(at::TensorList gradients) const;
    void step(at::TensorList gradients, double learningRate);

private:
    void stepSgd(at::TensorList gradients, double learningRate);
    void stepAdam(at::TensorList gradients, double learningRate);

    std::vector<at::Tensor> m_parameters;
    std::string m_algorithm;
    double m_momentum;
    double m_weightDecay;
    double m_clipNorm;
    std::int64_t m_stepCount = 0;
    std::vector<at::Tensor> m_firstMoments;
    std::vector<at::Tensor> m_secondMoments;
};

} // namespace rundiff::train
