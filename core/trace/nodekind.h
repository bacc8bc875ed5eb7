// Classifies autograd nodes by name, for both the worker and the probe.
#pragma once

#include <string_view>

namespace rundiff {

struct NodeKind {
    /// Accumulates the gradient of a leaf tensor.
    bool isLeaf = false;
    /// A rounding difference in its inputs can change its gradient discontinuously: ReLU, max, top-k.
    bool isNonSmooth = false;
    /// A rounding difference in its inputs can change its output discontinuously: round, indexing by computed values.
    bool isDiscontinuous = false;
    /// A loss that has saved its labels.
    bool hasLabels = false;
    /// A fused recurrent layer on a GPU. It is non-smooth if its saved `mode` is `reluRnnMode`.
    bool hasRnnMode = false;
};

/// The same in cuDNN and MIOpen.
constexpr int reluRnnMode = 0;

/// `name` is that of the node or of its Python class, such as "ReluBackward0".
NodeKind classifyNodeName(std::string_view name);

} // namespace rundiff
