// Detects the directory layouts of known loggers, which spread one run over several directories.
#pragma once

#include "core/import/discovery/directoryscan.h"

namespace rundiff {

/// A directory scan whose main run includes the related logs of nearby directories.
struct DirectoryLayout {
    /// Excludes subdirectories that need no further scanning.
    DirectoryScan scan;
    /// The directory is a run directory, even if it has no log.
    bool isRun = false;
    /// The run's display name in its experiment tracker.
    std::string name;
    /// The directories and files whose runs were merged into the main run.
    std::vector<std::filesystem::path> mergedPaths;
    /// Other directories in which a new file would change the run.
    std::vector<std::filesystem::path> watchedDirectories;
};

DirectoryLayout detectLayout(const std::filesystem::path& directory);

/// Returns the ID in a W&B directory name "run-DATE_TIME-ID", or an empty string for other names.
std::string parseWandbRunId(const std::filesystem::path& directory);

/// Whether `directory` is named like a TensorBoard directory of Hugging Face's Trainer: Feb04_10-06-37_HOST.
bool isTrainerRunDirectory(const std::filesystem::path& directory);

} // namespace rundiff
