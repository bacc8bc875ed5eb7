#include "core/import/assembly/runnaming.h"

#include <algorithm>
#include <set>

namespace rundiff {
namespace {

namespace fs = std::filesystem;

std::string getPathSuffix(const fs::path& path, int componentCount)
{
    const std::string& text = path.native();
    std::size_t slashOffset = text.size();
    while (componentCount-- > 0 && slashOffset > 0 && slashOffset != std::string::npos) {
        slashOffset = text.rfind('/', slashOffset - 1);
    }
    return text.substr(slashOffset + 1);
}

/// The minimum number of trailing components, at least `depth`, in which `path` differs from all `otherPaths`.
int findUniqueDepth(const fs::path& path, int depth, const std::set<fs::path>& otherPaths)
{
    for (const fs::path& otherPath : otherPaths) {
        while (otherPath != path && getPathSuffix(otherPath, depth) == getPathSuffix(path, depth)) {
            ++depth;
        }
    }
    return depth;
}

} // namespace

std::vector<std::string> assignRunNames(std::span<const RunSource> runs, const NameOwnerLookup& findOwner)
{
    std::map<std::string, std::set<fs::path>> pathsByName;
    for (const RunSource& run : runs) {
        pathsByName[getPathSuffix(run.getNamePath(), run.nameDepth)].insert(run.getNamePath());
    }
    for (auto& [name, paths] : pathsByName) {
        if (const auto owner = findOwner(name); owner && owner->is_absolute()) {
            paths.insert(*owner);
        }
    }
    std::vector<std::string> names;
    for (const RunSource& run : runs) {
        const int depth = findUniqueDepth(run.getNamePath(), run.nameDepth,
                                          pathsByName[getPathSuffix(run.getNamePath(), run.nameDepth)]);
        names.push_back(getPathSuffix(run.getNamePath(), depth));
    }
    return names;
}

} // namespace rundiff
