#include "tests/train/workers.h"

#include <cmath>

namespace rundiff::test {

namespace fs = std::filesystem;

std::unique_ptr<QProcess> startProcess(const ProcessSpec& command)
{
    auto process = std::make_unique<QProcess>();
    // Hide GPUs: the tests compare bitwise against CPU results.
    process->start("env", QStringList{"CUDA_VISIBLE_DEVICES="} << command.variables << command.program.c_str()
                                                               << command.arguments);
    return process;
}

ProcessResult waitForProcess(QProcess& process)
{
    constexpr int timeoutMs = 280'000;
    process.waitForFinished(timeoutMs);
    const bool hasExited = process.state() == QProcess::NotRunning && process.exitStatus() == QProcess::NormalExit;
    return {hasExited ? process.exitCode() : -1, process.readAllStandardOutput().toStdString(),
            process.readAllStandardError().toStdString()};
}

std::vector<ProcessResult> runConcurrently(const std::vector<ProcessSpec>& commands)
{
    std::vector<std::unique_ptr<QProcess>> processes;
    std::ranges::transform(commands, std::back_inserter(processes), startProcess);
    std::vector<ProcessResult> outcomes;
    std::ranges::transform(processes, std::back_inserter(outcomes),
                           [](auto& process) { return waitForProcess(*process); });
    return outcomes;
}

std::vector<ProcessSpec> makeRankCommands(const ProcessSpec& command, int rankCount)
{
    std::vector<ProcessSpec> ranks(rankCount, command);
    for (int rank = 0; rank < rankCount; ++rank) {
        ranks[rank].variables << QString("RANK=%1 LOCAL_RANK=%1 WORLD_SIZE=%2").arg(rank).arg(rankCount).split(' ');
    }
    return ranks;
}

ProcessSpec makeWorkerCommand(const QString& recipe, const QString& settings, const fs::path& directory)
{
    ProcessSpec command{getProgramPath("rundiff-worker"), {recipe, "--journal", (directory / "journal").c_str()}};
    for (const QString& setting : settings.split(' ', Qt::SkipEmptyParts)) {
        command.arguments << "--set" << setting;
    }
    return command;
}

std::vector<ProcessSpec> makeLocalJob(const QString& recipe, const QString& settings, const fs::path& directory)
{
    ProcessSpec command = makeWorkerCommand(recipe, settings, directory);
    command.arguments << "--rendezvous" << (directory / "rendezvous").c_str();
    return makeRankCommands(command, std::max(1, settings.section("world_size=", 1).section(' ', 0, 0).toInt()));
}

const Points& TrainingResult::getPoints(const std::string& metric) const
{
    if (journals.empty() || !journals[0].scalars.contains(metric)) {
        throw std::runtime_error("No " + metric + " was logged: " + outcomes.at(0).standardError);
    }
    return journals[0].scalars.at(metric);
}

std::string TrainingResult::getLastErrorLine(int rank) const
{
    return QString::fromStdString(outcomes.at(rank).standardError).trimmed().section('\n', -1).toStdString();
}

TrainingResult collectResult(std::vector<ProcessResult> outcomes, const fs::path& directory)
{
    TrainingResult result{std::move(outcomes)};
    for (int rank = 0; fs::exists(journal::makeFilePath(directory / "journal", rank)); ++rank) {
        journal::Reader reader(journal::makeFilePath(directory / "journal", rank));
        reader.readNewRecords();
        result.journals.push_back(reader.getContents());
    }
    return result;
}

TrainingResult trainLocally(const QString& recipe, const QString& settings)
{
    const TemporaryDirectory scratch;
    return collectResult(runConcurrently(makeLocalJob(recipe, settings, scratch.getPath())), scratch.getPath());
}

int findFirstDifference(const Curve& a, const Curve& b)
{
    return a == b ? -1 : static_cast<int>(std::ranges::mismatch(a, b).in1 - a.begin());
}

double computeMaxRelativeError(const Curve& a, const Curve& b)
{
    double maxError = a.size() == b.size() ? 0 : INFINITY;
    for (std::size_t i = 0; i < std::min(a.size(), b.size()); ++i) {
        const double relativeError = std::abs(a[i] - b[i]) / std::abs(a[i]);
        maxError = std::isnan(relativeError) || relativeError > maxError ? relativeError : maxError;
    }
    return maxError;
}

std::string makeIdxFile(const std::vector<std::int64_t>& shape, const std::string& bytes)
{
    std::string file{0, 0, 8, static_cast<char>(shape.size())};
    for (const std::int64_t size : shape) {
        for (const int shift : {24, 16, 8, 0}) {
            file += static_cast<char>(size >> shift);
        }
    }
    return file + bytes;
}

void writeMnist(const TemporaryDirectory& directory, const train::ImageSet& images)
{
    for (const auto& [name, split] :
         {std::pair<std::string, const train::Images&>("train", images.training), {"t10k", images.validation}}) {
        const std::int64_t rankCount = std::ssize(split.labels);
        directory.writeFile(name + "-images-idx3-ubyte",
                            makeIdxFile({rankCount, split.rowCount, split.columnCount}, split.pixels));
        directory.writeFile(name + "-labels-idx1-ubyte", makeIdxFile({rankCount}, split.labels));
    }
}

QString formatDataSetting(const fs::path& directory)
{
    return QString(" data=%1 ").arg(directory.c_str());
}

} // namespace rundiff::test
