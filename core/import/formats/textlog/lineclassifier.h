// Classifies each line kind of a text log: whether it is training output, and what its counter means.
#pragma once

#include "core/import/formats/textlog/linestore.h"

namespace rundiff {

struct KindRole {
    enum class Counter {
        None,
        /// LineRow::count is a step or a batch of the training.
        Count,
        /// LineRow::index is a step or a batch of the training.
        Index,
        /// LineRow::count is a batch of an evaluation.
        EvaluationBatch,
    };

    /// The lines of the lowest rank, as indices into the kind's `rows`. Empty for configuration and prose.
    std::vector<std::uint32_t> indices;
    std::int32_t rank = 0;
    Counter counter = Counter::None;

    bool hasStep() const { return counter == Counter::Count || counter == Counter::Index; }
};

/// One entry for each of the store's kinds.
std::vector<KindRole> classifyKinds(const LineStore& store);

} // namespace rundiff
