// Pairs the inputs and outputs of paired modules, whose slots may have other names and layouts.
#pragma once

#include "core/compare/matching/modelmatch.h"
#include "core/compare/trace/sitemap.h"

namespace rundiff::tracing::matching {

struct ActivationMatch {
    Pairing activations;
    /// Indexed by B's activation.
    std::vector<ElementOrder> orders;
    /// Indexed by B's activation: its pair was inferred, differs, and has no effect on the next tensor. It is then
    /// another tensor, as when one module adds the residual and the other leaves that to its caller.
    std::vector<bool> isRejected;
};

ActivationMatch matchActivations(const ModelMatch& match);

/// `slot` without its call suffix: "0" for "0#2".
inline std::string_view removeCallSuffix(std::string_view slot)
{
    return slot.substr(0, slot.find('#'));
}

} // namespace rundiff::tracing::matching
