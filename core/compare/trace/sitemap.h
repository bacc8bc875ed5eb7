// Matches the sites of two traces, whose models may differ in nesting, module names and layout.
#pragma once

#include "core/compare/matching/modulepairs.h"
#include "core/run/trace.h"

#include <optional>

namespace rundiff::tracing {

/// How the elements of B's tensor are arranged relative to A's.
enum class ElementOrder : std::uint8_t {
    Same,
    /// As between batch-major and time-major layout.
    PermutedRows,
    /// Transposed or permuted, so that only the norms are comparable.
    Unknown,
};

/// A site of A keeps its index. A site of B has the index of its match in A, or else its own plus A's site count.
struct SiteMap {
    struct Site {
        /// The index of the first site of its module, which is A's if both runs have the module.
        std::uint32_t moduleIndex = 0;
        /// The `moduleIndex` of the nearest caller that both runs have.
        std::optional<std::uint32_t> callerModuleIndex;
        /// For a fused parameter and its parts: an index into `fusedSites`.
        std::optional<std::uint32_t> fusedIndex;
        ElementOrder order = ElementOrder::Same;
    };

    /// A parameter of one run that is compared with several of the other run together.
    struct FusedSite {
        /// The site of the single parameter. Its `moduleIndex` is that of the nearest caller that both runs have.
        std::uint32_t siteIndex = 0;
        /// For A and B. The parts are named relative to their caller: "q_proj.weight+k_proj.weight+v_proj.weight".
        std::array<SiteInfo, 2> infos;
    };

    std::vector<std::uint32_t> sitesOfB;
    std::vector<Site> sites;
    std::vector<FusedSite> fusedSites;
    /// Otherwise the models are two implementations, with other parameter names or layouts.
    bool isSameImplementation = true;
};

SiteMap matchSites(const Trace& a, const Trace& b, const ModulePairs& modulePairs);

} // namespace rundiff::tracing
