#include "core/trace/forwardsteps.h"

#include <algorithm>
#include <charconv>
#include <utility>

namespace rundiff {
namespace {

/// Splits "0#3", the slot of a module's third call in a pass, into "0" and 3.
std::pair<std::string, int> splitCallNumber(const std::string& slot)
{
    const std::size_t separatorIndex = slot.rfind('#');
    int callNumber = 1;
    if (separatorIndex == std::string::npos ||
        std::from_chars(slot.data() + separatorIndex + 1, slot.data() + slot.size(), callNumber).ec != std::errc()) {
        return {slot, 1};
    }
    return {slot.substr(0, separatorIndex), callNumber};
}

bool isStateRole(TensorRole role)
{
    return role == TensorRole::Weight || role == TensorRole::Buffer;
}

} // namespace

std::map<std::uint32_t, SiteInfo> mapForwardStepSites(const Segment& call,
                                                      const std::function<const SiteInfo&(std::uint32_t)>& getSiteInfo,
                                                      const std::function<bool(const TraceSite&)>& isRegistered)
{
    std::map<std::uint32_t, SiteInfo> sites;
    std::map<std::string, int> firstCallNumbers;
    for (const TensorRecord& record : call.tensorRecords) {
        const SiteInfo& info = getSiteInfo(record.siteIndex);
        // Only some calls with gradients have Init records, but every call has its weights in the Eval phase.
        if (info.site.phase != Phase::Init) {
            sites.try_emplace(record.siteIndex, info);
        }
        if (info.site.role == TensorRole::Input || info.site.role == TensorRole::Output) {
            const int callNumber = splitCallNumber(info.site.slot).second;
            int& firstCallNumber = firstCallNumbers.try_emplace(info.site.module, callNumber).first->second;
            firstCallNumber = std::min(firstCallNumber, callNumber);
        }
    }
    for (const ScalarRecord& record : call.scalarRecords) {
        sites.try_emplace(record.siteIndex, getSiteInfo(record.siteIndex));
    }
    for (auto& [siteIndex, info] : sites) {
        TraceSite& site = info.site;
        if (const auto [slot, callNumber] = splitCallNumber(site.slot); callNumber > 1) {
            const int numberInStep = callNumber - std::max(firstCallNumbers[site.module], 1) + 1;
            site.slot = numberInStep > 1 ? std::string(slot).append("#").append(std::to_string(numberInStep)) : slot;
        }
        if (site.phase == Phase::Eval && site.role != TensorRole::Option) {
            site.phase = isStateRole(site.role) ? Phase::Init : Phase::Forward;
        }
        // Only the first call of a pass has its inputs recorded as data.
        if (site.role == TensorRole::Input && !info.hasCaller &&
            isRegistered({Phase::Data, TensorRole::Input, site.module, site.slot})) {
            site.phase = Phase::Data;
        }
    }
    return sites;
}

} // namespace rundiff
