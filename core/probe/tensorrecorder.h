// Passes PyTorch's tensors to the tracer, with the modules that they belong to.
#pragma once

#include "core/probe/binding.h"
#include "core/trace/tracer.h"

#include <unordered_map>

namespace rundiff::probe {

using python::Object;

/// A module of the script. Code outside all modules has one too, with empty names.
struct ModuleInfo {
    std::string name;
    std::string className;
    bool isLoss = false;
    bool isEmbedding = false;
    bool wasCalled = false;
    /// The module that last called it.
    std::shared_ptr<ModuleInfo> caller;
    /// TensorRecord::Flag bits for the tensors that the module's own code produces.
    std::uint8_t forwardFlags = 0;
    std::uint8_t backwardFlags = 0;
    std::unordered_map<std::string, std::uint32_t> siteIndices;
};
using SharedModule = std::shared_ptr<ModuleInfo>;

/// Returns -1 for an inference tensor, which has no version counter.
std::int64_t getVersion(const Object& tensor);

class TensorRecorder {
public:
    /// `host` is the TensorRecorder of tensor_recorder.py, which knows the tensor types and whether tracing is enabled.
    TensorRecorder(Tracer& tracer, const Object& host);

    Tracer& getTracer() const { return m_tracer; }
    const Object& getHost() const { return m_host; }
    /// Returns `module`, or if it is null the entry for code outside all modules.
    SharedModule getModuleOrOutside(const SharedModule& module) const { return module ? module : m_outsideModule; }
    std::uint32_t registerSite(Phase phase, TensorRole role, const SharedModule& module, const std::string& slot,
                               bool isSummarized = false);

    /// These return no handle for a tensor without readable strided storage.
    std::optional<Tracer::FingerprintHandle> recordTensor(std::uint32_t site, std::uint8_t flags, const Object& tensor,
                                                          bool isBatched);
    std::optional<Tracer::FingerprintHandle> submitDeferred(const Object& tensor);
    /// `items` is a sequence of (site, tensor) pairs of unbatched tensors or Shards. None denotes an absent gradient.
    void recordTensors(const Object& items, std::uint8_t flags);

    /// For callbacks from PyTorch: disables __torch_function__, and on an exception stops the trace but not the
    /// training. It runs no Python bytecode itself, so that signal handlers do not run during a backward pass.
    template <typename Action>
    void runGuarded(const Action& action)
    {
        if (!m_host.getAttribute<"is_enabled">().isTrue()) {
            return;
        }
        const Object context = m_disableTorchFunction();
        context.callMethod<"__enter__">();
        Object exception;
        try {
            python::translateExceptions(action);
        } catch (const python::PythonException&) {
            exception = fetchException();
        }
        context.callMethod<"__exit__">(Object::getNone(), Object::getNone(), Object::getNone());
        if (!exception.isNone()) {
            m_host.callMethod<"handle_exception">(exception);
        }
    }

private:
    struct TensorStorage {
        Object tensor;
        /// The sizes and then the strides.
        std::vector<std::int64_t> sizesAndStrides;
        TensorView view;
    };

    std::optional<TensorStorage> tryReadStorage(const Object& tensor, bool isBatched, bool isActivation);
    bool isPlainTensor(const Object& tensor) const;
    /// For a tensor that may be a shard, or wrap another tensor.
    std::optional<TensorStorage> readShard(const Object& tensor, bool isBatched) const;
    std::optional<TensorStorage> readStorage(const Object& tensor, bool isBatched) const;
    /// Returns and clears Python's current exception.
    static Object fetchException();

    Tracer& m_tracer;
    Object m_host;
    Object m_isPlainType;
    Object m_activationRegions;
    Object m_dtypes;
    Object m_cpuDevice;
    Object m_getStream;
    Object m_disableTorchFunction;
    SharedModule m_outsideModule = std::make_shared<ModuleInfo>();
};

} // namespace rundiff::probe
