#include "core/train/tracing/trainingtracer.h"

#include "core/base/error.h"
#include "core/fingerprint/gpulibrary.h"
#include "core/settings/settingnames.h"
#include "core/train/tracing/moduletexts.h"

#include <iostream>

namespace rundiff::train {

std::unique_ptr<TrainingTracer> TrainingTracer::createIfEnabled(journal::Writer& journal, const Model& model,
                                                                const Properties& settings)
{
    if (!getSetting<bool>(settings, setting::trace)) {
        return nullptr;
    }
    try {
        if (model.parameters().front().is_cuda()) {
            fingerprint::getGpuLibrary();
        }
    } catch (const Error& error) {
        const Message message =
            defineMessage("training.tracing_unavailable", "Tracing is disabled. %1").arg(error.getMessage());
        journal.writeMessage(journal::MessageKind::Untraced, message);
        std::cerr << message.text << '\n';
        return nullptr;
    }
    return std::make_unique<TrainingTracer>(journal, model, settings);
}

TrainingTracer::TrainingTracer(journal::Writer& journal, const Model& model, const Properties& settings)
    : m_recorder(journal, getTraceStepRange(settings)),
      m_device(model.parameters().front().device()),
      m_usesCudaGraph(getSetting<bool>(settings, setting::cudaGraph)),
      m_callRecorder(m_recorder, model, m_device)
{
    m_recorder.getTracer().setWorldSize(static_cast<int>(getSetting<std::int64_t>(settings, setting::worldSize)));
    if (m_usesCudaGraph) {
        const Message message = defineMessage("training.cuda_graph_untraced",
                                              "Forward and backward passes are not traced with cuda_graph=true.");
        journal.writeMessage(journal::MessageKind::Untraced, message);
    }
    for (const auto& module : model.modules()) {
        const ModuleInfo& moduleInfo = m_callRecorder.getModuleInfo(*module);
        for (const auto& parameter : module->named_parameters(false)) {
            addParameter(moduleInfo, parameter.key(), *parameter);
        }
        for (const auto& buffer : module->named_buffers(false)) {
            m_buffers.push_back(
                {.tensor = *buffer,
                 .updateSite = m_recorder.registerSite(Phase::Update, TensorRole::Buffer, moduleInfo, buffer.key()),
                 .evaluationSite = m_recorder.registerSite(Phase::Eval, TensorRole::Buffer, moduleInfo, buffer.key())});
        }
    }
    for (const std::vector<at::Tensor>& parameters : model.getParameterGroups()) {
        std::ranges::transform(parameters, std::back_inserter(m_objectives.emplace_back()),
                               [&](const at::Tensor& parameter) {
                                   return *std::ranges::find_if(m_parameters, [&](const TensorSites& tensorSites) {
                                       return tensorSites.tensor.is_same(parameter);
                                   });
                               });
    }
}

void TrainingTracer::addParameter(const ModuleInfo& module, const std::string& name, const at::Tensor& parameter)
{
    m_parameters.push_back({parameter, m_recorder.registerSite(Phase::Init, TensorRole::Weight, module, name),
                            m_recorder.registerSite(Phase::Gradient, TensorRole::Gradient, module, name, true),
                            m_recorder.registerSite(Phase::Update, TensorRole::Weight, module, name, true),
                            m_recorder.registerSite(Phase::Eval, TensorRole::Weight, module, name), &module, name});
    m_recorder.getTracer().recordText(m_recorder.registerSite(Phase::Init, TensorRole::Structure, module, name),
                                      describeStructure(parameter));
    if (!m_usesCudaGraph) {
        const std::uint32_t backwardSite =
            m_recorder.registerSite(Phase::Backward, TensorRole::Gradient, module, name, true);
        parameter.register_hook([this, backwardSite, &module](const at::Tensor& gradient) {
            if (gradient.defined()) {
                m_recorder.getTracer().recordTensor(
                    TensorRecorder::makeItem(backwardSite, module.backwardFlags, gradient));
            }
        });
    }
}

void TrainingTracer::recordTensors(std::span<const TensorSites> tensors, std::uint32_t TensorSites::* site)
{
    std::vector<Tracer::TensorItem> items;
    for (const TensorSites& tensorSites : tensors) {
        items.push_back(TensorRecorder::makeItem(tensorSites.*site, 0, tensorSites.tensor));
    }
    m_recorder.getTracer().recordTensors(items);
}

void TrainingTracer::recordBatch(const Samples& batch)
{
    m_recorder.recordTensor(m_recorder.registerSite(Phase::Data, TensorRole::Batch, m_noModule, 0, 1, true), 0,
                            batch.inputs);
    m_recorder.recordTensor(m_recorder.registerSite(Phase::Data, TensorRole::Batch, m_noModule, 1, 1, true), 0,
                            batch.targets);
}

void TrainingTracer::beginUpdate(std::size_t objective, bool isNewEpoch)
{
    m_objective = objective;
    m_step += objective == 0;
    m_hasEvaluationWeights = false;
    m_fullTrace = m_recorder.getTracer().needsFullTrace();
    const std::uint64_t previousRngState = std::exchange(m_rngState, hashRngState(m_device));
    m_pass.flags = (m_rngState != previousRngState ? StepSummary::RngUsedBeforePass : 0U) |
                   (isNewEpoch ? StepSummary::NewEpoch : 0U);
    if (m_fullTrace) {
        recordTensors(m_parameters, &TensorSites::initialSite);
    }
}

void TrainingTracer::beginPass(const at::Tensor& indices, const Samples& batch)
{
    m_pass.sampleCount = batch.size();
    // The other optimizers use the same batch.
    if (m_objective == 0) {
        m_pass.flags |= StepSummary::FromDataLoader;
        recordBatch(batch);
        m_recorder.recordTensor(m_recorder.registerSite(Phase::Data, TensorRole::Indices, m_noModule, "", true), 0,
                                indices);
    }
    if (!m_usesCudaGraph) {
        m_callRecorder.beginPass(m_fullTrace);
    }
}

void TrainingTracer::prepareBackward(const at::Tensor& loss, const at::Tensor& scale)
{
    if (!m_usesCudaGraph) {
        m_callRecorder.prepareBackward(loss);
    }
    const std::uint8_t flags = m_usesCudaGraph ? 0 : m_callRecorder.pollRngFlag();
    m_recorder.recordTensor(m_recorder.registerSite(Phase::Forward, TensorRole::Loss, m_noModule, "", true), flags,
                            loss);
    if (scale.defined()) {
        m_recorder.recordTensor(m_recorder.registerSite(Phase::Backward, TensorRole::LossScale, m_noModule, ""), 0,
                                scale);
    }
}

void TrainingTracer::endPass()
{
    m_callRecorder.endPass();
    m_recorder.clearCache();
    const std::uint64_t previousRngState = std::exchange(m_rngState, hashRngState(m_device));
    m_recorder.getTracer().endPass(m_pass.sampleCount, previousRngState,
                                   m_pass.flags | (m_rngState != previousRngState ? StepSummary::RngUsedInPass : 0U));
}

void TrainingTracer::recordGradients(at::TensorList gradients)
{
    std::vector<TensorSites> tensors = m_objectives[m_objective];
    for (std::size_t i = 0; i < tensors.size(); ++i) {
        tensors[i].tensor = gradients[i];
    }
    recordTensors(tensors, &TensorSites::gradientSite);
}

void TrainingTracer::recordOptimizerState(const Optimizer& optimizer)
{
    // The schedule of the probe's optimizer_state.py.
    constexpr std::int64_t initialStepCount = 4;
    constexpr std::int64_t stepInterval = 50;
    if (!m_fullTrace || (m_step >= initialStepCount && m_step % stepInterval != 0)) {
        return;
    }
    std::vector<Tracer::TensorItem> items;
    for (const auto& [key, tensors] : optimizer.getState()) {
        for (std::size_t i = 0; i < tensors.size(); ++i) {
            const TensorSites& parameter = m_objectives[m_objective][i];
            const std::uint32_t site = m_recorder.registerSite(Phase::Gradient, TensorRole::OptimizerState,
                                                               *parameter.module, c10::str(parameter.name, '.', key));
            items.push_back(TensorRecorder::makeItem(site, 0, tensors[i]));
        }
    }
    m_recorder.getTracer().recordTensors(items);
}

void TrainingTracer::endUpdate(const Optimizer::Options& options, bool isSkipped)
{
    recordTensors(m_objectives[m_objective], &TensorSites::updateSite);
    if (m_fullTrace) {
        recordTensors(m_buffers, &TensorSites::updateSite);
    }
    for (const auto& [name, value] : options) {
        const std::string slot = std::to_string(m_objective) + ".0." + name;
        m_recorder.getTracer().recordScalar(
            m_recorder.registerSite(Phase::Update, TensorRole::Option, m_noModule, slot), value);
    }
    m_recorder.getTracer().endUpdate(m_objective == 0, isSkipped);
}

void TrainingTracer::beginEvaluation(const Samples& batch)
{
    if (m_fullTrace && !std::exchange(m_hasEvaluationWeights, true)) {
        recordTensors(m_parameters, &TensorSites::evaluationSite);
        recordTensors(m_buffers, &TensorSites::evaluationSite);
    }
    if (m_fullTrace) {
        recordBatch(batch);
    }
    m_callRecorder.beginPass(m_fullTrace);
}

void TrainingTracer::endEvaluation()
{
    m_callRecorder.endPass();
    m_recorder.clearCache();
    m_recorder.getTracer().endEvaluation();
}

} // namespace rundiff::train
