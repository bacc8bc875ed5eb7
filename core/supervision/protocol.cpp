#include "core/supervision/protocol.h"

#include "core/store/lockowners.h"

#include <QDataStream>
#include <QIODevice>

#include <format>
#include <fstream>
#include <span>
#include <sstream>

#include <poll.h>

namespace rundiff::supervisor {
namespace {

auto tieFields(auto& configuration)
{
    return std::tie(configuration.workingDirectory, configuration.environment, configuration.settings,
                    configuration.jobDirectory, configuration.outputLog, configuration.marker,
                    configuration.ignoredSignals, configuration.blockedSignals, configuration.echoesOutput,
                    configuration.endsWithParent);
}

/// Repeats `transfer`, which is send() or recv(), since a signal may cause a partial transfer.
bool transferAll(auto transfer, int socket, std::span<char> bytes)
{
    while (!bytes.empty()) {
        const ssize_t size = TEMP_FAILURE_RETRY(transfer(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL));
        if (size <= 0) {
            return false;
        }
        bytes = bytes.subspan(size);
    }
    return true;
}

/// Sends `bytes`, preceded by their length.
bool sendFrame(int socket, QByteArray bytes)
{
    return sendPacket(socket, bytes.size()) && transferAll(::send, socket, bytes);
}

/// Empty after the peer has closed the socket.
QByteArray receiveFrame(int socket)
{
    QByteArray bytes(receivePacket<qsizetype>(socket).value_or(0), '\0');
    return transferAll(::recv, socket, bytes) ? bytes : QByteArray();
}

void serializeMessage(QDataStream& stream, const Message& message)
{
    stream << QByteArray::fromStdString(message.id) << QByteArray::fromStdString(message.text)
           << static_cast<quint32>(message.arguments.size());
    for (const Message& argument : message.arguments) {
        serializeMessage(stream, argument);
    }
}

Message deserializeMessage(QDataStream& stream)
{
    QByteArray id;
    QByteArray text;
    quint32 argumentCount = 0;
    stream >> id >> text >> argumentCount;
    Message message(id.toStdString(), {}, text.toStdString());
    for (quint32 index = 0; index < argumentCount; ++index) {
        message.arguments.push_back(deserializeMessage(stream));
    }
    return message;
}

} // namespace

bool sendConfiguration(int socket, const Configuration& configuration)
{
    QByteArray bytes;
    QDataStream stream(&bytes, QIODevice::WriteOnly);
    std::apply([&](const auto&... fields) { (stream << ... << fields); }, tieFields(configuration));
    return sendFrame(socket, bytes);
}

std::optional<Configuration> receiveConfiguration(int socket)
{
    const QByteArray bytes = receiveFrame(socket);
    if (bytes.isEmpty()) {
        return std::nullopt;
    }
    Configuration configuration;
    QDataStream stream(bytes);
    std::apply([&](auto&... fields) { (stream >> ... >> fields); }, tieFields(configuration));
    return configuration;
}

bool sendReport(int socket, const Report& report)
{
    QByteArray bytes;
    QDataStream stream(&bytes, QIODevice::WriteOnly);
    stream << report.command << report.result.waitStatus << report.result.wasInterrupted
           << report.hasBackgroundProcesses;
    serializeMessage(stream, report.error);
    return sendFrame(socket, bytes);
}

std::optional<Report> receiveReport(int socket)
{
    const QByteArray bytes = receiveFrame(socket);
    if (bytes.isEmpty()) {
        return std::nullopt;
    }
    Report report;
    QDataStream stream(bytes);
    stream >> report.command >> report.result.waitStatus >> report.result.wasInterrupted >>
        report.hasBackgroundProcesses;
    report.error = deserializeMessage(stream);
    return report;
}

bool waitUntilReadable(int descriptor, std::chrono::milliseconds timeout)
{
    pollfd request{.fd = descriptor, .events = POLLIN};
    return ::poll(&request, 1, static_cast<int>(timeout.count())) > 0;
}

void writeResult(const std::filesystem::path& marker, const CommandResult& result)
{
    lockowners::appendLine(marker, std::format("result {} {:d}", result.waitStatus, result.wasInterrupted));
}

std::optional<CommandResult> readResult(const std::filesystem::path& marker)
{
    std::ifstream stream(marker);
    for (std::string line; std::getline(stream, line);) {
        std::string keyword;
        CommandResult result;
        if (std::istringstream(line) >> keyword >> result.waitStatus >> result.wasInterrupted && keyword == "result") {
            return result;
        }
    }
    return std::nullopt;
}

} // namespace rundiff::supervisor
