// Records the inputs and outputs of one module call.
#pragma once

#include "core/probe/autogradhooks.h"

namespace rundiff::probe {

/// One thread's state for the current pass.
struct PassState {
    struct RecordedTensor {
        /// A weak reference.
        Object tensor;
        std::int64_t version = 0;
        Tracer::FingerprintHandle handle = 0;
    };

    /// The call counts of each module: recomputations by checkpointing at index 0, and ordinary calls at index 1.
    std::unordered_map<SharedModule, std::array<int, 2>> callCounts;
    /// By a tensor's address. Cleared after any code that could write to a tensor without incrementing its version.
    std::unordered_map<PyObject*, RecordedTensor> recordedTensors;
};

/// `inputs` and `outputs` are Python sequences of (slot, tensor) pairs.
class ModuleCall {
public:
    /// `outerCall` is the enclosing call, or null. `recordsForward` is false for a recomputation by checkpointing, of
    /// which only the backward pass is recorded.
    ModuleCall(TensorRecorder& recorder, AutogradHooks& hooks, PassState& passState, SharedModule module,
               std::shared_ptr<ModuleCall> outerCall, bool recordsForward);

    /// Whether the module's own code increments the version of each tensor that it changes. Initially false.
    void setHasOnlyVersionedWrites(bool hasOnlyVersionedWrites) { m_hasOnlyVersionedWrites = hasOnlyVersionedWrites; }

    void recordInputs(PassState& passState, const Object& inputs, bool beginsPass, bool isFullTrace,
                      std::uint8_t flags);
    /// Installs the hooks for the backward pass.
    void hookOutputs(const Object& outputs);
    void recordOutputs(PassState& passState, const Object& outputs, bool isSummarized, std::uint8_t flags);
    /// The step assembler drops the records that equal those of the forward pass.
    void recordRecomputation(PassState& passState, const Object& outputs);

private:
    GradientProducer getProducer() const { return {m_module, m_hasOnlyVersionedWrites}; }
    void hookInput(const std::string& slot, const Object& tensor, const Object& node);
    /// Returns the tensor's version.
    std::int64_t recordTensor(PassState& passState, std::uint32_t site, std::uint8_t flags, const Object& tensor);

    TensorRecorder& m_recorder;
    AutogradHooks& m_hooks;
    SharedModule m_module;
    std::shared_ptr<ModuleCall> m_outerCall;
    bool m_recordsForward;
    bool m_hasOnlyVersionedWrites = false;
    /// Distinguishes a module's later calls in a pass from its first.
    std::string m_slotSuffix;
    /// Each input with its version counter.
    std::vector<std::pair<Object, std::int64_t>> m_inputs;
    std::vector<InputEdge> m_inputEdges;
    /// The nodes that this call's own code created before its inner calls.
    std::vector<Object> m_unclaimedNodes;
};

} // namespace rundiff::probe
