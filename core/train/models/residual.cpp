// resnet and preact.
#include "core/train/models/layers.h"

#include <torch/nn/init.h>

namespace rundiff::train {
namespace {

/// Divides the size by the stride, rounding up.
nn::Conv2d makeConvolution(std::int64_t inputChannels, std::int64_t outputChannels, std::int64_t kernelSize,
                           std::int64_t stride = 1)
{
    return nn::Conv2d(nn::Conv2dOptions(inputChannels, outputChannels, kernelSize)
                          .stride(stride)
                          .padding(kernelSize / 2)
                          .bias(false));
}

void addConvolutionWithBatchNorm(Layers& layers, const nn::Conv2d& layer)
{
    layers.addLayer(layer).addLayer(std::make_shared<BatchNorm>(layer->options.out_channels()));
}

class ResidualBlock : public nn::Module {
public:
    /// A branch that starts with an in-place operation has overwritten the input before the sum reads it.
    at::Tensor forward(const at::Tensor& input)
    {
        const at::Tensor residual = callModule(*branch, input);
        return residual + (skip->is_empty() ? input : callModule(*skip, input));
    }

    std::shared_ptr<Layers> branch = register_module("branch", std::make_shared<Layers>());
    std::shared_ptr<Layers> skip = register_module("skip", std::make_shared<Layers>());
};

} // namespace

std::shared_ptr<Model> makeResnet(const Properties& settings, const Dataset& data)
{
    const std::vector<std::int64_t> sizes = getLayerSizes(settings);
    const auto features = std::make_shared<Layers>();
    std::int64_t inputChannels = sizes.front();
    addConvolutionWithBatchNorm(*features, makeConvolution(1, inputChannels, 7, 4));
    features->addLayer(makeRelu(settings));
    for (std::size_t i = 0; i < sizes.size(); ++i) {
        const auto block = std::make_shared<ResidualBlock>();
        addConvolutionWithBatchNorm(*block->branch, makeConvolution(inputChannels, sizes[i], 3, i == 0 ? 1 : 2));
        block->branch->addLayer(makeRelu(settings));
        addConvolutionWithBatchNorm(*block->branch, makeConvolution(sizes[i], sizes[i], 3));
        if (i > 0) {
            addConvolutionWithBatchNorm(*block->skip, makeConvolution(inputChannels, sizes[i], 1, 2));
        }
        features->addLayer(block).addLayer(makeRelu(settings));
        inputChannels = sizes[i];
    }
    features->addLayer(nn::AdaptiveAvgPool2d(1)).addLayer(nn::Flatten());
    return makeClassifier(features, nn::Linear(inputChannels, data.classCount));
}

std::shared_ptr<Model> makePreact(const Properties& settings, const Dataset& data)
{
    constexpr std::int64_t stride = 4;
    const std::vector<std::int64_t> sizes = getLayerSizes(settings);
    const std::int64_t channelCount = sizes[0];
    const auto features = std::make_shared<Layers>();
    addConvolutionWithBatchNorm(*features, makeConvolution(1, channelCount, 7, stride));
    for (std::int64_t i = 0; i < sizes[1]; ++i) {
        const auto block = std::make_shared<ResidualBlock>();
        block->branch->addLayer(makeRelu(settings)).addLayer(makeConvolution(channelCount, channelCount, 3));
        block->branch->addLayer(makeRelu(settings)).addLayer(makeConvolution(channelCount, channelCount, 3));
        features->addLayer(block);
    }
    features->addLayer(nn::Flatten());
    const auto computeOutputSize = [&](int axis) { return (data.training.inputs.size(axis) + stride - 1) / stride; };
    nn::Linear head(channelCount * computeOutputSize(2) * computeOutputSize(3), data.classCount);
    // With the default initialization the first loss is near chance level for any features, which hides changes.
    nn::init::kaiming_normal_(head->weight);
    return makeClassifier(features, head);
}

} // namespace rundiff::train
