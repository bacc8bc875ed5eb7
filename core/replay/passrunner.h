// Runs the passes of a replay one after the other, in a private directory that it removes.
#pragma once

#include "core/replay/passresult.h"
#include "core/replay/replayplan.h"

#include <functional>
#include <memory>
#include <stop_token>

class QLockFile;

namespace rundiff::replay {

/// Receives a translated line when a pass starts, and while it trains up to its step.
using ReplayProgress = std::function<void(const std::string&)>;

struct PassSpec {
    bool isB = false;
    bool forcesFp32 = false;
    bool disablesCompilation = false;
    PassOptions options;
};

struct PassOutcome {
    /// Unset if the script did not complete the step.
    std::optional<PassResult> result;
    Message failure;
};

class PassRunner {
public:
    /// Also removes the directories of replays that were killed. Throws Error.
    PassRunner(const Workspace& workspace, const ReplayPlan& plan, std::stop_token stopToken,
               ReplayProgress onProgress);
    PassRunner(const PassRunner&) = delete;
    PassRunner& operator=(const PassRunner&) = delete;
    ~PassRunner();

    /// An unused path that the scripts may write to.
    std::filesystem::path makeDirectoryPath();
    /// Throws Error if the replay is cancelled, or the command cannot be started.
    PassOutcome runPass(const PassSpec& spec);

private:
    const ReplayPlan& m_plan;
    std::stop_token m_stopToken;
    ReplayProgress m_onProgress;
    /// Holds the passes' runs, which stay out of the user's workspace.
    Workspace m_scratchWorkspace;
    std::unique_ptr<QLockFile> m_lock;
    std::vector<std::string> m_jobIds;
    int m_directoryCount = 0;
};

} // namespace rundiff::replay
