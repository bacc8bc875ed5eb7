#include "widgets/state/bisector.h"

namespace rundiff {

Bisector::Bisector(Workspace workspace, JobQueue& jobs, ConfirmationPrompt prompt)
    : m_workspace(std::move(workspace)), m_jobs(jobs), m_prompt(std::move(prompt))
{
    connect(&jobs, &JobQueue::finished, this, [this](const std::string& id, const JobState& state) {
        finishTrial(id, state.run->info.status != RunStatus::Cancelled);
    });
    connect(&jobs, &JobQueue::dropped, this,
            [this](const std::string& id, const Message& reason) { finishTrial(id, !reason.empty()); });
    connect(&m_taskRunner, &TaskRunner::failed, this, [this](const QString& message) {
        m_state.reset();
        Q_EMIT errorOccurred(message);
        Q_EMIT changed();
    });
}

void Bisector::startBisection(BisectRequest request)
{
    if (isBusy()) {
        Q_EMIT errorOccurred(tr("A bisection is already running. Stop its current trial before starting another."));
    } else {
        createBisection(std::move(request), false);
    }
}

void Bisector::createBisection(BisectRequest request, bool isConfirmed)
{
    m_taskRunner.replacePendingTasks([this, workspace = m_workspace, request = std::move(request), isConfirmed] {
        const auto bisection = std::make_shared<Bisection>(workspace, request);
        return [this, request, bisection,
                requiredConfirmations = isConfirmed ? RequiredConfirmations() : bisection->getRequiredConfirmations()] {
            if (requiredConfirmations.empty()) {
                m_bisection = bisection;
                submitNextTrial();
                return;
            }
            m_prompt(requiredConfirmations, [this, request](const Confirmations& confirmations) {
                createBisection({request.a, request.b, request.interpreters, confirmations}, true);
            });
        };
    });
}

void Bisector::submitNextTrial()
{
    m_taskRunner.replacePendingTasks([this, bisection = m_bisection] {
        const std::optional<JobSpec> job = bisection->planNextTrial();
        return [this, job, state = bisection->getState()] {
            m_state = state;
            if (job) {
                m_trialJobId = job->id;
                m_jobs.submit(*job);
            }
            Q_EMIT changed();
        };
    });
}

void Bisector::finishTrial(const std::string& id, bool shouldContinue)
{
    if (id != m_trialJobId) {
        return;
    }
    m_trialJobId.clear();
    if (shouldContinue) {
        submitNextTrial();
    } else {
        m_state.reset();
        Q_EMIT changed();
    }
}

} // namespace rundiff
