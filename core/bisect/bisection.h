// Uses reruns to find a minimal set of differences that makes a run diverge from its baseline.
#pragma once

#include "core/bisect/bisectcandidates.h"
#include "core/bisect/subsetsearch.h"
#include "core/compare/bisectresult.h"
#include "core/plan/rerunplan.h"

#include <set>

namespace rundiff {

struct BisectRequest {
    RunInfo a;
    /// Required unless `interpreters` is set.
    std::optional<RunInfo> b;
    /// An ordered list, which is searched for the first interpreter that diverges from `a`.
    std::vector<std::string> interpreters;
    Confirmations confirmations;
};

/// Trials are ordinary runs whose ids are derived from their settings. Each call replays the search over the trials in
/// the workspace, so an interrupted bisection resumes without additional state. Any method may throw Error.
class Bisection {
public:
    Bisection(Workspace workspace, BisectRequest request);

    /// If not empty, construct a new Bisection with the user's confirmations.
    RequiredConfirmations getRequiredConfirmations() const;

    /// The job to run before the next call, or nullopt once getState() has a result.
    std::optional<JobSpec> planNextTrial();

    const BisectState& getState() const { return m_state; }

private:
    enum class TrialKind {
        /// Applies a subset of the candidates.
        Candidates,
        /// Checks that the reference run is reproducible.
        Repeat,
        /// Reruns the baseline with `m_commonSettings`, to serve as the reference run.
        Reference
    };

    struct TrialSpec {
        const RunInfo* baseRun = nullptr;
        Properties changes;
        std::string description;
        TrialKind kind = TrialKind::Candidates;
    };

    struct TrialResult {
        std::string id;
        std::string name;
        bool hasFailed = false;
        std::optional<Comparison> comparison;
    };

    // These return nullopt or null when they need a trial that has not run. Its job is then in `m_pendingJob`.
    std::optional<BisectResult> runSearch();
    /// Selects the reference run, and returns whether it is reproducible.
    std::optional<bool> selectReference(BisectResult& result);
    std::optional<bool> checkReproducibility();
    std::optional<BisectResult> searchInterpreters(BisectResult result);
    std::optional<BisectResult> searchCandidates(BisectResult result);
    std::optional<Subset> findCauses();
    std::optional<bool> reproducesDivergence(const Subset& subset);
    const TrialResult* evaluateTrial(const TrialSpec& trialSpec);

    TrialSpec makeTrialSpec(const Subset& subset) const;
    std::string makeTrialId(const TrialSpec& trialSpec) const;
    RerunPlan planTrial(const TrialSpec& trialSpec) const;
    void scheduleTrial(const std::string& id, const TrialSpec& trialSpec, const RerunPlan& plan);
    bool showsDivergence(const TrialResult& trial) const;
    void addEvidence(BisectResult& result, const TrialResult& failingTrial) const;
    Run loadRun(const std::string& id) const;

    Workspace m_workspace;
    BisectRequest m_request;
    /// The comparison of `a` and `b`.
    std::optional<Comparison> m_originalComparison;
    CandidateSet m_candidates;
    /// The settings of every trial, and the run that trials are compared with.
    Properties m_commonSettings;
    std::string m_referenceId;
    /// A trial that has not diverged by this step passes.
    std::optional<std::int64_t> m_stepLimit;
    std::map<std::string, TrialResult> m_trialResults;
    std::set<std::string> m_launchedIds;
    std::optional<JobSpec> m_pendingJob;
    BisectState m_state;
};

} // namespace rundiff
