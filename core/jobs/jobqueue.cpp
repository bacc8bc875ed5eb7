#include "core/jobs/jobqueue.h"

#include "core/base/error.h"
#include "core/jobs/gpus.h"
#include "core/settings/settingnames.h"

#include <QThread>

namespace rundiff {
namespace {

/// A command runs exclusively: it may use all cores, and its seeds share output files and ports.
std::int64_t countRequiredCores(const JobSpec& spec, int availableCount)
{
    return spec.command ? availableCount
                        : spec.getIntegerSetting(setting::worldSize) * spec.getIntegerSetting(setting::threads);
}

std::size_t countRequiredGpus(const JobSpec& spec, std::size_t availableCount)
{
    const auto device = spec.settings.find(setting::device);
    const bool usesGpu = device != spec.settings.end() && toString(device->second) != "cpu";
    return usesGpu ? std::min<std::size_t>(spec.getIntegerSetting(setting::worldSize), availableCount) : 0;
}

} // namespace

JobQueue::Capacity JobQueue::Capacity::detectLocal()
{
    return {QThread::idealThreadCount(), listVisibleGpus()};
}

JobQueue::JobQueue(Workspace workspace, JobOptions options, Capacity capacity, QObject* parent)
    : QObject(parent), m_workspace(std::move(workspace)), m_options(std::move(options)), m_capacity(std::move(capacity))
{
}

JobQueue::~JobQueue()
{
    for (QueueEntry& entry : m_jobs) {
        entry.thread.request_stop();
    }
    m_jobs.clear();
}

void JobQueue::submit(const JobSpec& spec)
{
    m_jobs.push_back({.spec = spec});
    Q_EMIT queued(spec);
    startReadyJobs();
}

void JobQueue::cancel(const std::string& id)
{
    const auto entry = std::ranges::find(m_jobs, id, [](const QueueEntry& candidate) { return candidate.spec.id; });
    if (entry != m_jobs.end() && !entry->thread.joinable() &&
        (entry->spec.isLockstepLeader || !entry->spec.lockstepLeaderId.empty())) {
        // Drop both lockstep jobs, since either would wait indefinitely for its peer.
        const std::string leaderId = entry->spec.isLockstepLeader ? id : entry->spec.lockstepLeaderId;
        const std::string followerId = entry->spec.isLockstepLeader ? std::next(entry)->spec.id : id;
        m_jobs.remove_if([&](const QueueEntry& candidate) { return candidate.spec.id == followerId; });
        Q_EMIT dropped(followerId, {});
        removeJob(leaderId, [this, leaderId] { Q_EMIT dropped(leaderId, {}); });
    } else if (entry != m_jobs.end() && entry->thread.joinable()) {
        entry->thread.request_stop();
    } else if (entry != m_jobs.end()) {
        removeJob(id, [this, id] { Q_EMIT dropped(id, {}); });
    }
}

void JobQueue::cancelAll()
{
    std::vector<std::string> ids;
    for (const QueueEntry& entry : m_jobs) {
        ids.push_back(entry.spec.id);
    }
    // In reverse order, so that cancelling a pending job does not start a later one.
    std::for_each(ids.rbegin(), ids.rend(), [this](const std::string& id) { cancel(id); });
}

void JobQueue::startReadyJobs()
{
    std::int64_t freeCoreCount = m_capacity.coreCount;
    std::vector<std::string> freeGpus = m_capacity.gpus;
    for (QueueEntry& entry : m_jobs) {
        if (!entry.thread.joinable()) {
            const std::size_t gpuCount = countRequiredGpus(entry.spec, m_capacity.gpus.size());
            const bool hasCapacity = countRequiredCores(entry.spec, m_capacity.coreCount) <= freeCoreCount &&
                                     gpuCount <= freeGpus.size() &&
                                     std::ranges::none_of(m_jobs, [&](const QueueEntry& otherEntry) {
                                         return otherEntry.spec.id == entry.spec.earlyStopBaselineId;
                                     });
            if (&entry != &m_jobs.front() && entry.spec.lockstepLeaderId.empty() && !hasCapacity) {
                return;
            }
            entry.gpus.assign(freeGpus.begin(), freeGpus.begin() + static_cast<std::ptrdiff_t>(gpuCount));
            startJob(entry);
        }
        freeCoreCount -= countRequiredCores(entry.spec, m_capacity.coreCount);
        for (const std::string& gpu : entry.gpus) {
            std::erase(freeGpus, gpu);
        }
    }
}

void JobQueue::startJob(QueueEntry& entry)
{
    JobOptions options = m_options;
    options.gpus = entry.gpus;
    entry.thread = std::jthread([this, spec = entry.spec, options](const std::stop_token& stopToken) {
        const auto postToQueueThread = [this](auto action) {
            QMetaObject::invokeMethod(this, std::move(action), Qt::QueuedConnection);
        };
        const std::string& id = spec.id;
        std::function<void()> emitSignal;
        try {
            const JobState finalState = runJob(m_workspace, spec, options, stopToken, [&](const JobState& state) {
                postToQueueThread([this, id, state] { Q_EMIT progressed(id, state); });
            });
            emitSignal = [this, id, finalState] { Q_EMIT finished(id, finalState); };
        } catch (const std::exception& error) {
            emitSignal = [this, id, reason = toMessage(error)] { Q_EMIT dropped(id, reason); };
        }
        postToQueueThread([this, id, emitSignal] { removeJob(id, emitSignal); });
    });
}

void JobQueue::removeJob(const std::string& id, const std::function<void()>& emitSignal)
{
    m_jobs.remove_if([&](const QueueEntry& entry) { return entry.spec.id == id; });
    emitSignal();
    startReadyJobs();
    if (m_jobs.empty()) {
        Q_EMIT idle();
    }
}

} // namespace rundiff
