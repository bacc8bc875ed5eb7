// Assembles one rank's passes, updates and evaluations into steps, and writes them to its journal.
#pragma once

#include "core/journal/writer.h"
#include "core/run/trace.h"

#include <optional>
#include <set>

namespace rundiff {

/// Marks the end of a top-level call before the first update. If the process never trains, each such call is a step.
struct ForwardCall {
    /// The sizes of the segment's vectors at the end of the call.
    std::size_t tensorRecordCount = 0;
    std::size_t scalarRecordCount = 0;
    StepSummary step;
    bool isFullTrace = false;
};

/// The records between two of the tracer's end…() calls.
struct Segment {
    enum class End { Pass, Evaluation, Update };

    End end = End::Pass;
    std::vector<TensorRecord> tensorRecords;
    std::vector<ScalarRecord> scalarRecords;
    /// The segment's contribution to its step, except for the summaries.
    StepSummary step;
    bool beginsStep = false;
    bool isFullTrace = false;
    std::vector<ForwardCall> forwardCalls;
};

class StepAssembler {
public:
    explicit StepAssembler(journal::Writer& journal) : m_journal(journal) {}

    std::uint32_t registerSite(const SiteInfo& info, bool isSummarized);
    void addSegment(Segment segment);
    /// Writes the current step. Passes without an update are dropped. If there were only evaluations, their forward
    /// calls are written as steps.
    void finishStep();

private:
    struct SiteState {
        SiteInfo info;
        bool isSummarized = false;
        std::optional<double> lastScalarValue;
    };

    /// The records of a step, or of the update that will be added to one.
    struct RecordGroup {
        StepSummary step;
        std::vector<TensorRecord> tensorRecords;
        std::map<std::uint32_t, double> scalarRecords;
        /// Whether a loss scaler scaled the loss.
        bool isScaled = false;
        std::vector<journal::ShardSummary> shardSummaries;
    };

    const TraceSite& getSite(const TensorRecord& record) const { return m_sites.at(record.siteIndex).info.site; }
    void removeLossScale(std::vector<TensorRecord>& tensorRecords);
    /// Keeps only the Recomputation records that differ from a recorded Output.
    void removeEqualRecomputations(std::vector<TensorRecord>& tensorRecords) const;
    void renameTotalGradients(std::vector<TensorRecord>& tensorRecords);
    void storeForwardCalls(const Segment& segment);
    void addForwardSteps();
    void addEvaluation(const Segment& segment);
    void closeUpdate(const Segment& update);
    void addToSummary(const TensorRecord& record);
    void writeStep();

    journal::Writer& m_journal;
    std::vector<SiteState> m_sites;
    std::map<TraceSite, std::uint32_t> m_siteIndices;
    RecordGroup m_pendingUpdate;
    std::uint16_t m_passCount = 0;
    std::optional<RecordGroup> m_step;
    std::int64_t m_completedStepCount = 0;
    std::uint16_t m_updateCount = 0;
    bool m_isFullTrace = false;
    /// For each site and width, the index of the step's tensor record that accumulates its evaluation batches.
    std::map<std::pair<std::uint32_t, std::int64_t>, std::size_t> m_evaluationRecordIndices;
    float m_lossScale = 1;
    /// One segment for each ForwardCall, until the first training pass.
    std::vector<Segment> m_forwardCalls;
    std::size_t m_forwardRecordCount = 0;
    /// The modules whose own code is a compiled graph with traced submodules.
    std::set<std::string> m_graphOwners;
};

} // namespace rundiff
