// A serial queue that runs one owner's slow tasks off the GUI thread.
#pragma once

#include <QFutureWatcher>

#include <deque>
#include <functional>

namespace rundiff {

class TaskRunner : public QObject {
    Q_OBJECT

public:
    /// Runs on the owner's thread, and only while the TaskRunner exists.
    using Completion = std::function<void()>;
    /// Runs on a pool thread and may outlive the TaskRunner, so it must capture everything by value.
    using Task = std::function<Completion()>;

    TaskRunner();
    ~TaskRunner() override;

    /// Discards the tasks that have not started, so that a burst of changes runs at most two tasks.
    void replacePendingTasks(Task task);
    /// For workspace writes: every task runs, in order, even if the TaskRunner is destroyed first.
    void appendTask(Task task);

    /// Runs all remaining tasks and their completions synchronously. Call it from the owner's destructor.
    void finishTasks();

    bool isBusy() const { return m_isRunning || hasPendingTasks(); }
    /// If true, the result of the current task is already outdated.
    bool hasPendingTasks() const { return !m_pendingTasks.empty(); }

Q_SIGNALS:
    /// Emitted instead of the completion when a task throws. `message` is localized.
    void failed(const QString& message);

private:
    void startNextTask();

    QFutureWatcher<Completion> m_watcher;
    std::deque<Task> m_pendingTasks;
    bool m_isRunning = false;
    bool m_mustFinish = false;
};

} // namespace rundiff
