#include "core/jobs/recovery.h"

#include "core/base/error.h"
#include "core/import/formats/journal/recordedtexts.h"
#include "core/ingest/sourceimport.h"
#include "core/jobs/command/commandjob.h"
#include "core/jobs/command/lockstep.h"
#include "core/jobs/jobmonitor.h"
#include "core/plan/truststore.h"
#include "core/run/trace.h"
#include "core/store/lockowners.h"
#include "core/store/rawfile.h"

namespace rundiff {
namespace {

/// Journals are not synced, so after a power failure they may be shorter than `storedRun`. Logs may also be deleted.
void mergeStoredProgress(Run& run, Run storedRun)
{
    const auto countTracedSteps = [](const Run& tracedRun) {
        return tracedRun.trace ? tracedRun.trace->steps.size() : 0;
    };
    if (countTracedSteps(run) < countTracedSteps(storedRun)) {
        run.trace = storedRun.trace;
    }
    // The stored texts were also masked with the secrets of the job's own environment.
    storedRun.info.sourceTexts.merge(run.info.sourceTexts);
    run.info.sourceTexts = std::move(storedRun.info.sourceTexts);
    if (!isContinuation(run, storedRun)) {
        run.series = std::move(storedRun.series);
        run.info.warnings.push_back(defineMessage(
            "job.logs_changed",
            "The logs were modified after the job ended, so the run contains only the points stored while it was running."));
    }
}

Run rebuildRun(const Workspace& workspace, const JobDirectory& directory, const JobJournals& journals,
               const RunInfo& storedInfo)
{
    Run run = journals.mergeIntoRun();
    RunInfo& info = run.info;
    const bool isCommand = !storedInfo.command.arguments.empty();
    if ((journals.hasStatus(RunStatus::Running) || info.status != RunStatus::Finished) && info.failure.empty()) {
        info.status = RunStatus::Failed;
        info.failure = describeKilledRecorder();
    }
    info.id = directory.getPath().filename();
    info.name = storedInfo.name;
    info.parentId = storedInfo.parentId;
    info.creationTime = storedInfo.creationTime;
    info.recipe = info.recipe.empty() ? storedInfo.recipe : info.recipe;
    if (isCommand) {
        constexpr std::chrono::seconds exitGracePeriod(3);
        WrittenFiles writtenFiles(directory.getWriteLogPath(), workspace.getJobsDirectory());
        writtenFiles.poll();
        writtenFiles.markFilesModifiedAfter(directory.getLastHeartbeat() + exitGracePeriod);
        completeCommandRun(run, storedInfo, writtenFiles, directory.getPath());
        applyCommandResult(info, supervisor::readResult(directory.getMarkerPath()));
        applyProtectionFailure(info, writtenFiles);
    }
    mergeStoredMetadata(info, storedInfo);
    const SecretMasker masker = SecretMasker::fromEnvironment();
    masker.maskRunInfo(info);
    maskRecordedTexts(run, masker);
    return run;
}

void recoverJob(const Workspace& workspace, const JobDirectory& directory)
{
    const std::string id = directory.getPath().filename();
    const std::optional<RunEntry> entry = workspace.findById(id);
    const std::optional<RunInfo> loadedInfo = entry ? tryLoadRunInfo(*entry) : std::nullopt;
    const RunInfo storedInfo = loadedInfo.value_or(RunInfo{.name = "recovered", .status = RunStatus::Running});
    // A suspended job still needs its files, and replaces the run when it finishes.
    const bool mayResume = lockowners::getState(directory.getMarkerPath()) != lockowners::State::Released;
    if (mayResume && (!entry || storedInfo.status != RunStatus::Running)) {
        return;
    }
    if (!mayResume) {
        LockstepPeer::removeRendezvousDirectory(id);
        LockstepPeer::removeRendezvousDirectory(storedInfo.parentId);
    }
    const auto result = supervisor::readResult(directory.getMarkerPath());
    if (storedInfo.status != RunStatus::Running &&
        (!result || storedInfo.command.exitStatus == convertToExitStatus(result->waitStatus))) {
        directory.close();
        return;
    }
    JobJournals journals(directory.getPath());
    Message readError;
    try {
        journals.poll();
    } catch (const Error& error) {
        readError = error.getMessage();
    }
    if (!entry && journals.mergeIntoRun().series.empty()) {
        readError.empty() ? directory.discard() : directory.release();
        return;
    }
    // A process that was killed early may not have created the directory.
    makePrivateDirectory(directory.getPath());
    Run run = rebuildRun(workspace, directory, journals, storedInfo);
    if (entry) {
        mergeStoredProgress(run, loadRunOrEmpty(*entry));
    }
    if (!readError.empty()) {
        run.info.warnings.push_back(readError);
    }
    if (loadedInfo && isTrusted(workspace, storedInfo) &&
        (!storedInfo.command.arguments.empty() || run.info.settings == storedInfo.settings)) {
        markTrusted(workspace, run.info);
    }
    workspace.saveRun(run);
    if (!mayResume) {
        readError.empty() ? directory.close() : directory.release();
    }
}

} // namespace

Message tryToRecoverJobs(const Workspace& workspace)
{
    WriteBatch::removeStaleBatches(workspace);
    Message errors;
    for (const std::string& id : JobDirectory::listUnfinishedJobs(workspace)) {
        try {
            if (const auto directory = JobDirectory::tryTakeOver(workspace, id)) {
                recoverJob(workspace, *directory);
            }
        } catch (const std::runtime_error& error) {
            errors = joinMessages(std::move(errors), toMessage(error));
        }
    }
    return errors;
}

void recoverJobs(const Workspace& workspace)
{
    if (const Message errors = tryToRecoverJobs(workspace); !errors.empty()) {
        throw Error(errors);
    }
}

} // namespace rundiff
