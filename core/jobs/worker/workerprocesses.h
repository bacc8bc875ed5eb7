// The worker processes of one job.
#pragma once

#include "core/jobs/jobdirectory.h"
#include "core/jobs/joboptions.h"
#include "core/plan/jobspec.h"
#include "core/supervision/maskedlog.h"

#include <QProcess>

namespace rundiff {

/// Use it only on the creating thread. The processes are killed when this object, that thread or this process ends.
class WorkerProcesses {
public:
    /// Throws Error if the worker cannot be started.
    WorkerProcesses(const JobSpec& spec, const JobOptions& options, const JobDirectory& directory);
    ~WorkerProcesses();

    int getProcessCount() const { return static_cast<int>(m_processes.size()); }

    /// Returns when a rank exits, or after `timeout`.
    void waitForExit(std::chrono::milliseconds timeout);
    bool haveAllExited() const;
    /// The exit status or signal of the first failed rank, with its last output line.
    const std::optional<Message>& getFailure() const { return m_failure; }
    /// The last output line of the first failed rank; empty if it was terminated by a signal.
    const std::string& getErrorLine() const { return m_errorLine; }

    void kill();

private:
    void startRank(int rank, const JobSpec& spec, const JobOptions& options);
    void forwardOutput();
    void recordFirstFailure();

    const JobDirectory& m_directory;
    std::vector<std::unique_ptr<QProcess>> m_processes;
    std::vector<std::unique_ptr<MaskedLog>> m_logs;
    std::optional<Message> m_failure;
    std::string m_errorLine;
};

} // namespace rundiff
