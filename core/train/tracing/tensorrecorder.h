// Passes LibTorch tensors to the tracer.
#pragma once

#include "core/trace/tracer.h"

#include <ATen/core/Tensor.h>

namespace rundiff::train {

/// A module's identity and cached sites.
struct ModuleInfo {
    std::string name;
    std::string className;
    /// The module that calls it, if any.
    const ModuleInfo* caller = nullptr;
    /// Flags for the gradients that the module's own code produces.
    std::uint8_t backwardFlags = 0;
    /// Keyed by phase, role, tensor index and call index.
    std::map<std::tuple<Phase, TensorRole, std::size_t, int>, std::uint32_t> sites;
};

class TensorRecorder {
public:
    TensorRecorder(journal::Writer& journal, std::optional<std::pair<std::int64_t, std::int64_t>> fullTraceRange)
        : m_tracer(journal, fullTraceRange)
    {
    }

    Tracer& getTracer() { return m_tracer; }

    std::uint32_t registerSite(Phase phase, TensorRole role, const ModuleInfo& module, std::string slot,
                               bool isSummarized = false);
    /// The site of tensor `index` of a module call.
    std::uint32_t registerSite(Phase phase, TensorRole role, ModuleInfo& module, std::size_t index, int callIndex,
                               bool isSummarized = false);

    /// For a tensor with a batch dimension. An output that is the next module's input is fingerprinted only once.
    void recordTensor(std::uint32_t site, std::uint8_t flags, const at::Tensor& tensor);
    /// Call before the tracer ends a pass or an evaluation.
    void clearCache() { m_cache.clear(); }

    /// For a tensor without a batch dimension. `tensor` must outlive the result.
    static Tracer::TensorItem makeItem(std::uint32_t site, std::uint8_t flags, const at::Tensor& tensor);

private:
    struct CachedTensor {
        /// A strong reference would keep autograd from reusing the memory.
        c10::weak_intrusive_ptr<c10::TensorImpl, c10::UndefinedTensorImpl> tensor;
        std::int64_t version;
        Tracer::FingerprintHandle handle;
    };

    Tracer m_tracer;
    std::vector<CachedTensor> m_cache;
};

} // namespace rundiff::train
