// Stores the runs of discovered sources in a workspace: as new runs, as updates, or next to an older run.
#pragma once

#include "core/import/readrun.h"
#include "core/ingest/sourcesignature.h"
#include "core/ingest/storedmetadata.h"
#include "core/store/writebatch.h"

#include <atomic>

namespace rundiff {

/// Return nullopt and an empty run, respectively, if the run file is corrupt or missing.
std::optional<RunInfo> tryLoadRunInfo(const RunEntry& entry);
Run loadRunOrEmpty(const RunEntry& entry);

/// A deterministic run id for `subrunKey` of `source`.
std::string makeSubrunId(const RunSource& source, const std::string& subrunKey);

/// Whether `newRun` contains all points of `oldRun`, except for a last point from a partially written record.
bool isContinuation(const Run& newRun, Run oldRun);

std::size_t countPoints(const Run& run);

/// Thread-safe for different source indices.
class SourceImporter {
public:
    struct Result {
        /// The ids of the source's runs.
        std::vector<std::string> ids;
        /// The subset of `ids` that belonged to a different run, which is kept under a new id.
        std::vector<std::string> replacedIds;
        std::vector<Message> messages;
        /// Errors from storing runs.
        std::vector<Message> errors;
    };

    SourceImporter(const Workspace& workspace, std::span<const RunSource> sources);

    /// Reads the source if its files have changed, if `forcesRead` is set, or if `repairsCorruptRuns` is set and one
    /// of its stored runs is corrupt.
    Result updateSource(std::size_t sourceIndex, const ReadContext& context, bool forcesRead, bool repairsCorruptRuns);
    /// `signature` must have been computed before `runs` were read.
    Result storeRuns(std::size_t sourceIndex, std::vector<ParsedRun> runs, const std::string& signature);
    /// Makes the staged runs visible in the workspace.
    void publishRuns();

    /// The source's runs that were in the workspace at construction.
    std::vector<RunInfo> listStoredRuns(std::size_t sourceIndex) const;

private:
    /// A stored run that is moved to the trash after its successor is published.
    struct SupersededRun {
        std::string id;
        std::string successorId;
        /// The user-assigned name that the successor inherits, if any.
        std::string customName;
    };

    /// Ensures that storing `parsedRun` loses no data of `storedEntry`, which has the same id. Returns false if it must
    /// not be stored. Updates `storedEntry` to the entry that it replaces.
    bool resolveConflict(std::size_t sourceIndex, ParsedRun& parsedRun, std::optional<RunEntry>& storedEntry,
                         Result& result);
    void storeRun(std::size_t sourceIndex, ParsedRun parsedRun, const std::string& signature, Result& result);
    /// Whether another process has stored the logs' current content, or the logs no longer continue `parsedRun`.
    bool isReadOutdated(std::size_t sourceIndex, const ParsedRun& parsedRun, const RunEntry& storedEntry) const;
    void absorbSupersededRuns(const RunSource& source, Run& run);
    /// Transfers annotations and metadata to `runs` from runs that an older reader version stored under other ids.
    void replaceMisreadRuns(std::size_t sourceIndex, std::vector<ParsedRun>& runs);
    std::vector<RunInfo> findRunsWithIdPrefix(const std::string& id) const;

    const Workspace& m_workspace;
    std::span<const RunSource> m_sources;
    std::map<std::string, RunEntry> m_entriesById;
    std::vector<std::string> m_ids;
    std::vector<std::string> m_names;
    std::once_flag m_batchCreationFlag;
    std::optional<WriteBatch> m_batch;
    std::atomic<std::chrono::steady_clock::time_point> m_nextPublishTime;
    std::mutex m_supersededMutex;
    std::vector<SupersededRun> m_supersededRuns;
};

} // namespace rundiff
