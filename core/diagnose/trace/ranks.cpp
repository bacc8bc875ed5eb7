// ranks_out_of_sync, ranks_share_data and ranks_share_rng: invariants across the ranks of one run.
#include "core/compare/trace/invariantchecks.h"
#include "core/diagnose/trace/gradientflow.h"
#include "core/diagnose/trace/rules.h"
#include "core/diagnose/trace/ruletext.h"
#include "core/diagnose/trace/tracequeries.h"
#include "core/settings/settingnames.h"
#include "core/settings/settings.h"

#include <algorithm>

namespace rundiff::rules {
namespace {

using tracing::findPersistentFlags;

std::string describeFlaggedSteps(const Trace& trace, std::uint32_t flags, const TranslatableString& messageTemplate)
{
    const auto stepCount =
        std::ranges::count_if(trace.steps, [&](const StepSummary& step) { return (step.flags & flags) == flags; });
    return messageTemplate.arg(stepCount, trace.steps.size());
}

/// The parameters whose hash differs between ranks in `phase` of `step`.
std::vector<std::string> findOutOfSyncParameters(const Trace& trace, std::int64_t step, Phase phase)
{
    std::map<std::pair<std::uint32_t, int>, std::uint64_t> hashes;
    std::vector<std::string> names;
    for (const TensorRecord& record : trace.getTensorRecords(step)) {
        const TraceSite& site = trace.sites[record.siteIndex].site;
        if (site.phase == phase && site.role != TensorRole::Buffer &&
            hashes.try_emplace({record.siteIndex, record.updateIndex}, record.fingerprint.hash).first->second !=
                record.fingerprint.hash &&
            std::ranges::find(names, formatParameterName(site)) == names.end()) {
            names.push_back(formatParameterName(site));
        }
    }
    return names;
}

/// Excludes model-parallel ranks, which have different weights and the same data by design.
bool isDataParallel(const Run& run)
{
    return run.trace && run.trace->rankCount > 1 && !tracing::isModelParallel(run.info) &&
           (hasEqualInitialWeights(*run.trace) || !findPersistentFlags(*run.trace, StepSummary::RanksShareData));
}

Cause makeOutOfSyncCause(const Run& run, std::int64_t step)
{
    const Trace& trace = *run.trace;
    const bool hasDifferentGradients = trace.steps[step].flags & StepSummary::GradientsOutOfSync;
    const Phase phase = hasDifferentGradients ? Phase::Gradient : Phase::Update;
    Cause cause{.id = cause_id::ranksOutOfSync,
                .summary = translate("Causes", "The %1 ranks of %2 are out of sync from step %3.")
                               .arg(trace.rankCount, run.info.name, step),
                .location = DivergencePoint{.step = step, .phase = phase}};
    if (const std::vector<std::string> names = findOutOfSyncParameters(trace, step, phase); !names.empty()) {
        cause.evidence.push_back(
            (hasDifferentGradients
                 ? translate("Causes", "At step %1 the ranks apply different gradients to %2.")
                 : translate("Causes", "At step %1 the gradients match across ranks, but these parameters do not: %2."))
                .arg(step, formatTruncatedList(names)));
    }
    cause.evidence.push_back(
        describeFlaggedSteps(trace, StepSummary::WeightsOutOfSync,
                             translate("Causes", "The weights differ across ranks after %1 of %2 steps.")));
    if (!hasEqualInitialWeights(trace)) {
        cause.evidence.push_back(translate("Causes", "The ranks start from different initial weights.").str());
        cause.nextAction =
            translate("Causes", "Wrap the model in DistributedDataParallel, or broadcast the weights of rank 0.").str();
    } else if (!hasDifferentGradients) {
        cause.nextAction =
            translate("Causes", "Give every rank the same learning rate, schedule and optimizer state.").str();
    } else if (std::ranges::any_of(collectGradientFlows(trace, step),
                                   [](const auto& entry) { return entry.second.isUnused; }) &&
               getSettingOrNull(run.info.settings, setting::findUnusedParameters) == Value(false)) {
        cause.nextAction =
            translate("Causes", "DDP skips the all-reduce while it waits for gradients of unused parameters. Set "
                                "find_unused_parameters=True.")
                .str();
        cause.rerun = suggestRerunWithSetting(run, setting::findUnusedParameters, true);
    } else {
        cause.nextAction =
            translate("Causes", "Call the DDP wrapper instead of its .module, run the last micro-batch outside "
                                "no_sync(), and do not add parameters after wrapping.")
                .str();
    }
    return cause;
}

Cause makeSharedDataCause(const Run& run, std::int64_t step)
{
    return {
        .id = cause_id::ranksShareData,
        .summary = translate("Causes", "The ranks of %1 train on the same batches.").arg(run.info.name),
        .evidence = {describeFlaggedSteps(
            *run.trace, StepSummary::RanksShareData,
            translate("Causes", "The batches are bitwise identical across ranks in %1 of %2 steps."))},
        .nextAction =
            translate("Causes",
                      "Use a DistributedSampler with each process's own rank, or shard the IterableDataset by rank.")
                .str(),
        .location = DivergencePoint{.step = step, .phase = Phase::Data}};
}

constexpr std::uint32_t sharedRngFlags = StepSummary::RanksShareRngState | StepSummary::RngUsedInPass;

Cause makeSharedRngCause(const Run& run, std::int64_t step)
{
    const Trace& trace = *run.trace;
    Cause cause{
        .id = cause_id::ranksShareRng,
        .summary = translate("Causes", "The ranks of %1 sample the same dropout masks or noise.").arg(run.info.name),
        .evidence = {describeFlaggedSteps(
            trace, sharedRngFlags, translate("Causes", "The RNG state is identical across ranks in %1 of %2 steps."))},
        .nextAction = translate("Causes", "After building the model, seed each rank with seed + rank.").str(),
        .rerun = suggestRerunWithSetting(run, setting::seedPerRank, true),
        .location = DivergencePoint{.step = step, .phase = Phase::Forward}};
    const std::span<const TensorRecord> records = trace.getTensorRecords(step);
    if (const auto randomRecord = std::ranges::find_if(
            records, [](const TensorRecord& record) { return record.flags & TensorRecord::UsesRng; });
        randomRecord != records.end()) {
        cause.evidence.push_back(translate("Causes", "The first tensor that depends on the RNG is %1.")
                                     .arg(describeTensor(trace.sites[randomRecord->siteIndex].site)));
    }
    return cause;
}

} // namespace

std::optional<Cause> detectRanksOutOfSync(const Run& run)
{
    const auto step =
        isDataParallel(run) ? findPersistentFlags(*run.trace, StepSummary::WeightsOutOfSync) : std::nullopt;
    return step ? std::optional(makeOutOfSyncCause(run, *step)) : std::nullopt;
}

std::optional<Cause> detectRanksShareData(const Run& run)
{
    const auto step = isDataParallel(run) ? findPersistentFlags(*run.trace, StepSummary::RanksShareData) : std::nullopt;
    return step ? std::optional(makeSharedDataCause(run, *step)) : std::nullopt;
}

std::optional<Cause> detectRanksShareRng(const Run& run)
{
    const auto step = isDataParallel(run) ? findPersistentFlags(*run.trace, sharedRngFlags) : std::nullopt;
    return step ? std::optional(makeSharedRngCause(run, *step)) : std::nullopt;
}

std::optional<Cause> detectRanksShareDataInPair(const DivergenceContext& context)
{
    if (context.divergence.kind != tracing::TraceDivergence::Kind::RanksShareData) {
        return std::nullopt;
    }
    return makeSharedDataCause(context.getFaultyRun(), context.step);
}

std::optional<Cause> detectRanksShareRngInPair(const DivergenceContext& context)
{
    if (context.divergence.kind != tracing::TraceDivergence::Kind::RanksShareRngState) {
        return std::nullopt;
    }
    return makeSharedRngCause(context.getFaultyRun(), context.step);
}

std::optional<Cause> detectRanksOutOfSyncInPair(const DivergenceContext& context)
{
    if (context.divergence.kind == tracing::TraceDivergence::Kind::RanksOutOfSync) {
        return makeOutOfSyncCause(context.getFaultyRun(), context.step);
    }
    // Ranks that compute different updates from equal gradients first appear as a weight difference, and a
    // missing all-reduce of a few parameters as a gradient difference.
    if (context.isInPhase(Phase::Init) || context.isInPhase(Phase::Gradient) ||
        context.divergence.location.phase == Phase::Update) {
        std::optional<Cause> cause = detectOnOneSide<detectRanksOutOfSync>(context.input);
        return cause && cause->location->step == context.step ? cause : std::nullopt;
    }
    return std::nullopt;
}

} // namespace rundiff::rules
