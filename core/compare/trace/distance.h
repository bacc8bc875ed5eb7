// Estimates the distance between two tensors from their fingerprints.
#pragma once

#include "core/run/trace.h"

namespace rundiff::tracing {

struct Distance {
    /// The sketches of a fingerprint that are comparable between the runs.
    enum class SketchSet { SumOnly, WithAbsolute, WithOrder };

    /// The relative error that represents a non-finite value on one side only.
    static constexpr double nonFiniteError = 1e3;

    /// An estimate of |B − A| divided by the larger norm, accurate to a factor of about two.
    double relativeError = 0;
    /// The least-squares factor from A to B.
    double ratio = 1;
    /// B is approximately A times `ratio`, which is not 1.
    bool isScaled = false;
    /// The error is confined to one or two lanes, as for a single element, or to a single row.
    bool isSparse = false;

    /// `minNorm` replaces a smaller norm, for tensors that may consist of rounding error only.
    static Distance fromFingerprints(const Fingerprint& a, const Fingerprint& b, SketchSet sketchSet,
                                     double minNorm = 0);
};

double computeNorm(std::span<const float> lanes);
/// The fingerprint of `minuend` − `subtrahend`, estimated from their sketches.
Fingerprint subtractFingerprints(const Fingerprint& subtrahend, const Fingerprint& minuend);

} // namespace rundiff::tracing
