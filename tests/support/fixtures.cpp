#include "tests/support/fixtures.h"

#include <QProcess>

#include <fstream>
#include <sstream>

namespace rundiff::test {

namespace fs = std::filesystem;

fs::path TemporaryDirectory::writeFile(const fs::path& name, std::string_view bytes) const
{
    fs::path file = getPath() / name;
    fs::create_directories(file.parent_path());
    std::ofstream(file, std::ios::binary) << bytes;
    return file;
}

std::string readFile(const fs::path& file)
{
    std::ostringstream bytes;
    bytes << std::ifstream(file, std::ios::binary).rdbuf();
    return bytes.str();
}

fs::path getTestDataDirectory()
{
    return qgetenv("RUNDIFF_TEST_DATA").toStdString();
}

fs::path getProgramPath(std::string_view name)
{
    return fs::path(RUNDIFF_PROGRAMS) / name;
}

fs::path getSourcePath(std::string_view name)
{
    return fs::path(RUNDIFF_SOURCES) / name;
}

fs::path getPythonPath()
{
    return RUNDIFF_PYTHON;
}

std::filesystem::path getOldPythonPath(std::string_view lightningVersion)
{
    return getSourcePath(".envs/old") / (lightningVersion.empty() ? "" : "lightning-" + std::string(lightningVersion)) /
           "bin/python";
}

ProcessResult runProcess(const fs::path& command, const std::vector<std::string>& arguments)
{
    constexpr int timeoutMs = 580'000;
    QStringList argumentList;
    std::ranges::transform(arguments, std::back_inserter(argumentList), &QString::fromStdString);
    QProcess process;
    process.start(QString::fromStdString(command), argumentList);
    const bool hasExited = process.waitForFinished(timeoutMs) && process.exitStatus() == QProcess::NormalExit;
    return {.exitStatus = hasExited ? process.exitCode() : -1,
            .standardOutput = process.readAllStandardOutput().toStdString(),
            .standardError = process.readAllStandardError().toStdString()};
}

Series makeCurve(std::string name, int pointCount, const std::function<double(int)>& getValue)
{
    constexpr double startTime = 1.7e9;
    Points points;
    for (int step = 0; step < pointCount; ++step) {
        points.append(step, startTime + step, getValue(step));
    }
    return makeSeries(std::move(name), std::move(points));
}

Run makeRun(std::string name, std::vector<Series> series, Properties settings)
{
    std::ranges::sort(series, {}, &Series::name);
    RunInfo info{
        .id = name, .name = std::move(name), .settings = std::move(settings), .metrics = summarizeMetrics(series)};
    return {.info = std::move(info), .series = std::move(series)};
}

} // namespace rundiff::test
