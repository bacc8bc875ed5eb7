// Finds the seeds of a group that crashed before logging a value and therefore produced no run.
#pragma once

#include <filesystem>
#include <vector>

namespace rundiff {

/// `sources` are the RunInfo::source paths imported from `directory`. Returns their siblings that contain no run but
/// match a source's name, or the name of one of its files, when digits are ignored.
std::vector<std::filesystem::path> findEmptySeeds(const std::filesystem::path& directory,
                                                  const std::vector<std::filesystem::path>& sources);

} // namespace rundiff
