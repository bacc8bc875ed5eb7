#include "core/trace/stepassembler.h"

#include "core/fingerprint/queue.h"
#include "core/run/fingerprintops.h"
#include "core/trace/forwardsteps.h"

#include <algorithm>
#include <utility>

namespace rundiff {
namespace {

/// About 200 MB. Further forward calls keep only their summarized records.
constexpr std::size_t maxForwardRecordCount = 1'000'000;

/// The sign of the first element in a sketch, which recovers a scalar's value from its sketch.
float getFirstElementSign()
{
    static const float sign = [] {
        const float unitValue = 1;
        const TensorView scalar{.data = &unitValue};
        FingerprintQueue queue;
        queue.submitTensors({&scalar, 1});
        queue.closeBatch();
        return queue.collectBatch(true).value().front().sketch[0];
    }();
    return sign;
}

/// Such a record is evidence of its own: it is neither summarized nor divided by the loss scale.
bool isAuxiliaryRole(TensorRole role)
{
    return role == TensorRole::OptimizerState || role == TensorRole::Recomputation;
}

/// A weight or buffer as an evaluation reads it.
bool isEvaluationState(const TraceSite& site)
{
    return site.phase == Phase::Eval && (site.role == TensorRole::Weight || site.role == TensorRole::Buffer);
}

} // namespace

std::uint32_t StepAssembler::registerSite(const SiteInfo& info, bool isSummarized)
{
    const auto [entry, isNew] = m_siteIndices.try_emplace(info.site, m_sites.size());
    if (isNew) {
        m_sites.push_back({info});
        m_journal.writeSite(entry->second, info);
        if (info.site.role == TensorRole::Option && info.site.slot == "contains_graph") {
            m_graphOwners.insert(info.site.module);
        }
    }
    m_sites[entry->second].isSummarized |= isSummarized;
    return entry->second;
}

void StepAssembler::removeLossScale(std::vector<TensorRecord>& tensorRecords)
{
    float scale = 1;
    std::erase_if(tensorRecords, [&](const TensorRecord& record) {
        const bool isScale = m_sites.at(record.siteIndex).info.site.role == TensorRole::LossScale;
        if (isScale && record.fingerprint.norm > 0) {
            m_lossScale = scale = record.fingerprint.norm;
            m_pendingUpdate.isScaled = true;
        }
        return isScale;
    });
    for (TensorRecord& record : tensorRecords) {
        const TraceSite& site = m_sites[record.siteIndex].info.site;
        if (isAuxiliaryRole(site.role)) {
            continue;
        }
        if (record.flags & TensorRecord::LossScaled) {
            divideFingerprint(record.fingerprint, m_lossScale);
        } else if (scale != 1 && (site.phase == Phase::Backward || site.role == TensorRole::Loss)) {
            divideFingerprint(record.fingerprint, scale);
        }
    }
}

void StepAssembler::removeEqualRecomputations(std::vector<TensorRecord>& tensorRecords) const
{
    const auto isRecomputation = [&](const TensorRecord& record) {
        return getSite(record).role == TensorRole::Recomputation;
    };
    if (std::ranges::none_of(tensorRecords, isRecomputation)) {
        return;
    }
    // Any output of the module in this update may be the original: a module's calls are recomputed in reverse order,
    // and a pipeline interleaves its micro-batches' passes.
    std::set<std::pair<std::string_view, std::string_view>> slots;
    std::set<std::pair<std::string_view, std::uint64_t>> hashes;
    for (const auto* records : {&m_pendingUpdate.tensorRecords, &std::as_const(tensorRecords)}) {
        for (const TensorRecord& record : *records) {
            if (const TraceSite& site = getSite(record); site.role == TensorRole::Output) {
                slots.emplace(site.module, site.slot);
                hashes.emplace(site.module, record.fingerprint.hash);
            }
        }
    }
    std::erase_if(tensorRecords, [&](const TensorRecord& record) {
        const TraceSite& site = getSite(record);
        return isRecomputation(record) &&
               (!slots.contains({site.module, site.slot}) || hashes.contains({site.module, record.fingerprint.hash}));
    });
}

void StepAssembler::renameTotalGradients(std::vector<TensorRecord>& tensorRecords)
{
    if (m_graphOwners.empty()) {
        return;
    }
    // A graph is one autograd node, so its owner's GradInput includes the submodules' contributions. In eager mode it
    // does not, and the two must not be compared.
    for (TensorRecord& record : tensorRecords) {
        if (getSite(record).role == TensorRole::GradInput && m_graphOwners.contains(getSite(record).module)) {
            SiteInfo info = m_sites[record.siteIndex].info;
            info.site.slot.insert(0, "total.");
            record.siteIndex = registerSite(info, false);
        }
    }
}

void StepAssembler::addToSummary(const TensorRecord& record)
{
    const SiteState& siteState = m_sites[record.siteIndex];
    const TraceSite& site = siteState.info.site;
    StepSummary& step = m_step->step;
    if (!siteState.isSummarized || site.phase == Phase::Init || isAuxiliaryRole(site.role)) {
        return;
    }
    if (record.flags & TensorRecord::Sharded) {
        journal::addToShardSummaries(m_step->shardSummaries, site.phase, record);
    } else if (site.role == TensorRole::Loss) {
        step.loss += record.fingerprint.nonFiniteCount > 0 ? std::nanf("")
                                                           : record.fingerprint.sketch[0] * getFirstElementSign();
    } else {
        addShard(site.role == TensorRole::Indices ? step.indices : step.getPhase(site.phase),
                 summarizeFingerprint(record.fingerprint));
    }
}

void StepAssembler::addSegment(Segment segment)
{
    if (segment.end == Segment::End::Evaluation) {
        storeForwardCalls(segment);
        addEvaluation(segment);
        return;
    }
    m_forwardCalls = std::vector<Segment>();
    removeLossScale(segment.tensorRecords);
    removeEqualRecomputations(segment.tensorRecords);
    renameTotalGradients(segment.tensorRecords);
    for (TensorRecord& record : segment.tensorRecords) {
        // A pass that begins without gradients, as with a teacher model, is at first taken for an evaluation.
        if (!isEvaluationState(getSite(record))) {
            record.passIndex = m_passCount;
            m_pendingUpdate.tensorRecords.push_back(record);
        }
    }
    for (const ScalarRecord& scalar : segment.scalarRecords) {
        m_pendingUpdate.scalarRecords[scalar.siteIndex] = scalar.value;
    }
    StepSummary& updateSummary = m_pendingUpdate.step;
    updateSummary.rngStateHash = m_passCount == 0 ? segment.step.rngStateHash : updateSummary.rngStateHash;
    updateSummary.sampleCount += segment.step.sampleCount;
    updateSummary.flags |= segment.step.flags;
    ++m_passCount;
    if (segment.end == Segment::End::Update) {
        closeUpdate(segment);
    }
}

void StepAssembler::closeUpdate(const Segment& update)
{
    if (update.beginsStep) {
        writeStep();
        m_step = RecordGroup{.step = {.rngStateHash = m_pendingUpdate.step.rngStateHash}};
        m_isFullTrace = update.isFullTrace;
    }
    StepSummary& step = m_step->step;
    step.wallTime = update.step.wallTime;
    // A second optimizer's pass uses the same batch.
    step.sampleCount = std::max(step.sampleCount, m_pendingUpdate.step.sampleCount);
    step.flags |= m_pendingUpdate.step.flags;
    for (TensorRecord& record : m_pendingUpdate.tensorRecords) {
        record.step = m_completedStepCount;
        record.updateIndex = m_updateCount;
        // A fused optimizer is still called, and skips the update inside its kernel.
        if (m_pendingUpdate.isScaled && record.fingerprint.nonFiniteCount > 0 &&
            getSite(record).phase == Phase::Gradient && !isAuxiliaryRole(getSite(record).role)) {
            step.flags |= StepSummary::UpdateSkipped;
        }
        addToSummary(record);
        if (m_isFullTrace) {
            m_step->tensorRecords.push_back(record);
        }
    }
    for (const auto& [site, value] : m_pendingUpdate.scalarRecords) {
        m_step->scalarRecords[site] = value;
    }
    m_pendingUpdate = {};
    m_passCount = 0;
    ++m_updateCount;
}

void StepAssembler::storeForwardCalls(const Segment& segment)
{
    std::size_t tensorIndex = 0;
    std::size_t scalarIndex = 0;
    for (const ForwardCall& call : segment.forwardCalls) {
        Segment& stored = m_forwardCalls.emplace_back(
            Segment{.end = Segment::End::Update,
                    .step = call.step,
                    .beginsStep = true,
                    .isFullTrace = call.isFullTrace && m_forwardRecordCount < maxForwardRecordCount});
        for (; tensorIndex < call.tensorRecordCount; ++tensorIndex) {
            const TensorRecord& record = segment.tensorRecords.at(tensorIndex);
            const TraceSite& site = getSite(record);
            // The inputs of a pass's later calls become data.
            const bool isOutermostInput = site.role == TensorRole::Input && !m_sites[record.siteIndex].info.hasCaller;
            if (stored.isFullTrace || m_sites[record.siteIndex].isSummarized || isOutermostInput) {
                stored.tensorRecords.push_back(record);
            }
        }
        for (; scalarIndex < call.scalarRecordCount; ++scalarIndex) {
            stored.scalarRecords.push_back(segment.scalarRecords.at(scalarIndex));
        }
        m_forwardRecordCount += stored.tensorRecords.size();
    }
}

void StepAssembler::addForwardSteps()
{
    // The probe registers this site at exit. A trace that an error stops before the first pass has no steps.
    if (m_forwardCalls.empty() || !m_siteIndices.contains({Phase::Forward, TensorRole::Option, "", "forward_only"})) {
        return;
    }
    // It holds the scalars' last values, and each call has its own.
    m_pendingUpdate = {};
    for (Segment& call : std::exchange(m_forwardCalls, {})) {
        const std::map<std::uint32_t, SiteInfo> sites = mapForwardStepSites(
            call, [&](std::uint32_t siteIndex) -> const SiteInfo& { return m_sites.at(siteIndex).info; },
            [&](const TraceSite& site) { return m_siteIndices.contains(site); });
        std::erase_if(call.tensorRecords,
                      [&](const TensorRecord& record) { return !sites.contains(record.siteIndex); });
        const auto replaceSites = [&](auto& records) {
            for (auto& record : records) {
                record.siteIndex = registerSite(sites.at(record.siteIndex), m_sites[record.siteIndex].isSummarized);
            }
        };
        replaceSites(call.tensorRecords);
        replaceSites(call.scalarRecords);
        addSegment(std::move(call));
    }
}

void StepAssembler::addEvaluation(const Segment& segment)
{
    // A scalar is recorded only when it changes, so keep it even if the evaluation precedes all steps.
    for (const ScalarRecord& scalar : segment.scalarRecords) {
        const bool isEvaluationSite = m_sites.at(scalar.siteIndex).info.site.phase == Phase::Eval;
        m_pendingUpdate.scalarRecords.erase(scalar.siteIndex);
        (m_step && isEvaluationSite ? *m_step : m_pendingUpdate).scalarRecords[scalar.siteIndex] = scalar.value;
    }
    if (!m_step) {
        return;
    }
    for (TensorRecord record : segment.tensorRecords) {
        SiteState evaluationSite = m_sites[record.siteIndex];
        const bool isState = isEvaluationState(evaluationSite.info.site);
        const Phase phase = std::exchange(evaluationSite.info.site.phase, Phase::Eval);
        if ((phase != Phase::Data && phase != Phase::Forward && !isState) ||
            evaluationSite.info.site.role == TensorRole::Indices) {
            continue;
        }
        record.siteIndex = registerSite(evaluationSite.info, evaluationSite.isSummarized &&
                                                                 evaluationSite.info.site.role == TensorRole::Output);
        record.step = m_completedStepCount;
        record.updateIndex = m_updateCount;
        addToSummary(record);
        if (!m_isFullTrace) {
            continue;
        }
        const auto [entry, isNew] =
            m_evaluationRecordIndices.try_emplace({record.siteIndex, record.width}, m_step->tensorRecords.size());
        if (isNew) {
            m_step->tensorRecords.push_back(record);
        } else if (!isState) {
            m_step->tensorRecords[entry->second].rowCount += record.rowCount;
            addShard(m_step->tensorRecords[entry->second].fingerprint, record.fingerprint);
        }
    }
}

void StepAssembler::finishStep()
{
    addForwardSteps();
    writeStep();
}

void StepAssembler::writeStep()
{
    if (!m_step) {
        return;
    }
    std::vector<ScalarRecord> changedScalars;
    for (const auto& [site, value] : m_step->scalarRecords) {
        if (std::exchange(m_sites.at(site).lastScalarValue, value) != value) {
            changedScalars.push_back({m_completedStepCount, value, site});
        }
    }
    m_journal.writeShardSummaries(m_completedStepCount, m_step->shardSummaries);
    m_journal.writeStep(m_completedStepCount++, m_step->step, m_step->tensorRecords, changedScalars);
    m_step.reset();
    m_evaluationRecordIndices.clear();
    m_updateCount = 0;
}

} // namespace rundiff
