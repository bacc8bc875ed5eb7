// Imports logs on a dedicated thread, with progress reports and cancellation.
#pragma once

#include "core/ingest/importjob.h"

#include <QObject>

#include <thread>

namespace rundiff {

class Importer : public QObject {
    Q_OBJECT

public:
    explicit Importer(Workspace workspace) : m_workspace(std::move(workspace)) {}

    /// If an import is running, `paths` are imported after it.
    void queueImport(const QStringList& paths);
    void cancelImport();
    bool isBusy() const { return m_thread.joinable(); }
    /// The paths of all completed imports since the window opened.
    const std::vector<std::filesystem::path>& getOpenedPaths() const { return m_openedPaths; }

Q_SIGNALS:
    void progressed(int percent);
    void finished(const rundiff::ImportOutcome& outcome);

private:
    void runImport(const std::vector<std::filesystem::path>& paths, const std::stop_token& stopToken);

    Workspace m_workspace;
    std::vector<std::filesystem::path> m_pendingPaths;
    std::vector<std::filesystem::path> m_openedPaths;
    std::jthread m_thread;
};

} // namespace rundiff
