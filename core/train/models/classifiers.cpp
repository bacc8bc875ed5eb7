// mlp, lenet and two-heads.
#include "core/base/error.h"
#include "core/settings/settingnames.h"
#include "core/train/models/layers.h"

namespace rundiff::train {
namespace {

/// Flattens, and adds a linear layer and a ReLU for each width.
void addHiddenLayers(Layers& layers, std::int64_t inputWidth, std::span<const std::int64_t> widths,
                     const Properties& settings)
{
    layers.addLayer(nn::Flatten());
    for (const std::int64_t width : widths) {
        layers.addLayer(nn::Linear(std::exchange(inputWidth, width), width)).addLayer(makeRelu(settings));
    }
}

/// One head predicts the label and the other its parity. Each pass uses the shared layers and one head.
class TwoHeads : public Model {
public:
    TwoHeads(const Properties& settings, const Dataset& data)
    {
        const std::vector<std::int64_t> widths = getLayerSizes(settings);
        addHiddenLayers(*m_features, data.training.inputs[0].numel(), widths, settings);
        m_heads.push_back(register_module("label_head", nn::Linear(widths.back(), data.classCount)));
        m_heads.push_back(register_module("parity_head", nn::Linear(widths.back(), 2)));
    }

    std::vector<std::vector<at::Tensor>> getParameterGroups() const override
    {
        std::vector<std::vector<at::Tensor>> groups;
        for (const nn::Linear& head : m_heads) {
            std::ranges::copy(head->parameters(), std::back_inserter(groups.emplace_back(m_features->parameters())));
        }
        return groups;
    }

    LossOutput computeLoss(const Samples& batch, std::size_t objective) override
    {
        const at::Tensor logits = callModule(*m_heads[objective], callModule(*m_features, batch.inputs));
        if (objective == 0) {
            return {at::cross_entropy_loss(logits, batch.targets), logits};
        }
        return {at::cross_entropy_loss(logits, batch.targets % 2)};
    }

private:
    std::shared_ptr<Layers> m_features = register_module("features", std::make_shared<Layers>());
    std::vector<nn::Linear> m_heads;
};

} // namespace

std::shared_ptr<Model> makeMlp(const Properties& settings, const Dataset& data)
{
    const std::vector<std::int64_t> widths = getLayerSizes(settings);
    const auto features = std::make_shared<Layers>();
    addHiddenLayers(*features, data.training.inputs[0].numel(), widths, settings);
    return makeClassifier(features, nn::Linear(widths.back(), data.classCount));
}

std::shared_ptr<Model> makeLenet(const Properties& settings, const Dataset& data)
{
    constexpr std::int64_t kernelSize = 5;
    constexpr std::int64_t minImageSize = 16;
    std::int64_t channelCount = 1;
    std::int64_t rowCount = data.training.inputs.size(2);
    std::int64_t columnCount = data.training.inputs.size(3);
    if (std::min(rowCount, columnCount) < minImageSize) {
        throw Error(defineMessage("data.images_too_small",
                                  "lenet requires images of at least %1 × %1 pixels, but those in %2 are %3 × %4.")
                        .arg(minImageSize, getSetting<std::string>(settings, setting::data), rowCount, columnCount));
    }
    const std::vector<std::int64_t> sizes = getLayerSizes(settings);
    const auto features = std::make_shared<Layers>();
    for (const std::int64_t filterCount : std::span(sizes).first(2)) {
        features->addLayer(nn::Conv2d(std::exchange(channelCount, filterCount), filterCount, kernelSize));
        features->addLayer(makeRelu(settings)).addLayer(nn::MaxPool2d(2));
        rowCount = (rowCount - kernelSize + 1) / 2;
        columnCount = (columnCount - kernelSize + 1) / 2;
    }
    addHiddenLayers(*features, channelCount * rowCount * columnCount, std::span(sizes).subspan(2), settings);
    return makeClassifier(features, nn::Linear(sizes.back(), data.classCount));
}

std::shared_ptr<Model> makeTwoHeads(const Properties& settings, const Dataset& data)
{
    return std::make_shared<TwoHeads>(settings, data);
}

} // namespace rundiff::train
