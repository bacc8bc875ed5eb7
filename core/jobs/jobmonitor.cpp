#include "core/jobs/jobmonitor.h"

#include "core/base/error.h"
#include "core/compare/compare.h"
#include "core/plan/truststore.h"
#include "core/run/trace.h"
#include "core/run/untraced.h"
#include "core/settings/settingnames.h"

#include <QDateTime>
#include <QHash>

#include <algorithm>

namespace rundiff {

using namespace std::chrono_literals;

namespace {

/// Changes when the job logs new data. Excludes console output, which a progress bar changes continuously.
std::size_t hashProgress(const Run& run)
{
    const RunInfo& info = run.info;
    std::size_t hash =
        qHashMulti(0, run.trace ? run.trace->steps.size() : 0, info.command.isProbeAttached, info.settings.size(),
                   info.packages.size(), info.hardware.size(), info.warnings.size(), info.command.writtenFiles.size(),
                   info.command.appendedFiles.size());
    for (const Series& series : run.series) {
        const std::vector<double>& values = series.getRawPoints().values;
        hash = qHashMulti(hash, values.size(), values.empty() ? 0 : values.back());
    }
    return hash;
}

} // namespace

JobMonitor::JobMonitor(const Workspace& workspace, const JobSpec& spec, const JobDirectory& directory,
                       std::function<void(Run&)> completeRun)
    : m_workspace(workspace),
      m_spec(spec),
      m_directory(directory),
      m_completeRun(std::move(completeRun)),
      m_name(spec.name),
      m_creationTime(static_cast<double>(QDateTime::currentMSecsSinceEpoch()) / 1000),
      m_journals(directory.getPath()),
      m_state{.totalStepCount = spec.settings.contains(setting::steps) ? spec.getIntegerSetting(setting::steps) : 0},
      m_progressLimiter(spec.command && spec.earlyStopBaselineId.empty() ? 500ms : 100ms),
      m_storeLimiter(2s),
      m_compareLimiter(100ms),
      m_heartbeatLimiter(1s)
{
    for (int rank = 0; rank < (spec.command ? 1 : spec.getIntegerSetting(setting::worldSize)); ++rank) {
        m_state.logPaths.push_back(spec.command ? directory.getOutputPath() : directory.getRankLogPath(rank));
    }
    if (const auto baseline = workspace.findById(spec.earlyStopBaselineId)) {
        m_baseline = Workspace::loadRun(*baseline);
        // Until the command exits, a process that sorts earlier may open its journal and renumber all steps.
        m_mayStopEarly = !hasMultipleTrainings(m_baseline->info);
    }
}

bool JobMonitor::shouldStopEarly() const
{
    return m_mayStopEarly &&
           (m_hasDiverged || (m_spec.stepLimit && m_state.completedStepCount > *m_spec.stepLimit + 1));
}

bool JobMonitor::poll()
{
    m_heartbeatLimiter.runIfDue([&] { m_directory.updateHeartbeat(); });
    const bool hasNewRecords = m_journals.poll();
    const RateLimiter::Clock::time_point now = RateLimiter::Clock::now();
    m_state.completedStepCount =
        m_journals.getReaders().empty() ? 0 : m_journals.getReaders().begin()->second.getContents().completedStepCount;
    if (m_initialStepCount == 0) {
        m_initialStepCount = m_state.completedStepCount;
        m_initialStepTime = now;
    } else if (m_state.completedStepCount > m_initialStepCount &&
               m_state.totalStepCount >= m_state.completedStepCount) {
        const std::chrono::duration<double> elapsedTime = now - m_initialStepTime;
        m_state.remainingSeconds = elapsedTime.count() * (m_state.totalStepCount - m_state.completedStepCount) /
                                   (m_state.completedStepCount - m_initialStepCount);
    }
    return hasNewRecords;
}

Run JobMonitor::takeSnapshot(RunStatus status) const
{
    Run run = m_journals.mergeIntoRun(status != RunStatus::Running && !shouldStopEarly());
    run.info.id = m_spec.id;
    run.info.name = m_name;
    run.info.parentId = m_spec.parent;
    run.info.creationTime = m_creationTime;
    run.info.status = status;
    if (m_completeRun) {
        m_completeRun(run);
    }
    return run;
}

void JobMonitor::storeRun(Run& run)
{
    markTrusted(m_workspace, run.info);
    run.info.name = m_name = m_workspace.saveRun(run).name;
}

void JobMonitor::ignoreStoreErrors(const std::function<void()>& action) const
{
    try {
        action();
    } catch (const Error&) {
        if (!m_state.run) {
            throw;
        }
    }
}

void JobMonitor::checkDivergence(const Run& run)
{
    // Until every rank has a journal, a subset of the shards would be compared as the whole batch.
    const Value worldSize = getSettingOrNull(run.info.settings, setting::worldSize);
    if (std::holds_alternative<std::int64_t>(worldSize) && !m_journals.getReaders().empty() &&
        std::get<std::int64_t>(worldSize) > std::ssize(m_journals.getReaders())) {
        return;
    }
    try {
        m_hasDiverged = compareRuns(*m_baseline, run).verdict == Verdict::Diverged;
    } catch (const Error&) {
        // The runs have no metric in common yet.
        m_hasDiverged = false;
    }
}

void JobMonitor::reportProgress(const JobProgress& onProgress)
{
    std::shared_ptr<Run> run;
    m_progressLimiter.runIfDue(
        [&] { ignoreStoreErrors([&] { run = std::make_shared<Run>(takeSnapshot(RunStatus::Running)); }); });
    if (run) {
        if (const std::size_t hash = hashProgress(*run); hash != m_storedHash) {
            m_storeLimiter.runIfDue([&] {
                ignoreStoreErrors([&] {
                    storeRun(*run);
                    m_storedHash = hash;
                });
            });
        }
        m_state.run = run;
        onProgress(m_state);
        if (m_baseline && m_mayStopEarly && !m_hasDiverged) {
            m_compareLimiter.runIfDue([&] { checkDivergence(*run); });
        }
    }
}

void JobMonitor::applyEarlyStop(RunInfo& info) const
{
    if (shouldStopEarly() && info.status != RunStatus::Finished) {
        info.status = RunStatus::Finished;
        info.stoppedOnRequest = true;
        info.failure.clear();
        info.warnings.push_back(
            m_hasDiverged
                ? defineMessage("job.stopped_on_divergence", "The run was stopped early because it diverged from %1.")
                      .arg(m_baseline->info.name)
                : defineMessage("job.stopped_at_step_limit", "The run was stopped early after step %1, its step limit.")
                      .arg(*m_spec.stepLimit));
    }
}

JobState JobMonitor::finishJob(Run run)
{
    try {
        storeRun(run);
    } catch (const Error& error) {
        throw Error(
            defineMessage("job.store_deferred",
                          "The run will be stored from its journals in %1 once the workspace is writable. Cause: %2")
                .arg(m_directory.getPath(), error.getMessage()));
    }
    m_directory.close();
    m_state.run = std::make_shared<const Run>(std::move(run));
    return m_state;
}

} // namespace rundiff
