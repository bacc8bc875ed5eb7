// Hooks the autograd nodes of a module call to record the gradients of its outputs and inputs.
#pragma once

#include "core/trace/autogradwalk.h"
#include "core/train/tracing/tensorrecorder.h"

#include <torch/csrc/autograd/edge.h>

#include <typeindex>
#include <unordered_map>

namespace rundiff::train {

using NodePointer = decltype(torch::autograd::Edge::function);

class AutogradHooks {
public:
    using InputEdge = AutogradInput<NodePointer, std::vector<std::int64_t>>;

    explicit AutogradHooks(TensorRecorder& recorder) : m_recorder(recorder) {}

    /// Call before the module runs, since it may overwrite `input`.
    static void addEntries(const at::Tensor& input, std::uint32_t site, std::vector<InputEdge>& entries);
    /// Walks the graph from `startNodes` to `entries`, skipping the nodes that an inner call has claimed.
    void claimNodes(ModuleInfo& owner, std::vector<NodePointer> startNodes, std::span<const InputEdge> entries);
    /// Records the gradient of `output`, which `producer` computes.
    void hookOutput(const at::Tensor& output, std::uint32_t site, const ModuleInfo& producer,
                    std::span<const InputEdge> entries);
    /// Call after each pass.
    void clearNodes() { m_claimedNodes.clear(); }

private:
    class Hook;
    struct NodeAdapter;

    Hook& getOrAddHook(const NodePointer& node);
    NodeKind classifyNode(const torch::autograd::Node& node);

    TensorRecorder& m_recorder;
    /// The nodes own their hooks.
    std::unordered_map<NodePointer, Hook*> m_claimedNodes;
    std::unordered_map<std::type_index, NodeKind> m_nodeKinds;
};

} // namespace rundiff::train
