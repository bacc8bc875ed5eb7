#include "core/train/models/layers.h"

#include "core/settings/settingnames.h"
#include "core/train/distributed/processgroup.h"

#include <torch/csrc/autograd/custom_function.h>

namespace rundiff::train {
namespace {

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

/// A differentiable mean over ranks. Each rank's loss depends on all inputs, so the gradient is averaged too.
struct AllReduceMean : torch::autograd::Function<AllReduceMean> {
    static at::Tensor forward(AutogradContext* context, const at::Tensor& input, const ProcessGroup* group)
    {
        context->saved_data["group"] = reinterpret_cast<std::int64_t>(group);
        return group->allReduceMean(input);
    }

    static variable_list backward(AutogradContext* context, const variable_list& gradients)
    {
        return {std::bit_cast<const ProcessGroup*>(context->saved_data["group"].toInt())->allReduceMean(gradients[0]),
                {}};
    }
};

class Classifier : public Model {
public:
    Classifier(const std::shared_ptr<Layers>& features, const nn::Linear& head)
        : m_features(register_module("features", features)), m_head(register_module("head", head))
    {
    }

    LossOutput computeLoss(const Samples& batch, std::size_t /*objective*/) override
    {
        const at::Tensor logits = callModule(*m_head, callModule(*m_features, batch.inputs));
        return {at::cross_entropy_loss(logits, batch.targets), logits};
    }

private:
    std::shared_ptr<Layers> m_features;
    nn::Linear m_head;
};

} // namespace

at::Tensor Layers::forward(const at::Tensor& input)
{
    at::Tensor values = input;
    for (nn::AnyModule& layer : *this) {
        values = callModule(*layer.ptr(), values, [&] { return layer.forward(values); });
    }
    return values;
}

nn::ReLU makeRelu(const Properties& settings)
{
    return nn::ReLU(getSetting<bool>(settings, setting::inplace));
}

at::Tensor BatchNorm::forward(const at::Tensor& input)
{
    if (!m_group || !is_training()) {
        return BatchNorm2dImpl::forward(input);
    }
    const auto toChannelShape = [](const at::Tensor& values) { return values.to(at::kFloat).view({1, -1, 1, 1}); };
    const at::Tensor floatInput = input.to(at::kFloat);
    const at::Tensor localMean = floatInput.mean({0, 2, 3});
    const at::Tensor centeredInput = floatInput - toChannelShape(localMean);
    // Use float64, since the variance is a difference of squares. Shards have equal sizes and so equal weights.
    const at::Tensor firstMoment = localMean.to(at::kDouble);
    const at::Tensor secondMoment = centeredInput.mul(centeredInput).mean({0, 2, 3}) + firstMoment.square();
    const at::Tensor moments = AllReduceMean::apply(at::stack({firstMoment, secondMoment}), m_group);
    const at::Tensor mean = moments[0];
    const at::Tensor variance = moments[1] - mean.square();
    {
        const at::NoGradGuard noGrad;
        const std::int64_t count = input.numel() / input.size(1) * m_group->getWorldSize();
        running_mean.lerp_(mean.to(at::kFloat), *options.momentum());
        running_var.lerp_(variance.mul(count).div(count - 1).to(at::kFloat), *options.momentum());
        num_batches_tracked += 1;
    }
    const at::Tensor scale = weight * (variance + options.eps()).rsqrt();
    return (centeredInput * toChannelShape(scale) + toChannelShape(bias + (firstMoment - mean) * scale))
        .to(input.scalar_type());
}

void BatchNorm::enableSynchronization(Model& model, const ProcessGroup& group)
{
    for (const auto& module : model.modules()) {
        if (auto* norm = dynamic_cast<BatchNorm*>(module.get())) {
            norm->m_group = &group;
        }
    }
}

std::shared_ptr<Model> makeClassifier(const std::shared_ptr<Layers>& features, const nn::Linear& head)
{
    return std::make_shared<Classifier>(features, head);
}

} // namespace rundiff::train
