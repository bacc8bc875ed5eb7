// Pairs the modules of two models: by `--map`, by name, by parameters, by activations, and by position.
#pragma once

#include "core/compare/matching/modelmatch.h"
#include "core/compare/matching/modulepairs.h"

namespace rundiff::tracing::matching {

/// Stronger evidence is used first, and a pair is never revised. Both traces must outlive the result.
ModelMatch matchModels(const Trace& a, const Trace& b, const ModulePairs& modulePairs);

} // namespace rundiff::tracing::matching
