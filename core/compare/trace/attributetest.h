// A numeric attribute that differs in a module rules out rounding error, however small the module's error.
#pragma once

#include "core/compare/trace/dataflow.h"
#include "core/compare/trace/textdifferences.h"

namespace rundiff::tracing {

class AttributeTest {
public:
    AttributeTest(const TracePair& pair, const ProducerTable& producers);

    /// Whether the `error` of a forward tensor originates in a producer with a differing attribute.
    bool isFault(std::int64_t step, const TensorComparison& tensor, double error, const InputSummary& inputs);
    /// The first differing attribute of a producer whose results differ, but by no more than its inputs explain.
    const std::optional<TextDifference>& getUnverifiedAttribute() const { return m_unverifiedAttribute; }

private:
    struct Candidate {
        TextDifferenceInterval interval;
        /// Null for a stale autocast cache, which affects every module with parameters.
        const Producer* producer = nullptr;
    };

    const ProducerTable& m_producers;
    std::vector<Candidate> m_candidates;
    std::optional<TextDifference> m_unverifiedAttribute;
};

} // namespace rundiff::tracing
