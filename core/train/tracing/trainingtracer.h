// Reports a rank's updates, passes and evaluations to the tracer, in the order that Tracer requires.
#pragma once

#include "core/train/models/model.h"
#include "core/train/optimizer.h"
#include "core/train/tracing/modulecall.h"

namespace rundiff::train {

class TrainingTracer {
public:
    /// Null if `trace` is false, or if the device cannot be traced; the reason is then written to `journal`.
    static std::unique_ptr<TrainingTracer> createIfEnabled(journal::Writer& journal, const Model& model,
                                                           const Properties& settings);

    TrainingTracer(journal::Writer& journal, const Model& model, const Properties& settings);

    void beginUpdate(std::size_t objective, bool isNewEpoch);

    void beginPass(const at::Tensor& indices, const Samples& batch);
    /// `scale` is the loss scale; undefined without a loss scaler.
    void prepareBackward(const at::Tensor& loss, const at::Tensor& scale);
    void endPass();

    /// The gradients after unscaling and clipping.
    void recordGradients(at::TensorList gradients);
    /// Call before `optimizer` steps. Records in the same steps as the probe.
    void recordOptimizerState(const Optimizer& optimizer);
    void endUpdate(const Optimizer::Options& options, bool isSkipped);

    void beginEvaluation(const Samples& batch);
    void endEvaluation();

    void finish() { m_recorder.getTracer().finishTrace(); }

private:
    /// A parameter or buffer, and its sites.
    struct TensorSites {
        at::Tensor tensor;
        std::uint32_t initialSite = 0;
        std::uint32_t gradientSite = 0;
        std::uint32_t updateSite = 0;
        std::uint32_t evaluationSite = 0;
        /// For a parameter.
        const ModuleInfo* module = nullptr;
        std::string name;
    };

    void addParameter(const ModuleInfo& module, const std::string& name, const at::Tensor& parameter);
    void recordBatch(const Samples& batch);
    void recordTensors(std::span<const TensorSites> tensors, std::uint32_t TensorSites::* site);

    TensorRecorder m_recorder;
    at::Device m_device;
    /// If so, passes are reported after the graph's replay.
    bool m_usesCudaGraph;
    ModuleCallRecorder m_callRecorder;
    /// For sites outside all modules.
    ModuleInfo m_noModule;
    std::vector<TensorSites> m_parameters;
    std::vector<TensorSites> m_buffers;
    /// Each optimizer's parameters.
    std::vector<std::vector<TensorSites>> m_objectives;
    std::size_t m_objective = 0;
    std::int64_t m_step = -1;
    bool m_fullTrace = true;
    bool m_hasEvaluationWeights = false;
    /// The sample count and flags of the current pass.
    StepSummary m_pass;
    std::uint64_t m_rngState = hashRngState(m_device);
};

} // namespace rundiff::train
