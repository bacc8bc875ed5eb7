// Derives from a tensor's difference how large it is, and which elements it affects.
#pragma once

#include "core/replay/passresult.h"

namespace rundiff::replay {

/// Stands for a NaN or an infinity in one tensor only, and for any difference from a tensor of zeros.
constexpr double maxRelativeError = 1e6;

/// `squaredError` and `squaredNorm` are parts of `difference`, or derived from it.
double computeRelativeError(const TensorDifference& difference, double squaredError, double squaredNorm);

bool isPaddingOnly(const TensorDifference& difference);

/// Sets the `factor`, `isPaddingOnly` and `axes` of `finding`.
void describeErrorProfile(const Measurement& measurement, const TensorDifference& difference, Finding& finding);

} // namespace rundiff::replay
