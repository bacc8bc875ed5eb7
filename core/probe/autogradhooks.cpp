#include "core/probe/autogradhooks.h"

#include <algorithm>
#include <array>
#include <string_view>

namespace rundiff::probe {
namespace {

/// Prefixes of the names of autograd nodes.
constexpr auto lossesWithTarget =
    std::to_array<std::string_view>({"MseLoss", "BinaryCrossEntropy", "L1Loss", "SmoothL1Loss", "HuberLoss"});

} // namespace

struct AutogradHooks::GradientSite {
    /// The index among the node's gradients.
    std::int64_t index = 0;
    std::uint32_t site = 0;
    GradientProducer producer;
    Object shape;
};

struct AutogradHooks::NodeHook {
    AutogradHooks* hooks = nullptr;
    bool hasPreHook = false;
    std::vector<GradientSite> gradOutputSites;
    std::vector<GradientSite> gradInputSites;
};

/// Adapts Python's autograd nodes to claimAutogradNodes(). An edge is a (node, output index) tuple.
struct AutogradHooks::NodeAdapter {
    using Node = Object;
    using Input = InputEdge;

    AutogradHooks& hooks;
    GradientProducer producer;
    bool recordsLabels = false;

    std::optional<NodeKind> tryClaim(const Object& node) const
    {
        if (node.isNone()) {
            return std::nullopt;
        }
        const NodeClass& nodeClass = hooks.classifyNode(node);
        NodeKind kind = nodeClass.kind;
        if (kind.isLeaf) {
            return std::nullopt;
        }
        const Object metadata = node.getAttribute<"metadata">();
        if (metadata.findItem<"rundiff">().getPointer()) {
            return std::nullopt;
        }
        metadata.setItem<"rundiff">(Object::getNone());
        // The labels of a functional loss are not an input of any module.
        if (kind.hasRnnMode) {
            kind.isNonSmooth = node.getAttribute<"_saved_mode">().toInteger() == reluRnnMode;
        }
        if (recordsLabels && (kind.hasLabels || nodeClass.hasTarget)) {
            hooks.recordLabels(producer.module, node, kind.hasLabels);
        }
        return kind;
    }

    static Object getEdges(const Object& node) { return node.getAttribute<"next_functions">(); }
    static Object getTarget(const Object& edge) { return edge[0]; }
    static std::int64_t getOutputIndex(const Object& edge) { return edge[1].toInteger(); }

