// Polls a job's journals and periodically stores its run in the workspace.
#pragma once

#include "core/jobs/jobdirectory.h"
#include "core/jobs/jobjournals.h"
#include "core/jobs/jobstate.h"
#include "core/jobs/ratelimiter.h"
#include "core/plan/jobspec.h"

namespace rundiff {

class JobMonitor {
public:
    /// `completeRun` adds data that is not in the journals to each snapshot.
    JobMonitor(const Workspace& workspace, const JobSpec& spec, const JobDirectory& directory,
               std::function<void(Run&)> completeRun = {});

    /// Returns whether any journal has new records.
    bool poll();
    const JobJournals& getJournals() const { return m_journals; }

    /// Includes the failure that a rank reported in its journal, if any.
    Run takeSnapshot(RunStatus status) const;
    /// Stores a snapshot, passes it to `onProgress` and checks it for divergence. Each action is rate-limited.
    void reportProgress(const JobProgress& onProgress);
    /// Whether the job has diverged from its early-stop baseline or passed its step limit.
    bool shouldStopEarly() const;
    /// Marks a run that was stopped early as finished.
    void applyEarlyStop(RunInfo& info) const;

    /// Stores the final run and cleans up the job directory.
    JobState finishJob(Run run);

private:
    void storeRun(Run& run);
    /// After the first successful store, a temporarily full disk must not terminate the training.
    void ignoreStoreErrors(const std::function<void()>& action) const;
    void checkDivergence(const Run& run);

    const Workspace& m_workspace;
    const JobSpec& m_spec;
    const JobDirectory& m_directory;
    std::function<void(Run&)> m_completeRun;
    std::string m_name;
    double m_creationTime;
    JobJournals m_journals;
    JobState m_state;
    std::int64_t m_initialStepCount = 0;
    RateLimiter::Clock::time_point m_initialStepTime;
    RateLimiter m_progressLimiter;
    RateLimiter m_storeLimiter;
    RateLimiter m_compareLimiter;
    RateLimiter m_heartbeatLimiter;
    std::optional<std::size_t> m_storedHash;
    std::optional<Run> m_baseline;
    bool m_mayStopEarly = true;
    bool m_hasDiverged = false;
};

} // namespace rundiff
