// Maps an experiment tracker's final run status to RunStatus.
#pragma once

#include "core/run/run.h"

namespace rundiff {

/// `status` is an MLflow or Sacred status. Only an abnormal termination changes `info`.
void applyTrackerStatus(RunInfo& info, std::string_view status);

/// W&B stores the script's exit code.
void applyExitCode(RunInfo& info, std::int32_t exitCode);

} // namespace rundiff
