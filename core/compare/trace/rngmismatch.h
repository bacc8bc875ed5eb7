// Distinguishes different random numbers from a fault, where the data or a forward pass differs.
#pragma once

#include "core/compare/trace/tracepair.h"

namespace rundiff::tracing {

/// The properties from the runs' metadata that affect the comparison of their traces.
struct NumericContext {
    /// Both runs may round the inputs of matrix products to TF32, which tensor dtypes do not show.
    bool usesTf32 = false;
    /// Equal RNG states give equal numbers: the runs have the same device type, PyTorch version and compiler.
    bool sameGenerator = true;
    /// At least one run uses a GPU.
    bool isOnGpu = false;
    /// Both runs orthogonalize their updates, as Muon does: in bf16, amplifying the smallest singular values most.
    bool orthogonalizesUpdates = false;
};

/// The relative error that summing the same samples in a different order can cause.
constexpr double dataTolerance = 1e-5;

/// `tensors` are those of `step`, and may be empty.
bool isDataRngMismatch(const TracePair& pair, std::int64_t step, std::span<const TensorComparison> tensors);

bool isPassRngMismatch(const TracePair& pair, std::int64_t step, const TensorComparison& tensor, bool isInOpaqueRegion,
                       bool sameSharding, const NumericContext& context);

} // namespace rundiff::tracing
