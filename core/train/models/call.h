// LibTorch modules have no forward hooks, so models call their submodules through callModule() to be traced.
#pragma once

#include <torch/nn/module.h>

namespace rundiff::train {

class CallObserver {
public:
    virtual void enterModule(const torch::nn::Module& module, at::TensorList inputs) = 0;
    /// Ends the innermost call.
    virtual void exitModule(at::TensorList outputs) = 0;

    static inline CallObserver* activeObserver = nullptr;

protected:
    ~CallObserver() = default;
};

/// `forward` runs the module on the inputs, and returns a tensor or a vector of them.
template <typename Forward>
auto callModule(const torch::nn::Module& module, at::TensorList inputs, Forward forward)
{
    if (!CallObserver::activeObserver) {
        return forward();
    }
    CallObserver::activeObserver->enterModule(module, inputs);
    auto outputs = forward();
    CallObserver::activeObserver->exitModule(outputs);
    return outputs;
}

template <typename Module>
at::Tensor callModule(Module& module, const at::Tensor& input)
{
    return callModule(module, input, [&] { return module.forward(input); });
}

} // namespace rundiff::train
