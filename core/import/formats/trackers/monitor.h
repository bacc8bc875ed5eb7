// The monitor files of Stable-Baselines3 and its predecessors: a comment with the start time, then the reward, the
// length and the elapsed time of each episode. logmerge.cpp orders the episodes of several environments.
#pragma once

#include <filesystem>
#include <string>

namespace rundiff {

/// The metric name prefix of an evaluation environment ("eval/" for "eval.monitor.csv"), or an empty string.
std::string getMonitorPrefix(const std::filesystem::path& file);

} // namespace rundiff
