// The trials and the result of a bisection.
#pragma once

#include "core/compare/comparison.h"

namespace rundiff {

struct BisectTrial {
    /// The run's name; empty if it could not start.
    std::string runName;
    /// The differences that the trial applied, as display text.
    std::string description;
    /// Empty if the run failed before it had a verdict.
    std::optional<Verdict> verdict;
    /// The run was stored by an earlier bisection.
    bool isReused = false;
};

struct BisectResult {
    enum class Outcome { Found, NoDivergence, Undecided };

    Outcome outcome = Outcome::Undecided;
    std::string summary;
    std::vector<Difference> minimalDifferences;
    /// The name of the run that applies only `minimalDifferences`, and its divergence point.
    std::string reproducingRun;
    std::optional<DivergencePoint> divergence;
    std::vector<std::string> notes;
};

struct BisectState {
    std::vector<Difference> candidates;
    /// The completed trials, in order.
    std::vector<BisectTrial> trials;
    /// The estimated total, assuming that a single difference causes the divergence.
    std::size_t expectedTrialCount = 0;
    /// The description of the running trial.
    std::string currentTrialDescription;
    std::optional<BisectResult> result;
};

} // namespace rundiff
