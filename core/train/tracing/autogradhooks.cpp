#include "core/train/tracing/autogradhooks.h"

#include <torch/csrc/autograd/function.h>

namespace rundiff::train {

using torch::autograd::Edge;
using torch::autograd::variable_list;
using torch::autograd::impl::gradient_edge;

/// A post hook, so it receives each edge's gradient before autograd accumulates it.
class AutogradHooks::Hook : public torch::autograd::FunctionPostHook {
public:
    struct HookedGradient {
        std::size_t index;
        std::uint32_t site;
        const ModuleInfo* producer;
        std::vector<std::int64_t> shape;
    };

    explicit Hook(TensorRecorder& recorder) : m_recorder(recorder) {}

    variable_list operator()(const variable_list& gradInputs, const variable_list& gradOutputs) override
    {
        recordGradients(incoming, gradOutputs);
        recordGradients(outgoing, gradInputs);
        return gradInputs;
    }

    std::vector<HookedGradient> incoming;
    std::vector<HookedGradient> outgoing;

private:
    void recordGradients(const std::vector<HookedGradient>& hookedGradients, const variable_list& gradients)
    {
        for (const HookedGradient& hookedGradient : hookedGradients) {
            if (const at::Tensor& gradient = gradients.at(hookedGradient.index); gradient.defined()) {
                m_recorder.recordTensor(hookedGradient.site, hookedGradient.producer->backwardFlags,
                                        hookedGradient.shape.empty() ? gradient
                                                                     : gradient.reshape(hookedGradient.shape));
            }
        }
    }

    TensorRecorder& m_recorder;
};

void AutogradHooks::addEntries(const at::Tensor& input, std::uint32_t site, std::vector<InputEdge>& entries)
{
    const Edge edge = gradient_edge(input);
    entries.push_back({edge.function, edge.input_nr, site});
    // An in-place operation on a view is recorded on its base.
    if (input.is_view()) {
        const at::Tensor base(input._base());
        if (base.grad_fn()) {
            const bool coversBase = base.numel() == input.numel() && input.is_contiguous();
            const Edge baseEdge = gradient_edge(base);
            entries.push_back({baseEdge.function, baseEdge.input_nr, coversBase ? std::optional(site) : std::nullopt,
                               input.sizes().vec()});
        }
    }
}

/// Adapts LibTorch's nodes to claimAutogradNodes().
struct AutogradHooks::NodeAdapter {
    using Node = NodePointer;
    using Input = InputEdge;

    AutogradHooks& hooks;
    const ModuleInfo& producer;

    std::optional<NodeKind> tryClaim(const NodePointer& node) const
    {
        if (!node || node->num_outputs() == 0 || !hooks.m_claimedNodes.emplace(node, nullptr).second) {
            return std::nullopt;
        }
        return hooks.classifyNode(*node);
    }

    static const torch::autograd::edge_list& getEdges(const NodePointer& node) { return node->next_edges(); }
    static NodePointer getTarget(const Edge& edge) { return edge.function; }
    static std::int64_t getOutputIndex(const Edge& edge) { return edge.input_nr; }

    void hookEdge(const NodePointer& node, std::int64_t edgeIndex, std::uint32_t site,
                  const std::vector<std::int64_t>& shape) const
    {
        hooks.getOrAddHook(node).outgoing.push_back({static_cast<std::size_t>(edgeIndex), site, &producer, shape});
    }
};

void AutogradHooks::claimNodes(ModuleInfo& owner, std::vector<NodePointer> startNodes,
                               std::span<const InputEdge> entries)
{
    if (claimAutogradNodes(NodeAdapter{*this, owner}, std::move(startNodes), entries).isNonSmooth) {
        owner.backwardFlags |= TensorRecord::NonSmooth;
    }
}

void AutogradHooks::hookOutput(const at::Tensor& output, std::uint32_t site, const ModuleInfo& producer,
                               std::span<const InputEdge> entries)
{
    if (const Edge edge = gradient_edge(output); !isInputNode(edge.function, entries)) {
        // Record an outer call before an inner call with the same output, which is the order of the backward pass.
        std::vector<Hook::HookedGradient>& incoming = getOrAddHook(edge.function).incoming;
        incoming.insert(incoming.begin(), {edge.input_nr, site, &producer});
    }
}

AutogradHooks::Hook& AutogradHooks::getOrAddHook(const NodePointer& node)
{
    Hook*& hook = m_claimedNodes[node];
    if (!hook) {
        auto newHook = std::make_unique<Hook>(m_recorder);
        hook = newHook.get();
        node->add_post_hook(std::move(newHook));
    }
    return *hook;
}

NodeKind AutogradHooks::classifyNode(const torch::autograd::Node& node)
{
    const auto [entry, isNew] = m_nodeKinds.try_emplace(typeid(node));
    if (isNew) {
        entry->second = classifyNodeName(node.name());
    }
    return entry->second;
}

} // namespace rundiff::train
