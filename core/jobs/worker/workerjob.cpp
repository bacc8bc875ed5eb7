#include "core/jobs/worker/workerjob.h"

#include "core/base/error.h"
#include "core/jobs/jobmonitor.h"
#include "core/jobs/worker/workerprocesses.h"

#include <algorithm>

namespace rundiff {
namespace {

using namespace std::chrono_literals;

/// The worker opens its journal only after it has validated the settings and the data.
bool hasWorkerStarted(const JobMonitor& monitor)
{
    return std::ranges::any_of(monitor.getJournals().getReaders(),
                               [](const auto& entry) { return !entry.second.getContents().info.recipe.empty(); });
}

/// Polls until the workers exit or fail, or a stop is due. Returns false on a hang timeout.
bool monitorWorkers(WorkerProcesses& workers, JobMonitor& monitor, const JobOptions& options,
                    const std::stop_token& stopToken, const JobProgress& onProgress)
{
    // Counted in poll intervals, so that time spent suspended does not trigger the timeout.
    std::chrono::milliseconds idleTime{};
    while (!stopToken.stop_requested() && !monitor.shouldStopEarly()) {
        workers.waitForExit(jobPollInterval);
        if (workers.haveAllExited() || workers.getFailure()) {
            break;
        }
        const bool hasNewRecords = monitor.poll();
        idleTime = hasNewRecords ? 0ms : idleTime + jobPollInterval;
        if (idleTime > options.hangTimeout) {
            return false;
        }
        if (hasNewRecords && hasWorkerStarted(monitor)) {
            monitor.reportProgress(onProgress);
        }
    }
    return true;
}

JobState runWorkers(const JobDirectory& directory, JobMonitor& monitor, const JobSpec& spec, const JobOptions& options,
                    const std::stop_token& stopToken, const JobProgress& onProgress)
{
    WorkerProcesses workers(spec, options, directory);
    const bool hasTimedOut = !monitorWorkers(workers, monitor, options, stopToken, onProgress);
    workers.kill();
    monitor.poll();

    const Message failure =
        hasTimedOut ? defineMessage("job.hang_timeout",
                                    "The job timed out: no rank made progress for %1 s (RUNDIFF_HANG_SECONDS).")
                          .arg(std::chrono::duration<double>(options.hangTimeout).count())
                    : workers.getFailure().value_or(
                          defineMessage("job.worker_exited_early", "The worker exited before the run finished."));
    const bool isCancelled = stopToken.stop_requested() && !workers.getFailure();
    if (!hasWorkerStarted(monitor)) {
        const Message reason = workers.getErrorLine().empty() ? failure : workers.getErrorLine();
        throw Error(isCancelled ? Message() : reason);
    }
    Run run = monitor.takeSnapshot(isCancelled ? RunStatus::Cancelled : RunStatus::Failed);
    const auto finishedCount =
        std::ranges::count(monitor.getJournals().getReaders(), RunStatus::Finished,
                           [](const auto& entry) { return entry.second.getContents().info.status; });
    if (finishedCount == workers.getProcessCount()) {
        run.info.status = RunStatus::Finished;
    } else if (!isCancelled && (run.info.failure.empty() || (workers.getFailure() && workers.getErrorLine().empty() &&
                                                             run.info.suggestedSettings.empty()))) {
        // After a crash, the remaining ranks report only a lost connection.
        run.info.failure = failure;
    }
    monitor.applyEarlyStop(run.info);
    return monitor.finishJob(std::move(run));
}

} // namespace

JobState runWorkerJob(const Workspace& workspace, const JobSpec& spec, const JobOptions& options,
                      const std::stop_token& stopToken, const JobProgress& onProgress)
{
    const JobDirectory directory(workspace, spec.id);
    JobMonitor monitor(workspace, spec, directory,
                       [secrets = spec.collectSecrets()](Run& run) { secrets.maskRunInfo(run.info); });
    try {
        return runWorkers(directory, monitor, spec, options, stopToken, onProgress);
    } catch (const Error&) {
        // Journals that could not be stored are kept for recoverJobs().
        if (!hasWorkerStarted(monitor)) {
            directory.discard();
        }
        throw;
    }
}

} // namespace rundiff
