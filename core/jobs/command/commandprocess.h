// Starts a recorded command under the supervisor, with the probe on its PYTHONPATH.
#pragma once

#include "core/jobs/jobdirectory.h"
#include "core/jobs/joboptions.h"
#include "core/plan/jobspec.h"
#include "core/supervision/protocol.h"

namespace rundiff {

/// The directory of the supervisor and the probe: RUNDIFF_LIBRARY, or ../lib/rundiff relative to this executable.
std::filesystem::path getLibraryDirectory();

/// The command outlives this object and this process unless CommandSpec::endsWithParent is set.
class CommandProcess {
public:
    /// Throws Error if the command cannot be started.
    CommandProcess(const JobSpec& spec, const JobOptions& options, const JobDirectory& directory);
    CommandProcess(const CommandProcess&) = delete;
    CommandProcess& operator=(const CommandProcess&) = delete;
    ~CommandProcess();

    /// Returns whether the command has exited.
    bool waitForExit(std::chrono::milliseconds timeout);
    /// Sends SIGINT. With `endsWithParent`, SIGTERM and SIGKILL follow after a timeout.
    void interrupt();
    /// Requires `endsWithParent`.
    void kill();

    pid_t getProcessId() const { return m_commandPid; }
    /// Valid after exit. Empty if the supervisor was killed and the exit status is lost.
    const std::optional<supervisor::Report>& getReport() const { return m_report; }

private:
    void disconnectSupervisor();
    bool waitWithoutSupervisor(std::chrono::milliseconds timeout);

    bool m_endsWithParent;
    int m_socket = -1;
    pid_t m_supervisorPid = 0;
    pid_t m_commandPid = 0;
    std::uint64_t m_commandStartTime = 0;
    bool m_hasSupervisorDied = false;
    std::optional<supervisor::Report> m_report;
};

} // namespace rundiff
