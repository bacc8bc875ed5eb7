#include "core/compare/trace/invariantchecks.h"

#include "core/compare/trace/textdifferences.h"
#include "core/run/fingerprintops.h"
#include "core/settings/settingnames.h"
#include "core/settings/settings.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

namespace rundiff::tracing {
namespace {

using Kind = TraceDivergence::Kind;

/// Empty for a site of another role, since a module's attribute may have the same name.
std::string_view getOptionName(const TraceSite& site)
{
    return site.role == TensorRole::Option ? std::string_view(site.slot).substr(site.slot.rfind('.') + 1)
                                           : std::string_view();
}

/// The other options select an implementation or hold scheduler state.
bool affectsUpdate(const TraceSite& site)
{
    static const std::set<std::string_view> options{"lr",        "momentum", "weight_decay", "betas0", "betas1",  "eps",
                                                    "dampening", "nesterov", "amsgrad",      "alpha",  "maximize"};
    return options.contains(getOptionName(site));
}

std::set<std::string> listParameterGroups(const Trace& trace)
{
    std::set<std::string> groups;
    for (const SiteInfo& info : trace.sites) {
        if (getOptionName(info.site) == "lr") {
            groups.insert(info.site.slot);
        }
    }
    return groups;
}

bool hasOption(const Trace& trace, std::string_view option)
{
    return std::ranges::any_of(trace.sites, [&](const SiteInfo& info) { return getOptionName(info.site) == option; });
}

/// The values of `option` at step 0 in all parameter groups, regardless of group order.
std::multiset<double> getInitialOptionValues(const Trace& trace, std::string_view option)
{
    std::multiset<double> values;
    for (const ScalarRecord& record : trace.scalarRecords) {
        if (record.step == 0 && record.rank == 0 && getOptionName(trace.sites[record.siteIndex].site) == option) {
            values.insert(record.value);
        }
    }
    return values;
}

bool hasReactiveRate(const Trace& trace)
{
    return hasOption(trace, "reactive") || std::ranges::any_of(trace.steps, [](const StepSummary& step) {
               return step.flags & StepSummary::UpdateSkipped;
           });
}

/// The first pair of differing scalar records of rank 0, from `firstStep` on, for which `isFault` is true.
template <typename Predicate>
std::optional<TraceDivergence> findFirstScalarDifference(const TracePair& pair, Kind kind, std::int64_t firstStep,
                                                         const Predicate& isFault)
{
    std::map<std::uint32_t, std::pair<double, double>> values;
    std::map<std::uint32_t, const SiteInfo*> differingSites;
    auto nextRecordA = pair.getTraceA().scalarRecords.begin();
    auto nextRecordB = pair.getTraceB().scalarRecords.begin();
    const auto applyRecord = [&](const ScalarRecord& record, bool isFromB) {
        const SiteInfo& info = (isFromB ? pair.getTraceB() : pair.getTraceA()).sites[record.siteIndex];
        if (record.rank == 0 && info.site.role == (kind == Kind::Mode ? TensorRole::Mode : TensorRole::Option)) {
            const std::uint32_t site = isFromB ? pair.mapSiteOfB(record.siteIndex) : record.siteIndex;
            auto& [a, b] = values.try_emplace(site, std::nan(""), std::nan("")).first->second;
            (isFromB ? b : a) = record.value;
            if (std::abs(a - b) > 1e-6 * std::max(std::abs(a), std::abs(b))) {
                differingSites[site] = &info;
            } else {
                differingSites.erase(site);
            }
        }
    };
    for (std::int64_t step = 0; step < pair.getStepCount(); ++step) {
        for (; nextRecordA != pair.getTraceA().scalarRecords.end() && nextRecordA->step == step; ++nextRecordA) {
            applyRecord(*nextRecordA, false);
        }
        for (; nextRecordB != pair.getTraceB().scalarRecords.end() && nextRecordB->step == step; ++nextRecordB) {
            applyRecord(*nextRecordB, true);
        }
        for (auto it = differingSites.begin(); step >= firstStep && it != differingSites.end(); ++it) {
            const auto [a, b] = values[it->first];
            if (isFault(*it->second, step, a, b)) {
                return TraceDivergence{kind, {step, {}, a, b, it->second->site.phase}, *it->second};
            }
        }
    }
    return std::nullopt;
}

std::int64_t computeMedianSampleCount(const Trace& trace, std::int64_t stepCount)
{
    std::vector<std::int64_t> sampleCounts;
    for (const StepSummary& step : std::span(trace.steps).first(std::min<std::int64_t>(stepCount, 1000))) {
        sampleCounts.push_back(step.sampleCount);
    }
    std::ranges::nth_element(sampleCounts, sampleCounts.begin() + std::ssize(sampleCounts) / 2);
    return sampleCounts[sampleCounts.size() / 2];
}

/// Without a data loader the sample count is inferred from a presumed batch axis, so the element count must confirm it.
bool hasElementCountMismatch(const TracePair& pair)
{
    const StepTensors data = pair.readStep(0, 1, Phase::Data);
    const auto countElements = [](const TensorComparison::Side& side) {
        std::int64_t count = 0;
        for (const TensorRecord* record : side.records) {
            count += record->rowCount * record->width;
        }
        return count;
    };
    return std::ranges::any_of(data.tensors, [&](const TensorComparison& tensor) {
        return countElements(tensor.a) != countElements(tensor.b);
    });
}

} // namespace

std::optional<std::int64_t> findEpochRepeat(const Trace& trace)
{
    const auto getBatchHash = [](const StepSummary& step) {
        return step.indices.hash != 0 ? step.indices.hash : step.getPhase(Phase::Data).hash;
    };
    const std::span<const StepSummary> steps = trace.steps;
    // A single small batch can recur by chance, but a sequence of them does not.
    constexpr std::int64_t minSampleCount = 32;
    for (std::size_t first = 1; first < steps.size() && getBatchHash(steps[0]) != 0; ++first) {
        std::int64_t sampleCount = 0;
        for (std::size_t index = first;
             index < steps.size() && getBatchHash(steps[index]) == getBatchHash(steps[index - first]); ++index) {
            sampleCount += std::max<std::int64_t>(steps[index].sampleCount, 1);
            if (sampleCount >= minSampleCount) {
                return first;
            }
        }
    }
    return std::nullopt;
}

std::optional<std::int64_t> findPersistentFlags(const Trace& trace, std::uint32_t flags)
{
    const auto hasFlags = [&](const StepSummary& step) { return (step.flags & flags) == flags; };
    const auto first = std::ranges::find_if(trace.steps, hasFlags);
    const bool isPersistent = 2 * std::count_if(first, trace.steps.end(), hasFlags) > trace.steps.end() - first;
    return isPersistent ? std::optional(first - trace.steps.begin()) : std::nullopt;
}

bool isModelParallel(const RunInfo& run)
{
    return getSettingOrNull(run.settings, setting::modelParallel) == Value(true);
}

std::optional<TraceDivergence> findOneSidedFault(const TracePair& pair)
{
    std::optional<TraceDivergence> earliestFault;
    const auto checkCondition = [&](Kind kind, Phase phase, const auto& findFirstStep) {
        const std::optional<std::int64_t> a = findFirstStep(pair.getTraceA());
        const std::optional<std::int64_t> b = findFirstStep(pair.getTraceB());
        const DivergencePoint location{.step = b.value_or(a.value_or(0)), .phase = phase};
        if (a.has_value() != b.has_value() && location.step < pair.getStepCount() &&
            (!earliestFault || isEarlier(location, earliestFault->location))) {
            earliestFault = TraceDivergence{.kind = kind, .location = location, .isInB = b.has_value()};
        }
    };
    const auto makeFlagFinder = [](std::uint32_t flags) {
        return [=](const Trace& trace) { return findPersistentFlags(trace, flags); };
    };
    checkCondition(Kind::RanksShareData, Phase::Data, makeFlagFinder(StepSummary::RanksShareData));
    checkCondition(Kind::RanksShareRngState, Phase::Forward,
                   makeFlagFinder(StepSummary::RanksShareRngState | StepSummary::RngUsedInPass));
    checkCondition(Kind::RanksOutOfSync, Phase::Gradient,
                   makeFlagFinder(StepSummary::GradientsOutOfSync | StepSummary::WeightsOutOfSync));
    // If both runs have the same data at that step, the repetition is intended, even if one ends before it is detected.
    const std::optional<std::int64_t> repeatStep =
        std::max(findEpochRepeat(pair.getTraceA()), findEpochRepeat(pair.getTraceB()));
    if (repeatStep && *repeatStep < pair.getStepCount() &&
        computeRelativeDistance(pair.getTraceA().steps[*repeatStep].getPhase(Phase::Data),
                                pair.getTraceB().steps[*repeatStep].getPhase(Phase::Data)) > 1e-5) {
        checkCondition(Kind::EpochRepeats, Phase::Data, findEpochRepeat);
    }
    return earliestFault;
}

std::optional<TraceDivergence> findTieFault(const TracePair& pair)
{
    for (const TextDifferenceInterval& interval : listTextDifferenceIntervals(pair)) {
        const auto& [info, step, a, b] = interval.difference;
        const auto isTied = [](const std::string& text) { return text.starts_with("tied to "); };
        if (info.site.role == TensorRole::Structure && isTied(a) != isTied(b)) {
            const DivergencePoint location{
                .step = step, .phase = step == 0 ? Phase::Init : Phase::Update, .module = info.site.module};
            return TraceDivergence{.kind = Kind::Structure, .location = location, .site = info, .isInB = isTied(a)};
        }
    }
    return std::nullopt;
}

std::optional<TraceDivergence> findBatchSizeFault(const TracePair& pair)
{
    const auto a = static_cast<double>(computeMedianSampleCount(pair.getTraceA(), pair.getStepCount()));
    const auto b = static_cast<double>(computeMedianSampleCount(pair.getTraceB(), pair.getStepCount()));
    const StepSummary& firstA = pair.getTraceA().steps.front();
    const StepSummary& firstB = pair.getTraceB().steps.front();
    // Batches with a token budget have varying sample counts.
    const bool isConstantSize =
        static_cast<double>(firstA.sampleCount) == a && static_cast<double>(firstB.sampleCount) == b;
    const bool sizesDiffer = a > 0 && b > 0 && std::abs(std::log(b / a)) > (isConstantSize ? 0.05 : 0.3);
    if (!sizesDiffer || ((firstA.indices.hash == 0 || firstB.indices.hash == 0) && !hasElementCountMismatch(pair))) {
        return std::nullopt;
    }
    return TraceDivergence{Kind::BatchSize, {0, {}, a, b, Phase::Data}};
}

std::optional<TraceDivergence> findValidationSizeFault(const TracePair& pair, std::int64_t step,
                                                       const TensorComparison& tensor)
{
    const std::int64_t extraRowCount = tensor.b.rowCount - tensor.a.rowCount;
    const int rankCount = (extraRowCount > 0 ? pair.getTraceB() : pair.getTraceA()).rankCount;
    if (extraRowCount == 0 || std::abs(extraRowCount) >= rankCount) {
        return std::nullopt;
    }
    return TraceDivergence{.kind = Kind::ValidationSize,
                           .location = {step,
                                        {},
                                        static_cast<double>(tensor.a.rowCount),
                                        static_cast<double>(tensor.b.rowCount),
                                        Phase::Eval},
                           .isInB = extraRowCount > 0};
}

std::optional<TraceDivergence> findOptionFault(const TracePair& pair, double compensation,
                                               std::int64_t lastVerifiedStep, bool allowManualRates)
{
    if (listParameterGroups(pair.getTraceA()) != listParameterGroups(pair.getTraceB())) {
        return std::nullopt;
    }
    bool isReactive = hasReactiveRate(pair.getTraceA()) || hasReactiveRate(pair.getTraceB());
    // PyTorch's schedulers set initial_lr.
    const bool isManualSchedule =
        allowManualRates && !hasOption(pair.getTraceA(), "initial_lr") && !hasOption(pair.getTraceB(), "initial_lr");
    bool areGroupsReordered = false;
    return findFirstScalarDifference(
        pair, Kind::Option, 0, [&](const SiteInfo& info, std::int64_t step, double a, double b) {
            const std::string_view option = getOptionName(info.site);
            // A learning rate that a script changes directly after an evaluation may depend on its result.
            isReactive |= isManualSchedule && option == "lr" && step > 0 &&
                          pair.getTraceA().steps[step - 1].getPhase(Phase::Eval).hash != 0 &&
                          pair.getTraceB().steps[step - 1].getPhase(Phase::Eval).hash != 0;
            areGroupsReordered |=
                step == 0 && lastVerifiedStep >= 0 &&
                getInitialOptionValues(pair.getTraceA(), option) == getInitialOptionValues(pair.getTraceB(), option);
            const bool sameWeights = pair.getTraceA().steps[step].getPhase(Phase::Update).hash ==
                                     pair.getTraceB().steps[step].getPhase(Phase::Update).hash;
            const bool isCompensated =
                compensation != 1 && std::abs(std::abs(std::log(b / a)) - std::abs(std::log(compensation))) < 1e-5;
            return affectsUpdate(info.site) && !sameWeights && !isCompensated && !areGroupsReordered &&
                   (!isReactive || step <= lastVerifiedStep + 1);
        });
}

std::optional<TraceDivergence> findModeFault(const TracePair& pair, std::int64_t lastVerifiedStep)
{
    std::optional<TraceDivergence> divergence = findFirstScalarDifference(
        pair, Kind::Mode, lastVerifiedStep + 1, [&](const SiteInfo& info, std::int64_t step, double, double) {
            const StepSummary& a = pair.getTraceA().steps[step];
            const StepSummary& b = pair.getTraceB().steps[step];
            const bool hasEvaluation = a.getPhase(Phase::Eval).hash != 0 && b.getPhase(Phase::Eval).hash != 0;
            if (info.className.find("BatchNorm") != std::string::npos) {
                return info.site.phase == Phase::Forward || hasEvaluation;
            }
            // Dropout with p = 0 uses no random numbers in either mode.
            return info.site.phase == Phase::Forward && info.className.find("Drop") != std::string::npos &&
                   ((a.flags ^ b.flags) & StepSummary::RngUsedInPass);
        });
    if (divergence) {
        divergence->location.module = divergence->site.site.module;
    }
    return divergence;
}

double computeInitialRateRatio(const TracePair& pair)
{
    const auto getInitialRate = [](const Trace& trace) {
        const auto it = std::ranges::find_if(trace.scalarRecords, [&](const ScalarRecord& record) {
            const TraceSite& site = trace.sites[record.siteIndex].site;
            return getOptionName(site) == "lr" && record.value > 0;
        });
        return it == trace.scalarRecords.end() ? 1 : it->value;
    };
    return getInitialRate(pair.getTraceB()) / getInitialRate(pair.getTraceA());
}

} // namespace rundiff::tracing
