#include "core/import/metadata/trackerstatus.h"

#include "core/base/message.h"
#include "core/import/io/textfile.h"

namespace rundiff {
namespace {

void markRunFailed(RunInfo& info, const std::string& reportedStatus)
{
    info.status = RunStatus::Failed;
    info.failure = defineMessage("import.tracker_failure", "The experiment tracker reports %1.").arg(reportedStatus);
}

} // namespace

void applyTrackerStatus(RunInfo& info, std::string_view status)
{
    // MLflow's file store writes FAILED as 4 and KILLED as 5.
    if (isOneOf(status, {"FAILED", "4"})) {
        markRunFailed(info, "status=FAILED");
    } else if (isOneOf(status, {"KILLED", "5", "INTERRUPTED", "TIMEOUT"})) {
        info.status = RunStatus::Cancelled;
    }
}

void applyExitCode(RunInfo& info, std::int32_t exitCode)
{
    if (exitCode != 0) {
        markRunFailed(info, "exit_code=" + std::to_string(exitCode));
    }
}

} // namespace rundiff
