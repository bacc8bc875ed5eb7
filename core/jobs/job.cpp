#include "core/jobs/job.h"

#include "core/jobs/command/commandjob.h"
#include "core/jobs/worker/workerjob.h"

namespace rundiff {

JobState runJob(const Workspace& workspace, const JobSpec& spec, const JobOptions& options,
                const std::stop_token& stopToken, const JobProgress& onProgress)
{
    return spec.command ? runCommandJob(workspace, spec, options, stopToken, onProgress)
                        : runWorkerJob(workspace, spec, options, stopToken, onProgress);
}

} // namespace rundiff
