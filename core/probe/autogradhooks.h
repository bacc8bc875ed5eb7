// Hooks the autograd nodes of a module call to record the gradients of its outputs and inputs.
#pragma once

#include "core/probe/tensorrecorder.h"
#include "core/trace/autogradwalk.h"

namespace rundiff::probe {

using InputEdge = AutogradInput<Object, Object>;

/// The code that computes a gradient.
struct GradientProducer {
    /// Null for code outside all modules.
    SharedModule module;
    /// The code cannot change a tensor without incrementing its version, so fingerprints can be reused across it.
    bool hasOnlyVersionedWrites = false;
};

/// Claims and hooks are stored in the nodes' metadata, since a reference to a node would keep its graph alive.
class AutogradHooks {
public:
    explicit AutogradHooks(TensorRecorder& recorder) : m_recorder(recorder) {}

    /// See claimAutogradNodes(). With `recordsLabels`, also records the labels of the losses among the nodes.
    void claimNodes(const GradientProducer& owner, std::vector<Object> startNodes,
                    const std::vector<InputEdge>& inputEdges, bool recordsLabels);
    /// Arranges that the gradient of `output`, whose grad_fn is `node`, is recorded.
    void hookOutput(const GradientProducer& owner, const GradientProducer& caller, const std::string& slot,
                    const Object& output, const Object& node, const std::vector<InputEdge>& inputEdges);
    /// Records what a backward pass adds to the gradient of a parameter of `module`.
    void recordParameterGradient(std::uint32_t site, const SharedModule& module, const Object& gradient);
    /// Call at the end of a pass, when its fingerprint handles expire.
    void clear();
    /// Removes the hooks that were installed in this pass.
    void removeHooks();

private:
    struct NodeAdapter;
    struct NodeHook;
    struct GradientSite;
    struct NodeClass {
        /// Keeps the class alive, whose address is the key.
        Object type;
        NodeKind kind;
        /// A regression or binary loss that has saved its target.
        bool hasTarget = false;
        /// A Python function, which may overwrite the gradients that it receives.
        bool needsPreHook = false;
    };
    struct LastGradient {
        /// A weak reference, so that autograd can free or reuse its memory.
        Object gradient;
        std::int64_t version = 0;
        std::optional<Tracer::FingerprintHandle> handle;
    };

    static void runPreHook(const std::shared_ptr<NodeHook>& hook, const Object& gradOutputs);
    static void runHook(const std::shared_ptr<NodeHook>& hook, const Object& gradInputs, const Object& gradOutputs);
    std::shared_ptr<NodeHook> getOrCreateHook(const Object& node);
    const NodeClass& classifyNode(const Object& node);
    void recordLabels(const SharedModule& owner, const Object& node, bool isClassIndex);
    void recordGradients(const std::vector<GradientSite>& gradientSites, const Object& gradients);
    void recordGradient(std::uint32_t site, const GradientProducer& producer, const Object& gradient);

    TensorRecorder& m_recorder;
    std::unordered_map<PyObject*, NodeClass> m_nodeClasses;
    /// The union of all modules' backward flags.
    std::uint8_t m_combinedBackwardFlags = 0;
    LastGradient m_lastGradient;
    /// The handles of this pass's hooks. A handle does not keep its node alive.
    std::vector<Object> m_hookHandles;
};

} // namespace rundiff::probe
