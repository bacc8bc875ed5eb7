// Turns the measurements of one round of passes into findings.
#pragma once

#include "core/replay/passresult.h"

namespace rundiff::replay {

struct RoundResults {
    /// A as recorded. It has no measurements.
    PassResult reference;
    /// Unset if both sides compute in fp32, or if the side fails in fp32.
    std::optional<PassResult> fp32A;
    std::optional<PassResult> fp32B;
    /// B as recorded. Unset for the check of a single run.
    std::optional<PassResult> nativeB;
};

struct ClassifierOptions {
    /// The rounding error of the runs' least precise type.
    double unit = 0;
    /// Parameters without a counterpart in A have A's values anyway, as at step 0 of equally seeded runs.
    bool hasEqualState = false;
    /// Only modules were replayed, and not the code around them.
    bool hasSelection = false;
    /// The modules that contain merged ones.
    std::vector<std::string> regions;
};

/// A finding with what later rounds need. The names are A's.
struct ClassifiedFinding {
    Finding finding;
    std::optional<std::string> owner;
    /// It points into the RoundResults. Null for a dropout probability.
    const Measurement* measurement = nullptr;
};

/// Returns at most one finding for each module and phase, in execution order.
std::vector<ClassifiedFinding> classifyMeasurements(const RoundResults& results, const ClassifierOptions& options);

} // namespace rundiff::replay
