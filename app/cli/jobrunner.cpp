#include "app/cli/jobrunner.h"

#include "app/cli/terminal.h"
#include "core/base/error.h"
#include "core/command/commandline.h"
#include "core/jobs/command/commandjob.h"
#include "core/jobs/command/signalrelay.h"
#include "core/jobs/jobqueue.h"
#include "core/report/texttable.h"

#include <QEventLoop>
#include <QTemporaryDir>

#include <cmath>
#include <iostream>

#include <sys/wait.h>

namespace rundiff::cli {
namespace {

std::string formatProgress(const JobState& state)
{
    const std::string progress =
        translate("Terminal", "%1: %2/%3").arg(state.run->info.name, state.completedStepCount, state.totalStepCount);
    return state.remainingSeconds
               ? translate("Terminal", "%1, %2 s left").arg(progress, std::lround(*state.remainingSeconds))
               : progress;
}

/// Prints the job's warnings and failure. Returns whether it succeeded.
bool reportJobResult(const JobState& state)
{
    const RunInfo& info = state.run->info;
    std::ranges::for_each(info.warnings, printWarning);
    if (info.status == RunStatus::Cancelled) {
        printError(translate("Terminal", "%1 was cancelled after %n step(s), which are kept.", nullptr,
                             state.completedStepCount)
                       .arg(info.name));
    } else if (info.status == RunStatus::Failed) {
        printError(
            translate("Terminal", "%1 failed after %n step(s), which are kept. %2", nullptr, state.completedStepCount)
                .arg(info.name, info.failure));
        printNote(info.command.arguments.empty()
                      ? translate("Terminal", "Rank logs: %1").arg(state.logPaths.front().parent_path())
                      : translate("Terminal", "Command output: %1").arg(state.logPaths.front()));
        if (!info.suggestedSettings.empty()) {
            printNote(translate("Terminal", "Try: %1").arg(formatRerunCommand({info.name, info.suggestedSettings})));
        }
    }
    return info.status == RunStatus::Finished;
}

} // namespace

JobsResult runJobs(const Workspace& workspace, const std::vector<JobSpec>& jobs,
                   const std::function<void(const Run&)>& onFinished)
{
    JobsResult result;
    ProgressLine progressLine;
    std::map<std::string, std::string> progressByJob;
    QEventLoop loop;
    const auto onCommandExit = [&](int waitStatus) {
        const auto updateWaitStatus = [&result, waitStatus] {
            result.waitStatus = result.waitStatus.value_or(0) == 0 ? waitStatus : result.waitStatus;
        };
        QMetaObject::invokeMethod(&loop, updateWaitStatus, Qt::QueuedConnection);
    };
    JobQueue queue(
        workspace,
        {.isForeground = true,
         .onCommandStart =
             [&] { QMetaObject::invokeMethod(&loop, [&] { result.hasStartedCommand = true; }, Qt::QueuedConnection); },
         .onCommandExit = onCommandExit});
    QObject::connect(&queue, &JobQueue::queued, [](const JobSpec& job) {
        if (job.command) {
            printNote(job.name + ": " +
                      formatArguments(job.collectSecrets().maskArguments(job.command->arguments).arguments));
        }
    });
    QObject::connect(&queue, &JobQueue::progressed, [&](const std::string& id, const JobState& state) {
        // A progress line would interleave with a recorded command's output.
        if (!state.run->info.command.arguments.empty()) {
            return;
        }
        progressByJob[id] = formatProgress(state);
        std::string text;
        for (const auto& [job, progress] : progressByJob) {
            text += (text.empty() ? "" : " | ") + progress;
        }
        progressLine.show(text);
    });
    QObject::connect(&queue, &JobQueue::finished, [&](const std::string& id, const JobState& state) {
        progressByJob.erase(id);
        progressLine.clear();
        if (state.run->info.status == RunStatus::Cancelled || SignalRelay::hasUndeliveredStopSignal()) {
            result.isInterrupted = true;
            queue.cancelAll();
        }
        if (onFinished) {
            std::cout << toPrintable(state.run->info.name) << '\n' << std::flush;
        }
        if (!reportJobResult(state)) {
            result.status = Failure;
        } else if (onFinished) {
            onFinished(*state.run);
        }
    });
    QObject::connect(&queue, &JobQueue::dropped, [&](const std::string& /*id*/, const Message& reason) {
        progressLine.clear();
        result.status = Failure;
        if (!reason.empty()) {
            printError(reason);
            // The other seeds would fail with the same error.
            queue.cancelAll();
        }
    });
    QObject::connect(&queue, &JobQueue::idle, &loop, &QEventLoop::quit);

    // A signal cancels a recipe, but is forwarded to a recorded command.
    const bool runsCommands = jobs.front().command.has_value();
    const auto relay = runsCommands ? std::make_unique<SignalRelay>() : nullptr;
    const auto interruptHandler = runsCommands ? nullptr : std::make_unique<InterruptHandler>();
    const std::stop_token stopToken = interruptHandler ? interruptHandler->getStopToken() : std::stop_token();
    const std::stop_callback stopCallback(
        stopToken, [&] { QMetaObject::invokeMethod(&queue, &JobQueue::cancelAll, Qt::QueuedConnection); });
    for (const JobSpec& job : jobs) {
        queue.submit(job);
    }
    loop.exec();
    result.isInterrupted |= stopToken.stop_requested();
    return result;
}

ExitStatus recordCommands(const Workspace& workspace, const std::vector<JobSpec>& jobs,
                          const std::function<void(const Run&)>& onFinished)
{
    JobsResult result = runJobs(workspace, jobs, onFinished);
    // A batch job must still run if the workspace's file system is full.
    if (!result.hasStartedCommand && !SignalRelay::hasUndeliveredStopSignal()) {
        if (QTemporaryDir directory; directory.isValid()) {
            const std::string path = directory.path().toStdString();
            printWarning(translate("Terminal", "Recording into the workspace %1 instead.").arg(path));
            result = runJobs(Workspace(path), jobs, onFinished);
            directory.setAutoRemove(!result.hasStartedCommand);
        }
    }
    if (!result.waitStatus) {
        return result.status;
    }
    // A shell aborts a loop on Ctrl+C only if its child was terminated by SIGINT.
    if (WIFSIGNALED(*result.waitStatus) && SignalRelay::hasReceived(WTERMSIG(*result.waitStatus))) {
        SignalRelay::terminateWithSignal(WTERMSIG(*result.waitStatus));
    }
    return static_cast<ExitStatus>(convertToExitStatus(*result.waitStatus));
}

void requireUnusedNames(const Workspace& workspace, const std::vector<JobSpec>& jobs, const CommandArguments& arguments)
{
    for (const JobSpec& job : jobs) {
        if (!arguments.name.empty() && workspace.findByName(job.name)) {
            throw Error(
                translate("Terminal", "A run named \"%1\" already exists. Choose another --name.").arg(job.name));
        }
    }
}

} // namespace rundiff::cli
