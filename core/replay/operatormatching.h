// Finds the operator at which two sides start to compute something else.
#pragma once

#include "core/replay/passresult.h"

namespace rundiff::replay {

struct OperatorMatchOptions {
    /// Results that agree within this relative error are the same.
    double tolerance = 0;
    /// The sides split the batch differently, so only their first samples are comparable.
    bool usesFirstSample = false;
};

/// Follows the tensor `measurement` back through the operators of `own` whose results `other` does not compute, and
/// returns the earliest. Sides with other kernels thus agree again wherever an intermediate result matches.
std::optional<OperatorLocation> findFirstDifferingOperator(const PassResult& own, const PassResult& other,
                                                           const Measurement& measurement,
                                                           const OperatorMatchOptions& options);

} // namespace rundiff::replay
