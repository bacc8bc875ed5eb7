#include "core/jobs/command/commandprocess.h"

#include "core/base/error.h"
#include "core/base/json.h"
#include "core/command/environmentvariables.h"
#include "core/jobs/command/signalrelay.h"
#include "core/store/lockowners.h"
#include "core/store/processstatus.h"

#include <QScopeGuard>

#include <nlohmann/json.hpp>

#include <thread>

#include <fcntl.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/wait.h>

namespace rundiff {
namespace {

namespace fs = std::filesystem;

fs::path getSupervisorPath()
{
    return getLibraryDirectory() / "rundiff-supervisor";
}

Error makeStartError(const Message& reason)
{
    return Error(defineMessage("launch.supervisor_start_failed", "Cannot start %1, which is required for recording: %2")
                     .arg(getSupervisorPath(), reason));
}

/// The JSON value of RUNDIFF_SET.
QString serializeProbeSettings(const JobSpec& spec)
{
    Properties settings = spec.settings;
    std::erase_if(settings, [](const auto& setting) { return !findSetting(setting.first); });
    settings.insert(spec.command->probeOptions.begin(), spec.command->probeOptions.end());
    return QString::fromStdString(
        convertToJson<nlohmann::json>(settings).dump(-1, ' ', true, nlohmann::json::error_handler_t::replace));
}

QProcessEnvironment makeCommandEnvironment(const JobSpec& spec, const JobDirectory& directory)
{
    QProcessEnvironment environment = makeEnvironment(spec.command->variables);
    const auto setVariable = [&](const char* name, const std::string& value) {
        environment.insert(name, QString::fromStdString(value));
    };
    setVariable("PWD", spec.command->workingDirectory);
    setVariable("RUNDIFF_JOURNAL", directory.getPath());
    setVariable("RUNDIFF_WRITES", directory.getWriteLogPath());
    environment.insert("RUNDIFF_SET", serializeProbeSettings(spec));
    // Python block-buffers stdout when it is a pipe.
    setVariable("PYTHONUNBUFFERED", "1");
    prependSearchPath(environment, "PYTHONPATH", getLibraryDirectory() / "probe");
    fs::path preloadLibrary = getLibraryDirectory() / "librundiff-writes.so";
    if (preloadLibrary.native().find(' ') != std::string::npos) {
        // A space would split LD_PRELOAD.
        prependSearchPath(environment, "LD_LIBRARY_PATH", getLibraryDirectory());
        preloadLibrary = preloadLibrary.filename();
    }
    // Appended, because a sanitizer runtime must be the first entry.
    const std::string existingPreloads = environment.value("LD_PRELOAD").toStdString();
    setVariable("LD_PRELOAD", (existingPreloads.empty() ? "" : existingPreloads + ':') + preloadLibrary.native());
    return environment;
}

/// Inherited entries keep their original bytes, which may not be valid UTF-8.
QByteArrayList encodeEnvironment(const QProcessEnvironment& environment)
{
    std::map<QString, QByteArray> inheritedEntries;
    for (char** entry = environ; *entry; ++entry) {
        inheritedEntries.emplace(QString::fromLocal8Bit(*entry), *entry);
    }
    QByteArrayList entries;
    for (const QString& entry : environment.toStringList()) {
        entries << (inheritedEntries.contains(entry) ? inheritedEntries.at(entry) : entry.toLocal8Bit());
    }
    return entries;
}

supervisor::Configuration makeConfiguration(const JobSpec& spec, const JobOptions& options,
                                            const JobDirectory& directory)
{
    supervisor::Configuration configuration{.workingDirectory = spec.command->workingDirectory.c_str(),
                                            .environment = encodeEnvironment(makeCommandEnvironment(spec, directory)),
                                            .jobDirectory = directory.getPath().c_str(),
                                            .outputLog = directory.getOutputPath().c_str(),
                                            .marker = directory.getMarkerPath().c_str(),
                                            .ignoredSignals = SignalRelay::getInitiallyIgnoredSignals(),
                                            .blockedSignals = SignalRelay::getInitiallyBlockedSignals(),
                                            .echoesOutput = options.isForeground,
                                            .endsWithParent = spec.command->endsWithParent};
    if (!options.isForeground) {
        // The GUI's Stop action sends SIGINT.
        configuration.ignoredSignals &= ~supervisor::makeSignalBit(SIGINT);
    }
    for (const Properties* settings : {&spec.settings, &spec.enteredSecrets, &spec.command->variables}) {
        for (const auto& [key, value] : *settings) {
            configuration.settings << QByteArray::fromStdString(key + '=' + toString(value));
        }
    }
    return configuration;
}

std::vector<char*> makePointerArray(std::vector<std::string>& strings)
{
    std::vector<char*> pointers;
    std::ranges::transform(strings, std::back_inserter(pointers), [](std::string& text) { return text.data(); });
    pointers.push_back(nullptr);
    return pointers;
}

/// Avoids QProcess, which kills its child on destruction. Throws Error.
pid_t spawnSupervisor(const std::vector<std::string>& argv, int socket, bool inheritsInput)
{
    std::vector<std::string> arguments{"supervisor"};
    arguments.insert(arguments.end(), argv.begin(), argv.end());
    std::vector<std::string> environment{std::string(supervisor::socketVariable) + '=' + std::to_string(socket)};
    for (char** entry = environ; *entry; ++entry) {
        environment.emplace_back(*entry);
    }
    posix_spawn_file_actions_t actions;
    ::posix_spawn_file_actions_init(&actions);
    // This clears FD_CLOEXEC.
    ::posix_spawn_file_actions_adddup2(&actions, socket, socket);
    if (!inheritsInput) {
        ::posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    }
    sigset_t allSignals;
    ::sigfillset(&allSignals);
    posix_spawnattr_t attributes;
    ::posix_spawnattr_init(&attributes);
    ::posix_spawnattr_setsigmask(&attributes, &allSignals);
    ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    pid_t process = 0;
    const int error = ::posix_spawn(&process, getSupervisorPath().c_str(), &actions, &attributes,
                                    makePointerArray(arguments).data(), makePointerArray(environment).data());
    ::posix_spawnattr_destroy(&attributes);
    ::posix_spawn_file_actions_destroy(&actions);
    if (error != 0) {
        throw makeStartError(std::generic_category().message(error));
    }
    return process;
}

} // namespace

fs::path getLibraryDirectory()
{
    const QByteArray configuredPath = qgetenv("RUNDIFF_LIBRARY");
    return configuredPath.isEmpty() ? fs::read_symlink("/proc/self/exe").parent_path().parent_path() / "lib" / "rundiff"
                                    : fs::absolute(configuredPath.toStdString());
}

CommandProcess::CommandProcess(const JobSpec& spec, const JobOptions& options, const JobDirectory& directory)
    : m_endsWithParent(spec.command->endsWithParent)
{
    const supervisor::Configuration configuration = makeConfiguration(spec, options, directory);
    if (options.isForeground) {
        // If the supervisor is killed, the command is reparented to this process, which then gets its exit status.
        ::prctl(PR_SET_CHILD_SUBREAPER, 1);
    }
    std::array<int, 2> sockets{};
    if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets.data()) != 0) {
        throw makeStartError(describeErrno());
    }
    m_socket = sockets[0];
    auto disconnectGuard = qScopeGuard([this] { disconnectSupervisor(); });
    {
        const auto supervisorSocketGuard = qScopeGuard([&] { ::close(sockets[1]); });
        m_supervisorPid =
            spawnSupervisor(spec.command->arguments, sockets[1], options.isForeground && spec.lockstepLeaderId.empty());
    }
    // The supervisor waits for its configuration, so the marker lists an owner before the command starts.
    directory.addOwner(m_supervisorPid);
    supervisor::sendConfiguration(m_socket, configuration);
    SignalRelay::attachSupervisor(m_socket);
    const auto report = supervisor::receiveReport(m_socket);
    if (!report || report->command == 0) {
        throw report ? Error(report->error) : makeStartError(describeErrno());
    }
    m_commandPid = report->command;
    m_commandStartTime = readProcessStatus(m_commandPid).value_or(ProcessStatus()).startTime;
    disconnectGuard.dismiss();
}

