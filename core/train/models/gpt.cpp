#include "core/train/models/layers.h"

#include "core/settings/settingnames.h"

#include <ATen/CPUGeneratorImpl.h>

namespace rundiff::train {
namespace {

struct GptConfig {
    std::int64_t width, layerCount, headCount, contextLength;
};

nn::LayerNorm makeLayerNorm(const GptConfig& config)
{
    return nn::LayerNorm(nn::LayerNormOptions({config.width}));
}

/// Maps queries, keys and values, concatenated in the last dimension, to the concatenated head outputs.
class CausalAttention : public nn::Module {
public:
    explicit CausalAttention(std::int64_t headCount) : m_headCount(headCount) {}

    at::Tensor forward(const at::Tensor& input)
    {
        const std::vector<at::Tensor> qkv = input.unflatten(2, {3, m_headCount, -1}).transpose(1, 3).unbind(2);
        return at::scaled_dot_product_attention(qkv[0], qkv[1], qkv[2], {}, 0, true).transpose(1, 2).flatten(2);
    }

private:
    std::int64_t m_headCount;
};

/// Bitwise identical to nn::Dropout, whose generator calls take a tenth of a step on a CPU.
class Dropout : public nn::DropoutImpl {
public:
    using DropoutImpl::DropoutImpl;

    // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): Layers calls it on this type.
    at::Tensor forward(const at::Tensor& input)
    {
        if (!is_training() || !input.is_cpu() || input.scalar_type() != at::kFloat || !input.is_contiguous()) {
            return DropoutImpl::forward(input);
        }
        // bernoulli_() compares 53 of 64 bits, as a fraction, with the probability.
        const double keepProbability = 1 - options.p();
        const auto threshold = static_cast<std::uint64_t>(std::ceil(keepProbability * 0x1p53));
        const std::array<float, 2> factors{0, 1 / static_cast<float>(keepProbability)};
        auto* generator = at::detail::getDefaultCPUGenerator().get<at::CPUGeneratorImpl>();
        at::mt19937 engine = generator->engine();
        const at::Tensor mask = at::empty_like(input);
        for (float& factor : std::span(mask.mutable_data_ptr<float>(), mask.numel())) {
            const std::uint64_t highBits = engine() & ((1U << 21) - 1);
            factor = factors[(highBits << 32 | engine()) < threshold];
        }
        generator->set_engine(engine);
        return options.inplace() ? input.mul_(mask) : input * mask;
    }
};

class Block : public nn::Module {
public:
    Block(const GptConfig& config, bool inplace)
    {
        const auto dropout = nn::DropoutOptions(0.1).inplace(inplace);
        const std::int64_t width = config.width;
        m_attention->addLayer(makeLayerNorm(config)).addLayer(nn::Linear(width, 3 * width));
        m_attention->addLayer(std::make_shared<CausalAttention>(config.headCount));
        m_attention->addLayer(nn::Linear(width, width)).addLayer(std::make_shared<Dropout>(dropout));
        m_mlp->addLayer(makeLayerNorm(config)).addLayer(nn::Linear(width, 4 * width)).addLayer(nn::GELU());
        m_mlp->addLayer(nn::Linear(4 * width, width)).addLayer(std::make_shared<Dropout>(dropout));
    }

    at::Tensor forward(const at::Tensor& input)
    {
        const at::Tensor attentionOutput = input + callModule(*m_attention, input);
        return attentionOutput + callModule(*m_mlp, attentionOutput);
    }

private:
    std::shared_ptr<Layers> m_attention = register_module("attention", std::make_shared<Layers>());
    std::shared_ptr<Layers> m_mlp = register_module("mlp", std::make_shared<Layers>());
};

class Gpt : public Model {
public:
    Gpt(const GptConfig& config, std::int64_t vocabularySize, bool inplace)
        : m_tokens(register_module("tokens", nn::Embedding(vocabularySize, config.width))),
          m_positions(register_module("positions", nn::Embedding(config.contextLength, config.width)))
    {
        for (std::int64_t i = 0; i < config.layerCount; ++i) {
            m_layers->addLayer(std::make_shared<Block>(config, inplace));
        }
        m_layers->addLayer(makeLayerNorm(config)).addLayer(nn::Linear(config.width, vocabularySize));
    }

    LossOutput computeLoss(const Samples& batch, std::size_t /*objective*/) override
    {
        const at::Tensor logits = callModule(*m_layers, callModule(*m_tokens, batch.inputs) + m_positions->weight);
        return {at::cross_entropy_loss(logits.flatten(0, 1), batch.targets.flatten())};
    }

private:
    nn::Embedding m_tokens;
    nn::Embedding m_positions;
    std::shared_ptr<Layers> m_layers = register_module("layers", std::make_shared<Layers>());
};

} // namespace

std::shared_ptr<Model> makeGpt(const Properties& settings, const Dataset& data)
{
    const std::vector<std::int64_t> sizes = getLayerSizes(settings);
    return std::make_shared<Gpt>(GptConfig{sizes[0], sizes[1], sizes[2], sizes[3]}, data.classCount,
                                 getSetting<bool>(settings, setting::inplace));
}

} // namespace rundiff::train
