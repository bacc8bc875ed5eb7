#include "core/diagnose/diagnose.h"

#include "core/compare/align/alignment.h"
#include "core/compare/align/lognormalization.h"
#include "core/compare/combineverdicts.h"
#include "core/compare/comparegroups.h"
#include "core/diagnose/followupruns.h"
#include "core/diagnose/replay/replaycauses.h"
#include "core/diagnose/ruletable.h"

#include "core/base/message.h"

#include <algorithm>
#include <utility>

namespace rundiff {
namespace {

using RunGroup = std::span<const Run>;

bool containsCause(const std::vector<Cause>& causes, const std::string& id)
{
    return std::ranges::find(causes, id, &Cause::id) != causes.end();
}

void addCause(std::vector<Cause>& causes, std::optional<Cause> cause)
{
    if (!cause || containsCause(causes, cause->id)) {
        return;
    }
    if (cause->rerun) {
        cause->advice = std::exchange(cause->nextAction, formatRerunCommand(*cause->rerun));
    }
    causes.push_back(std::move(*cause));
}

/// The first cause that `rule` returns, if it returns one for a majority of the run pairs.
std::optional<Cause> findMajorityCause(rules::PairRule rule, RunGroup a, RunGroup b, const Comparison& comparison)
{
    const std::size_t pairCount = std::max(a.size(), b.size());
    std::vector<Cause> matches;
    for (std::size_t index = 0; index < pairCount && 2 * (matches.size() + pairCount - index) > pairCount; ++index) {
        if (auto cause = rule({a[index % a.size()], b[index % b.size()], comparison})) {
            matches.push_back(std::move(*cause));
        }
    }
    if (2 * matches.size() <= pairCount) {
        return std::nullopt;
    }
    if (pairCount > 1) {
        matches.front().evidence.push_back(
            translate("Causes", "Detected in %1 of %2 run pairs.").arg(matches.size(), pairCount));
    }
    return matches.front();
}

std::vector<Cause> applyRunRules(const Run& run)
{
    std::vector<Cause> causes;
    for (const rules::RunRule rule : rules::getRunRules()) {
        addCause(causes, rule(run));
    }
    return causes;
}

Diagnosis applyRules(RunGroup a, RunGroup b, Comparison comparison)
{
    Diagnosis diagnosis{.comparison = std::move(comparison), .sharedCauses = applyRunRules(b.front())};
    for (const rules::PairRuleEntry& row : rules::getPairRules()) {
        if (diagnosis.comparison.comparedVerdict >= row.minVerdict) {
            addCause(diagnosis.causes, findMajorityCause(row.rule, a, b, diagnosis.comparison));
        }
    }
    const std::vector<Cause> causesInA =
        diagnosis.sharedCauses.empty() ? std::vector<Cause>() : applyRunRules(a.front());
    std::erase_if(diagnosis.sharedCauses, [&](const Cause& cause) {
        return !containsCause(causesInA, cause.id) || containsCause(diagnosis.causes, cause.id);
    });
    replay::applyReplayToCauses(a.front(), b.front(), diagnosis);
    diagnosis.replayCommand = replay::suggestReplayCommand(a.front(), b.front(), diagnosis.comparison);
    diagnosis.followUpReruns = suggestFollowUpReruns(a, b, diagnosis.comparison);
    return diagnosis;
}

bool hasMetric(const Run& run)
{
    return std::ranges::any_of(
        run.series, [](const Series& series) { return findFirstMeasuredRow(series) < series.points.size(); });
}

/// Runs without metrics must neither pass nor prevent the comparison of the other seeds.
Diagnosis diagnoseWithoutEmptyRuns(RunGroup a, RunGroup b, const CompareOptions& options)
{
    std::vector<Run> nonEmptyA;
    std::vector<Run> nonEmptyB;
    std::vector<Run> emptyRuns;
    std::ranges::partition_copy(b, std::back_inserter(nonEmptyB), std::back_inserter(emptyRuns), hasMetric);
    std::ranges::partition_copy(a, std::back_inserter(nonEmptyA), std::back_inserter(emptyRuns), hasMetric);
    Diagnosis diagnosis = diagnoseGroups(nonEmptyA, nonEmptyB, options);
    applyEvidenceGateToEmptyRuns(emptyRuns, diagnosis.comparison);
    return diagnosis;
}

} // namespace

std::vector<Cause> checkRun(const Run& run)
{
    std::vector<Cause> causes = applyRunRules(run);
    // Not in the rule table, because a comparison reports the failed status as missing evidence.
    if (causes.empty() && run.info.status == RunStatus::Failed) {
        Cause& cause = causes.emplace_back(
            Cause{.id = cause_id::runFailed,
                  .summary = translate("Verdict", "%1 failed after step %2.").arg(run.info.name, getRunLength(run))});
        if (!run.info.failure.empty()) {
            cause.evidence.push_back(localizeMessage(run.info.failure));
        }
    }
    return causes;
}

Diagnosis diagnosePair(const Run& a, const Run& b, const CompareOptions& options)
{
    return applyRules({&a, 1}, {&b, 1}, compareRuns(a, b, options));
}

Diagnosis diagnoseGroups(RunGroup a, RunGroup b, const CompareOptions& options)
{
    if (a.size() + b.size() == 2) {
        return diagnosePair(a.front(), b.front(), options);
    }
    if (std::ranges::any_of(a, hasMetric) && std::ranges::any_of(b, hasMetric) &&
        !(std::ranges::all_of(a, hasMetric) && std::ranges::all_of(b, hasMetric))) {
        return diagnoseWithoutEmptyRuns(a, b, options);
    }
    Comparison comparison = compareGroups(a, b, options);
    if (comparison.basis != Basis::Seeds) {
        // The verdict is based on a single pair, so the rules get that pair.
        const auto selectRunByName = [](RunGroup group, const std::string& name) {
            return RunGroup(&*std::ranges::find(group, name, [](const Run& run) { return run.info.name; }), 1);
        };
        a = selectRunByName(a, comparison.a);
        b = selectRunByName(b, comparison.b);
    }
    return applyRules(a, b, std::move(comparison));
}

} // namespace rundiff
