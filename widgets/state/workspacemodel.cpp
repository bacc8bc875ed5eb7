#include "widgets/state/workspacemodel.h"

#include "core/ingest/logtailer.h"
#include "core/jobs/recovery.h"
#include "widgets/plaintext.h"

namespace rundiff {
namespace {

/// Restarting an active timer would postpone it indefinitely under a steady stream of changes.
void startTimerIfInactive(QTimer& timer)
{
    if (!timer.isActive()) {
        timer.start();
    }
}

} // namespace

WorkspaceModel::WorkspaceModel(Workspace workspace) : m_workspace(std::move(workspace))
{
    for (QTimer* timer : {&m_refreshTimer, &m_liveUpdateTimer}) {
        timer->setSingleShot(true);
        timer->setInterval(100);
    }
    connect(&m_watcher, &QFileSystemWatcher::directoryChanged, this, [this] { startTimerIfInactive(m_refreshTimer); });
    connect(&m_refreshTimer, &QTimer::timeout, this, &WorkspaceModel::refreshIndex);
    connect(&m_liveUpdateTimer, &QTimer::timeout, this, &WorkspaceModel::liveRunsChanged);
    connect(&m_reader, &TaskRunner::failed, this, &WorkspaceModel::errorOccurred);
    connect(&m_writer, &TaskRunner::failed, this, &WorkspaceModel::errorOccurred);
}

void WorkspaceModel::openWorkspace(std::vector<std::string> priorityIds)
{
    m_priorityIds = std::move(priorityIds);
    refreshIndex();
    m_writer.appendTask([this, directory = m_workspace.getDirectory()] {
        // QFileSystemWatcher needs an existing directory.
        std::filesystem::create_directories(directory);
        return [this, directory] { m_watcher.addPath(QString::fromStdString(directory)); };
    });
    modifyWorkspace(recoverJobs);
    // Another process may be killed while this window is open.
    auto* recoveryTimer = new QTimer(this);
    connect(recoveryTimer, &QTimer::timeout, this, [this] {
        if (!m_writer.isBusy() && std::ranges::any_of(m_runIndex->runs, &RunSnapshot::isRunning)) {
            m_writer.appendTask([workspace = m_workspace] {
                tryToRecoverJobs(workspace);
                return [] {};
            });
        }
    });
    recoveryTimer->start(std::chrono::seconds(3));
}

void WorkspaceModel::refreshIndex()
{
    m_reader.replacePendingTasks(
        [this, workspace = m_workspace, previousIndex = m_runIndex, priorityIds = m_priorityIds] {
            auto runIndex = std::make_shared<const RunIndex>(readRunIndex(workspace, *previousIndex, priorityIds));
            return [this, runIndex] { setRunIndex(runIndex); };
        });
}

void WorkspaceModel::setRunIndex(std::shared_ptr<const RunIndex> runIndex)
{
    const auto previousIndex = std::exchange(m_runIndex, std::move(runIndex));
    for (const auto& [file, reason] : m_runIndex->readErrors) {
        if (!previousIndex->readErrors.contains(file)) {
            Q_EMIT errorOccurred(toLocalizedQString(reason));
        }
    }
    std::erase_if(m_liveRuns, [&](const auto& liveEntry) {
        const auto storedEntry = m_runIndex->runsById.find(liveEntry.first);
        return storedEntry == m_runIndex->runsById.end() || !storedEntry->second->isRunning();
    });
    std::erase_if(m_tailedRuns, [&](const auto& tailedRun) {
        const bool isDeleted =
            previousIndex->runsById.contains(tailedRun.first) && !m_runIndex->runsById.contains(tailedRun.first);
        return isDeleted || !overrideStoredRun(tailedRun.second);
    });
    // A pending task captured the previous index and would read every file again, so replace it.
    if (!m_runIndex->isComplete || m_reader.hasPendingTasks()) {
        refreshIndex();
    }
    if (m_runIndex->runs != previousIndex->runs || m_runIndex->isComplete != previousIndex->isComplete) {
        Q_EMIT runIndexChanged();
    }
}

Snapshot WorkspaceModel::findRun(std::string_view id) const
{
    for (const auto* runs : {&m_liveRuns, &m_runIndex->runsById}) {
        if (const auto it = runs->find(id); it != runs->end()) {
            return it->second;
        }
    }
    return nullptr;
}

void WorkspaceModel::setLiveRun(const std::shared_ptr<const Run>& run)
{
    const auto storedEntry = m_runIndex->runsById.find(run->info.id);
    if (storedEntry != m_runIndex->runsById.end() && storedEntry->second->isRunning()) {
        m_liveRuns[run->info.id] = std::make_shared<const RunSnapshot>(*storedEntry->second, run);
        startTimerIfInactive(m_liveUpdateTimer);
    }
}

bool WorkspaceModel::overrideStoredRun(const std::shared_ptr<const Run>& tailedRun)
{
    const auto storedEntry = m_runIndex->runsById.find(tailedRun->info.id);
    if (storedEntry == m_runIndex->runsById.end()) {
        return true;
    }
    // Once an imported run has a command, new log entries may come from its reruns.
    if (const RunInfo& info = storedEntry->second->getInfo();
        hasSameSourceFiles(info, tailedRun->info) || !info.command.arguments.empty()) {
        m_liveRuns.erase(tailedRun->info.id);
        return false;
    }
    m_liveRuns[tailedRun->info.id] = std::make_shared<const RunSnapshot>(*storedEntry->second, tailedRun);
    return true;
}

void WorkspaceModel::setTailedRun(const std::shared_ptr<const Run>& run)
{
    m_tailedRuns.erase(run->info.id);
    if (overrideStoredRun(run)) {
        m_tailedRuns[run->info.id] = run;
    }
    startTimerIfInactive(m_liveUpdateTimer);
}

void WorkspaceModel::modifyWorkspace(std::function<void(const Workspace&)> edit)
{
    m_writer.appendTask([this, workspace = m_workspace, edit = std::move(edit)] {
        edit(workspace);
        return [this] { refreshIndex(); };
    });
}

void WorkspaceModel::annotateRuns(std::vector<std::string> ids, std::function<void(Annotations&)> edit)
{
    modifyWorkspace([ids = std::move(ids), edit = std::move(edit)](const Workspace& workspace) {
        for (const std::string& id : ids) {
            if (const auto entry = workspace.findById(id)) {
                Annotations annotations = Workspace::loadInfo(*entry).annotations;
                edit(annotations);
                workspace.annotateRun(id, annotations);
            }
        }
    });
}

} // namespace rundiff
