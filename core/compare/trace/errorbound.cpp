#include "core/compare/trace/errorbound.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

namespace rundiff::tracing {
namespace {

/// The largest factor by which a correct operation amplifies its input error.
constexpr double maxAmplification = 50;
constexpr double minInputError = 1e-7;

/// Built-in layers without discrete choices, in which precision and statistics faults first appear.
bool isSmoothLayerOutput(const TensorComparison& tensor)
{
    static const std::set<std::string_view> classNames{"Linear",      "Conv1d",        "Conv2d",
                                                       "Conv3d",      "BatchNorm1d",   "BatchNorm2d",
                                                       "BatchNorm3d", "SyncBatchNorm", "LayerNorm"};
    return tensor.getRole() == TensorRole::Output && classNames.contains(tensor.getSiteInfo().className);
}

} // namespace

void ErrorBound::beginStep(bool hasDrifted, bool isFirstStep)
{
    m_driftFactor = hasDrifted ? 4 : 1;
    m_isFirstStep = isFirstStep;
    m_isBitIdentical = true;
    resetError(0);
}

void ErrorBound::resetError(double error)
{
    m_maxError = m_errorBeforeOutput = error;
    m_isBitIdentical &= error == 0;
}

void ErrorBound::acceptTensor(const TensorComparison& tensor, double error)
{
    m_isBitIdentical &= tensor.isBitIdentical || tensor.getPhase() == Phase::Backward;
    if (!tensor.isComparable) {
        return;
    }
    if (tensor.getRole() == TensorRole::Output &&
        std::exchange(m_lastOutputHash, tensor.b.fingerprint.hash) != tensor.b.fingerprint.hash) {
        // Adam moves the bias before a normalization layer on rounding error alone, and the layer cancels that error.
        if (error < m_maxError / 10 && tensor.getSiteInfo().className.find("Norm") != std::string::npos) {
            m_maxError = m_errorBeforeOutput;
        }
        m_errorBeforeOutput = m_maxError;
    }
    raiseError(error);
}

double ErrorBound::computeAmplifiedError(double inputError) const
{
    return m_driftFactor * maxAmplification * inputError;
}

void ErrorBound::updatePeakNorm(const TensorComparison& tensor)
{
    float& peakNorm = m_peakNorms[tensor.siteIndex];
    peakNorm = std::max(peakNorm, static_cast<float>(tensor.getMaxNorm()));
}

double ErrorBound::getCancellationFactor(const TensorComparison& tensor) const
{
    const bool hasFewElements = tensor.b.rowCount * tensor.b.width < static_cast<std::int64_t>(Fingerprint::laneCount);
    return hasFewElements && !m_isBitIdentical && tensor.getMaxNorm() > 0
               ? m_peakNorms[tensor.siteIndex] / tensor.getMaxNorm()
               : 1;
}

bool ErrorBound::exceedsBound(const TensorComparison& tensor, const Distance& distance, double inputError,
                              double tolerance, bool isPastLoss) const
{
    double errorLimit = std::max(tolerance, computeAmplifiedError(inputError)) * getCancellationFactor(tensor);
    if (!isPastLoss && (m_isFirstStep || !m_isBitIdentical) && tensor.getMaxNorm() > 0) {
        // A tensor that shrank by cancellation, like the loss gradient, keeps the absolute error of its peak norm.
        errorLimit = std::max(errorLimit, 10 * std::max(inputError, minInputError) * m_peakNorms[tensor.siteIndex] /
                                              tensor.getMaxNorm());
    }
    return tensor.isComparable && distance.relativeError > errorLimit && errorLimit < uncorrelatedError;
}

double ErrorBound::estimateFlipError(double inputError)
{
    return std::sqrt(std::max(inputError, minInputError));
}

bool ErrorBound::mayHaveFlipped(const TensorComparison& tensor)
{
    const Distance& distance = tensor.distance;
    if (m_isBitIdentical || !isFloatingPoint(tensor.b.type)) {
        return !m_isBitIdentical;
    }
    // A non-differentiable choice has no node in the autograd graph.
    const bool resemblesFlip = !isSmoothLayerOutput(tensor) &&
                               (distance.isSparse || distance.relativeError < 3 * estimateFlipError(m_maxError));
    m_hasFlipped[tensor.siteIndex] =
        m_hasFlipped[tensor.siteIndex] || resemblesFlip || tensor.hasFlag(TensorRecord::NonSmooth);
    return m_hasFlipped[tensor.siteIndex] && !distance.isScaled && distance.relativeError < uncorrelatedError;
}

} // namespace rundiff::tracing
