#include "core/train/models/layers.h"

namespace rundiff::train {
namespace {

class Vae : public Model {
public:
    Vae(std::int64_t pixelCount, const Properties& settings)
    {
        const std::int64_t hiddenSize = getLayerSizes(settings)[0];
        const std::int64_t latentSize = getLayerSizes(settings)[1];
        m_encoder->addLayer(nn::Linear(pixelCount, hiddenSize))
            .addLayer(makeRelu(settings))
            .addLayer(nn::Linear(hiddenSize, 2 * latentSize));
        m_decoder->addLayer(nn::Linear(latentSize, hiddenSize))
            .addLayer(makeRelu(settings))
            .addLayer(nn::Linear(hiddenSize, pixelCount));
    }

    /// The negative evidence lower bound of an image.
    LossOutput computeLoss(const Samples& batch, std::size_t /*objective*/) override
    {
        const at::Tensor images = batch.inputs.flatten(1);
        const std::vector<at::Tensor> encoderOutputs = callModule(*m_encoder, images).chunk(2, 1);
        const at::Tensor& mean = encoderOutputs[0];
        const at::Tensor& logVariance = encoderOutputs[1];
        const at::Tensor deviation = logVariance.mul(0.5).exp();
        // Validation must not consume random numbers, or `eval_every` would change the training noise.
        const at::Tensor latentSample = is_training() ? mean + deviation * at::randn_like(deviation) : mean;
        const at::Tensor reconstructionLoss = at::binary_cross_entropy_with_logits(callModule(*m_decoder, latentSample),
                                                                                   images, {}, {}, at::Reduction::Sum);
        // Separate statements fix the order of node creation, in which autograd accumulates gradients.
        const at::Tensor meanSquares = mean.square();
        const at::Tensor klDivergence = meanSquares.add(deviation.square()).sub(logVariance).sub(1).sum().mul(0.5);
        return {(reconstructionLoss + klDivergence) / batch.size()};
    }

private:
    std::shared_ptr<Layers> m_encoder = register_module("encoder", std::make_shared<Layers>());
    std::shared_ptr<Layers> m_decoder = register_module("decoder", std::make_shared<Layers>());
};

} // namespace

std::shared_ptr<Model> makeVae(const Properties& settings, const Dataset& data)
{
    return std::make_shared<Vae>(data.training.inputs[0].numel(), settings);
}

} // namespace rundiff::train
