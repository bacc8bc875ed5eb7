#include "core/train/models/layers.h"

#include "core/settings/settingnames.h"

namespace rundiff::train {
namespace {

class AddingTaskLstm : public Model {
public:
    AddingTaskLstm(std::int64_t width, std::int64_t truncationLength)
        : m_lstm(register_module("lstm", nn::LSTM(nn::LSTMOptions(2, width).batch_first(true)))),
          m_head(register_module("head", nn::Linear(width, 1))),
          m_truncationLength(truncationLength)
    {
    }

    LossOutput computeLoss(const Samples& batch, std::size_t /*objective*/) override
    {
        std::vector<at::Tensor> outputs;
        for (const at::Tensor& chunk :
             batch.inputs.split(m_truncationLength > 0 ? m_truncationLength : batch.inputs.size(1), 1)) {
            const auto inputs =
                outputs.empty() ? std::vector{chunk} : std::vector{chunk, outputs[1].detach(), outputs[2].detach()};
            outputs = callModule(*m_lstm, inputs, [&] { return runLstm(inputs); });
        }
        return {at::mse_loss(callModule(*m_head, outputs[0].select(1, -1)), batch.targets)};
    }

private:
    /// Takes and returns the sequence, the hidden state and the cell state. The first chunk has no state.
    std::vector<at::Tensor> runLstm(at::TensorList inputs)
    {
        const auto state = inputs.size() > 1 ? std::optional(std::tuple(inputs[1], inputs[2])) : std::nullopt;
        const auto [sequence, finalState] = m_lstm(inputs[0], state);
        return {sequence, std::get<0>(finalState), std::get<1>(finalState)};
    }

    nn::LSTM m_lstm;
    nn::Linear m_head;
    std::int64_t m_truncationLength;
};

} // namespace

std::shared_ptr<Model> makeLstm(const Properties& settings, const Dataset& /*data*/)
{
    // oneDNN's LSTM has 16-bit kernels for few CPUs, and under autocast fails on the rest instead of falling back.
    at::globalContext().setUserEnabledMkldnn(getSetting<std::string>(settings, setting::precision) == "fp32");
    return std::make_shared<AddingTaskLstm>(getLayerSizes(settings)[0],
                                            getSetting<std::int64_t>(settings, setting::tbptt));
}

} // namespace rundiff::train
