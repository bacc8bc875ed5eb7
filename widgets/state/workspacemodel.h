// The GUI's model of the workspace: it tracks changes on disk and writes asynchronously.
#pragma once

#include "widgets/state/runindex.h"
#include "widgets/state/taskrunner.h"

#include <QFileSystemWatcher>
#include <QTimer>

namespace rundiff {

class WorkspaceModel : public QObject {
    Q_OBJECT

public:
    explicit WorkspaceModel(Workspace workspace);

    /// Starts indexing, `priorityIds` first, and recovers the jobs of killed processes.
    void openWorkspace(std::vector<std::string> priorityIds);
    void refreshIndex();

    const Workspace& getWorkspace() const { return m_workspace; }
    const RunIndex& getRunIndex() const { return *m_runIndex; }
    /// The latest version of the run, which for a live run is newer than the index's. Null if `id` is unknown.
    Snapshot findRun(std::string_view id) const;

    /// `run` overrides the stored run while that has the status Running.
    void setLiveRun(const std::shared_ptr<const Run>& run);

    /// `run` overrides the stored run until that is reimported from the same log files.
    void setTailedRun(const std::shared_ptr<const Run>& run);

    void modifyWorkspace(std::function<void(const Workspace&)> edit);
    void annotateRuns(std::vector<std::string> ids, std::function<void(Annotations&)> edit);

Q_SIGNALS:
    void runIndexChanged();
    /// Emitted at most ten times per second, regardless of the job count.
    void liveRunsChanged();
    void errorOccurred(const QString& message);

private:
    void setRunIndex(std::shared_ptr<const RunIndex> runIndex);
    /// Returns false if the stored run is already up to date.
    bool overrideStoredRun(const std::shared_ptr<const Run>& tailedRun);

    Workspace m_workspace;
    std::shared_ptr<const RunIndex> m_runIndex = std::make_shared<const RunIndex>();
    std::map<std::string, Snapshot, std::less<>> m_liveRuns;
    std::map<std::string, std::shared_ptr<const Run>> m_tailedRuns;
    std::vector<std::string> m_priorityIds;
    QFileSystemWatcher m_watcher;
    QTimer m_refreshTimer;
    QTimer m_liveUpdateTimer;
    TaskRunner m_reader;
    TaskRunner m_writer;
};

} // namespace rundiff
