// Tests whether two runs hold the same tensor at their first step. These thresholds pair tensors; they set no verdict.
#pragma once

#include "core/compare/matching/modeloutline.h"

namespace rundiff::tracing::matching {

/// Independent of the order of the rows. 1 for incompatible shapes.
double computeActivationError(const Activation& a, const Activation& b);
/// Above the rounding error of the less precise dtype, TF32 included, and far below the error of unrelated tensors.
double getAgreementTolerance(const Activation& a, const Activation& b);

bool haveCompatibleShapes(const Activation& a, const Activation& b);
/// False for tensors of zeros, which agree by coincidence.
bool haveEqualValues(const Activation& a, const Activation& b);
/// Holds for the same elements in any order.
bool haveEqualNorms(const Activation& a, const Activation& b);
/// For tensors with equal values: whether their rows are in another order, as in time-major layout.
bool havePermutedRows(const Activation& a, const Activation& b);

/// Whether two weights' norms differ by no more than the order of summation can cause.
bool areWeightNormsEqual(double a, double b);
/// Whether all elements have one magnitude, so that unrelated parameters have the same value.
bool isConstantWeight(const TensorRecord& record);
/// Whether the weights have the same size and norm, but unrelated sketches.
bool mayBeReorderedWeight(const TensorRecord& a, const TensorRecord& b);

} // namespace rundiff::tracing::matching
