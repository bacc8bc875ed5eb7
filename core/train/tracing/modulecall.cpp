#include "core/train/tracing/modulecall.h"

#include "core/fingerprint/arithmetic.h"
#include "core/train/tracing/moduletexts.h"

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/Context.h>

namespace rundiff::train {
namespace {

/// The Python class name: "Linear" for "torch::nn::LinearImpl".
std::string getClassName(const torch::nn::Module& module)
{
    std::string className = module.name().substr(module.name().rfind(':') + 1);
    return className == "Layers" ? "Sequential" : className.substr(0, className.rfind("Impl"));
}

} // namespace

std::uint64_t hashRngState(at::Device device)
{
    using fingerprint::mix64;
    const at::mt19937_data_pod state =
        at::detail::getDefaultCPUGenerator().get<at::CPUGeneratorImpl>()->engine().data();
    const std::uint64_t hash = mix64(mix64(state.state_[0] + (std::uint64_t{state.state_[1]} << 32)) + state.left_);
    if (device.is_cpu()) {
        return hash;
    }
    const at::Generator& generator = at::globalContext().defaultGenerator(device);
    return mix64(mix64(hash + generator.current_seed()) + generator.get_offset());
}

ModuleCallRecorder::ModuleCallRecorder(TensorRecorder& recorder, const torch::nn::Module& model, at::Device device)
    : m_recorder(recorder), m_device(device)
{
    for (const auto& module : model.named_modules()) {
        m_modules[module->get()].info = {module.key(), getClassName(**module)};
    }
    m_root = &getModuleInfo(model);
}

void ModuleCallRecorder::beginPass(bool fullTrace)
{
    m_fullTrace = fullTrace;
    m_hasEnteredModule = false;
    m_stack = {{m_root}};
    for (auto& [address, module] : m_modules) {
        module.callCount = 0;
    }
    pollRngFlag();
    activeObserver = this;
}

void ModuleCallRecorder::prepareBackward(const at::Tensor& loss)
{
    if (m_fullTrace) {
        m_stack[0].unclaimedNodes.push_back(loss.grad_fn());
        m_autogradHooks.claimNodes(*m_root, std::move(m_stack[0].unclaimedNodes), {});
    }
    m_autogradHooks.clearNodes();
}

void ModuleCallRecorder::endPass()
{
    activeObserver = nullptr;
    m_stack.clear();
}

std::uint8_t ModuleCallRecorder::pollRngFlag()
{
    const std::uint64_t rngState = m_fullTrace ? hashRngState(m_device) : m_rngState;
    return std::exchange(m_rngState, rngState) == rngState ? 0 : TensorRecord::UsesRng;
}

void ModuleCallRecorder::recordTexts(const torch::nn::Module& module, const ModuleInfo& info, Phase phase)
{
    const auto recordRole = [&](TensorRole role, const SlotTexts& texts) {
        for (const auto& [slot, text] : texts) {
            m_recorder.getTracer().recordText(m_recorder.registerSite(phase, role, info, slot), text);
        }
    };
    recordRole(TensorRole::Attribute, describeAttributes(module));
    // Inner calls have their caller's precision.
    if (!info.caller) {
        recordRole(TensorRole::Precision, describePrecision(m_device));
    }
}

void ModuleCallRecorder::enterModule(const torch::nn::Module& module, at::TensorList inputs)
{
    ModuleState& moduleState = m_modules.at(&module);
    ModuleInfo& info = moduleState.info;
    info.caller = m_stack.size() > 1 ? m_stack.back().info : nullptr;
    CallFrame frame{&info, ++moduleState.callCount};
    const bool isGradEnabled = at::GradMode::is_enabled();
    const Phase phase = isGradEnabled ? Phase::Forward : Phase::Eval;
    // A recipe never changes these texts, so the first call of a phase suffices.
    if (!moduleState.modes[isGradEnabled]) {
        recordTexts(module, info, phase);
    }
    if (std::exchange(moduleState.modes[isGradEnabled], module.is_training()) != module.is_training()) {
        m_recorder.getTracer().recordScalar(m_recorder.registerSite(phase, TensorRole::Mode, info, ""),
                                            module.is_training());
    }
    // The first input is not summarized: the batch already is, and a CUDA graph would hide this call.
    const bool isFirst = !std::exchange(m_hasEnteredModule, true);
    const std::uint8_t flags = pollRngFlag();
    for (std::size_t i = 0; i < inputs.size() && m_fullTrace; ++i) {
        const at::Tensor& input = inputs[i];
        m_recorder.recordTensor(m_recorder.registerSite(isFirst ? Phase::Data : Phase::Forward, TensorRole::Input, info,
                                                        i, frame.callIndex),
                                flags, input);
        frame.inputs.emplace_back(input, input._version());
        if (input.grad_fn()) {
            AutogradHooks::addEntries(
                input, m_recorder.registerSite(Phase::Backward, TensorRole::GradInput, info, i, frame.callIndex),
                frame.entries);
            m_stack.back().unclaimedNodes.push_back(input.grad_fn());
        }
    }
    m_stack.push_back(std::move(frame));
}

void ModuleCallRecorder::exitModule(at::TensorList outputs)
{
    CallFrame frame = std::move(m_stack.back());
    m_stack.pop_back();
    ModuleInfo& info = *frame.info;
    const bool isOutermost = m_stack.size() == 1;
    if (!m_fullTrace && !isOutermost) {
        return;
    }
    std::uint8_t flags = pollRngFlag();
    for (const auto& [input, version] : frame.inputs) {
        flags |= input._version() != version ? TensorRecord::ModifiedInPlace : 0;
    }
    for (std::size_t i = 0; i < outputs.size(); ++i) {
        m_recorder.recordTensor(
            m_recorder.registerSite(Phase::Forward, TensorRole::Output, info, i, frame.callIndex, isOutermost), flags,
            outputs[i]);
        frame.unclaimedNodes.push_back(outputs[i].grad_fn());
    }
    if (!m_fullTrace || !at::GradMode::is_enabled()) {
        return;
    }
    m_autogradHooks.claimNodes(info, std::move(frame.unclaimedNodes), frame.entries);
    for (std::size_t i = 0; i < outputs.size(); ++i) {
        if (outputs[i].grad_fn()) {
            m_autogradHooks.hookOutput(
                outputs[i], m_recorder.registerSite(Phase::Backward, TensorRole::GradOutput, info, i, frame.callIndex),
                *m_stack.back().info, frame.entries);
        }
    }
}

} // namespace rundiff::train
