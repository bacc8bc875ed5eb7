// Tests whether a gradient is a linear combination of others. Sketches are linear, so the fit can use them instead.
#pragma once

#include <span>
#include <vector>

namespace rundiff::rules {

/// The components of one sketch, or the concatenated sketches of several parameters.
using SketchVector = std::vector<double>;

struct LinearFit {
    /// One per regressor.
    std::vector<double> weights;
    /// The residual's norm over the target's. 1 if the regressors explain nothing or the fit is underdetermined.
    double relativeResidual = 1;
};

/// Fits `target` as a linear combination of `regressors`.
LinearFit fitLeastSquares(const SketchVector& target, std::span<const SketchVector> regressors);
LinearFit fitLeastSquares(const SketchVector& target, const SketchVector& regressor);

/// Adds `weight` times `sketch` to `sum`, starting at index `offset`.
template <typename Source>
void addScaledSketch(SketchVector& sum, const Source& sketch, double weight = 1, std::size_t offset = 0)
{
    for (const double component : sketch) {
        sum.at(offset++) += weight * component;
    }
}

} // namespace rundiff::rules
