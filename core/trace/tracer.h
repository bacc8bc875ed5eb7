// Fingerprints the tensors of a training process, and writes its trace to its journal.
#pragma once

#include "core/fingerprint/queue.h"
#include "core/trace/stepassembler.h"

#include <deque>

namespace rundiff {

/// An update consists of: Init records of its initial weights; one or more passes, each with Data, Forward and Backward
/// records and then endPass(); Gradient records; Update records and options; endUpdate(). A step has one update per
/// optimizer. An evaluation is recorded like a pass, and ends with endEvaluation(). Not thread-safe. Throws Error if
/// fingerprinting or writing fails.
class Tracer {
public:
    /// Identifies a submitted tensor until the next end…() call.
    using FingerprintHandle = std::int64_t;

    /// The first and the last step.
    using StepRange = std::pair<std::int64_t, std::int64_t>;

    struct TensorItem {
        std::uint32_t site = 0;
        std::uint8_t flags = 0;
        TensorView tensor;
    };

    /// `fullTraceRange` is the setting `trace_steps`. `journal` must outlive the tracer.
    Tracer(journal::Writer& journal, std::optional<StepRange> fullTraceRange);

    /// Call before the first update if there are several ranks.
    void setWorldSize(int rankCount);

    /// With `isSummarized`, the site's records form the summary of its phase, and must be recorded at every step. That
    /// applies to Indices, Batch, the model's Input, the outermost Outputs, Loss, Gradient and the updated Weights.
    std::uint32_t registerSite(const SiteInfo& info, bool isSummarized)
    {
        return m_assembler.registerSite(info, isSummarized);
    }

    /// Whether the next update may belong to a fully traced step. If not, only summarized sites and LossScale need
    /// records.
    bool needsFullTrace() const;

    FingerprintHandle recordTensor(const TensorItem& item);
    /// On a GPU, faster than separate calls of recordTensor().
    void recordTensors(std::span<const TensorItem> items);
    /// Records a tensor that was already submitted and is unchanged, or that was deferred.
    void recordByHandle(std::uint32_t site, std::uint8_t flags, FingerprintHandle handle);
    void recordAbsentGradient(std::uint32_t site);
    /// For a batch that is fetched now and used later: the handle stays valid until it is recorded.
    FingerprintHandle submitDeferred(const TensorView& tensor);
    /// Only changes of `value` are stored.
    void recordScalar(std::uint32_t site, double value)
    {
        m_openSegment.scalarRecords.push_back({.value = value, .siteIndex = site});
    }
    /// As recordScalar(), for a site with a text role.
    void recordText(std::uint32_t site, const std::string& text);

    /// Marks the end of a top-level call before the first update; see ForwardCall. Handles stay valid.
    void markForwardCall(std::int64_t sampleCount, std::uint64_t rngHash, std::uint32_t flags, bool isFullTrace);
    /// `flags` are StepSummary::Flag bits.
    void endPass(std::int64_t sampleCount, std::uint64_t rngHash, std::uint32_t flags);
    void endEvaluation();
    void endUpdate(bool beginsStep, bool isSkipped);
    /// Waits for the GPUs and writes the last step, which is flushed by the journal's next writeProgress() or
    /// writeEnd().
    void finishTrace();

private:
    struct PendingSegment {
        Segment segment;
        /// For each tensor record, its index in the queue's batch, or the negative handle of a deferred tensor.
        std::vector<FingerprintHandle> handles;
        std::vector<std::pair<FingerprintHandle, std::size_t>> deferredIndices;
    };

    bool isFullTraceStep(std::int64_t step) const;
    void addRecord(std::uint32_t site, std::uint8_t flags, const TensorRecord& shape, FingerprintHandle handle);
    FingerprintHandle submitTensors(std::span<const TensorView> tensors);
    void closeSegment(Segment::End end);
    void assembleSegments(bool shouldWait);

    journal::Writer& m_journal;
    StepAssembler m_assembler;
    FingerprintQueue m_queue;
    std::optional<StepRange> m_fullTraceRange;
    /// The number of tensor records that the initial steps may still store.
    std::int64_t m_recordBudget;
    std::int64_t m_step = -1;
    Segment m_openSegment;
    std::vector<FingerprintHandle> m_handles;
    std::vector<std::pair<FingerprintHandle, std::size_t>> m_deferredIndices;
    /// By index in the open batch.
    std::vector<TensorRecord> m_shapes;
    std::deque<PendingSegment> m_pendingSegments;
    std::map<FingerprintHandle, TensorRecord> m_deferredRecords;
    FingerprintHandle m_lastDeferredHandle = 0;
    /// The texts that the journal holds, with their keys.
    std::map<std::string, double> m_textKeys;
};

} // namespace rundiff
