// Assigns a step and an epoch to each line of a text log.
#pragma once

#include "core/import/formats/textlog/lineclassifier.h"

namespace rundiff {

/// The positions of the used lines of one kind. The vectors have equal lengths.
struct KindPositions {
    /// Indices into the kind's `rows` and `values`.
    std::vector<std::uint32_t> indices;
    /// The line's own value, or else the latest preceding one, or else missingCount.
    std::vector<std::int64_t> steps;
    std::vector<std::int64_t> epochs;
    /// The counters' names. Empty if the kind is not on that axis.
    std::string stepAxis;
    std::string epochAxis;
    bool hasOwnStep = false;
    std::int32_t rank = 0;
    /// The lines count an evaluation's batches, and `indices` has the last of each evaluation.
    bool isEvaluationProgress = false;
    /// The line numbers of two batches of one such evaluation.
    std::optional<std::pair<std::uint32_t, std::uint32_t>> batchLines;
    /// The line numbers around the first reset of a counter whose epoch or epoch length the log does not give.
    std::optional<std::pair<std::uint32_t, std::uint32_t>> resetLines;
    /// Each line precedes a line with a step, and is assigned that step.
    bool takesFollowingStep = false;
};

/// One entry for each of the store's kinds. Configuration, prose and headings have empty `indices`.
std::vector<KindPositions> assignPositions(const LineStore& store, std::vector<KindRole> roles);

} // namespace rundiff
