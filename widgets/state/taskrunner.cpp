#include "widgets/state/taskrunner.h"

#include "core/base/message.h"
#include "widgets/plaintext.h"

#include <QtConcurrentRun>

namespace rundiff {
namespace {

TaskRunner::Completion runCatchingErrors(const TaskRunner::Task& task, TaskRunner* runner)
{
    try {
        return task();
    } catch (const std::exception& error) {
        return [runner, message = toLocalizedQString(error)] { Q_EMIT runner->failed(message); };
    }
}

} // namespace

TaskRunner::TaskRunner()
{
    connect(&m_watcher, &QFutureWatcherBase::finished, this, [this] {
        // takeResult(), so that the future does not keep the completion's captures alive.
        const Completion complete = m_watcher.future().takeResult();
        m_isRunning = false;
        complete();
        startNextTask();
    });
}

TaskRunner::~TaskRunner()
{
    if (m_mustFinish) {
        m_watcher.waitForFinished();
        for (const Task& task : m_pendingTasks) {
            runCatchingErrors(task, this);
        }
    }
}

void TaskRunner::replacePendingTasks(Task task)
{
    m_pendingTasks = {std::move(task)};
    startNextTask();
}

void TaskRunner::appendTask(Task task)
{
    m_mustFinish = true;
    m_pendingTasks.push_back(std::move(task));
    startNextTask();
}

void TaskRunner::finishTasks()
{
    m_watcher.disconnect(this);
    if (std::exchange(m_isRunning, false)) {
        m_watcher.future().takeResult()();
    }
    for (const Task& task : std::exchange(m_pendingTasks, {})) {
        runCatchingErrors(task, this)();
    }
    m_mustFinish = false;
}

void TaskRunner::startNextTask()
{
    if (!m_isRunning && !m_pendingTasks.empty()) {
        m_isRunning = true;
        m_watcher.setFuture(QtConcurrent::run(
            [this, task = std::move(m_pendingTasks.front())] { return runCatchingErrors(task, this); }));
        m_pendingTasks.pop_front();
    }
}

} // namespace rundiff
