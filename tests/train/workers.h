// Runs rundiff-worker as a launcher does, and reads its journals.
#pragma once

#include "core/journal/reader.h"
#include "core/train/data/images.h"
#include "tests/support/fixtures.h"

#include <QProcess>

namespace rundiff::test {

using Curve = std::vector<double>;

struct ProcessSpec {
    std::filesystem::path program;
    QStringList arguments;
    /// NAME=VALUE entries, added to the test's environment.
    QStringList variables;
};

std::unique_ptr<QProcess> startProcess(const ProcessSpec& command);
ProcessResult waitForProcess(QProcess& process);
std::vector<ProcessResult> runConcurrently(const std::vector<ProcessSpec>& commands);

/// One copy of `command` per rank, with RANK, LOCAL_RANK and WORLD_SIZE set.
std::vector<ProcessSpec> makeRankCommands(const ProcessSpec& command, int rankCount);

/// `settings` is a space-separated list of NAME=VALUE. Journals are written to `directory`/journal.
ProcessSpec makeWorkerCommand(const QString& recipe, const QString& settings, const std::filesystem::path& directory);
/// One command for each of world_size ranks, with a file rendezvous.
std::vector<ProcessSpec> makeLocalJob(const QString& recipe, const QString& settings,
                                      const std::filesystem::path& directory);

struct TrainingResult {
    std::vector<ProcessResult> outcomes;
    /// One per rank that wrote a journal.
    std::vector<journal::Contents> journals;

    /// The points of rank 0. Throws with the worker's stderr if `metric` was not logged.
    const Points& getPoints(const std::string& metric) const;
    const Curve& getValues(const std::string& metric) const { return getPoints(metric).values; }
    const Curve& getLosses() const { return getValues("train/loss"); }
    /// The last line of a rank's stderr.
    std::string getLastErrorLine(int rank = 0) const;
};

TrainingResult collectResult(std::vector<ProcessResult> outcomes, const std::filesystem::path& directory);
TrainingResult trainLocally(const QString& recipe, const QString& settings);

/// The first index at which the curves differ; -1 if they are equal.
int findFirstDifference(const Curve& a, const Curve& b);
/// Infinite if the lengths differ.
double computeMaxRelativeError(const Curve& a, const Curve& b);

std::string makeIdxFile(const std::vector<std::int64_t>& shape, const std::string& bytes);
void writeMnist(const TemporaryDirectory& directory, const train::ImageSet& images);
/// " data=DIRECTORY "
QString formatDataSetting(const std::filesystem::path& directory);

} // namespace rundiff::test
