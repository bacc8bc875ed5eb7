// Describes the code that produces each tensor, as far as both traces resolve it.
#pragma once

#include "core/compare/trace/tracepair.h"

#include <map>

namespace rundiff::tracing {

/// A module that both runs trace, together with its submodules that they do not.
struct Producer {
    /// B's name; empty for the code outside all modules.
    std::optional<std::string> module;
    /// The submodules with parameters that torch.compile or TorchScript hides.
    int hiddenModuleCount = 0;
    bool isOpaque = false;
    bool isOpaqueInOneRun = false;
    bool isLeaf = true;
    /// It or a submodule has parameters.
    bool hasParameters = false;
    bool hasGradients = false;
    bool isNormalization = false;
    /// Both runs record its tensor arguments, and the same ones.
    bool hasMatchedInputs = false;
};

class ProducerTable {
public:
    explicit ProducerTable(const TracePair& pair);

    /// The caller for an Input or GradOutput, and otherwise the tensor's module.
    const Producer& getProducer(const TensorComparison& tensor) const;
    /// The code that reads the tensor: its module for an Input or GradOutput, and otherwise the caller.
    const Producer& getConsumer(const TensorComparison& tensor) const;
    /// The producer that is or encloses the module of one of B's sites.
    const Producer& getOwner(const SiteInfo& info) const;

private:
    const Producer& findEnclosingProducer(std::string name) const;
    /// The tensor's own module, and its caller.
    const std::array<const Producer*, 2>& getEndpoints(const TensorComparison& tensor) const;
    void markHiddenModules(const TracePair& pair);

    std::map<std::string, Producer> m_producers;
    Producer m_outside{.isLeaf = false, .hasParameters = true};
    /// Indexed by TensorComparison::siteIndex, and filled on demand.
    mutable std::vector<std::array<const Producer*, 2>> m_endpoints;
};

} // namespace rundiff::tracing
