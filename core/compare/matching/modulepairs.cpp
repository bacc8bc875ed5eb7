#include "core/compare/matching/modulepairs.h"

#include "core/base/error.h"
#include "core/base/stringlist.h"
#include "core/compare/matching/namematching.h"

#include <algorithm>
#include <set>

namespace rundiff {
namespace {

using tracing::matching::isInSubtree;

bool hasSubtree(const Trace& trace, std::string_view subtree)
{
    return std::ranges::any_of(trace.sites,
                               [&](const SiteInfo& info) { return isInSubtree(info.site.module, subtree); });
}

/// The first children of the innermost ancestor of `name` that has any.
std::string listNearbyModules(const Trace& trace, std::string_view name)
{
    constexpr std::size_t maxNameCount = 8;
    std::vector<std::string_view> children;
    while (children.empty() && !name.empty()) {
        const std::size_t dotIndex = name.rfind('.');
        name = name.substr(0, dotIndex == std::string::npos ? 0 : dotIndex);
        for (const SiteInfo& info : trace.sites) {
            const std::string_view module = info.site.module;
            const std::string_view child = module.substr(0, module.find('.', name.size() + 1));
            if (module != name && isInSubtree(module, name) && children.size() < maxNameCount &&
                std::ranges::count(children, child) == 0) {
                children.push_back(child);
            }
        }
    }
    std::string list;
    for (const std::string_view child : children) {
        appendToList(list, child);
    }
    return list;
}

void requireModuleExists(const Run& run, const std::string& name)
{
    if (!run.trace) {
        throw Error(translate("Compare", "--map needs traced runs, but %1 has no trace. Use `rundiff record`.")
                        .arg(run.info.name));
    }
    if (!hasSubtree(*run.trace, name)) {
        throw Error(translate("Compare", "Invalid --map: %1 has no module \"%2\". Its modules include: %3.")
                        .arg(run.info.name, name, listNearbyModules(*run.trace, name)));
    }
}

} // namespace

ModulePairs parseModulePairs(const std::vector<std::string>& assignments)
{
    ModulePairs modulePairs;
    std::set<std::string> namesInB;
    for (const std::string& assignment : assignments) {
        const std::size_t separatorIndex = assignment.find('=');
        if (separatorIndex == std::string::npos) {
            throw Error(translate("Compare", "Invalid --map \"%1\": expected A=B, where A is a module of the baseline "
                                             "and B a module of the other run.")
                            .arg(assignment));
        }
        const std::string nameInB = assignment.substr(separatorIndex + 1);
        if (!modulePairs.emplace(assignment.substr(0, separatorIndex), nameInB).second ||
            !namesInB.insert(nameInB).second) {
            throw Error(
                translate("Compare", "Invalid --map \"%1\": one of its modules is already mapped.").arg(assignment));
        }
    }
    return modulePairs;
}

void requireModulesExist(const Run& a, const Run& b, const ModulePairs& modulePairs)
{
    for (const auto& [nameInA, nameInB] : modulePairs) {
        requireModuleExists(a, nameInA);
        requireModuleExists(b, nameInB);
    }
}

} // namespace rundiff
