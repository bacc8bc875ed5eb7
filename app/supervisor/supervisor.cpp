// rundiff-supervisor COMMAND...: the parent of a recorded command, started by core/jobs/command/commandprocess.h.
//
// It does the work that must continue if the recorder dies: it drains the command's output, updates the marker's
// heartbeat and records the exit status. Launchers start their workers in new sessions, so no process group contains
// them all; as a subreaper, this process inherits every orphan. All signals stay blocked from its start.
#include "app/supervisor/children.h"
#include "app/supervisor/outputpump.h"
#include "app/supervisor/signalforwarder.h"
#include "core/base/error.h"
#include "core/journal/format.h"
#include "core/store/lockowners.h"
#include "core/store/processstatus.h"

#include <algorithm>

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>

namespace rundiff::supervisor {
namespace {

using namespace std::chrono_literals;
namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

/// The timeout for background processes, measured from the command's exit or from their last write to a journal.
constexpr auto backgroundTimeout = 5s;
/// The timeouts of a command with `endsWithParent`: from an interruption to SIGTERM, and from SIGTERM to SIGKILL.
constexpr auto interruptTimeout = 10s;
constexpr auto terminateTimeout = 2s;
constexpr auto heartbeatInterval = 1s;
constexpr auto listenerTimeout = 1s;
constexpr auto idlePollInterval = 250ms;
constexpr auto busyPollInterval = 20ms;

std::uintmax_t sumJournalSizes(const fs::path& directory)
{
    std::uintmax_t totalSize = 0;
    std::error_code error;
    for (fs::recursive_directory_iterator file(directory, error), end; !error && file != end; file.increment(error)) {
        std::error_code ignoredError;
        totalSize += file->path().extension() == journal::extension ? file->file_size(ignoredError) : 0;
    }
    return totalSize;
}

class ProcessSupervisor {
public:
    ProcessSupervisor(const Configuration& configuration, int socket, pid_t command, SignalListener signalListener)
        : m_configuration(configuration),
          m_markerPath(configuration.marker.toStdString()),
          m_socket(socket),
          m_command(command),
          m_signalListener(signalListener),
          m_forwarder(command, ::getpgrp())
    {
    }

    /// Returns after the command has exited and its background processes have exited or timed out.
    Report waitForCommand()
    {
        while (reapChildren() && (m_configuration.endsWithParent || Clock::now() < m_deadline)) {
            pollEvents();
            if (m_waitStatus) {
                extendDeadlineWhileTraining();
            }
            if (m_configuration.endsWithParent && Clock::now() >= m_deadline) {
                terminateDescendants();
            }
        }
        return {m_command, {m_waitStatus.value_or(0), m_wasInterrupted}, reapChildren()};
    }

    /// Updates the marker's heartbeat while the recorder stores the run.
    void waitForRecorder()
    {
        while (m_socket >= 0) {
            pollEvents();
        }
    }

private:
    /// Returns whether any child is still running.
    bool reapChildren()
    {
        int status = 0;
        pid_t process = 0;
        while ((process = ::waitpid(-1, &status, WNOHANG)) > 0) {
            if (process == m_signalListener.process) {
                m_signalListener.process = -1;
            } else if (process == m_command && !m_waitStatus) {
                m_waitStatus = status;
                m_deadline = std::min(m_deadline, Clock::now() + backgroundTimeout);
                stopSignalListener();
            }
        }
        return process == 0;
    }

    /// A signal wakes the listener immediately, so a sleeping listener has no unreported signal.
    bool isSignalListenerIdle() const
    {
        const auto status = readProcessStatus(m_signalListener.process);
        return !status || status->state == 'S' || status->state == 'Z';
    }

    void stopSignalListener()
    {
        // The listener may not yet have reported the signal that terminated the command.
        for (const auto deadline = Clock::now() + listenerTimeout;
             !isSignalListenerIdle() && Clock::now() < deadline;) {
            std::this_thread::sleep_for(1ms);
        }
        readListenerMessages();
        if (m_signalListener.process > 0) {
            ::kill(m_signalListener.process, SIGKILL);
            ::waitpid(std::exchange(m_signalListener.process, -1), nullptr, 0);
        }
    }

