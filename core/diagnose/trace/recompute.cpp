// recompute_differs: activation checkpointing recomputes another output than the forward pass produced.
#include "core/compare/trace/tracethresholds.h"
#include "core/diagnose/trace/rules.h"
#include "core/diagnose/trace/ruletext.h"

#include <algorithm>
#include <cmath>

namespace rundiff::rules {
namespace {

struct RecomputationMismatch {
    const TensorRecord* record = nullptr;
    double relativeError = 0;
    bool usesRng = false;
};

/// Compares `recomputed` with the closest forward output of its module, which may be called several times.
RecomputationMismatch compareWithForwardPass(const Trace& trace, const TensorRecord& recomputed)
{
    const TraceSite& site = trace.sites[recomputed.siteIndex].site;
    std::optional<RecomputationMismatch> closest;
    for (const TensorRecord& record : trace.getTensorRecords(recomputed.step)) {
        const TraceSite& other = trace.sites[record.siteIndex].site;
        if (other.role == TensorRole::Output && other.phase == Phase::Forward && record.rank == recomputed.rank &&
            other.module == site.module && other.slot.substr(0, other.slot.find('#')) == site.slot &&
            record.width == recomputed.width && record.rowCount == recomputed.rowCount) {
            const double error = tracing::Distance::fromFingerprints(record.fingerprint, recomputed.fingerprint,
                                                                     tracing::Distance::SketchSet::WithOrder)
                                     .relativeError;
            if (!closest || error < closest->relativeError) {
                closest = {&recomputed, error, (record.flags & TensorRecord::UsesRng) != 0};
            }
        }
    }
    return closest.value_or(RecomputationMismatch());
}

/// A reentrant checkpoint's forward pass runs without gradients, and may then select other kernels.
double getRecomputationTolerance(const Run& run, std::int64_t step)
{
    const bool mayUseTf32 = run.info.hardware.contains("gpu");
    double tolerance = (mayUseTf32 ? tracing::float16Rounding : tracing::float32Rounding).tolerance;
    for (const TensorRecord& record : run.trace->getTensorRecords(step)) {
        tolerance = std::max(tolerance, tracing::getRoundingModel(record.type).tolerance);
    }
    return tolerance;
}

/// The first recomputation in `records` whose error exceeds rounding error.
std::optional<RecomputationMismatch> findRecomputationMismatch(const Run& run, std::span<const TensorRecord> records)
{
    // Each comparison scans its step. Rounding error recurs in every step, so a long run is sampled after this many.
    constexpr std::size_t exhaustiveCount = 2000;
    constexpr std::int64_t sampledStepInterval = 100;
    std::size_t comparedCount = 0;
    for (const TensorRecord& record : records) {
        if (run.trace->sites[record.siteIndex].site.role != TensorRole::Recomputation ||
            (++comparedCount > exhaustiveCount && record.step % sampledStepInterval != 0)) {
            continue;
        }
        const RecomputationMismatch mismatch = compareWithForwardPass(*run.trace, record);
        if (mismatch.relativeError > tracing::float32Rounding.tolerance &&
            mismatch.relativeError > getRecomputationTolerance(run, record.step)) {
            return mismatch;
        }
    }
    return std::nullopt;
}

Cause makeRecomputationCause(const Run& run, const RecomputationMismatch& mismatch)
{
    const TensorRecord& record = *mismatch.record;
    const std::string& module = run.trace->sites[record.siteIndex].site.module;
    Cause cause{
        .id = cause_id::recomputeDiffers,
        .summary = translate("Causes", "In %1, activation checkpointing recomputes a different output of %2.")
                       .arg(run.info.name, formatModuleName(module)),
        .evidence = {translate("Causes", "At step %1 the recomputed output has relative error %2 against the forward "
                                         "pass, so the gradients belong to another function than the loss.")
                         .arg(record.step, formatRelativeError(mismatch.relativeError))},
        .nextAction = translate("Causes", "Restore everything that the checkpointed code reads before it is "
                                          "recomputed: the RNG state (preserve_rng_state=True), custom generators, "
                                          "counters, caches and the train/eval mode.")
                          .str(),
        .location = DivergencePoint{.step = record.step,
                                    .phase = Phase::Backward,
                                    .module = module,
                                    .rank = run.trace->rankCount > 1 ? std::optional<int>(record.rank) : std::nullopt}};
    if (mismatch.usesRng) {
        cause.evidence.push_back(translate("Causes", "The module consumes random numbers.").str());
    }
    return cause;
}

} // namespace

std::optional<Cause> detectRecomputeDiffers(const Run& run)
{
    const auto mismatch = run.trace ? findRecomputationMismatch(run, run.trace->tensorRecords) : std::nullopt;
    return mismatch ? std::optional(makeRecomputationCause(run, *mismatch)) : std::nullopt;
}

std::optional<Cause> detectRecomputeDiffersInPair(const DivergenceContext& context)
{
    if (!context.isInPhase(Phase::Backward)) {
        return std::nullopt;
    }
    const auto findMismatch = [&](Side side) {
        return findRecomputationMismatch(context.getRun(side), context.getTrace(side).getTensorRecords(context.step));
    };
    const PerSide<std::optional<RecomputationMismatch>> mismatches{findMismatch(Side::A), findMismatch(Side::B)};
    if (mismatches.a.has_value() == mismatches.b.has_value()) {
        return std::nullopt;
    }
    const Side side = toSide(mismatches.b.has_value());
    Cause cause = makeRecomputationCause(context.getRun(side), *selectSide(mismatches, side));
    cause.evidence.push_back(context.describeError());
    return cause;
}

} // namespace rundiff::rules
