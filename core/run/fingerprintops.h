// Merges, scales and compares fingerprints.
#pragma once

#include "core/run/trace.h"

#include <algorithm>
#include <cmath>

namespace rundiff {

/// Makes `total` the fingerprint of its rows and those of `shard`. The hash is independent of the shard order.
inline void addShard(Fingerprint& total, const Fingerprint& shard)
{
    total.hash += shard.hash;
    total.norm = std::hypot(total.norm, shard.norm);
    total.nonFiniteCount += shard.nonFiniteCount;
    for (std::size_t lane = 0; lane < Fingerprint::laneCount; ++lane) {
        total.sketch[lane] += shard.sketch[lane];
        total.absoluteSketch[lane] += shard.absoluteSketch[lane];
    }
    for (std::size_t lane = 0; lane < Fingerprint::foldedLaneCount; ++lane) {
        total.orderSketch[lane] += shard.orderSketch[lane];
    }
}

inline void addShard(FingerprintSummary& total, const FingerprintSummary& shard)
{
    total.hash += shard.hash;
    total.norm = std::hypot(total.norm, shard.norm);
    total.nonFiniteCount += shard.nonFiniteCount;
    for (std::size_t lane = 0; lane < Fingerprint::foldedLaneCount; ++lane) {
        total.sketch[lane] += shard.sketch[lane];
    }
}

inline FingerprintSummary summarizeFingerprint(const Fingerprint& fingerprint)
{
    FingerprintSummary summary{fingerprint.hash, fingerprint.norm, fingerprint.nonFiniteCount};
    for (std::size_t lane = 0; lane < Fingerprint::laneCount; ++lane) {
        summary.sketch[lane % Fingerprint::foldedLaneCount] += fingerprint.sketch[lane];
    }
    return summary;
}

/// Relative to the larger norm. With four lanes, the estimate is accurate to a factor of about 3.
inline double computeRelativeDistance(const FingerprintSummary& a, const FingerprintSummary& b)
{
    if ((a.nonFiniteCount > 0) != (b.nonFiniteCount > 0)) {
        return 1;
    }
    double squaredDistance = 0;
    double squaredLength = 0;
    for (std::size_t lane = 0; lane < Fingerprint::foldedLaneCount; ++lane) {
        squaredDistance += std::pow(static_cast<double>(a.sketch[lane]) - b.sketch[lane], 2);
        squaredLength += std::pow(a.sketch[lane], 2);
    }
    return squaredDistance > 0
               ? std::sqrt(squaredDistance) / std::max<double>({a.norm, b.norm, std::sqrt(squaredLength)})
               : 0;
}

/// Leaves `hash` unchanged.
inline void divideFingerprint(FingerprintSummary& summary, float divisor)
{
    summary.norm /= divisor;
    for (float& lane : summary.sketch) {
        lane /= divisor;
    }
}

inline void divideFingerprint(Fingerprint& fingerprint, float divisor)
{
    fingerprint.norm /= divisor;
    for (const std::span<float> lanes :
         {std::span<float>(fingerprint.sketch), {fingerprint.absoluteSketch}, {fingerprint.orderSketch}}) {
        for (float& lane : lanes) {
            lane /= divisor;
        }
    }
}

} // namespace rundiff
