// Records the inputs and outputs of each module call.
#pragma once

#include "core/train/models/call.h"
#include "core/train/tracing/autogradhooks.h"

namespace rundiff::train {

/// Hashes the state of the CPU generator and, for a GPU, that of `device`.
std::uint64_t hashRngState(at::Device device);

class ModuleCallRecorder final : public CallObserver {
public:
    ModuleCallRecorder(TensorRecorder& recorder, const torch::nn::Module& model, at::Device device);

    /// The root module also represents code outside all modules.
    ModuleInfo& getModuleInfo(const torch::nn::Module& module) { return m_modules.at(&module).info; }

    /// Observes calls until endPass(). Without `fullTrace`, only the outermost outputs are recorded.
    void beginPass(bool fullTrace);
    void prepareBackward(const at::Tensor& loss);
    void endPass();

    /// TensorRecord::UsesRng if the RNG state changed since the previous poll or beginPass(); otherwise 0.
    std::uint8_t pollRngFlag();

    void enterModule(const torch::nn::Module& module, at::TensorList inputs) override;
    void exitModule(at::TensorList outputs) override;

private:
    struct ModuleState {
        ModuleInfo info;
        /// In the current pass.
        int callCount = 0;
        /// The last recorded training flag, with gradients disabled and enabled.
        std::array<std::optional<bool>, 2> modes;
    };

    struct CallFrame {
        ModuleInfo* info;
        int callIndex;
        /// Each input and its version counter.
        std::vector<std::pair<at::Tensor, std::int64_t>> inputs;
        std::vector<AutogradHooks::InputEdge> entries;
        /// The nodes that the module's own code created between its inner calls.
        std::vector<NodePointer> unclaimedNodes;
    };

    void recordTexts(const torch::nn::Module& module, const ModuleInfo& info, Phase phase);

    TensorRecorder& m_recorder;
    at::Device m_device;
    AutogradHooks m_autogradHooks{m_recorder};
    std::unordered_map<const torch::nn::Module*, ModuleState> m_modules;
    ModuleInfo* m_root = nullptr;
    /// The first frame is the root module's.
    std::vector<CallFrame> m_stack;
    bool m_fullTrace = false;
    bool m_hasEnteredModule = false;
    std::uint64_t m_rngState = 0;
};

} // namespace rundiff::train
