// Runs the log tailer on a dedicated thread.
#pragma once

#include "core/ingest/logtailer.h"

#include <QObject>

#include <condition_variable>
#include <mutex>
#include <thread>

namespace rundiff {

class LogWatcher : public QObject {
    Q_OBJECT

public:
    explicit LogWatcher(Workspace workspace);

    /// Replaces the watched set with all runs under `openedPaths` and the runs imported from `sources`.
    void setWatchedPaths(std::vector<std::filesystem::path> openedPaths, std::vector<std::string> sources);
    void setPaused(bool isPaused);

Q_SIGNALS:
    void polled(const rundiff::LogTailer::PollResult& pollResult);

private:
    struct WatchRequest {
        std::vector<std::filesystem::path> openedPaths;
        std::vector<std::string> sources;
        bool isPaused = false;
    };

    void runPollLoop(const Workspace& workspace, const std::stop_token& stopToken);

    std::mutex m_mutex;
    std::condition_variable_any m_stopCondition;
    WatchRequest m_request;
    std::jthread m_thread;
};

} // namespace rundiff
