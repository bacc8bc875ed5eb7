#include "core/run/resumestep.h"

#include <algorithm>
#include <set>

namespace rundiff {
namespace {

/// The hash of the initial trainable weights, computed as in a single rank's summary of Phase::Update.
std::uint64_t hashInitialWeights(const Trace& trace)
{
    std::set<std::pair<std::string_view, std::string_view>> trainedParameters;
    for (const SiteInfo& info : trace.sites) {
        if (info.site.phase == Phase::Gradient) {
            trainedParameters.emplace(info.site.module, info.site.slot);
        }
    }
    std::uint64_t hash = 0;
    for (const TensorRecord& record : trace.getTensorRecords(0)) {
        const TraceSite& site = trace.sites[record.siteIndex].site;
        hash += site.phase == Phase::Init && trainedParameters.erase({site.module, site.slot}) ? record.fingerprint.hash
                                                                                               : 0;
    }
    return hash;
}

} // namespace

std::optional<std::int64_t> findResumeStep(const Trace& resumedTrace, const Trace& originalTrace)
{
    const std::uint64_t hash = hashInitialWeights(resumedTrace);
    if (hash == 0) {
        return std::nullopt;
    }
    if (hash == hashInitialWeights(originalTrace)) {
        return 0;
    }
    const auto matchingStep =
        std::ranges::find(originalTrace.steps, hash * originalTrace.rankCount,
                          [](const StepSummary& step) { return step.getPhase(Phase::Update).hash; });
    return matchingStep == originalTrace.steps.end() ? std::nullopt
                                                     : std::optional(matchingStep - originalTrace.steps.begin() + 1);
}

} // namespace rundiff
