#include "core/jobs/command/concurrentjobs.h"

#include "core/jobs/jobdirectory.h"

namespace rundiff {

void ConcurrentJobs::poll(WrittenFiles& ownFiles)
{
    for (const std::string& id : JobDirectory::listUnfinishedJobs(m_workspace)) {
        if (id != m_ownId && !m_filesByJobId.contains(id) && JobDirectory::isAlive(m_workspace, id)) {
            m_filesByJobId.try_emplace(id, JobDirectory::makeWriteLogPath(m_workspace.getJobsDirectory() / id),
                                       m_workspace.getJobsDirectory());
        }
    }
    for (auto job = m_filesByJobId.begin(); job != m_filesByJobId.end();) {
        const bool hasEnded = !JobDirectory::isAlive(m_workspace, job->first);
        job->second.poll();
        if (hasEnded) {
            ownFiles.poll();
            ownFiles.markSharedFiles(job->second);
        }
        job = hasEnded ? m_filesByJobId.erase(job) : std::next(job);
    }
}

void ConcurrentJobs::markSharedFiles(WrittenFiles& ownFiles)
{
    poll(ownFiles);
    ownFiles.poll();
    for (const auto& [id, job] : m_filesByJobId) {
        ownFiles.markSharedFiles(job);
    }
}

} // namespace rundiff
