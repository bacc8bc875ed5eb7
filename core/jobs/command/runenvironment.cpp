#include "core/jobs/command/runenvironment.h"

#include "core/command/environmentvariables.h"
#include "core/jobs/command/commandprocess.h"
#include "core/plan/commandplan.h"

#include <QCryptographicHash>
#include <QFile>
#include <QRegularExpression>
#include <QSysInfo>

#include <thread>

#include <sys/utsname.h>

namespace rundiff {
namespace {

namespace fs = std::filesystem;

/// Empty on failure or timeout.
QByteArray captureProcessOutput(const std::string& program, const QStringList& arguments, const fs::path& directory,
                                const Properties& variables = {})
{
    constexpr int timeoutMs = 10'000;
    QProcess process;
    process.setWorkingDirectory(QString::fromStdString(directory));
    process.setProcessEnvironment(makeEnvironment(variables));
    process.setStandardInputFile(QProcess::nullDevice());
    process.start(QString::fromStdString(program), arguments);
    if (!process.waitForFinished(timeoutMs)) {
        process.kill();
        process.waitForFinished();
        return {};
    }
    return process.exitCode() == 0 ? process.readAllStandardOutput().trimmed() : QByteArray();
}

} // namespace

Properties readGitState(const CommandSpec& command)
{
    const fs::path script =
        command.workingDirectory / command.arguments.at(findFirstScriptArgument(command.arguments) - 1);
    std::error_code errorCode;
    fs::path directory = fs::is_regular_file(script, errorCode) ? script.parent_path() : command.workingDirectory;
    const auto runGit = [&](const QStringList& arguments) {
        return captureProcessOutput("git", QStringList{"--no-optional-locks", "-c", "core.fsmonitor=false"} + arguments,
                                    directory);
    };
    const QStringList headArguments{"rev-parse", "HEAD", "--abbrev-ref", "HEAD"};
    QByteArray head = runGit(headArguments);
    if (head.isEmpty() && std::exchange(directory, command.workingDirectory) != command.workingDirectory) {
        head = runGit(headArguments);
    }
    if (head.isEmpty()) {
        return {};
    }
    constexpr int digestLength = 12;
    const QByteArray changes = runGit({"diff", "--no-ext-diff", "--no-textconv", "HEAD"});
    const QByteArray digest = QCryptographicHash::hash(changes, QCryptographicHash::Sha256).toHex().left(digestLength);
    Properties state{{"git.commit", head.split('\n').first().toStdString()},
                     {"git.branch", head.split('\n').last().toStdString()},
                     {"git.changes", changes.isEmpty() ? "none" : digest.toStdString()}};
    if (const QByteArray remote = runGit({"config", "remote.origin.url"}); !remote.isEmpty()) {
        state["git.remote"] = remote.toStdString();
    }
    return state;
}

Properties readHardwareInfo()
{
    static const QRegularExpression modelPattern(R"(model name\s*: (.*))");
    constexpr int maxCpuInfoBytes = 4096;
    QFile cpuInfoFile("/proc/cpuinfo");
    const QString text = cpuInfoFile.open(QIODevice::ReadOnly) ? cpuInfoFile.read(maxCpuInfoBytes) : "";
    utsname system{};
    ::uname(&system);
    return {{"cpu", modelPattern.match(text).captured(1).toStdString()},
            {"cpu_count", std::int64_t{std::thread::hardware_concurrency()}},
            {"os", std::string(system.sysname) + ' ' + system.release + ' ' + system.machine}};
}

Properties listInstalledPackages(const CommandSpec& command)
{
    Properties packages;
    const fs::path scriptPath = getLibraryDirectory() / "probe" / "rundiff_probe" / "packages.py";
    const auto python =
        runsPython(command.arguments) ? findProgram(findInterpreter(command.arguments), command) : std::nullopt;
    // Running it as a file would let the probe's modules shadow the standard library.
    const QStringList arguments{"-c", "import runpy, sys; runpy.run_path(sys.argv[1], run_name='__main__')",
                                QString::fromStdString(scriptPath)};
    const QByteArray lines = python ? captureProcessOutput(*python, arguments, "/", command.variables) : "";
    for (const QByteArray& line : lines.split('\n')) {
        if (const qsizetype spaceIndex = line.indexOf(' '); spaceIndex > 0) {
            packages[line.left(spaceIndex).toStdString()] = line.mid(spaceIndex + 1).toStdString();
        }
    }
    return packages;
}

} // namespace rundiff
