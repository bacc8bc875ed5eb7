// The logs and checkpoints of a baseline, which a rerun of its command may overwrite.
#pragma once

#include "core/run/run.h"

namespace rundiff {

/// The existing files that `run` was recorded to write; for an imported run, the logs and checkpoints at its source.
std::vector<std::string> listOutputFiles(const RunInfo& run);

/// Excludes paths that are unique to each run, and paths derived from a setting in `changes`.
std::vector<std::string> selectLikelyOverwrittenFiles(std::vector<std::string> files, const RunInfo& run,
                                                      const Properties& changes);

} // namespace rundiff
