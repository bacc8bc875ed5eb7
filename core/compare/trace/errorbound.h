// The amplification test, for inputs that differ: an error must not far exceed the largest one before it in the step.
#pragma once

#include "core/compare/trace/tracepair.h"
#include "core/compare/trace/tracethresholds.h"

namespace rundiff::tracing {

class ErrorBound {
public:
    explicit ErrorBound(std::size_t siteCount) : m_peakNorms(siteCount), m_hasFlipped(siteCount) {}

    /// With `hasDrifted`, errors have heavier tails and the bound is wider.
    void beginStep(bool hasDrifted, bool isFirstStep);
    /// Starts from `error`, the relative error of the weights.
    void resetError(double error);
    void raiseError(double error) { m_maxError = std::max(m_maxError, error); }
    /// Includes the `error` of a tensor that is not a fault in the bound.
    void acceptTensor(const TensorComparison& tensor, double error);

    bool hasDrifted() const { return m_driftFactor > 1; }
    double getMaxError() const { return m_maxError; }
    /// Whether all inputs of the step's forward passes so far are bit-identical.
    bool isBitIdentical() const { return m_isBitIdentical; }

    /// The mean error from flips of non-smooth operations. The fraction of flipped elements is proportional to
    /// `inputError`, so their error is proportional to its square root. A single flip can add far more.
    static double estimateFlipError(double inputError);
    /// The largest output error of a correct operation for `inputError`.
    double computeAmplifiedError(double inputError) const;
    /// `isPastLoss` applies to the backward pass after its first gradient, and to the parameter gradients.
    bool exceedsBound(const TensorComparison& tensor, const Distance& distance, double inputError, double tolerance,
                      bool isPastLoss) const;
    /// Call for each tensor before it is tested.
    void updatePeakNorm(const TensorComparison& tensor);
    /// A tensor with few elements can have a norm near zero by chance, which multiplies its relative error by this.
    double getCancellationFactor(const TensorComparison& tensor) const;
    /// For a forward tensor that exceeds the bound: rounding error can flip a discrete choice of class, code, expert or
    /// quantization level.
    bool mayHaveFlipped(const TensorComparison& tensor);

private:
    /// Indexed by site: the largest norm so far, and whether a flip was observed.
    std::vector<float> m_peakNorms;
    std::vector<bool> m_hasFlipped;
    double m_driftFactor = 1;
    bool m_isFirstStep = true;
    double m_maxError = 0;
    bool m_isBitIdentical = true;
    double m_errorBeforeOutput = 0;
    std::uint64_t m_lastOutputHash = 0;
};

} // namespace rundiff::tracing