    void hookEdge(const Object& node, std::int64_t edgeIndex, std::uint32_t site, const Object& shape) const
    {
        hooks.getOrCreateHook(node)->gradInputSites.push_back({edgeIndex, site, producer, shape});
    }
};

void AutogradHooks::claimNodes(const GradientProducer& owner, std::vector<Object> startNodes,
                               const std::vector<InputEdge>& inputEdges, bool recordsLabels)
{
    const SharedModule producer = m_recorder.getModuleOrOutside(owner.module);
    const NodeKind combinedKind =
        claimAutogradNodes(NodeAdapter{*this, owner, recordsLabels}, std::move(startNodes), inputEdges);
    if (combinedKind.isNonSmooth) {
        producer->backwardFlags = m_combinedBackwardFlags = TensorRecord::NonSmooth;
    }
    if (combinedKind.isDiscontinuous && !producer->isEmbedding) {
        producer->forwardFlags = TensorRecord::NonSmooth;
    }
}

void AutogradHooks::hookOutput(const GradientProducer& owner, const GradientProducer& caller, const std::string& slot,
                               const Object& output, const Object& node, const std::vector<InputEdge>& inputEdges)
{
    const bool hasTensorHook = output.getAttribute<"_backward_hooks">().isTrue();
    if (hasTensorHook != isInputNode(node, inputEdges)) {
        return;
    }
    // If the module returns its input with a tensor hook, the node receives the gradient after that hook has run.
    const GradientSite gradientSite{
        output.getAttribute<"output_nr">().toInteger(),
        m_recorder.registerSite(Phase::Backward, hasTensorHook ? TensorRole::GradInput : TensorRole::GradOutput,
                                owner.module, slot),
        hasTensorHook ? owner : caller};
    // Record an outer call before an inner call with the same output, which is the order of the backward pass.
    const std::shared_ptr<NodeHook> hook = getOrCreateHook(node);
    hook->gradOutputSites.insert(hook->gradOutputSites.begin(), gradientSite);
}

void AutogradHooks::recordParameterGradient(std::uint32_t site, const SharedModule& module, const Object& gradient)
{
    m_recorder.runGuarded([&] {
        if (!gradient.isNone()) {
            m_recorder.recordTensor(site, module && module->wasCalled ? module->backwardFlags : m_combinedBackwardFlags,
                                    gradient, false);
        }
    });
}

void AutogradHooks::clear()
{
    m_lastGradient = {};
    m_hookHandles.clear();
}

void AutogradHooks::removeHooks()
{
    for (const Object& handle : std::exchange(m_hookHandles, {})) {
        handle.callMethod<"remove">();
    }
}

void AutogradHooks::runPreHook(const std::shared_ptr<NodeHook>& hook, const Object& gradOutputs)
{
    hook->hooks->m_recorder.runGuarded([&] { hook->hooks->recordGradients(hook->gradOutputSites, gradOutputs); });
}

void AutogradHooks::runHook(const std::shared_ptr<NodeHook>& hook, const Object& gradInputs, const Object& gradOutputs)
{
    hook->hooks->m_recorder.runGuarded([&] {
        if (!hook->hasPreHook) {
            hook->hooks->recordGradients(hook->gradOutputSites, gradOutputs);
        }
        hook->hooks->recordGradients(hook->gradInputSites, gradInputs);
    });
}

std::shared_ptr<AutogradHooks::NodeHook> AutogradHooks::getOrCreateHook(const Object& node)
{
    const Object metadata = node.getAttribute<"metadata">();
    std::shared_ptr<NodeHook> hook = python::getCapsulePayload<NodeHook>(metadata.findItem<"rundiff">());
    if (!hook) {
        hook = std::make_shared<NodeHook>(NodeHook{this, classifyNode(node).needsPreHook});
        const Object hookCapsule = python::makeCapsule(hook);
        metadata.setItem<"rundiff">(hookCapsule);
        m_hookHandles.push_back(
            node.callMethod<"register_hook">(python::makeCallable<runHook>("rundiff_hook", hookCapsule)));
        if (hook->hasPreHook) {
            m_hookHandles.push_back(
                node.callMethod<"register_prehook">(python::makeCallable<runPreHook>("rundiff_prehook", hookCapsule)));
        }
    }
    return hook;
}

const AutogradHooks::NodeClass& AutogradHooks::classifyNode(const Object& node)
{
    const Object type = node.getType();
    if (const auto cacheEntry = m_nodeClasses.find(type.getPointer()); cacheEntry != m_nodeClasses.end()) {
        return cacheEntry->second;
    }
    const std::string name = type.getAttribute<"__name__">().toString();
    const bool isPythonFunction = PyObject_HasAttrString(type.getPointer(), "_forward_cls") != 0;
    NodeClass nodeClass{
        .type = type,
        .kind = classifyNodeName(name),
        .hasTarget =
            std::ranges::any_of(lossesWithTarget, [&](std::string_view loss) { return name.starts_with(loss); }),
        .needsPreHook = isPythonFunction && PyObject_HasAttrString(type.getPointer(), "register_prehook") != 0};
    // A script's function may have the name of a built-in node.
    if (PyObject_HasAttrString(type.getPointer(), "_saved_target") == 0) {
        nodeClass.kind.hasLabels = nodeClass.hasTarget = false;
    }
    nodeClass.kind.hasRnnMode &= PyObject_HasAttrString(type.getPointer(), "_saved_mode") != 0;
    return m_nodeClasses.try_emplace(type.getPointer(), std::move(nodeClass)).first->second;
}

void AutogradHooks::recordLabels(const SharedModule& owner, const Object& node, bool isClassIndex)
{
    Object labels;
    try {
        labels = m_recorder.getHost().callMethod<"get_labels">(node);
    } catch (const python::PythonException&) {
        // The script has overwritten them, or a backward pass has freed them.
        python::clearExceptionOrRethrow(PyExc_RuntimeError);
    }
    // A symmetric loss may be given the prediction as its target.
    if (labels.isNone() || labels.getAttribute<"requires_grad">().isTrue()) {
        return;
    }
    // A regression target may be computed from the weights, so it does not count as data.
    const char* slot = isClassIndex ? "loss.labels" : "loss.target";
    std::uint32_t site = 0;
    if (owner) {
        // Unlike the module's other inputs, this one comes from its own code.
        site = m_recorder.getTracer().registerSite(
            {{Phase::Forward, TensorRole::Input, owner->name, slot}, owner->className, owner->name, true}, false);
    } else {
        site = m_recorder.registerSite(isClassIndex ? Phase::Data : Phase::Forward, TensorRole::Input, nullptr,
                                       isClassIndex ? "labels" : slot);
    }
    m_recorder.recordTensor(site, 0, labels, true);
}

void AutogradHooks::recordGradients(const std::vector<GradientSite>& gradientSites, const Object& gradients)
{
    // NOLINTNEXTLINE(modernize-loop-convert): another thread may append during the loop.
    for (std::size_t index = 0; index < gradientSites.size(); ++index) {
        // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): an append would invalidate a reference.
        const GradientSite gradientSite = gradientSites[index];
        if (const Object gradient = gradients[gradientSite.index]; !gradient.isNone()) {
            recordGradient(gradientSite.site, gradientSite.producer,
                           gradientSite.shape.isNone()
                               ? gradient
                               : m_recorder.getHost().callMethod<"reshape">(gradient, gradientSite.shape));
        }
    }
}

void AutogradHooks::recordGradient(std::uint32_t site, const GradientProducer& producer, const Object& gradient)
{
    const std::int64_t version = getVersion(gradient);
    const std::uint8_t flags = m_recorder.getModuleOrOutside(producer.module)->backwardFlags;
    // One module's input gradient is usually the previous module's output gradient.
    if (const LastGradient lastGradient = m_lastGradient; producer.hasOnlyVersionedWrites && lastGradient.handle &&
                                                          version >= 0 && version == lastGradient.version &&
                                                          lastGradient.gradient() == gradient) {
        m_recorder.getTracer().recordByHandle(site, flags, *lastGradient.handle);
        return;
    }
    const std::optional<Tracer::FingerprintHandle> handle = m_recorder.recordTensor(site, flags, gradient, true);
    // Other code may have put a hook on its input, which runs after this record.
    m_lastGradient =
        producer.hasOnlyVersionedWrites ? LastGradient{gradient.makeWeakReference(), version, handle} : LastGradient{};
}

} // namespace rundiff::probe
