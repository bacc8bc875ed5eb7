#include "core/trace/tracer.h"

#include <chrono>
#include <limits>
#include <utility>

namespace rundiff {
namespace {

constexpr std::int64_t initialFullTraceStepCount = 1000;
/// For all ranks together; about 400 MB.
constexpr std::int64_t tensorRecordBudget = 2'000'000;
constexpr std::size_t maxDeferredCount = 1 << 14;
constexpr Tracer::FingerprintHandle absentHandle = std::numeric_limits<Tracer::FingerprintHandle>::max();

TensorRecord makeShapeRecord(const TensorView& tensor)
{
    TensorRecord record{.rowCount = tensor.getRowCount(), .width = tensor.getWidth(), .type = tensor.type};
    if (const std::optional<ShardPosition>& shard = tensor.shard) {
        journal::setShardGroup(record, {shard->groupKey, shard->rankCount});
        record.flags |= record.width == 0 && shard->elementCount > 0 ? TensorRecord::NoGradient : 0;
        record.width = tensor.isBatched ? record.width : shard->globalElementCount;
    }
    return record;
}

double getUnixTime()
{
    return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
}

/// Steps 1500, 2000, … 9500, 10000, 15000, …
bool isPeriodicFullTraceStep(std::int64_t step)
{
    std::int64_t interval = initialFullTraceStepCount / 2;
    while (step >= 20 * interval) {
        interval *= 10;
    }
    return step > initialFullTraceStepCount && step % interval == 0;
}

} // namespace

Tracer::Tracer(journal::Writer& journal, std::optional<StepRange> fullTraceRange)
    : m_journal(journal),
      m_assembler(journal),
      m_fullTraceRange(std::move(fullTraceRange)),
      m_recordBudget(tensorRecordBudget)
{
}

void Tracer::setWorldSize(int rankCount)
{
    m_journal.writeRankCount(rankCount);
    m_recordBudget = tensorRecordBudget / std::max(rankCount, 1);
}

bool Tracer::isFullTraceStep(std::int64_t step) const
{
    // A change after an update shows in the next step's initial weights, so that step is included.
    const bool isRequested =
        m_fullTraceRange && step >= m_fullTraceRange->first && step - 1 <= m_fullTraceRange->second;
    return isRequested || (step < initialFullTraceStepCount && m_recordBudget > 0) || isPeriodicFullTraceStep(step);
}

bool Tracer::needsFullTrace() const
{
    // Whether the next update continues this step or begins the next is known only at endUpdate().
    return isFullTraceStep(m_step) || isFullTraceStep(m_step + 1);
}

Tracer::FingerprintHandle Tracer::submitTensors(std::span<const TensorView> tensors)
{
    const std::size_t firstIndex = m_queue.submitTensors(tensors);
    m_shapes.resize(firstIndex);
    for (const TensorView& tensor : tensors) {
        m_shapes.push_back(makeShapeRecord(tensor));
    }
    return static_cast<FingerprintHandle>(firstIndex);
}

void Tracer::addRecord(std::uint32_t site, std::uint8_t flags, const TensorRecord& shape, FingerprintHandle handle)
{
    TensorRecord& record = m_openSegment.tensorRecords.emplace_back(shape);
    record.siteIndex = site;
    record.flags |= flags;
    m_handles.push_back(handle);
}

Tracer::FingerprintHandle Tracer::recordTensor(const TensorItem& item)
{
    const FingerprintHandle handle = submitTensors({&item.tensor, 1});
    recordByHandle(item.site, item.flags, handle);
    return handle;
}

void Tracer::recordTensors(std::span<const TensorItem> items)
{
    std::vector<TensorView> tensors;
    tensors.reserve(items.size());
    for (const TensorItem& item : items) {
        tensors.push_back(item.tensor);
    }
    FingerprintHandle handle = submitTensors(tensors);
    for (const TensorItem& item : items) {
        recordByHandle(item.site, item.flags, handle++);
    }
}

void Tracer::recordByHandle(std::uint32_t site, std::uint8_t flags, FingerprintHandle handle)
{
    if (handle >= 0) {
        addRecord(site, flags, m_shapes.at(handle), handle);
    } else if (const auto deferredEntry = m_deferredRecords.find(handle); deferredEntry != m_deferredRecords.end()) {
        addRecord(site, flags, deferredEntry->second, handle);
    }
}

void Tracer::recordAbsentGradient(std::uint32_t site)
{
    addRecord(site, TensorRecord::NoGradient, {}, absentHandle);
}

Tracer::FingerprintHandle Tracer::submitDeferred(const TensorView& tensor)
{
    const FingerprintHandle index = submitTensors({&tensor, 1});
    m_deferredIndices.emplace_back(--m_lastDeferredHandle, index);
    m_deferredRecords[m_lastDeferredHandle] = makeShapeRecord(tensor);
    if (m_deferredRecords.size() > maxDeferredCount) {
        m_deferredRecords.erase(std::prev(m_deferredRecords.end()));
    }
    return m_lastDeferredHandle;
}

void Tracer::recordText(std::uint32_t site, const std::string& text)
{
    const auto [entry, isNew] = m_textKeys.try_emplace(text);
    if (isNew) {
        entry->second = m_journal.writeText(text);
    }
    recordScalar(site, entry->second);
}

void Tracer::markForwardCall(std::int64_t sampleCount, std::uint64_t rngHash, std::uint32_t flags, bool isFullTrace)
{
    m_openSegment.forwardCalls.push_back(
        {m_openSegment.tensorRecords.size(),
         m_openSegment.scalarRecords.size(),
         {.wallTime = getUnixTime(), .rngStateHash = rngHash, .sampleCount = sampleCount, .flags = flags},
         isFullTrace});
}

void Tracer::endPass(std::int64_t sampleCount, std::uint64_t rngHash, std::uint32_t flags)
{
    m_openSegment.step = {.rngStateHash = rngHash, .sampleCount = sampleCount, .flags = flags};
    closeSegment(Segment::End::Pass);
}

void Tracer::endEvaluation()
{
    closeSegment(Segment::End::Evaluation);
}

void Tracer::endUpdate(bool beginsStep, bool isSkipped)
{
    m_openSegment.beginsStep = beginsStep || m_step < 0;
    m_step += m_openSegment.beginsStep;
    m_openSegment.isFullTrace = isFullTraceStep(m_step);
    m_openSegment.step = {.wallTime = getUnixTime(), .flags = isSkipped ? StepSummary::UpdateSkipped : 0U};
    closeSegment(Segment::End::Update);
}

void Tracer::finishTrace()
{
    assembleSegments(true);
    m_assembler.finishStep();
}

void Tracer::closeSegment(Segment::End end)
{
    m_openSegment.end = end;
    if (end != Segment::End::Evaluation) {
        m_recordBudget -= std::ssize(m_openSegment.tensorRecords);
    }
    m_pendingSegments.push_back(
        {std::exchange(m_openSegment, {}), std::exchange(m_handles, {}), std::exchange(m_deferredIndices, {})});
    m_openSegment.tensorRecords.reserve(m_pendingSegments.back().segment.tensorRecords.size());
    m_shapes.clear();
    m_queue.closeBatch();
    assembleSegments(false);
}

void Tracer::assembleSegments(bool shouldWait)
{
    while (!m_pendingSegments.empty()) {
        const std::optional<std::vector<Fingerprint>> fingerprints = m_queue.collectBatch(shouldWait);
        if (!fingerprints) {
            return;
        }
        PendingSegment pendingSegment = std::move(m_pendingSegments.front());
        m_pendingSegments.pop_front();
        for (const auto& [handle, index] : pendingSegment.deferredIndices) {
            if (const auto deferredEntry = m_deferredRecords.find(handle); deferredEntry != m_deferredRecords.end()) {
                deferredEntry->second.fingerprint = fingerprints->at(index);
            }
        }
        for (std::size_t index = 0; index < pendingSegment.handles.size(); ++index) {
            if (const FingerprintHandle handle = pendingSegment.handles[index]; handle >= 0 && handle != absentHandle) {
                pendingSegment.segment.tensorRecords[index].fingerprint = fingerprints->at(handle);
            } else if (const auto deferredEntry = m_deferredRecords.find(handle);
                       deferredEntry != m_deferredRecords.end()) {
                pendingSegment.segment.tensorRecords[index].fingerprint = deferredEntry->second.fingerprint;
            }
        }
        for (const FingerprintHandle handle : pendingSegment.handles) {
            m_deferredRecords.erase(handle);
        }
        m_assembler.addSegment(std::move(pendingSegment.segment));
    }
}

} // namespace rundiff
