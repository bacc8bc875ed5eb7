#include "core/replay/passrunner.h"

#include "core/base/error.h"
#include "core/jobs/job.h"
#include "core/settings/settingnames.h"
#include "core/store/privatestore.h"
#include "core/store/rawfile.h"

#include <QLockFile>

#include <algorithm>
#include <format>

namespace rundiff::replay {
namespace {

namespace fs = std::filesystem;

std::unique_ptr<QLockFile> tryLockDirectory(const fs::path& directory)
{
    auto lock = std::make_unique<QLockFile>(QString::fromStdString(directory.string() + ".lock"));
    // Only a lock whose process has ended is stale.
    lock->setStaleLockTime(0);
    return lock->tryLock() ? std::move(lock) : nullptr;
}

std::string describePass(const PassSpec& spec, const std::string& runName)
{
    const TranslatableString text =
        !spec.options.operatorModules.empty()     ? translate("Replay", "Step %1: recording the operators of %2")
        : spec.options.referenceDirectory.empty() ? translate("Replay", "Step %1: saving the tensors of %2")
        : spec.forcesFp32                         ? translate("Replay", "Step %1: replaying %2 in fp32")
                                                  : translate("Replay", "Step %1: replaying %2");
    return text.arg(spec.options.step, runName);
}

} // namespace

PassRunner::PassRunner(const Workspace& workspace, const ReplayPlan& plan, std::stop_token stopToken,
                       ReplayProgress onProgress)
    : m_plan(plan),
      m_stopToken(std::move(stopToken)),
      m_onProgress(std::move(onProgress)),
      m_scratchWorkspace(PrivateStore(workspace.getDirectory()).getDirectory() / "replays" / Workspace::generateId())
{
    const fs::path parentDirectory = m_scratchWorkspace.getDirectory().parent_path();
    makePrivateDirectory(parentDirectory.parent_path());
    makePrivateDirectory(parentDirectory);
    std::error_code ignoredError;
    for (const fs::directory_entry& entry : fs::directory_iterator(parentDirectory, ignoredError)) {
        if (entry.is_directory(ignoredError) && tryLockDirectory(entry.path())) {
            fs::remove_all(entry.path(), ignoredError);
        }
    }
    m_lock = tryLockDirectory(m_scratchWorkspace.getDirectory());
    makePrivateDirectory(m_scratchWorkspace.getDirectory());
}

PassRunner::~PassRunner()
{
    std::error_code ignoredError;
    fs::remove_all(m_scratchWorkspace.getDirectory(), ignoredError);
}

fs::path PassRunner::makeDirectoryPath()
{
    // Files below the jobs directory do not count as the script's logs.
    return m_scratchWorkspace.getJobsDirectory() / std::format("replay{}", m_directoryCount++);
}

PassOutcome PassRunner::runPass(const PassSpec& spec)
{
    PassOptions options = spec.options;
    if (!spec.isB) {
        options.moduleNames.clear();
        options.parameterNames.clear();
    }
    options.isReferenceScript = !spec.isB;
    options.diskBudget =
        std::min<std::int64_t>(options.diskBudget, fs::space(m_scratchWorkspace.getDirectory()).available / 2);
    JobSpec job = m_plan.reruns.jobs.at(spec.isB ? 1 : 0);
    const std::string description = describePass(spec, job.name);
    job.id = Workspace::generateId();
    job.command->earlierJobIds = m_jobIds;
    job.command->probeOptions["replay"] = writePassOptions(options).string();
    if (spec.forcesFp32) {
        job.settings[setting::precision] = std::string("fp32");
    }
    if (spec.disablesCompilation) {
        job.settings[setting::compile] = std::string("false");
    }
    m_jobIds.push_back(job.id);
    m_onProgress(description);
    std::int64_t reportedStepCount = 0;
    const JobState state = runJob(m_scratchWorkspace, job, {}, m_stopToken, [&](const JobState& progress) {
        if (progress.completedStepCount < options.step &&
            std::exchange(reportedStepCount, progress.completedStepCount) != progress.completedStepCount) {
            m_onProgress(std::format("{} ({}/{})", description, progress.completedStepCount, options.step));
        }
    });
    const RunInfo& info = state.run->info;
    if (m_stopToken.stop_requested() || info.status == RunStatus::Cancelled) {
        throw Error(defineMessage("replay.cancelled", "The replay was cancelled."));
    }
    PassOutcome outcome{readPassResult(options.directory), info.failure};
    // A script may fail while it shuts down early.
    if (outcome.result && info.status == RunStatus::Failed && !outcome.result->flags.contains("complete")) {
        outcome.result.reset();
    }
    if (outcome.result && outcome.result->modules.empty() && !outcome.result->flags.contains("complete")) {
        outcome.result.reset();
    }
    if (!outcome.result && outcome.failure.empty()) {
        outcome.failure =
            defineMessage("replay.step_not_reached", "The script ended before it called a PyTorch model in step %1.")
                .arg(options.step);
    }
    return outcome;
}

} // namespace rundiff::replay
