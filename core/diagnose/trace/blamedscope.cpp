#include "core/diagnose/trace/blamedscope.h"

#include "core/run/sourcereference.h"

#include <algorithm>
#include <set>

namespace rundiff::rules {
namespace {

std::string getParentModuleName(const std::string& name)
{
    const std::size_t dotIndex = name.rfind('.');
    return name.substr(0, dotIndex == std::string::npos ? 0 : dotIndex);
}

std::optional<std::string> findBlamedModule(const tracing::TraceDivergence& divergence)
{
    const Phase phase = divergence.location.phase.value_or(Phase::Logging);
    const TraceSite& site = divergence.site.site;
    // A module's forward pass updates its buffers, but other code changes its weights and their gradients.
    const bool isRunningStatistic = site.phase == Phase::Update && site.role == TensorRole::Buffer;
    const bool isEvaluatedState = phase == Phase::Eval && site.role <= TensorRole::Buffer;
    if (phase == Phase::Gradient || (phase == Phase::Update && !isRunningStatistic) || isEvaluatedState) {
        return std::nullopt;
    }
    return divergence.location.module;
}

std::map<std::string, std::string> collectCodeDigests(const BlamedScope::SlotTexts& texts)
{
    std::map<std::string, std::string> digests;
    for (const auto& [slot, text] : texts) {
        if (const auto reference = parseSourceReference(text); reference) {
            digests[slot] = reference->digest;
        }
    }
    return digests;
}

} // namespace

BlamedScope::BlamedScope(const tracing::TracePair& pair, const tracing::TraceDivergence& divergence)
    : m_runs{collectRunTexts(pair.getTraceA(), divergence.location),
             collectRunTexts(pair.getTraceB(), divergence.location)},
      m_module(findBlamedModule(divergence))
{
    const std::vector<SiteInfo>& sitesOfA = pair.getTraceA().sites;
    const std::vector<SiteInfo>& sitesOfB = pair.getTraceB().sites;
    // An output identifies a module, while a fused weight may be matched with that of another module.
    for (const bool isOutputPass : {true, false}) {
        for (std::uint32_t index = 0; index < sitesOfB.size(); ++index) {
            const SiteInfo& info = sitesOfB[index];
            if (pair.mapSiteOfB(index) < sitesOfA.size() && !info.className.empty() &&
                (info.site.role == TensorRole::Output) == isOutputPass) {
                m_moduleNamesInA.try_emplace(info.site.module, sitesOfA[pair.mapSiteOfB(index)].site.module);
            }
        }
    }
    if (m_module) {
        collectHiddenSubmodules(pair);
        collectCallers(pair.getTraceB());
    }
}

BlamedScope::RunTexts BlamedScope::collectRunTexts(const Trace& trace, const DivergencePoint& location)
{
    std::map<std::uint32_t, std::string_view> latestTexts;
    std::set<std::uint32_t> volatileSites;
    for (const ScalarRecord& record : trace.scalarRecords) {
        if (record.rank != 0 || !isTextRole(trace.sites[record.siteIndex].site.role)) {
            continue;
        }
        if (const std::string_view text = trace.getText(record); text == "?") {
            volatileSites.insert(record.siteIndex);
        } else if (record.step <= location.step) {
            latestTexts[record.siteIndex] = text;
        }
    }
    RunTexts run;
    const bool isInEvaluation = location.phase == Phase::Eval;
    for (const auto& [siteIndex, text] : latestTexts) {
        const TraceSite& site = trace.sites[siteIndex].site;
        const bool isEvaluationText = site.phase == Phase::Eval;
        const bool isOtherCall =
            isEvaluationText != isInEvaluation &&
            (isEvaluationText || site.role == TensorRole::Argument || site.role == TensorRole::Precision);
        if (site.role == TensorRole::Code && site.slot.starts_with(scriptSlotPrefix)) {
            run.scriptTexts[site.slot] = text;
        } else if (!isOtherCall && !text.empty() && !volatileSites.contains(siteIndex)) {
            SlotTexts& texts = run.texts[{isEvaluationText ? Phase::Forward : site.phase, site.role, site.module}];
            if (isEvaluationText || !texts.contains(site.slot)) {
                texts[site.slot] = text;
            }
        }
    }
    for (const SiteInfo& info : trace.sites) {
        if (!info.className.empty()) {
            run.classNames.try_emplace(info.site.module, info.className);
        }
    }
    return run;
}

void BlamedScope::collectHiddenSubmodules(const tracing::TracePair& pair)
{
    std::set<std::string> comparedModules{*m_module};
    const std::vector<SiteInfo>& sites = pair.getTraceB().sites;
    for (std::uint32_t index = 0; index < sites.size(); ++index) {
        if (sites[index].site.role == TensorRole::Output && pair.mapSiteOfB(index) < pair.getTraceA().sites.size()) {
            comparedModules.insert(sites[index].site.module);
        }
    }
    for (const auto& [module, className] : m_runs.b.classNames) {
        std::string owner = module;
        while (!owner.empty() && !comparedModules.contains(owner)) {
            owner = getParentModuleName(owner);
        }
        if (owner == m_module && module != m_module) {
            m_hiddenSubmodules.push_back(module);
        }
    }
}

void BlamedScope::collectCallers(const Trace& trace)
{
    std::map<std::string, std::string> callers;
    for (const SiteInfo& info : trace.sites) {
        if (info.hasCaller && info.caller != info.site.module) {
            callers.try_emplace(info.site.module, info.caller);
        }
    }
    for (auto entry = callers.find(*m_module);
         entry != callers.end() && entry->second != m_module && std::ranges::count(m_callers, entry->second) == 0;
         entry = callers.find(entry->second)) {
        m_callers.push_back(entry->second);
    }
}

const std::string& BlamedScope::mapModuleName(Side side, const std::string& module) const
{
    const auto entry = m_moduleNamesInA.find(module);
    return side == Side::A && entry != m_moduleNamesInA.end() ? entry->second : module;
}

const BlamedScope::SlotTexts& BlamedScope::getTexts(Side side, TensorRole role, const std::string& module,
                                                    Phase phase) const
{
    static const SlotTexts noTexts;
    const auto& texts = selectSide(m_runs, side).texts;
    const auto entry = texts.find({phase, role, mapModuleName(side, module)});
    return entry == texts.end() ? noTexts : entry->second;
}

std::string_view BlamedScope::getInheritedText(Side side, TensorRole role, const std::string& slot) const
{
    for (std::size_t index = 0; m_module && index <= m_callers.size(); ++index) {
        const SlotTexts& texts = getTexts(side, role, index == 0 ? *m_module : m_callers[index - 1]);
        if (const auto entry = texts.find(slot); entry != texts.end()) {
            return entry->second;
        }
    }
    return {};
}

std::string BlamedScope::getClassName(Side side, const std::string& module) const
{
    const std::map<std::string, std::string>& classNames = selectSide(m_runs, side).classNames;
    const auto entry = classNames.find(mapModuleName(side, module));
    return entry == classNames.end() ? "" : entry->second;
}

bool BlamedScope::hasEqualCode(const std::string& module) const
{
    const auto digests = collectCodeDigests(getTexts(Side::B, TensorRole::Code, module));
    return !digests.empty() && digests == collectCodeDigests(getTexts(Side::A, TensorRole::Code, module));
}

} // namespace rundiff::rules
