// The interface that each log format implements, and the table of formats.
#pragma once

#include "core/run/run.h"

#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <stop_token>

namespace rundiff {

namespace journal {
struct ProcessIdentity;
struct ShardSummary;
} // namespace journal

/// A logger's declaration that the points before `rowIndex` are superseded from `step` on.
struct Purge {
    std::size_t rowIndex = 0;
    std::int64_t step = 0;
};

struct Column {
    /// In file order.
    Points points;
    PrintPrecision printPrecision;
    /// The name of the key or column that provides the steps. Empty if the points are numbered by index.
    std::string stepAxis;
    /// A line of the file that produced a point. Empty for binary formats.
    std::string sampleLine;
    /// Sorted by `rowIndex`.
    std::vector<Purge> purges;
};

using Columns = std::map<std::string, Column, std::less<>>;

/// The parsed content of one log file.
struct ParsedLog {
    /// The settings, status and warnings that the file provides.
    RunInfo info;
    Columns columns;
    /// The trace of rank `rank`. Null unless the file is a journal.
    std::shared_ptr<const Trace> trace;
    std::size_t rank = 0;
    /// The process that wrote a journal. Null for other formats.
    std::shared_ptr<const journal::ProcessIdentity> process;
    std::shared_ptr<const std::vector<journal::ShardSummary>> shardSummaries;
    /// The remaining runs of a multi-run file, identified by `info.id`. An `info.name` that starts with a slash is
    /// appended to the file's run name.
    std::vector<ParsedLog> additionalRuns;
    /// The points in the logger's earlier files are superseded from this step on.
    std::optional<std::int64_t> purgeStep;
    /// The first and last value of a tracker's own step counter, which restarts in each part of an offline run.
    std::optional<std::pair<std::int64_t, std::int64_t>> trackerStepRange;
};

class LogReader;

struct ReadContext {
    std::stop_token stopToken;
    /// Called with the byte count of each processed chunk, from any thread.
    std::function<void(std::uint64_t)> reportProgress = [](std::uint64_t) {};
    /// The decimal mark of tables, '.' or ',', or 0 to detect it.
    char decimalMark = 0;
    /// Non-null while the file is tailed: stores the reader between reads. An incomplete last record is then deferred.
    std::unique_ptr<LogReader>* reader = nullptr;
};

/// Parses one file incrementally.
class LogReader {
public:
    LogReader() = default;
    LogReader(const LogReader&) = delete;
    LogReader& operator=(const LogReader&) = delete;
    virtual ~LogReader() = default;

    /// Parses the data that was appended since the previous call. Throws Error, after which the reader is unusable.
    virtual void readNewData(const ReadContext& context) = 0;
    /// Everything parsed so far. Without `keepState`, the data may be moved out, and no further call is allowed.
    virtual ParsedLog takeResult(bool keepState) = 0;
};

struct Format {
    /// Whether a file found in a directory has this format. Decides by file name where possible.
    bool (*matchesFile)(const std::filesystem::path& file);
    /// Reports corrupt records as warnings. Throws Error if nothing can be read.
    ParsedLog (*readFile)(const std::filesystem::path& file, const ReadContext& context);
    /// For formats with several runs per directory: the name of the file's run, or empty for the directory's own run.
    std::string (*getRunName)(const std::filesystem::path& file) = nullptr;
    /// The file is an SQLite database: it is modified in place, and its latest rows may be in a "-wal" file.
    bool isDatabase = false;
};

/// Implements `Format::readFile` with a LogReader subclass, which is constructed from `file` and `arguments`.
template <typename Reader, typename... Arguments>
ParsedLog readIncrementally(const std::filesystem::path& file, const ReadContext& context,
                            const Arguments&... arguments)
{
    std::unique_ptr<LogReader> temporaryReader;
    std::unique_ptr<LogReader>& reader = context.reader ? *context.reader : temporaryReader;
    if (!reader) {
        reader = std::make_unique<Reader>(file, arguments...);
    }
    reader->readNewData(context);
    return reader->takeResult(context.reader != nullptr);
}

/// Returns a copy of `value` if `keepState` is set, and otherwise moves it.
template <typename T>
T copyOrMove(T& value, bool keepState)
{
    return keepState ? value : std::move(value);
}

namespace formats {

extern const Format journal;
extern const Format tensorBoardEvents;
extern const Format wandb;
extern const Format mlflowMetric;
extern const Format mlflowDatabase;
extern const Format trackio;
extern const Format sacred;
extern const Format dvclive;
extern const Format monitor;
extern const Format openMmLab;
extern const Format rayTune;
extern const Format tensorBoardExport;
extern const Format table;
extern const Format jsonLines;
extern const Format json;
extern const Format goldenValues;
extern const Format textLog;

} // namespace formats

/// In priority order: if a run has a metric in two formats, the earlier format is used.
std::span<const Format* const> getFormatTable();

/// The first format whose `matchesFile` accepts `file`, or null.
const Format* detectFormat(const std::filesystem::path& file);

/// The most likely format of an explicitly named file that no format matches. Null for a binary file.
const Format* guessFormat(const std::filesystem::path& file);

/// Whether the file name contains a token such as "log" or "metrics".
bool isNamedLikeLog(const std::filesystem::path& file);

/// `Format::getRunName` for user-named files: empty for a generic name such as "train.log", and "adam" for "adam.log".
std::string deriveRunName(const std::filesystem::path& file);

} // namespace rundiff
