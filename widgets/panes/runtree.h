// Arranges runs as a tree: seeds under their group, reruns under their parent.
#pragma once

#include "widgets/state/runindex.h"

namespace rundiff {

struct RunNode {
    /// The run's id, or a key for the group.
    std::string key;
    /// The name without the prefix or suffix that it shares with its parent or all its siblings.
    std::string label;
    /// The group's name; empty for a run.
    std::string group;
    /// The run's id, or the ids of the group's members.
    std::vector<std::string> runs;
    std::size_t parent = 0;
    int row = 0;
    std::vector<std::size_t> children;

    bool operator==(const RunNode&) const = default;
};

/// Node 0 is the root and has no run.
std::vector<RunNode> buildRunTree(const RunIndex& runIndex);

} // namespace rundiff
