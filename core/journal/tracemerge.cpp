#include "core/journal/tracemerge.h"

#include "core/run/fingerprintops.h"
#include "core/run/forwardonly.h"

#include <algorithm>

namespace rundiff {
namespace {

bool hasLoss(const Trace& trace)
{
    return std::ranges::any_of(trace.steps, [](const StepSummary& step) { return step.loss != 0; });
}

std::uint32_t computeRankPairFlags(const StepSummary& first, const StepSummary& second)
{
    const auto hasSameHash = [&](Phase phase) { return first.getPhase(phase).hash == second.getPhase(phase).hash; };
    std::uint32_t flags = computeSynchronizationFlags(first, second);
    const bool hasSameIndices = first.indices.hash != 0 && first.indices.hash == second.indices.hash;
    const bool hasSameData = first.getPhase(Phase::Data).hash != 0 && hasSameHash(Phase::Data);
    // Equal indices may refer to different shards of the dataset.
    flags |=
        hasSameData || (hasSameIndices && first.getPhase(Phase::Data).hash == 0) ? StepSummary::RanksShareData : 0U;
    flags |=
        first.rngStateHash != 0 && first.rngStateHash == second.rngStateHash ? StepSummary::RanksShareRngState : 0U;
    return flags;
}

StepSummary mergeRankSteps(std::span<const Trace* const> ranks, std::size_t stepIndex)
{
    const StepSummary& first = ranks.front()->steps[stepIndex];
    StepSummary mergedStep = first;
    for (const Trace* rank : ranks.subspan(1)) {
        const StepSummary& step = rank->steps[stepIndex];
        mergedStep.flags |= step.flags | computeRankPairFlags(first, step);
        mergedStep.rngStateHash = mergedStep.rngStateHash * 31 + step.rngStateHash;
        mergedStep.sampleCount += step.sampleCount;
        mergedStep.loss += step.loss;
        addShard(mergedStep.indices, step.indices);
        for (std::size_t phase = 0; phase < mergedStep.phases.size(); ++phase) {
            addShard(mergedStep.phases[phase], step.phases[phase]);
        }
    }
    const auto rankCount = static_cast<float>(ranks.size());
    for (const Phase phase : {Phase::Backward, Phase::Gradient, Phase::Update}) {
        divideFingerprint(mergedStep.getPhase(phase), rankCount);
        mergedStep.getPhase(phase).norm *= std::sqrt(rankCount);
    }
    return mergedStep;
}

using SiteIndices = std::vector<std::uint32_t>;

/// Interleaves the ranks' `items` by step, copying each once. `siteIndices` has an entry for each rank.
template <typename Item>
std::vector<Item> mergeItems(std::span<const Trace* const> ranks, std::vector<Item> Trace::* items,
                             const std::vector<SiteIndices>& siteIndices, std::int64_t stepCount)
{
    std::vector<std::span<const Item>> remainingItems;
    std::size_t itemCount = 0;
    for (const Trace* rank : ranks) {
        itemCount += remainingItems.emplace_back(rank->*items).size();
    }
    std::vector<Item> mergedItems;
    mergedItems.reserve(itemCount);
    for (std::int64_t step = 0; step < stepCount; ++step) {
        for (std::size_t rank = 0; rank < ranks.size(); ++rank) {
            for (auto& rankItems = remainingItems[rank]; !rankItems.empty() && rankItems.front().step <= step;
                 rankItems = rankItems.subspan(1)) {
                if (rankItems.front().siteIndex < siteIndices[rank].size()) {
                    Item& item = mergedItems.emplace_back(rankItems.front());
                    item.siteIndex = siteIndices[rank][item.siteIndex];
                    item.rank = static_cast<std::uint16_t>(rank);
                }
            }
        }
    }
    return mergedItems;
}

} // namespace

std::uint32_t computeSynchronizationFlags(const StepSummary& first, const StepSummary& second)
{
    // Per-rank operations after the all-reduce, such as clipping, need not be bit-identical.
    constexpr double roundingTolerance = 1e-4;
    const double gradientDistance =
        computeRelativeDistance(first.getPhase(Phase::Gradient), second.getPhase(Phase::Gradient));
    const bool hasSameWeights = first.getPhase(Phase::Update).hash == second.getPhase(Phase::Update).hash;
    return (gradientDistance > roundingTolerance ? StepSummary::GradientsOutOfSync : 0U) |
           (hasSameWeights ? 0U : StepSummary::WeightsOutOfSync);
}

void addOmission(Trace& trace, const Message& message)
{
    if (std::ranges::find(trace.omissions, message) == trace.omissions.end()) {
        trace.omissions.push_back(message);
    }
}

std::vector<std::uint32_t> mergeTraceMetadata(Trace& mergedTrace, SiteTable& siteTable, const Trace& source)
{
    SiteIndices indices;
    for (const SiteInfo& info : source.sites) {
        const auto [entry, isNew] = siteTable.try_emplace(info.site, mergedTrace.sites.size());
        if (isNew) {
            mergedTrace.sites.push_back(info);
        }
        indices.push_back(entry->second);
    }
    for (const Message& message : source.omissions) {
        addOmission(mergedTrace, message);
    }
    mergedTrace.texts.insert(source.texts.begin(), source.texts.end());
    mergedTrace.isLockstepFollower |= source.isLockstepFollower;
    return indices;
}

Trace mergeRankTraces(std::span<const Trace* const> ranks)
{
    Trace mergedTrace{.rankCount = static_cast<int>(ranks.size())};
    const std::size_t stepCount =
        std::ranges::min(ranks, {}, [](const Trace* rank) { return rank->steps.size(); })->steps.size();
    mergedTrace.steps.reserve(stepCount);
    // In a pipeline only the last stage has a loss, and it is summed over an unknown number of micro-batches.
    const bool allRanksHaveLoss = std::ranges::all_of(ranks, [](const Trace* rank) { return hasLoss(*rank); });
    for (std::size_t stepIndex = 0; stepIndex < stepCount; ++stepIndex) {
        StepSummary& step = mergedTrace.steps.emplace_back(mergeRankSteps(ranks, stepIndex));
        step.loss = allRanksHaveLoss ? step.loss / static_cast<float>(ranks.size()) : 0;
    }
    SiteTable siteTable;
    std::vector<SiteIndices> siteIndices;
    for (const Trace* rank : ranks) {
        siteIndices.push_back(mergeTraceMetadata(mergedTrace, siteTable, *rank));
    }
    mergedTrace.tensorRecords = mergeItems(ranks, &Trace::tensorRecords, siteIndices, std::ssize(mergedTrace.steps));
    mergedTrace.scalarRecords = mergeItems(ranks, &Trace::scalarRecords, siteIndices, std::ssize(mergedTrace.steps));
    return mergedTrace;
}

Series makeTraceSeries(const Trace& trace)
{
    const bool usesLoss = hasLoss(trace);
    const bool usesOutputs = isForwardOnly(trace);
    const auto getStepValue = [&](const StepSummary& step) {
        if (const FingerprintSummary& outputs = step.getPhase(Phase::Forward); usesOutputs) {
            return outputs.nonFiniteCount > 0 ? std::nanf("") : outputs.norm;
        }
        return usesLoss ? step.loss : step.getPhase(Phase::Gradient).norm;
    };
    const std::string_view trainingName = usesLoss ? traceLossName : "trace/gradient_norm";
    Series series{.name = std::string(usesOutputs ? traceOutputNormName : trainingName)};
    if (std::ranges::any_of(trace.steps, [&](const StepSummary& step) { return getStepValue(step) != 0; })) {
        series.points.reserve(trace.steps.size());
        for (const StepSummary& step : trace.steps) {
            series.points.append(std::ssize(series.points.steps), step.wallTime, getStepValue(step));
        }
    }
    return series;
}

} // namespace rundiff
