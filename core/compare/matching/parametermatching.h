// Pairs parameters by their initial values, up to transposition and fusion, and by their modules.
#pragma once

#include "core/compare/matching/modelmatch.h"

namespace rundiff::tracing::matching {

/// By hash; then, if the runs start from the same weights, by size and norm, and as fused parameters. If the remaining
/// parameters have the same sizes in call order, as with another seed, they are paired in that order. Constant
/// parameters are left to their modules.
void pairParametersByValue(ModelMatch& match);

/// Pairs the remaining parameters of each pair of modules.
void pairParametersByModule(ModelMatch& match);

/// Sets ModelMatch::isReorderedParameter. The modules must be paired.
void markReorderedParameters(ModelMatch& match);

} // namespace rundiff::tracing::matching
