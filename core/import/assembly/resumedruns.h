// Merges the directories that a logger creates each time a training is resumed.
#pragma once

#include "core/import/discovery/discovery.h"

namespace rundiff {

/// W&B directories are matched by run ID. Lightning's version_N and a Trainer's dated directories are merged if the
/// steps of one continue those of its predecessor. The merged run's path is the first one's with the suffix "+resumed".
void mergeResumedRuns(std::vector<RunSource>& runs, const std::stop_token& stopToken);

} // namespace rundiff
