// The differences between two runs that a rerun can apply.
#pragma once

#include "core/compare/comparison.h"

namespace rundiff {

struct BisectCandidate {
    /// Its key is a setting's name, or "script".
    Difference difference;
    /// The changes that apply B's value to a rerun of A, and A's value to a rerun of B.
    Properties changesToB;
    Properties changesToA;
    /// The candidate is B's entire command, so a trial that includes it is a rerun of B.
    bool isCommand = false;
};

struct CandidateSet {
    /// Individual settings come first, then whole environments and commands, then settings that change the RNG stream.
    std::vector<BisectCandidate> candidates;
    /// The names of the differences that no rerun can apply.
    std::vector<std::string> inapplicableNames;
};

/// With `usesSameSeed`, all trials get the same seed, so seeds are not candidates. Throws Error unless `a` and `b` are
/// runs of the same recipe or both are commands.
CandidateSet findBisectCandidates(const RunInfo& a, const RunInfo& b, bool usesSameSeed);

} // namespace rundiff
