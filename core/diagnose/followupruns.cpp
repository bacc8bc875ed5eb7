#include "core/diagnose/followupruns.h"

#include "core/compare/trace/tracecomparison.h"
#include "core/settings/settingnames.h"

#include <algorithm>

namespace rundiff {
namespace {

/// Seeds per side; 0 if more seeds would not help.
int getRequiredSeedCount(const Comparison& comparison)
{
    // The error rates of the group test were measured at this group size.
    constexpr int defaultSeedCount = 5;
    if (comparison.undecidedReason == UndecidedReason::TooFewSeeds) {
        return comparison.metrics.at(comparison.decisiveMetricIndex).seeds->requiredSeedCount;
    }
    const bool mayBeSeedVariance = comparison.undecidedReason == UndecidedReason::NoMatchingPrefix ||
                                   comparison.undecidedReason == UndecidedReason::DriftBeyondNoise ||
                                   (comparison.basis == Basis::SinglePair && comparison.verdict == Verdict::Diverged);
    return mayBeSeedVariance ? defaultSeedCount : 0;
}

} // namespace

std::vector<RerunSuggestion> suggestFollowUpReruns(std::span<const Run> a, std::span<const Run> b,
                                                   const Comparison& comparison)
{
    const bool hasUnverifiedOption = comparison.undecidedReason == UndecidedReason::MissingEvidence &&
                                     comparison.missingEvidence.front().kind == MissingEvidence::Kind::UnverifiedOption;
    // Lockstep only removes drift, so a second rerun adds nothing. A recipe does not support it.
    const bool canUseLockstep = comparison.basis == Basis::Trace && !comparison.trace->isLockstep &&
                                comparison.undecidedReason != UndecidedReason::LateFirstDifference &&
                                a.front().info.recipe.empty() && b.front().info.recipe.empty();
    if (canUseLockstep && (comparison.comparedVerdict == Verdict::Undecided || hasUnverifiedOption)) {
        return {{.runName = comparison.b, .lockstep = true, .leaderName = comparison.a}};
    }
    std::int64_t nextSeed = 1;
    for (const std::span group : {a, b}) {
        for (const Run& run : group) {
            const auto seedEntry = run.info.settings.find(setting::seed);
            const auto* runSeed =
                seedEntry == run.info.settings.end() ? nullptr : std::get_if<std::int64_t>(&seedEntry->second);
            // Skip large seeds, taken from a clock or a hash: a collision with a small one is unlikely.
            constexpr std::int64_t maxSequentialSeed = 1'000'000;
            nextSeed = runSeed && *runSeed < maxSequentialSeed ? std::max(nextSeed, *runSeed + 1) : nextSeed;
        }
    }
    std::vector<RerunSuggestion> reruns;
    for (const auto& [group, runCount] : {std::pair(a, comparison.runCountA), std::pair(b, comparison.runCountB)}) {
        if (const int missingSeedCount = getRequiredSeedCount(comparison) - static_cast<int>(runCount);
            missingSeedCount > 0) {
            const RunInfo& run = group.front().info;
            reruns.push_back({.runName = run.name,
                              .changes = {{setting::seed, nextSeed}},
                              .seedCount = missingSeedCount,
                              .needsCommand = run.recipe.empty() && run.command.arguments.empty()});
            // The group test assumes independent groups, so they get disjoint seeds.
            nextSeed += missingSeedCount;
        }
    }
    return reruns;
}

} // namespace rundiff