    void pollEvents()
    {
        std::array<pollfd, 3> requests{{{.fd = m_socket, .events = POLLIN},
                                        {.fd = m_signalListener.socket, .events = POLLIN},
                                        {.fd = m_signalDescriptor, .events = POLLIN}}};
        const bool isBusy = m_forwarder.hasPendingSignals() || m_nextSignal == SIGKILL;
        ::poll(requests.data(), requests.size(), (isBusy ? busyPollInterval : idlePollInterval).count());
        readRecorderMessages();
        const bool mayForward = !m_waitStatus && m_forwarder.hasPendingSignals() && isSignalListenerIdle();
        readListenerMessages();
        while (const auto request = readSignal(m_signalDescriptor)) {
            m_forwarder.addEvent(SignalForwarder::Supervisor, *request);
        }
        if (mayForward) {
            m_forwarder.forwardDueSignals();
        }
        if (Clock::now() - m_lastHeartbeat >= heartbeatInterval) {
            m_lastHeartbeat = Clock::now();
            lockowners::sendHeartbeat(m_markerPath);
        }
    }

    void readListenerMessages()
    {
        while (waitUntilReadable(m_signalListener.socket, 0ms)) {
            if (const auto request = receivePacket<Request>(m_signalListener.socket)) {
                handleSignal(SignalForwarder::SignalListener, *request);
            } else {
                ::close(std::exchange(m_signalListener.socket, -1));
            }
        }
    }

    void readRecorderMessages()
    {
        while (waitUntilReadable(m_socket, 0ms)) {
            const auto request = receivePacket<Request>(m_socket);
            if (!request) {
                m_socket = -1;
            }
            if (request ? request->kind == Request::Kill : m_configuration.endsWithParent) {
                m_deadline = Clock::now();
                m_nextSignal = SIGKILL;
            } else if (request && request->kind == Request::Interrupt) {
                interruptCommand();
            } else if (request) {
                handleSignal(SignalForwarder::Recorder, *request);
            }
        }
    }

    void handleSignal(SignalForwarder::Receiver receiver, const Request& request)
    {
        m_forwarder.addEvent(receiver, request);
        const SignalBits ignoredSignals = readSignalBits(m_command, "SigIgn:").value_or(m_configuration.ignoredSignals);
        if (std::ranges::count(stopSignals, request.signal) > 0 &&
            (ignoredSignals & makeSignalBit(request.signal)) == 0) {
            markInterrupted();
            // After a stop signal, do not wait for background processes that are still training.
            m_mayExtendDeadline &= !m_waitStatus;
        }
    }

    /// Sends SIGINT to the command's process group, unless the command has already received a stop signal.
    void interruptCommand()
    {
        m_mayExtendDeadline = false;
        if (markInterrupted()) {
            return;
        }
        const pid_t group = ::getpgid(m_command);
        for (const pid_t process : listDescendants()) {
            if (process != m_signalListener.process && ::getpgid(process) == group) {
                ::kill(process, SIGINT);
            }
        }
    }

    /// Returns whether the command was already interrupted.
    bool markInterrupted()
    {
        if (m_configuration.endsWithParent) {
            m_deadline = std::min(m_deadline, Clock::now() + interruptTimeout);
        }
        return std::exchange(m_wasInterrupted, true);
    }

    /// The command may have been only the first rank, or a script that starts the training in the background.
    void extendDeadlineWhileTraining()
    {
        const std::uintmax_t size = sumJournalSizes(m_configuration.jobDirectory.toStdString());
        if (std::exchange(m_journalSize, size) != size && m_mayExtendDeadline && m_nextSignal != SIGKILL) {
            m_deadline = Clock::now() + backgroundTimeout;
        }
    }

