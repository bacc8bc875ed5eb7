// Reads the log and metadata files of a run, and merges them.
#pragma once

#include "core/import/readlog.h"

namespace rundiff {

/// The source of a series' points. See Column.
struct SeriesOrigin {
    std::string stepAxis;
    std::string sampleLine;
};

struct ParsedRun {
    /// Has no id, and no series if the logs contain no scalars. Only a subrun has a name: see
    /// ParsedLog::additionalRuns.
    Run run;
    /// At least one log was unreadable. The run's warnings give the reason.
    bool isIncomplete = false;
    /// Distinguishes the runs of one source. Empty for the source's main run, which is the first attempt.
    std::string subrunKey;
    /// By series name.
    std::map<std::string, SeriesOrigin> origins;
};

using ReadPositions = std::map<std::filesystem::path, ReadPosition>;

/// Returns at least one run, and several for multiple attempts or a multi-run file. Reads the files in parallel; an
/// unreadable file becomes a warning. With `positions`, the files are tailed: only new bytes are read.
std::vector<ParsedRun> readRuns(const RunSource& source, const ReadContext& context = {},
                                ReadPositions* positions = nullptr);

/// The last result of readRuns().
ParsedRun readLastRun(const RunSource& source, const ReadContext& context = {});

/// Merges the logs of one run, given oldest first. The run gets the most severe status.
Run mergeParsedLogs(std::vector<ParsedLog> parsedLogs);

/// Adds the settings, packages and hardware in `file` to `info`, with secrets masked. Throws Error.
void attachMetadata(RunInfo& info, const std::filesystem::path& file);

} // namespace rundiff
