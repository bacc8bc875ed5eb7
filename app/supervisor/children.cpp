#include "app/supervisor/children.h"

#include "app/supervisor/outputpump.h"
#include "app/supervisor/signalforwarder.h"
#include "core/store/processstatus.h"

#include <map>

#include <poll.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

namespace rundiff::supervisor {
namespace {

/// The shell's exit status for a command that is not found.
constexpr int cannotExecuteStatus = 127;

void restoreSignals(const Configuration& configuration)
{
    sigset_t mask;
    ::sigemptyset(&mask);
    for (int signal = 1; signal < NSIG; ++signal) {
        // signal() rejects the C library's two internal signals, which posix_spawn() has set to SIG_IGN.
        const std::array<sighandler_t, 4> action{configuration.ignoredSignals & makeSignalBit(signal) ? SIG_IGN
                                                                                                      : SIG_DFL};
        ::syscall(SYS_rt_sigaction, signal, action.data(), nullptr, sizeof(SignalBits));
        if (configuration.blockedSignals & makeSignalBit(signal)) {
            ::sigaddset(&mask, signal);
        }
    }
    ::sigprocmask(SIG_SETMASK, &mask, nullptr);
}

void reportSignalsUntilClosed(int socket)
{
    std::array<pollfd, 2> requests{
        {{.fd = socket, .events = POLLIN}, {.fd = openSignalDescriptor(), .events = POLLIN}}};
    while (::poll(requests.data(), requests.size(), -1) < 0 || requests[0].revents == 0) {
        while (const auto request = readSignal(requests[1].fd)) {
            sendPacket(socket, *request);
        }
    }
}

} // namespace

pid_t startCommand(char** argv, const Configuration& configuration, int outputPipe)
{
    const pid_t process = ::fork();
    if (process != 0) {
        return process;
    }
    if (configuration.endsWithParent) {
        // Takes effect if the supervisor is killed.
        ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    }
    ::dup2(outputPipe, STDOUT_FILENO);
    ::dup2(outputPipe, STDERR_FILENO);
    QByteArrayList entries = configuration.environment;
    std::vector<char*> environment;
    for (QByteArray& entry : entries) {
        environment.push_back(entry.data());
    }
    environment.push_back(nullptr);
    // execvp() searches the PATH of `environ`.
    environ = environment.data();
    restoreSignals(configuration);
    if (::chdir(configuration.workingDirectory.constData()) == 0) {
        ::execvp(argv[0], argv);
    }
    std::perror(argv[0]);
    ::_exit(cannotExecuteStatus);
}

SignalListener startSignalListener(int recorderSocket, int outputPipe, bool echoesOutput)
{
    std::array<int, 2> sockets{-1, -1};
    ::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets.data());
    const pid_t process = sockets[0] < 0 ? -1 : ::fork();
    if (process != 0) {
        ::close(sockets[1]);
        return {process, sockets[0]};
    }
    ::close(recorderSocket);
    ::close(sockets[0]);
    reportSignalsUntilClosed(sockets[1]);
    std::array<char, BUFSIZ> buffer{};
    for (ssize_t size = 0; (size = ::read(outputPipe, buffer.data(), buffer.size())) > 0;) {
        writeToStandardError(std::string_view(buffer.data(), echoesOutput ? size : 0));
    }
    ::_exit(0);
}

std::vector<pid_t> listDescendants()
{
    std::multimap<pid_t, pid_t> children;
    std::error_code ignoredError;
    for (const std::filesystem::path& directory : std::filesystem::directory_iterator("/proc", ignoredError)) {
        const pid_t process = QByteArray(directory.filename().c_str()).toInt();
        if (const auto status = readProcessStatus(process)) {
            children.emplace(status->parentPid, process);
        }
    }
    std::vector<pid_t> tree{::getpid()};
    for (std::size_t index = 0; index < tree.size(); ++index) {
        for (auto [child, end] = children.equal_range(tree[index]); child != end; ++child) {
            tree.push_back(child->second);
        }
    }
    return {tree.begin() + 1, tree.end()};
}

} // namespace rundiff::supervisor
