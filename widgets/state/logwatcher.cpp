#include "widgets/state/logwatcher.h"

#include "core/base/error.h"

#include <algorithm>
#include <map>
#include <utility>

namespace rundiff {

namespace fs = std::filesystem;

LogWatcher::LogWatcher(Workspace workspace)
    : m_thread([this, workspace = std::move(workspace)](const std::stop_token& stopToken) {
          runPollLoop(workspace, stopToken);
      })
{
}

void LogWatcher::setWatchedPaths(std::vector<fs::path> openedPaths, std::vector<std::string> sources)
{
    const std::scoped_lock lock(m_mutex);
    m_request.openedPaths = std::move(openedPaths);
    m_request.sources = std::move(sources);
}

void LogWatcher::setPaused(bool isPaused)
{
    const std::scoped_lock lock(m_mutex);
    m_request.isPaused = isPaused;
}

void LogWatcher::runPollLoop(const Workspace& workspace, const std::stop_token& stopToken)
{
    using namespace std::chrono_literals;
    using Clock = std::chrono::steady_clock;
    LogTailer tailer(workspace);
    std::map<std::string, fs::path> pathsBySource;
    Clock::duration previousDuration{};
    for (Clock::duration pollInterval = 200ms;;) {
        std::unique_lock lock(m_mutex);
        if (m_stopCondition.wait_for(lock, stopToken, pollInterval, [&] { return stopToken.stop_requested(); })) {
            return;
        }
        WatchRequest request = m_request;
        lock.unlock();
        const Clock::time_point start = Clock::now();
        LogTailer::PollResult pollResult;
        try {
            for (const std::string& source : request.sources) {
                const fs::path& path = pathsBySource.contains(source) ? pathsBySource[source]
                                                                      : pathsBySource[source] = findReloadPath(source);
                if (!path.empty()) {
                    request.openedPaths.push_back(path);
                }
            }
            tailer.setPaths(std::move(request.openedPaths));
            pollResult = request.isPaused ? pollResult : tailer.poll(stopToken);
        } catch (const std::exception& error) {
            pollResult.errors.push_back(toMessage(error));
            setPaused(true);
        }
        if (!pollResult.updatedRuns.empty() || !pollResult.newRunIds.empty() || !pollResult.errors.empty()) {
            QMetaObject::invokeMethod(this, [this, pollResult = std::move(pollResult)] { Q_EMIT polled(pollResult); });
        }
        // Back off to limit CPU use with many logs. The minimum of two durations ignores a single slow poll.
        const Clock::duration duration = Clock::now() - start;
        pollInterval =
            std::clamp<Clock::duration>(2 * std::min(duration, std::exchange(previousDuration, duration)), 200ms, 5s);
    }
}

} // namespace rundiff
