// The tests for a gap between two single runs. Each returns the gap's onset if it exceeds its limit.
#pragma once

#include "core/compare/seeds/changepoint.h"
#include "core/compare/singlepair/curvepair.h"

namespace rundiff {

struct ThresholdScale {
    /// Multiplies every allowance for seed variance.
    double factor = 1;
    /// Gaps below this fraction of the level are ignored.
    double minRelativeGap = 0;
};

/// One run regresses abruptly and permanently. Abrupt improvements (the end of a plateau) and transient spikes also
/// occur with seed variance, and are ignored.
std::optional<Onset> findJump(const CurvePair& pair, const ThresholdScale& scale);

/// The gap persistently exceeds the allowances for a delay, for noise and for a fraction of the progress.
std::optional<Onset> findPersistentGap(const CurvePair& pair, bool isValidation, const ThresholdScale& scale);

/// One run needs more steps to every level of its early progress.
std::optional<Onset> findSlowdown(const CurvePair& pair, const ThresholdScale& scale);

/// For a pair of generalization gaps: one run's changes abruptly, in either direction.
std::optional<Onset> findGeneralizationJump(const CurvePair& pair, const ThresholdScale& scale);

/// For a pair of generalization gaps: they differ persistently.
std::optional<Onset> findGeneralizationDifference(const CurvePair& pair, const ThresholdScale& scale);

struct NoiseChange {
    Onset onset;
    /// B's point-to-point noise over A's.
    double ratio = 1;
};

/// One run has more point-to-point noise from some step to its end. Requires SeedTable::noiseResolution.
std::optional<NoiseChange> findNoiseChange(const CurvePair& pair, const ThresholdScale& scale);

} // namespace rundiff
