// Imports logs incrementally while they are being written.
#pragma once

#include "core/store/workspace.h"

#include <stop_token>

namespace rundiff {

/// Uses polling, since network file systems send no change notifications. Not thread-safe.
class LogTailer {
public:
    struct PollResult {
        /// The runs with new points, with their workspace ids.
        std::vector<std::shared_ptr<const Run>> updatedRuns;
        /// The ids of runs that were stored for the first time.
        std::vector<std::string> newRunIds;
        std::vector<Message> errors;
    };

    /// A growing run is stored at most once per `storeInterval`; newer points can be reread from its logs.
    explicit LogTailer(Workspace workspace, std::chrono::milliseconds storeInterval = std::chrono::seconds(30));
    ~LogTailer();

    /// Replaces the tailed paths. A run that is not in the workspace is skipped until its logs change.
    void setPaths(std::vector<std::filesystem::path> paths);

    /// Reads the data appended since the previous call.
    PollResult poll(const std::stop_token& stopToken = {});

private:
    struct State;
    std::unique_ptr<State> m_state;
};

/// The path to import in order to update the run from `source`. Empty if its logs no longer exist.
std::filesystem::path findReloadPath(const std::string& source);

/// Whether two versions of a run have the same file signature.
bool hasSameSourceFiles(const RunInfo& a, const RunInfo& b);

} // namespace rundiff