    void terminateDescendants()
    {
        for (const pid_t process : listDescendants()) {
            ::kill(process, m_nextSignal);
        }
        m_deadline = Clock::now() + (m_nextSignal == SIGKILL ? 0s : terminateTimeout);
        m_nextSignal = SIGKILL;
    }

    const Configuration& m_configuration;
    fs::path m_markerPath;
    /// -1 once the recorder has closed its end.
    int m_socket;
    pid_t m_command;
    SignalListener m_signalListener;
    SignalForwarder m_forwarder;
    int m_signalDescriptor = openSignalDescriptor();
    std::optional<int> m_waitStatus;
    bool m_wasInterrupted = false;
    Clock::time_point m_deadline = Clock::time_point::max();
    bool m_mayExtendDeadline = true;
    std::uintmax_t m_journalSize = 0;
    int m_nextSignal = SIGTERM;
    Clock::time_point m_lastHeartbeat;
};

SecretMasker collectSecrets(const Configuration& configuration, const std::vector<std::string>& argv)
{
    SecretMasker secrets = SecretMasker::fromEnvironment();
    for (const QByteArray& setting : configuration.settings) {
        const qsizetype equalsIndex = setting.indexOf('=');
        secrets.addSecrets(
            Properties{{setting.left(equalsIndex).toStdString(), setting.mid(equalsIndex + 1).toStdString()}});
    }
    secrets.addSecrets(argv);
    return secrets;
}

/// Throws Error if the command cannot be started.
void superviseCommand(int socket, const Configuration& configuration, char** argv, int argc)
{
    const pid_t recorder = ::getppid();
    const fs::path marker = configuration.marker.toStdString();
    OutputPump pump(configuration.outputLog.toStdString(), collectSecrets(configuration, {argv, argv + argc}),
                    configuration.echoesOutput);
    std::array<int, 2> pipe{};
    const pid_t command = ::pipe2(pipe.data(), O_CLOEXEC) == 0 ? startCommand(argv, configuration, pipe[1]) : -1;
    if (command < 0) {
        throw Error(describeErrno());
    }
    ::close(pipe[1]);
    // A shell's $(...) waits until every copy of stdout is closed.
    const int nullDevice = ::open("/dev/null", O_RDWR);
    ::dup2(nullDevice, STDIN_FILENO);
    ::dup2(nullDevice, STDOUT_FILENO);
    ProcessSupervisor processSupervisor(configuration, socket, command,
                                        startSignalListener(socket, pipe[0], configuration.echoesOutput));
    ::setpgid(0, 0);
    lockowners::addOwner(marker, command);
    pump.start(pipe[0]);
    sendReport(socket, {.command = command});

    Report report = processSupervisor.waitForCommand();
    report.error = pump.flush();
    writeResult(marker, report.result);
    sendReport(socket, report);
    processSupervisor.waitForRecorder();
    for (const pid_t owner : {command, recorder, ::getpid()}) {
        lockowners::releaseOwner(marker, owner);
    }
    ::close(socket);
}

} // namespace
} // namespace rundiff::supervisor

int main(int argc, char** argv)
{
    using namespace rundiff::supervisor;
    bool hasSocket = false;
    const int socket = qEnvironmentVariableIntValue(socketVariable, &hasSocket);
    const auto configuration = hasSocket && argc > 1 ? receiveConfiguration(socket) : std::nullopt;
    if (!configuration) {
        return EXIT_FAILURE;
    }
    ::fcntl(socket, F_SETFD, FD_CLOEXEC);
    // With "rundiff" in its name, `pkill rundiff` would look like a signal to every process of the job.
    ::prctl(PR_SET_NAME, argv[0]);
    ::prctl(PR_SET_CHILD_SUBREAPER, 1);
    std::signal(SIGCHLD, SIG_DFL);
    try {
        superviseCommand(socket, *configuration, argv + 1, argc - 1);
        return EXIT_SUCCESS;
    } catch (const rundiff::Error& error) {
        sendReport(socket, {.error = error.getMessage()});
        return EXIT_FAILURE;
    }
}
