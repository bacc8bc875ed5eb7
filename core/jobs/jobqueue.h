// Runs jobs on background threads, limited by the available cores and GPUs.
#pragma once

#include "core/jobs/job.h"

#include <QObject>

#include <list>
#include <thread>

namespace rundiff {

/// Signals are emitted on the queue's thread, and no method blocks. Jobs are identified by JobSpec::id.
class JobQueue : public QObject {
    Q_OBJECT

public:
    struct Capacity {
        int coreCount = 1;
        /// Entries for CUDA_VISIBLE_DEVICES.
        std::vector<std::string> gpus;

        static Capacity detectLocal();
    };

    explicit JobQueue(Workspace workspace, JobOptions options = {}, Capacity capacity = Capacity::detectLocal(),
                      QObject* parent = nullptr);
    /// Cancels all jobs and waits until their runs are stored.
    ~JobQueue() override;

    /// Jobs start in submission order; a job that exceeds the capacity runs alone. A lockstep follower must be
    /// submitted immediately after its leader.
    void submit(const JobSpec& spec);
    void cancel(const std::string& id);
    void cancelAll();
    bool isIdle() const { return m_jobs.empty(); }

Q_SIGNALS:
    void queued(const rundiff::JobSpec& spec);
    void progressed(const std::string& id, const rundiff::JobState& state);
    /// The run is stored with its final status.
    void finished(const std::string& id, const rundiff::JobState& state);
    /// Emitted instead of finished() if no run was stored. `reason` is empty if the job was cancelled before it
    /// started.
    void dropped(const std::string& id, const rundiff::Message& reason);
    void idle();

private:
    struct QueueEntry {
        JobSpec spec;
        std::vector<std::string> gpus;
        std::jthread thread;
    };

    void startReadyJobs();
    void startJob(QueueEntry& entry);
    void removeJob(const std::string& id, const std::function<void()>& emitSignal);

    Workspace m_workspace;
    JobOptions m_options;
    Capacity m_capacity;
    std::list<QueueEntry> m_jobs;
};

} // namespace rundiff
