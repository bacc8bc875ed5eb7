#include "core/jobs/worker/workerprocesses.h"

#include "core/base/error.h"
#include "core/command/environmentvariables.h"
#include "core/settings/settingnames.h"

#include <csignal>
#include <cstring>

#include <sys/prctl.h>
#include <unistd.h>

namespace rundiff {
namespace {

namespace fs = std::filesystem;

fs::path findWorkerPath(const JobOptions& options)
{
    if (!options.workerPath.empty()) {
        return options.workerPath;
    }
    const QByteArray configuredPath = qgetenv("RUNDIFF_WORKER");
    return configuredPath.isEmpty() ? fs::read_symlink("/proc/self/exe").parent_path() / "rundiff-worker"
                                    : fs::path(configuredPath.toStdString());
}

QProcessEnvironment makeRankEnvironment(int rank, const JobSpec& spec, const JobOptions& options)
{
    QProcessEnvironment environment = makeEnvironment(spec.settings);
    if (!options.gpus.empty() && !spec.settings.contains("env.CUDA_VISIBLE_DEVICES")) {
        QStringList gpus;
        std::ranges::transform(options.gpus, std::back_inserter(gpus), &QString::fromStdString);
        environment.insert("CUDA_VISIBLE_DEVICES", gpus.join(','));
    }
    environment.insert("RANK", QString::number(rank));
    environment.insert("LOCAL_RANK", QString::number(rank));
    environment.insert("WORLD_SIZE", QString::number(spec.getIntegerSetting(setting::worldSize)));
    environment.insert("LOCAL_WORLD_SIZE", QString::number(spec.getIntegerSetting(setting::worldSize)));
    return environment;
}

} // namespace

WorkerProcesses::WorkerProcesses(const JobSpec& spec, const JobOptions& options, const JobDirectory& directory)
    : m_directory(directory)
{
    for (int rank = 0; rank < spec.getIntegerSetting(setting::worldSize); ++rank) {
        startRank(rank, spec, options);
    }
}

WorkerProcesses::~WorkerProcesses()
{
    kill();
}

void WorkerProcesses::startRank(int rank, const JobSpec& spec, const JobOptions& options)
{
    QStringList arguments{QString::fromStdString(spec.recipe), "--journal",
                          QString::fromStdString(m_directory.getPath())};
    if (spec.getIntegerSetting(setting::worldSize) > 1) {
        arguments << "--rendezvous" << QString::fromStdString(m_directory.getRendezvousPath());
    }
    for (const auto& [name, maskedValue] : spec.collectSecrets().maskProperties(spec.settings)) {
        // The worker only records `env.NAME` settings; it receives their secret values through its environment.
        const Value& value = name.starts_with(environmentPrefix) ? maskedValue : spec.settings.at(name);
        arguments << "--set" << QString::fromStdString(formatAssignment(name, value));
    }
    QProcess& process = *m_processes.emplace_back(std::make_unique<QProcess>());
    process.setProcessEnvironment(makeRankEnvironment(rank, spec, options));
    process.setProcessChannelMode(QProcess::MergedChannels);
    process.setStandardInputFile(QProcess::nullDevice());
    m_logs.push_back(std::make_unique<MaskedLog>(m_directory.getRankLogPath(rank), spec.collectSecrets()));
    process.setChildProcessModifier([parent = ::getpid()] {
        // In a separate process group, the terminal's SIGINT does not reach the worker and look like a crash.
        ::setpgid(0, 0);
        ::prctl(PR_SET_PDEATHSIG, SIGKILL);
        if (::getppid() != parent) {
            ::_exit(1);
        }
    });
    const fs::path workerPath = findWorkerPath(options);
    process.start(QString::fromStdString(workerPath), arguments);
    if (!process.waitForStarted(-1)) {
        const std::string reason = process.errorString().toStdString();
        kill();
        throw Error(
            defineMessage(
                "launch.worker_start_failed",
                "Cannot start the LibTorch worker %1: %2. Install the package rundiff-worker, or set RUNDIFF_WORKER to the worker's path. Importing, comparing and recording your own script do not require it.")
                .arg(workerPath, reason));
    }
}

void WorkerProcesses::waitForExit(std::chrono::milliseconds timeout)
{
    for (const auto& process : m_processes) {
        if (process->state() != QProcess::NotRunning) {
            process->waitForFinished(static_cast<int>(std::exchange(timeout, {}).count()));
        }
    }
    forwardOutput();
    recordFirstFailure();
}

void WorkerProcesses::forwardOutput()
{
    for (std::size_t rank = 0; rank < m_logs.size(); ++rank) {
        m_logs[rank]->append(m_processes[rank]->isOpen() ? m_processes[rank]->readAll().toStdString() : "");
        if (m_processes[rank]->state() == QProcess::NotRunning) {
            m_logs[rank]->finish();
        }
    }
}

void WorkerProcesses::recordFirstFailure()
{
    // Check crashes first: the other ranks then exit with a connection error.
    for (const QProcess::ExitStatus exitStatus : {QProcess::CrashExit, QProcess::NormalExit}) {
        for (int rank = 0; rank < getProcessCount() && !m_failure; ++rank) {
            const QProcess& process = *m_processes[rank];
            if (process.state() != QProcess::NotRunning || process.exitStatus() != exitStatus ||
                process.exitCode() == 0) {
                continue;
            }
            const std::string line = m_logs[rank]->getLastLine();
            if (exitStatus == QProcess::CrashExit) {
                m_failure = defineMessage("job.rank_crashed", "Rank %1 crashed with signal %2 (%3).")
                                .arg(rank, process.exitCode(), ::strsignal(process.exitCode()));
            } else {
                m_failure = defineMessage("job.rank_exited", "Rank %1 exited with status %2: %3")
                                .arg(rank, process.exitCode(), line);
                m_errorLine = line;
            }
        }
    }
}

bool WorkerProcesses::haveAllExited() const
{
    return std::ranges::all_of(m_processes,
                               [](const auto& process) { return process->state() == QProcess::NotRunning; });
}

void WorkerProcesses::kill()
{
    // All steps are already in the journals, so no graceful shutdown is needed.
    for (const auto& process : m_processes) {
        if (const auto id = static_cast<pid_t>(process->processId()); id > 0) {
            ::kill(-id, SIGKILL);
        }
    }
    for (const auto& process : m_processes) {
        if (process->state() != QProcess::NotRunning) {
            process->waitForFinished(-1);
        }
    }
    forwardOutput();
}

} // namespace rundiff
