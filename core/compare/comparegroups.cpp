#include "core/compare/comparegroups.h"

#include "core/base/error.h"
#include "core/compare/align/lognormalization.h"
#include "core/compare/combineverdicts.h"
#include "core/compare/config/configdiff.h"
#include "core/compare/effect/lossspike.h"
#include "core/compare/seeds/distinctseeds.h"
#include "core/compare/seeds/outlierseeds.h"
#include "core/compare/seeds/seedcomparison.h"

#include <algorithm>
#include <filesystem>
#include <set>
#include <utility>

namespace rundiff {
namespace {

namespace fs = std::filesystem;
using Group = std::span<const Run>;

/// The parent directory of all runs' sources; empty if they have different parents.
fs::path findCommonDirectory(Group group)
{
    const auto getParentDirectory = [](const Run& run) { return fs::path(run.info.source).parent_path(); };
    const bool isShared = std::ranges::all_of(
        group, [&](const Run& run) { return getParentDirectory(run) == getParentDirectory(group[0]); });
    return isShared ? getParentDirectory(group[0]) : fs::path();
}

/// The innermost directory name that differs from `otherGroup`'s, or else the first run's name and the run count.
std::string makeGroupName(Group group, Group otherGroup)
{
    if (group.size() == 1) {
        return group.front().info.name;
    }
    for (fs::path directory = findCommonDirectory(group), otherDirectory = findCommonDirectory(otherGroup);
         directory.has_filename() && otherDirectory.has_filename();
         directory = directory.parent_path(), otherDirectory = otherDirectory.parent_path()) {
        if (directory.filename() != otherDirectory.filename()) {
            return directory.filename().string() + '/';
        }
    }
    return translate("Compare", "%1 (+%2)").arg(group.front().info.name, group.size() - 1);
}

/// Excludes the keys that vary within a group, such as the seed.
std::vector<Difference> findGroupDifferences(Group a, Group b)
{
    std::set<std::string> varyingKeys;
    for (const Group group : {a, b}) {
        for (const Run& run : group.subspan(1)) {
            for (const Difference& difference : findDifferences(group.front().info, run.info)) {
                varyingKeys.insert(difference.key);
            }
        }
    }
    std::vector<Difference> differences = findDifferences(a.front().info, b.front().info);
    std::erase_if(differences, [&](const Difference& difference) { return varyingKeys.contains(difference.key); });
    return differences;
}

/// The most severe and earliest pairwise result, if every pair has a matching prefix and all or none diverge.
std::optional<Comparison> comparePairs(Group a, Group b, const CompareOptions& options)
{
    std::vector<Comparison> results;
    for (std::size_t index = 0; index < a.size(); ++index) {
        try {
            results.push_back(compareRuns(a[index], b[index], options));
        } catch (const Error&) {
            // Curves that are logged at different steps can still be compared as groups.
            return std::nullopt;
        }
        const Verdict verdict = results.back().comparedVerdict;
        if (verdict == Verdict::Undecided || results.back().basis == Basis::SinglePair ||
            (verdict == Verdict::Diverged) != (results.front().comparedVerdict == Verdict::Diverged)) {
            return std::nullopt;
        }
    }
    return std::ranges::min(results, {}, [](const Comparison& result) {
        return std::pair(-static_cast<int>(result.verdict), result.lastVerifiedStep);
    });
}

/// A duplicate run would count as two seeds with zero variance.
void rejectDuplicateRuns(Group a, Group b)
{
    std::set<std::string> ids;
    for (const Group group : {a, b}) {
        for (const Run& run : group) {
            if (!ids.insert(run.info.id).second) {
                throw Error(
                    translate("Compare", "%1 is listed twice. Pass each run only once, since each counts as one seed.")
                        .arg(run.info.name));
            }
        }
    }
}

/// For groups that each repeat one seed: the most severe result of each group's first run against the other group.
Comparison compareReruns(Group a, Group b, const CompareOptions& options)
{
    Comparison worstResult = compareRuns(a.front(), b.front(), options);
    for (std::size_t index = 1; index + 1 < a.size() + b.size() && worstResult.verdict != Verdict::Diverged; ++index) {
        Comparison result = index < b.size() ? compareRuns(a.front(), b[index], options)
                                             : compareRuns(a[index + 1 - b.size()], b.front(), options);
        if (result.verdict > worstResult.verdict) {
            worstResult = std::move(result);
        }
    }
    return worstResult;
}

std::optional<std::vector<Run>> removeGroupPlaceholders(Group group)
{
    std::optional<std::vector<Run>> runs;
    for (std::size_t index = 0; index < group.size(); ++index) {
        if (std::optional<Run> normalizedRun = removeNanPlaceholders(group[index])) {
            (runs ? *runs : runs.emplace(group.begin(), group.end()))[index] = std::move(*normalizedRun);
        }
    }
    return runs;
}

Comparison compareNormalizedGroups(Group a, Group b, const CompareOptions& options)
{
    rejectDuplicateRuns(a, b);
    if (const auto pairedResult =
            a.size() == b.size() && mayShareSeed(a.front(), b.front()) ? comparePairs(a, b, options) : std::nullopt) {
        return *pairedResult;
    }
    std::vector<const Run*> seedsA = selectDistinctSeeds(a);
    std::vector<const Run*> seedsB = selectDistinctSeeds(b);
    if (seedsA.size() + seedsB.size() == 2) {
        return compareReruns(a, b, options);
    }
    requireSameStepUnit(a.front(), b.front());
    Comparison baseSummary{.a = makeGroupName(a, b), .b = makeGroupName(b, a)};
    storeDifferences(findGroupDifferences(a, b), baseSummary);
    SeedTableCache tableCache;
    auto [summary, result] = compareSeeds(seedsA, seedsB, options, tableCache, baseSummary);
    seedsA.insert(seedsA.end(), seedsB.begin(), seedsB.end());
    const EvidenceGate gate{a, b, options, findOutlierSeeds(a, b, seedsA, summary, tableCache)};
    Comparison comparison = combineVerdicts({.seeds = std::move(result)}, gate, std::move(summary));
    comparison.spike = findLossSpike(a, b, comparison);
    return comparison;
}

} // namespace

Comparison compareGroups(Group a, Group b, const CompareOptions& options)
{
    const std::optional<std::vector<Run>> normalizedA = removeGroupPlaceholders(a);
    const std::optional<std::vector<Run>> normalizedB = removeGroupPlaceholders(b);
    return compareNormalizedGroups(normalizedA ? Group(*normalizedA) : a, normalizedB ? Group(*normalizedB) : b,
                                   options);
}

} // namespace rundiff