CommandProcess::~CommandProcess()
{
    disconnectSupervisor();
}

void CommandProcess::disconnectSupervisor()
{
    SignalRelay::detachSupervisor(m_socket);
    ::shutdown(m_socket, SHUT_WR);
    // The supervisor closes its socket after it has released the marker.
    while ((m_report || m_endsWithParent) && supervisor::receiveReport(m_socket)) {
    }
    ::close(m_socket);
    // The supervisor keeps running while a background process holds the output pipe.
    if (m_supervisorPid > 0) {
        std::thread([process = m_supervisorPid] { TEMP_FAILURE_RETRY(::waitpid(process, nullptr, 0)); }).detach();
    }
}

bool CommandProcess::waitForExit(std::chrono::milliseconds timeout)
{
    if (m_hasSupervisorDied) {
        return waitWithoutSupervisor(timeout);
    }
    if (supervisor::waitUntilReadable(m_socket, timeout)) {
        m_report = supervisor::receiveReport(m_socket);
        m_hasSupervisorDied = !m_report;
        SignalRelay::detachSupervisor(m_socket);
    }
    return m_report.has_value();
}

bool CommandProcess::waitWithoutSupervisor(std::chrono::milliseconds timeout)
{
    std::this_thread::sleep_for(timeout);
    const bool isRunning = isProcessRunning(m_commandPid, m_commandStartTime);
    if (int status = 0; !isRunning && ::waitpid(m_commandPid, &status, WNOHANG) == m_commandPid) {
        m_report = {.command = m_commandPid, .result = {status, SignalRelay::hasUndeliveredStopSignal()}};
        m_report->error =
            defineMessage("job.supervisor_killed", "rundiff-supervisor was killed, so the output log is truncated.");
    }
    return !isRunning;
}

void CommandProcess::interrupt()
{
    supervisor::sendPacket(m_socket, supervisor::Request{.kind = supervisor::Request::Interrupt});
}

void CommandProcess::kill()
{
    supervisor::sendPacket(m_socket, supervisor::Request{.kind = supervisor::Request::Kill});
}

} // namespace rundiff
