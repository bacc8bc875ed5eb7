// Splits the log files of one directory into attempts, and resolves metrics that several files log.
#pragma once

#include "core/import/discovery/discovery.h"

namespace rundiff {

/// A counter that resets more often within one file belongs to an inner loop.
constexpr std::size_t maxAttemptCount = 100;

/// Followed by a number, the name suffix of each attempt after the first.
constexpr std::string_view attemptPrefix = "/attempt-";

/// "/attempt-2" for `attemptIndex` 1.
std::string formatAttemptSuffix(std::size_t attemptIndex);

struct LoadedLog {
    const LogFile* file = nullptr;
    ParsedLog content;
};

/// An event file or OpenMMLab log that restarts the earlier files' curves from their first step begins a new attempt.
/// Files of other formats are assigned to the last attempt, which has overwritten the earlier versions.
std::vector<std::vector<LoadedLog>> splitAttempts(std::vector<LoadedLog> logs);

/// If all series of `table` reset to their first step equally often, and never decrease otherwise, moves the points of
/// each later attempt to an entry of `additionalRuns`.
void splitAppendedTable(LoadedLog& table);

/// The warning for a file that contains several attempts.
Message makeAttemptsWarning(const std::filesystem::path& file, std::size_t attemptCount);

/// Assigns each metric to one format and stream, so that two loggers' copies of a curve are not read as a restart. If
/// two streams of one format differ, the later one's metric gets the stream name as a prefix: "val/loss".
void resolveDuplicateMetrics(std::vector<LoadedLog>& logs);

} // namespace rundiff
