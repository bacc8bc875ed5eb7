#include "core/jobs/command/commandjob.h"

#include "core/base/error.h"
#include "core/base/stringlist.h"
#include "core/command/environmentvariables.h"
#include "core/command/scriptarguments.h"
#include "core/import/formats/journal/recordedtexts.h"
#include "core/jobs/command/commandprocess.h"
#include "core/jobs/command/concurrentjobs.h"
#include "core/jobs/command/fileprotection.h"
#include "core/jobs/command/lockstep.h"
#include "core/jobs/command/runenvironment.h"
#include "core/jobs/command/scriptlogs.h"
#include "core/jobs/jobmonitor.h"
#include "core/run/variableprivacy.h"
#include "core/settings/settingnames.h"
#include "core/store/privatestore.h"
#include "core/store/rawfile.h"
#include "core/supervision/maskedlog.h"

#include <QCryptographicHash>
#include <QFileInfo>
#include <QRegularExpression>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <fstream>

#include <sys/wait.h>

namespace rundiff {
namespace {

namespace fs = std::filesystem;

RunInfo makeInitialRunInfo(const Workspace& workspace, const JobSpec& spec, const SecretMasker& secrets)
{
    const CommandSpec& command = *spec.command;
    RunInfo info{.id = spec.id, .settings = readGitState(command), .hardware = readHardwareInfo()};
    info.settings.merge(toVariableSettings(makeEnvironment(command.variables)));
    info.settings["folder"] = command.workingDirectory.string();
    info.command = secrets.maskArguments(command.arguments);
    info.command.workingDirectory = command.workingDirectory;
    info.command.requestedSettings = secrets.maskProperties(spec.settings);
    info.settings[setting::script] = info.command.arguments.at(findFirstScriptArgument(command.arguments) - 1);
    // Outside git, only this digest distinguishes an edited script from a nondeterministic one.
    const fs::path script =
        command.workingDirectory / command.arguments.at(findFirstScriptArgument(command.arguments) - 1);
    if (QFile file(script); QFileInfo(script).isFile() && file.open(QIODevice::ReadOnly)) {
        QCryptographicHash digest(QCryptographicHash::Sha256);
        digest.addData(&file);
        info.settings[setting::scriptDigest] = digest.result().toHex().left(12).toStdString();
    }
    PrivateStore(workspace.getDirectory()).digestVariables(info, secrets);
    secrets.maskRunInfo(info);
    return info;
}

Message describeExitFailure(int status, const RunInfo& run)
{
    if (status > signalExitStatusBase && status < signalExitStatusBase + NSIG) {
        return defineMessage("job.command_killed", "The command was killed by signal %1 (%2).")
            .arg(status - signalExitStatusBase, ::strsignal(status - signalExitStatusBase));
    }
    // Skips the launcher's ChildFailedError, which follows the script's exception and is less specific.
    static const QRegularExpression exceptionPattern(
        R"(^(?:\[rank\d+\]: )?((?!\S*ChildFailed)[\w.]*(?:Error|Exception): .*)$)",
        QRegularExpression::MultilineOption);
    const QString output = QString::fromStdString(run.command.output).trimmed();
    QString reason = output.section('\n', -1);
    for (const QRegularExpressionMatch& match : exceptionPattern.globalMatch(output)) {
        reason = match.captured(1);
    }
    constexpr int maxReasonLength = 400;
    return defineMessage("job.command_exited", "The command exited with status %1. %2")
        .arg(status, reason.left(maxReasonLength).toStdString());
}

Message describeMissingProbe(const JobSpec& spec)
{
    std::vector<std::string> unappliedSettings;
    for (const auto& [name, value] : spec.settings) {
        if (needsProbe(name)) {
            unappliedSettings.push_back(name);
        }
    }
    const Message reason = defineMessage(
        "job.probe_not_attached",
        "The run has no trace because the probe did not attach: no process trained with PyTorch 1.10 or later, or Python ignored PYTHONPATH, as it does with -I, -E or -S and in a container.");
    return unappliedSettings.empty()
               ? reason
               : joinMessages(reason,
                              defineMessage("job.settings_unapplied", "These settings may not have been applied: %1.")
                                  .arg(joinWithCommas(unappliedSettings)));
}

void finalizeCommandRun(Run& run, const JobSpec& spec, const std::optional<supervisor::Report>& report)
{
    RunInfo& info = run.info;
    applyCommandResult(info, report ? std::optional(report->result) : std::nullopt);
    if (report && !report->error.empty()) {
        info.warnings.push_back(report->error);
    }
    if (report && report->hasBackgroundProcesses) {
        info.warnings.push_back(
            defineMessage("job.background_processes",
                          "The command left background processes running. Their later output is not recorded."));
    }
    if (!info.command.isProbeAttached) {
        info.warnings.push_back(describeMissingProbe(spec));
    }
    if (info.packages.empty()) {
        info.packages = listInstalledPackages(*spec.command);
    }
}

/// Blocks until the command exits. Throws Error, leaving it running, if it does not exit after a stop request.
void monitorCommand(CommandProcess& process, const JobSpec& spec, const std::stop_token& stopToken,
                    const std::function<void()>& updateRun)
{
    constexpr std::chrono::seconds stopTimeout(10);
    std::optional<RateLimiter::Clock::time_point> stopDeadline;
    while (!process.waitForExit(jobPollInterval)) {
        try {
            updateRun();
        } catch (const std::exception&) { // NOLINT(bugprone-empty-catch)
            // A workspace error must not terminate the command. The final update reports a persistent one.
        }
        if (stopToken.stop_requested() && !stopDeadline) {
            process.interrupt();
            stopDeadline = RateLimiter::Clock::now() + stopTimeout;
        } else if (stopDeadline && RateLimiter::Clock::now() > *stopDeadline && !spec.command->endsWithParent) {
            throw Error(
                defineMessage("job.stop_timeout",
                              "%1 is still running as process %2 after SIGINT. Its run will be stored when it exits.")
                    .arg(spec.name, process.getProcessId()));
        }
    }
}

} // namespace

Message describeKilledRecorder()
{
    return defineMessage("job.recorder_killed",
                         "The Rundiff process that ran this job was killed or could not store the run.");
}

int convertToExitStatus(int waitStatus)
{
    return WIFSIGNALED(waitStatus) ? signalExitStatusBase + WTERMSIG(waitStatus) : WEXITSTATUS(waitStatus);
}

void applyCommandResult(RunInfo& info, const std::optional<supervisor::CommandResult>& result)
{
    const int status = result ? convertToExitStatus(result->waitStatus) : signalExitStatusBase + SIGKILL;
    info.command.exitStatus = status;
    info.status = result && result->wasInterrupted ? RunStatus::Cancelled
                  : status == 0                    ? RunStatus::Finished
                                                   : RunStatus::Failed;
    info.failure = !result                            ? describeKilledRecorder()
                   : info.status == RunStatus::Failed ? describeExitFailure(status, info)
                                                      : Message();
    // A launcher's configuration file or the GPU count can override the requested process count.
    const Value requestedWorldSize = getSettingOrNull(info.command.requestedSettings, setting::worldSize);
    const Value observedWorldSize = getSettingOrNull(info.settings, setting::worldSize);
    if (info.status == RunStatus::Finished && info.command.isProbeAttached && requestedWorldSize != Value() &&
        observedWorldSize != Value() && !isSameValue(requestedWorldSize, observedWorldSize)) {
        info.status = RunStatus::Failed;
        info.failure =
            defineMessage(
                "job.world_size_overridden",
                "world_size was set to %1, but the launcher started %2 ranks. Check the launcher's configuration file.")
                .arg(toString(requestedWorldSize), toString(observedWorldSize));
    }
}

void applyProtectionFailure(RunInfo& info, const WrittenFiles& writtenFiles)
{
    const Message protectionError = describeProtectionError(writtenFiles);
    if (!protectionError.empty() && info.status == RunStatus::Finished) {
        info.status = RunStatus::Failed;
        info.stoppedOnRequest = false;
        info.failure = protectionError;
    } else if (!protectionError.empty()) {
        info.warnings.push_back(protectionError);
    }
}

void completeCommandRun(Run& run, const RunInfo& initialInfo, WrittenFiles& writtenFiles, const fs::path& directory)
{
    constexpr std::size_t maxOutputBytes = 16 << 10;
    RunInfo& info = run.info;
    writtenFiles.poll();
    info.command = initialInfo.command;
    info.command.isProbeAttached = std::ranges::any_of(
        fs::directory_iterator(directory), [](const fs::path& file) { return file.extension() == journal::extension; });
    info.command.writtenFiles = writtenFiles.listCreatedFiles();
    info.command.appendedFiles = writtenFiles.listAppendedFiles();
    if (const auto sharedFile =
            std::ranges::find_if(writtenFiles.getFiles(), [](const auto& entry) { return entry.second.isShared; });
        sharedFile != writtenFiles.getFiles().end()) {
        info.warnings.push_back(
            defineMessage("job.shared_file",
                          "Another process also wrote %1. Logs with several writers are not imported.")
                .arg(sharedFile->first));
    }
    info.command.output = readLogTail(JobDirectory::makeOutputPath(directory), maxOutputBytes);
    if (const Value seed = getSettingOrNull(info.settings, setting::scriptSeed);
        std::holds_alternative<std::int64_t>(seed)) {
        info.command.scriptSeed = std::get<std::int64_t>(seed);
    }
    info.settings.erase(setting::scriptSeed);
    // Store the environment that was passed to the command, not the launcher's modified copy.
    std::erase_if(info.settings, [](const auto& entry) { return entry.first.starts_with(environmentPrefix); });
    info.settings.merge(parseScriptArguments(info.command.arguments, info.settings));
    info.settings.insert(initialInfo.settings.begin(), initialInfo.settings.end());
    info.privateVariables = initialInfo.privateVariables;
    publishReadVariables(info);
    info.hardware.insert(initialInfo.hardware.begin(), initialInfo.hardware.end());
    // Interleaved output of several ranks would look like a divergence. `ranks_print` is final only after exit.
    const bool isOutputInterleaved = info.settings.erase(setting::ranksPrint) > 0 ||
                                     (info.status == RunStatus::Running && info.command.isProbeAttached &&
                                      getSettingOrNull(info.settings, setting::worldSize) != Value(std::int64_t{1}));
    mergeScriptLogs(run, writtenFiles, isOutputInterleaved ? fs::path() : JobDirectory::makeOutputPath(directory),
                    directory / "logs");
}

JobState runCommandJob(const Workspace& workspace, const JobSpec& spec, const JobOptions& options,
                       const std::stop_token& stopToken, const JobProgress& onProgress)
{
    const SecretMasker secrets = spec.collectSecrets();
    const RunInfo initialInfo = makeInitialRunInfo(workspace, spec, secrets);
    const JobDirectory directory(workspace, spec.id);
    std::optional<LockstepPeer> lockstepPeer;
    JobSpec preparedSpec = spec;
    if (spec.isLockstepLeader || !spec.lockstepLeaderId.empty()) {
        lockstepPeer.emplace(spec).prepareCommand(*preparedSpec.command);
    }
    // The preloaded library appends to the write log but does not create it.
    if (!std::ofstream(directory.getWriteLogPath())) {
        throw Error(defineMessage("launch.write_failed", "Cannot write %1: %2")
                        .arg(directory.getWriteLogPath(), describeErrno()));
    }
    WrittenFiles writtenFiles(directory.getWriteLogPath(), workspace.getJobsDirectory());
    ConcurrentJobs concurrentJobs(workspace, spec.id);
    JobMonitor monitor(workspace, spec, directory, [&](Run& run) {
        concurrentJobs.markSharedFiles(writtenFiles);
        completeCommandRun(run, initialInfo, writtenFiles, directory.getPath());
        secrets.maskRunInfo(run.info);
        maskRecordedTexts(run, secrets);
    });
    // Store the run before the command starts, so that the caller can fall back to another workspace on error.
    monitor.reportProgress(onProgress);
    if (spec.command->protectsExistingFiles) {
        preparedSpec.command->variables["env.RUNDIFF_PROTECTION"] =
            prepareFileProtection(workspace, *spec.command, directory);
    }
    CommandProcess process(preparedSpec, options, directory);
    if (options.onCommandStart) {
        options.onCommandStart();
    }
    monitorCommand(process, spec, stopToken, [&] {
        concurrentJobs.poll(writtenFiles);
        monitor.poll();
        monitor.reportProgress(onProgress);
        if (monitor.shouldStopEarly()) {
            process.kill();
        }
    });
    if (options.onCommandExit && process.getReport()) {
        options.onCommandExit(process.getReport()->result.waitStatus);
    }
    std::error_code ignoredError;
    const bool wasDeleted = !fs::exists(directory.getOutputPath(), ignoredError);
    makePrivateDirectory(directory.getPath());
    monitor.poll();
    Run run = monitor.takeSnapshot(RunStatus::Finished);
    finalizeCommandRun(run, spec, process.getReport());
    monitor.applyEarlyStop(run.info);
    applyProtectionFailure(run.info, writtenFiles);
    if (wasDeleted && run.info.status == RunStatus::Finished) {
        run.info.status = RunStatus::Failed;
        run.info.failure =
            defineMessage("job.directory_deleted", "%1 was deleted while the command ran, so the run is incomplete.")
                .arg(directory.getPath());
    }
    return monitor.finishJob(std::move(run));
}

} // namespace rundiff
