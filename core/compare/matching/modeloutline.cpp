#include "core/compare/matching/modeloutline.h"

#include "core/run/fingerprintops.h"

#include <algorithm>

namespace rundiff::tracing::matching {
namespace {

bool isActivationSite(const SiteInfo& info)
{
    return !info.className.empty() && (info.site.role == TensorRole::Input || info.site.role == TensorRole::Output);
}

void addModules(const Trace& trace, ModelOutline& outline)
{
    for (std::uint32_t siteIndex = 0; siteIndex < trace.sites.size(); ++siteIndex) {
        const SiteInfo& info = trace.sites[siteIndex];
        const auto [entry, isNew] = outline.moduleIndexByName.try_emplace(info.site.module, outline.modules.size());
        if (isNew) {
            outline.modules.push_back({.name = info.site.module, .firstSiteIndex = siteIndex});
        }
        if (!info.className.empty()) {
            outline.modules[entry->second].className = info.className;
        }
        outline.moduleIndexBySite.push_back(entry->second);
    }
}

void addCallers(const Trace& trace, ModelOutline& outline)
{
    for (std::uint32_t siteIndex = 0; siteIndex < trace.sites.size(); ++siteIndex) {
        const SiteInfo& info = trace.sites[siteIndex];
        const std::uint32_t moduleIndex = outline.moduleIndexBySite[siteIndex];
        if (!info.hasCaller || !isActivationSite(info) || outline.modules[moduleIndex].callerIndex != noIndex) {
            continue;
        }
        const std::uint32_t callerIndex = outline.findModule(info.caller);
        std::uint32_t ancestorIndex = callerIndex;
        while (ancestorIndex != noIndex && ancestorIndex != moduleIndex) {
            ancestorIndex = outline.modules[ancestorIndex].callerIndex;
        }
        // A recursive call would form a cycle.
        if (callerIndex != noIndex && ancestorIndex == noIndex) {
            outline.modules[moduleIndex].callerIndex = callerIndex;
            outline.modules[callerIndex].hasCallees = true;
        }
    }
}

void addActivations(const Trace& trace, ModelOutline& outline)
{
    std::vector<std::uint32_t> activationIndexBySite(trace.sites.size(), noIndex);
    for (const TensorRecord& record : trace.getTensorRecords(0)) {
        const SiteInfo& info = trace.sites[record.siteIndex];
        if (!isActivationSite(info) || info.site.phase == Phase::Eval) {
            continue;
        }
        std::uint32_t& activationIndex = activationIndexBySite[record.siteIndex];
        if (activationIndex == noIndex) {
            const std::uint32_t moduleIndex = outline.moduleIndexBySite[record.siteIndex];
            ModuleOutline& module = outline.modules[moduleIndex];
            if (module.inputs.empty() && module.outputs.empty()) {
                outline.callOrder.push_back(moduleIndex);
            }
            activationIndex = outline.activations.size();
            (info.site.role == TensorRole::Input ? module.inputs : module.outputs).push_back(activationIndex);
            outline.activations.push_back({.site = &info.site,
                                           .moduleIndex = moduleIndex,
                                           .name = info.site.slot,
                                           .width = record.width,
                                           .type = record.type});
        }
        Activation& activation = outline.activations[activationIndex];
        addShard(activation.fingerprint, record.fingerprint);
        activation.elementCount += record.rowCount * record.width;
        activation.flags |= record.flags;
    }
}

/// The probe names a positional argument in a site of the form "1=attention_mask".
void addArgumentNames(const Trace& trace, ModelOutline& outline)
{
    for (std::uint32_t siteIndex = 0; siteIndex < trace.sites.size(); ++siteIndex) {
        const std::string_view slot = trace.sites[siteIndex].site.slot;
        const std::size_t separatorIndex = slot.find('=');
        if (trace.sites[siteIndex].site.role != TensorRole::Argument || separatorIndex == std::string::npos) {
            continue;
        }
        for (const std::uint32_t index : outline.modules[outline.moduleIndexBySite[siteIndex]].inputs) {
            std::string& name = outline.activations[index].name;
            if (std::string_view(name).substr(0, name.find_first_of(".#")) == slot.substr(0, separatorIndex)) {
                name.replace(0, separatorIndex, slot.substr(separatorIndex + 1));
            }
        }
    }
}

void addParameters(const Trace& trace, ModelOutline& outline)
{
    std::vector<bool> isListed(trace.sites.size());
    for (const TensorRecord& record : trace.getTensorRecords(0)) {
        const TraceSite& site = trace.sites[record.siteIndex].site;
        if (site.phase == Phase::Init && site.role == TensorRole::Weight && !isListed[record.siteIndex]) {
            isListed[record.siteIndex] = true;
            outline.parameters.push_back({&site, outline.moduleIndexBySite[record.siteIndex], &record});
        }
    }
    std::ranges::stable_sort(outline.parameters, {}, [&](const ParameterOutline& parameter) {
        const std::vector<std::uint32_t>& outputs = outline.modules[parameter.moduleIndex].outputs;
        return outputs.empty() ? noIndex : outputs.front();
    });
    for (std::uint32_t index = 0; index < outline.parameters.size(); ++index) {
        outline.modules[outline.parameters[index].moduleIndex].parameters.push_back(index);
    }
}

} // namespace

ModelOutline::ModelOutline(const Trace& trace)
{
    addModules(trace, *this);
    addCallers(trace, *this);
    addActivations(trace, *this);
    addArgumentNames(trace, *this);
    addParameters(trace, *this);
}

std::uint32_t ModelOutline::findModule(std::string_view name) const
{
    const auto entry = moduleIndexByName.find(name);
    return entry == moduleIndexByName.end() ? noIndex : entry->second;
}

std::uint32_t ModelOutline::findParameter(std::uint32_t moduleIndex, std::string_view slot) const
{
    if (moduleIndex == noIndex) {
        return noIndex;
    }
    const std::vector<std::uint32_t>& indices = modules[moduleIndex].parameters;
    const auto it =
        std::ranges::find_if(indices, [&](std::uint32_t index) { return parameters[index].site->slot == slot; });
    return it == indices.end() ? noIndex : *it;
}

bool ModelOutline::isIdentity(const ModuleOutline& module) const
{
    return !module.outputs.empty() && std::ranges::any_of(module.inputs, [&](std::uint32_t input) {
        return activations[input].fingerprint.hash == activations[module.outputs.front()].fingerprint.hash;
    });
}

} // namespace rundiff::tracing::matching
