#include "core/probe/modulecall.h"

namespace rundiff::probe {

ModuleCall::ModuleCall(TensorRecorder& recorder, AutogradHooks& hooks, PassState& passState, SharedModule module,
                       std::shared_ptr<ModuleCall> outerCall, bool recordsForward)
    : m_recorder(recorder),
      m_hooks(hooks),
      m_module(std::move(module)),
      m_outerCall(std::move(outerCall)),
      m_recordsForward(recordsForward)
{
    if (recordsForward) {
        m_module->caller = m_outerCall ? m_outerCall->m_module : nullptr;
        m_module->wasCalled = true;
    }
    if (const int count = ++passState.callCounts[m_module][recordsForward]; count > 1) {
        m_slotSuffix = '#' + std::to_string(count);
    }
}

void ModuleCall::recordInputs(PassState& passState, const Object& inputs, bool beginsPass, bool isFullTrace,
                              std::uint8_t flags)
{
    if (!m_outerCall || !m_outerCall->m_hasOnlyVersionedWrites) {
        passState.recordedTensors.clear();
    }
    flags |= m_recorder.getModuleOrOutside(m_module->caller)->forwardFlags;
    for (std::int64_t index = 0, count = inputs.size(); index < count; ++index) {
        const Object input = inputs[index];
        const std::string slot = input[0].toString() + m_slotSuffix;
        const Object tensor = input[1];
        const Object node = tensor.getAttribute<"grad_fn">();
        if (m_recordsForward) {
            const bool isData = node.isNone() && (beginsPass || (m_module->isLoss && !m_outerCall));
            const std::uint32_t site = m_recorder.registerSite(isData ? Phase::Data : Phase::Forward, TensorRole::Input,
                                                               m_module, slot, isData && beginsPass);
            m_inputs.emplace_back(tensor, recordTensor(passState, site, flags, tensor));
        }
        if (isFullTrace && tensor.getAttribute<"requires_grad">().isTrue()) {
            hookInput(slot, tensor, node);
        }
    }
}

void ModuleCall::hookInput(const std::string& slot, const Object& tensor, const Object& node)
{
    const std::uint32_t site = m_recorder.registerSite(Phase::Backward, TensorRole::GradInput, m_module, slot);
    if (node.isNone()) {
        // Activation checkpointing detaches its inputs, which makes them leaves.
        if (const Object accumulator =
                m_recordsForward ? node : m_recorder.getHost().callMethod<"get_accumulator">(tensor);
            !accumulator.isNone()) {
            m_inputEdges.push_back({accumulator, 0, site});
        }
        return;
    }
    m_inputEdges.push_back({node, tensor.getAttribute<"output_nr">().toInteger(), site});
    if (m_outerCall) {
        m_outerCall->m_unclaimedNodes.push_back(node);
    } else {
        m_hooks.claimNodes({}, {node}, {}, m_recordsForward);
    }
    // An in-place operation on a view is recorded on its base.
    const Object base = tensor.getAttribute<"_base">();
    if (const Object baseNode = base.isNone() ? base : base.getAttribute<"grad_fn">(); !baseNode.isNone()) {
        const bool coversBase = base.callMethod<"numel">().equals(tensor.callMethod<"numel">()) &&
                                tensor.callMethod<"is_contiguous">().isTrue();
        m_inputEdges.push_back({baseNode, base.getAttribute<"output_nr">().toInteger(),
                                coversBase ? std::optional(site) : std::nullopt, tensor.getAttribute<"shape">()});
    }
}

void ModuleCall::hookOutputs(const Object& outputs)
{
    std::vector<Object> nodes;
    for (std::int64_t index = 0, count = outputs.size(); index < count; ++index) {
        if (const Object& node = nodes.emplace_back(outputs[index][1].getAttribute<"grad_fn">()); !node.isNone()) {
            m_unclaimedNodes.push_back(node);
        }
    }
    // The labels of a loss module are among its inputs.
    m_hooks.claimNodes(getProducer(), std::move(m_unclaimedNodes), m_inputEdges, m_recordsForward && !m_module->isLoss);
    const GradientProducer caller{m_module->caller, m_outerCall && m_outerCall->m_hasOnlyVersionedWrites};
    for (std::int64_t index = 0; index < std::ssize(nodes); ++index) {
        if (!nodes[index].isNone()) {
            const Object output = outputs[index];
            m_hooks.hookOutput(getProducer(), caller, output[0].toString() + m_slotSuffix, output[1], nodes[index],
                               m_inputEdges);
        }
    }
}

void ModuleCall::recordOutputs(PassState& passState, const Object& outputs, bool isSummarized, std::uint8_t flags)
{
    if (!m_hasOnlyVersionedWrites) {
        passState.recordedTensors.clear();
    }
    flags |= m_module->forwardFlags;
    for (const auto& [tensor, version] : m_inputs) {
        flags |= getVersion(tensor) != version ? TensorRecord::ModifiedInPlace : 0;
    }
    for (std::int64_t index = 0, count = outputs.size(); index < count; ++index) {
        const Object output = outputs[index];
        const std::string slot = output[0].toString() + m_slotSuffix;
        recordTensor(passState,
                     m_recorder.registerSite(Phase::Forward, TensorRole::Output, m_module, slot, isSummarized), flags,
                     output[1]);
    }
}

void ModuleCall::recordRecomputation(PassState& passState, const Object& outputs)
{
    if (!m_hasOnlyVersionedWrites) {
        passState.recordedTensors.clear();
    }
    // The slot has no suffix, since a module's calls are not recomputed in their original order.
    for (std::int64_t index = 0, count = outputs.size(); index < count; ++index) {
        const Object output = outputs[index];
        recordTensor(
            passState,
            m_recorder.registerSite(Phase::Backward, TensorRole::Recomputation, m_module, output[0].toString()),
            m_module->forwardFlags, output[1]);
    }
}

std::int64_t ModuleCall::recordTensor(PassState& passState, std::uint32_t site, std::uint8_t flags,
                                      const Object& tensor)
{
    const std::int64_t version = getVersion(tensor);
    // One module's output is usually the next one's input, and is fingerprinted only once.
    const auto cacheEntry = passState.recordedTensors.find(tensor.getPointer());
    if (cacheEntry != passState.recordedTensors.end() && cacheEntry->second.version == version &&
        cacheEntry->second.tensor() == tensor) {
        m_recorder.getTracer().recordByHandle(site, flags, cacheEntry->second.handle);
    } else if (const auto handle = m_recorder.recordTensor(site, flags, tensor, true); handle && version >= 0) {
        passState.recordedTensors[tensor.getPointer()] = {tensor.makeWeakReference(), version, *handle};
    }
    return version;
}

} // namespace rundiff::probe
