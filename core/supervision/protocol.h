// The protocol between the recorder and rundiff-supervisor (app/supervisor/supervisor.cpp) over a stream socket.
#pragma once

#include "core/base/message.h"

#include <QByteArrayList>

#include <array>
#include <csignal>
#include <filesystem>
#include <optional>

#include <sys/socket.h>
#include <unistd.h>

namespace rundiff::supervisor {

/// The environment variable that contains the supervisor's socket descriptor.
constexpr const char* socketVariable = "RUNDIFF_KEEPER_SOCKET";

/// The termination signals, which mark a run as cancelled.
constexpr std::array stopSignals{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

/// One bit for each signal, as in /proc/PID/status.
using SignalBits = quint64;

constexpr SignalBits makeSignalBit(int signal)
{
    return SignalBits{1} << (signal - 1);
}

/// The recorder's first message. The command's argv is passed as the supervisor's arguments.
struct Configuration {
    QByteArray workingDirectory;
    /// "NAME=VALUE" entries.
    QByteArrayList environment;
    /// "NAME=VALUE" entries of the job's settings and variables, whose secrets are masked in the output.
    QByteArrayList settings;
    QByteArray jobDirectory;
    QByteArray outputLog;
    QByteArray marker;
    SignalBits ignoredSignals = 0;
    SignalBits blockedSignals = 0;
    bool echoesOutput = false;
    bool endsWithParent = false;
};

bool sendConfiguration(int socket, const Configuration& configuration);
std::optional<Configuration> receiveConfiguration(int socket);

/// The recorder's later messages.
struct Request {
    enum Kind { RelaySignal, Interrupt, Kill };

    Kind kind = RelaySignal;
    int signal = 0;
    pid_t sender = 0;
};

struct CommandResult {
    /// The waitpid() status.
    int waitStatus = 0;
    /// The command received a stop signal that it did not ignore.
    bool wasInterrupted = false;
};

/// Sent by the supervisor after the command starts, and again after it exits.
struct Report {
    /// The process id, or 0 if the command could not be started.
    pid_t command = 0;
    CommandResult result;
    bool hasBackgroundProcesses = false;
    /// Why it could not be started, or why its log is incomplete.
    Message error;
};

bool sendReport(int socket, const Report& report);
/// Blocks. Returns nullopt after the peer has closed the socket.
std::optional<Report> receiveReport(int socket);

/// Sends a trivially copyable value. Async-signal-safe.
template <typename Packet>
bool sendPacket(int socket, const Packet& packet)
{
    return TEMP_FAILURE_RETRY(::send(socket, &packet, sizeof packet, MSG_NOSIGNAL)) == sizeof packet;
}

/// Blocks. Returns nullopt after the peer has closed the socket.
template <typename Packet>
std::optional<Packet> receivePacket(int socket)
{
    Packet packet{};
    const ssize_t size = TEMP_FAILURE_RETRY(::recv(socket, &packet, sizeof packet, MSG_WAITALL));
    return size == sizeof packet ? std::optional(packet) : std::nullopt;
}

bool waitUntilReadable(int descriptor, std::chrono::milliseconds timeout);

/// Appends `result` to the job's marker file, for recovery in case the recorder has exited.
void writeResult(const std::filesystem::path& marker, const CommandResult& result);
std::optional<CommandResult> readResult(const std::filesystem::path& marker);

} // namespace rundiff::supervisor
