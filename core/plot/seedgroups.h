// Groups runs that are seeds of one experiment, and shortens names for a legend.
#pragma once

#include "core/run/run.h"

#include <span>

namespace rundiff {

/// Maps a run id to its group name.
using SeedGroups = std::map<std::string, std::string, std::less<>>;

/// Groups runs that differ only in seed or fold: their other settings, their packages and, if the name contains the
/// seed, the rest of the name must be equal. A group assigned by the user takes precedence.
SeedGroups detectSeedGroups(std::span<const RunInfo* const> runs);

/// Removes the common leading and trailing tokens if a name is long.
std::vector<std::string> shortenLabels(std::vector<std::string> names);

} // namespace rundiff
