// Converts the top-level calls of a process that never trains into steps.
#pragma once

#include "core/trace/stepassembler.h"

#include <functional>

namespace rundiff {

/// Returns the sites that the records of `call` have in a step of its own, by their recorded site index. `call` was
/// recorded as an evaluation, possibly after other calls in the same pass. Records without an entry are dropped.
/// `isRegistered` tells whether a site is known.
std::map<std::uint32_t, SiteInfo> mapForwardStepSites(const Segment& call,
                                                      const std::function<const SiteInfo&(std::uint32_t)>& getSiteInfo,
                                                      const std::function<bool(const TraceSite&)>& isRegistered);

} // namespace rundiff
