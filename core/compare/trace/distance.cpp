#include "core/compare/trace/distance.h"

#include <algorithm>
#include <cmath>
#include <functional>

namespace rundiff::tracing {
namespace {

using Lanes = std::span<const float>;

/// The Euclidean distance between `a` × `ratio` and `b`.
double computeLaneDistance(Lanes a, Lanes b, double ratio = 1)
{
    double sumOfSquares = 0;
    for (std::size_t lane = 0; lane < a.size(); ++lane) {
        sumOfSquares += std::pow(b[lane] - ratio * a[lane], 2);
    }
    return std::sqrt(sumOfSquares);
}

/// The fraction of the squared norm of `b` − `a` that is in its two largest lanes.
double computeTopTwoFraction(Lanes a, Lanes b)
{
    std::array<double, Fingerprint::laneCount> squares{};
    double sum = 0;
    for (std::size_t lane = 0; lane < squares.size(); ++lane) {
        sum += squares[lane] = std::pow(static_cast<double>(b[lane]) - a[lane], 2);
    }
    std::ranges::nth_element(squares, squares.begin() + 1, std::greater());
    return (squares[0] + squares[1]) / sum;
}

/// An error in one row changes a lane's absolute sum by at most the change of its sum, and usually by exactly that.
/// Only lanes whose rows have mixed signs are informative.
bool isInOneRow(const Fingerprint& a, const Fingerprint& b, double gap)
{
    const double tolerance = 0.005 * gap + 2e-7 * computeNorm(a.absoluteSketch);
    int informativeLaneCount = 0;
    int matchingLaneCount = 0;
    for (std::size_t lane = 0; lane < Fingerprint::laneCount; ++lane) {
        const double sumChange = std::abs(static_cast<double>(b.sketch[lane]) - a.sketch[lane]);
        const double absoluteChange = std::abs(static_cast<double>(b.absoluteSketch[lane]) - a.absoluteSketch[lane]);
        if (absoluteChange > sumChange + tolerance) {
            return false;
        }
        if (sumChange > 5 * tolerance && std::abs(a.sketch[lane]) < 0.7 * a.absoluteSketch[lane]) {
            ++informativeLaneCount;
            matchingLaneCount += absoluteChange > sumChange - tolerance;
        }
    }
    return matchingLaneCount > 0 && 3 * matchingLaneCount >= informativeLaneCount;
}

} // namespace

double computeNorm(Lanes lanes)
{
    return computeLaneDistance(lanes, lanes, 0);
}

Fingerprint subtractFingerprints(const Fingerprint& subtrahend, const Fingerprint& minuend)
{
    Fingerprint change{.nonFiniteCount = minuend.nonFiniteCount};
    std::ranges::transform(minuend.sketch, subtrahend.sketch, change.sketch.begin(), std::minus());
    change.norm = static_cast<float>(computeNorm(change.sketch));
    return change;
}

Distance Distance::fromFingerprints(const Fingerprint& a, const Fingerprint& b, SketchSet sketchSet, double minNorm)
{
    if ((a.nonFiniteCount > 0) != (b.nonFiniteCount > 0)) {
        return {.relativeError = nonFiniteError};
    }
    const double norm = std::max({static_cast<double>(a.norm), static_cast<double>(b.norm), minNorm});
    const double lengthA = computeNorm(a.sketch);
    const double gap = computeLaneDistance(a.sketch, b.sketch);
    if (!(norm > 0) || !std::isfinite(norm + gap)) {
        return {};
    }
    // A component that all rows share sums to more than the norm, and so does an error in it.
    Distance distance{.relativeError = gap / std::max({norm, lengthA, computeNorm(b.sketch)})};
    if (sketchSet >= SketchSet::WithAbsolute) {
        // Correlated errors grow with the row count, and independent ones with its square root: use the geometric mean.
        const double length = std::max({norm, computeNorm(a.absoluteSketch), computeNorm(b.absoluteSketch)});
        constexpr double storageEpsilon = 2e-7;
        // A common factor is known from the norms, and would count with the row count here.
        const double normRatio = a.norm > 0 && b.norm > 0 ? static_cast<double>(b.norm) / a.norm : 1;
        const double absoluteGap = std::min(computeLaneDistance(a.absoluteSketch, b.absoluteSketch),
                                            computeLaneDistance(a.absoluteSketch, b.absoluteSketch, normRatio));
        distance.relativeError =
            std::max({distance.relativeError, std::abs(static_cast<double>(b.norm) - a.norm) / norm - storageEpsilon,
                      (absoluteGap - storageEpsilon * length) / std::sqrt(norm * length)});
    }
    if (sketchSet >= SketchSet::WithOrder) {
        distance.relativeError =
            std::max(distance.relativeError, computeLaneDistance(a.orderSketch, b.orderSketch) / norm);
    }
    if (gap > 0 && lengthA > 0) {
        double product = 0;
        for (std::size_t lane = 0; lane < Fingerprint::laneCount; ++lane) {
            product += static_cast<double>(a.sketch[lane]) * b.sketch[lane];
        }
        distance.ratio = product / (lengthA * lengthA);
        // If one or two elements dominate the tensor, every error appears both scaled and sparse.
        const bool isDense = computeTopTwoFraction(Fingerprint().sketch, a.sketch) < 0.95;
        distance.isScaled = isDense && computeLaneDistance(a.sketch, b.sketch, distance.ratio) <
                                           0.1 * std::min(gap, computeNorm(b.sketch));
        if (distance.isScaled) {
            distance.relativeError = std::min(distance.relativeError,
                                              std::abs(distance.ratio - 1) / std::max(1.0, std::abs(distance.ratio)));
        }
        distance.isSparse = (isDense && computeTopTwoFraction(a.sketch, b.sketch) > 0.99) ||
                            (sketchSet >= SketchSet::WithAbsolute && isInOneRow(a, b, gap));
    }
    return distance;
}

} // namespace rundiff::tracing
