// A model's modules, parameters and activations, as the first step of its trace shows them.
#pragma once

#include "core/run/trace.h"

#include <limits>
#include <unordered_map>

namespace rundiff::tracing::matching {

constexpr std::uint32_t noIndex = std::numeric_limits<std::uint32_t>::max();

/// A module's input or output, summed over the ranks and passes.
struct Activation {
    const TraceSite* site = nullptr;
    std::uint32_t moduleIndex = 0;
    /// The slot, with an argument's position replaced by its name where the trace has it.
    std::string name;
    Fingerprint fingerprint;
    std::int64_t elementCount = 0;
    std::int64_t width = 0;
    DType type = DType::Float32;
    std::uint8_t flags = 0;
};

struct ParameterOutline {
    const TraceSite* site = nullptr;
    std::uint32_t moduleIndex = 0;
    /// Its initial value.
    const TensorRecord* record = nullptr;
};

struct ModuleOutline {
    std::string_view name;
    /// Empty if only tensors outside all modules have this name.
    std::string_view className;
    std::uint32_t firstSiteIndex = 0;
    std::uint32_t callerIndex = noIndex;
    bool hasCallees = false;
    /// Indices into ModelOutline::activations and ModelOutline::parameters.
    std::vector<std::uint32_t> inputs;
    std::vector<std::uint32_t> outputs;
    std::vector<std::uint32_t> parameters;
};

/// `trace` must outlive this object.
struct ModelOutline {
    explicit ModelOutline(const Trace& trace);

    /// noIndex if there is no such module or parameter.
    std::uint32_t findModule(std::string_view name) const;
    std::uint32_t findParameter(std::uint32_t moduleIndex, std::string_view slot) const;
    /// Whether the module's first output has the bits of one of its inputs, as for dropout with p = 0.
    bool isIdentity(const ModuleOutline& module) const;

    std::vector<ModuleOutline> modules;
    /// In execution order.
    std::vector<Activation> activations;
    /// In the call order of their modules; those of modules that are not called come last.
    std::vector<ParameterOutline> parameters;
    /// The modules that have an activation. A caller precedes its callees.
    std::vector<std::uint32_t> callOrder;
    std::vector<std::uint32_t> moduleIndexBySite;
    std::unordered_map<std::string_view, std::uint32_t> moduleIndexByName;
};

} // namespace rundiff::tracing::matching
