// Runs one bisection at a time on the window's job queue.
#pragma once

#include "core/bisect/bisection.h"
#include "core/jobs/jobqueue.h"
#include "widgets/state/taskrunner.h"

namespace rundiff {

class Bisector : public QObject {
    Q_OBJECT

public:
    using ConfirmationPrompt = std::function<void(const RequiredConfirmations&, const ConfirmationCallback&)>;

    Bisector(Workspace workspace, JobQueue& jobs, ConfirmationPrompt prompt);

    void startBisection(BisectRequest request);
    bool isBusy() const { return m_taskRunner.isBusy() || !m_trialJobId.empty(); }

    /// Empty before the first bisection, and after one was canceled or failed.
    const std::optional<BisectState>& getState() const { return m_state; }

Q_SIGNALS:
    void changed();
    void errorOccurred(const QString& message);

private:
    void createBisection(BisectRequest request, bool isConfirmed);
    /// Runs in the background, because evaluating a trial reads complete traces.
    void submitNextTrial();
    void finishTrial(const std::string& id, bool shouldContinue);

    Workspace m_workspace;
    JobQueue& m_jobs;
    ConfirmationPrompt m_prompt;
    std::shared_ptr<Bisection> m_bisection;
    std::optional<BisectState> m_state;
    /// Empty unless a trial is queued or running.
    std::string m_trialJobId;
    TaskRunner m_taskRunner;
};

} // namespace rundiff
