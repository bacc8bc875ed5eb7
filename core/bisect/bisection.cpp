#include "core/bisect/bisection.h"

#include "core/base/error.h"
#include "core/base/stringlist.h"
#include "core/compare/compare.h"
#include "core/plan/truststore.h"
#include "core/run/secretnames.h"
#include "core/run/variableprivacy.h"
#include "core/settings/settingnames.h"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <ranges>
#include <utility>

namespace rundiff {
namespace {

using Outcome = BisectResult::Outcome;

std::optional<Comparison> tryCompareRuns(const Run& a, const Run& b)
{
    try {
        return compareRuns(a, b);
    } catch (const Error&) {
        return std::nullopt;
    }
}

bool hasDiverged(const std::optional<Comparison>& comparison)
{
    return comparison && comparison->verdict == Verdict::Diverged;
}

/// A step shortly after a divergence that a trace has located. An estimate from curves is too imprecise.
std::optional<std::int64_t> computeStepLimit(const std::optional<Comparison>& comparison)
{
    constexpr std::int64_t minStepMargin = 20;
    if (!hasDiverged(comparison) || comparison->firstDivergence->phase.value_or(Phase::Logging) >= Phase::Eval) {
        return std::nullopt;
    }
    const std::int64_t step = comparison->firstDivergence->step;
    return step + std::max(minStepMargin, step / 4);
}

std::string formatCandidate(const Difference& difference)
{
    return difference.b == Value() ? translate("Bisect", "no %1").arg(difference.key)
                                   : formatAssignment(difference.key, difference.b);
}

BisectResult finishResult(BisectResult result, Outcome outcome, std::string summary)
{
    result.outcome = outcome;
    result.summary = std::move(summary);
    return result;
}

} // namespace

Bisection::Bisection(Workspace workspace, BisectRequest request)
    : m_workspace(std::move(workspace)), m_request(std::move(request))
{
    const RunInfo& a = m_request.a;
    if (m_request.interpreters.empty()) {
        const RunInfo& b = m_request.b.value();
        for (const RunInfo* run : {&a, &b}) {
            if (const auto reason = checkRerunnable(*run)) {
                throw Error(*reason);
            }
        }
        m_originalComparison = tryCompareRuns(loadRun(a.id), loadRun(b.id));
        // Unless the runs diverge, every trial that applied the other seed would be undecided.
        const bool isSeedCandidate = a.settings.contains(setting::seed) && b.settings.contains(setting::seed) &&
                                     hasDiverged(m_originalComparison);
        m_candidates = findBisectCandidates(a, b, canBeTraced(a) && !isSeedCandidate);
    }
    for (const std::string& python : m_request.interpreters) {
        const Value value = parseSetting(setting::python, python);
        m_candidates.candidates.push_back(
            {{.key = setting::python, .a = getSettingOrNull(a.settings, setting::python), .b = value},
             {{setting::python, value}}});
        planTrial(makeTrialSpec({m_candidates.candidates.size() - 1}));
    }
    std::ranges::transform(m_candidates.candidates, std::back_inserter(m_state.candidates),
                           &BisectCandidate::difference);
}

Run Bisection::loadRun(const std::string& id) const
{
    const auto entry = m_workspace.findById(id);
    if (!entry) {
        throw Error(
            defineMessage("launch.bisect_run_deleted", "Run %1, which the bisection requires, has been deleted.")
                .arg(id));
    }
    return Workspace::loadRun(*entry);
}

RequiredConfirmations Bisection::getRequiredConfirmations() const
{
    RequiredConfirmations required = planTrial(makeTrialSpec({})).required;
    if (m_request.interpreters.empty()) {
        // Trials apply B's arguments and variables, and may write to B's output paths.
        required.merge(planTrial({&*m_request.b}).required);
        for (const auto& [run, changesMember] :
             {std::pair(&m_request.a, &BisectCandidate::changesToA), {&*m_request.b, &BisectCandidate::changesToB}}) {
            if (m_request.confirmations.allowsUntrusted || isTrusted(m_workspace, *run)) {
                continue;
            }
            std::vector<std::string> lines{run->name};
            for (const BisectCandidate& candidate : m_candidates.candidates) {
                for (const auto& [key, storedValue] : candidate.*changesMember) {
                    const Value value =
                        isPrivateDigest(storedValue) ? getSettingOrNull(run->privateVariables, key) : storedValue;
                    lines.push_back(translate("Bisect", "applies %1 to the trials")
                                        .arg(shellQuote(formatCandidate({.key = key, .b = value}))));
                }
            }
            required.merge({.untrustedActions = lines});
        }
    }
    return required;
}

Bisection::TrialSpec Bisection::makeTrialSpec(const Subset& subset) const
{
    const std::vector<BisectCandidate>& candidates = m_candidates.candidates;
    const bool startsFromB =
        std::ranges::any_of(subset, [&](std::size_t index) { return candidates[index].isCommand; });
    TrialSpec trialSpec{startsFromB ? &*m_request.b : &m_request.a};
    for (std::size_t index = 0; index < candidates.size(); ++index) {
        const bool isSelected = std::ranges::binary_search(subset, index);
        if (isSelected != startsFromB) {
            trialSpec.changes = mergeSettings(isSelected ? candidates[index].changesToB : candidates[index].changesToA,
                                              trialSpec.changes);
        }
        if (isSelected) {
            appendToList(trialSpec.description, formatCandidate(candidates[index].difference));
        }
    }
    trialSpec.changes = mergeSettings(trialSpec.changes, m_commonSettings);
    return trialSpec;
}

RerunPlan Bisection::planTrial(const TrialSpec& trialSpec) const
{
    return planReruns(
        m_workspace, *trialSpec.baseRun,
        {.changes = trialSpec.changes, .skipsBaselineRerun = true, .confirmations = m_request.confirmations});
}

std::string Bisection::makeTrialId(const TrialSpec& trialSpec) const
{
    // Indexed by TrialKind. Stored trials are found by id, so these names must not change.
    constexpr std::array kindNames{"trial", "repeat", "reference"};
    const std::string kindName = kindNames.at(static_cast<std::size_t>(trialSpec.kind));
    return Workspace::deriveId(kindName + '\n' + m_referenceId + '\n' + std::to_string(m_stepLimit.value_or(-1)) +
                               '\n' + formatRerunCommand({trialSpec.baseRun->id, trialSpec.changes}));
}

void Bisection::scheduleTrial(const std::string& id, const TrialSpec& trialSpec, const RerunPlan& plan)
{
    JobSpec& job = m_pendingJob.emplace(approveJobs(m_workspace, plan).front());
    job.id = id;
    if (job.command) {
        job.command->endsWithParent = true;
        job.command->earlierJobIds = {id};
        std::ranges::copy(std::views::keys(m_trialResults), std::back_inserter(job.command->earlierJobIds));
    }
    job.name = m_request.a.name + "-bisect-" + std::to_string(m_state.trials.size() + 1);
    if (trialSpec.kind != TrialKind::Reference) {
        job.parent = job.earlyStopBaselineId = m_referenceId;
        job.stepLimit = m_stepLimit;
    }
    const std::size_t searchDepth = std::bit_width(std::max<std::size_t>(1, m_candidates.candidates.size()) - 1);
    m_state.expectedTrialCount =
        std::max(m_state.trials.size() + 1, searchDepth + 2 + (m_commonSettings.empty() ? 0 : 2));
    m_state.currentTrialDescription = trialSpec.description;
}

const Bisection::TrialResult* Bisection::evaluateTrial(const TrialSpec& trialSpec)
{
    const std::string id = makeTrialId(trialSpec);
    if (const auto cachedResult = m_trialResults.find(id); cachedResult != m_trialResults.end()) {
        return &cachedResult->second;
    }
    const auto entry = m_workspace.findById(id);
    const RunStatus status = entry ? Workspace::loadInfo(*entry).status : RunStatus::Failed;
    if (status != RunStatus::Finished && m_launchedIds.insert(id).second) {
        RerunPlan plan;
        try {
            plan = planTrial(trialSpec);
        } catch (const Error& error) {
            // Some combinations are invalid, such as a batch_size that is not a multiple of world_size.
            m_state.trials.push_back(
                {.description = trialSpec.description + ": " + localizeMessage(error.getMessage())});
            return &(m_trialResults[id] = {.hasFailed = true});
        }
        scheduleTrial(id, trialSpec, plan);
        return nullptr;
    }
    if (status == RunStatus::Cancelled) {
        throw Error(defineMessage("launch.bisect_cancelled", "The bisection was cancelled. Start it again to resume."));
    }
    const bool isReference = trialSpec.kind == TrialKind::Reference;
    TrialResult trialResult{.id = id, .name = entry ? entry->name : "", .hasFailed = status != RunStatus::Finished};
    if (entry && !isReference) {
        trialResult.comparison = tryCompareRuns(loadRun(m_referenceId), Workspace::loadRun(*entry));
    }
    BisectTrial& trial =
        m_state.trials.emplace_back(trialResult.name, trialSpec.description, std::nullopt, !m_launchedIds.contains(id));
    if (isReference && !trialResult.hasFailed) {
        trial.verdict = Verdict::Identical;
    } else if (trialResult.comparison && (!trialResult.hasFailed || hasDiverged(trialResult.comparison))) {
        trial.verdict = trialResult.comparison->verdict;
    }
    return &(m_trialResults[id] = std::move(trialResult));
}

bool Bisection::showsDivergence(const TrialResult& trial) const
{
    if (hasDiverged(trial.comparison)) {
        // A divergence after the step limit has a different cause, and a trial that stopped at the limit would miss it.
        return trial.comparison->firstDivergence->step <=
               m_stepLimit.value_or(std::numeric_limits<std::int64_t>::max());
    }
    return trial.hasFailed && !trial.name.empty() && m_request.b && m_request.b->status == RunStatus::Failed;
}

std::optional<bool> Bisection::reproducesDivergence(const Subset& subset)
{
    const TrialResult* trial = evaluateTrial(makeTrialSpec(subset));
    return trial ? std::optional(showsDivergence(*trial)) : std::nullopt;
}

std::optional<bool> Bisection::checkReproducibility()
{
    TrialSpec trialSpec = makeTrialSpec({});
    trialSpec.description = translate("Bisect", "unchanged rerun of the baseline").str();
    trialSpec.kind = TrialKind::Repeat;
    const TrialResult* trial = evaluateTrial(trialSpec);
    if (!trial) {
        return std::nullopt;
    }
    // An incomplete or partly untraced baseline is still usable as a reference.
    return !trial->hasFailed && trial->comparison && !hasDiverged(trial->comparison) &&
           trial->comparison->comparedVerdict <= Verdict::Rounding;
}

std::optional<bool> Bisection::selectReference(BisectResult& result)
{
    const RunInfo& a = m_request.a;
    m_commonSettings.clear();
    m_referenceId = a.id;
    m_stepLimit =
        m_request.b && isSeededAndTraced(*m_request.b) ? computeStepLimit(m_originalComparison) : std::nullopt;
    if (!canBeTraced(a)) {
        return checkReproducibility();
    }
    if (isSeededAndTraced(a)) {
        if (const std::optional<bool> isReproducible = checkReproducibility();
            !isReproducible.has_value() || *isReproducible) {
            return isReproducible;
        }
    }
    const Value seed = getSettingOrNull(a.settings, setting::seed);
    for (const bool isDeterministic : {false, true}) {
        if (!isDeterministic && isSeededAndTraced(a)) {
            continue;
        }
        m_commonSettings = {{setting::seed, std::holds_alternative<std::int64_t>(seed) ? seed : std::int64_t{0}},
                            {setting::trace, true}};
        if (isDeterministic) {
            m_commonSettings[setting::deterministic] = true;
        }
        m_stepLimit.reset();
        TrialSpec trialSpec = makeTrialSpec({});
        trialSpec.kind = TrialKind::Reference;
        trialSpec.description =
            translate("Bisect", "the baseline with %1").arg(joinWithCommas(m_commonSettings, [](const auto& entry) {
                return formatAssignment(entry.first, entry.second);
            }));
        const TrialResult* reference = evaluateTrial(trialSpec);
        if (!reference) {
            return std::nullopt;
        }
        if (reference->hasFailed) {
            continue;
        }
        m_referenceId = reference->id;
        const std::optional<bool> isReproducible = checkReproducibility();
        if (!isReproducible.has_value()) {
            return std::nullopt;
        }
        if (*isReproducible) {
            result.notes.push_back(
                translate("Bisect", "%1 is not reproducible as recorded, so the trials are compared with %2: %3.")
                    .arg(a.name, reference->name, trialSpec.description));
            return true;
        }
    }
    return false;
}

void Bisection::addEvidence(BisectResult& result, const TrialResult& failingTrial) const
{
    result.reproducingRun = failingTrial.name;
    result.divergence = failingTrial.comparison ? failingTrial.comparison->firstDivergence : std::nullopt;
    if (std::ranges::any_of(m_state.trials, [](const BisectTrial& trial) {
            return !trial.runName.empty() && trial.verdict.value_or(Verdict::Undecided) == Verdict::Undecided;
        })) {
        result.notes.push_back(
            translate("Bisect", "Some trials failed or were undecided, so a smaller or earlier cause is possible.")
                .str());
    }
    if (m_request.interpreters.empty() && m_commonSettings.empty() &&
        hasDiverged(tryCompareRuns(loadRun(m_request.b->id), loadRun(failingTrial.id)))) {
        result.notes.push_back(
            translate("Bisect", "There is a second cause: %1 also diverges from %2. Bisect these two runs next.")
                .arg(m_request.b->name, failingTrial.name));
    }
}

std::optional<BisectResult> Bisection::searchInterpreters(BisectResult result)
{
    const std::optional<std::size_t> firstBadIndex = findFirstFailingIndex(
        m_candidates.candidates.size(), [&](std::size_t index) { return reproducesDivergence({index}); });
    const TrialResult* trial = firstBadIndex ? evaluateTrial(makeTrialSpec({*firstBadIndex})) : nullptr;
    if (!trial) {
        return std::nullopt;
    }
    if (!showsDivergence(*trial)) {
        const bool hasPassed =
            !trial->hasFailed && trial->comparison && trial->comparison->verdict < Verdict::Undecided;
        return finishResult(std::move(result), hasPassed ? Outcome::NoDivergence : Outcome::Undecided,
                            translate("Bisect", "No divergence from %1 was observed, even in the last environment.")
                                .arg(m_request.a.name));
    }
    const Difference& cause = m_state.candidates[*firstBadIndex];
    result.minimalDifferences = {cause};
    addEvidence(result, *trial);
    return finishResult(std::move(result), Outcome::Found,
                        translate("Bisect", "The first bad environment is %1.").arg(toString(cause.b)));
}

std::optional<Subset> Bisection::findCauses()
{
    const std::size_t candidateCount = m_candidates.candidates.size();
    // Unless the original runs show the divergence, a trial with all candidates must reproduce it first.
    if (!m_commonSettings.empty() || !hasDiverged(m_originalComparison)) {
        const TrialResult* fullTrial = evaluateTrial(makeTrialSpec(makePrefixSubset(candidateCount)));
        if (!fullTrial) {
            return std::nullopt;
        }
        if (!showsDivergence(*fullTrial)) {
            return Subset();
        }
        if (!m_stepLimit && !m_commonSettings.empty()) {
            m_stepLimit = computeStepLimit(fullTrial->comparison);
        }
    }
    return findMinimalFailingSubset(candidateCount, [&](const Subset& subset) { return reproducesDivergence(subset); });
}

std::optional<BisectResult> Bisection::searchCandidates(BisectResult result)
{
    const std::optional<Subset> minimalSubset = findCauses();
    if (!minimalSubset) {
        return std::nullopt;
    }
    if (minimalSubset->empty()) {
        if (!m_candidates.inapplicableNames.empty()) {
            result.notes.push_back(translate("Bisect", "No rerun can apply these differences: %1.")
                                       .arg(joinWithCommas(m_candidates.inapplicableNames)));
        }
        return finishResult(
            std::move(result), Outcome::Undecided,
            translate("Bisect", "Undecided: a rerun of %1 with all applicable differences of %2 did not diverge.")
                .arg(m_request.a.name, m_request.b->name));
    }
    for (const std::size_t index : *minimalSubset) {
        Difference& cause = result.minimalDifferences.emplace_back(m_state.candidates[index]);
        // A cause is known to affect training, so its values are disclosed.
        for (const auto& [value, run] : {std::pair(&cause.a, &m_request.a), {&cause.b, &*m_request.b}}) {
            if (isPrivateDigest(*value) && !suggestsSecret(cause.key, toString(run->privateVariables.at(cause.key)))) {
                *value = run->privateVariables.at(cause.key);
            }
        }
    }
    addEvidence(result, m_trialResults.at(makeTrialId(makeTrialSpec(*minimalSubset))));
    const std::string causeList = joinWithCommas(result.minimalDifferences, formatCandidate);
    const TranslatableString summary = minimalSubset->size() == 1
                                           ? translate("Bisect", "%1 alone makes %2 diverge.")
                                           : translate("Bisect", "%1 make %2 diverge only in combination.");
    return finishResult(std::move(result), Outcome::Found, summary.arg(causeList, m_request.a.name));
}

std::optional<BisectResult> Bisection::runSearch()
{
    const RunInfo& a = m_request.a;
    BisectResult result;
    if (m_request.interpreters.empty()) {
        const RunInfo& b = *m_request.b;
        const Verdict maxBenignVerdict =
            isSeededAndTraced(a) && isSeededAndTraced(b) ? Verdict::Noise : Verdict::Rounding;
        if (m_originalComparison && m_originalComparison->verdict <= maxBenignVerdict &&
            b.status != RunStatus::Failed) {
            return finishResult(
                result, Outcome::NoDivergence,
                translate("Bisect", "%2 does not diverge from %1, so there is nothing to bisect.").arg(a.name, b.name));
        }
    }
    const std::optional<bool> isReproducible = selectReference(result);
    if (!isReproducible.has_value()) {
        return std::nullopt;
    }
    if (!*isReproducible) {
        const TranslatableString summary =
            m_state.trials.back().verdict
                ? translate("Bisect", "Undecided: %1 is not reproducible, so it cannot be the bisection's baseline.")
                : translate("Bisect", "Undecided: reruns of %1 fail or log no comparable metric.");
        return finishResult(result, Outcome::Undecided, summary.arg(a.name));
    }
    return m_request.interpreters.empty() ? searchCandidates(result) : searchInterpreters(result);
}

std::optional<JobSpec> Bisection::planNextTrial()
{
    requireConfirmed(getRequiredConfirmations());
    m_state.result = runSearch();
    return std::exchange(m_pendingJob, std::nullopt);
}

} // namespace rundiff
