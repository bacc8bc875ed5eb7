// The traversal that assigns autograd nodes to module calls, over LibTorch's nodes and over Python's.
#pragma once

#include "core/trace/nodekind.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace rundiff {

/// An input of a module call, as an output of the node that produced it.
template <typename Node, typename Shape>
struct AutogradInput {
    Node node;
    std::int64_t outputIndex = 0;
    /// The site of the gradient that the call sends to this input. Unset if the input only bounds the traversal.
    std::optional<std::uint32_t> site;
    /// The shape in which that gradient is recorded, if `node` belongs to the base of a view.
    Shape shape;
};

template <typename Node, typename Inputs>
bool isInputNode(const Node& node, const Inputs& inputs)
{
    return std::ranges::any_of(inputs, [&](const auto& input) { return input.node == node; });
}

/// Claims the nodes between `pendingNodes` and `inputs` that no inner call has claimed, and hooks the edges that lead
/// to `inputs`. Returns whether any claimed node is non-smooth, and whether any is discontinuous.
///
/// `Adapter` has the types Node and Input, and these members:
/// - tryClaim(node): the node's NodeKind; nothing if the node is null, a leaf or already claimed
/// - getEdges(node): its next edges, with size() and operator[]
/// - getTarget(edge) and getOutputIndex(edge)
/// - hookEdge(node, edgeIndex, site, shape): arranges that the gradient along that edge is recorded
template <typename Adapter>
NodeKind claimAutogradNodes(const Adapter& adapter, std::vector<typename Adapter::Node> pendingNodes,
                            std::span<const typename Adapter::Input> inputs)
{
    NodeKind combinedKind;
    while (!pendingNodes.empty()) {
        const typename Adapter::Node node = std::move(pendingNodes.back());
        pendingNodes.pop_back();
        const std::optional<NodeKind> kind = isInputNode(node, inputs) ? std::nullopt : adapter.tryClaim(node);
        if (!kind) {
            continue;
        }
        combinedKind.isNonSmooth |= kind->isNonSmooth;
        combinedKind.isDiscontinuous |= kind->isDiscontinuous;
        const auto& edges = adapter.getEdges(node);
        for (std::int64_t index = 0, edgeCount = std::ssize(edges); index < edgeCount; ++index) {
            const auto& edge = edges[index];
            const auto& target = pendingNodes.emplace_back(adapter.getTarget(edge));
            for (const auto& input : inputs) {
                if (input.node == target && input.site && input.outputIndex == adapter.getOutputIndex(edge)) {
                    adapter.hookEdge(node, index, *input.site, input.shape);
                }
            }
        }
    }
    return combinedKind;
}

} // namespace rundiff
