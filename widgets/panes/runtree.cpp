#include "widgets/panes/runtree.h"

namespace rundiff {

namespace {

void shortenNodeLabels(std::vector<RunNode>& nodes)
{
    const std::vector<RunNode> originalNodes = nodes;
    for (const RunNode& parent : originalNodes) {
        std::vector<std::string> labels;
        for (const std::size_t child : parent.children) {
            const std::string& name = originalNodes[child].label;
            const std::size_t prefixLength = parent.label.size();
            const bool hasParentPrefix = prefixLength > 0 && name.size() > prefixLength + 1 &&
                                         name.starts_with(parent.label) &&
                                         std::string_view(" ,_-/").find(name[prefixLength]) != std::string_view::npos;
            labels.push_back(hasParentPrefix ? name.substr(prefixLength + 1) : name);
        }
        labels = shortenLabels(std::move(labels));
        for (std::size_t row = 0; row < labels.size(); ++row) {
            nodes[parent.children[row]].label = labels[row];
        }
    }
}

} // namespace

std::vector<RunNode> buildRunTree(const RunIndex& runIndex)
{
    std::vector<RunNode> nodes(1);
    std::map<std::string, std::size_t> nodesByKey;
    std::vector<std::string> parentKeys(1);
    const auto addNode = [&](RunNode node, const std::string& parentKey) {
        nodesByKey[node.key] = nodes.size();
        nodes.push_back(std::move(node));
        parentKeys.push_back(parentKey);
    };
    for (const RunInfo* run : getRunInfos(runIndex.runs)) {
        std::string parentKey = run->parentId;
        if (const auto group = runIndex.groups.find(run->id); group != runIndex.groups.end()) {
            parentKey = makeGroupKey(group->second);
            if (!nodesByKey.contains(parentKey)) {
                addNode({.key = parentKey, .label = group->second, .group = group->second}, run->parentId);
            }
            nodes[nodesByKey[parentKey]].runs.push_back(run->id);
        }
        addNode({.key = run->id, .label = run->name, .runs = {run->id}}, parentKey);
    }

    // A group may contain the parent of its first member. Groups are attached last, so a cycle is broken at the group.
    for (const bool isGroupPass : {false, true}) {
        for (std::size_t node = 1; node < nodes.size(); ++node) {
            const auto parent = nodesByKey.find(parentKeys[node]);
            if (nodes[node].group.empty() != isGroupPass && parent != nodesByKey.end()) {
                std::size_t ancestor = parent->second;
                while (ancestor != 0 && ancestor != node) {
                    ancestor = nodes[ancestor].parent;
                }
                nodes[node].parent = ancestor == node ? 0 : parent->second;
            }
        }
    }
    for (std::size_t node = 1; node < nodes.size(); ++node) {
        std::vector<std::size_t>& siblings = nodes[nodes[node].parent].children;
        nodes[node].row = static_cast<int>(siblings.size());
        siblings.push_back(node);
    }
    shortenNodeLabels(nodes);
    return nodes;
}

} // namespace rundiff
