// Lists the logs, settings files and subdirectories of one directory.
#pragma once

#include "core/import/discovery/discovery.h"

namespace rundiff {

struct DirectoryScan {
    /// By run name. The empty name denotes the directory's own run.
    std::map<std::string, std::vector<LogFile>> runs;
    std::vector<std::filesystem::path> settingsFiles;
    std::vector<std::filesystem::path> subdirectories;
    std::vector<Message> warnings;
    /// Text files in which no metrics were detected yet.
    std::vector<std::filesystem::path> unrecognizedFiles;
    std::vector<std::filesystem::path> archives;
};

/// Entries are in natural sort order, which is timestamp order for event files. Symbolic links to directories come
/// last, so that a directory is first visited under its real name.
DirectoryScan scanDirectory(const std::filesystem::path& directory);

LogFile makeLogFile(const std::filesystem::path& file, const Format& format);

/// False for images, checkpoints and other files whose name rules out both a log and run metadata.
bool mayBeLog(std::string_view fileName);

} // namespace rundiff
