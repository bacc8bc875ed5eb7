// Finds the runs under the input paths, without parsing their logs.
#pragma once

#include "core/import/format.h"

namespace rundiff {

class ExtractedArchive;

struct LogFile {
    std::filesystem::path path;
    const Format* format = nullptr;
    std::uint64_t size = 0;
    /// Prepended to the file's metric names: "train/".
    std::string prefix;
    /// Logs with the same format and stream are concatenated. If two streams log one metric, the first keeps the name.
    std::string stream;
    /// The file is read only if all logs with a lower level have no points: console output is less complete than a
    /// logger's.
    int fallbackLevel = 0;
};

struct RunSource {
    /// The run's directory, followed by the run's name if the directory contains several runs.
    std::filesystem::path path;
    /// The number of trailing components of `path` that form the run's name, relative to the input path.
    int nameDepth = 1;
    /// Oldest first.
    std::vector<LogFile> logs;
    /// Later files override earlier ones.
    std::vector<std::filesystem::path> settingsFiles;
    /// The index of the input path under which the run was found.
    std::size_t inputIndex = 0;
    /// If set, the name is derived from it instead of from `path`, which then ends in a hash or a file extension.
    std::filesystem::path displayPath;
    /// The paths of the runs that were merged into this one.
    std::vector<std::filesystem::path> mergedPaths;
    /// Owns the extracted files of a run from an archive. `path` is then below the archive's path.
    std::shared_ptr<const ExtractedArchive> archive;

    const std::filesystem::path& getNamePath() const { return displayPath.empty() ? path : displayPath; }

    /// A unique key for the run that is stable across imports.
    std::string getIdentity() const;
    /// Changes whenever one of the run's files changes.
    std::string getSignature() const;
};

struct DiscoveryResult {
    std::vector<RunSource> runs;
    /// For directories and files that could not be read.
    std::vector<Message> warnings;
    /// For each input path, the reason why it contains no log. Empty if it contains one.
    std::vector<Message> emptyReasons;
    /// The listed directories and the unrecognized files that may become logs, each with its signature before the scan.
    std::vector<std::pair<std::filesystem::path, std::string>> watchedPaths;
};

/// The file's size and modification time. Opens the file, which makes a network file system revalidate its cache.
std::string getFileSignature(const std::filesystem::path& file);

/// Follows symbolic links, visits each directory once and skips `excludedDirectory`. A file in `paths` yields only its
/// own run. Archives are extracted only if they are in `paths`.
DiscoveryResult findRuns(const std::vector<std::filesystem::path>& paths,
                         const std::filesystem::path& excludedDirectory = {}, const std::stop_token& stopToken = {});

} // namespace rundiff
