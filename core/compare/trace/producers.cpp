#include "core/compare/trace/producers.h"

#include "core/run/untraced.h"

#include <algorithm>
#include <set>

namespace rundiff::tracing {
namespace {

std::string getParentName(const std::string& name)
{
    const std::size_t dotIndex = name.rfind('.');
    return name.substr(0, dotIndex == std::string::npos ? 0 : dotIndex);
}

bool entersModule(const TensorComparison& tensor)
{
    return tensor.getRole() == TensorRole::Input || tensor.getRole() == TensorRole::GradOutput;
}

std::set<std::string> listCallers(const Trace& trace)
{
    std::set<std::string> callers;
    for (const SiteInfo& info : trace.sites) {
        if (info.hasCaller && info.site.role == TensorRole::Output) {
            callers.insert(info.caller);
        }
    }
    return callers;
}

bool hasCompiledCode(const Trace& trace)
{
    return std::ranges::any_of(trace.omissions, [](const Message& omission) {
        return omission.id == untraced::compiledModule || omission.id == untraced::compiledFunction;
    });
}

} // namespace

ProducerTable::ProducerTable(const TracePair& pair) : m_endpoints(pair.getSiteCount())
{
    const std::vector<SiteInfo>& sites = pair.getTraceB().sites;
    const auto isMatched = [&](std::uint32_t index) { return pair.mapSiteOfB(index) < pair.getTraceA().sites.size(); };
    for (std::uint32_t index = 0; index < sites.size(); ++index) {
        if (const SiteInfo& info = sites[index]; info.site.role == TensorRole::Output && isMatched(index)) {
            m_producers[info.site.module] = {.module = info.site.module,
                                             .isNormalization = info.className.find("Norm") != std::string::npos};
        }
    }
    std::set<std::string> modulesWithUnmatchedInputs;
    for (std::uint32_t index = 0; index < sites.size(); ++index) {
        const SiteInfo& info = sites[index];
        if (info.site.role == TensorRole::Weight) {
            for (std::string name = info.site.module;; name = getParentName(name)) {
                if (const auto entry = m_producers.find(name); entry != m_producers.end()) {
                    entry->second.hasParameters = true;
                }
                if (name.empty()) {
                    break;
                }
            }
        }
        if (const auto caller = m_producers.find(info.caller); info.hasCaller && caller != m_producers.end()) {
            caller->second.isLeaf = false;
        }
        const auto entry = m_producers.find(info.site.module);
        if (entry == m_producers.end() || info.className.empty()) {
            continue;
        }
        Producer& producer = entry->second;
        producer.hasGradients |= info.site.role == TensorRole::GradOutput;
        if (info.site.role == TensorRole::Input) {
            if (!isMatched(index)) {
                modulesWithUnmatchedInputs.insert(info.site.module);
            }
            producer.hasMatchedInputs = !modulesWithUnmatchedInputs.contains(info.site.module);
        }
    }
    if (hasCompiledCode(pair.getTraceA()) || hasCompiledCode(pair.getTraceB())) {
        markHiddenModules(pair);
    }
}

void ProducerTable::markHiddenModules(const TracePair& pair)
{
    std::set<std::string> hiddenModules;
    for (const SiteInfo& info : pair.getTraceB().sites) {
        const bool isHidden = info.site.role == TensorRole::Weight && !m_producers.contains(info.site.module) &&
                              hiddenModules.insert(info.site.module).second;
        if (isHidden || info.site.role == TensorRole::OpaqueRegion) {
            const std::optional<std::string>& name = getOwner(info).module;
            Producer& region = name ? m_producers.at(*name) : m_outside;
            region.hiddenModuleCount += isHidden;
            region.isOpaque = true;
            region.isLeaf = false;
        }
    }
    const std::set<std::string> callersInA = listCallers(pair.getTraceA());
    const std::set<std::string> callersInB = listCallers(pair.getTraceB());
    for (std::uint32_t index = 0; index < pair.getTraceB().sites.size(); ++index) {
        const TraceSite& site = pair.getTraceB().sites[index].site;
        if (const std::uint32_t indexInA = pair.mapSiteOfB(index);
            site.role == TensorRole::Output && indexInA < pair.getTraceA().sites.size()) {
            Producer& producer = m_producers.at(site.module);
            producer.isOpaqueInOneRun =
                producer.isOpaque &&
                callersInB.contains(site.module) != callersInA.contains(pair.getTraceA().sites[indexInA].site.module);
        }
    }
}

const Producer& ProducerTable::findEnclosingProducer(std::string name) const
{
    while (!name.empty() && !m_producers.contains(name)) {
        name = getParentName(name);
    }
    const auto entry = m_producers.find(name);
    return entry == m_producers.end() ? m_outside : entry->second;
}

const Producer& ProducerTable::getOwner(const SiteInfo& info) const
{
    return info.className.empty() ? m_outside : findEnclosingProducer(info.site.module);
}

const std::array<const Producer*, 2>& ProducerTable::getEndpoints(const TensorComparison& tensor) const
{
    std::array<const Producer*, 2>& endpoints = m_endpoints[tensor.siteIndex];
    if (!endpoints[0]) {
        const SiteInfo& info = tensor.getSiteInfo();
        endpoints = {&getOwner(info), info.hasCaller ? &findEnclosingProducer(info.caller) : &m_outside};
    }
    return endpoints;
}

const Producer& ProducerTable::getProducer(const TensorComparison& tensor) const
{
    return *getEndpoints(tensor)[entersModule(tensor)];
}

const Producer& ProducerTable::getConsumer(const TensorComparison& tensor) const
{
    return *getEndpoints(tensor)[!entersModule(tensor)];
}

} // namespace rundiff::tracing
